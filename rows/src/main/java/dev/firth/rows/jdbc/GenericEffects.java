package dev.firth.rows.jdbc;

import java.sql.DatabaseMetaData;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.sql.Statement;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What the constraints of a table do besides the statements of a load through plain JDBC. */
final class GenericEffects {
    private static final Set<Integer> CHANGING_RULES = Set.of(
            DatabaseMetaData.importedKeyCascade,
            DatabaseMetaData.importedKeySetNull,
            DatabaseMetaData.importedKeySetDefault);
    private static final Pattern REPLACING = Pattern.compile("(?i)\\bON\\s+CONFLICT\\s+REPLACE\\b");

    private final Session session;
    private final GenericPlace place;

    GenericEffects(GenericPlace place) {
        this.session = place.session();
        this.place = place;
    }

    /** Refuses to delete all rows where other tables would lose theirs. */
    void requireNoCascade() throws SQLException {
        String child = referring(false);
        if (child != null) {
            throw LoadErrors.cascades(place.name(), child);
        }
    }

    /** Refuses to update rows by deleting them, where any table would lose rows, this one too. */
    void requireReplaceable() throws SQLException {
        String child = referring(true);
        if (child != null) {
            throw LoadErrors.updateCascades(place.name(), child);
        }
    }

    /** A table with rows that a delete may change. */
    private @Nullable String referring(boolean itselfToo) throws SQLException {
        if (place.product() == GenericProduct.SQLITE
                && !session.text("PRAGMA foreign_keys").equals("1")) {
            return null;
        }
        for (Map.Entry<String, String> referring : referringRows(itselfToo).entrySet()) {
            try (Statement statement = session.statement()) {
                statement.setMaxRows(1);
                try (ResultSet rows =
                        session.cancellable(statement, () -> statement.executeQuery(referring.getKey()))) {
                    if (rows.next()) {
                        return referring.getValue();
                    }
                }
            }
        }
        return null;
    }

    /** Queries for such rows, each with the name of its table. */
    private Map<String, String> referringRows(boolean itselfToo) throws SQLException {
        Map<String, String> queries = new LinkedHashMap<>();
        try (ResultSet keys =
                session.connection().getMetaData().getExportedKeys(place.catalog(), place.schema(), place.table())) {
            while (keys.next()) {
                String child = new GenericPlace(
                                session, place.product(), keys.getString(5), keys.getString(6), keys.getString(7))
                        .name();
                String column = place.syntax().name(keys.getString(8));
                if (CHANGING_RULES.contains(keys.getInt(11)) && (itselfToo || !child.equals(place.name()))) {
                    queries.put("SELECT 1 FROM " + child + " WHERE " + column + " IS NOT NULL", child);
                }
            }
        } catch (SQLFeatureNotSupportedException none) {
            return Map.of();
        }
        return queries;
    }

    /** Whether a new row may push out an old one, which SQLite does not count. */
    boolean replacesRows() throws SQLException {
        return place.product() == GenericProduct.SQLITE
                && REPLACING
                        .matcher(session.text("SELECT sql FROM sqlite_master WHERE type = 'table' AND name = "
                                + place.syntax().literal(place.table())))
                        .find();
    }

    long countRows() throws SQLException {
        return Long.parseLong(session.text("SELECT count(*) FROM " + place.name()));
    }
}
