package dev.firth.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Every table of the store, in order of name. After a write it reads only the entries whose revisions have changed. */
final class TableIndex {
    private static final int MOST_SHARES = 32;

    private final Ledger ledger;
    private final Cache<Set<String>, Share> shares = Caffeine.newBuilder()
            .maximumSize(MOST_SHARES)
            .executor(Runnable::run)
            .build();
    private Map<String, Entry> byId = Map.of();
    private List<Row> rows = List.of();
    private long edition = -1;

    /**
     * What one principal is granted.
     *
     * @param readable the ids of the tables and the connections that it may read; empty for an administrator
     */
    record Share(List<Row> rows, Set<String> readable) {}

    /**
     * One table.
     *
     * @param interval of its polls; null where there are none, or they have the server's
     */
    record Row(
            Trail trail,
            Definition definition,
            TableLabel label,
            @Nullable Duration interval) {
        static Row of(Trail trail, Definition definition) {
            Entry table = trail.last();
            List<String> names = trail.entries().stream().map(Entry::name).toList();
            TableLabel.Upkeep upkeep = upkeep(trail, definition);
            TableLabel label = new TableLabel(
                    table.id(),
                    names.get(0),
                    names.subList(1, names.size() - 1),
                    table.name(),
                    trail.toString(),
                    switch (table.kind()) {
                        case MIRROR -> TableLabel.Kind.MIRROR;
                        case LINK -> TableLabel.Kind.LINK;
                        default -> TableLabel.Kind.NATIVE;
                    },
                    upkeep,
                    table.kind().isFollowed() ? Definition.source(table) : Pointer.metadataOf(table),
                    TableLabel.orderOf(names, table.id()));
            return new Row(
                    trail,
                    definition,
                    label,
                    switch (upkeep) {
                        case LINKED -> LinkRules.interval(trail.database());
                        case POLLED -> definition.interval();
                        case ON_LOAD, BY_STATEMENT, NATIVE -> null;
                    });
        }

        private static TableLabel.Upkeep upkeep(Trail trail, Definition definition) {
            if (!trail.last().kind().isFollowed()) {
                return TableLabel.Upkeep.NATIVE;
            } else if (definition.isSwept() && !trail.database().is(LinkRules.SUSPENDED)) {
                return TableLabel.Upkeep.LINKED;
            } else if (definition.isPolled()) {
                return TableLabel.Upkeep.POLLED;
            }
            return definition.refreshesOnLoad() ? TableLabel.Upkeep.ON_LOAD : TableLabel.Upkeep.BY_STATEMENT;
        }
    }

    TableIndex(Ledger ledger) {
        this.ledger = ledger;
    }

    /** Not for use inside a write, whose edition may be rolled back. */
    synchronized Share of(Entries entries, Principal principal) throws SQLException {
        catchUp(entries);
        Share share = principal.administrator() ? new Share(rows, Set.of()) : shares.getIfPresent(principal.holders());
        if (share == null) {
            share = share(Rights.of(entries, principal));
            shares.put(principal.holders(), share);
        }
        return share;
    }

    private Share share(Rights rights) {
        Share share = new Share(new ArrayList<>(), new HashSet<>());
        for (Row row : rows) {
            if (rights.sees(row.trail)) {
                share.rows.add(row);
                if (rights.reads(row.trail)) {
                    share.readable.add(row.label.id());
                }
            }
        }
        for (Entry entry : byId.values()) {
            if (entry.kind() == Entry.Kind.CONNECTION && rights.reads(Trail.of(entry))) {
                share.readable.add(entry.id());
            }
        }
        return share;
    }

    private void catchUp(Entries entries) throws SQLException {
        // Read first, so that the rows are never older than their edition.
        long present = entries.jdbc().edition();
        if (present != edition) {
            Map<String, Entry> fresh = new HashMap<>(2 * byId.size());
            List<Entry> changed = readChanges(entries, fresh);
            List<String> gone =
                    byId.keySet().stream().filter(id -> !fresh.containsKey(id)).toList();
            rows = rebuilt(fresh, changed);
            ledger.forget(gone);
            byId = fresh;
            shares.invalidateAll();
            edition = present;
        }
    }

    /** Fills {@code fresh} with every entry, and returns those that are new or changed. */
    private List<Entry> readChanges(Entries entries, Map<String, Entry> fresh) throws SQLException {
        List<String> wanted = new ArrayList<>();
        for (Map.Entry<String, Long> stored : entries.jdbc()
                .select(row -> Map.entry(row.getString(1), row.getLong(2)), "SELECT id, revision FROM firth_entries")) {
            Entry known = byId.get(stored.getKey());
            if (known != null && known.revision() == stored.getValue()) {
                fresh.put(known.id(), known);
            } else {
                wanted.add(stored.getKey());
            }
        }
        List<Entry> changed = entries.withIds(wanted);
        changed.forEach(entry -> fresh.put(entry.id(), entry));
        return changed;
    }

    private List<Row> rebuilt(Map<String, Entry> fresh, List<Entry> changed) {
        List<Row> kept = new ArrayList<>(rows.size() + changed.size());
        Map<String, Entry> toMake = new HashMap<>();
        changed.stream()
                .filter(entry -> entry.kind().type == ObjectType.TABLE)
                .forEach(table -> toMake.put(table.id(), table));
        boolean onlyTables = toMake.size() == changed.size();
        for (Row row : rows) {
            Entry table = fresh.get(row.label.id());
            if (table != null && !toMake.containsKey(table.id())) {
                if (onlyTables || isCurrent(row, fresh)) {
                    kept.add(row);
                } else {
                    toMake.put(table.id(), table);
                }
            }
        }
        for (Entry table : toMake.values()) {
            Trail trail = trail(table, fresh);
            if (trail == null) {
                // What holds it came or went between two reads. The edition has moved on, and the next look takes it
                // up.
                fresh.remove(table.id());
            } else {
                kept.add(Row.of(trail, Definition.of(table, fresh::get)));
            }
        }
        kept.sort(Comparator.comparing(row -> row.label.order()));
        return kept;
    }

    private static boolean isCurrent(Row row, Map<String, Entry> fresh) {
        for (Entry step : row.trail.entries()) {
            if (!isCurrent(step, fresh)) {
                return false;
            }
        }
        return isCurrent(row.definition.volume(), fresh)
                && isCurrent(row.definition.metadataVolume(), fresh)
                && isCurrent(row.definition.integration(), fresh);
    }

    private static boolean isCurrent(@Nullable Entry entry, Map<String, Entry> fresh) {
        Entry present = entry == null ? null : fresh.get(entry.id());
        return entry == null || (present != null && present.revision() == entry.revision());
    }

    private static @Nullable Trail trail(Entry entry, Map<String, Entry> byId) {
        List<Entry> steps = new ArrayList<>();
        for (Entry step = entry; step != null && steps.size() <= Tree.DEEPEST + 1; step = byId.get(step.parent())) {
            steps.add(0, step);
        }
        return steps.get(0).kind() == Entry.Kind.DATABASE ? new Trail(steps) : null;
    }
}
