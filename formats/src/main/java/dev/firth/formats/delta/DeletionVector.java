package dev.firth.formats.delta;

import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.LongConsumer;
import java.util.zip.CRC32;
import org.roaringbitmap.IntIterator;
import org.roaringbitmap.RoaringBitmap;

/** The deleted row positions of one data file, checked against the checksum and the count that the log gives. */
public final class DeletionVector {
    private static final int PORTABLE_MAGIC = 1681511377;
    private static final int NATIVE_MAGIC = 1681511376;

    /** The low 32 bits of the positions, by their high 32 bits. */
    private final NavigableMap<Integer, RoaringBitmap> buckets;

    private final boolean portable;

    private DeletionVector(NavigableMap<Integer, RoaringBitmap> buckets, boolean portable) {
        this.buckets = buckets;
        this.portable = portable;
    }

    /** Loads the vector that {@code version} of the table gives to the file {@code data}. */
    public static DeletionVector load(
            ObjectStore store, Location table, VectorDescriptor descriptor, Location data, long version) {
        String where = "in the log";
        try {
            byte[] bytes;
            if (descriptor.isInline()) {
                bytes = Base85Codec.decodeBytes(descriptor.pathOrInline(), descriptor.size());
            } else {
                FileVector stored = descriptor.toTree(table);
                where = stored.location().toString();
                bytes = unframe(read(store, stored, data, version), descriptor.size());
            }
            DeletionVector vector = decode(bytes);
            if (vector.cardinality() != descriptor.cardinality()) {
                throw new MalformedAction(
                        "it has " + vector.cardinality() + " rows, and the log says " + descriptor.cardinality());
            }
            return vector;
        } catch (FirthException e) {
            throw e;
        } catch (MalformedAction e) {
            throw DeltaErrors.vectorCorrupt(where, data, version, e.problem());
        } catch (IOException | RuntimeException e) {
            throw DeltaErrors.vectorCorrupt(where, data, version, "it does not decode");
        }
    }

    /** The vector of these positions, which it takes over. */
    public static DeletionVector of(RoaringBitmap positions) {
        positions.runOptimize();
        return new DeletionVector(new TreeMap<>(positions.isEmpty() ? Map.of() : Map.of(0, positions)), true);
    }

    /** False for one that is stored in Delta's older layout, which Iceberg does not read. */
    public boolean isPortable() {
        return portable;
    }

    public long cardinality() {
        long count = 0;
        for (RoaringBitmap bucket : buckets.values()) {
            count += bucket.getLongCardinality();
        }
        return count;
    }

    /** The highest position, or -1. */
    public long last() {
        Map.Entry<Integer, RoaringBitmap> last = buckets.lastEntry();
        return last == null ? -1 : position(last.getKey(), last.getValue().last());
    }

    public boolean containsAll(DeletionVector other) {
        for (Map.Entry<Integer, RoaringBitmap> bucket : other.buckets.entrySet()) {
            RoaringBitmap own = buckets.get(bucket.getKey());
            if (own == null || RoaringBitmap.andNotCardinality(bucket.getValue(), own) > 0) {
                return false;
            }
        }
        return true;
    }

    /** Passes the positions in ascending order. */
    public void forEach(LongConsumer action) {
        for (Map.Entry<Integer, RoaringBitmap> bucket : buckets.entrySet()) {
            for (IntIterator lows = bucket.getValue().getIntIterator(); lows.hasNext(); ) {
                action.accept(position(bucket.getKey(), lows.next()));
            }
        }
    }

    /** Length, magic, portable bitmap and checksum: a record of Delta's vector files, and also Iceberg's blob. */
    public byte[] toFramedBytes() {
        int size = Integer.BYTES + Long.BYTES;
        for (RoaringBitmap bucket : buckets.values()) {
            size += Integer.BYTES + bucket.serializedSizeInBytes();
        }
        ByteBuffer bytes = ByteBuffer.allocate(size + 2 * Integer.BYTES).putInt(size);
        bytes.order(ByteOrder.LITTLE_ENDIAN).putInt(PORTABLE_MAGIC).putLong(buckets.size());
        for (Map.Entry<Integer, RoaringBitmap> bucket : buckets.entrySet()) {
            bucket.getValue().serialize(bytes.putInt(bucket.getKey()));
        }
        return bytes.order(ByteOrder.BIG_ENDIAN)
                .putInt(checksum(bytes.array(), size))
                .array();
    }

    private static long position(int high, int low) {
        return (long) high << 32 | Integer.toUnsignedLong(low);
    }

    private static byte[] read(ObjectStore store, FileVector stored, Location data, long version) {
        try {
            return store.read(stored.location(), stored.offset(), stored.size());
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? DeltaErrors.vectorMissing(stored.location(), data, version, e) : e;
        }
    }

    private static byte[] unframe(byte[] framed, int size) {
        ByteBuffer bytes = ByteBuffer.wrap(framed);
        if (framed.length != size + 8 || bytes.getInt(0) != size) {
            throw new MalformedAction("its length is not the one that the log gives");
        } else if (bytes.getInt(size + Integer.BYTES) != checksum(framed, size)) {
            throw new MalformedAction("it fails its checksum");
        }
        return Arrays.copyOfRange(framed, Integer.BYTES, Integer.BYTES + size);
    }

    private static int checksum(byte[] framed, int size) {
        CRC32 checksum = new CRC32();
        checksum.update(framed, Integer.BYTES, size);
        return (int) checksum.getValue();
    }

    private static DeletionVector decode(byte[] encoded) throws IOException {
        ByteBuffer bytes = ByteBuffer.wrap(encoded).order(ByteOrder.LITTLE_ENDIAN);
        int magic = bytes.getInt();
        if (magic != PORTABLE_MAGIC && magic != NATIVE_MAGIC) {
            throw new MalformedAction("it has an unknown magic number");
        }
        NavigableMap<Integer, RoaringBitmap> buckets = new TreeMap<>();
        long count = magic == PORTABLE_MAGIC ? bytes.getLong() : bytes.getInt();
        for (int i = 0; i < count; i++) {
            // The portable layout puts a key before each bitmap; the older one puts a length, and skips no key.
            int prefix = bytes.getInt();
            RoaringBitmap bucket = new RoaringBitmap();
            bucket.deserialize(bytes);
            bytes.position(bytes.position() + (magic == PORTABLE_MAGIC ? bucket.serializedSizeInBytes() : prefix));
            int key = magic == PORTABLE_MAGIC ? prefix : i;
            if (key < 0) {
                throw new MalformedAction("it holds a negative position");
            } else if (!bucket.isEmpty()) {
                buckets.put(key, bucket);
            }
        }
        return new DeletionVector(buckets, magic == PORTABLE_MAGIC);
    }
}
