package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.sink.SinkColumn;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column of a table that is loaded.
 *
 * @param base its type's first word, as DESCRIBE spells it
 * @param length of text in characters, or of a binary value in bytes; 0 for Snowflake's default
 * @param collated whether its texts are compared by other rules than their bytes
 */
public record SnowflakeColumn(String name, ColumnType type, String base, int length, boolean collated) {
    private static final int MOST_DIGITS = 38;
    private static final int MOST_NAME = 255;
    private static final int USUAL_TEXT = 16 << 20;
    private static final int USUAL_BINARY = 8 << 20;
    private static final Pattern DECLARED =
            Pattern.compile("(\\w+)(?:\\((\\d{1,9})(?:, ?(\\d{1,2}))?\\))?( COLLATE .*)?");

    static SnowflakeColumn parse(String name, String declared) {
        Matcher parts = DECLARED.matcher(declared);
        if (!parts.matches()) {
            return new SnowflakeColumn(name, ColumnType.other(declared), declared, 0, false);
        }
        String base = parts.group(1);
        int size = Integer.parseInt(Objects.toString(parts.group(2), "0"));
        ColumnType type = base.equals("FLOAT")
                ? ColumnType.DOUBLE
                : SnowflakeTypes.type(
                        base.replace("_", ""), size, Integer.parseInt(Objects.toString(parts.group(3), "" + size)));
        boolean sized = type.kind() == Kind.STRING || type.kind() == Kind.BINARY;
        return new SnowflakeColumn(name, type, base, sized ? size : 0, parts.group(4) != null);
    }

    static SnowflakeColumn define(Column column) {
        String name = column.name();
        ColumnType type = column.type();
        if (name.isEmpty() || name.length() > MOST_NAME || name.indexOf('\0') >= 0) {
            throw SnowflakeErrors.unwritable(
                    name, "has a name that Snowflake does not take", "Rename it to 1 to " + MOST_NAME + " characters");
        }
        String base = switch (type.kind()) {
            case BOOLEAN, BINARY, DATE, TIME -> type.kind().name();
            case INTEGER, DECIMAL -> "NUMBER";
            case FLOAT, DOUBLE -> "FLOAT";
            case STRING -> "VARCHAR";
            case TIMESTAMP -> "TIMESTAMP_NTZ";
            case INSTANT -> "TIMESTAMP_LTZ";
            case VARIANT, LIST, MAP, STRUCT -> "VARIANT";
            case NULL, OTHER -> "";
        };
        boolean unfit = type.kind() == Kind.DECIMAL
                && (type.precision() == 0
                        || type.precision() > MOST_DIGITS
                        || type.scale() < 0
                        || type.scale() > Math.min(type.precision(), MOST_DIGITS - 1));
        if (base.isEmpty() || unfit) {
            throw SnowflakeErrors.unwritable(
                    name,
                    "has the type " + type + ", which Snowflake cannot hold",
                    "Give --cast " + name + "=string" + (unfit ? ", or a decimal of up to 38 digits" : ""));
        }
        ColumnType held = base.equals("VARIANT")
                ? ColumnType.VARIANT
                : new ColumnType(type.kind(), type.precision(), type.scale(), List.of(), null, "");
        return new SnowflakeColumn(name, held, base, 0, false);
    }

    public String quoted() {
        return SnowflakeDialect.SYNTAX.name(name);
    }

    /** Its type in SQL, with no collation. */
    public String declared() {
        return switch (type.kind()) {
            case INTEGER, DECIMAL -> "NUMBER(" + digits() + "," + type.scale() + ")";
            case TIME, TIMESTAMP, INSTANT -> base + "(" + type.precision() + ")";
            default -> length == 0 ? base : base + "(" + length + ")";
        };
    }

    /** Of a number. An integer has those of its greatest value. */
    public int digits() {
        return type.kind() == Kind.INTEGER ? Fits.digitsOfInteger(type.precision()) : type.precision();
    }

    /** Whether Snowflake can change it to the other in place. */
    boolean widensTo(SnowflakeColumn other) {
        return base.equals("NUMBER")
                && other.base.equals(base)
                && other.type.scale() == type.scale()
                && other.digits() > digits();
    }

    /** Whether it takes every value of the other's type. */
    boolean holds(SnowflakeColumn other) {
        return other.widensTo(this)
                || other.type.equals(type)
                || other.declared().equals(declared());
    }

    /** A staged file's value as this column takes it. The length is left for the load to check. */
    public String convert(String value) {
        return switch (base) {
            case "VARCHAR", "BINARY" -> "CAST(" + value + " AS " + base + ")";
            case "TIME", "TIMESTAMP_NTZ", "TIMESTAMP_LTZ", "TIMESTAMP_TZ", "OBJECT", "ARRAY" ->
                "TO_" + base + "(" + value + ")";
            case "VARIANT" -> value;
            default -> "CAST(" + value + " AS " + declared() + ")";
        };
    }

    /** {@code cuts} says whether the user has asked for long texts to be cut. */
    SinkColumn.@Nullable Limit limit(boolean cuts) {
        return switch (type.kind()) {
            case STRING -> (values, row) -> text(values.get(row), cuts);
            case BINARY ->
                (values, row) -> values.get(row) instanceof byte[] bytes && bytes.length > most()
                        ? "is longer than " + most() + " bytes"
                        : null;
            case DATE, TIMESTAMP, INSTANT ->
                (values, row) -> Fits.commonEra(Values.onTimeLine(requireNonNull(values.get(row))));
            case VARIANT -> (values, row) -> json(((Variant) requireNonNull(values.get(row))).json());
            default -> null;
        };
    }

    private int most() {
        return length > 0 ? length : type.kind() == Kind.STRING ? USUAL_TEXT : USUAL_BINARY;
    }

    private @Nullable String text(@Nullable Object value, boolean cuts) {
        if (!(value instanceof String text)) {
            return "is not UTF-8";
        }
        return !cuts && text.length() > most() && text.codePointCount(0, text.length()) > most()
                ? "is longer than " + most() + " characters"
                : null;
    }

    private @Nullable String json(@Nullable Object json) {
        if ((base.equals("OBJECT") && !(json instanceof Map)) || (base.equals("ARRAY") && !(json instanceof List))) {
            return "is no JSON " + Syntax.LOWER.apply(base);
        }
        return SnowflakeValues.isExact(json) ? null : "has a number that Snowflake would round";
    }
}
