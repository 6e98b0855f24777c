package dev.firth.rows.text;

import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import org.jspecify.annotations.Nullable;

/**
 * What a text says of a date, a time of day and a zone.
 *
 * @param date its date, with the month first where the order is in question. Null if that gives none
 * @param dayFirst the same with the day first
 */
record Moment(
        @Nullable LocalDate date,
        @Nullable LocalDate dayFirst,
        @Nullable LocalTime time,
        @Nullable ZoneId zone) {
    static Moment of(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {
        return new Moment(date, date, time, zone);
    }

    boolean hasDate() {
        return date != null || dayFirst != null;
    }

    /** Whether it is one date with the day first, and another with the month first. */
    boolean isOpen() {
        return date != null && dayFirst != null && !date.equals(dayFirst);
    }
}
