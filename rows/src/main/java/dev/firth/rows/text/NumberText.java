package dev.firth.rows.text;

import com.fasterxml.jackson.core.io.NumberInput;
import com.fasterxml.jackson.core.io.NumberOutput;
import java.math.BigDecimal;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of numbers. All texts come without surrounding space. */
final class NumberText {
    private static final String EXPONENT = "([eE][+-]?[0-9]{1,8})?";
    private static final Pattern WITH_POINT = Pattern.compile("([0-9]*+|[1-9][0-9]{0,2}([, '])[0-9]{3}(?:\\2[0-9]{3})*+"
            + "|[1-9][0-9]?(?:,[0-9]{2}(?=,))++,[0-9]{3})(?:\\.([0-9]*+))?" + EXPONENT);
    private static final Pattern WITH_COMMA =
            Pattern.compile("([0-9]*+|[1-9][0-9]{0,2}([. '])[0-9]{3}(?:\\2[0-9]{3})*+)(?:,([0-9]++))?" + EXPONENT);
    private static final Pattern WITH_UNIT = Pattern.compile(
            "-?(\\p{Sc}|[A-Z]{3}(?=\\h))\\h?-?[0-9][0-9.,'\\h]*+|-?[0-9][0-9.,'\\h]*+(\\p{Sc}|%|(?<=\\h)\\p{L}{1,3})");
    private static final int LONG_DIGITS = 18;
    private static final int DOUBLE_DIGITS = 15;
    private static final int FLOAT_DIGITS = 6;

    /** What one text says about the decimal mark. */
    enum Shape {
        NONE,
        /** Digits that fit 64 bits. */
        WHOLE,
        /** Any other number with neither mark. */
        UNMARKED,
        POINT,
        COMMA,
        /** Such as 1.234, where the point may group thousands. */
        OPEN_POINT,
        /** Such as 1,234. */
        OPEN_COMMA
    }

    private NumberText() {}

    static Shape shape(String text) {
        int mark = simpleMark(text);
        int sign = text.startsWith("-") ? 1 : 0;
        if (mark == text.length()) {
            return mark - sign <= LONG_DIGITS ? Shape.WHOLE : Shape.UNMARKED;
        } else if (mark > 0) {
            boolean open = text.length() - mark == 4 && mark - sign <= 3 && text.charAt(sign) != '0';
            return text.charAt(mark) == '.'
                    ? (open ? Shape.OPEN_POINT : Shape.POINT)
                    : (open ? Shape.OPEN_COMMA : Shape.COMMA);
        }
        if (!mayBeNumber(text)) {
            return Shape.NONE;
        }
        String point = plain(text, '.');
        String comma = plain(text, ',');
        if (point == null || comma == null) {
            return point != null ? Shape.POINT : comma != null ? Shape.COMMA : Shape.NONE;
        }
        return point.equals(comma) ? Shape.UNMARKED : point.contains(".") ? Shape.OPEN_POINT : Shape.OPEN_COMMA;
    }

    /** The number as Java spells it, or null if the text is none with that decimal mark. */
    static @Nullable String plain(String text, char mark) {
        int found = simpleMark(text);
        if (found == text.length() || (found > 0 && text.charAt(found) == mark)) {
            return mark == '.' ? text : text.replace(',', '.');
        } else if (!mayBeNumber(text)) {
            return null;
        }
        String body = ascii(text);
        boolean negative = true;
        if (body.startsWith("(") && body.endsWith(")")) {
            body = body.substring(1, body.length() - 1);
        } else if (body.endsWith("-")) {
            body = body.substring(0, body.length() - 1);
        } else {
            negative = body.startsWith("-");
            body = negative || body.startsWith("+") ? body.substring(1) : body;
        }
        Matcher parts = (mark == '.' ? WITH_POINT : WITH_COMMA).matcher(body);
        if (!parts.matches()) {
            return null;
        }
        String fraction = parts.group(3) == null || parts.group(3).isEmpty() ? "" : "." + parts.group(3);
        String exponent = parts.group(4) == null ? "" : parts.group(4);
        String whole = parts.group(1);
        StringBuilder digits = new StringBuilder();
        whole.chars().filter(NumberText::isDigit).forEach(digits::appendCodePoint);
        // Thousands are never grouped before an exponent, so 1.234E5 has one reading.
        if ((whole.isEmpty() && fraction.isEmpty()) || (digits.length() < whole.length() && !exponent.isEmpty())) {
            return null;
        }
        return (negative ? "-" : "") + digits + fraction + exponent;
    }

    /** NaN or an infinity, or else null. */
    static @Nullable Double special(String text) {
        if (text.isEmpty() || text.length() > 9 || "fFyYnN\u221e".indexOf(text.charAt(text.length() - 1)) < 0) {
            return null;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "nan", "-nan" -> Double.NaN;
            case "inf", "+inf", "infinity", "+infinity", "\u221e" -> Double.POSITIVE_INFINITY;
            case "-inf", "-infinity", "-\u221e" -> Double.NEGATIVE_INFINITY;
            default -> null;
        };
    }

    /** Whether a number is written as codes are, such as 007 or +4930123, so that its spelling matters. */
    static boolean isCode(String text) {
        return text.length() > 1
                && isDigit(text.charAt(1))
                && (text.charAt(0) == '0' || (text.charAt(0) == '+' && text.indexOf('.') < 0 && text.indexOf(',') < 0));
    }

    /** Whether it is digits with at most a minus, and one mark between them. */
    static boolean isSimple(String text) {
        return simpleMark(text) > 0;
    }

    /** The currency or unit beside a number, or null if the text is no such thing. */
    static @Nullable String unit(String text) {
        Matcher parts = WITH_UNIT.matcher(text);
        return !parts.matches() ? null : parts.group(1) != null ? parts.group(1) : parts.group(2);
    }

    /** A {@code Long} or a {@code BigDecimal} from a plain spelling, and a {@code Double} from a special one. */
    static Number exact(String plain) {
        if (plain.length() <= LONG_DIGITS && simpleMark(plain) == plain.length()) {
            return Long.parseLong(plain);
        }
        Double special = special(plain);
        return special != null ? special : new BigDecimal(plain);
    }

    /**
     * The float or double that a plain spelling stands for. One with more digits than the type can tell apart stays a
     * {@code BigDecimal}, since rounding it would make two different numbers equal.
     */
    static Number floating(String plain, boolean single) {
        Number nearest =
                single ? (Number) NumberInput.parseFloat(plain, true) : (Number) NumberInput.parseDouble(plain, true);
        double value = nearest.doubleValue();
        if (plain.length() <= (single ? FLOAT_DIGITS : DOUBLE_DIGITS) && simpleMark(plain) > 0) {
            return nearest;
        }
        BigDecimal written = new BigDecimal(plain);
        if (written.signum() == 0) {
            return nearest;
        } else if (!Double.isFinite(value) || value == 0) {
            return written;
        }
        String shortest = single ? NumberOutput.toString((float) value, true) : NumberOutput.toString(value, true);
        BigDecimal lastDigit = written.stripTrailingZeros().ulp();
        boolean spellsIt = written.compareTo(new BigDecimal(shortest)) == 0
                || written.subtract(new BigDecimal(value))
                                .abs()
                                .multiply(BigDecimal.valueOf(2))
                                .compareTo(lastDigit)
                        <= 0
                || written.compareTo(new BigDecimal(nearest.toString())) == 0
                || written.compareTo(new BigDecimal(NumberOutput.toString(value, true))) == 0;
        return spellsIt ? nearest : written;
    }

    static boolean isDigit(int character) {
        return character >= '0' && character <= '9';
    }

    /** For digits with at most a minus and one mark between them: the mark's place, or the length. Else -1. */
    private static int simpleMark(String text) {
        int length = text.length();
        int start = length > 0 && text.charAt(0) == '-' ? 1 : 0;
        if (start == length || length > Limits.NUMBER_CHARS) {
            return -1;
        }
        int mark = length;
        for (int i = start; i < length; i++) {
            char next = text.charAt(i);
            if (!isDigit(next)) {
                if ((next != '.' && next != ',') || mark < length || i == start || i == length - 1) {
                    return -1;
                }
                mark = i;
            }
        }
        return mark;
    }

    /** Spares words and dates the patterns. */
    private static boolean mayBeNumber(String text) {
        if (text.isEmpty() || text.length() > Limits.NUMBER_CHARS) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            char next = ascii(text.charAt(i));
            if (next == '-' && i > 0 && i < text.length() - 1 && isDigit(text.charAt(i - 1))) {
                return false;
            } else if (!isDigit(next) && ".,+-eE() '".indexOf(next) < 0) {
                return false;
            }
        }
        return true;
    }

    private static String ascii(String text) {
        char[] chars = text.toCharArray();
        for (int i = 0; i < chars.length; i++) {
            chars[i] = ascii(chars[i]);
        }
        return new String(chars);
    }

    /** Full-width forms, the typographic minus, and the spaces and apostrophe that group thousands. */
    private static char ascii(char character) {
        return switch (character) {
            case '\u2212' -> '-';
            case '\u00a0', '\u202f', '\u2009' -> ' ';
            case '\u2019' -> '\'';
            default -> character >= '\uff01' && character <= '\uff5e' ? (char) (character - 0xfee0) : character;
        };
    }
}
