package dev.firth.rows.jdbc;

import dev.firth.rows.Variant;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;

/** Reads values from the spellings that engines share. */
final class SqlTexts {
    private static final int NANO_DIGITS = 9;

    private SqlTexts() {}

    /** {@code 2024-01-31}, with a year of any length and sign. */
    static LocalDate date(String text) {
        int end = text.length();
        if (end < 7 || text.charAt(end - 3) != '-' || text.charAt(end - 6) != '-') {
            throw new DateTimeException("Not a date");
        }
        return LocalDate.of(
                Integer.parseInt(text, 0, end - 6, 10),
                Integer.parseInt(text, end - 5, end - 3, 10),
                Integer.parseInt(text, end - 2, end, 10));
    }

    /** {@code 12:34:56} with any fraction, of which digits beyond the ninth are dropped. */
    static LocalTime time(String text) {
        return LocalTime.parse(text.substring(0, Math.min(text.length(), "00:00:00.".length() + NANO_DIGITS)));
    }

    /** A date and a time, with a space or a T between them. */
    static LocalDateTime timestamp(String text) {
        int gap = Math.max(text.indexOf(' '), text.indexOf('T'));
        return gap < 0
                ? date(text).atStartOfDay()
                : date(text.substring(0, gap)).atTime(time(text.substring(gap + 1)));
    }

    static Variant json(String text) {
        Variant variant = Variant.parse(text);
        if (variant == null) {
            throw new UnreadableValue("JSON that repeats a key, or has more than 1,000 levels or digits");
        }
        return variant;
    }

    /** Without the spaces that pad a {@code char(n)}. */
    static String unpadded(String text) {
        int end = text.length();
        while (end > 0 && text.charAt(end - 1) == ' ') {
            end--;
        }
        return text.substring(0, end);
    }
}
