package dev.firth.rows.files;

import dev.firth.rows.Batch;
import dev.firth.rows.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.ColumnOrder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.TypeDefinedOrder;
import org.apache.parquet.format.Util;

/**
 * One Parquet file, with one row group in memory. Rows are weighed before they are written, and taken in steps, so that
 * neither a page, nor the memory, nor the file outgrows its limit within a batch.
 */
final class ParquetEncoder implements BatchEncoder {
    private static final byte[] MAGIC = {'P', 'A', 'R', '1'};
    private static final long GROUP_BYTES = 32L << 20;
    private static final int GROUP_ROWS = 1 << 20;
    private static final long STEP_BYTES = 4L << 20;

    private final ParquetSchema schema;
    private final CompressionCodec compression;
    private final OutputStream out;
    private final Chunk[] chunks;
    private final List<Totals> totals = new ArrayList<>();
    private final List<RowGroup> groups = new ArrayList<>();
    private final long groupOverhead;
    private PageCodec codec;
    private long footerBytes;
    private long position = MAGIC.length;
    private long rows;
    private int groupRows;
    private long[] weights = new long[0];

    ParquetEncoder(ParquetSchema schema, CompressionCodec compression, OutputStream out) throws IOException {
        this.schema = schema;
        this.compression = compression;
        this.out = out;
        codec = new PageCodec(compression);
        chunks = schema.leaves().stream().map(Leaf::chunk).toArray(Chunk[]::new);
        schema.leaves().forEach(leaf -> totals.add(new Totals(leaf)));
        groupOverhead = 64 + schema.leaves().stream().mapToLong(Leaf::overhead).sum();
        footerBytes = footer().size() + 16L;
        out.write(MAGIC);
    }

    @Override
    public int write(Batch batch, int[] chosen, int from, int to, long limit) throws IOException {
        weigh(batch, chosen, from, to);
        int at = from;
        while (at < to) {
            int end = fitting(at, to, limit);
            if (end == at && rows > 0) {
                end = settle(limit) ? fitting(at, to, limit) : at;
                if (end == at) {
                    break;
                }
            }
            end = Math.max(end, at + 1);
            add(batch, chosen, at, end);
            at = end;
        }
        return at;
    }

    @Override
    public long bytes() {
        long bytes = position + footerBytes + groupOverhead;
        for (Chunk chunk : chunks) {
            bytes += chunk.bound();
        }
        return bytes;
    }

    @Override
    public long held() {
        long bytes = 0;
        for (Chunk chunk : chunks) {
            bytes += chunk.held();
        }
        return bytes;
    }

    @Override
    public void flush() throws IOException {
        if (groupRows == 0) {
            return;
        }
        long start = position;
        long plain = 0;
        List<ColumnChunk> columns = new ArrayList<>();
        for (int i = 0; i < chunks.length; i++) {
            ColumnMetaData about = chunks[i].write(out, position, codec, compression);
            columns.add(new ColumnChunk(0).setMeta_data(about));
            position += about.getTotal_compressed_size();
            plain += about.getTotal_uncompressed_size();
            totals.get(i).add(chunks[i], about.getTotal_compressed_size());
            chunks[i] = chunks[i].leaf.chunk();
        }
        RowGroup group = new RowGroup(columns, plain, groupRows)
                .setFile_offset(start)
                .setTotal_compressed_size(position - start);
        groups.add(group);
        Bytes described = new Bytes();
        Util.writeFileMetaData(new FileMetaData(1, List.of(), rows, List.of(group)), described);
        footerBytes += described.size();
        groupRows = 0;
        codec = new PageCodec(compression);
    }

    @Override
    public FileFacts finish() throws IOException {
        flush();
        Bytes footer = footer();
        out.write(footer.array(), 0, footer.size());
        List<FileFacts.Leaf> leaves = new ArrayList<>();
        for (int i = 0; i < chunks.length; i++) {
            if (chunks[i].leaf.repetition() == 0 && chunks[i].leaf.ordered()) {
                leaves.add(totals.get(i).facts());
            }
        }
        return new FileFacts(
                rows,
                position + footer.size(),
                leaves,
                groups.stream().map(RowGroup::getFile_offset).toList());
    }

    private Bytes footer() throws IOException {
        FileMetaData about = new FileMetaData(1, schema.elements(), rows, groups)
                .setCreated_by("firth version 1 (build 1)")
                .setColumn_orders(Collections.nCopies(chunks.length, ColumnOrder.TYPE_ORDER(new TypeDefinedOrder())));
        Bytes footer = new Bytes();
        Util.writeFileMetaData(about, footer);
        footer.writeInt(footer.size());
        footer.write(MAGIC);
        return footer;
    }

    /** The end of the next step: as many rows as are sure to fit. */
    private int fitting(int from, int to, long limit) {
        long room = (limit - bytes()) / 7 * 6;
        long step = 0;
        int end = from;
        while (end < to && step < STEP_BYTES && step + weights[end] <= room) {
            step += weights[end++];
        }
        return end;
    }

    /** Compresses what waits, so that its size is known. Returns whether that leaves room worth filling. */
    private boolean settle(long limit) throws IOException {
        long dictionaries = 0;
        for (Chunk chunk : chunks) {
            chunk.endPage(codec);
            dictionaries += chunk.dictionaryBytes();
        }
        if (limit - bytes() < limit / 16 && dictionaries > limit / 4) {
            flush();
        }
        return limit - bytes() >= limit / 16;
    }

    private void add(Batch batch, int[] chosen, int from, int to) throws IOException {
        for (int column = 0; column < schema.columns().size(); column++) {
            Node node = schema.columns().get(column);
            Vector vector = batch.vectors().get(column);
            if (!node.isPrimitive() || !addPacked(chunks[node.first()], vector, chosen, from, to)) {
                for (int i = from; i < to; i++) {
                    node.add(chunks, vector.get(chosen[i]), 0);
                }
            }
            for (int leaf = node.first(); leaf < node.end(); leaf++) {
                if (chunks[leaf].isPageFull()) {
                    chunks[leaf].endPage(codec);
                }
            }
        }
        rows += to - from;
        groupRows += to - from;
        if (groupRows >= GROUP_ROWS || held() >= GROUP_BYTES) {
            flush();
        }
    }

    private static boolean addPacked(Chunk chunk, Vector vector, int[] chosen, int from, int to) {
        if (!(vector instanceof Vector.Coded coded)) {
            return chunk.addPacked(vector, chosen, from, to);
        }
        int[] entries = new int[to - from];
        for (int i = 0; i < entries.length; i++) {
            entries[i] = coded.codes()[chosen[from + i]];
        }
        return addPacked(chunk, coded.dictionary(), entries, 0, entries.length);
    }

    private void weigh(Batch batch, int[] chosen, int from, int to) {
        if (weights.length < to) {
            weights = new long[to];
        }
        long same = 0;
        for (Node node : schema.columns()) {
            same += node.isPrimitive() ? node.weigh(null) : 0;
        }
        Arrays.fill(weights, from, to, same);
        for (int column = 0; column < schema.columns().size(); column++) {
            Node node = schema.columns().get(column);
            Vector vector = batch.vectors().get(column);
            if (node.width() > 0) {
                continue;
            }
            if (vector instanceof Vector.Slices slices) {
                int[] lengths = slices.lengths();
                for (int i = from; i < to; i++) {
                    weights[i] += lengths[chosen[i]];
                }
            } else if (vector instanceof Vector.Coded coded && coded.dictionary() instanceof Vector.Slices slices) {
                for (int i = from; i < to; i++) {
                    weights[i] += slices.lengths()[coded.codes()[chosen[i]]];
                }
            } else {
                long counted = node.isPrimitive() ? node.weigh(null) : 0;
                for (int i = from; i < to; i++) {
                    weights[i] += node.weigh(vector.get(chosen[i])) - counted;
                }
            }
        }
    }
}
