package dev.firth.rows.files;

import dev.firth.rows.Vector;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Statistics;

/** One leaf's part of a row group: its finished pages, and the levels of the open one. Subclasses hold the values. */
abstract class Chunk {
    static final int DICTIONARY_ENTRIES = 1 << 16;
    /** After so many values, a dictionary in which nearly all were new is given up. */
    static final int TRIAL = 4096;

    private static final int PAGE_VALUES = 16_384;
    private static final int PAGE_BYTES = 1 << 20;

    final Leaf leaf;
    private final Levels definitions;
    private final Levels repetitions;
    private final List<PageCodec.Page> pages = new ArrayList<>();
    private long pageBytes;
    private long values;
    private long nulls;
    private int codedPages;

    Chunk(Leaf leaf) {
        this.leaf = leaf;
        this.definitions = new Levels(leaf.definition());
        this.repetitions = new Levels(leaf.repetition());
    }

    /** Adds a value that is not NULL, and no levels. */
    abstract void addValue(Object value);

    /** Adds rows of a column with their levels, if this is a form of vector that needs no objects. */
    abstract boolean addPacked(Vector vector, int[] rows, int from, int to);

    /** The most bytes that the open page's values take, with what they add to the dictionary. */
    abstract long openBytes();

    abstract long dictionaryBytes();

    abstract long bufferBytes();

    /** Writes the open page's values and forgets them. Returns whether they are codes. */
    abstract boolean drainValues(Bytes out);

    /** Returns the number of entries. */
    abstract int writeDictionary(Bytes out);

    abstract void addBounds(Statistics statistics);

    abstract Totals.Bounds bounds();

    final void add(Object value, int repetition) {
        addValue(value);
        definitions.add(leaf.definition(), 1);
        repetitions.add(repetition, 1);
    }

    final void addNull(int repetition, int definition) {
        definitions.add(definition, 1);
        repetitions.add(repetition, 1);
        nulls++;
    }

    /** The levels of rows that have a value, in a column that is not nested. */
    final void present(int count) {
        definitions.add(leaf.definition(), count);
        repetitions.add(0, count);
    }

    /** The levels of a row that has none. */
    final void absent() {
        if (leaf.definition() == 0) {
            throw FileErrors.required(leaf.label());
        }
        addNull(0, 0);
    }

    final boolean hasCodedPage() {
        return codedPages > 0;
    }

    final long nulls() {
        return nulls;
    }

    /** The most bytes that it would take in the file, beyond {@link Leaf#overhead}. */
    final long bound() {
        return pageBytes + PageCodec.bound(openBytes() + dictionaryBytes() + definitions.bound() + repetitions.bound());
    }

    final long held() {
        return pageBytes + bufferBytes() + definitions.held() + repetitions.held();
    }

    final boolean isPageFull() {
        return definitions.count() >= PAGE_VALUES || openBytes() >= PAGE_BYTES;
    }

    /** Only between rows. */
    final void endPage(PageCodec codec) throws IOException {
        int count = definitions.count();
        if (count == 0) {
            return;
        }
        Bytes body = codec.start();
        repetitions.drain(body);
        definitions.drain(body);
        boolean coded = drainValues(body);
        PageCodec.Page page = codec.finish(new PageHeader(PageType.DATA_PAGE, 0, 0)
                .setData_page_header(new DataPageHeader(
                        count, coded ? Encoding.RLE_DICTIONARY : Encoding.PLAIN, Encoding.RLE, Encoding.RLE)));
        pages.add(page);
        pageBytes += page.header().length + page.body().length;
        values += count;
        codedPages += coded ? 1 : 0;
    }

    final ColumnMetaData write(OutputStream out, long offset, PageCodec codec, CompressionCodec name)
            throws IOException {
        endPage(codec);
        ColumnMetaData about = new ColumnMetaData(
                leaf.physical(),
                new ArrayList<>(List.of(Encoding.RLE, Encoding.PLAIN)),
                leaf.names(),
                name,
                values,
                0,
                0,
                offset);
        if (codedPages > 0) {
            about.addToEncodings(Encoding.RLE_DICTIONARY);
            about.addToEncoding_stats(new PageEncodingStats(PageType.DICTIONARY_PAGE, Encoding.PLAIN, 1));
            about.addToEncoding_stats(new PageEncodingStats(PageType.DATA_PAGE, Encoding.RLE_DICTIONARY, codedPages));
        }
        if (codedPages < pages.size()) {
            about.addToEncoding_stats(
                    new PageEncodingStats(PageType.DATA_PAGE, Encoding.PLAIN, pages.size() - codedPages));
        }
        if (codedPages > 0) {
            int entries = writeDictionary(codec.start());
            PageCodec.Page page = codec.finish(new PageHeader(PageType.DICTIONARY_PAGE, 0, 0)
                    .setDictionary_page_header(new DictionaryPageHeader(entries, Encoding.PLAIN)));
            pages.add(0, page);
            about.setDictionary_page_offset(offset)
                    .setData_page_offset(offset + page.header().length + page.body().length);
        }
        long stored = 0;
        long plain = 0;
        for (PageCodec.Page page : pages) {
            out.write(page.header());
            out.write(page.body());
            stored += page.header().length + page.body().length;
            plain += page.plainBytes();
        }
        Statistics statistics = new Statistics().setNull_count(nulls);
        addBounds(statistics);
        return about.setTotal_compressed_size(stored)
                .setTotal_uncompressed_size(plain)
                .setStatistics(statistics);
    }

    static void writeCodes(int[] codes, int count, int entries, Bytes out) {
        int width = Runs.width(entries - 1);
        out.write(width);
        Runs.encode(codes, count, width, out);
    }

    /** Whether a dictionary makes a chunk's first page smaller. */
    static boolean pays(long dictionaryBytes, int entries, int count, long plainBytes) {
        return dictionaryBytes + (long) count * Runs.width(entries - 1) / 8 < plainBytes;
    }
}
