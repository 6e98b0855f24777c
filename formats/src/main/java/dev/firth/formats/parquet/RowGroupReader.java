package dev.firth.formats.parquet;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.schema.MessageType;

/** One row group of a file. It holds nothing open, and each call reads anew. */
public final class RowGroupReader implements PageReadStore {
    /** What all the columns of a row group may buffer between them. */
    private static final int BUFFERED = 32 << 20;

    private final ParquetFile file;
    private final long rows;
    private final long firstRow;
    private final Map<List<String>, ColumnMetaData> chunks = new HashMap<>();
    private final int window;

    RowGroupReader(ParquetFile file, RowGroup group, long firstRow) {
        this.file = file;
        this.rows = group.num_rows;
        this.firstRow = firstRow;
        for (ColumnChunk chunk : group.columns) {
            if (chunk.meta_data != null) {
                chunks.putIfAbsent(chunk.meta_data.path_in_schema, chunk.meta_data);
            }
        }
        // A request to a bucket costs as much as megabytes do. On a disk, a window that stays in the cache is faster.
        int largest = file.location().isLocal() ? 256 << 10 : 8 << 20;
        this.window = Math.max(64 << 10, Math.min(largest, BUFFERED / Math.max(1, chunks.size())));
    }

    @Override
    public long getRowCount() {
        return rows;
    }

    /** The position of its first row in the file. */
    public long firstRow() {
        return firstRow;
    }

    /** Reads a primitive field that is in no list or map, in batches of up to {@code capacity} rows. */
    public LeafReader leaf(FileField leaf, int capacity) {
        ColumnMetaData chunk = chunk(leaf.path());
        if (chunk.num_values != rows) {
            throw ParquetErrors.corrupt(
                    file.location(), "the column " + leaf.name() + " has not one value a row", null);
        }
        return new LeafReader(file, file.column(leaf), chunk, window, capacity);
    }

    /** Gives one record a call, in the form that {@link ParquetFile#forEachRecord} describes. Only if there are rows. */
    public Supplier<Object[]> records(FileField projection) {
        RecordReader<Object[]> reader;
        try {
            reader = new ColumnIOFactory(file.createdBy().isEmpty() ? null : file.createdBy())
                    .getColumnIO((MessageType) projection.type())
                    .getRecordReader(this, new RecordBuilder(projection));
        } catch (RuntimeException e) {
            throw ParquetErrors.undecodable(file.location(), e);
        }
        return () -> {
            try {
                return reader.read();
            } catch (RuntimeException e) {
                throw ParquetErrors.undecodable(file.location(), e);
            }
        };
    }

    @Override
    public PageReader getPageReader(ColumnDescriptor column) {
        return new PageStream(file, chunk(Arrays.asList(column.getPath())), window);
    }

    ColumnMetaData chunk(List<String> path) {
        ColumnMetaData chunk = chunks.get(path);
        if (chunk == null) {
            throw ParquetErrors.corrupt(
                    file.location(), "a row group lacks the column " + String.join(".", path), null);
        }
        return chunk;
    }
}
