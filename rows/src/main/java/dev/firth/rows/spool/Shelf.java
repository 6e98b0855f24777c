package dev.firth.rows.spool;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Pairs of byte strings, in the order in which they were added. Full buffers go to a temporary file that has no name
 * once it is open, so that not even a killed process leaves it behind. Several threads may add, and then several read.
 */
public final class Shelf implements AutoCloseable {
    private static final int HEADER = 2 * Integer.BYTES;

    private final int bufferBytes;
    private final List<Integer> blocks = new ArrayList<>();
    private ByteBuffer buffer = ByteBuffer.allocate(0);
    private @Nullable FileChannel file;
    private long bytes;
    private long count;

    public Shelf(int bufferBytes) {
        this.bufferBytes = bufferBytes;
    }

    public synchronized void add(byte[] key, byte[] value) {
        int size = HEADER + key.length + value.length;
        if (buffer.position() > 0 && buffer.position() + size > bufferBytes) {
            flush();
        }
        if (buffer.remaining() < size) {
            int wanted = Math.max(buffer.position() + size, Math.min(bufferBytes, buffer.capacity() * 2));
            buffer = ByteBuffer.allocate(wanted).put(buffer.flip());
        }
        buffer.putInt(key.length).putInt(value.length).put(key).put(value);
        bytes += size;
        count++;
    }

    public synchronized long bytes() {
        return bytes;
    }

    public synchronized long count() {
        return count;
    }

    public void forEach(BiConsumer<byte[], byte[]> consumer) {
        long offset = 0;
        for (int size : blocks) {
            ByteBuffer block = ByteBuffer.allocate(size);
            try {
                while (block.hasRemaining()) {
                    if (Objects.requireNonNull(file).read(block, offset + block.position()) < 0) {
                        throw new EOFException();
                    }
                }
            } catch (IOException e) {
                throw failed(e);
            }
            offset += size;
            scan(block.flip(), consumer);
        }
        scan(buffer.duplicate().flip(), consumer);
    }

    @Override
    public synchronized void close() {
        buffer = ByteBuffer.allocate(0);
        try {
            if (file != null) {
                file.close();
            }
        } catch (IOException unwanted) {
            // Its bytes no longer matter.
        }
    }

    private static void scan(ByteBuffer block, BiConsumer<byte[], byte[]> consumer) {
        while (block.hasRemaining()) {
            byte[] key = new byte[block.getInt()];
            byte[] value = new byte[block.getInt()];
            block.get(key).get(value);
            consumer.accept(key, value);
        }
    }

    private void flush() {
        try {
            if (file == null) {
                file = FileChannel.open(
                        Files.createTempFile("firth-spool-", ".tmp"),
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.DELETE_ON_CLOSE);
            }
            blocks.add(buffer.position());
            for (buffer.flip(); buffer.hasRemaining(); ) {
                file.write(buffer);
            }
            buffer = buffer.capacity() > bufferBytes ? ByteBuffer.allocate(0) : buffer.clear();
        } catch (IOException e) {
            throw failed(e);
        }
    }

    private static FirthException failed(IOException cause) {
        return new FirthException(
                ErrorCode.STORAGE_FAILED,
                "Rows cannot be kept in " + System.getProperty("java.io.tmpdir") + ": " + cause.getMessage(),
                "Make room there, or name another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR",
                cause);
    }
}
