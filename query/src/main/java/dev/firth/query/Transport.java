package dev.firth.query;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.duckdb.DuckDBColumnType;
import org.duckdb.DuckDBLogicalType;
import org.duckdb.DuckDBWritableVector;
import org.jspecify.annotations.Nullable;

/**
 * Carries values into DuckDB, whose Java table functions take only numbers and text. Times travel as counts, binary as
 * hexadecimal, and a nested value as JSON whose leaves are all strings, so that nothing is rounded. SQL restores each.
 */
final class Transport {
    private Transport() {}

    /** Why one of these columns cannot be carried, or null. */
    static @Nullable String obstacle(List<Column> columns, Column column) {
        ColumnType type = column.type();
        if (hasTwin(columns, column)) {
            return "another differs from it only in case";
        } else if (type.anywhere(part -> part.children().stream().anyMatch(field -> hasTwin(part.children(), field)))) {
            return "two of its fields differ only in case";
        }
        boolean foreign = type.anywhere(part -> part.kind() == Kind.OTHER
                || (part.kind() == Kind.STRUCT && part.children().isEmpty())
                || (part.kind() == Kind.DECIMAL && (part.precision() == 0 || part.precision() > 38)));
        return foreign ? "it has the type " + type : null;
    }

    static DuckDBLogicalType carrier(ColumnType type) throws SQLException {
        return type.kind() == Kind.DECIMAL
                ? DuckDBLogicalType.decimal(type.precision(), type.scale())
                : DuckDBLogicalType.of(
                        isCount(type)
                                ? DuckDBColumnType.BIGINT
                                : switch (type.kind()) {
                                    case FLOAT -> DuckDBColumnType.FLOAT;
                                    case DOUBLE -> DuckDBColumnType.DOUBLE;
                                    default -> DuckDBColumnType.VARCHAR;
                                });
    }

    /** The SQL that makes a value of its type from its carrier. */
    static String received(ColumnType type, String carrier) {
        return restore(
                type, type.isNested() ? "CAST(CAST(" + carrier + " AS JSON) AS " + shape(type) + ")" : carrier, 0);
    }

    /** Copies some rows of a vector, which is valid no longer than its batch, to be written later. */
    static Consumer<DuckDBWritableVector> pack(Column column, Vector vector, int[] rows, int count) {
        ColumnType type = column.type();
        Vector values = vector instanceof Vector.Coded coded ? coded.dictionary() : vector;
        int[] codes = vector instanceof Vector.Coded coded ? coded.codes() : null;
        IntUnaryOperator position = codes == null ? i -> rows[i] : i -> codes[rows[i]];
        if (type.kind() == Kind.DECIMAL) {
            BigDecimal[] numbers = new BigDecimal[count];
            Arrays.setAll(numbers, i -> (BigDecimal) values.get(position.applyAsInt(i)));
            return target -> {
                for (int i = 0; i < count; i++) {
                    target.setBigDecimal(i, numbers[i]);
                }
            };
        } else if (!isCount(type) && type.kind() != Kind.FLOAT && type.kind() != Kind.DOUBLE) {
            byte[][] texts = new byte[count][];
            Arrays.setAll(texts, i -> text(column, values, position.applyAsInt(i)));
            return target -> target.setStringUtf8Batch(0, texts);
        }
        long[] numbers = new long[count];
        boolean[] nulls = new boolean[count];
        for (int i = 0; i < count; i++) {
            int at = position.applyAsInt(i);
            if (values instanceof Vector.Longs longs && type.precision() != 9) {
                nulls[i] = longs.isNull(at);
                numbers[i] = longs.values()[at];
            } else {
                Object value = values.get(at);
                nulls[i] = value == null;
                numbers[i] = value == null ? 0 : bits(type, value);
            }
        }
        return target -> write(type.kind(), numbers, nulls, target);
    }

    private static void write(Kind kind, long[] numbers, boolean[] nulls, DuckDBWritableVector target) {
        for (int i = 0; i < numbers.length; i++) {
            if (nulls[i]) {
                target.setNull(i);
            } else if (kind == Kind.DOUBLE) {
                target.setDouble(i, Double.longBitsToDouble(numbers[i]));
            } else if (kind == Kind.FLOAT) {
                target.setFloat(i, (float) Double.longBitsToDouble(numbers[i]));
            } else {
                target.setLong(i, numbers[i]);
            }
        }
    }

    private static byte @Nullable [] text(Column column, Vector values, int at) {
        if (values instanceof Vector.Slices slices && column.type().kind() == Kind.STRING && !slices.isNull(at)) {
            int start = slices.starts()[at];
            byte[] bytes = Arrays.copyOfRange(slices.bytes(), start, start + slices.lengths()[at]);
            int all = 0;
            for (byte each : bytes) {
                all |= each;
            }
            if (all >= 0) {
                return bytes;
            }
        }
        Object tree = tree(column, column.type(), values.get(at));
        return tree == null ? null : (tree instanceof String text ? text : Json.write(tree)).getBytes(UTF_8);
    }

    private static @Nullable Object tree(Column column, ColumnType type, @Nullable Object value) {
        if (value == null) {
            return null;
        } else if (value instanceof Object[] fields) {
            Map<String, @Nullable Object> object = new LinkedHashMap<>();
            for (int i = 0; i < fields.length; i++) {
                object.put("f" + i, tree(column, type.child(i), fields[i]));
            }
            return object;
        } else if (value instanceof List<?> items) {
            // A map's entry is a struct of the map's two children.
            ColumnType element = type.kind() == Kind.MAP ? type : type.child(0);
            List<@Nullable Object> list = new ArrayList<>();
            items.forEach(item -> list.add(tree(column, element, item)));
            return list;
        } else if (value instanceof byte[] bytes) {
            if (type.kind() == Kind.STRING) {
                throw QueryErrors.unreadable(column.name(), "it holds text that is not UTF-8");
            }
            return HexFormat.of().formatHex(bytes);
        } else if (value instanceof BigDecimal number) {
            return number.toPlainString();
        }
        return isCount(type) ? Long.toString(bits(type, value)) : value.toString();
    }

    private static long bits(ColumnType type, Object value) {
        if (value instanceof Long whole) {
            return whole;
        } else if (value instanceof Number number) {
            return Double.doubleToRawLongBits(number.doubleValue());
        } else if (value instanceof Boolean truth) {
            return truth ? 1 : 0;
        } else if (value instanceof LocalDate date) {
            return date.toEpochDay();
        } else if (value instanceof LocalTime time) {
            return time.toNanoOfDay() / 1000;
        }
        Instant instant = Values.onTimeLine(value);
        int unit = type.precision() > 6 ? 1 : 1000;
        // It may wrap on the way, and comes right since the stored count had 64 bits.
        return instant.getEpochSecond() * (1_000_000_000 / unit) + instant.getNano() / unit;
    }

    /** The type that the JSON of a nested value is read as. */
    private static String shape(ColumnType type) {
        String fields = IntStream.range(0, type.children().size())
                .mapToObj(i -> "f" + i + " " + shape(type.child(i)))
                .collect(Collectors.joining(", ", "STRUCT(", ")"));
        return switch (type.kind()) {
            case LIST -> fields.substring("STRUCT(f0 ".length(), fields.length() - 1) + "[]";
            case MAP -> fields + "[]";
            case STRUCT -> fields;
            default -> "VARCHAR";
        };
    }

    private static String restore(ColumnType type, String value, int depth) {
        String count = "CAST(" + value + " AS BIGINT)";
        String item = "e" + depth;
        BiFunction<String, Integer, String> field =
                (of, i) -> restore(type.child(i), "struct_extract(" + of + ", 'f" + i + "')", depth + 1);
        return switch (type.kind()) {
            case NULL, STRING, OTHER -> value;
            case BOOLEAN -> "(" + count + " <> 0)";
            case INTEGER -> count;
            case DECIMAL, FLOAT, DOUBLE -> "CAST(" + value + " AS " + type + ")";
            case BINARY -> "unhex(" + value + ")";
            case VARIANT -> "CAST(" + value + " AS JSON)";
            case DATE -> "make_date(CAST(" + value + " AS INTEGER))";
            case TIME -> "CAST(make_timestamp(" + count + ") AS TIME)";
            case TIMESTAMP, INSTANT ->
                (type.precision() > 6
                                ? "make_timestamp_ns("
                                : type.kind() == Kind.INSTANT ? "make_timestamptz(" : "make_timestamp(")
                        + count + ")";
            case LIST ->
                "list_transform(" + value + ", lambda " + item + ": " + restore(type.child(0), item, depth + 1) + ")";
            case MAP ->
                "map_from_entries(list_transform(" + value + ", lambda " + item + ": struct_pack(k := "
                        + field.apply(item, 0) + ", v := " + field.apply(item, 1) + ")))";
            case STRUCT ->
                IntStream.range(0, type.children().size())
                        .mapToObj(i -> Sql.name(type.children().get(i).name()) + " := " + field.apply(value, i))
                        .collect(Collectors.joining(
                                ", ", "CASE WHEN " + value + " IS NOT NULL THEN struct_pack(", ") END"));
        };
    }

    private static boolean isCount(ColumnType type) {
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, DATE, TIME, TIMESTAMP, INSTANT -> true;
            default -> false;
        };
    }

    private static boolean hasTwin(List<Column> columns, Column column) {
        return columns.stream()
                .anyMatch(other -> other.name().equalsIgnoreCase(column.name())
                        && !other.name().equals(column.name())
                        && Outline.fold(other.name()).equals(Outline.fold(column.name())));
    }
}
