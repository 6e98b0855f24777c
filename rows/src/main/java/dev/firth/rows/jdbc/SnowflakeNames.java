package dev.firth.rows.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds names as Snowflake stores them. */
final class SnowflakeNames {
    private static final Syntax SYNTAX = SnowflakeDialect.SYNTAX;

    private final Session session;
    private final String database;
    private final String schema;
    private final String role;

    SnowflakeNames(Session session) throws SQLException {
        List<String> current = session.texts("SELECT CURRENT_DATABASE(), CURRENT_SCHEMA(), CURRENT_ROLE()")
                .get(0);
        this.session = session;
        this.database = current.get(0);
        this.schema = current.get(1);
        this.role = current.get(2);
    }

    String role() {
        return role;
    }

    /** The session's database and schema, or nothing if it lacks one. */
    List<String> home() {
        return database.isEmpty() || schema.isEmpty() ? List.of() : List.of(database, schema);
    }

    /** The database, schema and name of a table or a view. */
    List<String> find(TableName name) throws SQLException {
        return name.choose(candidates(name, databases(name)), SYNTAX);
    }

    /** The same for a table that may not exist yet. Its schema has to. */
    List<String> place(TableName name) throws SQLException {
        List<String> databases = databases(name);
        List<List<String>> candidates = candidates(name, databases);
        if (!candidates.isEmpty()) {
            return name.choose(candidates, SYNTAX);
        }
        TableName.Identifier written = name.schema();
        TableName.Identifier wanted = written == null ? new TableName.Identifier(schema, true) : written;
        List<List<String>> places = new ArrayList<>();
        for (String found : databases) {
            for (String stored : matching(wanted, "SCHEMAS", " IN DATABASE " + SYNTAX.name(found))) {
                places.add(List.of(found, stored, name.table().folded(SYNTAX)));
            }
        }
        if (places.size() != 1) {
            throw SnowflakeErrors.noSchema(name.written());
        }
        return places.get(0);
    }

    /** What SHOW TABLES says of a table. Null for a view, or if there is none. */
    static @Nullable Map<String, String> facts(Session session, List<String> stored) throws SQLException {
        return tables(session, stored.subList(0, 2), stored.get(2)).stream()
                .filter(row -> stored.get(2).equals(row.get("name")))
                .findFirst()
                .orElse(null);
    }

    static List<Map<String, String>> tables(Session session, List<String> schema, String pattern) throws SQLException {
        return NamedRows.read(
                session,
                "SHOW TABLES" + like(pattern) + " IN SCHEMA " + SYNTAX.name(schema),
                "name",
                "created_on",
                "retention_time",
                "change_tracking",
                "is_external",
                "is_hybrid",
                "is_iceberg");
    }

    /** It ignores case and may match more, so its caller sifts the answer. A backslash would be an escape. */
    static String like(String name) {
        return " LIKE " + SYNTAX.literal(name.replace('\\', '_'));
    }

    private List<String> databases(TableName name) throws SQLException {
        TableName.Identifier catalog = name.catalog();
        if (catalog != null) {
            return matching(catalog, "DATABASES", "");
        } else if (database.isEmpty() || (name.schema() == null && schema.isEmpty())) {
            throw DatabaseErrors.incompleteName(name.written(), database.isEmpty() ? "database" : "schema");
        }
        return List.of(database);
    }

    private List<String> matching(TableName.Identifier name, String what, String within) throws SQLException {
        return NamedRows.read(session, "SHOW TERSE " + what + like(name.text()) + within, "name").stream()
                .map(row -> row.getOrDefault("name", ""))
                .filter(name::matches)
                .toList();
    }

    private List<List<String>> candidates(TableName name, List<String> databases) throws SQLException {
        TableName.Identifier wanted = name.schema();
        Set<List<String>> names = new LinkedHashSet<>();
        for (String found : databases) {
            String sql = "SHOW TERSE OBJECTS" + like(name.table().text()) + " IN DATABASE " + SYNTAX.name(found);
            for (Map<String, String> row : NamedRows.read(session, sql, "schema_name", "name")) {
                names.add(List.of(found, row.getOrDefault("schema_name", ""), row.getOrDefault("name", "")));
            }
        }
        return names.stream()
                .filter(stored -> wanted == null ? stored.get(1).equals(schema) : wanted.matches(stored.get(1)))
                .filter(stored -> name.table().matches(stored.get(2)))
                .toList();
    }
}
