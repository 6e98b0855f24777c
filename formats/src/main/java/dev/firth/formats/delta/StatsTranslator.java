package dev.firth.formats.delta;

import dev.firth.formats.iceberg.FileMetrics.Bound;
import dev.firth.formats.iceberg.MetricsSink;
import dev.firth.formats.parquet.WriterCalendar;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * Turns one file's Delta statistics into Iceberg metrics. A missing bound only costs speed and a wrong one loses rows,
 * so each is widened by as much as any writer may have cut from it, and dropped when in doubt. For one thread; the
 * accessors describe the last file.
 */
public final class StatsTranslator {
    /** Nanoseconds since 1970 overflow a long a little beyond this many microseconds, in either direction. */
    public static final long NANOS_LIMIT_MICROS = Long.MAX_VALUE / 1000 - 1;

    private static final int STRING_BYTES = 64;
    private static final long MICROS_CUT = 999;
    private static final long MINUTE = 60_000_000L;

    /** 1973-01-01, by when the last zone had moved to an offset of whole minutes. */
    private static final long WHOLE_MINUTE_OFFSETS = 94_694_400_000_000L;

    private final StatsColumns columns;
    private final StatsScanner scanner;
    private final MetricsSink metrics;
    private final NumberText number = new NumberText();
    private final TimeText time = new TimeText();
    private final byte[] scratch = new byte[STRING_BYTES + 1];

    /** By slot, for dates and timestamps: bounds in microseconds, as wide as can be where the log gives none. */
    private final long[] earliest;

    private final long[] latest;
    private boolean early;
    private boolean beyondNanos;

    public StatsTranslator(StatsColumns columns, MetricsSink metrics) {
        this.columns = columns;
        this.metrics = metrics;
        this.scanner = new StatsScanner(columns);
        this.earliest = new long[columns.slots.length];
        this.latest = new long[columns.slots.length];
    }

    /**
     * Translates a file's statistics.
     *
     * @param knownRows the file's true row count, or -1; statistics that contradict it are dropped
     * @param hasNoNaN by field ID, whether a floating-point column is known to hold no NaN
     */
    public void translate(AddFile file, long knownRows, IntPredicate hasNoNaN) {
        scanner.scan(file.stats());
        if (knownRows >= 0 && scanner.rows >= 0 && knownRows != scanner.rows) {
            scanner.reset();
        }
        scanner.rows = knownRows >= 0 ? knownRows : scanner.rows;
        metrics.clear();
        early = false;
        beyondNanos = false;
        boolean hasDeletes = file.deletes() != null;
        for (int i = 0; i < columns.slots.length; i++) {
            StatsColumns.Slot slot = columns.slots[i];
            long nulls = nullCount(i);
            if (nulls >= 0 && (nulls == 0 || nulls == scanner.rows || (scanner.tight && !hasDeletes))) {
                metrics.addCounts(slot.id(), scanner.rows, nulls);
            }
            boolean allNull = nulls >= 0 && nulls == scanner.rows;
            earliest[i] = allNull ? Long.MAX_VALUE : Long.MIN_VALUE;
            latest[i] = allNull ? Long.MIN_VALUE : Long.MAX_VALUE;
            // Engines take exact types' bounds for answers, unless the file has deletes.
            if (scanner.tight || hasDeletes || !slot.exact()) {
                bound(i, Bound.LOWER, 3 * i + StatsScanner.MIN, hasNoNaN);
                bound(i, Bound.UPPER, 3 * i + StatsScanner.MAX, hasNoNaN);
            }
        }
    }

    /** Whether the log calls the bounds values of live rows. */
    boolean isTight() {
        return scanner.tight;
    }

    /** The row count, or -1. */
    public long rows() {
        return scanner.rows;
    }

    public int shape() {
        return scanner.shape;
    }

    /** Whether some bound lies where the Julian calendar or its zone offsets differ from today's. */
    public boolean showsEarlyTimes() {
        return early;
    }

    public boolean showsTimesBeyondNanos() {
        return beyondNanos;
    }

    /** No value of this date or timestamp column lies before, in microseconds. */
    public long earliest(StatsColumns.Field column) {
        int slot = columns.slotOf(column);
        return slot < 0 ? Long.MIN_VALUE : earliest[slot];
    }

    public long latest(StatsColumns.Field column) {
        int slot = columns.slotOf(column);
        return slot < 0 ? Long.MAX_VALUE : latest[slot];
    }

    private long nullCount(int slot) {
        int start = scanner.starts[3 * slot + StatsScanner.NULLS];
        long nulls = start < 0 ? -1 : scanner.count(start, scanner.ends[3 * slot + StatsScanner.NULLS]);
        return nulls <= scanner.rows ? nulls : -1;
    }

    private void bound(int index, Bound bound, int cell, IntPredicate hasNoNaN) {
        int start = scanner.starts[cell];
        if (start < 0) {
            return;
        }
        int end = scanner.ends[cell];
        byte[] text = scanner.text;
        StatsColumns.Slot slot = columns.slots[index];
        switch (slot.kind()) {
            case BOOLEAN -> {
                if (text[start] == 't' || text[start] == 'f') {
                    metrics.addBound(bound, slot.id(), text[start] == 't' ? 1 : 0, 1);
                }
            }
            case INT, LONG -> {
                number.parse(text, start, end);
                integer(slot, bound);
            }
            case FLOAT, DOUBLE, DOUBLE_ONCE_FLOAT -> {
                // Engines order NaN highest, and many writers leave it out of the maximum.
                if (bound == Bound.LOWER || hasNoNaN.test(slot.id())) {
                    number.parse(text, start, end);
                    floating(slot, bound);
                }
            }
            case DECIMAL -> {
                number.parse(text, start, end);
                decimal(slot, bound);
            }
            case DATE, TIMESTAMP, TIMESTAMP_NTZ -> {
                if (text[start] == '"' && time.parse(text, start + 1, end - 1)) {
                    temporal(index, slot, bound);
                }
            }
            case STRING -> {
                if (text[start] == '"') {
                    string(slot, bound, text, start + 1, end - 1);
                }
            }
            case COUNTS_ONLY -> {}
        }
    }

    private void integer(StatsColumns.Slot slot, Bound bound) {
        long value = number.digits;
        if (!number.plain || number.scale != 0) {
            BigInteger exact = unscaled(0);
            if (exact == null || exact.bitLength() >= Long.SIZE) {
                return;
            }
            value = exact.longValue();
        }
        if (slot.kind() == StatsColumns.Kind.LONG) {
            metrics.addBound(bound, slot.id(), value, Long.BYTES);
        } else if (value == (int) value) {
            metrics.addBound(bound, slot.id(), value, Integer.BYTES);
        }
    }

    private void floating(StatsColumns.Slot slot, Bound bound) {
        double value = slot.kind() == StatsColumns.Kind.FLOAT ? number.toFloat() : number.toDouble();
        if (slot.kind() == StatsColumns.Kind.DOUBLE_ONCE_FLOAT && Float.isFinite(number.toFloat())) {
            value = bound == Bound.LOWER ? Math.min(value, number.toFloat()) : Math.max(value, number.toFloat());
        }
        if (Double.isNaN(value)) {
            return;
        } else if (value == 0) {
            value = bound == Bound.LOWER ? -0.0 : 0.0;
        }
        if (slot.kind() == StatsColumns.Kind.FLOAT) {
            metrics.addBound(bound, slot.id(), Float.floatToIntBits((float) value), Float.BYTES);
        } else {
            metrics.addBound(bound, slot.id(), Double.doubleToLongBits(value), Double.BYTES);
        }
    }

    private void decimal(StatsColumns.Slot slot, Bound bound) {
        int shift = slot.scale() - number.scale;
        int room = Math.min(slot.precision(), StatsColumns.SAFE_DIGITS) - shift;
        if (number.plain && shift >= 0 && room >= 0 && Math.abs(number.digits) < NumberText.powerOfTen(room)) {
            long value = number.digits * NumberText.powerOfTen(shift);
            int length = (Long.SIZE - Long.numberOfLeadingZeros(value < 0 ? ~value : value)) / 8 + 1;
            for (int i = 0; i < length; i++) {
                scratch[i] = (byte) (value >> (8 * (length - 1 - i)));
            }
            metrics.addBound(bound, slot.id(), scratch, 0, length);
            return;
        }
        BigInteger value = unscaled(slot.scale());
        BigInteger largest = BigInteger.TEN.pow(slot.precision()).subtract(BigInteger.ONE);
        if (value == null || value.abs().compareTo(largest) > 0 || isClamped(value, slot)) {
            return;
        }
        BigInteger slack = value.abs().divide(BigInteger.TEN.pow(StatsColumns.SAFE_DIGITS));
        if (slack.signum() > 0) {
            slack = slack.add(BigInteger.ONE);
            value = bound == Bound.LOWER
                    ? value.subtract(slack).max(largest.negate())
                    : value.add(slack).min(largest);
        }
        byte[] bytes = value.toByteArray();
        metrics.addBound(bound, slot.id(), bytes, 0, bytes.length);
    }

    /** A writer that casts a whole-number bound to a long leaves the extreme of that type for anything beyond. */
    private static boolean isClamped(BigInteger value, StatsColumns.Slot slot) {
        return slot.scale() == 0
                && value.bitLength() < Long.SIZE
                && (value.longValue() == Long.MAX_VALUE || value.longValue() == Long.MIN_VALUE);
    }

    private @Nullable BigInteger unscaled(int scale) {
        BigDecimal value = number.toDecimal();
        if (value == null) {
            return null;
        }
        BigDecimal scaled = value.setScale(scale, RoundingMode.DOWN);
        return scaled.compareTo(value) == 0 ? scaled.unscaledValue() : null;
    }

    private void temporal(int index, StatsColumns.Slot slot, Bound bound) {
        long micros = time.utcMicros();
        if (slot.kind() == StatsColumns.Kind.DATE) {
            if (time.hasTime()) {
                return;
            }
            early |= time.day() < WriterCalendar.FIRST_COMMON_DAY;
            metrics.addBound(bound, slot.id(), time.day(), Integer.BYTES);
        } else {
            if (slot.kind() == StatsColumns.Kind.TIMESTAMP ? !time.hasOffset() : time.offsetSeconds() != 0) {
                return;
            }
            // Writers cut to milliseconds, some toward zero, and print an offset without its seconds.
            long slack = time.offsetSeconds() != 0 && micros < WHOLE_MINUTE_OFFSETS ? MINUTE : 0;
            micros += bound == Bound.UPPER ? slack + MICROS_CUT : -slack - (micros <= 0 ? MICROS_CUT : 0);
            early |= micros < WriterCalendar.FIRST_COMMON_MICROS;
            beyondNanos |= Math.abs(micros) > NANOS_LIMIT_MICROS;
            metrics.addBound(bound, slot.id(), micros, Long.BYTES);
        }
        (bound == Bound.LOWER ? earliest : latest)[index] = micros;
    }

    /** The protocol lets a maximum be a bare prefix, and nothing tells one from a whole value. */
    private void string(StatsColumns.Slot slot, Bound bound, byte[] text, int start, int end) {
        int length = JsonText.unescape(text, start, end, scratch, STRING_BYTES);
        if (bound == Bound.UPPER) {
            length = JsonText.raise(scratch, length);
        }
        if (length >= 0) {
            metrics.addBound(bound, slot.id(), scratch, 0, length);
        }
    }
}
