package dev.firth.formats.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.column.values.delta.DeltaBinaryPackingValuesReader;
import org.apache.parquet.format.Encoding;

/** Checks the sizes in a delta-encoded page, for which Parquet's own readers allocate whatever they are told. */
final class DeltaEncodings {
    private static final int LARGEST_BLOCK = 1 << 20;
    /** Old writers let a page's first value share a prefix with the page before it. */
    private static final int LONGEST_CARRIED_PREFIX = 16 << 20;

    private DeltaEncodings() {}

    /** The range holds at most {@code count} values, in any encoding. */
    static void check(Encoding encoding, int count, byte[] page, int from, int to) throws IOException {
        if (from >= to || !encoding.name().startsWith("DELTA_")) {
            return;
        }
        ByteBufferInputStream content = ByteBufferInputStream.wrap(ByteBuffer.wrap(page, from, to - from));
        int values = header(content, count);
        if (encoding == Encoding.DELTA_BYTE_ARRAY) {
            DeltaBinaryPackingValuesReader prefixes = new DeltaBinaryPackingValuesReader();
            prefixes.initFromPage(count, content);
            for (int i = 0; i < values; i++) {
                if (prefixes.readInteger() > Math.max(to - from, LONGEST_CARRIED_PREFIX)) {
                    throw new IOException("A prefix is longer than its page");
                }
            }
            header(content, count);
        }
    }

    /** Returns the number of values, and leaves the stream where it was. */
    private static int header(ByteBufferInputStream content, int most) throws IOException {
        content.mark(content.available());
        int block = BytesUtils.readUnsignedVarInt(content);
        int miniblocks = BytesUtils.readUnsignedVarInt(content);
        int values = BytesUtils.readUnsignedVarInt(content);
        content.reset();
        if (block > LARGEST_BLOCK || miniblocks > block || values > most) {
            throw new IOException("Deltas have an impossible size");
        }
        return values;
    }
}
