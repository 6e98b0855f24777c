package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.spool.RowCodec;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A row that waits, with the place that it was read from.
 *
 * @param tag its holder's own
 * @param count how many equal rows it stands for
 * @param file a number of {@link Places}
 * @param values as {@link RowCodec} wrote them
 */
record Held(int tag, int count, int file, long line, ByteBuffer values) {
    private static final int HEADER = 3 * Integer.BYTES + Long.BYTES;

    static Held of(int tag, int file, Batch batch, int row, byte[] values) {
        return new Held(
                tag, 1, file, batch.origin() == null ? 0 : batch.origin().line(row), ByteBuffer.wrap(values));
    }

    static Held parse(byte[] bytes) {
        ByteBuffer in = ByteBuffer.wrap(bytes);
        return new Held(in.getInt(), in.getInt(), in.getInt(), in.getLong(), in.slice());
    }

    byte[] toBytes() {
        return ByteBuffer.allocate(HEADER + values.remaining())
                .putInt(tag)
                .putInt(count)
                .putInt(file)
                .putLong(line)
                .put(values.duplicate())
                .array();
    }

    Held with(int otherTag, int otherCount, ByteBuffer otherValues) {
        return new Held(otherTag, otherCount, file, line, otherValues);
    }

    List<@Nullable Object> decode() {
        return RowCodec.decode(bytes(values));
    }

    static byte[] bytes(ByteBuffer buffer) {
        byte[] bytes = new byte[buffer.remaining()];
        buffer.duplicate().get(bytes);
        return bytes;
    }
}
