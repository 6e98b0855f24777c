package dev.firth.rows.jdbc;

import dev.firth.rows.DeltaPoint;
import java.sql.SQLException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A table of a lake connector on Trino, with the metadata tables that such connectors keep beside it. */
record TrinoTable(Session session, String catalog, String schema, String table) {
    private static final String LITERAL = "'(?:[^']|'')*+'";
    private static final Pattern GONE = Pattern.compile(
            "(?i)FileNotFound|NoSuchFile|NoSuchKey|NotFoundException|does not exist|No such file|Cannot find snapshot");
    private static final int MOST_CAUSES = 10;

    String name() {
        return TrinoDialect.SYNTAX.name(List.of(catalog, schema, table));
    }

    /** Such as {@code history}. */
    String metadata(String kind) {
        return TrinoDialect.SYNTAX.name(List.of(catalog, schema, table + "$" + kind));
    }

    String at(long version) {
        return name() + " FOR VERSION AS OF BIGINT '" + version + "'";
    }

    /** The rows of a query on a metadata table, or null if the user may not see it or, as with a view, there is none. */
    @Nullable
    List<List<String>> probe(String sql) throws SQLException {
        try {
            return session.texts(sql);
        } catch (SQLException e) {
            if (e.getErrorCode() == TrinoDialect.TABLE_NOT_FOUND
                    || e.getErrorCode() == TrinoDialect.PERMISSION_DENIED) {
                return null;
            }
            throw e;
        }
    }

    /** The texts that SHOW CREATE TABLE gives a property: one for a plain value, and any number for an array. */
    List<String> property(String key) throws SQLException {
        // It may be only a table's owner who can see its definition.
        List<List<String>> shown = probe("SHOW CREATE TABLE " + name());
        String definition = shown == null ? "" : shown.get(0).get(0);
        Matcher property = Pattern.compile("\n +" + key + " = ((?:ARRAY\\[)?(?:" + LITERAL + ",? ?)*+)")
                .matcher(definition.substring(Math.max(0, definition.lastIndexOf("\nWITH ("))));
        return !property.find()
                ? List.of()
                : Pattern.compile(LITERAL)
                        .matcher(property.group(1))
                        .results()
                        .map(found -> found.group()
                                .substring(1, found.group().length() - 1)
                                .replace("''", "'"))
                        .toList();
    }

    @Nullable
    DeltaPoint point(long version) throws SQLException {
        List<String> location = property("location");
        return location.isEmpty() ? null : DeltaPoint.parse(location.get(0), version);
    }

    /** {@code what} is the kind of number, such as "a Delta version". */
    static long number(String at, String what) {
        try {
            return Long.parseLong(at);
        } catch (NumberFormatException e) {
            throw DatabaseErrors.badPin(at, "on Trino this table's pin is " + what, "Give that number");
        }
    }

    /** Connectors share no error code for a file or a version that is gone. */
    static boolean isGone(SQLException failure) {
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < MOST_CAUSES; depth++, cause = cause.getCause()) {
            if (GONE.matcher(cause.toString()).find()) {
                return true;
            }
        }
        return false;
    }
}
