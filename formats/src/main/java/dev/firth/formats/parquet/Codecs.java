package dev.firth.formats.parquet;

import com.github.luben.zstd.Zstd;
import dev.firth.storage.Location;
import io.airlift.compress.lz4.Lz4Decompressor;
import io.airlift.compress.lz4.Lz4HadoopStreams;
import io.airlift.compress.snappy.SnappyDecompressor;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.GZIPInputStream;
import org.apache.parquet.format.CompressionCodec;

/** Decompresses Parquet pages without Hadoop's codec registry. */
final class Codecs {
    /** Loading a native library takes longer than all the pages of a small table do. */
    private static final int LARGE_PAGE = 64 << 10;

    private Codecs() {}

    /** A part of an array. */
    record Range(byte[] bytes, int offset, int length) {}

    /** Fills one range from the other. */
    static void decompress(Location file, CompressionCodec codec, Range from, Range to) throws IOException {
        byte[] input = from.bytes;
        int offset = from.offset;
        int length = from.length;
        byte[] output = to.bytes;
        int at = to.offset;
        int size = to.length;
        if (size == 0) {
            return;
        }
        long written = switch (codec) {
            case UNCOMPRESSED -> {
                System.arraycopy(input, offset, output, at, Math.min(length, size));
                yield length;
            }
            case SNAPPY ->
                size >= LARGE_PAGE && NativeSnappy.LOADED
                        ? NativeSnappy.decompress(input, offset, length, output, at, size)
                        : new SnappyDecompressor().decompress(input, offset, length, output, at, size);
            case ZSTD -> Zstd.decompressByteArray(output, at, size, input, offset, length);
            case LZ4_RAW -> new Lz4Decompressor().decompress(input, offset, length, output, at, size);
            case GZIP -> drain(new GZIPInputStream(new ByteArrayInputStream(input, offset, length), 1 << 16), to);
            case LZ4 ->
                drain(
                        new Lz4HadoopStreams(Math.max(size, length))
                                .createInputStream(new ByteArrayInputStream(input, offset, length)),
                        to);
            case LZO, BROTLI -> throw ParquetErrors.unsupported(file, codec + " compression");
        };
        if (written != size) {
            throw new IOException("A page has " + written + " bytes, not " + size);
        }
    }

    private static int drain(InputStream stream, Range to) throws IOException {
        try (stream) {
            return stream.readNBytes(to.bytes, to.offset, to.length);
        }
    }
}
