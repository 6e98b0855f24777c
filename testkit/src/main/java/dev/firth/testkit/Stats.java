package dev.firth.testkit;

import dev.firth.testkit.DeltaType.Decimal;
import dev.firth.testkit.DeltaType.Primitive;
import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.WriteOptions.StatsStyle;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A file's statistics, typed, nested and keyed by physical name. */
record Stats(
        long numRecords,
        Row min,
        Row max,
        Row nullCount,
        @Nullable Boolean tightBounds) {
    private static final int PREFIX = 32;
    private static final DateTimeFormatter MILLIS =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSS", Locale.ROOT);

    /** Measures the given physical rows, which are fewer than {@code numRecords} if a vector hides some. */
    static @Nullable Stats of(Struct schema, List<Row> rows, long numRecords, StatsStyle style) {
        if (style == StatsStyle.NONE) {
            return null;
        }
        int leaves = style == StatsStyle.COUNT_ONLY ? 0 : style == StatsStyle.PARTIAL ? 2 : 32;
        return new Stats(
                numRecords,
                new Walk(leaves, (type, values) -> bound(type, values, false, style)).over(schema, rows),
                new Walk(leaves, (type, values) -> bound(type, values, true, style)).over(schema, rows),
                new Walk(
                                leaves,
                                (type, values) ->
                                        values.stream().filter(Objects::isNull).count())
                        .over(schema, rows),
                null);
    }

    Stats withTightBounds(boolean tight) {
        return new Stats(numRecords, min, max, nullCount, tight);
    }

    String json() {
        return Json.text(Json.object(
                "numRecords",
                numRecords,
                "minValues",
                plain(min),
                "maxValues",
                plain(max),
                "nullCount",
                plain(nullCount),
                "tightBounds",
                tightBounds));
    }

    /** What Spark gets by parsing the JSON under a later schema: a float's text becomes the nearest double. */
    Row parsed(Struct schema) {
        return Row.of(
                "numRecords",
                numRecords,
                "minValues",
                reparse(schema, min),
                "maxValues",
                reparse(schema, max),
                "nullCount",
                nullCount,
                "tightBounds",
                tightBounds);
    }

    /** The type of {@code stats_parsed}. */
    static Struct parsedType(Struct schema) {
        List<Field> fields = new ArrayList<>(List.of(new Field("numRecords", Primitive.LONG, true)));
        Struct bounds = leafTypes(schema, type -> hasBounds(type) ? type : null);
        if (!bounds.fields().isEmpty()) {
            fields.add(new Field("minValues", bounds, true));
            fields.add(new Field("maxValues", bounds, true));
        }
        fields.add(new Field("nullCount", leafTypes(schema, type -> Primitive.LONG), true));
        fields.add(new Field("tightBounds", Primitive.BOOLEAN, true));
        return new Struct(fields);
    }

    private static Struct leafTypes(Struct schema, Function<DeltaType, @Nullable DeltaType> leaf) {
        List<Field> fields = new ArrayList<>();
        for (Field field : schema.fields()) {
            DeltaType type = field.type() instanceof Struct struct ? leafTypes(struct, leaf) : leaf.apply(field.type());
            if (type != null && !type.equals(new Struct(List.of()))) {
                fields.add(new Field(field.physicalName(), type, true));
            }
        }
        return new Struct(fields);
    }

    private static Row reparse(Struct schema, Row bounds) {
        Map<String, @Nullable Object> result = new LinkedHashMap<>();
        for (Field field : schema.fields()) {
            Object value = bounds.values().get(field.physicalName());
            if (value != null) {
                result.put(
                        field.physicalName(),
                        field.type() instanceof Struct struct
                                ? reparse(struct, (Row) value)
                                : Values.coerce(field.type(), value.toString()));
            }
        }
        return new Row(result);
    }

    private static @Nullable Object plain(@Nullable Object value) {
        if (value instanceof Row row) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            row.values().forEach((name, child) -> object.put(name, plain(child)));
            return object.isEmpty() ? null : object;
        } else if (value instanceof Instant instant) {
            return MILLIS.format(instant.atOffset(ZoneOffset.UTC)) + "Z";
        } else if (value instanceof LocalDateTime local) {
            return MILLIS.format(local);
        }
        return value instanceof LocalDate ? value.toString() : value;
    }

    private static boolean hasBounds(DeltaType type) {
        return type instanceof Decimal
                || (type instanceof Primitive
                        && type != Primitive.BOOLEAN
                        && type != Primitive.BINARY
                        && type != Primitive.VARIANT);
    }

    private static @Nullable Object bound(
            DeltaType type, List<@Nullable Object> values, boolean upper, StatsStyle style) {
        if (!hasBounds(type)) {
            return null;
        }
        Object best = null;
        for (Object value : values) {
            if (value == null || (style == StatsStyle.NAN_IGNORED && Values.isNaN(value))) {
                continue;
            }
            if (best == null || (upper ? sparkOrder(value, best) > 0 : sparkOrder(value, best) < 0)) {
                best = value;
            }
        }
        if (best instanceof String text) {
            return upper && style != StatsStyle.BARE_PREFIX ? raisedPrefix(text) : prefix(text);
        } else if (best instanceof Instant instant) {
            return instant.truncatedTo(ChronoUnit.MILLIS);
        }
        return best instanceof LocalDateTime local ? local.truncatedTo(ChronoUnit.MILLIS) : best;
    }

    /** To Spark the two zeros are equal, so whichever comes first becomes the bound. */
    private static int sparkOrder(Object left, Object right) {
        boolean zeros = left instanceof Number one
                && right instanceof Number other
                && one.doubleValue() == 0
                && other.doubleValue() == 0;
        return zeros ? 0 : Values.compare(left, right);
    }

    private static String prefix(String text) {
        return text.substring(0, text.offsetByCodePoints(0, Math.min(PREFIX, text.codePointCount(0, text.length()))));
    }

    /** Ends the prefix with a character above the one that was cut, keeping more text while there is none. */
    private static String raisedPrefix(String text) {
        int end = prefix(text).length();
        while (end < text.length() && text.codePointAt(end) == Character.MAX_CODE_POINT) {
            end += 2;
        }
        if (end == text.length()) {
            return text;
        }
        return text.substring(0, end)
                + Character.toString(text.codePointAt(end) < 0x7f ? 0x7f : Character.MAX_CODE_POINT);
    }

    /** Measures the first so many leaves, descending through structs only. */
    private static final class Walk {
        private final BiFunction<DeltaType, List<@Nullable Object>, @Nullable Object> measure;
        private int leavesLeft;

        Walk(int leaves, BiFunction<DeltaType, List<@Nullable Object>, @Nullable Object> measure) {
            this.leavesLeft = leaves;
            this.measure = measure;
        }

        Row over(Struct schema, List<?> structs) {
            Map<String, @Nullable Object> result = new LinkedHashMap<>();
            for (Field field : schema.fields()) {
                List<@Nullable Object> values = new ArrayList<>();
                structs.forEach(parent ->
                        values.add(parent instanceof Row row ? row.values().get(field.physicalName()) : null));
                Object measured = null;
                if (field.type() instanceof Struct struct) {
                    measured = over(struct, values);
                } else if (leavesLeft-- > 0) {
                    measured = measure.apply(field.type(), values);
                }
                if (measured != null && !measured.equals(Row.of())) {
                    result.put(field.physicalName(), measured);
                }
            }
            return new Row(result);
        }
    }
}
