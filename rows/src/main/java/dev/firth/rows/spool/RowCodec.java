package dev.firth.rows.spool;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Batch;
import dev.firth.rows.Variant;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Values as bytes and back, for one thread. Equal values of one kind have equal bytes, whatever a decimal's scale or the
 * order of a variant's keys, so the bytes can be a key. Floats go by their bits.
 */
public final class RowCodec {
    private enum Tag {
        NULL,
        FALSE,
        TRUE,
        LONG,
        DECIMAL,
        FLOAT,
        DOUBLE,
        STRING,
        BYTES,
        DATE,
        TIME,
        TIMESTAMP,
        INSTANT,
        VARIANT,
        LIST,
        ARRAY,
        OBJECT
    }

    private static final Tag[] TAGS = Tag.values();

    private byte[] bytes = new byte[256];
    private int length;

    /** The values of some columns in a row. */
    public byte[] encode(Batch batch, int row, List<Integer> columns) {
        for (int i = 0; i < columns.size(); i++) {
            add(batch.get(row, columns.get(i)));
        }
        return take();
    }

    /** Adds a value to those that {@link #take} will give. */
    public RowCodec add(@Nullable Object value) {
        if (value == null) {
            tag(Tag.NULL);
        } else if (value instanceof Long whole) {
            tag(Tag.LONG).number(whole);
        } else if (value instanceof String text) {
            tag(Tag.STRING).bytes(text.getBytes(UTF_8));
        } else if (value instanceof BigDecimal decimal) {
            BigDecimal plain = decimal.stripTrailingZeros();
            tag(Tag.DECIMAL).number(plain.scale()).bytes(plain.unscaledValue().toByteArray());
        } else if (value instanceof Boolean truth) {
            tag(truth ? Tag.TRUE : Tag.FALSE);
        } else if (value instanceof Double number) {
            tag(Tag.DOUBLE).number(Long.reverseBytes(Double.doubleToLongBits(number)));
        } else if (value instanceof Float number) {
            tag(Tag.FLOAT).number(Float.floatToIntBits(number));
        } else if (value instanceof byte[] binary) {
            tag(Tag.BYTES).bytes(binary);
        } else if (value instanceof Temporal time) {
            addTime(time);
        } else {
            addNested(value);
        }
        return this;
    }

    public byte[] take() {
        byte[] taken = Arrays.copyOf(bytes, length);
        length = 0;
        return taken;
    }

    /** Every value in the bytes. A decimal comes with no trailing zeros: {@link Values#rescaled} puts them back. */
    public static List<@Nullable Object> decode(byte[] encoded) {
        List<@Nullable Object> values = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(encoded); in.hasRemaining(); ) {
            values.add(read(in));
        }
        return values;
    }

    private void addTime(Temporal value) {
        if (value instanceof LocalDate date) {
            tag(Tag.DATE).number(date.toEpochDay());
        } else if (value instanceof LocalTime time) {
            tag(Tag.TIME).number(time.toNanoOfDay());
        } else if (value instanceof LocalDateTime time) {
            tag(Tag.TIMESTAMP).number(time.toEpochSecond(ZoneOffset.UTC)).number(time.get(ChronoField.NANO_OF_SECOND));
        } else {
            Instant instant = (Instant) value;
            tag(Tag.INSTANT).number(instant.getEpochSecond()).number(instant.getNano());
        }
    }

    private void addNested(Object value) {
        if (value instanceof Variant variant) {
            tag(Tag.VARIANT).add(variant.json());
        } else if (value instanceof Map<?, ?> object) {
            tag(Tag.OBJECT).number(object.size());
            new TreeMap<Object, @Nullable Object>(object).forEach((key, item) -> add(key).add(item));
        } else {
            List<?> items = value instanceof Object[] fields ? Arrays.asList(fields) : (List<?>) value;
            tag(value instanceof List ? Tag.LIST : Tag.ARRAY).number(items.size());
            items.forEach(this::add);
        }
    }

    private RowCodec tag(Tag tag) {
        @SuppressWarnings("EnumOrdinal") // The bytes do not outlive the run.
        int code = tag.ordinal();
        return number(code);
    }

    private RowCodec number(long value) {
        reserve(10);
        long rest = (value << 1) ^ (value >> 63);
        for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
            bytes[length++] = (byte) (rest | 0x80);
        }
        bytes[length++] = (byte) rest;
        return this;
    }

    private void bytes(byte[] value) {
        number(value.length).reserve(value.length);
        System.arraycopy(value, 0, bytes, length, value.length);
        length += value.length;
    }

    private void reserve(int more) {
        if (bytes.length - length < more) {
            bytes = Arrays.copyOf(bytes, Math.max(length + more, bytes.length * 2));
        }
    }

    private static @Nullable Object read(ByteBuffer in) {
        return switch (TAGS[(int) readNumber(in)]) {
            case NULL -> null;
            case FALSE -> false;
            case TRUE -> true;
            case LONG -> readNumber(in);
            case DECIMAL -> {
                int scale = (int) readNumber(in);
                BigDecimal decimal = new BigDecimal(new BigInteger(readBytes(in)), scale);
                yield scale < 0 && scale > -40 ? decimal.setScale(0) : decimal;
            }
            case FLOAT -> Float.intBitsToFloat((int) readNumber(in));
            case DOUBLE -> Double.longBitsToDouble(Long.reverseBytes(readNumber(in)));
            case STRING -> new String(readBytes(in), UTF_8);
            case BYTES -> readBytes(in);
            case DATE -> LocalDate.ofEpochDay(readNumber(in));
            case TIME -> LocalTime.ofNanoOfDay(readNumber(in));
            case TIMESTAMP -> LocalDateTime.ofEpochSecond(readNumber(in), (int) readNumber(in), ZoneOffset.UTC);
            case INSTANT -> Instant.ofEpochSecond(readNumber(in), readNumber(in));
            case VARIANT -> new Variant(read(in));
            case LIST -> readList(in);
            case ARRAY -> readList(in).toArray();
            case OBJECT -> {
                Map<String, @Nullable Object> object = new LinkedHashMap<>();
                for (long left = readNumber(in); left > 0; left--) {
                    object.put(String.valueOf(read(in)), read(in));
                }
                yield object;
            }
        };
    }

    private static List<@Nullable Object> readList(ByteBuffer in) {
        List<@Nullable Object> items = new ArrayList<>();
        for (long left = readNumber(in); left > 0; left--) {
            items.add(read(in));
        }
        return items;
    }

    private static byte[] readBytes(ByteBuffer in) {
        byte[] value = new byte[(int) readNumber(in)];
        in.get(value);
        return value;
    }

    private static long readNumber(ByteBuffer in) {
        long value = 0;
        for (int shift = 0; ; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7FL) << shift;
            if (next >= 0) {
                return (value >>> 1) ^ -(value & 1);
            }
        }
    }
}
