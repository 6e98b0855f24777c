package dev.firth.rows.files;

import com.github.luben.zstd.Zstd;
import dev.firth.formats.parquet.NativeSnappy;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import io.airlift.compress.snappy.SnappyCompressor;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Locale;
import java.util.zip.CRC32;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.xerial.snappy.Snappy;

/** Compresses pages and gives them their headers, for one thread. */
final class PageCodec {
    /** Higher levels take twice the time, and gain little on pages that are already encoded. */
    private static final int ZSTD_LEVEL = 1;

    private final CompressionCodec codec;
    private final Bytes body = new Bytes();
    private final Bytes packed = new Bytes();

    /** A page as the file has it, and its length with the header if it were not compressed. */
    record Page(byte[] header, byte[] body, long plainBytes) {}

    PageCodec(CompressionCodec codec) {
        this.codec = codec;
    }

    static CompressionCodec named(String name) {
        return switch (name.toLowerCase(Locale.ROOT)) {
            case "none", "uncompressed" -> CompressionCodec.UNCOMPRESSED;
            case "snappy" -> CompressionCodec.SNAPPY;
            case "gzip" -> CompressionCodec.GZIP;
            case "zstd" -> CompressionCodec.ZSTD;
            default ->
                throw new FirthException(
                        ErrorCode.USAGE,
                        "Firth does not write Parquet with the compression " + name,
                        "Use none, snappy, gzip or zstd");
        };
    }

    /** The most that any codec makes of so many bytes, beyond a few for the page. */
    static long bound(long bytes) {
        return bytes + bytes / 6;
    }

    /** An empty buffer for the next page's content. */
    Bytes start() {
        body.resize(0);
        return body;
    }

    Page finish(PageHeader header) throws IOException {
        byte[] stored = compress();
        CRC32 crc = new CRC32();
        crc.update(stored);
        header.setUncompressed_page_size(body.size())
                .setCompressed_page_size(stored.length)
                .setCrc((int) crc.getValue());
        Bytes head = new Bytes();
        Util.writePageHeader(header, head);
        return new Page(head.copy(), stored, (long) head.size() + body.size());
    }

    private byte[] compress() throws IOException {
        if (codec == CompressionCodec.UNCOMPRESSED) {
            return body.copy();
        }
        int size = body.size();
        packed.resize(0);
        byte[] into = packed.reserve(bound(size) + 128);
        if (codec == CompressionCodec.GZIP) {
            try (OutputStream gzip = new GZIPOutputStream(packed, 1 << 14)) {
                gzip.write(body.array(), 0, size);
            }
        } else if (codec == CompressionCodec.ZSTD) {
            long length = Zstd.compressByteArray(into, 0, into.length, body.array(), 0, size, ZSTD_LEVEL);
            packed.resize((int) length);
        } else if (size > 4096 && NativeSnappy.LOADED) {
            packed.resize(Snappy.compress(body.array(), 0, size, into, 0));
        } else {
            packed.resize(new SnappyCompressor().compress(body.array(), 0, size, into, 0, into.length));
        }
        return packed.copy();
    }
}
