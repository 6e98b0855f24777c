package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Turns the rows of a binary COPY into one batch. A column is packed unless a value of it, such as an infinity, cannot be. */
final class PostgresDecoder {
    private static final VarHandle SHORTS = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.BIG_ENDIAN);
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);
    private static final int MOST_BYTES = 4 << 20;
    private static final int PACKED_DIGITS = 18;

    /** How a column's values come. */
    enum Form {
        BOOL,
        INT2,
        INT4,
        INT8,
        FLOAT4,
        FLOAT8,
        DATE,
        TIME,
        TIMESTAMP,
        DECIMAL,
        BYTES,
        PADDED,
        UUID,
        /** A numeric that may not fit 64 bits. */
        NUMBER,
        /** As text, to be parsed. */
        SPELT;

        static Form of(SqlType type) {
            return switch (type.kind()) {
                case BOOLEAN -> BOOL;
                case INTEGER ->
                    type.type().precision() > 32 ? INT8 : type.type().precision() > 16 ? INT4 : INT2;
                case FLOAT -> FLOAT4;
                case DOUBLE -> FLOAT8;
                case DATE -> DATE;
                case TIME -> TIME;
                case TIMESTAMP, INSTANT -> TIMESTAMP;
                case DECIMAL ->
                    type.type().precision() > 0 && type.type().precision() <= PACKED_DIGITS ? DECIMAL : NUMBER;
                case STRING, BINARY ->
                    type.name().equals("bpchar") ? PADDED : type.name().equals("uuid") ? UUID : BYTES;
                case NULL, VARIANT, LIST, MAP, STRUCT, OTHER -> SPELT;
            };
        }
    }

    /** One column. It has the arrays that its form needs, and the others are empty. */
    private static final class Output {
        private final SqlColumn column;
        private final Form form;
        private final int scale;
        private final long[] longs;
        private final int[] starts;
        private final int[] lengths;
        private boolean @Nullable [] nulls;
        private @Nullable Object @Nullable [] objects;

        Output(SqlColumn column) {
            this.column = column;
            this.form = Form.of(column.type());
            this.scale = column.type().type().scale();
            boolean sliced = form == Form.BYTES || form == Form.PADDED || form == Form.UUID;
            boolean plain = form == Form.NUMBER || form == Form.SPELT;
            this.longs = new long[sliced || plain ? 0 : Batch.USUAL_SIZE];
            this.starts = new int[sliced ? Batch.USUAL_SIZE : 0];
            this.lengths = new int[starts.length];
            this.objects = plain ? new Object[Batch.USUAL_SIZE] : null;
        }

        void setObject(int row, Object value) {
            if (objects == null) {
                objects = new Object[Batch.USUAL_SIZE];
            }
            objects[row] = value;
        }

        void setNull(int row) {
            if (lengths.length > 0) {
                lengths[row] = -1;
            } else if (longs.length > 0) {
                if (nulls == null) {
                    nulls = new boolean[Batch.USUAL_SIZE];
                }
                nulls[row] = true;
            }
        }

        Vector vector(int rows, byte[] bytes) {
            ColumnType type = column.type().type();
            if (lengths.length > 0) {
                return new Vector.Slices(type, bytes, starts, lengths);
            }
            Vector packed = new Vector.Longs(type, longs, nulls);
            if (objects == null) {
                return packed;
            }
            for (int row = 0; row < rows && longs.length > 0; row++) {
                objects[row] = objects[row] == null ? packed.get(row) : objects[row];
            }
            return new Vector.Plain(objects);
        }
    }

    private final Output[] outputs;
    private byte[] bytes;
    private int used;
    private int rows;
    private long received;

    /** {@code before} is the last batch's decoder, whose text tells how much room to make. */
    PostgresDecoder(List<SqlColumn> columns, @Nullable PostgresDecoder before) {
        this.outputs = columns.stream().map(Output::new).toArray(Output[]::new);
        this.bytes = new byte[before == null ? 1 << 12 : Math.min(MOST_BYTES, before.used + (before.used >> 3))];
    }

    boolean isFull() {
        return rows == Batch.USUAL_SIZE || received >= MOST_BYTES;
    }

    Batch batch() {
        return new Batch(
                rows,
                Arrays.stream(outputs).map(output -> output.vector(rows, bytes)).toList(),
                null);
    }

    /** Takes a row from its count of fields on, or the mark that ends the rows. */
    void add(byte[] message, int start) {
        if ((short) SHORTS.get(message, start) < 0) {
            return;
        }
        int at = start + 2;
        for (Output output : outputs) {
            int length = (int) INTS.get(message, at);
            at += 4;
            if (length < 0) {
                output.setNull(rows);
            } else {
                value(output, message, at, length);
                at += length;
            }
        }
        rows++;
        received += message.length;
    }

    private void value(Output out, byte[] in, int at, int length) {
        switch (out.form) {
            case BOOL -> out.longs[rows] = in[at];
            case INT2 -> out.longs[rows] = (short) SHORTS.get(in, at);
            case INT4 -> out.longs[rows] = (int) INTS.get(in, at);
            case INT8 -> out.longs[rows] = (long) LONGS.get(in, at);
            case FLOAT4 -> out.longs[rows] = Double.doubleToLongBits(Float.intBitsToFloat((int) INTS.get(in, at)));
            case FLOAT8 -> out.longs[rows] = Double.doubleToLongBits(Double.longBitsToDouble((long) LONGS.get(in, at)));
            case DATE -> date(out, (int) INTS.get(in, at));
            case TIME -> time(out, (long) LONGS.get(in, at));
            case TIMESTAMP -> timestamp(out, (long) LONGS.get(in, at));
            case DECIMAL -> {
                out.longs[rows] = PostgresNumeric.unscaled(in, at, out.scale);
                if (out.longs[rows] == PostgresNumeric.NOT_PACKED) {
                    out.setObject(rows, PostgresNumeric.read(in, at));
                }
            }
            case BYTES -> slice(out, in, at, length);
            case PADDED -> {
                int kept = length;
                while (kept > 0 && in[at + kept - 1] == ' ') {
                    kept--;
                }
                slice(out, in, at, kept);
            }
            case UUID -> uuid(out, in, at);
            case NUMBER -> out.setObject(rows, PostgresNumeric.read(in, at));
            case SPELT -> parse(out, new String(in, at, length, UTF_8));
        }
    }

    private void uuid(Output out, byte[] in, int at) {
        byte[] text = new java.util.UUID((long) LONGS.get(in, at), (long) LONGS.get(in, at + 8))
                .toString()
                .getBytes(UTF_8);
        slice(out, text, 0, text.length);
    }

    private void parse(Output out, String text) {
        try {
            out.setObject(rows, PostgresValues.parse(text, out.column.type()));
        } catch (UnreadableValue e) {
            throw DatabaseErrors.unreadableValue(out.column.name(), e);
        }
    }

    private void date(Output out, int days) {
        if (days == Integer.MIN_VALUE || days == Integer.MAX_VALUE) {
            out.setObject(rows, days < 0 ? LocalDate.MIN : LocalDate.MAX);
        } else {
            out.longs[rows] = (long) days + PostgresEncoder.EPOCH_DAYS;
        }
    }

    private void time(Output out, long micros) {
        if (micros == Values.MICROS_PER_DAY) {
            out.setObject(rows, LocalTime.MAX);
        } else {
            out.longs[rows] = micros;
        }
    }

    /** PostgreSQL's last thirty years do not fit 64 bits when counted from 1970. */
    private void timestamp(Output out, long micros) {
        if (micros != Long.MIN_VALUE && micros < Long.MAX_VALUE - PostgresEncoder.EPOCH_MICROS) {
            out.longs[rows] = micros + PostgresEncoder.EPOCH_MICROS;
            return;
        }
        boolean local = out.column.type().kind() == Kind.TIMESTAMP;
        if (micros == Long.MIN_VALUE) {
            out.setObject(rows, local ? LocalDateTime.MIN : Instant.MIN);
        } else if (micros == Long.MAX_VALUE) {
            out.setObject(rows, local ? LocalDateTime.MAX : Instant.MAX);
        } else {
            Instant instant = Values.instant(micros).plus(Duration.ofDays(PostgresEncoder.EPOCH_DAYS));
            out.setObject(rows, local ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC) : instant);
        }
    }

    private void slice(Output out, byte[] in, int at, int length) {
        if (bytes.length - used < length) {
            bytes = Arrays.copyOf(bytes, Math.max(used + length, 2 * used));
        }
        System.arraycopy(in, at, bytes, used, length);
        out.starts[rows] = used;
        out.lengths[rows] = length;
        used += length;
    }
}
