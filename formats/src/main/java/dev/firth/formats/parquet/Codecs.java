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
    private Codecs() {}

    static byte[] decompress(Location file, CompressionCodec codec, byte[] input, int offset, int length, int size)
            throws IOException {
        byte[] output = new byte[size];
        if (size == 0) {
            return output;
        }
        long written = switch (codec) {
            case UNCOMPRESSED -> {
                System.arraycopy(input, offset, output, 0, length);
                yield length;
            }
            case SNAPPY -> new SnappyDecompressor().decompress(input, offset, length, output, 0, size);
            case ZSTD -> Zstd.decompressByteArray(output, 0, size, input, offset, length);
            case LZ4_RAW -> new Lz4Decompressor().decompress(input, offset, length, output, 0, size);
            case GZIP -> drain(new GZIPInputStream(new ByteArrayInputStream(input, offset, length)), output);
            case LZ4 ->
                drain(
                        new Lz4HadoopStreams(Math.max(size, length))
                                .createInputStream(new ByteArrayInputStream(input, offset, length)),
                        output);
            case LZO, BROTLI -> throw ParquetErrors.unsupported(file, codec + " compression");
        };
        if (written != size) {
            throw new IOException("A page has " + written + " bytes, not " + size);
        }
        return output;
    }

    private static int drain(InputStream stream, byte[] output) throws IOException {
        try (stream) {
            return stream.readNBytes(output, 0, output.length);
        }
    }
}
