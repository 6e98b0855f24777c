package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The DDL of a load through plain JDBC, for the table as it stands. It sends none. */
final class GenericPlan {
    /** So many prefixes of 96 characters fill a key of InnoDB. */
    private static final int MOST_PREFIXES = 8;

    private final GenericPlace place;
    private final GenericPlace target;
    private final LoadPlan plan;
    private final boolean creates;
    private final boolean swaps;
    private final List<String> definition = new ArrayList<>();
    private final List<GenericField> fields = new ArrayList<>();

    /** A statement that commits by itself, and the one that takes it back. */
    record Step(String sql, @Nullable String undo) {}

    /** @param undoesDdl whether a rollback takes DDL back */
    GenericPlan(GenericPlace place, LoadPlan plan, @Nullable List<GenericField> current, boolean undoesDdl)
            throws SQLException {
        boolean replaces = current != null && plan.start() == Start.RECREATE;
        this.place = place;
        this.plan = plan;
        this.creates = current == null || replaces;
        this.swaps = replaces && !undoesDdl;
        this.target = swaps ? scratch(place) : place;
        if (replaces) {
            requireReplaceable();
        }
        if (replaces && undoesDdl) {
            definition.add("DROP TABLE " + place.name());
        }
        StringJoiner made = new StringJoiner(", ", "CREATE TABLE " + target.name() + " (", ")");
        for (SinkColumn column : plan.columns()) {
            GenericField found = creates ? null : find(current, column);
            if (found == null) {
                String declared = place.declare(column.column());
                String spelt = place.syntax().name(column.name()) + " " + declared;
                // MySQL may set a TIMESTAMP that is NOT NULL to the time of each update.
                made.add(spelt + (column.required() && !declared.endsWith(" NULL") ? " NOT NULL" : ""));
                if (!creates) {
                    definition.add("ALTER TABLE " + place.name() + " ADD " + spelt);
                }
                found = GenericField.planned(place.product(), column.column(), declared);
            }
            fields.add(checked(found, column));
        }
        if (creates) {
            definition.add(made.toString());
            index();
        }
    }

    private static GenericPlace scratch(GenericPlace place) {
        return place.named(place.syntax()
                .fold()
                .apply("firth_"
                        + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong())));
    }

    private void requireReplaceable() throws SQLException {
        if (swaps && plan.stream() != null) {
            throw LoadErrors.unsupported(
                    "This database cannot recreate " + place.name() + " and store a cursor in one commit",
                    "Use --mode overwrite, or drop the table first");
        }
        Set<String> children = new TreeSet<>();
        try (ResultSet keys = place.session()
                .connection()
                .getMetaData()
                .getExportedKeys(place.catalog(), place.schema(), place.table())) {
            while (keys.next()) {
                children.add("a foreign key of " + keys.getString(7));
            }
        }
        children.remove("a foreign key of " + place.table());
        if (!children.isEmpty() && plan.script() == null) {
            throw LoadErrors.dependedOn(place.name(), List.copyOf(children));
        }
    }

    private static @Nullable GenericField find(@Nullable List<GenericField> fields, SinkColumn column) {
        return fields == null
                ? null
                : fields.stream()
                        .filter(field -> field.name().equals(column.name()))
                        .findFirst()
                        .orElse(null);
    }

    private GenericField checked(@Nullable GenericField field, SinkColumn column) {
        if (field == null || !Fits.holds(field.type(), column.type())) {
            throw LoadErrors.otherType(
                    place.name(),
                    column,
                    field == null ? "missing" : field.type().toString());
        } else if (field.generated() || field.type().kind() == Kind.OTHER) {
            throw LoadErrors.unfillable(
                    place.name(), field.name(), field.generated() ? "generated" : "of type " + field.type());
        }
        return field;
    }

    /** Not unique, so that it refuses no row. Other engines limit the length of what is indexed. */
    private void index() {
        List<GenericField> key = plan.key().stream().map(fields::get).toList();
        boolean prefixes = place.product() == GenericProduct.MYSQL && key.size() <= MOST_PREFIXES;
        boolean anyLength =
                prefixes || place.product() == GenericProduct.H2 || place.product() == GenericProduct.SQLITE;
        if (!key.isEmpty()
                && key.stream()
                        .map(field -> field.type().kind())
                        .allMatch(kind ->
                                kind != Kind.VARIANT && (anyLength || (kind != Kind.STRING && kind != Kind.BINARY)))) {
            definition.add(key.stream()
                    .map(field -> place.syntax().name(field.name())
                            + (prefixes && (field.isCollated() || field.type().kind() == Kind.BINARY) ? "(96)" : ""))
                    .collect(Collectors.joining(
                            ", ", "CREATE INDEX " + scratch(place).table() + " ON " + target.name() + " (", ")")));
        }
    }

    /** The table that takes the rows. */
    GenericPlace target() {
        return target;
    }

    boolean creates() {
        return creates;
    }

    boolean startsEmpty() {
        return creates || plan.start() != Start.KEEP;
    }

    List<String> definition() {
        return definition;
    }

    /** TRUNCATE would commit by itself on many engines. */
    List<String> emptying() {
        return startsEmpty() && !creates ? List.of("DELETE FROM " + place.name()) : List.of();
    }

    /** The load's columns as they should come out. */
    List<GenericField> fields() {
        return fields;
    }

    /** The load's columns as the engine has made them, which must hold what was planned. */
    List<GenericField> madeFields() throws SQLException {
        List<GenericField> made = target.fields();
        return plan.columns().stream()
                .map(column -> checked(find(made, column), column))
                .toList();
    }

    /** Puts a filled table in the place of the old one. */
    List<Step> swap() {
        GenericPlace old = target.named(target.table() + place.syntax().fold().apply("_old"));
        return swaps
                ? List.of(
                        new Step(rename(place, old), rename(old, place)),
                        new Step(rename(target, place), rename(place, target)),
                        new Step("DROP TABLE " + old.name(), null))
                : List.of();
    }

    private static String rename(GenericPlace from, GenericPlace to) {
        return "ALTER TABLE " + from.name() + " RENAME TO "
                + (to.product() == GenericProduct.MYSQL
                        ? to.name()
                        : to.syntax().name(to.table()));
    }
}
