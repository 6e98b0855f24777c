package dev.firth.rows.delta;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.rows.Batch;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadMark;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.Merged;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Files for a load that another process commits. */
final class DeltaShare implements LoadShare, LoadShare.Matching {
    private final Uploads uploads;
    private final LoadRows rows;
    private final List<FileEntry> data = Collections.synchronizedList(new ArrayList<>());
    private final List<FileEntry> changes = Collections.synchronizedList(new ArrayList<>());
    private final Set<String> warnings = new ConcurrentSkipListSet<>();
    private Merged merged = Merged.NOTHING;
    private @Nullable Survivors survivors;
    private boolean finished;

    /** The definition is not worked out again, since a new one has random names. */
    record Terms(LoadMark mark, long version, Protocol protocol, TableDefinition definition)
            implements SharedLoad.Terms {}

    record Result(
            long appended,
            List<FileEntry> data,
            List<FileEntry> changes,
            @Nullable List<KeyRanges.Bounds> keys,
            Merged merged,
            List<String> warnings)
            implements SharedLoad.Result {}

    /** As in {@link TouchedFile}. */
    record Held(FileEntry entry, RoaringBitmap gone, RoaringBitmap updated) implements SharedLoad.TableFile {}

    DeltaShare(
            ObjectStore store,
            Location location,
            @Nullable TableHead head,
            LoadPlan plan,
            DeltaOptions options,
            Terms terms,
            long memory) {
        this.uploads = new Uploads(store);
        this.rows = new LoadRows(
                store,
                head,
                new Table(location, terms.version, terms.protocol, terms.definition),
                plan,
                options,
                new FileOutput.Target(uploads, terms.mark::next, data::add, changes::add, memory),
                warnings);
    }

    @Override
    public BatchWriter writer(Action action) {
        return rows.writer(action, () -> (Batch batch) -> {});
    }

    @Override
    public Matching matching() {
        return this;
    }

    @Override
    public BatchWriter records(Action action, BiConsumer<byte[], byte[]> out) {
        return rows.writer(action, () -> rows.merge().writer(action, out));
    }

    @Override
    public void scan(int number, SharedLoad.TableFile file, BiConsumer<byte[], byte[]> out, BooleanSupplier goOn) {
        rows.merge().scan(rows.touch((Held) file), number, out, goOn);
    }

    @Override
    public void merge(Consumer<BiConsumer<byte[], byte[]>> input) {
        KeyedMerge merge = rows.merge();
        merged = merge.joinApart(input, rows.added(), rows.changed());
    }

    @Override
    public void rewrite(SharedLoad.TableFile file, BooleanSupplier goOn) {
        survivors = survivors == null ? rows.survivors().get() : survivors;
        survivors.run(rows.touch((Held) file), goOn);
    }

    @Override
    public SharedLoad.Result finish() {
        if (survivors != null) {
            survivors.finish();
        }
        rows.finish();
        finished = true;
        return new Result(
                rows.appended(),
                List.copyOf(data),
                List.copyOf(changes),
                rows.ranges().bounds(),
                merged,
                List.copyOf(warnings));
    }

    @Override
    public void close() {
        rows.close();
        if (!finished) {
            uploads.discard();
        }
    }
}
