package dev.firth.formats.parquet;

import java.io.IOException;
import org.xerial.snappy.Snappy;
import org.xerial.snappy.SnappyError;

/** Google's Snappy, which is about twice as fast as the one in Java, on the platforms where it loads. */
public final class NativeSnappy {
    public static final boolean LOADED = load();

    private NativeSnappy() {}

    static int decompress(byte[] input, int offset, int length, byte[] output, int at, int size) throws IOException {
        // The library trusts the caller to have room.
        int claimed = Snappy.uncompressedLength(input, offset, length);
        return claimed == size ? Snappy.uncompress(input, offset, length, output, at) : claimed;
    }

    private static boolean load() {
        try {
            return Snappy.maxCompressedLength(1) > 0;
        } catch (SnappyError | LinkageError unavailable) {
            return false;
        }
    }
}
