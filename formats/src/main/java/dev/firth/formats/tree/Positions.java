package dev.firth.formats.tree;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Objects;
import org.apache.iceberg.ManifestBitmap;
import org.apache.iceberg.mumbling.MumblingBitmaps;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Rows of a leaf. One that was read keeps its bytes, and is decoded only if its rows are asked for. */
public final class Positions {
    static final Positions NONE = new Positions(new RoaringBitmap());

    private static final int DELTA_MAGIC = 1681511377;
    private static final int ROARING_COOKIE = 12346;

    private final byte @Nullable [] stored;
    private final long count;
    private volatile @Nullable RoaringBitmap rows;

    Positions(RoaringBitmap rows) {
        this.stored = null;
        this.count = rows.getLongCardinality();
        this.rows = rows;
    }

    /** Its first byte tells the kind. {@code count} is what the root says, if it does. */
    Positions(byte[] stored, @Nullable Long count) {
        this.stored = stored;
        // Mumbling's header has the count in three bytes after the version.
        long said = isMumbling(stored)
                ? ByteBuffer.wrap(stored).order(ByteOrder.LITTLE_ENDIAN).getInt() >>> Byte.SIZE
                : count == null ? 0 : count;
        this.count = said == 0 ? rows().getLongCardinality() : said;
    }

    public long count() {
        return count;
    }

    public boolean contains(int row) {
        return count > 0 && rows().contains(row);
    }

    /** Not to be changed. */
    RoaringBitmap rows() {
        RoaringBitmap known = rows;
        if (known == null) {
            known = decode(Objects.requireNonNull(stored));
            if (count != 0 && known.getLongCardinality() != count) {
                throw TreeErrors.badBitmap(
                        "has " + known.getLongCardinality() + " rows, where its count says " + count);
            }
            rows = known;
        }
        return known;
    }

    Positions or(Positions other) {
        return other.count == 0 ? this : new Positions(RoaringBitmap.or(rows(), other.rows()));
    }

    /** Null if there are none. */
    byte @Nullable [] encode(Dialect dialect) {
        if (count == 0) {
            return null;
        } else if (stored != null
                && (dialect == Dialect.ICEBERG ? isMumbling(stored) : stored[0] == (byte) DELTA_MAGIC)) {
            return stored;
        } else if (dialect == Dialect.ICEBERG) {
            return Mumbling.encode(rows());
        }
        RoaringBitmap compact = rows().clone();
        compact.runOptimize();
        ByteBuffer out =
                ByteBuffer.allocate(16 + compact.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        // One bucket of the portable 64-bit form, with the high bits 0.
        compact.serialize(out.putInt(DELTA_MAGIC).putLong(1).putInt(0));
        return out.array();
    }

    private static boolean isMumbling(byte[] bytes) {
        return bytes.length > 5
                && bytes[0] == Mumbling.VERSION
                && (bytes[1] | bytes[2] | bytes[3] | bytes[4] | bytes[5]) != 0;
    }

    /** The RFC names no framing, so Roaring is also read bare, in both widths. */
    private static RoaringBitmap decode(byte[] bytes) {
        RoaringBitmap rows = new RoaringBitmap();
        try {
            ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
            if (isMumbling(bytes)) {
                ManifestBitmap bitmap = MumblingBitmaps.read(ByteBuffer.wrap(bytes));
                for (int row = 0, end = Short.toUnsignedInt(in.getShort(4)) * Mumbling.CONTAINER; row < end; row++) {
                    if (bitmap.isSet(row)) {
                        rows.add(row);
                    }
                }
                return rows;
            } else if (bytes.length == 6 && bytes[0] == Mumbling.VERSION) {
                return rows;
            }
            if (in.getInt(0) == DELTA_MAGIC) {
                in.getInt();
            }
            if ((in.getShort(in.position()) | 1) != (ROARING_COOKIE | 1)) {
                long buckets = in.getLong();
                if (buckets == 0) {
                    return rows;
                } else if (buckets != 1 || in.getInt() != 0) {
                    throw new IOException("It has a position past any leaf's end");
                }
            }
            rows.deserialize(in.slice());
            return rows;
        } catch (IOException | RuntimeException e) {
            throw TreeErrors.badBitmap("is neither Mumbling nor Roaring");
        }
    }
}
