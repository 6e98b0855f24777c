package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.Filter.Operator;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Draws filters whose literals come from the data, so that they land on the bounds of files. */
public final class RandomFilters {
    private RandomFilters() {}

    /** Filters on the version's columns and struct fields. The same seed and rows give the same filters. */
    public static List<Filter> of(Version version, long seed, int count) {
        RandomValues random = new RandomValues(seed);
        Map<String, DeltaType> leaves = new LinkedHashMap<>();
        collectLeaves("", version.schema(), leaves);
        List<String> columns = List.copyOf(leaves.keySet());
        List<Row> rows = version.rows();
        List<Filter> filters = new ArrayList<>();
        while (filters.size() < count) {
            String column = random.pick(columns);
            DeltaType type = requireNonNull(leaves.get(column));
            List<Object> values = rows.stream()
                    .map(row -> row.get(column))
                    .filter(value -> value != null && !Values.isNaN(value))
                    .toList();
            Operator operator = random.pick(operators(
                    type, !values.isEmpty(), version.partitionColumns().contains(column)));
            filters.add(new Filter(
                    column,
                    operator,
                    switch (operator) {
                        case IS_NULL, NOT_NULL, IS_NAN -> List.of();
                        case IN -> List.of(random.pick(values), random.pick(values), random.pick(values));
                        case STARTS_WITH -> List.of(prefix((String) random.pick(values), random));
                        case EQ, NOT_EQ, LT, LT_EQ, GT, GT_EQ -> List.of(random.pick(values));
                    }));
        }
        return filters;
    }

    private static List<Operator> operators(DeltaType type, boolean hasValues, boolean partition) {
        boolean floating = type == Primitive.FLOAT || type == Primitive.DOUBLE;
        List<Operator> operators = new ArrayList<>(List.of(Operator.IS_NULL, Operator.NOT_NULL));
        if (floating) {
            operators.add(Operator.IS_NAN);
        }
        if (hasValues) {
            operators.addAll(List.of(Operator.EQ, Operator.NOT_EQ, Operator.IN, Operator.LT, Operator.LT_EQ));
            // A manifest's partition summary leaves NaN out of its bounds, so Iceberg itself loses NaN partitions here.
            if (!(floating && partition)) {
                operators.addAll(List.of(Operator.GT, Operator.GT_EQ));
            }
            if (type == Primitive.STRING) {
                operators.add(Operator.STARTS_WITH);
            }
        }
        return operators;
    }

    private static String prefix(String text, RandomValues random) {
        return text.substring(0, text.offsetByCodePoints(0, random.below(text.codePointCount(0, text.length()) + 1)));
    }

    private static void collectLeaves(String path, Struct struct, Map<String, DeltaType> leaves) {
        for (Field field : struct.fields()) {
            if (field.type() instanceof Struct nested) {
                collectLeaves(Schemas.join(path, field.name()), nested, leaves);
            } else if (field.type() instanceof Decimal
                    || (field.type() instanceof Primitive && field.type() != Primitive.VARIANT)) {
                leaves.put(Schemas.join(path, field.name()), field.type());
            }
        }
    }
}
