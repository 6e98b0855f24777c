package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.StatsColumns;
import dev.firth.storage.Threads;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Streams added files into new manifests. The caller's thread reads the log and cuts it into batches, and the workers
 * translate one each. The reader waits while all workers are busy, so memory does not grow with the table.
 */
final class ManifestPipeline {
    /** Removing one file rewrites its manifest, so manifests are kept much smaller than Iceberg's usual 8 MB. */
    static final int MANIFEST_FILES = 5000;

    private static final int BATCH_STATS_BYTES = 8 << 20;

    private final ManifestBatch.Shared shared;
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private final List<Future<Boolean>> written = new ArrayList<>();
    private final FileList.Editor editor;
    private final Workers workers;
    private final Semaphore room;
    private List<AddFile> batch = new ArrayList<>();
    private long batchBytes;

    private ManifestPipeline(Draft draft, FileList.Editor editor, Sampling sampling, Map<FileKey, LiveFile> live) {
        this.editor = editor;
        StatsColumns columns = draft.layout.statsColumns();
        FileInspector inspector = new FileInspector(draft.attempt, draft.layout, columns, sampling);
        this.shared = new ManifestBatch.Shared(draft, columns, sampling, inspector, live, failure);
        this.workers = draft.attempt.workers();
        this.room = new Semaphore(workers.batches + 1);
    }

    /** Writes all that {@code source} passes to its argument. No worker still runs when it returns or throws. */
    static void write(
            Draft draft,
            FileList.Editor editor,
            Sampling sampling,
            Map<FileKey, LiveFile> live,
            Consumer<Consumer<AddFile>> source) {
        ManifestPipeline pipeline = new ManifestPipeline(draft, editor, sampling, live);
        pipeline.guarded(() -> {
            source.accept(pipeline::add);
            ManifestBatch.write(pipeline.shared, editor.batch(pipeline.batch.size()), pipeline.batch);
        });
        Workers.awaitAll(pipeline.written);
        Threads.rethrow(pipeline.failure.get());
    }

    private void add(AddFile file) {
        if (batch.size() == MANIFEST_FILES || batchBytes >= BATCH_STATS_BYTES) {
            submit(batch);
            batch = new ArrayList<>(MANIFEST_FILES);
            batchBytes = 0;
        }
        batch.add(file);
        ByteBuffer stats = file.stats();
        batchBytes += stats == null ? 0 : stats.remaining();
    }

    private void submit(List<AddFile> files) {
        room.acquireUninterruptibly();
        Threads.rethrow(failure.get());
        FileList.Batch out = editor.batch(files.size());
        written.add(workers.batch(() -> {
            try {
                guarded(() -> ManifestBatch.write(shared, out, files));
                return true;
            } finally {
                room.release();
            }
        }));
    }

    private void guarded(Runnable work) {
        try {
            if (failure.get() == null) {
                work.run();
            }
        } catch (RuntimeException | Error e) {
            failure.compareAndSet(null, e);
        }
    }
}
