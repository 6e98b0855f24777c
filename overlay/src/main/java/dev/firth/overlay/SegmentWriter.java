package dev.firth.overlay;

import com.github.luben.zstd.Zstd;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ContentFileUtil;
import org.jspecify.annotations.Nullable;

/** Writes a manifest's live files as blocks, with one block in memory. The root is the blocks' heads in a row. */
final class SegmentWriter {
    private static final int MOST_ROWS = 4096;
    /** Files times columns, so that a wide table gets shorter blocks. */
    private static final int MOST_CELLS = 1 << 17;

    private static final int FASTEST = 1;

    private final SectionFile.Writer out;
    private final IntFunction<@Nullable Type> types;
    private final Encoder root = new Encoder();
    private final Encoder scratch = new Encoder();
    private final Encoder page = new Encoder();
    private final Encoder pageIndex = new Encoder();
    private final Encoder targets = new Encoder();
    private final Encoder tuples = new Encoder();
    private final Map<ByteBuffer, Integer> partitionNumbers = new LinkedHashMap<>();
    private final int[] partitions = new int[MOST_ROWS];
    private final Set<Integer> seen = new HashSet<>();
    private final Map<Integer, Sieve.Builder> sieves = new LinkedHashMap<>();
    private int rows;

    SegmentWriter(SectionFile.Writer out, IntFunction<@Nullable Type> types) {
        this.out = out;
        this.types = types;
    }

    void add(ContentFile<?> file) throws IOException {
        Entry.write(file, scratch);
        Statistics.write(file, scratch);
        page.bytes(scratch.take());
        Values.writeTuple(file.partition(), tuples);
        partitions[rows] =
                partitionNumbers.computeIfAbsent(ByteBuffer.wrap(tuples.take()), unseen -> partitionNumbers.size());
        if (file instanceof DeleteFile deletes) {
            String target = ContentFileUtil.referencedDataFileLocation(deletes);
            targets.fixed32(target == null ? Block.NO_TARGET : Block.target(target));
        } else if (file.recordCount() >= 0) {
            // Iceberg trusts no statistic of a file whose count is unknown.
            startSieves(file.lowerBounds());
            startSieves(file.nullValueCounts());
            sieves.values().forEach(sieve -> sieve.add(rows, file));
        }
        rows++;
        if (rows == MOST_ROWS || rows * sieves.size() >= MOST_CELLS) {
            endBlock();
        } else if (rows % Block.PAGE_ROWS == 0) {
            endPage();
        }
    }

    void finish() throws IOException {
        if (rows > 0) {
            endBlock();
        }
        out.finish(root.take());
    }

    private void startSieves(@Nullable Map<Integer, ?> statistics) {
        if (statistics == null) {
            return;
        }
        for (Integer id : statistics.keySet()) {
            Type type = seen.add(id) ? types.apply(id) : null;
            String family = type == null ? null : Keys.family(type);
            if (type != null && family != null) {
                sieves.put(id, new Sieve.Builder(id, type, family));
            }
        }
    }

    private void endPage() throws IOException {
        if (page.size() > 0) {
            pageIndex.fixed32(page.size());
            out.add(Zstd.compress(page.take(), FASTEST)).write(pageIndex);
        }
    }

    private void endBlock() throws IOException {
        endPage();
        Encoder head = new Encoder().number(rows);
        out.add(partitionRuns()).write(head);
        out.add(targets.take()).write(head);
        out.add(pageIndex.take()).write(head);
        for (Map.Entry<Integer, Sieve.Builder> sieve : sieves.entrySet()) {
            sieve.getValue().write(rows, out, scratch);
            head.number(sieve.getKey()).bytes(scratch.take());
        }
        root.bytes(head.take());
        rows = 0;
        partitionNumbers.clear();
        seen.clear();
        sieves.clear();
    }

    /** The distinct partitions, then runs of files as a partition's number and a length. */
    private byte[] partitionRuns() {
        scratch.number(partitionNumbers.size());
        partitionNumbers.keySet().forEach(scratch::raw);
        int start = 0;
        for (int row = 1; row <= rows; row++) {
            if (row == rows || partitions[row] != partitions[start]) {
                scratch.number(partitions[start]).number(row - start);
                start = row;
            }
        }
        return scratch.take();
    }
}
