package dev.firth.catalog;

import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Problem;
import dev.firth.catalog.status.Refreshed;
import dev.firth.catalog.status.TableStatus;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * One refresh of one table, as the ledger and the table's history record it. Recording never fails it. The ledger is told
 * last, so that whoever sees a status also finds its line and its count.
 */
final class Turn {
    private final Ledger ledger;
    private final Entry table;
    private final Refreshes.Trigger trigger;
    private final Instant started;
    private final Freshness before;
    private @Nullable Instant waiting;

    Turn(Ledger ledger, Entry table, Refreshes.Trigger trigger, Instant started) {
        this.ledger = ledger;
        this.table = table;
        this.trigger = trigger;
        this.started = started;
        this.before = ledger.of(table.id());
        this.waiting = before.waiting();
    }

    /** When a table got its name. A commit that is older counts as waiting from then. */
    static Instant named(Entry table) {
        String created = table.optional(Entry.CREATED);
        return created == null ? Instant.EPOCH : Instant.parse(created);
    }

    /** Since when a Delta commit has waited, or null if there is no such commit. */
    static @Nullable Instant waitingSince(Entry table, Origin origin, long version) {
        DeltaLog log = origin.log();
        Instant written = log == null ? null : log.writtenAt(version);
        return written == null || written.isAfter(named(table)) ? written : named(table);
    }

    /** Before the refresh, so that one which hangs shows its lag. */
    void look(Origin origin) {
        Long version = before.deltaVersion();
        if (version == null) {
            waiting = table.kind() == Entry.Kind.MIRROR ? named(table) : null;
            return;
        }
        waiting = since(origin, version + 1);
        if (waiting != null) {
            ledger.note(table.id(), before.behind(waiting, before.error()));
        }
    }

    /** {@code isNews} is whether the history may want a line of it. */
    Freshness succeeded(Origin origin, Origin.State state, boolean isNews) {
        Long version = state.deltaVersion();
        boolean moved =
                state.changed() || before.refreshed() == null || !Objects.equals(version, before.deltaVersion());
        Long earlier = before.deltaVersion();
        if (version != null && earlier != null && state.commits() > 0 && version - state.commits() != earlier) {
            // Another process has published some of what seemed to wait.
            waiting = null;
        }
        if (version != null && state.commits() > 0 && waiting == null) {
            waiting = since(origin, version - state.commits() + 1);
        }
        boolean tree = moved ? isTree(origin, state) : before.tree();
        Instant now = Instant.now();
        Freshness after = new Freshness(
                now,
                started,
                moved ? now : before.refreshed(),
                null,
                version,
                tree,
                null,
                state.warnings().stream()
                        .map(text -> table.optional(Definition.LAKE) == null ? SyncSettings.forStatements(text) : text)
                        .toList());
        ledger.announce(new Refreshed(Duration.between(started, now), state.changed(), null));
        if (isNews) {
            Duration lag = version == null ? null : state.commits() == 0 ? Duration.ZERO : lag(now);
            new Refreshes(ledger.store()).succeeded(new Refreshes.Line(table, trigger, started, lag, after), state);
        }
        ledger.note(table.id(), after);
        return after;
    }

    void failed(FirthException cause) {
        Freshness after = before.behind(waiting, Problem.of(cause));
        ledger.announce(new Refreshed(Duration.between(started, after.seen()), false, cause.code()));
        new Refreshes(ledger.store())
                .failed(new Refreshes.Line(table, trigger, started, lag(after.seen()), after), cause);
        ledger.note(table.id(), after);
    }

    private @Nullable Duration lag(Instant now) {
        return waiting == null ? null : TableStatus.waited(waiting, now);
    }

    private @Nullable Instant since(Origin origin, long version) {
        try {
            return waitingSince(table, origin, version);
        } catch (FirthException e) {
            return waiting;
        }
    }

    private boolean isTree(Origin origin, Origin.State state) {
        try {
            return origin.isOfTree(state.table());
        } catch (FirthException e) {
            return before.tree();
        }
    }
}
