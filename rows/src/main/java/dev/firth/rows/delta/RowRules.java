package dev.firth.rows.delta;

import dev.firth.formats.Json;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.ConditionParser;
import dev.firth.rows.filter.Literals;
import dev.firth.rows.filter.RowTest;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a table asks of whole rows: constraints, invariants and defaults. They are Spark SQL, so each is either enforced
 * with exactly Spark's meaning or refused.
 */
final class RowRules {
    static final String CONSTRAINT = "delta.constraints.";

    private static final String DEFAULT = "CURRENT_DEFAULT";
    private static final String GENERATED = "delta.generationExpression";
    private static final String IDENTITY = "delta.identity.start";

    /** Spark reads double quotes as text, backslashes as escapes, two quotes in its own ways, and 1e3 as a double. */
    private static final Pattern OTHER_MEANING =
            Pattern.compile("[\"\\\\]|[^\\s(,=<>]''|''[^\\s),]|\\b\\d+\\.?[eE][-+]?\\d");

    private static final Pattern LITERAL =
            Pattern.compile("(?i)(?:DATE\\s*)?'([^'\\\\]*)'|(-?\\d+(?:\\.\\d+)?|true|false)");

    private final Table table;
    private final Map<String, RowTest> tests = new LinkedHashMap<>();
    private final Map<String, @Nullable Object> defaults = new HashMap<>();

    /** Refuses a load that could break a rule unseen. */
    RowRules(Table table, LoadPlan plan) {
        this.table = table;

        boolean adds = !Collections.disjoint(plan.actions(), Set.of(Action.APPEND, Action.INSERT, Action.UPSERT));
        if (!adds && !plan.actions().contains(Action.UPDATE)) {
            return;
        }
        List<String> given = plan.columns().stream().map(SinkColumn::name).toList();
        for (Table.Field field : table.fields()) {
            int position = given.indexOf(field.name());
            requireComputable(field, position >= 0 && (adds || !plan.key().contains(position)), adds && position < 0);
            if (adds && position < 0) {
                defaults.put(field.name(), defaultOf(field));
            }
            field.node().all().forEach(node -> {
                if (node.metadata().get("delta.invariants") instanceof String invariant) {
                    compile("the invariant of " + node.name(), expressionOf(invariant));
                }
            });
        }
        table.definition().properties().forEach((name, text) -> {
            if (name.toLowerCase(Locale.ROOT).startsWith(CONSTRAINT)) {
                compile("the constraint " + name.substring(CONSTRAINT.length()), text);
            }
        });
    }

    /** The rules that {@link #check} applies. */
    Set<String> names() {
        return tests.keySet();
    }

    /** Whether the table has its own way to fill a column. */
    static boolean fills(SchemaNode column) {
        return Stream.of(DEFAULT, GENERATED, IDENTITY).anyMatch(column.metadata()::containsKey);
    }

    /** What a new row gets in a column that the load leaves out. */
    @Nullable
    Object filling(String column) {
        return defaults.get(column);
    }

    /** The batch has the table's columns first. As in Delta, a rule whose result is unknown is broken. */
    void check(Batch batch) {
        tests.forEach((rule, test) -> {
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row) && !Objects.equals(test.test(batch, row), true)) {
                    throw DeltaSinkErrors.badRow("breaks " + rule, show(batch, row));
                }
            }
        });
    }

    /** Without its variants, which may come as bytes. */
    private String show(Batch batch, int row) {
        List<Column> shown = new ArrayList<>();
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < table.fields().size(); i++) {
            Column column = table.fields().get(i).column();
            if (!column.type().anywhere(part -> part.kind() == Kind.VARIANT)) {
                shown.add(column);
                values.add(batch.get(row, i));
            }
        }
        return Values.show(shown, values);
    }

    private void requireComputable(Table.Field field, boolean set, boolean leftOut) {
        Map<String, @Nullable Object> metadata = field.node().metadata();
        if (metadata.get(GENERATED) instanceof String expression) {
            throw refusal(
                    "its column " + field.name() + " is generated as " + expression + ", which Firth cannot compute");
        } else if (metadata.containsKey(IDENTITY) && leftOut) {
            throw refusal(
                    "its column " + field.name() + " is an identity column, whose values Firth does not generate");
        } else if (metadata.containsKey(IDENTITY)
                && set
                && !Objects.equals(metadata.get("delta.identity.allowExplicitInsert"), true)) {
            throw refusal("its column " + field.name() + " is an identity column that takes no values from a load");
        }
    }

    private @Nullable Object defaultOf(Table.Field field) {
        if (!(field.node().metadata().get(DEFAULT) instanceof String text)
                || text.strip().equalsIgnoreCase("NULL")) {
            if (!field.node().nullable()) {
                throw DeltaSinkErrors.column(
                        field.name(), "is NOT NULL in the table, and the load leaves it out", "Give it values");
            }
            return null;
        }
        Matcher literal = LITERAL.matcher(text.strip());
        Object value = literal.matches() ? constant(field.column().type(), literal.group(1), literal.group(2)) : null;
        if (value == null || field.rules().objection(new Vector.Constant(value), 0) != null) {
            throw DeltaSinkErrors.feature(
                    table.location(),
                    "the load leaves out " + field.name() + ", whose default " + text + " Firth cannot compute",
                    "Give that column values");
        }
        return field.rules().pad(value);
    }

    private static @Nullable Object constant(ColumnType type, @Nullable String quoted, @Nullable String bare) {
        boolean textual = type.kind() == Kind.STRING || type.kind() == Kind.DATE;
        String text = textual ? quoted : bare;
        Object value = text == null ? null : Literals.parse(type, text);
        if (!(value instanceof BigDecimal number)) {
            return value;
        } else if (number.stripTrailingZeros().scale() > type.scale()) {
            return null;
        }
        return type.kind() == Kind.INTEGER ? (Object) number.longValue() : number.setScale(type.scale());
    }

    private void compile(String rule, String text) {
        // Spark stores a constraint with a space after each sign.
        String spelled = text.contains("'") || text.contains("`") ? text : text.replaceAll("- (?=\\d)", "-");
        Condition condition;
        try {
            condition = OTHER_MEANING.matcher(text).find() ? null : ConditionParser.parse(spelled, this::column);
        } catch (FirthException beyondTheParser) {
            condition = null;
        }
        if (condition == null || !isExact(condition)) {
            throw refusal("it has " + rule + " (" + text + "), which Firth cannot check exactly as Spark does");
        }
        tests.put(rule + " (" + text + ")", RowTest.compile(condition, new ArrayList<>(table.columns())));
    }

    private Column column(String name) {
        return table.columns().stream()
                .filter(column -> column.name().equalsIgnoreCase(name))
                .findFirst()
                .orElseThrow(() -> refusal("it has no column " + name));
    }

    /** Spark compares a timestamp in its session's zone, a float as a double, and some text padded or by a collation. */
    private boolean isExact(Condition condition) {
        if (condition instanceof Condition.And all) {
            return all.parts().stream().allMatch(this::isExact);
        } else if (condition instanceof Condition.Or any) {
            return any.parts().stream().allMatch(this::isExact);
        } else if (condition instanceof Condition.Not not) {
            return isExact(not.part());
        } else if (condition instanceof Condition.IsNull) {
            return true;
        }
        Column column =
                condition instanceof Condition.Like like ? like.column() : ((Condition.Compare) condition).column();
        Table.Field field = Objects.requireNonNull(table.field(column.name()));
        return !Set.of(Kind.TIMESTAMP, Kind.INSTANT, Kind.FLOAT)
                        .contains(column.type().kind())
                && !field.rules().padded()
                && !field.stored().collated();
    }

    private static String expressionOf(String invariant) {
        try {
            return Json.parseObject(invariant).get("expression") instanceof Map<?, ?> inner
                    ? String.valueOf(inner.get("expression"))
                    : invariant;
        } catch (IOException e) {
            return invariant;
        }
    }

    private FirthException refusal(String what) {
        return DeltaSinkErrors.feature(
                table.location(), what, "Copy to a table without it, and insert from there with Spark");
    }
}
