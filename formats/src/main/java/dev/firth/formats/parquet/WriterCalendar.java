package dev.firth.formats.parquet;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.Calendar;
import java.util.GregorianCalendar;
import java.util.TimeZone;

/**
 * The calendar in which a file's dates and timestamps were written.
 *
 * <p>Spark before 3.0 (3.1 for INT96), and later versions on request, count in the hybrid Julian calendar with the zone
 * offsets of {@code java.util.TimeZone}. A reader must keep the wall-clock label and recount it in the proleptic
 * Gregorian calendar. A file that names no Spark version is taken as it is, as Spark 4 takes it.
 *
 * @param hybrid whether dates and INT64 timestamps need recounting
 * @param hybridInt96 whether INT96 timestamps do
 */
public record WriterCalendar(boolean hybrid, boolean hybridInt96, ZoneId zone) {
    /** 1582-10-15. From this day on the calendars agree. */
    public static final int FIRST_COMMON_DAY = -141_427;

    /** 1900-01-01T00:00Z. From this instant on the zone offsets agree too. */
    public static final long FIRST_COMMON_MICROS = -2_208_988_800_000_000L;

    private static final long MILLIS_PER_DAY = 86_400_000L;

    /** Reads the footer. Old files do not name their zone, so the caller supplies one for them. */
    public static WriterCalendar of(ParquetFile file, ZoneId assumedZone) {
        String version = file.property("org.apache.spark.version");
        if (version == null) {
            return new WriterCalendar(false, false, assumedZone);
        }
        boolean beforeThree = version.startsWith("1.") || version.startsWith("2.");
        String zone = file.property("org.apache.spark.timeZone");
        try {
            return new WriterCalendar(
                    beforeThree || file.property("org.apache.spark.legacyDateTime") != null,
                    beforeThree || version.startsWith("3.0.") || file.property("org.apache.spark.legacyINT96") != null,
                    zone == null ? assumedZone : ZoneId.of(zone, ZoneId.SHORT_IDS));
        } catch (DateTimeException e) {
            throw ParquetErrors.unsupported(file.location(), "the time zone " + zone);
        }
    }

    public int day(int stored) {
        return hybrid && stored < FIRST_COMMON_DAY
                ? (int) date(at(stored * MILLIS_PER_DAY, ZoneOffset.UTC)).toEpochDay()
                : stored;
    }

    public long micros(long stored, boolean int96) {
        if (stored >= FIRST_COMMON_MICROS || !(int96 ? hybridInt96 : hybrid)) {
            return stored;
        }
        Calendar label = at(Math.floorDiv(stored, 1000), zone);
        ZonedDateTime time = date(label)
                .atTime(label.get(Calendar.HOUR_OF_DAY), label.get(Calendar.MINUTE), label.get(Calendar.SECOND))
                .atZone(zone);
        return time.toEpochSecond() * 1_000_000 + Math.floorMod(stored, 1_000_000);
    }

    private static Calendar at(long millis, ZoneId zone) {
        Calendar calendar = new GregorianCalendar(TimeZone.getTimeZone(zone));
        calendar.setTimeInMillis(millis);
        return calendar;
    }

    /** A Julian 29 February that the Gregorian calendar lacks becomes 1 March. */
    private static LocalDate date(Calendar label) {
        int year = label.get(Calendar.YEAR);
        return LocalDate.of(
                        label.get(Calendar.ERA) == GregorianCalendar.BC ? 1 - year : year,
                        label.get(Calendar.MONTH) + 1,
                        1)
                .plusDays(label.get(Calendar.DAY_OF_MONTH) - 1L);
    }
}
