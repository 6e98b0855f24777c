package dev.firth.query;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ReadingStore;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's files, which the parent reads for its child. It has only what reading a table takes. */
record ForwardedStore(Parent parent, long table) implements ReadingStore {
    @Override
    public @Nullable ObjectInfo stat(Location location) {
        List<ObjectInfo> found = parent.ask(Message.Kind.STAT, "table", table, "location", Message.of(location))
                .each("objects", Message::info);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return parent.ask(Message.Kind.LIST, "table", table, "location", Message.of(folder), "after", startAfter)
                .each("objects", Message::info);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        Range range = new Range(location, offset, length == TO_END ? Long.MAX_VALUE : length);
        // A missing object fails here, as in every store.
        range.fetch();
        return range;
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        throw new UnsupportedOperationException();
    }

    @Override
    public List<String> listFolders(Location folder) {
        throw new UnsupportedOperationException();
    }

    private final class Range extends InputStream {
        private final Location location;
        private long offset;
        private long left;
        private ByteBuffer block = ByteBuffer.allocate(0);

        /** Starts small and grows, since a reader of a long range may want only its start. */
        private long step = 256 << 10;

        Range(Location location, long offset, long left) {
            this.location = location;
            this.offset = offset;
            this.left = left;
        }

        @Override
        public int read() {
            return hasMore() ? block.get() & 0xff : -1;
        }

        @Override
        public int read(byte[] into, int at, int length) {
            if (length == 0) {
                return 0;
            } else if (!hasMore()) {
                return -1;
            }
            int count = Math.min(length, block.remaining());
            block.get(into, at, count);
            return count;
        }

        private boolean hasMore() {
            if (!block.hasRemaining() && left > 0) {
                fetch();
            }
            return block.hasRemaining();
        }

        private void fetch() {
            long length = left <= Message.LONGEST_READ ? left : step;
            byte[] bytes = parent.ask(
                            Message.Kind.READ,
                            "table",
                            table,
                            "location",
                            Message.of(location),
                            "offset",
                            offset,
                            "length",
                            length)
                    .body();
            block = ByteBuffer.wrap(bytes);
            offset += bytes.length;
            left = bytes.length < length ? 0 : left - length;
            step = Math.min(step * 4, Message.LONGEST_READ);
        }
    }
}
