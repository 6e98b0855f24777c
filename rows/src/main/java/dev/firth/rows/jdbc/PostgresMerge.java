package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.jdbc.PostgresTable.Field;
import dev.firth.rows.sink.Action;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements that take rows from a temporary table into the sink. Each is a join that can be hashed. */
final class PostgresMerge {
    static final String STAGE = "pg_temp.firth_stage";

    private final String table;
    private final List<Field> fields;
    private final List<Integer> key;
    private final List<Integer> all;
    private final boolean[] nulls;

    /** {@code nulls} tells which columns of the staged rows have a NULL, by the time that a statement is asked for. */
    PostgresMerge(String table, List<Field> fields, List<Integer> key, boolean[] nulls) {
        this.table = table;
        this.fields = fields;
        this.key = key;
        this.all = IntStream.range(0, fields.size()).boxed().toList();
        this.nulls = nulls;
    }

    static int code(Action action) {
        return switch (action) {
            case APPEND -> 0;
            case INSERT -> 1;
            case UPDATE -> 2;
            case UPSERT -> 3;
            case DELETE -> 4;
            case REMOVE -> 5;
        };
    }

    private static String staged(Action... actions) {
        return Arrays.stream(actions)
                .map(action -> Integer.toString(code(action)))
                .collect(Collectors.joining(", ", "s.action IN (", ")"));
    }

    private static String each(List<Integer> columns, String separator, IntFunction<String> text) {
        return columns.stream().map(text::apply).collect(Collectors.joining(separator));
    }

    /** With no domain, modifier or constraint, since a row that is to be deleted has only its key. */
    String create() {
        return "CREATE TEMPORARY TABLE " + STAGE + " ("
                + each(all, ", ", i -> "c" + i + " " + stagedType(fields.get(i))) + ", action smallint) ON COMMIT DROP";
    }

    private static String stagedType(Field field) {
        PostgresStored stored = field.stored();
        if (stored.needsCast()) {
            return stored.wire() == Wire.CAST ? "text" : "text[]";
        }
        return stored.name() + (field.collation().isEmpty() ? "" : " COLLATE " + field.collation());
    }

    /** A cast that has a modifier would cut without a word, so the modifier is left to the assignment. */
    private String value(int column) {
        PostgresStored stored = fields.get(column).stored();
        return "s.c" + column + (stored.needsCast() ? "::" + stored.name() : "");
    }

    /** Finds a value that the column's modifier would change, or is null where none can. */
    @Nullable
    String changedByModifier(int column) {
        Field field = fields.get(column);
        return !field.stored().needsCast()
                        || field.declared().equals(field.stored().name())
                ? null
                : "SELECT s.c%d FROM %s s WHERE %s::text <> %s::%s::text LIMIT 1"
                        .formatted(column, STAGE, value(column), value(column), field.declared());
    }

    /** Whether PostgreSQL may take two values for one that Firth tells apart. */
    private boolean isLoose(int column) {
        Field field = fields.get(column);
        return !field.collation().isEmpty()
                || field.stored()
                        .anywhere(part -> part.wire() == Wire.CAST
                                || part.wire() == Wire.UUID
                                || part.name().endsWith("bpchar")
                                || part.name().endsWith("citext"));
    }

    /** Finds a key that several rows have, or is null where the caller has ruled that out. */
    @Nullable
    String repeatedKey() {
        String values = each(key, ", ", i -> comparable(i, value(i), false));
        return key.stream().noneMatch(this::isLoose)
                ? null
                : "SELECT ROW(%s)::text FROM %s s WHERE %s GROUP BY %s HAVING count(*) > 1 LIMIT 1"
                        .formatted(
                                values,
                                STAGE,
                                staged(Action.INSERT, Action.UPDATE, Action.UPSERT, Action.DELETE),
                                values);
    }

    /** {@code exact} is for whole rows, whose types may have no equality, or one that ignores case. */
    private String comparable(int column, String value, boolean exact) {
        PostgresStored stored = fields.get(column).stored();
        if (stored.anywhere(part -> part.wire() == Wire.JSON)) {
            return "to_jsonb(" + value + ")";
        } else if (stored.wire() == Wire.MONEY) {
            return value + "::numeric";
        }
        String plain = value + "::" + stored.name();
        return exact && isLoose(column) ? "(" + plain + "::text COLLATE \"C\")" : plain;
    }

    /** Arrays take two NULLs for equal, and unlike IS NOT DISTINCT FROM they can be hashed. A plain test can use an index. */
    private String equal(int column, String staged, boolean exact) {
        String stored = comparable(column, "t." + fields.get(column).quoted(), exact);
        if (!nulls[column]) {
            return stored + " = " + staged;
        }
        String test = "ARRAY[" + stored + "] = ARRAY[" + staged + "]";
        // An array around a NULL array is empty, as is one around an empty array.
        return fields.get(column).stored().type().kind() == Kind.LIST
                ? test + " AND (" + stored + " IS NULL) = (" + staged + " IS NULL)"
                : test;
    }

    private String sameKey() {
        return each(key, " AND ", i -> equal(i, comparable(i, value(i), false), false));
    }

    String remove() {
        return """
                WITH wanted AS (SELECT %s, count(*) AS n, row_number() OVER () AS id FROM %s s WHERE %s GROUP BY %s), \
                found AS (SELECT t.tableoid AS part, t.ctid AS place, w.n, row_number() OVER (PARTITION BY w.id) AS nth \
                FROM %s t JOIN wanted w ON %s) \
                DELETE FROM %s t USING found f WHERE f.nth <= f.n AND t.tableoid = f.part AND t.ctid = f.place""".formatted(
                        each(all, ", ", i -> comparable(i, value(i), true) + " AS v" + i),
                        STAGE,
                        staged(Action.REMOVE),
                        each(all, ", ", i -> Integer.toString(i + 1)),
                        table,
                        each(all, " AND ", i -> equal(i, "w.v" + i, true)),
                        table);
    }

    String delete() {
        return "DELETE FROM %s t USING %s s WHERE %s AND %s".formatted(table, STAGE, staged(Action.DELETE), sameKey());
    }

    /** An update, or a count of the matches where the load has only the key. */
    String update() {
        List<Integer> set =
                all.stream().filter(i -> !key.contains(i) || isLoose(i)).toList();
        String matches = STAGE + " s WHERE " + staged(Action.UPDATE, Action.UPSERT) + " AND " + sameKey();
        return set.isEmpty()
                ? "SELECT count(*) FROM " + table + " t, " + matches
                : "UPDATE " + table + " t SET "
                        + each(set, ", ", i -> fields.get(i).quoted() + " = " + value(i)) + " FROM " + matches;
    }

    String insertMissing() {
        return insert(missing());
    }

    String countMissing() {
        return "SELECT count(*) FROM " + STAGE + " s WHERE " + missing();
    }

    private String missing() {
        return staged(Action.INSERT, Action.UPSERT) + " AND NOT EXISTS (SELECT FROM " + table + " t WHERE " + sameKey()
                + ")";
    }

    String append() {
        return insert(staged(Action.APPEND));
    }

    private String insert(String test) {
        return "INSERT INTO %s (%s) OVERRIDING SYSTEM VALUE SELECT %s FROM %s s WHERE %s"
                .formatted(
                        table, each(all, ", ", i -> fields.get(i).quoted()), each(all, ", ", this::value), STAGE, test);
    }
}
