package dev.firth.catalog;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.access.Privilege;
import dev.firth.catalog.access.Rights;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.History;
import dev.firth.catalog.status.Problem;
import dev.firth.catalog.status.Refresh;
import dev.firth.catalog.status.Refreshed;
import dev.firth.catalog.status.TableDetail;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.status.TableStatus;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.States;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.iceberg.MirrorKeys;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** How the tables that a principal sees are doing. Nothing here refreshes one. Safe for many threads. */
public final class Overview {
    private final Catalog catalog;
    private final TableIndex index;

    /** {@code row} is null for a lake's folder. */
    private record Found(TableStatus status, TableIndex.@Nullable Row row, Set<Privilege> held) {}

    Overview(Catalog catalog) {
        this.catalog = catalog;
        this.index = new TableIndex(catalog.ledger());
    }

    /** In the order of their labels. It touches no object storage. */
    public List<TableStatus> tables(Principal principal) {
        List<TableStatus> tables = catalog.store().read(entries -> {
            List<TableIndex.Row> rows = index.of(entries, principal).rows();
            Map<String, Freshness> findings = catalog.ledger().all(entries.jdbc());
            Map<String, Map<String, String>> states = entries.states().ofDatabasesAndFailures();
            Instant now = Instant.now();
            List<TableStatus> seen = new ArrayList<>(rows.size());
            for (TableIndex.Row row : rows) {
                seen.add(status(row, findings.getOrDefault(row.label().id(), Freshness.UNKNOWN), states, now));
            }
            return seen;
        });
        if (tables.addAll(folders(principal))) {
            tables.sort(Comparator.comparing(table -> table.label().order()));
        }
        return tables;
    }

    /** The listener is told of each refresh in this process, on the thread that did it. */
    public void onRefresh(Consumer<Refreshed> listener) {
        catalog.ledger().onRefresh(listener);
    }

    public TableStatus status(Principal principal, String id) {
        return find(principal, id).status;
    }

    /** It also measures a mirror's lag. A table that cannot be read has that as its error. */
    public TableDetail detail(Principal principal, String id) {
        Found found = find(principal, id);
        TableIndex.Row row = found.row;
        if (row == null) {
            return new TableDetail(found.status, null, true, false, false);
        }
        boolean maySelect = found.held.contains(Privilege.SELECT);
        TableStatus status = found.status;
        TableMetadata metadata = null;
        try {
            metadata = maySelect ? published(row.definition()) : null;
            status = metadata == null || row.label().kind() != TableLabel.Kind.MIRROR
                    ? status
                    : measured(row, status, metadata);
        } catch (RuntimeException e) {
            Freshness known = status.freshness();
            Problem problem = known.error() == null ? unreadable(e) : known.error();
            status = new TableStatus(row.label(), known.behind(known.waiting(), problem), Health.FAILING, status.lag());
        }
        Entry table = row.trail().last();
        return new TableDetail(
                status,
                metadata,
                maySelect,
                table.kind().isFollowed() && found.held.contains(Privilege.OPERATE),
                found.held.contains(Privilege.OWNERSHIP) && !catalog.followers().isRediscovered(table));
    }

    /** The newest first. */
    public List<History.Step> history(Principal principal, String id) {
        Found found = find(principal, id);
        TableIndex.Row row = found.row;
        if (row == null) {
            return List.of();
        } else if (!found.held.contains(Privilege.SELECT)) {
            throw Rights.notGranted(principal, List.of(Privilege.SELECT), row.trail());
        }
        Entry table = row.trail().last();
        DeltaLog log = null;
        TableMetadata metadata = null;
        try {
            log = table.kind() == Entry.Kind.MIRROR ? origin(row.definition()).log() : null;
            metadata = published(row.definition());
        } catch (RuntimeException e) {
            // The detail tells why. What can be read is still worth showing.
        }
        long known = Objects.requireNonNullElse(found.status.freshness().deltaVersion(), -1L);
        History history = new History(
                metadata,
                metadata == null ? known : metadata.propertyAsLong(MirrorKeys.DELTA_VERSION, known),
                new Refreshes(catalog.store()).lines(table),
                Turn.named(table));
        return table.kind() == Entry.Kind.MIRROR ? history.commits(log) : history.snapshots();
    }

    /** The newest first. */
    public List<Refresh> refreshes(Principal principal, String id) {
        TableIndex.Row row = find(principal, id).row;
        return row == null
                ? List.of()
                : new Refreshes(catalog.store()).lines(row.trail().last());
    }

    /** The ids of all tables and connections that someone who is no administrator may read. */
    public Set<String> readable(Principal principal) {
        return catalog.store().read(entries -> index.of(entries, principal).readable());
    }

    private Found find(Principal principal, String id) {
        Freshness finding = catalog.ledger().of(id);
        Found table = catalog.store().find(entries -> find(entries, principal, id, finding));
        if (table != null) {
            return table;
        }
        return folders(principal).stream()
                .filter(folder -> folder.label().id().equals(id))
                .map(folder -> new Found(folder, null, EnumSet.noneOf(Privilege.class)))
                .findFirst()
                .orElseThrow(() -> CatalogErrors.noSuchId(ObjectType.TABLE));
    }

    private @Nullable Found find(Entries entries, Principal principal, String id, Freshness finding)
            throws SQLException {
        Entry entry = entries.withId(id);
        Trail trail = entry == null || entry.kind().type != ObjectType.TABLE ? null : entries.trail(entry);
        Set<Privilege> held = trail == null ? Set.of() : Rights.held(entries, principal, trail);
        if (trail == null || held.isEmpty()) {
            return null;
        }
        TableIndex.Row row = TableIndex.Row.of(trail, Definition.read(entries, trail.last()));
        String database = trail.database().id();
        Map<String, Map<String, String>> states =
                Map.of(id, entries.states().of(id), database, entries.states().of(database));
        return new Found(status(row, finding, states, Instant.now()), row, held);
    }

    /** {@code states} tell of a discovery and of a publication. */
    private TableStatus status(
            TableIndex.Row row, Freshness finding, Map<String, Map<String, String>> states, Instant now) {
        Freshness found = finding;
        Problem problem = States.problem(states.get(row.label().id()));
        if (row.label().kind() == TableLabel.Kind.LINK && row.definition().isSwept()) {
            Map<String, String> discovery =
                    states.getOrDefault(row.trail().database().id(), Map.of());
            Instant swept = LinkStatus.lastSuccess(discovery);
            found = swept == null ? Freshness.UNKNOWN : Freshness.UNKNOWN.stillCurrent(swept);
            problem = problem == null ? States.problem(discovery) : problem;
        }
        if (problem != null && found.error() == null) {
            found = found.behind(found.waiting(), problem);
        }
        boolean hasServers = row.interval() == null && row.label().upkeep() == TableLabel.Upkeep.POLLED;
        return TableStatus.of(
                row.label(), found, hasServers ? catalog.followers().interval() : row.interval(), now);
    }

    /** With what the mirror and the log hold at this moment. */
    private TableStatus measured(TableIndex.Row row, TableStatus status, TableMetadata metadata) {
        Freshness known = status.freshness();
        long version = metadata.propertyAsLong(MirrorKeys.DELTA_VERSION, -1);
        Instant waiting = Turn.waitingSince(row.trail().last(), origin(row.definition()), version + 1);
        Freshness found = new Freshness(
                known.seen(),
                known.checked(),
                known.refreshed(),
                waiting,
                version,
                known.tree(),
                known.error(),
                known.warnings());
        // Without the next commit, the log may as well be gone or cleaned up.
        boolean isCurrent = known.error() == null
                && Turn.waitingSince(row.trail().last(), origin(row.definition()), version) != null;
        Duration lag = waiting != null ? TableStatus.waited(waiting, Instant.now()) : isCurrent ? Duration.ZERO : null;
        return new TableStatus(row.label(), found, status.health(), lag);
    }

    private List<TableStatus> folders(Principal principal) {
        return principal.administrator() ? catalog.followers().unsearched() : List.of();
    }

    private @Nullable TableMetadata published(Definition definition) {
        Origins origins = catalog.origins();
        Entry table = definition.table();
        if (table.kind().isFollowed()) {
            LoadedTable published = origin(definition).published();
            return published == null ? null : origins.cache().parsed(published);
        }
        LoadedTable committed = origins.cache().committed(origins.files(definition.volume()), table);
        if (committed == null) {
            throw CatalogErrors.noMetadata(Pointer.metadataOf(table));
        }
        return origins.cache().parsed(committed);
    }

    private Origin origin(Definition definition) {
        return catalog.followers().of(definition).origin();
    }

    private static Problem unreadable(RuntimeException failure) {
        return Problem.of(SqlErrors.of(failure, Command.NOWHERE));
    }
}
