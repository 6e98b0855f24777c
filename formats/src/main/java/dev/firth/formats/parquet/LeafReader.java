package dev.firth.formats.parquet;

import dev.firth.storage.Location;
import java.io.IOException;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/**
 * Reads a leaf that is in no list or map, of one row group a batch at a time, making no object for a value. A batch never spans two
 * pages, so that its text can point into the page and it is either all codes or all values. For one thread.
 */
public final class LeafReader {
    private final Location file;
    private final ChunkPages pages;
    private final boolean optional;
    /** The definition level of a value that is not NULL. */
    private final int defined;

    private final ValueDecoder decoder;
    private final RunDecoder levels = new RunDecoder();
    private final RunDecoder runs = new RunDecoder();
    private final LeafValues values;
    private final int[] codes;
    private final boolean[] nulls;
    private byte[] page = {};
    private int leftInPage;
    private boolean coded;
    private boolean hasNulls;
    private @Nullable LeafValues dictionary;
    private int entries;

    LeafReader(ParquetFile file, ColumnDescriptor column, ColumnMetaData chunk, int window, int capacity) {
        this.file = file.location();
        this.pages = new ChunkPages(file, chunk, window);
        this.defined = column.getMaxDefinitionLevel();
        this.optional = defined > 0;
        this.decoder = new ValueDecoder(column);
        this.values = new LeafValues(decoder.givesRanges(), capacity);
        this.codes = new int[capacity];
        this.nulls = new boolean[capacity];
    }

    /** How many rows the next batch may have: at least one. Only while the row group has rows left. */
    public int available() {
        try {
            while (leftInPage == 0) {
                load(pages.nextPage());
            }
            return leftInPage;
        } catch (IOException | RuntimeException e) {
            throw ParquetErrors.undecodable(file, e);
        }
    }

    /** Reads the next batch, which the other methods then describe. */
    public void read(int count) {
        try {
            leftInPage -= count;
            int present = !optional || levels.skipIfAll(defined, count) ? count : readNulls(count);
            hasNulls = present < count;
            if (coded) {
                readCodes(present, count);
            } else {
                decoder.read(values, present);
                if (hasNulls) {
                    values.spread(nulls, present, count);
                }
            }
        } catch (IOException | RuntimeException e) {
            throw ParquetErrors.undecodable(file, e);
        }
    }

    /** The chunk's dictionary if the batch is {@link #codes}, and null if it is {@link #values}. */
    public @Nullable LeafValues dictionary() {
        return coded ? dictionary : null;
    }

    /** The size of the dictionary, with the null that is its last entry. */
    public int entries() {
        return entries + 1;
    }

    public int[] codes() {
        return codes;
    }

    public LeafValues values() {
        return values;
    }

    /** Null if no row is. */
    public boolean @Nullable [] nulls() {
        return hasNulls ? nulls : null;
    }

    private int readNulls(int count) throws IOException {
        levels.read(codes, count);
        int present = 0;
        for (int row = 0; row < count; row++) {
            nulls[row] = codes[row] != defined;
            present += nulls[row] ? 0 : 1;
        }
        return present;
    }

    private void readCodes(int present, int count) throws IOException {
        runs.read(codes, present);
        int last = entries - 1;
        int outside = 0;
        for (int i = 0; i < present; i++) {
            outside |= codes[i] | (last - codes[i]);
        }
        if (outside < 0) {
            throw new IOException("A code is not in its dictionary");
        }
        for (int row = count - 1, from = present; row >= from; row--) {
            codes[row] = nulls[row] ? entries : codes[--from];
        }
    }

    private void load(PageHeader header) throws IOException {
        int size = header.uncompressed_page_size;
        if (header.type == PageType.DICTIONARY_PAGE) {
            loadDictionary(header);
            return;
        } else if (header.type != PageType.DATA_PAGE && header.type != PageType.DATA_PAGE_V2) {
            return;
        }
        if (page.length - RunDecoder.PADDING < size) {
            page = new byte[Math.addExact(size, size / 8 + RunDecoder.PADDING)];
        }
        pages.expand(header, page);
        int from = 0;
        int to = 0;
        boolean first = header.type == PageType.DATA_PAGE;
        if (!first) {
            from = header.data_page_header_v2.repetition_levels_byte_length;
            to = from + header.data_page_header_v2.definition_levels_byte_length;
        } else if (optional && header.data_page_header.definition_level_encoding != Encoding.RLE) {
            throw ParquetErrors.unsupported(file, "levels in the obsolete BIT_PACKED encoding");
        } else if (optional) {
            from = Integer.BYTES;
            to = from + LittleEndian.intAt(page, 0);
        }
        leftInPage = first ? header.data_page_header.num_values : header.data_page_header_v2.num_values;
        if (leftInPage < 0 || to > size) {
            throw new IOException("A page has an impossible size");
        }
        levels.start(page, from, to, Integer.SIZE - Integer.numberOfLeadingZeros(Math.max(1, defined)));
        Encoding encoding = first ? header.data_page_header.encoding : header.data_page_header_v2.encoding;
        coded = encoding == Encoding.RLE_DICTIONARY || encoding == Encoding.PLAIN_DICTIONARY;
        if (!coded) {
            decoder.start(encoding, leftInPage, page, to, size);
        } else if (dictionary == null) {
            throw new IOException("A page has codes and no dictionary");
        } else {
            // A page of nulls alone may end before the width of its codes.
            runs.start(page, Math.min(to + 1, size), size, to < size ? page[to] & 0xFF : 0);
        }
    }

    private void loadDictionary(PageHeader header) throws IOException {
        int size = header.uncompressed_page_size;
        entries = header.dictionary_page_header.num_values;
        if (dictionary != null || entries < 0 || entries > 8L * size) {
            throw new IOException("A dictionary is repeated, or has an impossible size");
        }
        byte[] content = new byte[Math.addExact(size, RunDecoder.PADDING)];
        pages.expand(header, content);
        dictionary = new LeafValues(decoder.givesRanges(), entries + 1);
        decoder.start(Encoding.PLAIN, entries, content, 0, size);
        decoder.read(dictionary, entries);
        if (decoder.givesRanges()) {
            dictionary.lengths()[entries] = -1;
        }
    }
}
