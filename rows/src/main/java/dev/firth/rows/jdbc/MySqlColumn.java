package dev.firth.rows.jdbc;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.sql.SQLException;
import java.sql.Types;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A column as MySQL or MariaDB itself describes it. The drivers leave out what the server would round or respell even in
 * strict mode.
 *
 * @param name the type's name alone
 * @param declared the whole type, such as {@code int(10) unsigned}
 * @param digits of a number, or the bits of a BIT
 * @param scale digits after the point, or -1 where a float has no limit
 * @param utf8 whether a text is stored in that encoding
 */
record MySqlColumn(
        String name, String declared, int digits, int scale, boolean utf8, String extra, boolean hasDefault) {
    private static final Pattern MEMBER = Pattern.compile("'((?:[^']++|'')*+)'");
    private static final Map<String, Integer> INTEGER_BITS =
            Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);

    /** By their names. It refuses a table whose storage engine cannot roll back. */
    static Map<String, MySqlColumn> allOf(GenericPlace place) throws SQLException {
        Session session = place.session();
        String own = MySqlSession.where(
                session, String.valueOf(place.schema() == null ? place.catalog() : place.schema()), place.table());
        if (!session.text(
                        "SELECT e.transactions FROM information_schema.tables JOIN information_schema.engines e USING (engine)"
                                + own)
                .equals("YES")) {
            throw LoadErrors.notWritable(place.name(), "in a storage engine without transactions");
        }
        // MariaDB's JSON is a text with a check, and its default is an expression, so that none is the word NULL.
        boolean maria = session.text("SELECT version()").contains("MariaDB");
        List<List<String>> checks = maria
                ? session.texts("SELECT check_clause FROM information_schema.check_constraints"
                        + own.replaceFirst("table_schema", "constraint_schema"))
                : List.of();
        Map<String, MySqlColumn> columns = new HashMap<>();
        for (List<String> row : session.texts("SELECT column_name, data_type, column_type,"
                + " coalesce(numeric_precision, 0), coalesce(numeric_scale, datetime_precision, -1),"
                + " character_set_name LIKE 'utf8%', extra, column_default IS NOT NULL"
                + (maria ? " AND column_default <> 'NULL'" : "") + " FROM information_schema.columns" + own)) {
            boolean json = row.get(1).equals("longtext")
                    && checks.contains(List.of("json_valid(" + place.syntax().name(row.get(0)) + ")"));
            columns.put(
                    row.get(0),
                    new MySqlColumn(
                            json ? "json" : row.get(1),
                            row.get(2),
                            Integer.parseInt(row.get(3)),
                            Integer.parseInt(row.get(4)),
                            row.get(5).equals("1"),
                            Syntax.LOWER.apply(row.get(6)),
                            row.get(7).equals("1")));
        }
        return columns;
    }

    /** Corrects what the driver has told of the column. */
    GenericField field(GenericField told) {
        ColumnType type = type(told);
        return new GenericField(
                told.product(),
                told.name(),
                type,
                name,
                type.kind() == Kind.STRING ? Types.VARCHAR : told.code(),
                name.matches("(?:var)?char|(?:var)?binary|.*blob") ? told.size() : 0,
                told.required(),
                hasDefault || extra.contains("auto_increment"),
                extra.matches(".*(?:virtual|stored) generated.*"),
                limit(type.kind()));
    }

    private ColumnType type(GenericField told) {
        return switch (name) {
            case "bit" -> MySqlValues.bits(digits);
            case "year" -> ColumnType.INT;
            case "time" -> ColumnType.of(Kind.TIME, scale);
            case "datetime" -> ColumnType.of(Kind.TIMESTAMP, scale);
            case "timestamp" -> ColumnType.of(Kind.INSTANT, scale);
            case "json" -> ColumnType.VARIANT;
            case "uuid", "set" -> ColumnType.STRING;
            default -> told.type();
        };
    }

    private Fits.@Nullable Test limit(Kind kind) {
        Integer bits = INTEGER_BITS.get(name);
        if (kind == Kind.BOOLEAN) {
            return null;
        } else if (bits != null) {
            return range(bits, !declared.contains("unsigned"));
        }
        return switch (name) {
            case "bit" -> range(digits, false);
            case "year" ->
                value -> {
                    long year = ((Number) value).longValue();
                    return year == 0 || (year >= 1901 && year <= 2155) ? null : "is outside the years 1901 to 2155";
                };
            case "float", "double" -> scale < 0 ? null : this::rounded;
            case "char" ->
                value -> ((String) value).endsWith(" ") ? "ends in a space, which a char column drops" : null;
            case "enum", "set" -> members();
            case "tinytext", "text", "mediumtext" ->
                value -> {
                    long length = utf8 ? Values.bytes(value).length : ((String) value).length();
                    long most = name.equals("tinytext") ? 0xFF : name.equals("text") ? 0xFFFF : 0xFFFFFF;
                    return length > most ? "is longer than " + most + " bytes" : null;
                };
            default -> null;
        };
    }

    private Fits.Test range(int bits, boolean signed) {
        return value -> {
            BigInteger number = Values.decimal(value).toBigInteger();
            boolean fits = signed ? number.bitLength() < bits : number.signum() >= 0 && number.bitLength() <= bits;
            return fits ? null : "is out of range for " + declared;
        };
    }

    private @Nullable String rounded(Object value) {
        double number = ((Number) value).doubleValue();
        BigDecimal kept = new BigDecimal(number).setScale(scale, RoundingMode.HALF_EVEN);
        return number == (name.equals("float") ? (double) kept.floatValue() : kept.doubleValue())
                ? Fits.digits(kept, digits - scale, scale)
                : "would be rounded to " + scale + " digits after the point";
    }

    /** The server would also take a member in another case or by its number, and sort those of a set. */
    private Fits.Test members() {
        List<String> members = MEMBER.matcher(declared)
                .results()
                .map(found -> found.group(1).replace("''", "'").replace("\\\\", "\\"))
                .toList();
        if (name.equals("enum")) {
            return value -> members.contains(value) ? null : "is not a member of the enum, as that spells it";
        }
        return value -> {
            List<String> given = List.of(((String) value).split(",", -1));
            return value.equals("")
                            || members.stream().filter(given::contains).toList().equals(given)
                    ? null
                    : "is not a list of the set's members, in their order and spelling";
        };
    }
}
