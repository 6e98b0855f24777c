package dev.firth.rows.cluster;

import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.function.Consumer;
import java.util.function.Supplier;

/** One try at a task, on an executor. For that task's thread. */
public final class Attempt {
    private final Host host;
    private final Job job;
    private final Transport.Link link;
    private final Exchange exchange;

    Attempt(Host host, Job job, Transport.Link link, Exchange exchange) {
        this.host = host;
        this.job = job;
        this.link = link;
        this.exchange = exchange;
    }

    /** With the driver's storage settings and the connections that it has used. It knows no catalog, and stays open. */
    public Tables tables() {
        return host.tables(job);
    }

    /** What this executor made for an equal key during this command, or else a new one, which the host closes. */
    public <V> V once(Object key, Supplier<V> maker) {
        return host.once(job.run(), key, maker);
    }

    /** Adds a copy of a record to a partition of the shuffle that this task writes. */
    public void emit(int partition, byte[] record) {
        exchange.write(partition, record);
    }

    /** Passes every record of the partition that this task reads, in no set order. To be called once. */
    public void input(Consumer<byte[]> consumer) {
        exchange.read(consumer, this::requireWanted);
    }

    /** Counts rows as read, and throws if the task has been cancelled. A long task calls it for each batch. */
    public void progress(long rows) {
        link.progress().accept(rows);
        requireWanted();
    }

    void requireWanted() {
        if (link.cancelled().getAsBoolean()) {
            throw new FirthException(ErrorCode.INTERRUPTED, "The task was stopped", "Run again");
        }
    }
}
