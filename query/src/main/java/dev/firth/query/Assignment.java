package dev.firth.query;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.iceberg.TableWriter;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.UUID;
import java.util.function.IntSupplier;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * Carries values out of DuckDB into a column. SQL casts each and gives it as exact text, where times are counts and a
 * nested value is JSON arrays of such texts. What has no cast is refused when a row has it, since NULL has a type too.
 */
final class Assignment {
    /** Starts the names of a struct's fields where it stands for the one of them that is not NULL. */
    static final String SHAPE = "firth$shape";

    private static final Pattern NUMBERS = Pattern.compile("DECIMAL.*|FLOAT|DOUBLE|BIGNUM");

    private Assignment() {}

    static boolean isNumber(Type type) {
        return switch (type.typeId()) {
            case INTEGER, LONG, FLOAT, DOUBLE, DECIMAL -> true;
            default -> false;
        };
    }

    static boolean takesText(Type type) {
        return type.isPrimitiveType() && !isBytes(type);
    }

    /** The SQL for a value's text, which is NULL only for NULL. */
    static String text(String value, ResultType from, Types.NestedField column) {
        List<ResultType> shapes = from.children();
        if (!shapes.isEmpty() && shapes.get(0).field().startsWith(SHAPE)) {
            return IntStream.range(0, shapes.size())
                    .mapToObj(i -> text(ResultType.field(value, i), shapes.get(i), column))
                    .collect(Collectors.joining(", ", "coalesce(", ")"));
        }
        return "CAST(" + cast(value, from, column.type(), column.name(), 0) + " AS VARCHAR)";
    }

    /** The value for a text, in the class that {@code ColumnType.Kind} names. */
    static @Nullable Object parse(Types.NestedField column, @Nullable String text) {
        try {
            return value(
                    column.type(),
                    text == null || !column.type().isNestedType()
                            ? text
                            : json(text).json());
        } catch (DateTimeException | NumberFormatException e) {
            throw QueryErrors.unfit(column);
        }
    }

    /** The type of a new column for the values of a query's. IDs come from the supplier. */
    static Type typeFor(ResultType from, String column, IntSupplier ids) {
        List<ResultType> children = from.children();
        return switch (from.name()) {
            case "LIST" -> Types.ListType.ofOptional(ids.getAsInt(), typeFor(children.get(0), column, ids));
            case "MAP" ->
                Types.MapType.ofOptional(
                        ids.getAsInt(),
                        ids.getAsInt(),
                        typeFor(children.get(0), column, ids),
                        typeFor(children.get(1), column, ids));
            case "STRUCT" ->
                Types.StructType.of(children.stream()
                        .map(child ->
                                Types.NestedField.optional(ids.getAsInt(), child.field(), typeFor(child, column, ids)))
                        .toList());
            case "JSON" -> Types.VariantType.get();
            default -> {
                String label = from.label();
                String name = switch (label) {
                    case "bigint" -> "long";
                    case "timestamp" -> "timestamptz";
                    case "timestamp_ntz" -> "timestamp";
                    case "timestamp_ntz(9)" -> "timestamp_ns";
                    default -> label;
                };
                try {
                    yield Types.fromPrimitiveString(name);
                } catch (IllegalArgumentException e) {
                    throw QueryErrors.noIcebergType(column, label);
                }
            }
        };
    }

    private static String cast(String value, ResultType from, Type to, String name, int depth) {
        if (from.name().equals("JSON") && takesText(to)) {
            return cast(Dialect.AS_TEXT + "(" + value + ")", ResultType.parse("VARCHAR", ""), to, name, depth);
        }
        String converted = to.isNestedType() ? nested(value, from, to, name, depth) : flat(value, from, to);
        String problem = converted == null
                ? "no " + from.label() + (to.isVariantType() ? ". Use PARSE_JSON or TO_VARIANT" : "")
                : "no value beyond its range";
        String refusal =
                "error(" + Sql.string("The column " + name + " has the type " + to + ", and takes " + problem) + ")";
        return "CASE WHEN " + value + " IS NOT NULL THEN "
                + (converted == null
                        ? "CAST(" + refusal + " AS VARCHAR)"
                        : "coalesce(" + (to.isNestedType() ? converted : "CAST(" + converted + " AS VARCHAR)") + ", "
                                + refusal + ")")
                + " END";
    }

    /** Null where there is no cast. The SQL may give NULL for a value that does not fit. */
    private static @Nullable String flat(String value, ResultType from, Type to) {
        String kind = from.name();
        boolean text = kind.equals("VARCHAR");
        boolean numeric = text || from.isInteger() || NUMBERS.matcher(kind).matches();
        boolean dated = text || kind.equals("DATE") || kind.startsWith("TIMESTAMP");
        // Snowflake writes a blank before an offset.
        String time = text ? "regexp_replace(" + value + ", '(:[0-9.]+) ([+-][0-9:]+)$', '\\1\\2')" : value;
        return switch (to.typeId()) {
            case BOOLEAN -> numeric || kind.equals("BOOLEAN") ? as(value, "BOOLEAN") : null;
            case INTEGER -> numeric ? as(value, "INTEGER") : null;
            case LONG -> numeric ? as(value, "BIGINT") : null;
            case DECIMAL -> numeric ? as(value, to.toString()) : null;
            case FLOAT, DOUBLE -> numeric ? real(value, from, to) : null;
            case STRING -> from.children().isEmpty() && !kind.equals("BLOB") ? value : null;
            case UUID -> text || kind.equals("UUID") ? as(value, "UUID") : null;
            case DATE -> dated ? "epoch_ms(" + as(time, "DATE") + ") // 86400000" : null;
            case TIME ->
                text || kind.startsWith("TIME")
                        ? "epoch_us(" + as(kind.startsWith("TIMESTAMP") ? as(time, "TIMESTAMP") : time, "TIME") + ")"
                        : null;
            case TIMESTAMP -> dated ? micros(time, ((Types.TimestampType) to).shouldAdjustToUTC()) : null;
            case TIMESTAMP_NANO -> {
                String whole = micros(time, ((Types.TimestampNanoType) to).shouldAdjustToUTC()) + " * 1000";
                yield kind.equals("TIMESTAMP_NS")
                        ? "epoch_ns(" + value + ")"
                        : text
                                ? whole + " + CAST(rpad(regexp_extract(" + value
                                        + ", '\\.[0-9]{6}([0-9]{1,3})', 1), 3, '0') AS BIGINT)"
                                : dated ? whole : null;
            }
            case VARIANT -> text ? null : from.json(value, 100);
            default -> isBytes(to) && kind.equals("BLOB") ? "hex(" + value + ")" : null;
        };
    }

    /** DuckDB reads a number that is too large as infinity, and rounds a decimal twice unless it comes as text. */
    private static String real(String value, ResultType from, Type to) {
        boolean text = from.name().equals("VARCHAR");
        String wide = as(from.name().startsWith("DECIMAL") ? as(value, "VARCHAR") : value, "DOUBLE");
        String fitted = to.typeId() == Type.TypeID.FLOAT ? as(wide, "FLOAT") : wide;
        return text
                ? "CASE WHEN NOT isinf(" + wide + ") OR " + value + " ILIKE '%inf%' THEN " + fitted + " END"
                : fitted;
    }

    private static String micros(String value, boolean zoned) {
        return "epoch_us(" + as(value, zoned ? "TIMESTAMPTZ" : "TIMESTAMP") + ")";
    }

    private static @Nullable String nested(String value, ResultType from, Type to, String name, int depth) {
        List<Types.NestedField> fields = to.asNestedType().fields();
        String item = "e" + depth;
        if (!from.name().equals(to.typeId().name())) {
            return null;
        } else if (to.isListType()) {
            String each = cast(item, from.children().get(0), fields.get(0).type(), name + ".element", depth + 1);
            return "to_json(list_transform(" + value + ", lambda " + item + ": " + each + "))";
        } else if (to.isMapType()) {
            return "to_json(list_transform(map_entries(" + value + "), lambda " + item + ": "
                    + array(item, from, fields, List.of(0, 1), name, depth + 1) + "))";
        }
        // A row without names, as in (1, 'a'), goes by position.
        List<Integer> sources = new ArrayList<>(Collections.nCopies(fields.size(), -1));
        for (int i = 0; i < from.children().size(); i++) {
            String given = from.children().get(i).field();
            Types.NestedField named = new Name(given, true).among(fields, Types.NestedField::name);
            boolean placed =
                    given.equals(Integer.toString(i)) && from.children().size() == fields.size();
            if (named == null && !placed) {
                return null;
            }
            sources.set(named == null ? i : fields.indexOf(named), i);
        }
        return array(value, from, fields, sources, name, depth);
    }

    private static String array(
            String struct,
            ResultType from,
            List<Types.NestedField> fields,
            List<Integer> sources,
            String name,
            int depth) {
        StringJoiner array = new StringJoiner(", ", "json_array(", ")");
        for (int i = 0; i < fields.size(); i++) {
            int source = sources.get(i);
            array.add(
                    source < 0
                            ? "false"
                            : cast(
                                    ResultType.field(struct, source),
                                    from.children().get(source),
                                    fields.get(i).type(),
                                    name + "." + fields.get(i).name(),
                                    depth));
        }
        return array.toString();
    }

    private static @Nullable Object value(Type type, @Nullable Object carried) {
        if (carried instanceof List<?> items) {
            List<Types.NestedField> fields = type.asNestedType().fields();
            if (type.isStructType()) {
                return fields(fields, items);
            }
            List<@Nullable Object> values = new ArrayList<>();
            items.forEach(item -> values.add(
                    type.isMapType()
                            ? fields(fields, (List<?>) item)
                            : value(fields.get(0).type(), item)));
            return values;
        }
        if (!(carried instanceof String text)) {
            return null;
        }
        return switch (type.typeId()) {
            case BOOLEAN -> Boolean.valueOf(text);
            case INTEGER, LONG -> Long.valueOf(text);
            case DECIMAL -> new BigDecimal(text);
            case FLOAT -> Float.valueOf(real(text));
            case DOUBLE -> Double.valueOf(real(text));
            case DATE -> Values.ofLong(ColumnType.DATE, Long.parseLong(text));
            case TIME -> Values.ofLong(ColumnType.TIME, Long.parseLong(text));
            case TIMESTAMP -> Values.instant(Long.parseLong(text));
            case TIMESTAMP_NANO -> Instant.EPOCH.plusNanos(Long.parseLong(text));
            case VARIANT -> json(text);
            default -> isBytes(type) ? HexFormat.of().parseHex(text) : text;
        };
    }

    /** {@code false} stands for a field that was left out. */
    private static @Nullable Object[] fields(List<Types.NestedField> fields, List<?> items) {
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = items.get(i) instanceof Boolean
                    ? TableWriter.defaultOf(fields.get(i))
                    : value(fields.get(i).type(), items.get(i));
        }
        return values;
    }

    private static Variant json(String text) {
        Variant parsed = Variant.parse(text);
        if (parsed == null) {
            throw new NumberFormatException();
        }
        return parsed;
    }

    private static String real(String text) {
        return text.endsWith("nan") ? "NaN" : text.replace("inf", "Infinity");
    }

    private static boolean isBytes(Type type) {
        return switch (type.typeId()) {
            case BINARY, FIXED, GEOMETRY, GEOGRAPHY -> true;
            default -> false;
        };
    }

    private static String as(String value, String type) {
        return "CAST(" + value + " AS " + type + ")";
    }
}
