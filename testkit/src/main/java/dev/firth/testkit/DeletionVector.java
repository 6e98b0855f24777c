package dev.firth.testkit;

import dev.firth.testkit.WriteOptions.VectorStorage;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * A written deletion vector.
 *
 * @param file where it lies under the table's root, or null if it is inline
 */
record DeletionVector(
        String storageType,
        String pathOrInline,
        @Nullable Integer offset,
        int size,
        Set<Integer> positions,
        @Nullable String file) {
    private static final int MAGIC = 1681511377;
    private static final String Z85 =
            "0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ.-:+=^!/*?&<>()[]{}@%$#";

    /** Writes one vector for each set of positions, all in one file unless they are inline. */
    static List<DeletionVector> write(Path root, VectorStorage storage, List<Set<Integer>> deleted) {
        UUID id = UUID.randomUUID();
        String prefix = storage == VectorStorage.PREFIXED ? "dv" : "";
        String name = (prefix.isEmpty() ? "" : prefix + "/") + "deletion_vector_" + id + ".bin";
        Path file = root.resolve(name);
        String encodedId = z85(ByteBuffer.allocate(16)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .array());
        ByteArrayOutputStream content = new ByteArrayOutputStream();
        content.write(1);
        List<DeletionVector> vectors = new ArrayList<>();
        for (Set<Integer> positions : deleted) {
            byte[] bitmap = bitmap(positions);
            vectors.add(
                    switch (storage) {
                        case INLINE -> new DeletionVector("i", z85(bitmap), null, bitmap.length, positions, null);
                        case ABSOLUTE ->
                            new DeletionVector(
                                    "p",
                                    "file:" + Partitions.encodePath(file.toString()),
                                    content.size(),
                                    bitmap.length,
                                    positions,
                                    name);
                        case RELATIVE, PREFIXED ->
                            new DeletionVector("u", prefix + encodedId, content.size(), bitmap.length, positions, name);
                    });
            CRC32 checksum = new CRC32();
            checksum.update(bitmap);
            content.writeBytes(ByteBuffer.allocate(bitmap.length + 8)
                    .putInt(bitmap.length)
                    .put(bitmap)
                    .putInt((int) checksum.getValue())
                    .array());
        }
        if (storage != VectorStorage.INLINE && !deleted.isEmpty()) {
            Disk.publish(file, hidden -> Disk.unchecked(() -> Files.write(hidden, content.toByteArray())));
        }
        return vectors;
    }

    /** The protocol's {@code uniqueId}. */
    String id() {
        return storageType + pathOrInline + (offset == null ? "" : "@" + offset);
    }

    Map<String, Object> descriptor() {
        return Json.object(
                "storageType",
                storageType,
                "pathOrInlineDv",
                pathOrInline,
                "offset",
                offset,
                "sizeInBytes",
                size,
                "cardinality",
                positions.size());
    }

    private static byte[] bitmap(Set<Integer> positions) {
        RoaringBitmap low = new RoaringBitmap();
        positions.forEach(low::add);
        low.runOptimize();
        ByteBuffer bytes = ByteBuffer.allocate(16 + low.serializedSizeInBytes()).order(ByteOrder.LITTLE_ENDIAN);
        // One 32-bit bitmap, for the positions whose high half is 0.
        bytes.putInt(MAGIC).putLong(1).putInt(0);
        low.serialize(bytes);
        return bytes.array();
    }

    private static String z85(byte[] bytes) {
        ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(bytes, (bytes.length + 3) / 4 * 4));
        StringBuilder text = new StringBuilder();
        while (padded.hasRemaining()) {
            long word = Integer.toUnsignedLong(padded.getInt());
            for (long unit = 85L * 85 * 85 * 85; unit > 0; unit /= 85) {
                text.append(Z85.charAt((int) (word / unit % 85)));
            }
        }
        return text.toString();
    }
}
