package dev.firth.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.CRC32C;

/** A file of sections with checksums. The last, its root, says where the others are. A trailer says where that is. */
final class SectionFile {
    /** Part of every key, so that files of another layout are never opened, and age out. */
    static final int VERSION = 1;

    private static final int TRAILER = Section.BYTES + 40;

    private final FileChannel channel;
    private final String key;

    SectionFile(FileChannel channel, String key) {
        this.channel = channel;
        this.key = key;
    }

    static final class Damaged extends IOException {
        private static final long serialVersionUID = 1L;

        Damaged() {
            super("a file does not read back as it was written");
        }
    }

    record Section(long offset, int length, int checksum) {
        static final int BYTES = 16;

        static Section read(ByteBuffer in) {
            return new Section(in.getLong(), in.getInt(), in.getInt());
        }

        void write(Encoder out) {
            out.fixed64(offset).fixed32(length).fixed32(checksum);
        }
    }

    byte[] root() throws IOException {
        long end = channel.size() - TRAILER;
        if (end < 0) {
            throw new Damaged();
        }
        ByteBuffer trailer = ByteBuffer.wrap(read(end, TRAILER));
        Section root = Section.read(trailer);
        if (!trailer.equals(UTF_8.encode(key))
                || root.offset < 0
                || root.length < 0
                || root.offset + root.length != end) {
            throw new Damaged();
        }
        return bytes(root);
    }

    ByteBuffer read(Section section) throws IOException {
        return ByteBuffer.wrap(bytes(section));
    }

    byte[] bytes(Section section) throws IOException {
        byte[] bytes = read(section.offset, section.length);
        if (checksum(bytes) != section.checksum) {
            throw new Damaged();
        }
        return bytes;
    }

    private byte[] read(long offset, int length) throws IOException {
        ByteBuffer bytes = ByteBuffer.allocate(length);
        while (bytes.hasRemaining()) {
            if (channel.read(bytes, offset + bytes.position()) < 0) {
                throw new Damaged();
            }
        }
        return bytes.array();
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    static final class Writer implements Closeable {
        private final OutputStream out;
        private final String key;
        private long position;

        Writer(Path file, String key) throws IOException {
            this.out = new BufferedOutputStream(Files.newOutputStream(file), 1 << 16);
            this.key = key;
        }

        Section add(byte[] bytes) throws IOException {
            out.write(bytes);
            position += bytes.length;
            return new Section(position - bytes.length, bytes.length, checksum(bytes));
        }

        void finish(byte[] root) throws IOException {
            Encoder trailer = new Encoder();
            add(root).write(trailer);
            out.write(trailer.take());
            out.write(key.getBytes(UTF_8));
        }

        @Override
        public void close() throws IOException {
            out.close();
        }
    }
}
