package dev.firth.formats.parquet;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ColumnReader;
import org.apache.parquet.column.impl.ColumnReaderImpl;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.KeyValue;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** One Parquet file with its footer read. It holds nothing open. */
public final class ParquetFile {
    private static final int TAIL = 64 * 1024;
    private static final int TRAILER = 8;

    private final ObjectStore store;
    private final Location location;
    private final long size;
    private final byte[] tail;
    private final FileMetaData footer;
    private final FileField root;
    private @Nullable List<RowGroupReader> groups;

    private ParquetFile(ObjectStore store, Location location, long size, byte[] tail) {
        this.store = store;
        this.location = location;
        this.size = size;
        this.tail = tail;
        String magic = tail.length < TRAILER + 4 ? "" : new String(tail, tail.length - 4, 4, StandardCharsets.US_ASCII);
        if (magic.equals("PARE")) {
            throw ParquetErrors.unsupported(location, "Parquet encryption");
        } else if (!magic.equals("PAR1")) {
            throw ParquetErrors.corrupt(location, "it does not end with a footer", null);
        }
        int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER);
        if (length < 0 || length > size - TRAILER) {
            throw ParquetErrors.corrupt(location, "its footer has an impossible length", null);
        }
        try {
            byte[] encoded = new byte[length];
            read(size - TRAILER - length, encoded, 0, length);
            this.footer = Util.readFileMetaData(new ByteArrayInputStream(encoded));
            this.root = FileField.of(FooterSchema.parse(footer.schema));
        } catch (IOException | RuntimeException e) {
            throw ParquetErrors.undecodable(location, e);
        }
    }

    /**
     * Reads the footer, usually with one request.
     *
     * @param expectedSize the size on record, which may be wrong; {@link #size()} tells the true one
     */
    public static ParquetFile open(ObjectStore store, Location location, long expectedSize) {
        return open(store, location, expectedSize, TAIL);
    }

    /** Keeps so many of the last bytes in memory. A file that is no longer than that takes one request in all. */
    public static ParquetFile open(ObjectStore store, Location location, long expectedSize, int kept) {
        long size = Math.max(expectedSize, 0);
        long start = Math.max(0, size - kept);
        // One byte too many is asked for, to notice a file that is longer than expected.
        byte[] tail = store.read(location, start, size - start + 1);
        if (tail.length != size - start) {
            ObjectInfo info = store.stat(location);
            size = info == null ? 0 : info.size();
            tail = store.read(location, Math.max(0, size - kept), ObjectStore.TO_END);
        }
        return new ParquetFile(store, location, size, tail);
    }

    public Location location() {
        return location;
    }

    public long size() {
        return size;
    }

    public FileField root() {
        return root;
    }

    /** The compressions of its columns, by Parquet's names. */
    public Set<String> codecs() {
        Set<String> codecs = new TreeSet<>();
        footer.row_groups.forEach(
                group -> group.columns.forEach(column -> codecs.add(String.valueOf(column.meta_data.codec))));
        return codecs;
    }

    public long rowCount() {
        long rows = 0;
        for (RowGroup group : footer.row_groups) {
            rows += group.num_rows;
        }
        return rows;
    }

    /** The row groups that have rows. */
    public synchronized List<RowGroupReader> rowGroups() {
        if (groups == null) {
            groups = new ArrayList<>();
            long first = 0;
            for (RowGroup group : footer.row_groups) {
                if (group.num_rows > 0) {
                    groups.add(new RowGroupReader(this, group, first));
                    first += group.num_rows;
                }
            }
        }
        return groups;
    }

    /** The writer's name and version, or an empty text. */
    public String createdBy() {
        return Objects.requireNonNullElse(footer.created_by, "");
    }

    /** A value of the footer's metadata; empty where the key has none, and null where the key is absent. */
    public @Nullable String property(String key) {
        if (footer.key_value_metadata != null) {
            for (KeyValue pair : footer.key_value_metadata) {
                if (pair.key.equals(key)) {
                    return Objects.requireNonNullElse(pair.value, "");
                }
            }
        }
        return null;
    }

    /** What the footer says of a leaf's values. */
    public LeafStatistics statistics(FileField leaf) {
        List<ColumnMetaData> chunks = new ArrayList<>();
        for (RowGroupReader group : rowGroups()) {
            chunks.add(group.chunk(leaf.path()));
        }
        return new LeafStatistics(chunks, createdBy());
    }

    /**
     * Passes each record, in file order, until the action returns false.
     *
     * <p>A struct is an {@code Object[]} in the order of the projection's children, a list is a {@code List}, a map is a
     * list of two-element arrays, a variant is an array of metadata and value, and a leaf is its physical value: a boxed
     * primitive or a {@code Binary}. Values stay valid after the call.
     *
     * @param projection {@link #root()}, whole or narrowed
     */
    public void forEachRecord(FileField projection, Predicate<Object[]> action) {
        for (RowGroupReader group : rowGroups()) {
            Supplier<Object[]> records = group.records(projection);
            for (long row = 0; row < group.getRowCount(); row++) {
                if (!action.test(records.get())) {
                    return;
                }
            }
        }
    }

    /** Whether any value of a leaf, at any depth, passes the test. Only that leaf is read. */
    public boolean anyValue(FileField leaf, Predicate<Object> test) {
        ColumnDescriptor column = column(leaf);
        boolean[] found = {false};
        PrimitiveConverter tester = RecordBuilder.leaf(value -> found[0] |= test.test(value));
        try {
            for (RowGroupReader group : rowGroups()) {
                PageReader pages = group.getPageReader(column);
                ColumnReader values = new ColumnReaderImpl(column, pages, tester, null);
                for (long i = 0; !found[0] && i < pages.getTotalValueCount(); i++) {
                    if (values.getCurrentDefinitionLevel() == column.getMaxDefinitionLevel()) {
                        values.writeCurrentValueToConverter();
                    }
                    values.consume();
                }
            }
        } catch (RuntimeException e) {
            throw ParquetErrors.undecodable(location, e);
        }
        return found[0];
    }

    ColumnDescriptor column(FileField leaf) {
        return ((MessageType) root.type()).getColumnDescription(leaf.path().toArray(new String[0]));
    }

    /** Returns how many bytes there were. */
    int read(long offset, byte[] into, int at, int length) {
        long inTail = offset - (size - tail.length);
        if (inTail >= 0 && inTail + length <= tail.length) {
            System.arraycopy(tail, (int) inTail, into, at, length);
            return length;
        }
        return store.read(location, offset, into, at, length);
    }
}
