package dev.firth.catalog;

import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.status.TableLabel;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Every table of the store, in order of name. After a write it reads only the entries whose revisions have changed. */
final class TableIndex {
    private final Ledger ledger;
    private Map<String, Entry> byId = Map.of();
    private List<Row> rows = List.of();
    private long edition = -1;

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

    synchronized List<Row> rows(Entries entries) throws SQLException {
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
            edition = present;
        }
        return rows;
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
        Definition definition = row.definition;
        return Stream.concat(
                        row.trail.entries().stream(),
                        Stream.of(definition.volume(), definition.metadataVolume(), definition.integration()))
                .filter(Objects::nonNull)
                .allMatch(entry -> entry.equals(fresh.get(entry.id())));
    }

    private static @Nullable Trail trail(Entry entry, Map<String, Entry> byId) {
        List<Entry> steps = new ArrayList<>();
        for (Entry step = entry; step != null && steps.size() <= Tree.DEEPEST + 1; step = byId.get(step.parent())) {
            steps.add(0, step);
        }
        return steps.get(0).kind() == Entry.Kind.DATABASE ? new Trail(steps) : null;
    }
}
