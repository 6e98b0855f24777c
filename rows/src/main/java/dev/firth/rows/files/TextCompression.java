package dev.firth.rows.files;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.github.luben.zstd.ZstdOutputStreamNoFinalizer;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.Locale;
import java.util.zip.Deflater;
import java.util.zip.DeflaterOutputStream;
import java.util.zip.GZIPOutputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;

/** How a text file is compressed. Deflate has zlib's header, as Hadoop expects. */
enum TextCompression {
    NONE(""),
    GZIP(".gz"),
    BZIP2(".bz2"),
    DEFLATE(".deflate"),
    ZSTD(".zst");

    private static final int BUFFER = 1 << 16;
    private static final long BZIP2_BLOCK = 900_000;

    private final String extension;

    TextCompression(String extension) {
        this.extension = extension;
    }

    static TextCompression ofName(String file) {
        String name = file.toLowerCase(Locale.ROOT);
        return Arrays.stream(values())
                .filter(each -> each != NONE && name.endsWith(each.extension))
                .findFirst()
                .orElse(NONE);
    }

    String extension() {
        return extension;
    }

    /** Whether a flush brings out all that was put in. */
    boolean flushes() {
        return this != NONE && this != BZIP2;
    }

    /** The most that is still to come out, after so many bytes have gone in since a flush. */
    long bound(long bytes) {
        long waiting = this == BZIP2 ? Math.min(bytes + bytes / 4, BZIP2_BLOCK) : bytes;
        return this == NONE ? 0 : waiting + waiting / 50 + (this == BZIP2 ? 1024 : 64);
    }

    /** Closing it closes the stream below. */
    OutputStream compress(OutputStream out) throws IOException {
        return switch (this) {
            case NONE -> out;
            case GZIP -> new GZIPOutputStream(out, BUFFER, true);
            case BZIP2 -> new BZip2CompressorOutputStream(out);
            case DEFLATE ->
                new DeflaterOutputStream(out, new Deflater(), BUFFER, true) {
                    @Override
                    public void close() throws IOException {
                        try {
                            super.close();
                        } finally {
                            def.end();
                        }
                    }
                };
            case ZSTD -> new ZstdOutputStreamNoFinalizer(out).setChecksum(true);
        };
    }

    /** Unlike a reader, it takes only what {@link #compress} makes, so that an append never changes a file's form. */
    InputStream expand(InputStream in) throws IOException {
        return switch (this) {
            case NONE -> in;
            case GZIP ->
                GzipCompressorInputStream.builder()
                        .setInputStream(in)
                        .setDecompressConcatenated(true)
                        .get();
            case BZIP2 -> new BZip2CompressorInputStream(in, true);
            case DEFLATE -> new InflaterInputStream(in);
            case ZSTD -> new ZstdInputStreamNoFinalizer(in);
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
