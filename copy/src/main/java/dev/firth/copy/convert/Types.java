package dev.firth.copy.convert;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Names types, and finds those that hold more. */
public final class Types {
    private static final Pattern NAME =
            Pattern.compile("([a-z_0-9]+(?: precision)?)(?: ?\\( ?(\\d{1,4}) ?(?:, ?(\\d{1,4}) ?)?\\))?");
    private static final int MOST_DIGITS = 38;

    private Types() {}

    /** As {@link ColumnType#toString} spells a type that is not nested, or by a common other name. */
    public static ColumnType parse(String text) {
        Matcher name = NAME.matcher(text.strip().toLowerCase(Locale.ROOT));
        ColumnType type = name.matches() ? named(name.group(1), number(name.group(2)), number(name.group(3))) : null;
        if (type == null) {
            throw new FirthException(
                    ErrorCode.USAGE,
                    "There is no type " + text,
                    "Use boolean, tinyint, smallint, int, bigint, decimal(P,S), float, double, string, binary, date,"
                            + " time, timestamp, timestamp_ntz, variant, or sink for the type that the sink has");
        }
        return type;
    }

    /** The sink's type, widened as far as the source's calls for, and with the source's new fields after its own. */
    public static ColumnType union(ColumnType sink, ColumnType source) {
        if (sink.kind() == Kind.FLOAT && source.kind() == Kind.DOUBLE) {
            return source;
        } else if (sink.kind() != source.kind()) {
            return sink;
        } else if (sink.kind() == Kind.INTEGER) {
            return source.precision() > sink.precision() ? source : sink;
        } else if (sink.kind() == Kind.DECIMAL && sink.precision() > 0 && source.precision() > 0) {
            int scale = Math.max(sink.scale(), source.scale());
            int digits = scale + Math.max(sink.precision() - sink.scale(), source.precision() - source.scale());
            return digits > sink.precision() && digits <= MOST_DIGITS ? ColumnType.decimal(digits, scale) : sink;
        }
        Map<String, Column> spare = ColumnNames.index(source.children());
        Map<String, String> partners =
                ColumnNames.match(ColumnNames.index(sink.children()).keySet(), spare.keySet());
        List<Column> children = new ArrayList<>();
        for (Column child : sink.children()) {
            Column other = spare.remove(partners.get(child.name()));
            children.add(other == null ? child : new Column(child.name(), union(child.type(), other.type())));
        }
        spare.values().forEach(child -> children.add(new Column(child.name(), withoutVoid(child.type()))));
        return with(sink, children);
    }

    /** A value of a {@link #union}, without the fields that the sink's own type lacks. */
    public static @Nullable Object within(ColumnType sink, @Nullable Object value) {
        if (value instanceof Object[] fields) {
            @Nullable Object[] kept = new Object[sink.children().size()];
            Arrays.setAll(kept, i -> within(sink.child(i), fields[i]));
            return kept;
        } else if (value instanceof List<?> items) {
            List<@Nullable Object> kept = new ArrayList<>();
            items.forEach(item -> kept.add(within(sink.kind() == Kind.MAP ? sink : sink.child(0), item)));
            return kept;
        }
        return value;
    }

    /** With text wherever the type says only that every value is NULL. */
    public static ColumnType withoutVoid(ColumnType type) {
        return type.kind() == Kind.NULL
                ? ColumnType.STRING
                : with(
                        type,
                        type.children().stream()
                                .map(child -> new Column(child.name(), withoutVoid(child.type())))
                                .toList());
    }

    private static ColumnType with(ColumnType type, List<Column> children) {
        return new ColumnType(type.kind(), type.precision(), type.scale(), children, type.rounding(), type.label());
    }

    private static int number(@Nullable String digits) {
        return digits == null ? -1 : Integer.parseInt(digits);
    }

    private static @Nullable ColumnType named(String name, int precision, int scale) {
        Kind time = switch (name) {
            case "time" -> Kind.TIME;
            case "timestamp_ntz", "datetime" -> Kind.TIMESTAMP;
            case "timestamp", "timestamptz", "timestamp_ltz" -> Kind.INSTANT;
            default -> null;
        };
        if (time != null) {
            return precision > 9 || scale >= 0 ? null : ColumnType.of(time, precision < 0 ? 6 : precision);
        } else if (name.matches("decimal|numeric|number")) {
            return precision < 0
                    ? ColumnType.NUMBER
                    : precision == 0 || scale > precision ? null : ColumnType.decimal(precision, Math.max(0, scale));
        }
        return switch (precision < 0 ? name : "") {
            case "boolean", "bool" -> ColumnType.BOOLEAN;
            case "tinyint", "byte" -> ColumnType.of(Kind.INTEGER, 8);
            case "smallint", "short" -> ColumnType.of(Kind.INTEGER, 16);
            case "int", "integer" -> ColumnType.INT;
            case "bigint", "long" -> ColumnType.LONG;
            case "float", "real" -> ColumnType.FLOAT;
            case "double", "double precision" -> ColumnType.DOUBLE;
            case "string", "text", "varchar" -> ColumnType.STRING;
            case "binary", "bytea" -> ColumnType.BINARY;
            case "date" -> ColumnType.DATE;
            case "variant", "json", "jsonb" -> ColumnType.VARIANT;
            default -> null;
        };
    }
}
