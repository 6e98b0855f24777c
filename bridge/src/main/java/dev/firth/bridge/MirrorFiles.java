package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.IcebergErrors;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Names the files that one attempt to publish writes, and reads meaning back out of such names. They are stored:
 *
 * <pre>
 * metadata/N-RUN-SERIAL-mTAG.avro    a manifest, with its tag in the file index
 * metadata/N-RUN-SERIAL-list.avro    a manifest list
 * metadata/N-RUN-SERIAL-*.parquet    of a tree: a root, a leaf as mTAG, or a column update as vectors
 * metadata/N-RUN-SERIAL-paths.index  a run of the file index
 * deletes/N-RUN-SERIAL-VECTOR.*      deleted rows, with the ID of Delta's vector
 * data/N-RUN-SERIAL-KEY.parquet      a mended copy, with the key of Delta's file
 * </pre>
 *
 * N is the metadata version that the attempt aims at. So a file that version M does not need, with N at most M, will
 * never be needed, whatever the clocks say and however long an attempt takes.
 */
final class MirrorFiles {
    static final String METADATA = "metadata";
    static final String DELETES = "deletes";
    static final String DATA = "data";

    /** Where the writers of a tree table's view put their manifests, under names of their own. */
    static final String STAGED = "staged";

    private static final int RUN_DIGITS = 16;

    private final ObjectStore store;
    private final Location root;
    private final String copies;
    private final String prefix;
    private final AtomicLong serial = new AtomicLong();
    private final Queue<Location> named = new ConcurrentLinkedQueue<>();

    MirrorFiles(ObjectStore store, Location root, long metadataVersion) {
        this.store = store;
        this.root = root;
        this.copies = root.resolve(DATA) + "/";
        this.prefix = metadataVersion + "-"
                + HexFormat.of().toHexDigits(ThreadLocalRandom.current().nextLong()) + "-";
    }

    /** The metadata version that a file was written for, or -1 if Firth did not name it. */
    static long versionOf(String name) {
        int dash = name.indexOf('-');
        int second = dash + 1 + RUN_DIGITS;
        if (dash < 1 || dash > 18 || name.length() <= second || name.charAt(second) != '-') {
            return -1;
        }
        for (int i = 0; i < second; i++) {
            if (i != dash && Character.digit(name.charAt(i), i < dash ? 10 : 16) < 0) {
                return -1;
            }
        }
        return Long.parseLong(name, 0, dash, 10);
    }

    static int tagOf(Location manifest) {
        String key = manifest.key();
        return Integer.parseInt(key, key.lastIndexOf('-') + 2, key.lastIndexOf('.'), 10);
    }

    static long vectorIdOf(String deleteFile) {
        return HexFormat.fromHexDigitsToLong(deleteFile, deleteFile.lastIndexOf('-') + 1, deleteFile.lastIndexOf('.'));
    }

    Location root() {
        return root;
    }

    ObjectStore store() {
        return store;
    }

    boolean isCopy(String dataFile) {
        return dataFile.startsWith(copies);
    }

    /** The key of the Delta file that a manifest's data file is, or is a copy of. */
    FileKey keyOf(String dataFile) {
        return isCopy(dataFile) ? FileKey.parse(dataFile, dataFile.lastIndexOf('-') + 1) : FileKey.of(dataFile);
    }

    Location newManifest(int tag) {
        return name(METADATA, "m" + tag + ".avro");
    }

    Location newManifestList() {
        return name(METADATA, "list.avro");
    }

    Location newRoot() {
        return name(METADATA, "root.parquet");
    }

    Location newLeaf(int tag) {
        return name(METADATA, "m" + tag + ".parquet");
    }

    Location newColumnUpdate() {
        return name(METADATA, "vectors.parquet");
    }

    Location newIndexRun() {
        return name(METADATA, "paths.index");
    }

    Location newProbe() {
        return name(METADATA, "store.probe");
    }

    Location newDeleteFile(long vectorId, int formatVersion) {
        return name(DELETES, HexFormat.of().toHexDigits(vectorId) + DeleteFile.extension(formatVersion));
    }

    Location newCopy(FileKey source) {
        return name(DATA, source + ".parquet");
    }

    Location inMetadata(String name) {
        return root.resolve(METADATA).resolve(name);
    }

    /** Reads a range of a file that the mirror needs. */
    byte[] read(Location file, long offset, long length) {
        try {
            return store.read(file, offset, length);
        } catch (FirthException e) {
            throw e.code() == ErrorCode.NOT_FOUND ? IcebergErrors.damaged(file, e) : e;
        }
    }

    byte[] read(Location file) {
        return read(file, 0, ObjectStore.TO_END);
    }

    /** Deletes all that this attempt wrote. Only for one that is known not to have been published. */
    void abandon(Workers workers) {
        try {
            delete(new ArrayList<>(named), workers);
        } catch (FirthException e) {
            // The caller has a better error to report, and a later sweep takes what is left.
        }
    }

    void delete(List<Location> own, Workers workers) {
        workers.map(own, file -> {
            store.delete(file);
            return file;
        });
    }

    private Location name(String folder, String suffix) {
        Location file = root.resolve(folder + '/' + prefix + serial.getAndIncrement() + '-' + suffix);
        named.add(file);
        return file;
    }
}
