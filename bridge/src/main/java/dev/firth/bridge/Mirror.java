package dev.firth.bridge;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.Clock;
import java.util.function.LongConsumer;

/**
 * The Iceberg mirror of one Delta table. It holds no state of its own, so any number of threads and processes may sync
 * one mirror at once. Failures are {@link FirthException}s, after which the last published mirror is still readable.
 */
public final class Mirror {
    /** Each lost race means that a rival published, so this many are lost only to a crowd on a busy table. */
    private static final int ATTEMPTS = 20;

    private final ObjectStore store;
    private final Places places;
    private final Clock clock;
    private final LongConsumer progress;

    private Mirror(ObjectStore store, Places places, Clock clock, LongConsumer progress) {
        this.store = store;
        this.places = places;
        this.clock = clock;
        this.progress = progress;
    }

    /** The mirror in its default place, {@code TABLE/_iceberg}. Nothing is read yet. */
    public static Mirror of(ObjectStore store, Location table) {
        return new Mirror(store, new Places(table, table.resolve("_iceberg")), Clock.systemUTC(), files -> {});
    }

    /** The mirror with another root. The table then needs only read access. */
    public Mirror to(Location root) {
        return new Mirror(store, new Places(places.table(), root), clock, progress);
    }

    /** Tells the listener, from any thread, how many files a run has translated so far. */
    public Mirror reportingTo(LongConsumer listener) {
        return new Mirror(store, places, clock, listener);
    }

    Mirror withClock(Clock other) {
        return new Mirror(store, places, other, progress);
    }

    /**
     * Makes the mirror or brings it up to date, with at most one publish. With {@link SyncOptions#forEngines}, a mirror
     * that is a tree stays as it is, and its {@link EngineView} is synced and reported.
     */
    public SyncReport sync(SyncOptions options) {
        places.requireSafe();
        try (Workers workers = workers()) {
            for (int i = 0; i < ATTEMPTS; i++) {
                SyncReport report = SyncRun.attempt(store, places, clock, options, workers);
                if (report != null) {
                    return report;
                }
            }
        } catch (TreeFound tree) {
            return to(EngineView.rootOf(places.root())).sync(options.asViewOf(tree.mirror));
        }
        throw BridgeErrors.contended(places.root());
    }

    /** Describes the table and its mirror, and tells what a sync with these options would refuse. It writes nothing. */
    public Inspection inspect(SyncOptions options) {
        try (Workers workers = workers()) {
            return new Inspector(store, places, options, workers).inspect();
        }
    }

    private Workers workers() {
        return new Workers(!places.table().isLocal() || !places.root().isLocal(), progress);
    }
}
