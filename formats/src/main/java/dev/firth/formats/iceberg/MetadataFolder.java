package dev.firth.formats.iceberg;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.PutOutcome;
import java.nio.charset.StandardCharsets;

/**
 * The layout that path-based readers open: {@code metadata/vN.metadata.json}, numbered from 1, and a hint at the newest.
 *
 * <p>Creating version N is the one atomic step of a publish. Old versions must be deleted in ascending order: a writer
 * that still finds N-1 then knows that no earlier N has come and gone.
 */
public final class MetadataFolder {
    private static final String SUFFIX = ".metadata.json";

    private final ObjectStore store;
    private final Location folder;

    public MetadataFolder(ObjectStore store, Location root) {
        this.store = store;
        this.folder = root.resolve("metadata");
    }

    /**
     * The newest version, or 0 if there is none.
     *
     * @param hinted whether the hint names it
     */
    public record Head(long version, boolean hinted) {}

    /** The version in a file's name, or -1 if it is no metadata file of this layout. */
    public static long versionOf(String name) {
        return name.startsWith("v") && name.endsWith(SUFFIX)
                ? parse(name.substring(1, name.length() - SUFFIX.length()))
                : -1;
    }

    public Location location() {
        return folder;
    }

    public Location file(long version) {
        return folder.resolve("v" + version + SUFFIX);
    }

    public boolean exists(long version) {
        return store.stat(file(version)) != null;
    }

    public Head head() {
        long hint = hint();
        long version = hint > 0 && exists(hint) ? hint : newestListed();
        while (version > 0 && exists(version + 1)) {
            version++;
        }
        return new Head(version, version == hint);
    }

    /** Whether the folder has metadata files with the names that a catalog gives. */
    public boolean holdsCatalogTable() {
        for (ObjectInfo object : store.list(folder, "")) {
            String name = object.location().name();
            if (name.endsWith(SUFFIX) && versionOf(name) < 0) {
                return true;
            }
        }
        return false;
    }

    /** How a publish ended. One whose end cannot be told throws, and then nothing may be deleted. */
    public enum Outcome {
        PUBLISHED,
        /** Another writer got there first. Nothing refers to the caller's files. */
        LOST,
        /** Later versions exist already, and may or may not build on this one. Delete nothing, and load again. */
        OVERTAKEN
    }

    /** Creates a version, and points the hint at it. */
    public Outcome publish(long version, byte[] json) {
        if (!followsHead(version)) {
            return Outcome.LOST;
        }
        PutOutcome outcome = store.putIfAbsent(file(version), json);
        if (outcome instanceof PutOutcome.Unknown unknown) {
            throw IcebergErrors.publishUnknown(file(version), unknown.cause());
        } else if (outcome instanceof PutOutcome.Exists) {
            return Outcome.LOST;
        }
        try {
            // A writer that stalled for a whole grace period may have taken the name of a deleted version.
            if ((version == 1 || !exists(version - 1)) && newestListed() > version) {
                if (!exists(version + 1)) {
                    store.delete(file(version));
                }
                return Outcome.OVERTAKEN;
            }
            writeHint(version);
        } catch (FirthException e) {
            // Published all the same. Readers look past a stale hint, and the next run repairs it.
        }
        return Outcome.PUBLISHED;
    }

    public void writeHint(long version) {
        store.put(hintFile(), Long.toString(version).getBytes(StandardCharsets.US_ASCII));
    }

    /** Refuses a store that ignores the condition of a put. {@code probe} is an unused name. */
    public void requireConditionalPut(Location probe) {
        store.putIfAbsent(probe, new byte[] {1});
        PutOutcome second = store.putIfAbsent(probe, new byte[] {2});
        store.delete(probe);
        if (second instanceof PutOutcome.Unknown unknown) {
            throw unknown.cause();
        } else if (second instanceof PutOutcome.Created) {
            throw IcebergErrors.conditionIgnored(folder);
        }
    }

    private boolean followsHead(long version) {
        return version == 1 ? newestListed() == 0 : exists(version - 1);
    }

    private long newestListed() {
        long newest = 0;
        for (ObjectInfo object : store.list(folder, "v")) {
            newest = Math.max(newest, versionOf(object.location().name()));
        }
        return newest;
    }

    long hint() {
        try {
            return parse(new String(store.read(hintFile(), 0, 32), StandardCharsets.US_ASCII).strip());
        } catch (FirthException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
                throw e;
            }
            return -1;
        }
    }

    private Location hintFile() {
        return folder.resolve("version-hint.text");
    }

    private static long parse(String digits) {
        try {
            return Long.parseLong(digits);
        } catch (NumberFormatException e) {
            return -1;
        }
    }
}
