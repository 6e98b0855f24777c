package dev.firth.rows.jdbc;

import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A Delta table on Databricks at one version. */
final class DatabricksHistory implements History {
    /** Operations that change no row. Any other, known or not, counts as a change. */
    private static final Set<String> HARMLESS = Set.of(
            "OPTIMIZE",
            "REORG",
            "VACUUM START",
            "VACUUM END",
            "SET TBLPROPERTIES",
            "UNSET TBLPROPERTIES",
            "ADD CONSTRAINT",
            "DROP CONSTRAINT",
            "CHANGE COLUMN",
            "CLUSTER BY",
            "UPGRADE PROTOCOL",
            "COMPUTE STATS",
            "ROW TRACKING BACKFILL");

    /** How Databricks and Delta say that a relation is a view, or a table of another format. */
    private static final Pattern NO_HISTORY = Pattern.compile(
            "EXPECT_TABLE_NOT_VIEW|DELTA_(?:TABLE_)?ONLY_OPERATION|DELTA_MISSING_DELTA_TABLE|DELTA_CANNOT_DESCRIBE_VIEW"
                    + "|(?:STREAMING_TABLE|MATERIALIZED_VIEW)_OPERATION_NOT_ALLOWED|UNSUPPORTED_FEATURE.TABLE_OPERATION"
                    + "|only supported for Delta tables");

    /** Past this many commits, reading the history costs more than it is likely to save. */
    private static final int MOST_COMMITS = 10_000;
    /** Room for commits that land between the pin and a look at the history, which starts at the newest. */
    private static final int SPARE_COMMITS = 100;

    private final Session session;
    private final String table;
    private final Map<String, String> detail;
    private final long latest;
    private final long version;

    private DatabricksHistory(Session session, String table, long latest, long version) throws SQLException {
        this.session = session;
        this.table = table;
        this.latest = latest;
        this.version = version;
        this.detail = detail();
    }

    /** Null if the relation is no Delta table. */
    static @Nullable DatabricksHistory take(Session session, String table, @Nullable String at) throws SQLException {
        if (at != null && !at.matches("[0-9]{1,18}")) {
            throw DatabaseErrors.badPin(
                    at, "a table on Databricks is pinned by its version", "Give a version that DESCRIBE HISTORY lists");
        }
        long latest;
        try {
            latest = operations(session, table, 1).lastKey();
        } catch (SQLException e) {
            if (NO_HISTORY.matcher(e.toString()).find()) {
                return null;
            }
            throw e;
        }
        DatabricksHistory history =
                new DatabricksHistory(session, table, latest, at == null ? latest : Long.parseLong(at));
        if (history.version > latest) {
            throw DatabaseErrors.pinUnavailable(
                    table,
                    history.pin(),
                    "its latest version is " + latest,
                    "Give a version that DESCRIBE HISTORY lists");
        }
        return history;
    }

    private static NavigableMap<Long, String> operations(Session session, String table, long count)
            throws SQLException {
        NavigableMap<Long, String> operations = new TreeMap<>();
        for (Map<String, String> row :
                NamedRows.read(session, "DESCRIBE HISTORY " + table + " LIMIT " + count, "version", "operation")) {
            operations.put(Long.valueOf(row.getOrDefault("version", "")), row.getOrDefault("operation", ""));
        }
        if (operations.isEmpty()) {
            throw new SQLException("DESCRIBE HISTORY lists no version of " + table);
        }
        return operations;
    }

    private Map<String, String> detail() throws SQLException {
        return NamedRows.read(session, "DESCRIBE DETAIL " + table, "id", "location")
                .get(0);
    }

    /** What follows the table's name. */
    String clause() {
        return " VERSION AS OF " + version;
    }

    @Override
    public Pin pin() {
        return new Pin("version", Long.toString(version));
    }

    /** A table that is dropped and made again counts its versions anew, so the pin would name other rows. */
    @Override
    public void check() throws SQLException {
        if (!Objects.equals(detail().get("id"), detail.get("id"))) {
            throw DatabaseErrors.pinUnavailable(
                    table, pin(), "another table has taken its name during the run", "Run it again");
        }
    }

    @Override
    public String mark() {
        return detail.get("id") + " " + version;
    }

    @Override
    public boolean isUnchangedSince(String mark) throws SQLException {
        String prefix = detail.get("id") + " ";
        if (!mark.matches(Pattern.quote(prefix) + "[0-9]{1,18}")) {
            return false;
        }
        long marked = Long.parseLong(mark.substring(prefix.length()));
        long first = Math.min(marked, version);
        long last = Math.max(marked, version);
        if (first == last || latest - first > MOST_COMMITS) {
            return first == last;
        }
        Map<Long, String> between =
                operations(session, table, latest - first + SPARE_COMMITS).subMap(first, false, last, true);
        return between.size() == last - first && HARMLESS.containsAll(between.values());
    }

    /** Null for a place that Firth has no name for, such as one on DBFS. */
    @Override
    public @Nullable DeltaPoint delta() {
        String location = detail.getOrDefault("location", "");
        return Location.hasScheme(location) ? DeltaPoint.parse(location, version) : null;
    }
}
