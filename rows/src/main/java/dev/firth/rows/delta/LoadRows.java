package dev.firth.rows.delta;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.lake.DeltaCopies;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** The way of a load's rows into files, which is the same for a whole load and for a share of one. */
final class LoadRows implements AutoCloseable {
    private final Table table;
    private final LoadPlan plan;
    private final boolean feeds;
    private final Outputs outputs;
    private final Supplier<BatchWriter> added;
    private final Intake intake;
    private final KeyRanges ranges;
    private final DeltaCopies reader;
    private final List<Column> kept = new ArrayList<>();
    private final @Nullable KeyedMerge merge;
    private final LongAdder appended = new LongAdder();

    /** @param warnings takes more, from any thread */
    LoadRows(
            ObjectStore store,
            @Nullable TableHead head,
            Table table,
            LoadPlan plan,
            DeltaOptions options,
            FileOutput.Target target,
            Set<String> warnings) {
        this.table = table;
        this.plan = plan;
        // Readers of the feed take the rows of a commit that only adds, or replaces all, from its data files.
        this.feeds = table.has(WriterFeature.CHANGE_DATA_FEED)
                && head != null
                && plan.start() == Start.KEEP
                && !Set.of(Action.APPEND, Action.INSERT).containsAll(plan.actions());
        this.outputs = new Outputs(table, options, target, new RowRules(table, plan), feeds);
        this.added = outputs.rows(SinkColumn.columns(plan.columns()), "insert");
        this.intake = new Intake(table, plan, head);
        this.ranges = new KeyRanges(table, plan);
        this.reader = new DeltaCopies(store, table.state(), options.zone(), warnings::add);
        for (Column column : table.columns()) {
            if (plan.columns().stream().noneMatch(given -> given.name().equals(column.name()))) {
                kept.add(DeltaCopies.exact(column));
            }
        }
        reader.rowTracking().stream().limit(1).forEach(kept::add);
        this.merge = plan.onlyAppends() ? null : new KeyedMerge(plan, kept);
    }

    /** @param keyed takes the rows unless they are appended */
    BatchWriter writer(Action action, Supplier<BatchWriter> keyed) {
        if (!plan.actions().contains(action)) {
            throw new IllegalArgumentException("The load has no action " + action);
        }
        boolean appends = action == Action.APPEND;
        BatchWriter out = (appends ? added : keyed).get();
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                Batch taken = intake.take(batch, action);
                if (appends) {
                    appended.add(taken.shown());
                } else {
                    ranges.note(taken);
                }
                out.write(taken);
            }

            @Override
            public void finish() {
                out.finish();
            }
        };
    }

    long appended() {
        return appended.sum();
    }

    KeyRanges ranges() {
        return ranges;
    }

    /** Of a load that does not only append. */
    KeyedMerge merge() {
        return Objects.requireNonNull(merge);
    }

    /** For the rows that a merge finds to be new. */
    Supplier<BatchWriter> added() {
        return added;
    }

    /** Opens the output for the rows that a merge updates. */
    Supplier<BatchWriter> changed() {
        return outputs.rows(
                Stream.concat(SinkColumn.columns(plan.columns()).stream(), kept.stream())
                        .toList(),
                "update_postimage");
    }

    TouchedFile touch(FileEntry entry) {
        return touch(new DeltaShare.Held(entry, new RoaringBitmap(), new RoaringBitmap()));
    }

    TouchedFile touch(DeltaShare.Held file) {
        return new TouchedFile(file, table, reader);
    }

    /** Whether a file that loses rows has to be read for that. */
    boolean readsLosers() {
        return feeds || !table.has(WriterFeature.DELETION_VECTORS);
    }

    /** Opens the outputs for what such files leave behind. Each thread takes its own writer. */
    Supplier<Survivors> survivors() {
        List<Column> columns = Stream.concat(
                        table.columns().stream().map(DeltaCopies::exact), reader.rowTracking().stream())
                .toList();
        FileOutput data = table.has(WriterFeature.DELETION_VECTORS) ? null : outputs.data(columns);
        FileOutput feed = outputs.feed(columns);
        return () -> new Survivors(
                columns,
                table.fields().size(),
                data == null ? null : data.writer(),
                feed == null ? null : feed.writer());
    }

    /** Finishes the outputs that are open, which frees their memory for the next. */
    void finish() {
        outputs.finish();
    }

    @Override
    public void close() {
        outputs.close();
        if (merge != null) {
            merge.close();
        }
    }
}
