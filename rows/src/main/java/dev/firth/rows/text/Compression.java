package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateCompressorInputStream;
import org.apache.commons.compress.compressors.deflate.DeflateParameters;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;

/** Undoes a file's compression, which its first bytes tell better than its name: browsers unpack and keep the name. */
final class Compression {
    private static final int BUFFER = 1 << 16;
    private static final int PREVIEW = 4096;

    private Compression() {}

    /** The compression that the user has named, or else a file's name. Only none and deflate have no signature. */
    static @Nullable String named(String fileName, TextOptions options) {
        String option = options.get(Option.COMPRESSION);
        return option == null && fileName.toLowerCase(Locale.ROOT).endsWith(".deflate") ? "deflate" : option;
    }

    /** Whether a stream from {@link #open} gives the bytes as they are stored. */
    static boolean isPlain(InputStream opened) {
        return opened instanceof BufferedInputStream;
    }

    static InputStream open(InputStream stored, @Nullable String named) throws IOException {
        InputStream in = new BufferedInputStream(stored, BUFFER);
        if (TextOptions.NONE.equals(named)) {
            return in;
        }
        in.mark(16);
        String magic = new String(in.readNBytes(10), ISO_8859_1);
        in.reset();
        if (magic.startsWith("\u001f\u008b")) {
            // The JDK's own stream can stop between two members, if the next has not arrived yet.
            return GzipCompressorInputStream.builder()
                    .setInputStream(in)
                    .setDecompressConcatenated(true)
                    .get();
        } else if (magic.matches("(?s)BZh[1-9](1AY&SY|\u0017rE8P\u0090)")) {
            return new BZip2CompressorInputStream(in, true);
        } else if (magic.matches("(?s)(\\(\u00b5/\u00fd|[P-_]\\*M\u0018).*")) {
            return new ZstdInputStreamNoFinalizer(in);
        } else if (magic.length() > 1 && "deflate".equals(named)) {
            // Hadoop writes zlib's header, and .NET writes none.
            DeflateParameters parameters = new DeflateParameters();
            parameters.setWithZlibHeader(
                    (magic.charAt(0) & 0x8f) == 8 && (magic.charAt(0) << 8 | magic.charAt(1)) % 31 == 0);
            return new DeflateCompressorInputStream(in, parameters);
        }
        return in;
    }

    /** What can be unpacked from a file's first bytes, or those bytes if nothing can. */
    static byte[] preview(byte[] head) {
        ByteArrayOutputStream unpacked = new ByteArrayOutputStream();
        try (InputStream in = open(new ByteArrayInputStream(head), null)) {
            for (int next = in.read(); next >= 0 && unpacked.size() < PREVIEW; next = in.read()) {
                unpacked.write(next);
            }
        } catch (IOException e) {
            return unpacked.size() == 0 ? head : unpacked.toByteArray();
        }
        return unpacked.toByteArray();
    }
}
