package dev.firth.bridge;

import dev.firth.formats.delta.FileKey;
import dev.firth.formats.iceberg.Content;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.ManifestFile;
import dev.firth.formats.iceberg.ManifestWriter;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.iceberg.Tracking;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes one batch of added files as a data manifest and, if some have deleted rows, a delete manifest. */
final class NewManifests implements FileList.Batch {
    /** Filled once the batch is finished. */
    final List<ManifestFile> written = new ArrayList<>(2);

    private final Draft draft;
    private final int size;
    private @Nullable Output data;
    private @Nullable Output deletes;

    NewManifests(Draft draft, int size) {
        this.draft = draft;
        this.size = size;
    }

    @Override
    public void addFile(FileKey key, Tracking tracking, FileList.Added file, long firstRowId) {
        if (data == null) {
            data = new Output(Content.DATA);
        }
        data.writer.addData(
                tracking, file.location(), file.partition(), file.rows(), file.size(), file.metrics(), firstRowId);
        data.note(key);
    }

    @Override
    public void addDeletes(FileKey key, DeleteFile file, Partition partition) {
        if (deletes == null) {
            deletes = new Output(Content.DELETES);
        }
        // Iceberg's library skips deletes of sequence number 0, and a clone has vectors at version 0.
        Tracking tracking = new Tracking(Tracking.Status.ADDED, draft.id, Math.max(draft.sequence, 1), draft.sequence);
        deletes.writer.addDeletes(tracking, file, partition);
        deletes.note(key);
    }

    @Override
    public void finish() {
        for (Output output : Arrays.asList(data, deletes)) {
            if (output != null) {
                written.add(draft.finish(output.writer, Arrays.copyOf(output.keys, output.count)));
            }
        }
        data = null;
        deletes = null;
    }

    private final class Output {
        private final ManifestWriter writer;
        private final long[] keys = new long[size];
        private int count;

        Output(Content content) {
            this.writer =
                    new ManifestWriter(draft.manifestLayout(draft.layout.spec().specId()), content);
        }

        void note(FileKey key) {
            keys[count++] = key.high();
        }
    }
}
