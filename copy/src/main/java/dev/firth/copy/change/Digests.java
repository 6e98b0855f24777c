package dev.firth.copy.change;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.rows.sink.Sink;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Arrays;
import java.util.Base64;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.jspecify.annotations.Nullable;

/** A multiset of 64-bit digests. Past a limit it keeps only their count and sum, which still tell that it changed. */
final class Digests {
    /** How many fit a cursor as Base64, with room for its other fields. */
    static final int MOST = (Sink.CURSOR_BYTES - (256 << 10)) / 4 * 3 / Long.BYTES;

    private final int most;
    private long[] items = new long[0];
    private boolean listed = true;
    private long count;
    private long sum;

    Digests(int most) {
        this.most = most;
    }

    /** The start of its SHA-256. */
    static long of(String text) {
        try {
            return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
                    .getLong();
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    static Digests parse(Map<?, ?> parent, String name) {
        Map<?, ?> json = Cursor.field(parent, name, Map.class);
        Digests digests = new Digests(MOST);
        try {
            digests.count = Cursor.field(json, "count", Long.class);
            digests.listed = json.containsKey("digests");
            if (!digests.listed) {
                digests.sum = Long.parseUnsignedLong(Cursor.field(json, "sum", String.class), 16);
                return digests;
            }
            byte[] bytes = Base64.getDecoder().decode(Cursor.field(json, "digests", String.class));
            if (bytes.length != digests.count * Long.BYTES) {
                throw FeedErrors.damagedCursor();
            }
            digests.items = new long[(int) digests.count];
            ByteBuffer.wrap(bytes).asLongBuffer().get(digests.items);
            digests.sum = Arrays.stream(digests.items).sum();
            return digests;
        } catch (IllegalArgumentException e) {
            throw FeedErrors.damagedCursor();
        }
    }

    Map<String, @Nullable Object> toJson() {
        if (!listed) {
            return Json.object("count", count, "sum", Long.toHexString(sum));
        }
        ByteBuffer bytes = ByteBuffer.allocate((int) count * Long.BYTES);
        bytes.asLongBuffer().put(sorted());
        return Json.object("count", count, "digests", Base64.getEncoder().encodeToString(bytes.array()));
    }

    void add(long digest) {
        if (count >= most) {
            forget();
        } else if (listed) {
            if (count == items.length) {
                items = Arrays.copyOf(items, Math.max(4, items.length * 2));
            }
            items[(int) count] = digest;
        }
        count++;
        sum += digest;
    }

    void addAll(Digests other) {
        if (other.listed) {
            Arrays.stream(other.items, 0, (int) other.count).forEach(this::add);
        } else {
            forget();
            count += other.count;
            sum += other.sum;
        }
    }

    /** Each digest as often as either has it; or these alone, where that would be more than {@code room}. */
    Digests union(Digests older, long room) {
        if (!listed || !older.listed) {
            return this;
        }
        Digests both = new Digests(most);
        both.addAll(this);
        Claims own = claims();
        Arrays.stream(older.sorted()).filter(digest -> !own.claim(digest)).forEach(both::add);
        return both.listed && both.count <= room ? both : this;
    }

    void forget() {
        listed = false;
        items = new long[0];
    }

    boolean isListed() {
        return listed;
    }

    long count() {
        return count;
    }

    /** How many it takes room for. */
    long size() {
        return listed ? count : 0;
    }

    long sum() {
        return sum;
    }

    /** Only if it is listed. */
    Claims claims() {
        return new Claims(sorted());
    }

    private long[] sorted() {
        long[] sorted = Arrays.copyOf(items, (int) count);
        Arrays.sort(sorted);
        return sorted;
    }

    /** Hands out each digest as often as it is there. Safe for many threads. */
    static final class Claims {
        private final long[] sorted;
        private final AtomicIntegerArray taken;

        private Claims(long[] sorted) {
            this.sorted = sorted;
            this.taken = new AtomicIntegerArray(sorted.length + 1);
        }

        boolean claim(long digest) {
            int low = 0;
            for (int high = sorted.length; low < high; ) {
                int middle = (low + high) >>> 1;
                if (sorted[middle] < digest) {
                    low = middle + 1;
                } else {
                    high = middle;
                }
            }
            if (low == sorted.length || sorted[low] != digest) {
                return false;
            }
            int next = low + taken.getAndUpdate(low, count -> Math.min(count + 1, sorted.length));
            return next < sorted.length && sorted[next] == digest;
        }
    }
}
