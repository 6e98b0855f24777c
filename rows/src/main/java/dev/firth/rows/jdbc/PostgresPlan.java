package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.jdbc.PostgresTable.Field;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The statements of a load, for the table as it stands after the script. It sends none. */
final class PostgresPlan {
    private static final int NAME_BYTES = 63;

    private final String name;
    private final LoadPlan plan;
    private final @Nullable PostgresTable table;
    private final boolean creates;
    private final boolean truncates;
    private final List<String> changes = new ArrayList<>();
    private final List<Field> fields = new ArrayList<>();

    /** A statement that takes staged rows into the table. It counts as the action that it is named by. */
    record Step(Action action, String sql) {}

    /**
     * @param opened the table for which the rows are prepared
     * @param beingRead whether this process reads the table, and so holds a lock for which TRUNCATE would wait
     */
    PostgresPlan(
            String name,
            LoadPlan plan,
            @Nullable PostgresTable opened,
            @Nullable PostgresTable table,
            boolean beingRead) {
        this.name = name;
        this.plan = plan;
        this.table = table;
        this.creates = table == null || plan.start() == Start.RECREATE;
        this.truncates = !creates && plan.start() == Start.TRUNCATE && !beingRead;
        for (SinkColumn column : plan.columns()) {
            requireName(column.name());
            Field found = creates ? null : requireNonNull(table).field(column);
            Field planned = opened == null ? null : opened.field(column);
            Field defined = Field.of(column.column());
            if (found == null) {
                if (!Fits.holds(defined.stored().type(), column.type())) {
                    throw LoadErrors.otherType(name, column, "missing");
                }
                changes.add("ADD COLUMN " + defined.quoted() + " " + defined.declared());
                fields.add(defined);
            } else if (found.generated()) {
                throw LoadErrors.unfillable(name, column.name(), "generated");
            } else if (Fits.holds(found.stored().type(), column.type())) {
                fields.add(found);
            } else if (found.equals(planned) && widens(found, column.type())) {
                changes.add("ALTER COLUMN " + defined.quoted() + " TYPE " + defined.declared());
                fields.add(defined);
            } else {
                throw LoadErrors.otherType(name, column, found.stored().type().toString());
            }
        }
    }

    /** PostgreSQL would cut a longer name, and say so only in a notice. */
    static void requireName(String name) {
        Fits.requireName(name, NAME_BYTES);
    }

    /** A domain would lose its constraints, and a numeric that is read as any number has bounds that are not compared. */
    static boolean widens(Field field, ColumnType wider) {
        PostgresStored stored = field.stored();
        return !field.domain()
                && !stored.anywhere(
                        part -> part.wire() == Wire.MONEY || part.wire() == Wire.MATRIX || part.wire() == Wire.RECORD)
                && !(field.counted() && wider.kind() != Kind.INTEGER)
                && !Fits.holds(stored.type(), wider)
                && Fits.holds(wider, stored.type())
                && Fits.holds(PostgresStored.define(wider).type(), wider);
    }

    /** The load's columns as they will be. One that is yet to be made has no oid. */
    List<Field> fields() {
        return fields;
    }

    /** Whether the rows meet an empty table, so that no key needs to be looked for. */
    boolean startsEmpty() {
        return creates || plan.start() != Start.KEEP;
    }

    /** Whether the table is emptied by DELETE. */
    boolean deletes() {
        return startsEmpty() && !creates && !truncates;
    }

    boolean changesColumns() {
        return creates || !changes.isEmpty();
    }

    /** COPY cannot cast, look for keys or heed row-level security. */
    boolean stages() {
        return (!startsEmpty() && !plan.onlyAppends())
                || (!creates && requireNonNull(table).secured())
                || fields.stream().anyMatch(field -> field.stored().needsCast());
    }

    List<String> before() {
        List<String> statements = new ArrayList<>();
        if (creates) {
            if (table != null) {
                statements.add("DROP TABLE " + name);
            }
            statements.add(IntStream.range(0, fields.size())
                    .mapToObj(i -> fields.get(i).quoted() + " " + fields.get(i).declared()
                            + (plan.columns().get(i).required() ? " NOT NULL" : ""))
                    .collect(Collectors.joining(", ", "CREATE TABLE " + name + " (", ")")));
            return statements;
        }
        if (truncates) {
            statements.add("TRUNCATE " + name);
        }
        if (!changes.isEmpty()) {
            statements.add("ALTER TABLE " + name + " " + String.join(", ", changes));
        }
        // It comes last, because a table with triggers pending cannot be altered.
        if (deletes()) {
            statements.add("DELETE FROM " + name);
        }
        return statements;
    }

    /** Frozen rows need no later rewrite. A script may have left a cursor open, which rules that out. */
    String copy() {
        if (stages()) {
            return "COPY " + PostgresMerge.STAGE + " FROM STDIN (FORMAT binary)";
        }
        boolean freezes = plan.script() == null
                && (creates || (truncates && !requireNonNull(table).partitioned()));
        return "COPY " + name + " (" + names(fields) + ") FROM STDIN (FORMAT binary" + (freezes ? ", FREEZE)" : ")");
    }

    /** Appended rows come last, so that no other action sees them. */
    List<Step> steps(PostgresMerge merge, Set<Action> actions) {
        List<Step> steps = new ArrayList<>();
        if (actions.contains(Action.REMOVE)) {
            steps.add(new Step(Action.REMOVE, merge.remove()));
        }
        if (actions.contains(Action.DELETE)) {
            steps.add(new Step(Action.DELETE, merge.delete()));
        }
        if (actions.contains(Action.UPDATE) || actions.contains(Action.UPSERT)) {
            steps.add(new Step(Action.UPDATE, merge.update()));
        }
        if (actions.contains(Action.INSERT) || actions.contains(Action.UPSERT)) {
            steps.add(new Step(Action.INSERT, merge.insertMissing()));
        }
        if (actions.contains(Action.APPEND)) {
            steps.add(new Step(Action.APPEND, merge.append()));
        }
        return steps;
    }

    /**
     * Indexes a new table's key for later loads, in a way that can refuse no row: a primary key would refuse NULLs and
     * appended twins, and any B-tree a long value.
     */
    List<String> after() {
        List<Field> key = plan.key().stream().map(fields::get).toList();
        if (!creates || key.isEmpty() || key.size() > 32) {
            return List.of();
        } else if (!key.stream().allMatch(PostgresPlan::isShort)) {
            return key.size() == 1 && !plan.actions().contains(Action.APPEND)
                    ? List.of("CREATE INDEX ON " + name + " USING hash (" + names(key) + ")")
                    : List.of();
        }
        boolean primary = plan.actions().stream().allMatch(Action::needsKey)
                && plan.key().stream().allMatch(i -> plan.columns().get(i).required());
        return List.of((primary ? "ALTER TABLE " + name + " ADD PRIMARY KEY (" : "CREATE INDEX ON " + name + " (")
                + names(key) + ")");
    }

    private static boolean isShort(Field field) {
        ColumnType type = field.stored().type();
        return type.kind() == Kind.DECIMAL
                ? type.precision() > 0 && type.precision() <= 100
                : !EnumSet.of(Kind.STRING, Kind.BINARY, Kind.VARIANT, Kind.LIST).contains(type.kind());
    }

    private static String names(List<Field> fields) {
        return fields.stream().map(Field::quoted).collect(Collectors.joining(", "));
    }
}
