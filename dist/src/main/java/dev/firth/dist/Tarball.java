package dev.firth.dist;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.HashSet;
import java.util.Set;
import java.util.zip.Deflater;
import org.apache.commons.compress.archivers.tar.TarArchiveEntry;
import org.apache.commons.compress.archivers.tar.TarArchiveOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorOutputStream;
import org.apache.commons.compress.compressors.gzip.GzipParameters;

/** A {@code .tar.gz} of one folder, whose bytes depend on nothing but what is added. */
final class Tarball implements AutoCloseable {
    private static final int BUFFER = 1 << 16;

    private final TarArchiveOutputStream tar;
    private final String top;
    private final FileTime time;
    private final Set<String> folders = new HashSet<>();

    Tarball(Path file, String top, Instant time) throws IOException {
        GzipParameters gzip = new GzipParameters();
        // Nearly every byte is in a jar, and so is compressed already.
        gzip.setCompressionLevel(Deflater.NO_COMPRESSION);
        gzip.setBufferSize(BUFFER);
        tar = new TarArchiveOutputStream(
                new BufferedOutputStream(new GzipCompressorOutputStream(Files.newOutputStream(file), gzip), BUFFER),
                "UTF-8");
        tar.setLongFileMode(TarArchiveOutputStream.LONGFILE_POSIX);
        this.top = top;
        this.time = FileTime.from(time);
    }

    void add(String name, Path file) throws IOException {
        begin(top + "/" + name, Files.size(file));
        Files.copy(file, tar);
        tar.closeArchiveEntry();
    }

    void add(String name, byte[] content) throws IOException {
        begin(top + "/" + name, content.length);
        tar.write(content);
        tar.closeArchiveEntry();
    }

    private void begin(String path, long size) throws IOException {
        String folder = path.substring(0, path.lastIndexOf('/', path.length() - 2) + 1);
        if (!folder.isEmpty() && folders.add(folder)) {
            begin(folder, 0);
            tar.closeArchiveEntry();
        }
        TarArchiveEntry entry = new TarArchiveEntry(path);
        entry.setMode(entry.isDirectory() || folder.equals(top + "/bin/") ? 0755 : 0644);
        entry.setSize(size);
        entry.setModTime(time);
        tar.putArchiveEntry(entry);
    }

    @Override
    public void close() throws IOException {
        tar.close();
    }
}
