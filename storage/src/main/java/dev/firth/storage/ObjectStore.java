package dev.firth.storage;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A store of immutable objects, safe for use by many threads.
 *
 * <p>Passing faults are retried inside. What remains is a {@link FirthException}, also from the streams: {@code
 * NOT_FOUND} for a missing object, {@code ACCESS_DENIED}, or {@code STORAGE_FAILED}. Writes make any folder they need.
 * A bucket that does not exist is {@code INVALID_LOCATION}, so that it never passes for an empty folder or a vacuumed
 * file, and one without usable credentials is {@code INVALID_CREDENTIALS}.
 */
public interface ObjectStore extends AutoCloseable {
    /** As a length: up to the object's end. */
    long TO_END = -1;

    /** Returns null if there is no such object. A folder is no object. */
    @Nullable
    ObjectInfo stat(Location location);

    /**
     * A {@link #stat} to repeat, for noticing a change. Any boundary is checked now and not each time, and what cannot be
     * looked at may pass for absent.
     */
    default Supplier<@Nullable ObjectInfo> probe(Location location) {
        return () -> stat(location);
    }

    /** Opens a range. It is cut at the object's end, and empty if it starts there or later. The caller closes it. */
    InputStream open(Location location, long offset, long length);

    /**
     * Lists the objects directly in a folder whose names sort after {@code startAfter}, in order of name. Subfolders
     * are left out, and a missing folder is empty.
     */
    List<ObjectInfo> list(Location folder, String startAfter);

    /**
     * Lists the objects at any depth below a folder, in order of key. A missing folder is empty. Symbolic links are
     * followed, except to a folder that the walk is already in; one that leads nowhere is no object.
     */
    List<ObjectInfo> listTree(Location folder);

    /** The sorted names of the folders directly in one. A missing folder has none. */
    List<String> listFolders(Location folder);

    /** Refuses a place that this store would refuse to read, without a request. For paths that are passed on unread. */
    default void requireReachable(Location location) {}

    /**
     * Credentials that reach these folders and nothing else, for a client that reads or writes the files itself. Calls
     * may share a lease, which always has at least half its life left. The folders that matter most go first, since
     * many may be split among leases, in their order.
     *
     * @return one lease for each set of keys that the folders need, the one with the most folders first. Folders for
     *     which the store has none to give, such as local ones, are in no lease
     */
    default List<Lease> lease(List<Location> folders, boolean write) {
        return List.of();
    }

    /** As a lease to read, which also allows writes in some folders inside those. */
    default List<Lease> lease(List<Location> folders, List<Location> writable) {
        return lease(folders, false);
    }

    /** The store that this one would ask for a lease, or itself. Through it, folders behind several can share one. */
    default ObjectStore lender(Location folder, boolean write) {
        return this;
    }

    /** The Azure SAS with which this store reaches a folder, as a query with no question mark. Null if it has none. */
    default @Nullable Secret sharedSignature(Location folder) {
        return null;
    }

    /**
     * This store, except that no write makes the given folder. Once that is moved or deleted, a write into it is {@code
     * NOT_FOUND}, so that a run in progress does not bring it back. Buckets have no folders. Do not close the result.
     */
    default ObjectStore neverMaking(Location folder) {
        return this;
    }

    /** Writes or replaces an object. A reader sees all of the old bytes or all of the new. */
    void put(Location location, byte[] content);

    /** As {@link #put(Location, byte[])}, from a local file of any size. */
    void upload(Location location, Path content);

    /**
     * Creates an object atomically unless the name is taken. Of any number of racers with different bytes, at most one
     * is told {@code Created}. Where a reply was lost, the store reads the object back to see whose it is, so callers
     * make their bytes unique.
     */
    PutOutcome putIfAbsent(Location location, byte[] content);

    /** As {@link #putIfAbsent}, from a local file. A bucket takes it in one request, and so from memory. */
    default PutOutcome uploadIfAbsent(Location location, Path content) {
        try {
            return putIfAbsent(location, Files.readAllBytes(content));
        } catch (IOException e) {
            throw StorageErrors.failed("upload", Location.of(content), e);
        }
    }

    /** Deletes an object, if it exists. */
    void delete(Location location);

    /** Reads a range into memory, cut as by {@link #open}. */
    default byte[] read(Location location, long offset, long length) {
        try (InputStream in = open(location, offset, length)) {
            return in.readAllBytes();
        } catch (IOException e) {
            throw StorageErrors.failed("read", location, e);
        }
    }

    /** Reads a range into the caller's array, and returns the count, which is short only at the object's end. */
    default int read(Location location, long offset, byte[] into, int at, int length) {
        Objects.checkFromIndexSize(at, length, into.length);
        try (InputStream in = open(location, offset, length)) {
            return in.readNBytes(into, at, length);
        } catch (IOException e) {
            throw StorageErrors.failed("read", location, e);
        }
    }

    default byte[] read(Location location) {
        return read(location, 0, TO_END);
    }

    @Override
    default void close() {}
}
