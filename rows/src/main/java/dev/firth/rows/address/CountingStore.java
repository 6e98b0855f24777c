package dev.firth.rows.address;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.ReadingStore;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Counts the bytes that are read through it. A source has no reason to write, and cannot. */
record CountingStore(ObjectStore inner, LongAdder bytes) implements ReadingStore {
    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return inner.stat(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return new FilterInputStream(inner.open(location, offset, length)) {
            @Override
            public int read() throws IOException {
                int next = in.read();
                bytes.add(next < 0 ? 0 : 1);
                return next;
            }

            @Override
            public int read(byte[] into, int at, int most) throws IOException {
                int count = in.read(into, at, most);
                bytes.add(Math.max(count, 0));
                return count;
            }
        };
    }

    @Override
    public byte[] read(Location location, long offset, long length) {
        byte[] content = inner.read(location, offset, length);
        bytes.add(content.length);
        return content;
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        int count = inner.read(location, offset, into, at, length);
        bytes.add(count);
        return count;
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return inner.list(folder, startAfter);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return inner.listTree(folder);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return inner.listFolders(folder);
    }
}
