package dev.firth.rows.spool;

import com.dynatrace.hash4j.hashing.Hashing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;

/**
 * Brings together the values that have the same key, however many there are. They are spread over shelves by a hash,
 * and a shelf that is too large for memory is spread again. Several threads may add, and then several read.
 */
public final class Groups implements AutoCloseable {
    private static final int SHELVES = 64;
    private static final int BUFFER_BYTES = 128 << 10;
    private static final long MEMORY_BYTES = 48L << 20;
    /** What the JVM needs to hold one pair in a map, beyond its bytes. */
    private static final int OVERHEAD = 180;

    private final List<Shelf> shelves = new ArrayList<>();
    private final int depth;
    private final long memoryBytes;

    public Groups() {
        this(0, MEMORY_BYTES);
    }

    Groups(int depth, long memoryBytes) {
        this.depth = depth;
        this.memoryBytes = memoryBytes;
        for (int i = 0; i < SHELVES; i++) {
            shelves.add(new Shelf(BUFFER_BYTES));
        }
    }

    /** Some of the groups. It can be read again. */
    public interface Share {
        /** Gives each key once, with its values in the order in which they were added. */
        void forEach(BiConsumer<byte[], List<byte[]>> consumer);
    }

    public static long hash(byte[] key) {
        return Hashing.komihash5_0().hashBytesToLong(key);
    }

    public void add(byte[] key, byte[] value) {
        shelves.get((int) (hash(key) >>> (6 * depth)) & (SHELVES - 1)).add(key, value);
    }

    public boolean isEmpty() {
        return shelves.stream().allMatch(shelf -> shelf.count() == 0);
    }

    /** All groups, in shares that threads can read side by side. */
    public List<Share> shares() {
        List<Share> shares = new ArrayList<>();
        for (Shelf shelf : shelves) {
            if (shelf.count() > 0) {
                shares.add(consumer -> read(shelf, consumer));
            }
        }
        return shares;
    }

    @Override
    public void close() {
        shelves.forEach(Shelf::close);
    }

    private void read(Shelf shelf, BiConsumer<byte[], List<byte[]>> consumer) {
        // After a few rounds, what is still together has one key.
        if (depth < 3 && shelf.bytes() + shelf.count() * OVERHEAD > memoryBytes) {
            try (Groups finer = new Groups(depth + 1, memoryBytes)) {
                shelf.forEach(finer::add);
                finer.shares().forEach(share -> share.forEach(consumer));
            }
            return;
        }
        Map<ByteBuffer, List<byte[]>> groups = new LinkedHashMap<>();
        shelf.forEach((key, value) -> groups.computeIfAbsent(ByteBuffer.wrap(key), absent -> new ArrayList<>(1))
                .add(value));
        for (Map.Entry<ByteBuffer, List<byte[]>> group : groups.entrySet()) {
            byte[] key = new byte[group.getKey().remaining()];
            group.getKey().get(0, key);
            consumer.accept(key, group.getValue());
        }
    }
}
