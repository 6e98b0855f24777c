package dev.firth.rows.files;

import dev.firth.rows.Pin;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Loaded;
import dev.firth.storage.ObjectInfo;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Rows on their way into files. Parts are staged as they fill, and a single file waits on the local disk. */
final class FileLoad implements FileSink.Adopting {
    private final SinkPlace place;
    private final DataFiles.Layout layout;
    private final FileShape shape;
    private final @Nullable ObjectInfo sample;
    private final Committer committer;
    private final Set<String> warnings;
    private final DataFiles files;
    private final Scratch scratch = new Scratch();
    private final AtomicLong rows = new AtomicLong();
    private final AtomicLong count = new AtomicLong();
    private volatile @Nullable Path single;

    FileLoad(
            SinkPlace place,
            DataFiles.Layout layout,
            FileShape shape,
            @Nullable ObjectInfo sample,
            Committer committer,
            Set<String> warnings) {
        this.place = place;
        this.layout = layout;
        this.shape = shape;
        this.sample = sample;
        this.committer = committer;
        this.warnings = warnings;
        this.files = new DataFiles(layout, this::take);
    }

    @Override
    public BatchWriter writer(Action action) {
        BatchWriter writer = files.writer();
        return batch -> writer.write(shape.arrange(batch));
    }

    @Override
    public void adopt(Path file, long held) throws IOException {
        if (single != null) {
            throw new IllegalStateException(place.location() + " is one file");
        }
        take(new DataFiles.Written(file, List.of(), new FileFacts(held, Files.size(file), List.of(), List.of())));
    }

    @Override
    public Terms terms() {
        return new FileShare.Terms(committer.share(), sample);
    }

    @Override
    public void adopt(Result result) {
        FileShare.Result share = (FileShare.Result) result;
        share.files().forEach(committer::adopt);
        rows.addAndGet(share.rows());
        count.addAndGet(share.files().size());
        warnings.addAll(share.warnings());
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        files.finish();
        try {
            if (count.get() == 0 && committer.startsEmpty()) {
                writeEmptyFile();
            }
            Path file = single;
            if (file == null) {
                committer.commit(cursor, warnings::add);
            } else {
                committer.commitSingle(file, Files.size(file), cursor, warnings::add);
            }
        } catch (IOException e) {
            throw FileErrors.scratchFailed(e);
        }
        return new Loaded(rows.get(), 0, 0, count.get(), Pin.NONE, List.copyOf(warnings));
    }

    @Override
    public void close() {
        files.close();
        scratch.close();
        committer.discard();
    }

    /** It keeps the columns. In the partition of NULLs it also keeps those of the folders. */
    private void writeEmptyFile() throws IOException {
        Path file = scratch.next();
        FileFacts facts;
        try (OutputStream out = Files.newOutputStream(file)) {
            facts = layout.format().start(out).finish();
        }
        take(new DataFiles.Written(
                file, Arrays.asList(new Object[shape.partitions().size()]), facts));
    }

    private void take(DataFiles.Written written) {
        rows.addAndGet(written.facts().rows());
        count.incrementAndGet();
        if (!place.single()) {
            committer.stage(
                    written.file(),
                    shape.folder(written.partition(), warnings),
                    written.facts().bytes());
            return;
        }
        try {
            single = Files.move(written.file(), scratch.next());
        } catch (IOException e) {
            throw FileErrors.scratchFailed(e);
        }
    }
}
