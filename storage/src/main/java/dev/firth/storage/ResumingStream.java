package dev.firth.storage;

import dev.firth.storage.Fault.Kind;
import java.io.IOException;
import java.io.InputStream;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A ranged read that outlives its connections. The first reply fixes the object's size and ETag. The stream ends only
 * at the byte that they promise, and fails if a later reply is from another object.
 */
final class ResumingStream extends InputStream {
    private static final Pattern CONTENT_RANGE = Pattern.compile("bytes (\\d{1,18})-[^/]*/(\\d{1,18})");
    private static final long UNKNOWN = -1;

    private final Bucket bucket;
    private final BucketSettings settings;
    private final Location location;
    private long position;
    private long end;
    private long size = UNKNOWN;
    private @Nullable String etag;
    private Bucket.@Nullable Body body;
    private boolean closed;

    private ResumingStream(Bucket bucket, BucketSettings settings, Location location, long position, long end) {
        this.bucket = bucket;
        this.settings = settings;
        this.location = location;
        this.position = position;
        this.end = end;
    }

    /** Sends the first request at once, so that a missing object fails here. The length is not zero. */
    static InputStream open(Bucket bucket, BucketSettings settings, Location location, long offset, long length) {
        boolean toEnd = length == ObjectStore.TO_END || length > Long.MAX_VALUE - offset;
        ResumingStream stream =
                new ResumingStream(bucket, settings, location, offset, toEnd ? Long.MAX_VALUE : offset + length);
        try {
            settings.retry().run(stream::connect);
            return stream;
        } catch (Fault fault) {
            if (fault.kind() == Kind.PAST_END) {
                return nullInputStream();
            }
            throw fault.explain("read", location, settings);
        }
    }

    @Override
    public int read() {
        byte[] one = new byte[1];
        return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
    }

    @Override
    public int read(byte[] into, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, into.length);
        if (closed) {
            throw new IllegalStateException("The stream of " + location + " is closed");
        }
        if (length == 0) {
            return 0;
        }
        if (position >= end) {
            return -1;
        }
        // Attempts count from the last progress, so a long read survives any number of breaks.
        for (int attempt = 1; ; attempt++) {
            try {
                int count = receive(into, offset, (int) Math.min(length, end - position));
                position += count;
                return count;
            } catch (Fault fault) {
                disconnect();
                if (!settings.retry().awaitNext(fault, attempt)) {
                    throw fault.explain("read", location, settings);
                }
            }
        }
    }

    @Override
    public void close() {
        closed = true;
        disconnect();
    }

    private int receive(byte[] into, int offset, int length) {
        Bucket.Body current = body == null ? connect() : body;
        int count;
        try {
            count = current.stream().read(into, offset, length);
        } catch (IOException | RuntimeException e) {
            throw Fault.ofTransport(e);
        }
        if (count < 0) {
            throw new Fault(Kind.UNCLEAR, "the reply ended " + (end - position) + " bytes early");
        }
        return count;
    }

    private Bucket.Body connect() {
        String range = "bytes=" + position + "-" + (end == Long.MAX_VALUE ? "" : String.valueOf(end - 1));
        Bucket.Body reply = bucket.get(location.key(), range);
        try {
            accept(reply);
        } catch (Fault fault) {
            reply.abort().run();
            throw fault;
        }
        body = reply;
        return reply;
    }

    private void accept(Bucket.Body reply) {
        long start = 0;
        Long total = reply.contentRange() == null ? reply.contentLength() : null;
        Matcher range = CONTENT_RANGE.matcher(String.valueOf(reply.contentRange()));
        if (range.matches()) {
            start = Long.parseLong(range.group(1));
            total = Long.valueOf(range.group(2));
        }
        if (total == null) {
            throw new Fault(Kind.REJECTED, "the server did not tell the object's size");
        }
        if (size != UNKNOWN && (size != total || !Objects.equals(etag, reply.etag()))) {
            throw new Fault(Kind.REJECTED, "the object was replaced while it was read");
        }
        if (start != position && position < total) {
            throw new Fault(Kind.NOT_IMPLEMENTED, "the server ignored the range");
        }
        size = total;
        etag = reply.etag();
        end = Math.min(end, size);
    }

    /** A reply that was read to its end leaves its connection to the next request. Any other is dropped. */
    private void disconnect() {
        Bucket.Body current = body;
        body = null;
        if (current == null) {
            return;
        }
        try {
            if (position >= end && current.stream().read() < 0) {
                current.stream().close();
                return;
            }
        } catch (IOException | RuntimeException e) {
            // All wanted bytes have arrived, so only the connection is lost.
        }
        current.abort().run();
    }
}
