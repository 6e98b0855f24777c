package dev.firth.bridge;

import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.TimeText;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;

/**
 * Tells whether one file really holds the dates and timestamps that readers get wrong. The log's bounds answer first,
 * then the footer's, and only then the values, so a file is never refused for what it merely might hold.
 */
final class TimeCheck {
    private final ParquetFile file;
    private final WriterCalendar calendar;
    private final StatsTranslator stats;
    private boolean calendarInDoubt;
    private boolean rangeInDoubt;

    TimeCheck(ParquetFile file, WriterCalendar calendar, StatsTranslator stats) {
        this.file = file;
        this.calendar = calendar;
        this.stats = stats;
    }

    /** Whether some value was written in the hybrid calendar and means another instant in today's. */
    boolean isShifted(Column column, FileField leaf, LeafType stored) {
        boolean date = stored.kind() == LeafType.Kind.DATE;
        boolean int96 = stored.kind() == LeafType.Kind.INT96;
        if (!(date || LeafConversions.hasZone(column.type()))
                || !(int96 ? calendar.hybridInt96() : calendar.hybrid())) {
            return false;
        }
        long common = date ? WriterCalendar.FIRST_COMMON_DAY : WriterCalendar.FIRST_COMMON_MICROS;
        if (stats.earliest(column) >= (date ? common * TimeText.MICROS_PER_DAY : common)) {
            return false;
        }
        calendarInDoubt |= stats.earliest(column) == Long.MIN_VALUE;
        return file.statistics(leaf).leastInteger() < common
                && file.anyValue(
                        leaf,
                        value -> date
                                ? calendar.day((Integer) value) != (Integer) value
                                : calendar.micros(stored.micros(value), int96) != stored.micros(value));
    }

    /** Whether some timestamp overflows a count of nanoseconds. */
    boolean isBeyondNanos(Column column, FileField leaf, LeafType stored) {
        long limit = StatsTranslator.NANOS_LIMIT_MICROS;
        if (stats.earliest(column) >= -limit && stats.latest(column) <= limit) {
            return false;
        } else if (stats.earliest(column) != Long.MIN_VALUE && stats.latest(column) != Long.MAX_VALUE) {
            return true;
        }
        rangeInDoubt = true;
        return file.anyValue(leaf, value -> Math.abs(stored.micros(value)) > limit);
    }

    /** Whether the file is in the hybrid calendar and the log says nothing of a column that this affects. */
    boolean calendarInDoubt() {
        return calendarInDoubt;
    }

    /** Whether the log says nothing of an INT96 column. */
    boolean rangeInDoubt() {
        return rangeInDoubt;
    }
}
