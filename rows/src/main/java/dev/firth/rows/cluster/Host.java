package dev.firth.rows.cluster;

import dev.firth.rows.Connection;
import dev.firth.rows.address.Tables;
import dev.firth.storage.Cores;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Firth in one executor. It runs tasks, on any number of threads, and keeps what they have opened. */
public final class Host implements Transport.Runner, AutoCloseable {
    /** By the identity of the bytes, which a transport keeps for as long as their job. */
    private final Map<byte[], Job> jobs = new WeakHashMap<>();

    private final Map<List<Object>, Kept> kept = new ConcurrentHashMap<>();
    private final Deque<AutoCloseable> opened = new ConcurrentLinkedDeque<>();

    @Override
    public void shareMachine() {
        Cores.share();
    }

    @Override
    @SuppressWarnings("unchecked")
    public byte[] run(byte[] jobBytes, byte[] task, Transport.Link link) {
        Job job = job(jobBytes);
        Exchange exchange = new Exchange(link, job.partitions());
        try {
            Attempt attempt = new Attempt(this, job, link, exchange);
            Object result = ((Work<Object, Object>) job.work()).run(Wire.read(task, Object.class), attempt);
            // Work that was told to stop may have returned part of a result.
            attempt.requireWanted();
            exchange.finish();
            return Wire.write(result);
        } catch (RuntimeException | Error e) {
            exchange.rethrowFaultOfTransport();
            Failure failure = Failure.of(e).onExecutor();
            if (link.cancelled().getAsBoolean() || (failure.code().retryable() && !link.last())) {
                throw e;
            }
            exchange.spoil(failure);
            return Wire.write(failure);
        }
    }

    @Override
    public void close() {
        try {
            while (!opened.isEmpty()) {
                opened.removeLast().close();
            }
        } catch (Exception e) {
            throw FirthException.of(e);
        }
    }

    Tables tables(Job job) {
        ObjectStore store = once(job.run(), "store", job.site()::openStore);
        Map<String, Connection> connections = once(job.run(), "connections", ConcurrentHashMap::new);
        connections.putAll(job.connections());
        return once(
                job.run(),
                "tables",
                () -> new Tables(store, name -> {
                    Connection connection = connections.get(name);
                    if (connection == null) {
                        throw new FirthException(
                                ErrorCode.INTERNAL, "The driver did not send the connection " + name, "Report this");
                    }
                    return connection;
                }));
    }

    @SuppressWarnings("unchecked")
    <V> V once(UUID run, Object key, Supplier<V> maker) {
        Kept slot = kept.computeIfAbsent(List.of(run, key), absent -> new Kept());
        synchronized (slot) {
            if (slot.value == null) {
                slot.value = maker.get();
                if (slot.value instanceof AutoCloseable closeable) {
                    opened.add(closeable);
                }
            }
            return (V) slot.value;
        }
    }

    private Job job(byte[] bytes) {
        synchronized (jobs) {
            return jobs.computeIfAbsent(bytes, absent -> Wire.read(bytes, Job.class));
        }
    }

    private static final class Kept {
        @Nullable
        Object value;
    }
}
