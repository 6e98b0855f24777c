package dev.firth.formats.parquet;

import java.io.IOException;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk, for Parquet's own readers. Each has an array of its own, since values point into it. */
final class PageStream implements PageReader {
    private final ParquetFile file;
    private final ColumnMetaData chunk;
    private final ChunkPages pages;
    private @Nullable PageHeader ahead;
    private long valuesRead;

    PageStream(ParquetFile file, ColumnMetaData chunk, int window) {
        this.file = file;
        this.chunk = chunk;
        this.pages = new ChunkPages(file, chunk, window);
    }

    @Override
    public long getTotalValueCount() {
        return chunk.num_values;
    }

    @Override
    public @Nullable DictionaryPage readDictionaryPage() {
        try {
            PageHeader header = nextHeader();
            if (header.type != PageType.DICTIONARY_PAGE) {
                ahead = header;
                return null;
            }
            return new DictionaryPage(
                    BytesInput.from(content(header)),
                    header.dictionary_page_header.num_values,
                    encoding(header.dictionary_page_header.encoding));
        } catch (IOException e) {
            throw ParquetErrors.undecodable(file.location(), e);
        }
    }

    @Override
    public @Nullable DataPage readPage() {
        try {
            while (valuesRead < chunk.num_values) {
                PageHeader header = nextHeader();
                if (header.type == PageType.DATA_PAGE) {
                    return firstVersion(header.data_page_header, content(header));
                } else if (header.type == PageType.DATA_PAGE_V2) {
                    return secondVersion(header.data_page_header_v2, content(header));
                }
            }
            return null;
        } catch (IOException e) {
            throw ParquetErrors.undecodable(file.location(), e);
        }
    }

    static Encoding encoding(org.apache.parquet.format.Encoding encoding) {
        return Encoding.valueOf(encoding.name());
    }

    private DataPage firstVersion(DataPageHeader page, byte[] content) {
        valuesRead += page.num_values;
        return new DataPageV1(
                BytesInput.from(content),
                page.num_values,
                content.length,
                null,
                encoding(page.repetition_level_encoding),
                encoding(page.definition_level_encoding),
                encoding(page.encoding));
    }

    private DataPage secondVersion(DataPageHeaderV2 page, byte[] content) throws IOException {
        valuesRead += page.num_values;
        int levels = page.repetition_levels_byte_length + page.definition_levels_byte_length;
        DeltaEncodings.check(page.encoding, page.num_values, content, levels, content.length);
        return DataPageV2.uncompressed(
                page.num_rows,
                page.num_nulls,
                page.num_values,
                BytesInput.from(content, 0, page.repetition_levels_byte_length),
                BytesInput.from(content, page.repetition_levels_byte_length, page.definition_levels_byte_length),
                encoding(page.encoding),
                BytesInput.from(content, levels, content.length - levels),
                null);
    }

    private PageHeader nextHeader() throws IOException {
        PageHeader header = ahead == null ? pages.nextPage() : ahead;
        ahead = null;
        return header;
    }

    private byte[] content(PageHeader header) throws IOException {
        byte[] content = new byte[header.uncompressed_page_size];
        pages.expand(header, content);
        return content;
    }
}
