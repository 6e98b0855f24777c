package dev.firth.rows.jdbc;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import dev.firth.storage.ErrorCode;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An Iceberg table on Trino, pinned at a snapshot. */
final class TrinoIceberg implements History {
    private static final String NO_SNAPSHOT = "none";
    private static final int MOST_TRIES = 5;

    private final TrinoTable table;
    private final String snapshot;
    private final boolean isLatest;
    private final Map<String, String> properties;
    private final boolean watched;

    private TrinoIceberg(
            TrinoTable table, String snapshot, boolean isLatest, Map<String, String> properties, boolean watched) {
        this.table = table;
        this.snapshot = snapshot;
        this.isLatest = isLatest;
        this.properties = properties;
        this.watched = watched;
    }

    /** Null if it is no Iceberg table. */
    static @Nullable Relation pin(TrinoTable table, @Nullable String at) throws SQLException {
        String latest = latest(table);
        if (latest == null) {
            return null;
        }
        Map<String, String> properties = properties(table);
        // UniForm's version is a property of the table, so it has to be read while the snapshot stands.
        for (int tries = 1; properties.containsKey(MirrorKeys.UNIFORM_VERSION); tries++) {
            String again = Objects.toString(latest(table), NO_SNAPSHOT);
            if (again.equals(latest)) {
                break;
            } else if (tries == MOST_TRIES) {
                throw DatabaseErrors.changed(table.name(), new Pin("snapshot", latest));
            }
            latest = again;
            properties = properties(table);
        }
        String snapshot = at == null ? latest : Long.toString(TrinoTable.number(at, "an Iceberg snapshot's id"));
        String from = snapshot.equals(NO_SNAPSHOT) ? table.name() : table.at(Long.parseLong(snapshot));
        List<SqlColumn> columns;
        try {
            columns = TrinoTypes.columns(table.session(), from, (column, type) -> type);
        } catch (SQLException e) {
            if (TrinoTable.isGone(e)) {
                throw table.session().failed(ErrorCode.PIN_UNAVAILABLE, e);
            }
            throw e;
        }
        if (at == null) {
            // A snapshot is read with the columns that it was written with, which may not be the table's any more.
            List<SqlColumn> present = TrinoTypes.columns(table.session(), table.name(), (column, type) -> type);
            from = present.equals(columns) ? from : table.name();
            columns = present;
        }
        boolean watched = from.equals(table.name());
        return new Relation(
                from, columns, new TrinoIceberg(table, snapshot, snapshot.equals(latest), properties, watched));
    }

    private static @Nullable String latest(TrinoTable table) throws SQLException {
        List<List<String>> main =
                table.probe("SELECT snapshot_id FROM " + table.metadata("refs") + " WHERE name = 'main'");
        return main == null ? null : main.isEmpty() ? NO_SNAPSHOT : main.get(0).get(0);
    }

    private static Map<String, String> properties(TrinoTable table) throws SQLException {
        Map<String, String> properties = new HashMap<>();
        for (List<String> row : table.session().texts("SELECT key, value FROM " + table.metadata("properties"))) {
            properties.put(row.get(0), row.get(1));
        }
        return properties;
    }

    @Override
    public Pin pin() {
        return new Pin("snapshot", snapshot);
    }

    @Override
    public void check() throws SQLException {
        if (watched && !snapshot.equals(latest(table))) {
            throw DatabaseErrors.changed(table.name(), pin());
        }
    }

    @Override
    public boolean isLost(SQLException failure) {
        return TrinoTable.isGone(failure);
    }

    @Override
    public String mark() {
        return snapshot;
    }

    /** Walks back over snapshots that only replace files. */
    @Override
    public boolean isUnchangedSince(String mark) throws SQLException {
        Map<String, String> parents = new HashMap<>();
        for (List<String> row : table.session()
                .texts("SELECT snapshot_id, parent_id FROM " + table.metadata("snapshots")
                        + " WHERE operation = 'replace'")) {
            parents.put(row.get(0), row.get(1));
        }
        String reached = snapshot;
        while (reached != null && !reached.equals(mark)) {
            reached = parents.remove(reached);
        }
        return reached != null;
    }

    @Override
    public @Nullable DeltaPoint mirrored() throws SQLException {
        String location = properties.get(MirrorKeys.DELTA_LOCATION);
        if (location == null && !properties.containsKey(MirrorKeys.UNIFORM_VERSION)) {
            return null;
        }
        String key = location == null ? MirrorKeys.UNIFORM_VERSION : MirrorKeys.DELTA_VERSION;
        String version = isLatest ? properties.getOrDefault(key, "") : "";
        if (version.isEmpty() && !snapshot.equals(NO_SNAPSHOT)) {
            version = table.session()
                    .text("SELECT element_at(summary, '" + key + "') FROM " + table.metadata("snapshots")
                            + " WHERE snapshot_id = BIGINT '" + snapshot + "'");
        }
        if (!version.matches("[0-9]{1,18}")) {
            return null;
        }
        return location == null
                ? table.point(Long.parseLong(version))
                : DeltaPoint.parse(location, Long.parseLong(version));
    }

    @Override
    public @Nullable ZoneId mirroredZone() {
        String zone = properties.get(MirrorKeys.PARTITION_ZONE);
        try {
            return zone == null ? null : ZoneId.of(zone);
        } catch (DateTimeException notFirths) {
            return null;
        }
    }
}
