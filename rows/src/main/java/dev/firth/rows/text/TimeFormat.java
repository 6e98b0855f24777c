package dev.firth.rows.text;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A spelling of dates or times that the user has named. */
interface TimeFormat {
    String COUNTS = "epoch-seconds, epoch-millis, epoch-micros, epoch-nanos, excel";

    /** Null if the text is not in this format. */
    @Nullable
    Moment parse(String text);

    /** Whether its texts are plain numbers, which are dates only where a date is wanted. */
    default boolean isCount() {
        return false;
    }

    /** From a pattern of {@link DateTimeFormatter}, or one of {@link #COUNTS}. */
    static TimeFormat of(String name) {
        return switch (name) {
            case "epoch-seconds" -> new Count(9, false);
            case "epoch-millis" -> new Count(6, false);
            case "epoch-micros" -> new Count(3, false);
            case "epoch-nanos" -> new Count(0, false);
            case "excel" -> new Count(0, true);
            default ->
                new Patterned(new DateTimeFormatterBuilder()
                        .parseCaseInsensitive()
                        .appendPattern(name)
                        .parseDefaulting(ChronoField.ERA, 1)
                        .toFormatter(Locale.ENGLISH)
                        .withResolverStyle(ResolverStyle.STRICT));
        };
    }

    /** A pattern. */
    record Patterned(DateTimeFormatter formatter) implements TimeFormat {
        @Override
        public @Nullable Moment parse(String text) {
            try {
                if (formatter.parseUnresolved(text, new ParsePosition(0)) == null) {
                    return null;
                }
                TemporalAccessor parsed = formatter.parse(text);
                LocalDate date = parsed.query(TemporalQueries.localDate());
                LocalTime time = parsed.query(TemporalQueries.localTime());
                // A part that is read but not whole, such as hh with no AM or PM, must not be dropped.
                for (ChronoField field : ChronoField.values()) {
                    boolean lost = field.isTimeBased() ? time == null : date == null && field != ChronoField.ERA;
                    if (lost && parsed.isSupported(field)) {
                        return null;
                    }
                }
                ZoneOffset offset = parsed.query(TemporalQueries.offset());
                return date == null && time == null
                        ? null
                        : Moment.of(date, time, offset != null ? offset : parsed.query(TemporalQueries.zone()));
            } catch (DateTimeException e) {
                return null;
            }
        }
    }

    /**
     * A count since 1970 in UTC, or a spreadsheet's days since 1900 on the local clock.
     *
     * @param digits the power of ten that turns a count since 1970 into nanoseconds
     */
    record Count(int digits, boolean spreadsheet) implements TimeFormat {
        private static final long MILLIS_PER_DAY = 86_400_000;
        /** Before this serial number, spreadsheets count a 29 February 1900 that never was. */
        private static final int FIRST_TRUE_SERIAL = 61;

        @Override
        public boolean isCount() {
            return true;
        }

        @Override
        public @Nullable Moment parse(String text) {
            if (!text.matches("-?[0-9]{1,25}([.,][0-9]{1,25})?")) {
                return null;
            }
            BigDecimal count = new BigDecimal(text.replace(',', '.'));
            try {
                LocalDateTime time = spreadsheet ? serial(count) : sinceEpoch(count.movePointRight(digits));
                return time == null
                        ? null
                        : Moment.of(time.toLocalDate(), time.toLocalTime(), spreadsheet ? null : ZoneOffset.UTC);
            } catch (ArithmeticException | DateTimeException e) {
                return null;
            }
        }

        /** A fraction of a day is rarely exact, and a spreadsheet's clock has no unit below the millisecond. */
        private static @Nullable LocalDateTime serial(BigDecimal days) {
            long millis = days.multiply(BigDecimal.valueOf(MILLIS_PER_DAY))
                    .setScale(0, RoundingMode.HALF_UP)
                    .longValueExact();
            return millis < FIRST_TRUE_SERIAL * MILLIS_PER_DAY
                    ? null
                    : LocalDate.of(1899, 12, 30).atStartOfDay().plus(millis, ChronoField.MILLI_OF_DAY.getBaseUnit());
        }

        private static LocalDateTime sinceEpoch(BigDecimal nanos) {
            BigDecimal[] parts = nanos.divideAndRemainder(BigDecimal.TEN.pow(9));
            return LocalDateTime.ofInstant(
                    Instant.ofEpochSecond(parts[0].longValueExact(), parts[1].longValueExact()), ZoneOffset.UTC);
        }
    }
}
