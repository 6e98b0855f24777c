package dev.firth.rows.files;

import dev.firth.rows.Values;
import dev.firth.rows.text.WrittenText;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** A format for dates or times that the user has named: a pattern, or a count. Instants are spelled in UTC. */
final class TimeSpelling {
    private static final Map<String, Integer> COUNTS =
            Map.of("epoch-seconds", 0, "epoch-millis", 3, "epoch-micros", 6, "epoch-nanos", 9, "excel", 0);
    /** The day of a spreadsheet on which 1970 starts. */
    private static final BigDecimal EXCEL_EPOCH = BigDecimal.valueOf(25_569);

    private final String format;
    private final @Nullable DateTimeFormatter pattern;
    private final BiPredicate<String, Object> readsAs;

    TimeSpelling(String format) {
        this.format = format;
        this.pattern = COUNTS.containsKey(format) ? null : DateTimeFormatter.ofPattern(format, Locale.ENGLISH);
        this.readsAs = WrittenText.readsAs(format);
    }

    boolean isCount() {
        return pattern == null;
    }

    String text(Object value) {
        if (pattern != null) {
            return pattern.format(
                    value instanceof Instant instant ? instant.atZone(ZoneOffset.UTC) : (TemporalAccessor) value);
        }
        Instant instant = Values.onTimeLine(value);
        BigDecimal seconds = BigDecimal.valueOf(instant.getEpochSecond()).add(BigDecimal.valueOf(instant.getNano(), 9));
        BigDecimal count = format.equals("excel")
                ? seconds.divide(BigDecimal.valueOf(86_400), 10, RoundingMode.HALF_UP)
                        .add(EXCEL_EPOCH)
                : seconds.movePointRight(COUNTS.getOrDefault(format, 0)).setScale(0, RoundingMode.FLOOR);
        return count.stripTrailingZeros().toPlainString();
    }

    @Nullable
    String objection(Object value) {
        try {
            if (!(isCount() && value instanceof LocalTime) && readsAs.test(text(value), value)) {
                return null;
            }
        } catch (DateTimeException e) {
            return "lacks a part that the format " + format + " asks for";
        }
        return "would not read back whole from the format " + format;
    }
}
