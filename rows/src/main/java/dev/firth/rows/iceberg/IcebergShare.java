package dev.firth.rows.iceberg;

import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadMark;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.Merged;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.storage.ObjectStore;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableMetadataParser;
import org.jspecify.annotations.Nullable;

/** Data files for a load that another process commits. */
final class IcebergShare implements LoadShare, LoadShare.Matching {
    private final Staging staging;
    private Merged merged = Merged.NOTHING;

    /** @param shaped the table's metadata as the load leaves it, in JSON */
    record Terms(LoadMark mark, String shaped) implements SharedLoad.Terms {}

    record Result(
            long appended, List<DataFile> added, @Nullable List<KeyRange.Bounds> keys, Merged merged)
            implements SharedLoad.Result {}

    /** As in {@link TargetFile}. */
    record Held(FileScanTask task, BitSet deleted) implements SharedLoad.TableFile {}

    IcebergShare(ObjectStore store, LoadPlan plan, TableWriter.Choices choices, Terms terms) {
        this.staging = new Staging(store, plan, TableMetadataParser.fromJson(terms.shaped), choices, terms.mark::next);
    }

    @Override
    public BatchWriter writer(Action action) {
        return action == Action.APPEND ? staging.appender() : keyed().noting(batch -> {});
    }

    @Override
    public Matching matching() {
        return this;
    }

    @Override
    public BatchWriter records(Action action, BiConsumer<byte[], byte[]> out) {
        return keyed().merge().writer(action, out);
    }

    @Override
    public void scan(int number, SharedLoad.TableFile file, BiConsumer<byte[], byte[]> out, BooleanSupplier goOn) {
        keyed().merge().scan(keyed().target((Held) file), number, out, goOn);
    }

    @Override
    public void merge(Consumer<BiConsumer<byte[], byte[]>> input) {
        merged = keyed().merge().joinApart(input, staging::writer, () -> keyed().changed(staging.rows));
    }

    @Override
    public void rewrite(SharedLoad.TableFile file, BooleanSupplier goOn) {
        keyed().copySurvivors(keyed().target((Held) file), staging.rows, goOn);
    }

    @Override
    public SharedLoad.Result finish() {
        staging.rows.finish();
        staging.files.keep();
        return new Result(
                staging.appended.sum(),
                List.copyOf(staging.added),
                staging.keyed == null ? null : staging.keyed.bounds(),
                merged);
    }

    @Override
    public void close() {
        staging.close();
    }

    private KeyedChanges keyed() {
        return Objects.requireNonNull(staging.keyed);
    }
}
