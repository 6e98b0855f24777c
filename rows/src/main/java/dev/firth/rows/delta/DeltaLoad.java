package dev.firth.rows.delta;

import dev.firth.formats.Json;
import dev.firth.formats.delta.CheckpointWriter;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Pin;
import dev.firth.rows.lake.DeltaCopies;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One load: its files are written as rows come, and one commit names them all. */
final class DeltaLoad implements Load {
    private static final String CLUSTERING = "delta.clustering";

    private final ObjectStore store;
    private final @Nullable TableHead head;
    private final Table table;
    private final LoadPlan plan;
    private final DeltaOptions options;
    private final Set<String> warnings;
    private final Transaction transaction;
    private final Uploads uploads;
    private final Outputs outputs;
    private final Supplier<BatchWriter> added;
    private final Intake intake;
    private final KeyRanges ranges;
    private final DeltaCopies reader;
    private final List<Column> kept = new ArrayList<>();
    private final @Nullable KeyedMerge merge;
    private final LongAdder appended = new LongAdder();

    /** @param warnings takes more, from any thread */
    DeltaLoad(
            ObjectStore store,
            @Nullable TableHead head,
            Table table,
            LoadPlan plan,
            DeltaOptions options,
            RowRules rules,
            Set<String> warnings) {
        this.store = store;
        this.head = head;
        this.table = table;
        this.plan = plan;
        this.options = options;
        this.warnings = warnings;
        this.transaction = new Transaction(store, table.location(), head, table.protocol(), table.definition());
        transaction.setPartitionZone(options.zone());
        this.uploads = new Uploads(store);
        // Readers of the feed take the rows of a commit that only adds, or replaces all, from its data files.
        boolean feeds = table.has(WriterFeature.CHANGE_DATA_FEED)
                && head != null
                && plan.start() == Start.KEEP
                && !Set.of(Action.APPEND, Action.INSERT).containsAll(plan.actions());
        this.outputs = new Outputs(table, options, transaction, uploads, rules, feeds);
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

    @Override
    public BatchWriter writer(Action action) {
        if (!plan.actions().contains(action)) {
            throw new IllegalArgumentException("The load has no action " + action);
        }
        boolean appends = action == Action.APPEND;
        BatchWriter out = appends || merge == null ? added.get() : merge.writer(action);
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

    @Override
    public Loaded commit(@Nullable String cursor) {
        if (plan.start() != Start.KEEP) {
            transaction.removeAll();
        }
        if (merge != null && !ranges.isEmpty()) {
            applyKeys(merge);
        }
        outputs.finish();
        if (plan.start() == Start.RECREATE && head != null && head.domain(CLUSTERING) != null) {
            transaction.setDomain(
                    CLUSTERING, Json.write(Json.object("clusteringColumns", List.of(), "domainName", CLUSTERING)));
        }
        String stream = plan.stream();
        Runnable tidying = stream == null
                ? () -> {}
                : new Cursors(store, table.location(), head, stream)
                        .write(cursor, table.definition().id(), transaction, uploads);
        long inserted = appended.sum() + (merge == null ? 0 : merge.inserted());
        long updated = merge == null ? 0 : merge.updated();
        long deleted = merge == null ? 0 : merge.deleted();
        long version;
        if (head != null && transaction.isEmpty()) {
            version = head.version();
        } else {
            version = publish(inserted, updated, deleted);
            afterCommit("remove older cursors", tidying);
            afterCommit(
                    "write a checkpoint",
                    () -> CheckpointWriter.writeIfDue(store, table.location(), version, table.definition()));
        }
        return new Loaded(
                inserted,
                updated,
                deleted,
                uploads.dataFiles(),
                new Pin("version", Long.toString(version)),
                List.copyOf(warnings));
    }

    @Override
    public void close() {
        outputs.close();
        if (merge != null) {
            merge.close();
        }
        if (!transaction.mayHaveLanded()) {
            uploads.discard();
        }
    }

    private void applyKeys(KeyedMerge keyed) {
        List<TouchedFile> files = new ArrayList<>();
        if (plan.start() == Start.KEEP) {
            transaction.read(ranges::mayMatch, entry -> {
                requireKnownZone(entry);
                files.add(new TouchedFile(entry, table, reader));
            });
        }
        List<Column> changed = Stream.concat(SinkColumn.columns(plan.columns()).stream(), kept.stream())
                .toList();
        keyed.apply(files, added, outputs.rows(changed, "update_postimage"));
        outputs.finish();
        List<Column> copied = Stream.concat(
                        table.columns().stream().map(DeltaCopies::exact), reader.rowTracking().stream())
                .toList();
        new Removals(store, table, transaction, uploads).apply(files, copied, outputs);
    }

    /** To guess the zone would move the rows that are written again, for good. */
    private void requireKnownZone(FileEntry file) {
        for (Table.Field field : table.partition()) {
            String text =
                    PartitionText.textOf(file.partitionValues(), field.stored().physicalName());
            if (options.zone() == null
                    && field.column().type().kind() == ColumnType.Kind.INSTANT
                    && text != null
                    && text.matches(".*\\d[ T][\\d:.]+")) {
                throw new FirthException(
                        ErrorCode.AMBIGUOUS_TEXT,
                        "The partition column " + field.name() + " of " + table.location()
                                + " has timestamps with no zone, such as " + text,
                        "Name the zone in which their writer ran, as with --write partitionZone=UTC");
            }
        }
    }

    private long publish(long inserted, long updated, long deleted) {
        Map<String, String> parameters = new TreeMap<>();
        Map<String, String> metrics = new TreeMap<>(Map.of(
                "numFiles", Long.toString(uploads.dataFiles()), "numOutputRows", Long.toString(inserted + updated)));
        if (head != null && plan.start() == Start.KEEP && merge != null) {
            metrics.put("numTargetRowsInserted", Long.toString(inserted));
            metrics.put("numTargetRowsUpdated", Long.toString(updated));
            metrics.put("numTargetRowsDeleted", Long.toString(deleted));
            return transaction.commit("MERGE", parameters, metrics);
        }
        parameters.put("partitionBy", Json.write(table.definition().partitionColumns()));
        if (head == null || plan.start() == Start.RECREATE) {
            return transaction.commit((head == null ? "CREATE" : "REPLACE") + " TABLE AS SELECT", parameters, metrics);
        }
        parameters.put("mode", plan.start() == Start.KEEP ? "Append" : "Overwrite");
        return transaction.commit("WRITE", parameters, metrics);
    }

    /** The load has succeeded, and to report it as failed would have it run again. */
    private void afterCommit(String what, Runnable step) {
        try {
            step.run();
        } catch (RuntimeException e) {
            warnings.add("The load is committed, but Firth could not " + what + ": "
                    + FirthException.of(e).getMessage());
        }
    }
}
