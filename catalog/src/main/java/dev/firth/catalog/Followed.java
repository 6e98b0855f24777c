package dev.firth.catalog;

import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.store.Entry;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One table whose truth lies elsewhere, and what this process knows of it. Safe for many threads. */
final class Followed {
    /** Loads of a broken table share one attempt for this long. Asking another catalog is cheap, and is not put off. */
    private static final Duration RETRY = Duration.ofSeconds(1);

    private final Definition definition;
    private final Supplier<Origin> opener;
    private final Ledger ledger;
    private final Absorber absorber;
    private final ReentrantLock refreshing = new ReentrantLock();
    private volatile @Nullable Origin origin;
    private volatile Origin.@Nullable State state;
    private volatile @Nullable Failure failure;
    private volatile @Nullable Instant checked;
    private volatile @Nullable Freshness found;
    private long startedNanos = System.nanoTime();

    private record Failure(FirthException cause, long nanos) {}

    Followed(Definition definition, Supplier<Origin> opener, Ledger ledger, Absorber absorber) {
        this.absorber = absorber;
        this.definition = definition;
        this.opener = opener;
        this.ledger = ledger;
    }

    Definition definition() {
        return definition;
    }

    /** As a reader gets it. A state that a failure has left behind is marked as stale. */
    LoadedTable load() {
        LoadedTable table = definition.refreshesOnLoad() ? null : published();
        if (table != null) {
            // The history, since another process may be the one that polls it.
            String problem = definition.isPolled()
                    ? new Refreshes(ledger.store()).last(definition.table()).get(Refreshes.ERROR)
                    : null;
            return problem == null ? table : table.markedStale(problem);
        }
        try {
            return refresh(Refreshes.Trigger.LOAD);
        } catch (FirthException e) {
            table = RemoteCatalog.isOutage(e) ? published() : null;
            if (table == null) {
                throw e;
            }
            return table.markedStale(e.getMessage());
        }
    }

    /** Holds every commit made before this call. An older state is never returned in its place. */
    LoadedTable refresh(Refreshes.Trigger trigger) {
        Instant asked = Instant.now();
        long askedNanos = System.nanoTime();
        LoadedTable table = ifCurrent();
        if (table == null) {
            refreshing.lock();
            try {
                Failure last = failure;
                if (last != null && last.nanos - askedNanos > (definition.isRemote() ? 0 : -RETRY.toNanos())) {
                    throw last.cause;
                }
                // A refresh that started after this call serves it too.
                Origin.State shared = last == null && startedNanos - askedNanos > 0 ? state : null;
                table = shared == null ? ifCurrent() : shared.table();
                table = table == null ? run(trigger, UnaryOperator.identity()).table() : table;
            } finally {
                refreshing.unlock();
            }
        }
        checked = asked;
        Freshness last = found;
        if (last != null) {
            ledger.note(definition.table().id(), last.stillCurrent(asked));
        }
        return table;
    }

    /** Refreshes for certain, and leaves a line in the history. */
    Origin.State run(Refreshes.Trigger trigger, UnaryOperator<SyncOptions> once) {
        refreshing.lock();
        try {
            return runAlone(trigger, once);
        } finally {
            refreshing.unlock();
        }
    }

    private Origin.State runAlone(Refreshes.Trigger trigger, UnaryOperator<SyncOptions> once) {
        Instant started = Instant.now();
        Turn turn = new Turn(ledger, definition.table(), trigger, started);
        found = null;
        try {
            if (!definition.isEnabled()) {
                throw CatalogErrors.disabled(Objects.requireNonNull(definition.integration()));
            }
            startedNanos = System.nanoTime();
            Entry table = definition.table();
            // In a linked database, the other catalog says which table has a name.
            boolean takesAny = table.kind() == Entry.Kind.MIRROR && table.is(Definition.IS_DISCOVERED);
            Origin source = origin();
            turn.look(source);
            Origin.State fresh = takesAny ? source.refreshAnyTable(once) : source.refresh(once);
            found = turn.succeeded(
                    source,
                    fresh,
                    fresh.changed() || state == null || failure != null || trigger == Refreshes.Trigger.STATEMENT);
            if (trigger == Refreshes.Trigger.STATEMENT) {
                absorber.now(table.id(), fresh::table);
            } else if (fresh.changed()) {
                absorber.later(table.id(), fresh::table);
            }
            state = fresh;
            failure = null;
            checked = started;
            return fresh;
        } catch (RuntimeException | OutOfMemoryError e) {
            FirthException cause = FirthException.of(e);
            cause = definition.lake() == null ? SyncSettings.forStatements(cause) : cause;
            found = null;
            turn.failed(cause);
            failure = new Failure(cause, System.nanoTime());
            // Its keys may have been rotated. In an outage, what it holds is all there is.
            origin = RemoteCatalog.isOutage(cause) ? origin : null;
            throw cause;
        }
    }

    boolean wasCurrentAfter(Instant time) {
        Instant last = checked;
        return failure == null && last != null && last.isAfter(time);
    }

    /** By this process. */
    @Nullable
    LoadedTable lastRefreshed() {
        Origin.State last = state;
        return last == null ? null : last.table();
    }

    Origin origin() {
        Origin open = origin;
        if (open == null) {
            open = opener.get();
            origin = open;
        }
        return open;
    }

    private @Nullable LoadedTable published() {
        try {
            return origin().published();
        } catch (FirthException e) {
            origin = null;
            throw e;
        }
    }

    private @Nullable LoadedTable ifCurrent() {
        Origin open = origin;
        try {
            return open == null || failure != null || !definition.isEnabled() ? null : open.ifCurrent();
        } catch (FirthException e) {
            // A refresh meets the same fault, and records it.
            return null;
        }
    }
}
