package dev.firth.bridge;

import dev.firth.bridge.LiveFile.Fate;
import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.FileMetrics;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Snapshot;
import dev.firth.formats.iceberg.Tracking;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The files of one snapshot as they are written down: in Avro manifests under a list, or from format version 4 on in a
 * tree. Planning knows no more of either than this. Immutable.
 */
interface FileList {
    static FileList empty(Attempt attempt, Layout layout) {
        return layout.isTree() ? TreeList.empty(attempt, layout) : new Manifests(List.of());
    }

    /** The files and rows that it lists. */
    Summary.Tally live(Content content);

    /** Those of its manifests in the file index. */
    BitSet tags();

    /** Starts the draft's list from this one. Nothing is written unless the editor is told to. */
    Editor edit(Draft draft);

    /** Makes the snapshot, given the file that it names, and stores that file if it is still due. */
    Snapshot record(Draft draft, Map<String, String> summary, Function<Location, Snapshot> snapshot);

    /** One of the given Delta files that the state lists as it is, and not as a mended copy; null if there is none. */
    static @Nullable String findShared(Attempt attempt, MirrorState state, Set<FileKey> keys) {
        List<String> found = new ArrayList<>();
        state.files().edit(new Draft(attempt, state.layout(), 0)).find(keys, new Visitor() {
            @Override
            public void file(FileKey key, String location, Supplier<LiveFile.Entry> entry) {
                if (found.isEmpty() && !attempt.files().isCopy(location)) {
                    found.add(location);
                }
            }

            @Override
            public void deletes(FileKey key, long vectorId) {}
        });
        return found.isEmpty() ? null : found.get(0);
    }

    /** Receives what is live by the key of Delta's file, one call at a time but on any thread and in any order. */
    interface Visitor {
        void file(FileKey key, String location, Supplier<LiveFile.Entry> entry);

        void deletes(FileKey key, long vectorId);
    }

    /** Makes the next list. It counts in the draft's summary what it removes. */
    interface Editor {
        void forEachLive(Visitor visitor);

        /** Visits these files, and reads only the manifests that may list them. */
        void find(Set<FileKey> keys, Visitor visitor);

        /** For up to so many added files. Batches are opened on one thread, and each is filled on any one. */
        Batch batch(int size);

        /** The list with the batches, after the given fates of the files that were found. */
        FileList change(Function<FileKey, Fate> fates);

        /** The list of the batches alone. It refuses a path that they have twice, which no valid log leads to. */
        FileList replaceAll();

        /** After a failure: once it returns, nothing is being written. */
        void abandon();
    }

    /**
     * A file as it is to be listed.
     *
     * @param location of Delta's file or its mended copy, in UTF-8
     * @param metrics its statistics as Avro has them, until the next file is translated
     */
    @SuppressWarnings("ArrayRecordComponent")
    record Added(
            AddFile source,
            byte[] location,
            Partition partition,
            long rows,
            long size,
            IntPredicate hasNoNaN,
            FileMetrics metrics) {}

    /** Added files. */
    interface Batch {
        /** A file that is only restated has the status EXISTING, and keeps its deletes. */
        void addFile(FileKey key, Tracking tracking, Added file, long firstRowId);

        /** All deleted rows of the file that was just added, or of one that was found and stays. */
        void addDeletes(FileKey key, DeleteFile deletes, Partition partition);

        void finish();
    }
}
