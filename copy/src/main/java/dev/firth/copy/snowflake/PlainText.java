package dev.firth.copy.snowflake;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The spellings of values that Snowflake and Firth are sure to read alike. */
final class PlainText {
    private static final String DAY = "\\d{4}-\\d\\d-\\d\\d";
    private static final String CLOCK = "\\d\\d:\\d\\d:\\d\\d(?:\\.\\d{1,9})?";
    private static final Pattern NUMBER = Pattern.compile("-?\\d{1,38}(?:\\.\\d{1,37})?");
    private static final Pattern FLOAT = Pattern.compile("-?\\d+(?:\\.\\d+)?(?:[eE][+-]?\\d{1,3})?");
    private static final Pattern DATE = Pattern.compile(DAY);
    private static final Pattern TIME = Pattern.compile(CLOCK);
    private static final Pattern TIMESTAMP = Pattern.compile(DAY + "[ T]" + CLOCK);
    private static final Pattern INSTANT = Pattern.compile(DAY + "[ T]" + CLOCK + "(?:Z|[+-]\\d\\d:\\d\\d)");
    private static final Pattern FRACTION = Pattern.compile("\\.(\\d*[1-9])");

    private PlainText() {}

    /** The value that Snowflake would read, or null if the text is not in such a spelling. */
    static @Nullable Object parse(String text, ColumnType type) {
        try {
            return switch (type.kind()) {
                case BOOLEAN ->
                    (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null;
                case INTEGER, DECIMAL -> NUMBER.matcher(text).matches() ? new BigDecimal(text) : null;
                case FLOAT, DOUBLE -> FLOAT.matcher(text).matches() ? Double.valueOf(text) : null;
                case DATE -> DATE.matcher(text).matches() ? LocalDate.parse(text) : null;
                case TIME -> TIME.matcher(text).matches() ? LocalTime.parse(text) : null;
                case TIMESTAMP ->
                    TIMESTAMP.matcher(text).matches() ? LocalDateTime.parse(text.replace(' ', 'T')) : null;
                case INSTANT -> INSTANT.matcher(text).matches() ? Instant.parse(text.replace(' ', 'T')) : null;
                default -> null;
            };
        } catch (DateTimeException impossible) {
            return null;
        }
    }

    /** Whether a column of this type would drop some of its digits. */
    static boolean isCut(String text, ColumnType type) {
        int kept = switch (type.kind()) {
            case INTEGER, DECIMAL -> type.scale();
            case TIME, TIMESTAMP, INSTANT -> type.precision();
            default -> Integer.MAX_VALUE;
        };
        Matcher fraction = FRACTION.matcher(text);
        while (fraction.find()) {
            if (fraction.group(1).length() > kept) {
                return true;
            }
        }
        return false;
    }

    static boolean same(Object parsed, @Nullable Object read) {
        if (parsed instanceof BigDecimal number) {
            return (read instanceof Long || read instanceof BigDecimal) && number.compareTo(Values.decimal(read)) == 0;
        }
        return parsed.equals(read instanceof Float narrow ? (Object) narrow.doubleValue() : read);
    }
}
