package dev.firth.rows.jdbc;

import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import dev.firth.rows.sink.SinkColumn;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of a column's type that PostgreSQL would refuse, cut or round. */
final class PostgresLimit implements SinkColumn.Limit {
    private static final long FIRST_DAY = LocalDate.of(-4713, 11, 24).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(5_874_897, 12, 31).toEpochDay();
    private static final long LAST_DAY_WITH_TIME = LocalDate.of(294_276, 12, 31).toEpochDay();
    private static final int MOST_BEFORE_POINT = 131_072;
    static final int MOST_AFTER_POINT = 16_383;
    private static final Pattern TIMED = Pattern.compile("interval|time with time zone|ts(?:tz)?(?:multi)?range");
    private static final Pattern BEYOND_MICROS = Pattern.compile("\\.\\d{6}0*+[1-9]");

    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
    private static final long ONES = 0x0101_0101_0101_0101L;
    private static final long HIGH_BITS = 0x8080_8080_8080_8080L;

    private final PostgresStored stored;
    private final Wire wire;
    private final int mostBytes;

    private PostgresLimit(PostgresStored stored) {
        this.stored = stored;
        this.wire = stored.wire();
        this.mostBytes = stored.length() > 0 ? stored.length() : Integer.MAX_VALUE;
    }

    static SinkColumn.@Nullable Limit of(PostgresStored stored) {
        return EnumSet.of(Wire.BOOL, Wire.INT2, Wire.INT4, Wire.INT8, Wire.FLOAT4, Wire.FLOAT8, Wire.BYTEA, Wire.TIME)
                        .contains(stored.wire())
                ? null
                : new PostgresLimit(stored);
    }

    @Override
    public @Nullable String objection(Vector values, int row) {
        if (values instanceof Vector.Coded coded) {
            return objection(coded.dictionary(), coded.codes()[row]);
        }
        boolean plainlyFits = values instanceof Vector.Slices slices
                ? wire == Wire.TEXT && isShortAscii(slices.bytes(), slices.starts()[row], slices.lengths()[row])
                : values instanceof Vector.Longs longs && fits(longs.values()[row]);
        return plainlyFits ? null : objection(stored, values.get(row));
    }

    private boolean fits(long packed) {
        return wire == Wire.DATE
                ? packed >= FIRST_DAY && packed <= LAST_DAY
                : wire == Wire.TIMESTAMP
                        ? packed >= FIRST_DAY * Values.MICROS_PER_DAY
                        : stored.type().precision() > 0 || stored.modifier() == PostgresStored.NO_MODIFIER;
    }

    /** A zero borrows when one is taken from it, and so gets the high bit that a byte beyond ASCII has. */
    private boolean isShortAscii(byte[] bytes, int start, int length) {
        long seen = 0;
        int at = start;
        for (; at + Long.BYTES <= start + length; at += Long.BYTES) {
            long word = (long) WORDS.get(bytes, at);
            seen |= word | (word - ONES);
        }
        for (; at < start + length; at++) {
            seen |= bytes[at] | (bytes[at] - 1);
        }
        return (seen & HIGH_BITS) == 0 && length <= mostBytes;
    }

    private static @Nullable String objection(PostgresStored type, @Nullable Object value) {
        if (value == null) {
            return null;
        }
        return switch (type.wire()) {
            case BOOL, INT2, INT4, INT8, FLOAT4, FLOAT8, BYTEA, TIME -> null;
            case NUMERIC -> number(type, value);
            case MONEY -> value instanceof Double ? "is not a finite number" : null;
            case TEXT -> text(value, type.length());
            case ENUM ->
                value instanceof String label && type.labels().contains(label)
                        ? null
                        : "is no label of the enum " + type.name();
            case UUID -> Fits.uuid(value);
            case DATE, TIMESTAMP -> time(value, type.wire() == Wire.DATE ? LAST_DAY : LAST_DAY_WITH_TIME);
            case JSON ->
                Fits.inJson(((Variant) value).json(), leaf -> leaf instanceof String ? Fits.text(leaf, 0) : null);
            case JSONB ->
                Fits.inJson(
                        ((Variant) value).json(),
                        leaf -> leaf instanceof BigDecimal number
                                ? Fits.digits(number, MOST_BEFORE_POINT, MOST_AFTER_POINT)
                                : text(leaf, 0));
            case ARRAY, RECORD ->
                inside(type, value instanceof Object[] fields ? Arrays.asList(fields) : (List<?>) value);
            case MATRIX ->
                ((List<?>) value).isEmpty() || shape(type, value) != null
                        ? inside(type, (List<?>) value)
                        : "is not a full rectangle, as an array of several dimensions must be";
            case CAST ->
                value instanceof String text
                                && TIMED.matcher(type.name()).matches()
                                && BEYOND_MICROS.matcher(text).find()
                        ? "would be rounded to the microsecond"
                        : text(value, 0);
        };
    }

    private static @Nullable String inside(PostgresStored type, List<?> items) {
        for (int i = 0; i < items.size(); i++) {
            String objection = objection(type.children().get(type.wire() == Wire.RECORD ? i : 0), items.get(i));
            if (objection != null) {
                return objection;
            }
        }
        return null;
    }

    /** The length of each dimension, or null if a part is missing, empty or unlike the others. */
    static @Nullable List<Integer> shape(PostgresStored type, @Nullable Object value) {
        if (!(value instanceof List<?> items) || items.isEmpty()) {
            return null;
        }
        List<Integer> shape = new ArrayList<>(List.of(items.size()));
        if (type.wire() == Wire.MATRIX) {
            List<Integer> inner = shape(type.children().get(0), items.get(0));
            if (inner == null
                    || !items.stream()
                            .skip(1)
                            .allMatch(item -> inner.equals(shape(type.children().get(0), item)))) {
                return null;
            }
            shape.addAll(inner);
        }
        return shape;
    }

    private static @Nullable String text(Object value, int most) {
        return value instanceof String text && text.indexOf(0) >= 0
                ? "has a NUL character, which PostgreSQL cannot store"
                : Fits.text(value, most);
    }

    private static @Nullable String number(PostgresStored type, Object value) {
        int modifier = type.modifier();
        if (value instanceof Double special) {
            return special.isNaN() || modifier == PostgresStored.NO_MODIFIER ? null : "is infinite";
        } else if (modifier == PostgresStored.NO_MODIFIER) {
            return Fits.digits(Values.decimal(value), MOST_BEFORE_POINT, MOST_AFTER_POINT);
        }
        int scale = PostgresStored.scale(modifier);
        return Fits.digits(Values.decimal(value), PostgresStored.digits(modifier) - scale, scale);
    }

    private static @Nullable String time(Object value, long lastDay) {
        Instant instant = Values.onTimeLine(value);
        long day = Math.floorDiv(instant.getEpochSecond(), 86_400);
        return (day >= FIRST_DAY && day <= lastDay) || instant.equals(Instant.MIN) || instant.equals(Instant.MAX)
                ? null
                : "is outside the years that PostgreSQL can store";
    }
}
