package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A table to load, as it was at one time.
 *
 * @param name its database, schema and own name
 * @param created tells it from other tables that have had its name, and goes with it in a swap. Empty if there is none
 * @param virtual the names of the columns that Snowflake computes
 */
record SnowflakeTable(List<String> name, String created, List<Held> columns, List<String> virtual) {
    /** A column that a load can fill. */
    record Held(SnowflakeColumn column, boolean required, boolean hasDefault) {}

    static SnowflakeTable absent(List<String> name) {
        return new SnowflakeTable(name, "", List.of(), List.of());
    }

    static SnowflakeTable read(Session session, List<String> name) {
        String created = created(session, name);
        if (created.isEmpty()) {
            return absent(name);
        }
        List<Held> columns = new ArrayList<>();
        List<String> virtual = new ArrayList<>();
        String sql = "DESCRIBE TABLE " + SnowflakeDialect.SYNTAX.name(name);
        for (Map<String, String> row :
                SnowflakeRunner.on(session).ask(sql, "name", "type", "kind", "null?", "default")) {
            if ("VIRTUAL".equals(row.get("kind"))) {
                virtual.add(row.getOrDefault("name", ""));
            } else {
                columns.add(new Held(
                        SnowflakeColumn.parse(row.getOrDefault("name", ""), row.getOrDefault("type", "")),
                        "N".equals(row.get("null?")),
                        !row.getOrDefault("default", "").isEmpty()));
            }
        }
        return new SnowflakeTable(name, created, columns, virtual);
    }

    static String created(Session session, List<String> name) {
        Map<String, String> facts = session.find(() -> SnowflakeNames.facts(session, name));
        return facts == null ? "" : requireNonNull(facts.get("created_on"));
    }

    boolean exists() {
        return !created.isEmpty();
    }

    String sql() {
        return SnowflakeDialect.SYNTAX.name(name);
    }

    List<String> schema() {
        return name.subList(0, 2);
    }

    /** Another name in its schema. */
    List<String> sibling(String other) {
        return List.of(name.get(0), name.get(1), other);
    }

    @Nullable
    SnowflakeColumn find(String column) {
        return columns.stream()
                .map(Held::column)
                .filter(held -> held.name().equals(column))
                .findFirst()
                .orElse(null);
    }

    /** The load's columns, as the table has or will have them. */
    List<SnowflakeColumn> loaded(LoadPlan plan) {
        List<SnowflakeColumn> loaded = new ArrayList<>();
        for (SinkColumn column : plan.columns()) {
            SnowflakeColumn held = plan.start() == Start.RECREATE ? null : find(column.name());
            if (held != null && held.type().kind() == Kind.OTHER) {
                throw SnowflakeErrors.unwritable(
                        held.name(),
                        "has the type " + held.type() + ", which Firth cannot write",
                        "Leave it out, or load another table and convert it there");
            }
            loaded.add(
                    held != null && held.type().equals(column.type()) ? held : SnowflakeColumn.define(column.column()));
        }
        return loaded;
    }

    /** The statements that add and widen columns. */
    List<String> alterations(List<SnowflakeColumn> loaded) {
        List<String> statements = new ArrayList<>();
        for (SnowflakeColumn column : loaded) {
            SnowflakeColumn held = find(column.name());
            String start =
                    "ALTER TABLE " + sql() + (held == null ? " ADD COLUMN " : " ALTER COLUMN ") + column.quoted();
            if (held == null) {
                statements.add(start + " " + column.declared());
            } else if (held.widensTo(column)) {
                statements.add(start + " SET DATA TYPE " + column.declared());
            } else if (!held.holds(column)) {
                throw SnowflakeErrors.redefined(sql(), held.name(), held.declared());
            }
        }
        return statements;
    }
}
