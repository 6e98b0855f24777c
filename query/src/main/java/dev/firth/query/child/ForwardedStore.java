package dev.firth.query.child;

import dev.firth.formats.Json;
import dev.firth.query.child.StoreCalls.Call;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import dev.firth.storage.Secret;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A store of the parent's, which works for its child. The child knows it by a handle, and has none of its keys. */
public record ForwardedStore(Link parent, long handle) implements ObjectStore {
    private static final byte[] NOTHING = {};

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        List<ObjectInfo> found = call(Call.STAT, location, NOTHING).each("objects", Message::info);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return call(Call.LIST, folder, NOTHING, "after", startAfter).each("objects", Message::info);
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
        return call(Call.LIST_TREE, folder, NOTHING).each("objects", Message::info);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return call(Call.LIST_FOLDERS, folder, NOTHING).list("names").stream()
                .map(String::valueOf)
                .toList();
    }

    @Override
    public void requireReachable(Location location) {
        call(Call.REACH, location, NOTHING);
    }

    @Override
    public @Nullable Secret sharedSignature(Location folder) {
        return call(Call.SIGNATURE, folder, NOTHING).fields().get("signature") instanceof String text
                ? new Secret(text)
                : null;
    }

    @Override
    public void put(Location location, byte[] content) {
        call(Call.PUT, location, content);
    }

    @Override
    public void upload(Location location, Path content) {
        call(Call.UPLOAD, location, NOTHING, "file", content.toAbsolutePath());
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return outcome(call(Call.PUT_IF_ABSENT, location, content));
    }

    @Override
    public PutOutcome uploadIfAbsent(Location location, Path content) {
        return outcome(call(Call.UPLOAD_IF_ABSENT, location, NOTHING, "file", content.toAbsolutePath()));
    }

    @Override
    public void delete(Location location) {
        call(Call.DELETE, location, NOTHING);
    }

    private Message call(Call call, Location location, byte[] body, Object... keysAndValues) {
        Map<String, @Nullable Object> fields =
                Json.object("call", call.name(), "store", handle, "location", Message.of(location));
        fields.putAll(Json.object(keysAndValues));
        // Only a read of rows gives way to an interrupt.
        return call == Call.READ
                ? parent.ask(Message.Kind.STORE, fields)
                : parent.insist(Message.Kind.STORE, fields, body);
    }

    private static PutOutcome outcome(Message answer) {
        if (answer.fields().get("unknown") instanceof Map<?, ?> cause) {
            try {
                answer.reply(cause).orThrow();
            } catch (FirthException e) {
                return new PutOutcome.Unknown(e);
            }
        }
        return Boolean.TRUE.equals(answer.fields().get("created")) ? new PutOutcome.Created() : new PutOutcome.Exists();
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
            long length = left <= StoreCalls.LONGEST_READ ? left : step;
            byte[] bytes = call(Call.READ, location, NOTHING, "offset", offset, "length", length)
                    .body();
            block = ByteBuffer.wrap(bytes);
            offset += bytes.length;
            left = bytes.length < length ? 0 : left - length;
            step = Math.min(step * 4, StoreCalls.LONGEST_READ);
        }
    }
}
