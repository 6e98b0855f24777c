package dev.firth.formats.parquet;

import dev.firth.storage.Location;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.zip.CRC32;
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
import org.apache.parquet.format.Util;
import org.jspecify.annotations.Nullable;

/** The pages of one column chunk, fetched a window at a time and checked against their checksums. */
final class PageStream implements PageReader {
    private static final int WINDOW = 2 << 20;

    private final ParquetFile file;
    private final ColumnMetaData chunk;
    private final Window input;
    private @Nullable PageHeader ahead;
    private long valuesRead;

    PageStream(ParquetFile file, ColumnMetaData chunk) {
        this.file = file;
        this.chunk = chunk;
        boolean dictionaryFirst = chunk.dictionary_page_offset > 0
                && (chunk.dictionary_page_offset < chunk.data_page_offset || chunk.data_page_offset == 0);
        long start = dictionaryFirst ? chunk.dictionary_page_offset : chunk.data_page_offset;
        this.input = new Window(start, start + chunk.total_compressed_size);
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
                    decompress(body(header), 0, header.uncompressed_page_size),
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
                byte[] body = body(header);
                if (header.type == PageType.DATA_PAGE) {
                    return firstVersion(header, body);
                } else if (header.type == PageType.DATA_PAGE_V2) {
                    return secondVersion(header, body);
                }
            }
            return null;
        } catch (IOException e) {
            throw ParquetErrors.undecodable(file.location(), e);
        }
    }

    private DataPage firstVersion(PageHeader header, byte[] body) throws IOException {
        DataPageHeader page = header.data_page_header;
        valuesRead += page.num_values;
        return new DataPageV1(
                decompress(body, 0, header.uncompressed_page_size),
                page.num_values,
                header.uncompressed_page_size,
                null,
                encoding(page.repetition_level_encoding),
                encoding(page.definition_level_encoding),
                encoding(page.encoding));
    }

    private DataPage secondVersion(PageHeader header, byte[] body) throws IOException {
        DataPageHeaderV2 page = header.data_page_header_v2;
        valuesRead += page.num_values;
        int levels = page.repetition_levels_byte_length + page.definition_levels_byte_length;
        return DataPageV2.uncompressed(
                page.num_rows,
                page.num_nulls,
                page.num_values,
                BytesInput.from(body, 0, page.repetition_levels_byte_length),
                BytesInput.from(body, page.repetition_levels_byte_length, page.definition_levels_byte_length),
                encoding(page.encoding),
                page.is_compressed
                        ? decompress(body, levels, header.uncompressed_page_size - levels)
                        : BytesInput.from(body, levels, body.length - levels),
                null);
    }

    private PageHeader nextHeader() throws IOException {
        PageHeader header = ahead == null ? Util.readPageHeader(input) : ahead;
        ahead = null;
        return header;
    }

    private byte[] body(PageHeader header) throws IOException {
        byte[] body = input.take(header.compressed_page_size);
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(body);
            if ((int) checksum.getValue() != header.crc) {
                throw ParquetErrors.corrupt(file.location(), "a page fails its checksum", null);
            }
        }
        return body;
    }

    private BytesInput decompress(byte[] body, int offset, int size) throws IOException {
        Location location = file.location();
        if (size < 0 || size > chunk.total_uncompressed_size) {
            throw ParquetErrors.corrupt(location, "a page claims " + size + " bytes", null);
        }
        return BytesInput.from(Codecs.decompress(location, chunk.codec, body, offset, body.length - offset, size));
    }

    private static Encoding encoding(org.apache.parquet.format.Encoding encoding) {
        return Encoding.valueOf(encoding.name());
    }

    private final class Window extends InputStream {
        private final long end;
        private byte[] bytes = new byte[0];
        private int used;
        private long next;

        Window(long start, long end) {
            this.next = start;
            this.end = end;
        }

        @Override
        public int read() throws EOFException {
            fill();
            return bytes[used++] & 0xFF;
        }

        @Override
        public int read(byte[] into, int offset, int length) throws EOFException {
            if (length == 0) {
                return 0;
            }
            fill();
            int count = Math.min(length, bytes.length - used);
            System.arraycopy(bytes, used, into, offset, count);
            used += count;
            return count;
        }

        byte[] take(int length) throws IOException {
            int buffered = bytes.length - used;
            if (length < 0 || length > buffered + (end - next)) {
                throw new EOFException("A page runs past its column");
            }
            if (length <= buffered) {
                used += length;
                return Arrays.copyOfRange(bytes, used - length, used);
            }
            byte[] taken = new byte[length];
            readNBytes(taken, 0, length);
            return taken;
        }

        private void fill() throws EOFException {
            if (used == bytes.length) {
                bytes = next < end ? file.read(next, (int) Math.min(WINDOW, end - next)) : new byte[0];
                used = 0;
                next += bytes.length;
                if (bytes.length == 0) {
                    throw new EOFException("A column ends early");
                }
            }
        }
    }
}
