package dev.firth.storage;

import java.io.InputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One provider's requests on one bucket or container. Each method makes a single attempt and fails with a {@link
 * Fault}; {@link RemoteStore} decides what to repeat. Keys are never empty.
 */
interface Bucket extends AutoCloseable {
    /** An object's key, size and time. */
    record Entry(String key, long size, long modifiedMillis) {}

    /** Part of a listing, and the token of the next part if there is one. The keys of folders end in a slash. */
    record Page(
            List<Entry> entries,
            List<String> folders,
            @Nullable String next) {}

    /**
     * A reply to a ranged read.
     *
     * @param abort drops the connection without reading what is left
     */
    record Body(
            InputStream stream,
            Runnable abort,
            @Nullable String contentRange,
            @Nullable Long contentLength,
            @Nullable String etag) {}

    /** An object being sent in parts, which no reader sees before {@link #complete}. */
    interface Upload {
        /** Parts count from 1. Sending one again replaces it. */
        void send(int number, byte[] part);

        void complete();

        void abort();
    }

    Entry head(String key);

    /** Reads the bytes that an HTTP {@code Range} value names. */
    Body get(String key, String range);

    /**
     * Lists keys with the prefix and, unless {@code deep}, no slash after it. It may also return keys up to {@code
     * startAfter}.
     */
    Page list(String prefix, boolean deep, @Nullable String startAfter, @Nullable String token);

    void put(String key, byte[] content, boolean ifAbsent);

    Upload startUpload(String key);

    void delete(String key);

    /** As {@link ObjectStore#lease}, with its retries and errors, for folders of any bucket with an equal issuer. */
    default List<Lease> lease(List<Location> folders, boolean write, List<Location> writable) {
        return List.of();
    }

    /** Equal for two buckets if a lease from either serves both. */
    default Object issuer() {
        return this;
    }

    @Override
    void close();
}
