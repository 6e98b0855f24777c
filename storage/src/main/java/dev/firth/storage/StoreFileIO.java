package dev.firth.storage;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.iceberg.exceptions.NotFoundException;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.io.PositionOutputStream;
import org.apache.iceberg.io.SeekableInputStream;

/**
 * Iceberg's {@link FileIO} over an {@link ObjectStore}. An output file is spooled to local disk and appears whole when
 * it is closed. It replaces what was there, so it suits unique names only: publish with {@link
 * ObjectStore#putIfAbsent}.
 */
public final class StoreFileIO implements FileIO {
    private static final long serialVersionUID = 1L;
    private static final int WINDOW = 1 << 20;

    private final transient ObjectStore store;

    public StoreFileIO(ObjectStore store) {
        this.store = store;
    }

    @Override
    public InputFile newInputFile(String path) {
        return new Input(store, Location.parse(path));
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return new Output(store, Location.parse(path));
    }

    @Override
    public void deleteFile(String path) {
        store.delete(Location.parse(path));
    }

    private record Input(ObjectStore store, Location object) implements InputFile {
        @Override
        public long getLength() {
            ObjectInfo info = store.stat(object);
            if (info == null) {
                throw new NotFoundException("%s does not exist", object);
            }
            return info.size();
        }

        @Override
        public SeekableInputStream newStream() {
            return new WindowedStream(store, object);
        }

        @Override
        public String location() {
            return object.toString();
        }

        @Override
        public boolean exists() {
            return store.stat(object) != null;
        }
    }

    private record Output(ObjectStore store, Location object) implements OutputFile {
        @Override
        public PositionOutputStream create() {
            return createOrOverwrite();
        }

        @Override
        public PositionOutputStream createOrOverwrite() {
            try {
                return new SpooledStream(store, object, Files.createTempFile("firth-", ".spool"));
            } catch (IOException e) {
                throw StorageErrors.failed("make a temporary file for", object, e);
            }
        }

        @Override
        public String location() {
            return object.toString();
        }

        @Override
        public InputFile toInputFile() {
            return new Input(store, object);
        }
    }

    private static final class WindowedStream extends SeekableInputStream {
        private final ObjectStore store;
        private final Location object;
        private byte[] window = new byte[0];
        private long windowStart;
        private long position;

        WindowedStream(ObjectStore store, Location object) {
            this.store = store;
            this.object = object;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void seek(long target) {
            position = target;
        }

        @Override
        public int read() {
            return fill() ? window[(int) (position++ - windowStart)] & 0xFF : -1;
        }

        @Override
        public int read(byte[] into, int offset, int length) {
            if (length == 0) {
                return 0;
            }
            if (!fill()) {
                return -1;
            }
            int start = (int) (position - windowStart);
            int count = Math.min(length, window.length - start);
            System.arraycopy(window, start, into, offset, count);
            position += count;
            return count;
        }

        private boolean fill() {
            if (position < windowStart || position >= windowStart + window.length) {
                window = store.read(object, position, WINDOW);
                windowStart = position;
            }
            return window.length > 0;
        }
    }

    private static final class SpooledStream extends PositionOutputStream {
        private final ObjectStore store;
        private final Location object;
        private final Path spool;
        private final OutputStream out;
        private long position;
        private boolean closed;

        SpooledStream(ObjectStore store, Location object, Path spool) throws IOException {
            this.store = store;
            this.object = object;
            this.spool = spool;
            this.out = new BufferedOutputStream(Files.newOutputStream(spool), 1 << 16);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (closed) {
                return;
            }
            closed = true;
            try {
                out.close();
                store.upload(object, spool);
            } finally {
                Files.deleteIfExists(spool);
            }
        }
    }
}
