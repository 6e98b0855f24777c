package dev.firth.rows;

import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The type of a column in any source.
 *
 * @param precision an integer's bits, a decimal's digits (0 where they are not limited), or the digits of a second
 * @param scale a decimal's digits after the point
 * @param children the fields of a struct, the element of a list, or the key and value of a map
 * @param rounding how the source's reader cuts stored times down to {@code precision}; null where it loses nothing
 * @param label the source's own name for the type, where the kind does not tell all
 */
public record ColumnType(
        Kind kind,
        int precision,
        int scale,
        List<Column> children,
        @Nullable RoundingMode rounding,
        String label) {
    public static final ColumnType NULL = of(Kind.NULL);
    public static final ColumnType BOOLEAN = of(Kind.BOOLEAN);
    public static final ColumnType INT = of(Kind.INTEGER, 32);
    public static final ColumnType LONG = of(Kind.INTEGER, 64);
    /** A decimal of any precision and scale. */
    public static final ColumnType NUMBER = decimal(0, 0);

    public static final ColumnType FLOAT = of(Kind.FLOAT);
    public static final ColumnType DOUBLE = of(Kind.DOUBLE);
    public static final ColumnType STRING = of(Kind.STRING);
    public static final ColumnType BINARY = of(Kind.BINARY);
    public static final ColumnType DATE = of(Kind.DATE);
    public static final ColumnType TIME = of(Kind.TIME, 6);
    public static final ColumnType TIMESTAMP = of(Kind.TIMESTAMP, 6);
    public static final ColumnType INSTANT = of(Kind.INSTANT, 6);
    public static final ColumnType VARIANT = of(Kind.VARIANT);

    /** The kinds, each with the Java class of its values. SQL's NULL is {@code null} at every depth. */
    public enum Kind {
        /** Always null. */
        NULL,
        /** {@code Boolean}. */
        BOOLEAN,
        /** {@code Long}, at every width. */
        INTEGER,
        /** {@code BigDecimal}, or a {@code Double} for a database's NaN and infinities. */
        DECIMAL,
        /** {@code Float}. */
        FLOAT,
        /** {@code Double}. */
        DOUBLE,
        /** {@code String}, or the {@code byte[]} that is stored if that is not UTF-8. A UUID is its lower-case text. */
        STRING,
        /** {@code byte[]}. */
        BINARY,
        /** {@code LocalDate}. Its {@code MIN} and {@code MAX} stand for infinities, as with the timestamps. */
        DATE,
        /** {@code LocalTime}. */
        TIME,
        /** {@code LocalDateTime}: a timestamp with no zone. */
        TIMESTAMP,
        /** {@code Instant}: a timestamp with a zone. */
        INSTANT,
        /** {@link Variant}. */
        VARIANT,
        /** {@code List}. */
        LIST,
        /** A {@code List} of {@code Object[]} pairs, key then value. */
        MAP,
        /** {@code Object[]}, in the order of the fields. */
        STRUCT,
        /** A type that Firth cannot read. The column can be listed, and asking for its values is refused. */
        OTHER
    }

    public ColumnType {
        children = List.copyOf(children);
    }

    public static ColumnType of(Kind kind) {
        return of(kind, 0);
    }

    public static ColumnType of(Kind kind, int precision) {
        return new ColumnType(kind, precision, 0, List.of(), null, "");
    }

    public static ColumnType decimal(int precision, int scale) {
        return new ColumnType(Kind.DECIMAL, precision, scale, List.of(), null, "");
    }

    public static ColumnType list(ColumnType element) {
        return nested(Kind.LIST, List.of(new Column("element", element)));
    }

    public static ColumnType map(ColumnType key, ColumnType value) {
        return nested(Kind.MAP, List.of(new Column("key", key), new Column("value", value)));
    }

    public static ColumnType struct(List<Column> fields) {
        return nested(Kind.STRUCT, fields);
    }

    public static ColumnType other(String label) {
        return new ColumnType(Kind.OTHER, 0, 0, List.of(), null, label);
    }

    /** This time type, from a reader that may have dropped digits which the table holds. */
    public ColumnType roundedBy(RoundingMode mode) {
        return new ColumnType(kind, precision, scale, children, mode, label);
    }

    public ColumnType child(int position) {
        return children.get(position).type();
    }

    /** Whether this type, or one at any depth in it, passes the test. */
    public boolean anywhere(Predicate<ColumnType> test) {
        return test.test(this)
                || children.stream().anyMatch(child -> child.type().anywhere(test));
    }

    public boolean isNested() {
        return kind == Kind.LIST || kind == Kind.MAP || kind == Kind.STRUCT;
    }

    /** As SQL would spell it. */
    @Override
    public String toString() {
        return switch (kind) {
            case NULL -> "void";
            case INTEGER -> precision > 32 ? "bigint" : precision > 16 ? "int" : precision > 8 ? "smallint" : "tinyint";
            case DECIMAL -> precision == 0 ? "number" : "decimal(" + precision + "," + scale + ")";
            case TIME -> "time" + digits();
            case TIMESTAMP -> "timestamp_ntz" + digits();
            case INSTANT -> "timestamp" + digits();
            case LIST -> "array<" + child(0) + ">";
            case MAP -> "map<" + child(0) + ", " + child(1) + ">";
            case STRUCT -> {
                List<String> fields = new ArrayList<>();
                for (Column field : children) {
                    fields.add(field.name() + ": " + field.type());
                }
                yield "struct<" + String.join(", ", fields) + ">";
            }
            case OTHER -> label;
            case VARIANT -> label.isEmpty() ? "variant" : label;
            case BOOLEAN, FLOAT, DOUBLE, STRING, BINARY, DATE -> kind.name().toLowerCase(Locale.ROOT);
        };
    }

    private String digits() {
        return precision == 6 ? "" : "(" + precision + ")";
    }

    private static ColumnType nested(Kind kind, List<Column> children) {
        return new ColumnType(kind, 0, 0, children, null, "");
    }
}
