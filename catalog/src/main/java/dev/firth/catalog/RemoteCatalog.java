package dev.firth.catalog;

import dev.firth.links.Remote;
import dev.firth.links.RemoteTable;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/**
 * Another catalog, and whether it is down. While it is, reads fail at once, so that no reader waits for a timeout to get
 * the last state. One broken table does not make it so: only a failure to list its namespaces does.
 */
final class RemoteCatalog {
    private static final Duration PAUSE = Duration.ofSeconds(1);

    private final Remote client;
    private final AtomicBoolean probing = new AtomicBoolean();
    private volatile @Nullable Outage outage;

    private record Outage(FirthException cause, long nanos) {}

    RemoteCatalog(Remote client) {
        this.client = client;
    }

    static boolean isOutage(FirthException failure) {
        return failure.code() == ErrorCode.CATALOG_FAILED;
    }

    /** For writes and listings, which are always tried. */
    Remote client() {
        return client;
    }

    boolean isDown() {
        return outage != null;
    }

    /** Notes that a call has just worked. */
    void answered() {
        outage = null;
    }

    @Nullable
    RemoteTable load(TableIdentifier name, @Nullable String tag) {
        Optional<RemoteTable> table = read(remote -> Optional.ofNullable(remote.load(name, tag)));
        return table.orElse(null);
    }

    <T> T read(Function<Remote, T> call) {
        Outage last = outage;
        if (last != null && System.nanoTime() - last.nanos > PAUSE.toNanos()) {
            probe();
            last = outage;
        }
        if (last != null) {
            throw last.cause;
        }
        try {
            return call.apply(client);
        } catch (FirthException e) {
            if (isOutage(e) && outage == null) {
                probe();
            }
            throw e;
        }
    }

    /** One caller at a time waits for it. */
    private void probe() {
        if (probing.compareAndSet(false, true)) {
            try {
                client.namespaces(Namespace.empty());
                outage = null;
            } catch (FirthException e) {
                outage = isOutage(e) ? new Outage(e, System.nanoTime()) : null;
            } finally {
                probing.set(false);
            }
        }
    }
}
