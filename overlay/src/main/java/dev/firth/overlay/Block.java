package dev.firth.overlay;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import org.apache.iceberg.PartitionData;
import org.apache.iceberg.StructLike;
import org.jspecify.annotations.Nullable;

/** Some consecutive files of a segment, as {@link SegmentWriter} laid them out. For one thread. */
final class Block {
    static final int PAGE_ROWS = 16;
    /** In place of a hash, for a delete file that may apply to many data files. */
    static final int NO_TARGET = 0;

    private final SectionFile file;
    private final int rows;
    private final SectionFile.Section partitions;
    private final SectionFile.Section targets;
    private final SectionFile.Section pageIndex;
    private final ByteBuffer sieves;
    private @Nullable ByteBuffer pages;
    private ByteBuffer page = ByteBuffer.allocate(0);
    private int nextRow = -1;

    Block(SectionFile file, ByteBuffer head) {
        this.file = file;
        this.rows = Encoder.readInt(head);
        this.partitions = SectionFile.Section.read(head);
        this.targets = SectionFile.Section.read(head);
        this.pageIndex = SectionFile.Section.read(head);
        this.sieves = head.slice();
    }

    /** The hash by which a delete file is found from the path of its one data file. */
    static int target(String path) {
        return path.hashCode() | Integer.MIN_VALUE;
    }

    SectionFile file() {
        return file;
    }

    int rows() {
        return rows;
    }

    @Nullable
    Sieve sieve(int column) {
        for (sieves.rewind(); sieves.hasRemaining(); Encoder.skipBytes(sieves)) {
            if (Encoder.readInt(sieves) == column) {
                return Sieve.read(ByteBuffer.wrap(Encoder.readBytes(sieves)));
            }
        }
        return null;
    }

    /** Clears the files whose partition fails a test. Each distinct partition is tested once. */
    void keepPartitions(PartitionData blank, Predicate<StructLike> test, BitSet kept) throws IOException {
        ByteBuffer in = file.read(partitions);
        PartitionData tuple = blank.copy();
        boolean[] passes = new boolean[Encoder.readInt(in)];
        for (int i = 0; i < passes.length; i++) {
            passes[i] = test.test(Values.readTuple(in, tuple));
        }
        BitSet passing = new BitSet(rows);
        for (int row = 0; in.hasRemaining(); ) {
            boolean passed = passes[Encoder.readInt(in)];
            int end = row + Encoder.readInt(in);
            if (passed) {
                passing.set(row, end);
            }
            row = end;
        }
        kept.and(passing);
    }

    /** Clears the delete files that are for one data file, unless its {@link #target} is wanted. */
    void keepTargets(IntPredicate wanted, BitSet kept) throws IOException {
        ByteBuffer in = file.read(targets);
        for (int row = 0; row < rows; row++) {
            int target = in.getInt();
            if (target != NO_TARGET && !wanted.test(target)) {
                kept.clear(row);
            }
        }
    }

    /** A file's {@link Entry} and then its {@link Statistics}. Rows are asked for in ascending order. */
    ByteBuffer row(int row) throws IOException {
        int number = row / PAGE_ROWS;
        if (nextRow <= number * PAGE_ROWS) {
            if (pages == null) {
                pages = file.read(pageIndex);
            }
            int length = pages.position(number * (Integer.BYTES + SectionFile.Section.BYTES))
                    .getInt();
            page = ByteBuffer.wrap(Zstd.decompress(file.bytes(SectionFile.Section.read(pages)), length));
            nextRow = number * PAGE_ROWS;
        }
        for (; nextRow < row; nextRow++) {
            Encoder.skipBytes(page);
        }
        nextRow++;
        return ByteBuffer.wrap(Encoder.readBytes(page));
    }
}
