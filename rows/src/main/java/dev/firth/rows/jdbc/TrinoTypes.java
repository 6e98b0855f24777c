package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses Trino's names of types. */
final class TrinoTypes {
    private static final Pattern SCALAR = Pattern.compile(
            "([a-z_0-9]+(?: (?:day to second|year to month))?)(?:\\(([0-9]+)(?:, ?([0-9]+))?\\))?( with time zone)?");
    private static final Set<String> UNREAD = Set.of(
            "interval day to second", "interval year to month", "ipaddress", "hyperloglog", "geometry", "variant");
    private static final int NANO_DIGITS = 9;

    /** Gives a timestamp, at any depth of a column, the type that its reader warrants. */
    interface Adjuster {
        ColumnType adjust(String column, ColumnType timestamp);
    }

    private TrinoTypes() {}

    static List<SqlColumn> columns(Session session, String from, Adjuster adjuster) throws SQLException {
        return session.query(Relation.empty(from), false, result -> {
            List<SqlColumn> columns = SqlColumn.allOf(result, (meta, i) -> {
                String name = meta.getColumnLabel(i);
                String text = meta.getColumnTypeName(i);
                SqlType type = parse(text, timestamp -> adjuster.adjust(name, timestamp));
                return type == null ? SqlType.other(text) : type;
            });
            // An unfinished result would be cancelled, which the server logs as a failure.
            result.next();
            return columns;
        });
    }

    static boolean hasTimestamp(SqlType type) {
        return type.kind() == Kind.TIMESTAMP
                || type.kind() == Kind.INSTANT
                || type.children().stream().anyMatch(TrinoTypes::hasTimestamp);
    }

    static ColumnType milliseconds(ColumnType timestamp, RoundingMode mode) {
        return ColumnType.of(timestamp.kind(), Math.min(timestamp.precision(), 3))
                .roundedBy(mode);
    }

    /** Null if the text is no type that is known here. */
    private static @Nullable SqlType parse(String text, UnaryOperator<ColumnType> adjuster) {
        int open = text.indexOf('(');
        String base =
                open < 0 || !text.endsWith(")") ? "" : text.substring(0, open).toLowerCase(Locale.ROOT);
        if (!Set.of("array", "map", "row").contains(base)) {
            return scalar(text.toLowerCase(Locale.ROOT), adjuster);
        }
        List<SqlColumn> members = new ArrayList<>();
        int start = open + 1;
        int depth = 0;
        for (int at = start; at < text.length(); at++) {
            char c = text.charAt(at);
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            if ((c == ',' && depth == 0) || at == text.length() - 1) {
                // A comma that ends no member is part of a field's name.
                SqlColumn member = member(text.substring(start, at).strip(), members.size(), adjuster);
                if (member != null) {
                    members.add(member);
                    start = at + 1;
                }
            }
        }
        if (start < text.length() || (!base.equals("row") && members.size() != (base.equals("map") ? 2 : 1))) {
            return null;
        }
        return switch (base) {
            case "array" -> SqlType.list(members.get(0).type());
            case "map" -> SqlType.map(members.get(0).type(), members.get(1).type());
            default -> SqlType.struct(members);
        };
    }

    /** A field's name may come with no quotes, so it is the shortest start that leaves a type. */
    private static @Nullable SqlColumn member(String text, int position, UnaryOperator<ColumnType> adjuster) {
        SqlType type = parse(text, adjuster);
        if (type != null) {
            return new SqlColumn("field" + position, type);
        }
        for (int gap = text.indexOf(' '); gap >= 0; gap = text.indexOf(' ', gap + 1)) {
            type = parse(text.substring(gap + 1), adjuster);
            if (type != null) {
                String name = text.substring(0, gap);
                boolean quoted = name.length() > 2 && name.startsWith("\"") && name.endsWith("\"");
                return new SqlColumn(quoted ? name.substring(1, gap - 1).replace("\"\"", "\"") : name, type);
            }
        }
        return null;
    }

    private static @Nullable SqlType scalar(String text, UnaryOperator<ColumnType> adjuster) {
        Matcher parts = SCALAR.matcher(text);
        if (!parts.matches()) {
            return null;
        }
        String name = parts.group(1);
        boolean zoned = parts.group(4) != null;
        if (UNREAD.contains(name) || (zoned && !name.equals("timestamp"))) {
            return SqlType.other(text);
        }
        String first = Objects.toString(parts.group(2), "3");
        ColumnType type = switch (name) {
            case "unknown" -> ColumnType.NULL;
            case "boolean" -> ColumnType.BOOLEAN;
            case "tinyint" -> ColumnType.of(Kind.INTEGER, 8);
            case "smallint" -> ColumnType.of(Kind.INTEGER, 16);
            case "integer" -> ColumnType.INT;
            case "bigint" -> ColumnType.LONG;
            case "decimal" ->
                ColumnType.decimal(Integer.parseInt(first), Integer.parseInt(Objects.toString(parts.group(3), "0")));
            case "real" -> ColumnType.FLOAT;
            case "double" -> ColumnType.DOUBLE;
            case "varchar", "char", "uuid" -> ColumnType.STRING;
            case "varbinary" -> ColumnType.BINARY;
            case "json" -> ColumnType.VARIANT;
            case "date" -> ColumnType.DATE;
            case "time" -> time(Kind.TIME, first);
            case "timestamp" -> adjuster.apply(time(zoned ? Kind.INSTANT : Kind.TIMESTAMP, first));
            default -> null;
        };
        // A time's name keeps its digits, which the type may understate.
        return type == null ? null : SqlType.of(type, name.startsWith("time") ? name + "(" + first + ")" : name);
    }

    /** Firth holds nanoseconds, and Trino picoseconds. */
    private static ColumnType time(Kind kind, String written) {
        int digits = Integer.parseInt(written);
        return digits > NANO_DIGITS
                ? ColumnType.of(kind, NANO_DIGITS).roundedBy(RoundingMode.FLOOR)
                : ColumnType.of(kind, digits);
    }
}
