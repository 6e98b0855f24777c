package dev.firth.parity;

import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A canonical row behind its key, so that sorting by bytes brings equal keys together: four bytes for the key's length,
 * the key, and the row. The length comes first so that 9 sorts before 10.
 */
record KeyedRow(byte[] bytes) {
    /** With no key, all rows have the same empty one. */
    static KeyedRow of(byte[] row, Projection projection) {
        int[] bounds = Decoder.split(
                row, 0, projection.key().isEmpty() ? 0 : projection.cells().size());
        int length = 0;
        for (int column : projection.key()) {
            length += bounds[column + 1] - bounds[column];
        }
        ByteBuffer record =
                ByteBuffer.allocate(Integer.BYTES + length + row.length).putInt(length);
        for (int column : projection.key()) {
            record.put(row, bounds[column], bounds[column + 1] - bounds[column]);
        }
        return new KeyedRow(record.put(row).array());
    }

    int rowStart() {
        return Integer.BYTES + ByteBuffer.wrap(bytes).getInt();
    }

    /** The end of what decides its place in a range: the key, or with none the whole row. */
    int orderEnd() {
        return rowStart() > Integer.BYTES ? rowStart() : bytes.length;
    }

    boolean hasKeyOf(byte @Nullable [] other) {
        int end = rowStart();
        return other != null && other.length >= end && Arrays.equals(bytes, 0, end, other, 0, end);
    }

    boolean hasNullKey(int columns) {
        int[] bounds = Decoder.split(bytes, Integer.BYTES, columns);
        for (int i = 0; i < columns; i++) {
            if (bytes[bounds[i]] == Encoder.NULL) {
                return true;
            }
        }
        return false;
    }

    /** Where each cell of the row starts, and where the last ends. */
    int[] cells(int count) {
        return Decoder.split(bytes, rowStart(), count);
    }

    /** A digest of the key, or of the row where there is none. */
    long identity() {
        MessageDigest md5 = Digests.md5();
        md5.update(bytes, 0, orderEnd());
        return Digests.hash(md5.digest());
    }
}
