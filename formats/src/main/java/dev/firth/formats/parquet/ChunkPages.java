package dev.firth.formats.parquet;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.CRC32;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** The stored pages of one column chunk, fetched a window at a time into one buffer and checked against their checksums. */
final class ChunkPages extends InputStream {
    private final ParquetFile file;
    private final ColumnMetaData chunk;
    private final long end;
    private final int window;
    private byte[] buffer = new byte[0];
    private int used;
    private int filled;
    private long next;
    private int body;
    private int bodyLength;

    /** The window is how many bytes to ask storage for at once. */
    ChunkPages(ParquetFile file, ColumnMetaData chunk, int window) {
        this.file = file;
        this.chunk = chunk;
        this.window = window;
        boolean dictionaryFirst = chunk.dictionary_page_offset > 0
                && (chunk.dictionary_page_offset < chunk.data_page_offset || chunk.data_page_offset == 0);
        this.next = dictionaryFirst ? chunk.dictionary_page_offset : chunk.data_page_offset;
        this.end = Math.min(next + chunk.total_compressed_size, file.size());
    }

    /** Moves to the next page. */
    PageHeader nextPage() throws IOException {
        PageHeader header = Util.readPageHeader(this);
        bodyLength = header.compressed_page_size;
        require(bodyLength);
        body = used;
        used += bodyLength;
        if (header.uncompressed_page_size < 0 || header.uncompressed_page_size > chunk.total_uncompressed_size) {
            throw ParquetErrors.corrupt(
                    file.location(), "a page claims " + header.uncompressed_page_size + " bytes", null);
        }
        if (header.isSetCrc()) {
            CRC32 checksum = new CRC32();
            checksum.update(buffer, body, bodyLength);
            if ((int) checksum.getValue() != header.crc) {
                throw ParquetErrors.corrupt(file.location(), "a page fails its checksum", null);
            }
        }
        return header;
    }

    /** Writes the present page, decompressed, to the start of an array that has room for it. */
    void expand(PageHeader header, byte[] into) throws IOException {
        int plain = 0;
        if (header.isSetData_page_header_v2()) {
            plain = header.data_page_header_v2.is_compressed
                    ? header.data_page_header_v2.repetition_levels_byte_length
                            + header.data_page_header_v2.definition_levels_byte_length
                    : header.uncompressed_page_size;
        }
        if (plain < 0 || plain > bodyLength || plain > header.uncompressed_page_size) {
            throw new IOException("A page is shorter than its levels");
        }
        System.arraycopy(buffer, body, into, 0, plain);
        Codecs.decompress(
                file.location(),
                chunk.codec,
                new Codecs.Range(buffer, body + plain, bodyLength - plain),
                new Codecs.Range(into, plain, header.uncompressed_page_size - plain));
    }

    @Override
    public int read() throws EOFException {
        require(1);
        return buffer[used++] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws EOFException {
        require(length);
        System.arraycopy(buffer, used, into, offset, length);
        used += length;
        return length;
    }

    private void require(int length) throws EOFException {
        int kept = filled - used;
        if (length >= 0 && length <= kept) {
            return;
        } else if (length < 0 || length - kept > end - next) {
            throw new EOFException("A page runs past its column");
        }
        int more = (int) Math.min(Math.max(window, length) - kept, end - next);
        byte[] room = kept + more > buffer.length
                ? new byte[(int) Math.min((kept + more) * 9L / 8, kept + end - next)]
                : buffer;
        System.arraycopy(buffer, used, room, 0, kept);
        buffer = room;
        used = 0;
        if (file.read(next, buffer, kept, more) != more) {
            throw new EOFException("A column ends early");
        }
        filled = kept + more;
        next += more;
    }
}
