package dev.firth.links.hive;

import dev.firth.links.spi.Backoff;
import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.Deque;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.apache.hadoop.hive.conf.HiveConf;
import org.apache.hadoop.hive.metastore.IMetaStoreClient;
import org.apache.hadoop.hive.metastore.api.MetaException;

/**
 * Stands before every call to the metastore, also those that Iceberg makes, and lends each a connection. It repeats a
 * read whose connection broke, and never a write, as Hive's retrying client would.
 */
final class HiveCalls implements InvocationHandler, AutoCloseable {
    /** An older connection may have been closed by the server, which a write could not tell from a lost reply. */
    private static final Duration LONGEST_IDLE = Duration.ofSeconds(20);

    private final Deque<HiveClient> idle = new ConcurrentLinkedDeque<>();
    private final RemoteSettings settings;
    private final HiveConf conf;
    private volatile boolean closed;

    HiveCalls(RemoteSettings settings, HiveConf conf) {
        this.settings = settings;
        this.conf = conf;
    }

    IMetaStoreClient client() {
        return (IMetaStoreClient)
                Proxy.newProxyInstance(HiveCalls.class.getClassLoader(), new Class<?>[] {IMetaStoreClient.class}, this);
    }

    @Override
    public Object invoke(Object proxy, Method method, Object[] arguments) throws Throwable {
        String name = method.getName();
        String action = "call Hive's " + name;
        Backoff backoff = settings.backoff();
        while (true) {
            HiveClient client = borrow(action, backoff);
            Throwable failure;
            try {
                Object result = method.invoke(client, arguments);
                giveBack(client);
                return result;
            } catch (InvocationTargetException e) {
                failure = Objects.requireNonNull(e.getCause());
            }
            if (isAnswer(failure)) {
                giveBack(client);
                throw failure;
            }
            client.close();
            dropIdle();
            String said = LinkErrors.describe(failure);
            if (failure instanceof Error || name.toLowerCase(Locale.ROOT).contains("lock")) {
                // Iceberg looks for a lock whose reply was lost, so that none is left behind.
                throw failure;
            } else if (!name.startsWith("get")) {
                throw settings.errors().unknown(action, said);
            } else if (said.contains("timed out") || !backoff.await(null)) {
                throw settings.errors().failed(action, said);
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        dropIdle();
    }

    /** Whether the server said this. For some calls, Hive's client wraps the network's faults in the same type. */
    private static boolean isAnswer(Throwable failure) {
        return failure instanceof org.apache.thrift.TBase<?, ?>
                && !(failure instanceof MetaException
                        && String.valueOf(failure.getMessage()).contains("org.apache.thrift."));
    }

    private HiveClient borrow(String action, Backoff backoff) {
        HiveClient client = idle.pollFirst();
        if (client != null && client.idleTime().compareTo(LONGEST_IDLE) < 0) {
            return client;
        } else if (client != null) {
            client.close();
            dropIdle();
        }
        while (true) {
            try {
                return new HiveClient(conf);
            } catch (MetaException e) {
                if (String.valueOf(e.getMessage()).contains("timed out") || !backoff.await(null)) {
                    throw settings.errors().failed(action, "no connection to " + settings.require("uri"));
                }
            }
        }
    }

    private void giveBack(HiveClient client) {
        client.rest();
        idle.addFirst(client);
        if (closed) {
            dropIdle();
        }
    }

    private void dropIdle() {
        for (HiveClient client = idle.pollFirst(); client != null; client = idle.pollFirst()) {
            client.close();
        }
    }
}
