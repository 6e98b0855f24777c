package dev.firth.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.roaringbitmap.RoaringBitmap;

class DeletionVectorTest {
    private static final List<Long> POSITIONS = List.of(3L, 0xFFFF_FFFFL, (2L << 32) + 7);

    @TempDir
    Path folder;

    @Test
    void theOlderLayoutIsReadWithPositionsBeyondThirtyTwoBits() {
        assertThat(positions(load(inline(3)))).isEqualTo(POSITIONS);
    }

    @Test
    void itIsWrittenInThePortableLayoutAndAnAbsentOffsetMeansTheFirstVector() throws IOException {
        byte[] framed = load(inline(3)).toFramedBytes();
        Path file = folder.resolve("a b.bin");
        Files.write(
                file,
                ByteBuffer.allocate(1 + framed.length).put((byte) 1).put(framed).array());

        DeletionVector vector = load(new VectorDescriptor("p", file.toUri().toString(), -1, framed.length - 8, 3));

        assertThat(ByteBuffer.wrap(framed).getInt(4)).isEqualTo(0xD1D33964);
        assertThat(positions(vector)).isEqualTo(POSITIONS);
    }

    @Test
    void aCountThatContradictsTheLogIsRefused() {
        assertThatThrownBy(() -> load(inline(4))).hasMessageContainingAll("Version 5", "3 rows, and the log says 4");
    }

    private DeletionVector load(VectorDescriptor descriptor) {
        Location table = Location.of(folder);
        return DeletionVector.load(Storage.local(), table, descriptor, table.resolve("data.parquet"), 5);
    }

    private static VectorDescriptor inline(long cardinality) {
        List<RoaringBitmap> buckets =
                List.of(RoaringBitmap.bitmapOf(3, -1), new RoaringBitmap(), RoaringBitmap.bitmapOf(7));
        int size = 8
                + buckets.stream()
                        .mapToInt(bucket -> 4 + bucket.serializedSizeInBytes())
                        .sum();
        ByteBuffer bytes = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
        bytes.putInt(1681511376).putInt(buckets.size());
        buckets.forEach(bucket -> bucket.serialize(bytes.putInt(bucket.serializedSizeInBytes())));
        return new VectorDescriptor("i", Base85Codec.encodeBytes(bytes.array()), -1, size, cardinality);
    }

    private static List<Long> positions(DeletionVector vector) {
        List<Long> positions = new ArrayList<>();
        vector.forEach(positions::add);
        return positions;
    }
}
