package dev.firth.overlay;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.UUID;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Stores Iceberg's single values, each with its kind, so that they come back as its reader gave them. */
final class Values {
    private enum Tag {
        NULL,
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        DECIMAL,
        TEXT,
        BYTES,
        IDENTIFIER
    }

    private static final List<Tag> TAGS = List.of(Tag.values());

    private Values() {}

    static void writeTuple(StructLike tuple, Encoder out) {
        out.number(tuple.size());
        for (int i = 0; i < tuple.size(); i++) {
            write(tuple.get(i, Object.class), out);
        }
    }

    static PartitionData readTuple(ByteBuffer in, PartitionData into) {
        int size = Encoder.readInt(in);
        for (int i = 0; i < size; i++) {
            into.set(i, read(in));
        }
        return into;
    }

    static void write(@Nullable Object value, Encoder out) {
        if (value == null) {
            tag(Tag.NULL, out);
        } else if (value instanceof Boolean flag) {
            tag(Tag.BOOLEAN, out).number(flag ? 1 : 0);
        } else if (value instanceof Integer number) {
            tag(Tag.INT, out).number(number);
        } else if (value instanceof Long number) {
            tag(Tag.LONG, out).number(number);
        } else if (value instanceof Float number) {
            tag(Tag.FLOAT, out).fixed32(Float.floatToRawIntBits(number));
        } else if (value instanceof Double number) {
            tag(Tag.DOUBLE, out).fixed64(Double.doubleToRawLongBits(number));
        } else if (value instanceof BigDecimal number) {
            tag(Tag.DECIMAL, out).bytes(number.unscaledValue().toByteArray()).number(number.scale());
        } else if (value instanceof CharSequence text) {
            tag(Tag.TEXT, out).text(text.toString());
        } else if (value instanceof ByteBuffer bytes) {
            tag(Tag.BYTES, out).bytes(bytes);
        } else if (value instanceof UUID id) {
            tag(Tag.IDENTIFIER, out).fixed64(id.getMostSignificantBits()).fixed64(id.getLeastSignificantBits());
        } else {
            throw new IllegalArgumentException(
                    "A partition value is a " + value.getClass().getName());
        }
    }

    static @Nullable Object read(ByteBuffer in) {
        return switch (TAGS.get(in.get())) {
            case NULL -> null;
            case BOOLEAN -> in.get() != 0;
            case INT -> Encoder.readInt(in);
            case LONG -> Encoder.readNumber(in);
            case FLOAT -> in.getFloat();
            case DOUBLE -> in.getDouble();
            case DECIMAL -> new BigDecimal(new BigInteger(Encoder.readBytes(in)), Encoder.readInt(in));
            case TEXT -> Encoder.readText(in);
            case BYTES -> ByteBuffer.wrap(Encoder.readBytes(in));
            case IDENTIFIER -> new UUID(in.getLong(), in.getLong());
        };
    }

    private static Encoder tag(Tag tag, Encoder out) {
        return out.number(TAGS.indexOf(tag));
    }
}
