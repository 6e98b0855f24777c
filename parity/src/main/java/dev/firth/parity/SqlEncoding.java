package dev.firth.parity;

import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.jdbc.SqlType;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;

/**
 * The canonical encoding as SQL. Its expressions give what {@link Encoder} writes, as text.
 *
 * <p>This class has the grammar, and a subclass has one engine's functions. A {@code value} is an expression that is
 * cheap to repeat. Unless a method says otherwise, its result is NULL where the value is.
 */
abstract class SqlEncoding {
    /** A decimal of up to this many digits is the shortest spelling of the double nearest to it. */
    private static final int DOUBLE_DIGITS = 15;
    /** Engines limit a function's arguments, and the depth of an expression. */
    private static final int MOST_ARGUMENTS = 32;

    final SqlSource source;
    private int variables;

    /** The engine cannot write some value exactly. The message completes "the database cannot ...". */
    static final class Inexpressible extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Inexpressible(String what) {
            super(what);
        }
    }

    SqlEncoding(SqlSource source) {
        this.source = source;
    }

    /** An exact number, as {@link Numerals#text} spells it. */
    abstract String number(String value, SqlType type);

    /** The 16 hex digits of a float, a double, or an exact number of few digits, as {@link Numerals#bits} has them. */
    abstract String bits(String value, SqlType type);

    /** The length of a text in UTF-8, as text. */
    abstract String utf8Length(String text);

    /** In lower case. */
    abstract String hex(String bytes);

    abstract String sha256Hex(String bytes);

    abstract String byteLength(String bytes);

    abstract String days(String value);

    /** A time, a date or a timestamp, as {@link Numerals#micros} spells it. */
    abstract String micros(String value, SqlType type, Form form);

    /** The text that {@link CanonicalJson} gives a value that is neither a boolean nor an integer, with its length. */
    abstract String json(String value, SqlType type);

    /** The encodings of a list's elements, joined. It may be anything for a NULL. */
    abstract String elements(String value, SqlType type, UnaryOperator<String> encode);

    /** The encodings of a map's entries in the order of their bytes, joined. It may be anything for a NULL. */
    abstract String entries(String value, BinaryOperator<String> encode);

    abstract String field(String value, SqlType type, int position);

    /** The MD5 digest of a text's UTF-8, in whatever type {@link #hash} and {@link #bucket} take. */
    abstract String digest(String text);

    /** A number that is {@link Digests#hash} modulo 2^64, in a type whose sum cannot overflow. */
    abstract String hash(String digest);

    abstract String bucket(String digest);

    /** A text as its UTF-8 bytes, which no collation can take for equal. */
    abstract String utf8(String text);

    String isNull(String value) {
        return value + " IS NULL";
    }

    /** Joins up to {@value #MOST_ARGUMENTS} texts, none of which is NULL. */
    String concat(List<String> texts) {
        return "concat(" + String.join(", ", texts) + ")";
    }

    /** Joins texts of any length, of which one is NULL if the value is and none otherwise. */
    String chain(String value, String... texts) {
        return String.join(" || ", texts);
    }

    /** A query that gives each row's cells, joined, as {@code r}, and its key's text as {@code k}. */
    String select(List<String> cells, String key, String rows) {
        return "SELECT " + join(cells) + " AS r, " + key + " AS k FROM " + rows;
    }

    /** The most SQL that the engine can take for one column. */
    int longestCell() {
        return Integer.MAX_VALUE;
    }

    /** Joins any number of texts, none of which is NULL. */
    final String join(List<String> texts) {
        if (texts.size() < 2) {
            return texts.isEmpty() ? "''" : texts.get(0);
        } else if (texts.size() <= MOST_ARGUMENTS) {
            return concat(texts);
        }
        List<String> groups = new ArrayList<>();
        for (int start = 0; start < texts.size(); start += MOST_ARGUMENTS) {
            groups.add(join(texts.subList(start, Math.min(texts.size(), start + MOST_ARGUMENTS))));
        }
        return join(groups);
    }

    /** The whole encoding of a value, which is never NULL. */
    final String encode(Cell cell, String value, SqlType type) {
        if (type.kind() == Kind.NULL) {
            return "'~'";
        }
        Form form = cell.form();
        List<Cell> children = cell.children();
        return switch (form.shape()) {
            case BOOLEAN -> "CASE WHEN " + value + " THEN '1;' WHEN NOT " + value + " THEN '0;' ELSE '~' END";
            case NUMBER -> word(number(value, type));
            case FLOAT -> word(bits(value, requireDouble(type)));
            case TEXT -> orNull(counted(source.text(value, type)));
            case BYTES -> orNull(chain(value, hex(value), "';'"));
            case BYTES_HASH -> word(sha256Hex(value));
            case BYTES_LENGTH -> word(byteLength(value));
            case DATE -> word(days(value));
            case TIME, TIMESTAMP -> word(micros(value, type, form));
            case JSON -> orNull(anyJson(value, type));
            case LIST ->
                enclosed(value, "[]", elements(value, type, item -> encode(children.get(0), item, type.child(0))));
            case MAP ->
                enclosed(
                        value,
                        "{}",
                        entries(
                                value,
                                (key, item) -> concat(List.of(
                                        encode(children.get(0), key, type.child(0)),
                                        encode(children.get(1), item, type.child(1))))));
            case STRUCT ->
                enclosed(
                        value,
                        "()",
                        join(children.stream()
                                .map(child -> encodeField(child, value, type))
                                .toList()));
        };
    }

    private String encodeField(Cell cell, String struct, SqlType type) {
        return cell.type().kind() == Kind.NULL
                ? "'~'"
                : encode(cell, field(struct, type, cell.position()), type.child(cell.position()));
    }

    private String anyJson(String value, SqlType type) {
        if (type.kind() == Kind.BOOLEAN) {
            return "CASE WHEN " + value + " THEN '4:true' WHEN NOT " + value + " THEN '5:false' END";
        }
        return type.kind() == Kind.INTEGER ? counted(number(value, type)) : json(value, type);
    }

    /** A wider number may be no double at all, and telling takes the shortest spelling, on which engines differ. */
    private static SqlType requireDouble(SqlType type) {
        int precision = type.type().precision();
        if ((type.kind() == Kind.INTEGER && precision > Integer.SIZE)
                || (type.kind() == Kind.DECIMAL && (precision == 0 || precision > DOUBLE_DIGITS))) {
            throw new Inexpressible("tell exactly which double a " + type.type() + " is");
        }
        return type;
    }

    /**
     * Cuts a fraction of a second as the form asks.
     *
     * @param units an integer that is never negative, and that {@code /} divides to an integer
     * @param digits how many digits of a second a unit is
     */
    static String rounded(String units, int digits, Form form) {
        return rounded(units, digits, form, (lifted, step) -> "(" + lifted + " / " + step + " * " + step + ")");
    }

    /** The same for an engine whose {@code /} gives fractions. {@code down} lowers a number to a multiple of a step. */
    static String rounded(String units, int digits, Form form, BinaryOperator<String> down) {
        RoundingMode mode = form.rounding();
        if (mode == null || form.scale() >= digits) {
            return units;
        }
        long step = BigInteger.TEN.pow(digits - form.scale()).longValueExact();
        long lift = switch (mode) {
            case DOWN, FLOOR -> 0;
            case HALF_DOWN -> step / 2 - 1;
            case HALF_UP -> step / 2;
            case UP, CEILING -> step - 1;
            case HALF_EVEN, UNNECESSARY -> throw new Inexpressible("round times as the other side does");
        };
        return down.apply("(" + units + " + " + lift + ")", Long.toString(step));
    }

    static Inexpressible noJson(SqlType type) {
        return new Inexpressible("write a value of type " + type.name() + " as canonical JSON");
    }

    /** A text after its length. */
    final String counted(String text) {
        return chain(text, utf8Length(text), "':'", text);
    }

    /** A name for an alias or a lambda's parameter, which no enclosing one has. */
    final String variable() {
        return "firth_" + variables++;
    }

    private String enclosed(String value, String marks, String content) {
        return "CASE WHEN " + isNull(value) + " THEN '~' ELSE "
                + chain(value, "'" + marks.charAt(0) + "'", content, "'" + marks.charAt(1) + "'") + " END";
    }

    private static String word(String content) {
        return orNull(content + " || ';'");
    }

    private static String orNull(String encoding) {
        return "coalesce(" + encoding + ", '~')";
    }
}
