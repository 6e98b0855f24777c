package dev.firth.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.RequiresPreviousReader;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** Decodes a page's values in bulk: the plain encoding here, and the rarer ones with Parquet's own readers. */
final class ValueDecoder {
    private final ColumnDescriptor column;
    private final PrimitiveTypeName type;
    private byte[] page = {};
    private int at;
    private int end;
    private @Nullable ValuesReader library;
    private byte[] gathered = {};

    ValueDecoder(ColumnDescriptor column) {
        this.column = column;
        this.type = column.getPrimitiveType().getPrimitiveTypeName();
    }

    boolean givesRanges() {
        return type == PrimitiveTypeName.BINARY
                || type == PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY
                || type == PrimitiveTypeName.INT96;
    }

    void start(Encoding encoding, int count, byte[] content, int from, int to) throws IOException {
        page = content;
        at = from;
        end = to;
        ValuesReader previous = library;
        library = null;
        if (encoding != Encoding.PLAIN || type == PrimitiveTypeName.BOOLEAN) {
            DeltaEncodings.check(encoding, count, content, from, to);
            library = PageStream.encoding(encoding).getValuesReader(column, ValuesType.VALUES);
            // The reader may keep values that point into its page, and the caller reuses this one.
            library.initFromPage(
                    count, ByteBufferInputStream.wrap(ByteBuffer.wrap(Arrays.copyOfRange(content, from, to))));
            if (library instanceof RequiresPreviousReader continuing && previous instanceof RequiresPreviousReader) {
                continuing.setPreviousReader(previous);
            }
        }
    }

    void read(LeafValues into, int count) throws IOException {
        if (library != null) {
            readWith(library, into, count);
            return;
        }
        into.bytes = page;
        switch (type) {
            case INT32 -> ints(into.longs(), take(count, Integer.BYTES), count);
            case FLOAT -> floats(into.longs(), take(count, Float.BYTES), count);
            case INT64, DOUBLE ->
                ByteBuffer.wrap(page, take(count, Long.BYTES), count * Long.BYTES)
                        .order(ByteOrder.LITTLE_ENDIAN)
                        .asLongBuffer()
                        .get(into.longs(), 0, count);
            case BINARY -> varying(into.starts(), into.lengths(), count);
            case FIXED_LEN_BYTE_ARRAY -> fixed(into, column.getPrimitiveType().getTypeLength(), count);
            case INT96 -> fixed(into, 12, count);
            case BOOLEAN -> throw new IllegalStateException();
        }
    }

    private int take(int count, int size) throws EOFException {
        if ((long) count * size > end - at) {
            throw new EOFException("A page has fewer values than it claims");
        }
        at += count * size;
        return at - count * size;
    }

    private void ints(long[] into, int from, int count) {
        byte[] content = page;
        for (int i = 0; i < count; i++) {
            into[i] = LittleEndian.intAt(content, from + Integer.BYTES * i);
        }
    }

    private void floats(long[] into, int from, int count) {
        for (int i = 0; i < count; i++) {
            into[i] =
                    Double.doubleToRawLongBits(Float.intBitsToFloat(LittleEndian.intAt(page, from + Float.BYTES * i)));
        }
    }

    private void varying(int[] starts, int[] lengths, int count) throws EOFException {
        byte[] content = page;
        int position = at;
        int limit = end;
        for (int i = 0; i < count; i++) {
            int length = LittleEndian.intAt(content, position);
            position += Integer.BYTES;
            if (length < 0 || length > limit - position) {
                throw new EOFException("A value runs past its page");
            }
            starts[i] = position;
            lengths[i] = length;
            position += length;
        }
        at = position;
    }

    private void fixed(LeafValues into, int size, int count) throws EOFException {
        int from = take(count, size);
        int[] starts = into.starts();
        for (int i = 0; i < count; i++) {
            starts[i] = from + i * size;
        }
        Arrays.fill(into.lengths(), 0, count, size);
    }

    private void readWith(ValuesReader reader, LeafValues into, int count) {
        if (!givesRanges()) {
            long[] longs = into.longs();
            for (int i = 0; i < count; i++) {
                longs[i] = switch (type) {
                    case BOOLEAN -> reader.readBoolean() ? 1 : 0;
                    case INT32 -> reader.readInteger();
                    case FLOAT -> Double.doubleToRawLongBits(reader.readFloat());
                    case DOUBLE -> Double.doubleToRawLongBits(reader.readDouble());
                    case INT64, BINARY, FIXED_LEN_BYTE_ARRAY, INT96 -> reader.readLong();
                };
            }
            return;
        }
        int size = 0;
        for (int i = 0; i < count; i++) {
            ByteBuffer value = reader.readBytes().toByteBuffer();
            int length = value.remaining();
            if (length > gathered.length - size) {
                gathered = Arrays.copyOf(gathered, Math.max(Math.addExact(size, length), 2 * gathered.length));
            }
            value.get(gathered, size, length);
            into.starts()[i] = size;
            into.lengths()[i] = length;
            size += length;
        }
        into.bytes = gathered;
    }
}
