package dev.firth.rows.files;

import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Stages files for a load that another process commits. Their numbers are random, so that no two shares meet. */
final class FileShare implements LoadShare {
    private final SinkPlace place;
    private final FileShape shape;
    private final Set<String> warnings;
    private final String load;
    private final DataFiles files;
    private final SecureRandom numbers = new SecureRandom();
    private final List<Commit.Added> staged = Collections.synchronizedList(new ArrayList<>());
    private final LongAdder rows = new LongAdder();
    private boolean finished;

    /** @param sample a text file whose ways the new ones follow */
    record Terms(String load, @Nullable ObjectInfo sample) implements SharedLoad.Terms {}

    /** @param files each with the path of its partition */
    record Result(long rows, List<Commit.Added> files, List<String> warnings) implements SharedLoad.Result {}

    FileShare(
            SinkPlace place, DataFiles.Layout layout, FileShape shape, Set<String> warnings, String load, long memory) {
        this.place = place;
        this.shape = shape;
        this.warnings = warnings;
        this.load = load;
        this.files = new DataFiles(layout, this::stage, memory);
    }

    @Override
    public BatchWriter writer(Action action) {
        BatchWriter writer = files.writer();
        return batch -> writer.write(shape.arrange(batch));
    }

    @Override
    public SharedLoad.Result finish() {
        files.finish();
        finished = true;
        return new Result(rows.sum(), List.copyOf(staged), List.copyOf(warnings));
    }

    @Override
    public void close() {
        files.close();
        try {
            for (Commit.Added file : finished ? List.<Commit.Added>of() : staged) {
                place.store().delete(place.ledger().staged(load, file.staged()));
            }
        } catch (FirthException unwanted) {
            // The load deletes all that was staged for it when it ends.
        }
    }

    private void stage(DataFiles.Written written) {
        long number = numbers.nextLong() >>> 1;
        rows.add(written.facts().rows());
        staged.add(new Commit.Added(
                shape.folder(written.partition(), warnings), written.facts().bytes(), number));
        place.store().upload(place.ledger().staged(load, number), written.file());
    }
}
