package dev.firth.rows.jdbc;

import dev.firth.rows.Values;
import dev.firth.rows.jdbc.PostgresStored.Wire;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.math.BigDecimal;
import java.nio.ByteOrder;
import java.time.Instant;
import java.time.LocalTime;
import java.time.temporal.ChronoField;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Spells values in the binary format of COPY, each after its length, into a buffer that grows. For one thread. */
final class PostgresEncoder {
    /** PostgreSQL counts from the year 2000. */
    static final int EPOCH_DAYS = 10_957;

    static final long EPOCH_MICROS = EPOCH_DAYS * Values.MICROS_PER_DAY;

    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

    private byte[] bytes = new byte[1 << 12];
    private int size;

    /** Takes what has been encoded. */
    interface Outlet {
        void send(byte[] bytes, int length);
    }

    int size() {
        return size;
    }

    void drain(Outlet outlet) {
        outlet.send(bytes, size);
        size = 0;
    }

    void startRow(int fields) {
        room(2);
        SHORTS.set(bytes, size, (short) fields);
        size += 2;
    }

    void absent() {
        putInt(-1);
    }

    /** A value of a {@link Vector.Longs}. */
    void packed(Wire wire, long value, int scale) {
        room(PostgresNumeric.MOST_PACKED_BYTES);
        switch (wire) {
            case BOOL -> {
                INTS.set(bytes, size, 1);
                bytes[size + 4] = (byte) value;
                size += 5;
            }
            case INT2 -> {
                INTS.set(bytes, size, 2);
                SHORTS.set(bytes, size + 4, (short) (Math.toIntExact(Math.multiplyExact(value, 1 << 16)) >> 16));
                size += 6;
            }
            case INT4 -> four(Math.toIntExact(value));
            case DATE -> four(Math.toIntExact(value - EPOCH_DAYS));
            case FLOAT4 -> four(Float.floatToIntBits((float) Double.longBitsToDouble(value)));
            case INT8, FLOAT8, TIME, MONEY -> eight(value);
            case TIMESTAMP -> eight(Math.subtractExact(value, EPOCH_MICROS));

            case NUMERIC -> {
                if (value == Long.MIN_VALUE || scale < 0) {
                    whole(PostgresNumeric.bytes(BigDecimal.valueOf(value, scale)));
                } else {
                    size = PostgresNumeric.write(bytes, size, value, scale);
                }
            }
            default -> throw new IllegalArgumentException(wire + " does not fit 64 bits");
        }
    }

    private void four(int value) {
        LONGS.set(bytes, size, (4L << 32) | (value & 0xFFFF_FFFFL));
        size += 8;
    }

    private void eight(long value) {
        INTS.set(bytes, size, 8);
        LONGS.set(bytes, size + 4, value);
        size += 12;
    }

    void slice(byte[] from, int start, int length) {
        room(4 + length);
        INTS.set(bytes, size, length);
        System.arraycopy(from, start, bytes, size + 4, length);
        size += 4 + length;
    }

    private void whole(byte[] value) {
        slice(value, 0, value.length);
    }

    void plain(PostgresStored type, @Nullable Object value) {
        if (value == null) {
            absent();
            return;
        }
        Wire wire = type.wire();
        switch (wire) {
            case BOOL -> packed(wire, (Boolean) value ? 1 : 0, 0);
            case INT2, INT4, INT8 -> packed(wire, (Long) value, 0);
            case FLOAT4, FLOAT8 -> packed(wire, Double.doubleToLongBits(((Number) value).doubleValue()), 0);
            case NUMERIC -> {
                if (value instanceof BigDecimal number
                        && number.precision() <= 18
                        && number.scale() >= 0
                        && number.scale() <= 18) {
                    packed(wire, number.scaleByPowerOfTen(number.scale()).longValue(), number.scale());
                } else {
                    whole(PostgresNumeric.bytes(value));
                }
            }
            case MONEY ->
                packed(
                        wire,
                        Values.decimal(value)
                                .movePointRight(type.type().scale())
                                .longValueExact(),
                        0);
            case TEXT, ENUM, BYTEA, CAST -> whole(Values.bytes(value));
            case UUID -> whole(HexFormat.of().parseHex(((String) value).replace("-", "")));
            // The reader gives 24:00 as the last nanosecond of the day.
            case TIME ->
                packed(
                        wire,
                        value.equals(LocalTime.MAX) ? Values.MICROS_PER_DAY : ((LocalTime) value).toNanoOfDay() / 1000,
                        0);
            case DATE, TIMESTAMP -> time(wire, Values.onTimeLine(value));
            case JSON -> whole(Values.bytes(value.toString()));
            // The first byte is the format's version.
            case JSONB -> whole(Values.bytes("\1" + value));
            case ARRAY, MATRIX, RECORD -> nested(type, value);
        }
    }

    private void time(Wire wire, Instant time) {
        room(12);
        boolean first = time.equals(Instant.MIN);
        boolean last = time.equals(Instant.MAX);
        long seconds = time.getEpochSecond() - EPOCH_DAYS * 86_400L;
        if (wire == Wire.DATE) {
            four(first ? Integer.MIN_VALUE : last ? Integer.MAX_VALUE : Math.toIntExact(seconds / 86_400));
        } else {
            eight(
                    first
                            ? Long.MIN_VALUE
                            : last
                                    ? Long.MAX_VALUE
                                    : Math.multiplyExact(seconds, Values.MICROS_PER_SECOND)
                                            + time.get(ChronoField.MICRO_OF_SECOND));
        }
    }

    private void nested(PostgresStored type, Object value) {
        int start = size;
        putInt(0);
        if (value instanceof Object[] fields) {
            putInt(fields.length);
            for (int i = 0; i < fields.length; i++) {
                putInt(type.children().get(i).oid());
                plain(type.children().get(i), fields[i]);
            }
        } else {
            List<Integer> shape = Objects.requireNonNullElse(PostgresLimit.shape(type, value), List.of());
            PostgresStored innermost = type;
            while (innermost.wire() == Wire.MATRIX) {
                innermost = innermost.children().get(0);
            }
            putInt(shape.size());
            // The server finds out for itself whether there are NULLs.
            putInt(0);
            putInt(innermost.children().get(0).oid());
            for (int length : shape) {
                putInt(length);
                putInt(1);
            }
            elements(type, (List<?>) value);
        }
        INTS.set(bytes, start, size - start - 4);
    }

    private void elements(PostgresStored type, List<?> items) {
        for (Object item : items) {
            if (type.wire() == Wire.MATRIX) {
                elements(type.children().get(0), (List<?>) item);
            } else {
                plain(type.children().get(0), item);
            }
        }
    }

    private void putInt(int value) {
        room(4);
        INTS.set(bytes, size, value);
        size += 4;
    }

    private void room(int more) {
        if (bytes.length - size < more) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), size + (size >> 1)));
        }
    }
}
