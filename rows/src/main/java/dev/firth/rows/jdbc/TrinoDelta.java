package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import dev.firth.storage.ErrorCode;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Delta table on Trino. An older server cannot read a past version, so there the pin is watched instead. */
final class TrinoDelta implements History {
    /** Operations that change no row. */
    private static final Set<String> IDLE = Set.of(
            "OPTIMIZE", "VACUUM START", "VACUUM END", "SET TBLPROPERTIES", "UNSET TBLPROPERTIES", "COMPUTE STATS");

    private final TrinoTable table;
    private final Commit commit;
    private final boolean watched;
    private final List<String> warnings;

    /** The time tells a version from one of the same number in a table that has been replaced. */
    private record Commit(long version, String time) {
        Commit(List<String> row) {
            this(Long.parseLong(row.get(0)), row.get(1));
        }

        Pin pin() {
            return new Pin("version", Long.toString(version));
        }

        String mark() {
            return version + " " + time;
        }
    }

    private TrinoDelta(TrinoTable table, Commit commit, boolean watched, List<String> warnings) {
        this.table = table;
        this.commit = commit;
        this.watched = watched;
        this.warnings = warnings;
    }

    /** Null if it is no Delta table, or its log tells Trino no version. */
    static @Nullable Relation pin(TrinoTable table, @Nullable String at, RoundingMode rounding) throws SQLException {
        List<List<String>> newest = table.probe(newest(table));
        if (newest == null || newest.isEmpty()) {
            return null;
        }
        Commit latest = new Commit(newest.get(0));
        long version = at == null ? latest.version() : TrinoTable.number(at, "a Delta version");
        Commit commit = latest;
        if (version != latest.version()) {
            List<List<String>> found = table.session().texts(commits(table) + " WHERE version = " + version);
            if (found.isEmpty()) {
                throw DatabaseErrors.pinUnavailable(
                        table.name(),
                        new Commit(version, "").pin(),
                        "its history does not have it",
                        "Pin a version that the log still has. The latest is " + latest.version());
            }
            commit = new Commit(found.get(0));
        }
        boolean travels = travels(table, version);
        if (!travels && !commit.equals(latest)) {
            throw DatabaseErrors.pinUnavailable(
                    table.name(),
                    commit.pin(),
                    "this Trino server reads only the latest version of a Delta table, which is " + latest.version(),
                    "Read the table by its path, or upgrade the server");
        }
        String from = travels ? table.at(version) : table.name();
        Set<String> cut = new HashSet<>();
        List<SqlColumn> columns = TrinoTypes.columns(table.session(), from, (column, type) -> {
            if (type.kind() == Kind.INSTANT && type.precision() < 6) {
                cut.add(column);
            }
            return type;
        });
        if (!cut.isEmpty()) {
            // A partition value is text in the log, which Trino always cuts.
            List<String> partitions =
                    table.property("partitioned_by").stream().map(Syntax.LOWER).toList();
            columns = TrinoTypes.columns(
                    table.session(),
                    from,
                    (column, type) -> type.kind() == Kind.INSTANT
                            ? TrinoTypes.milliseconds(type, partitions.contains(column) ? RoundingMode.FLOOR : rounding)
                            : type);
            cut.removeAll(partitions);
        }
        List<String> warnings = cut.isEmpty() ? List.of() : List.of(roundingWarning(rounding));
        return new Relation(from, columns, new TrinoDelta(table, commit, !travels, warnings));
    }

    static String roundingWarning(RoundingMode rounding) {
        return "Trino reads Delta timestamps to the millisecond. If the two proofs differ and no row does, or a key is 1 ms"
                + " off, set the connection's delta-timestamps to "
                + (rounding == RoundingMode.FLOOR ? "int64" : "int96");
    }

    private static boolean travels(TrinoTable table, long version) throws SQLException {
        try {
            table.session().texts(Relation.empty(table.at(version)));
            return true;
        } catch (SQLException e) {
            if (e.getErrorCode() == TrinoDialect.NOT_SUPPORTED) {
                return false;
            } else if (TrinoTable.isGone(e)) {
                throw table.session().failed(ErrorCode.PIN_UNAVAILABLE, e);
            }
            throw e;
        }
    }

    private static String commits(TrinoTable table) {
        return "SELECT version, to_iso8601(\"timestamp\"), operation FROM " + table.metadata("history");
    }

    private static String newest(TrinoTable table) {
        return commits(table) + " ORDER BY version DESC LIMIT 1";
    }

    @Override
    public Pin pin() {
        return commit.pin();
    }

    @Override
    public List<String> warnings() {
        return warnings;
    }

    @Override
    public void check() throws SQLException {
        if (watched) {
            List<List<String>> newest = table.probe(newest(table));
            if (newest == null || newest.isEmpty() || !new Commit(newest.get(0)).equals(commit)) {
                throw DatabaseErrors.changed(table.name(), pin());
            }
        }
    }

    @Override
    public boolean isLost(SQLException failure) {
        return TrinoTable.isGone(failure);
    }

    @Override
    public String mark() {
        return commit.mark();
    }

    @Override
    public boolean isUnchangedSince(String mark) throws SQLException {
        if (mark.equals(mark()) || !mark.matches("[0-9]{1,18} .*")) {
            return mark.equals(mark());
        }
        long since = Long.parseLong(mark.substring(0, mark.indexOf(' ')));
        List<List<String>> rows = table.session()
                .texts(commits(table) + " WHERE version BETWEEN " + since + " AND " + commit.version() + " ORDER BY 1");
        return since < commit.version()
                && rows.size() == commit.version() - since + 1
                && new Commit(rows.get(0)).mark().equals(mark)
                && rows.stream().skip(1).allMatch(row -> IDLE.contains(row.get(2)));
    }

    @Override
    public @Nullable DeltaPoint delta() throws SQLException {
        return table.point(commit.version());
    }
}
