package dev.firth.rows.delta;

import dev.firth.formats.Json;
import dev.firth.formats.delta.CheckpointWriter;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Pin;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import dev.firth.rows.sink.LoadMark;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.Start;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One load: its files are written as rows come, and one commit names them all. */
final class DeltaLoad implements SharedLoad {
    private static final String CLUSTERING = "delta.clustering";

    private final ObjectStore store;
    private final @Nullable TableHead head;
    private final Table table;
    private final LoadPlan plan;
    private final DeltaOptions options;
    private final Set<String> warnings;
    private final Transaction transaction;
    private final Uploads uploads;
    private final LoadRows rows;
    private final List<TouchedFile> candidates = new ArrayList<>();
    private long adopted;
    private @Nullable LoadMark shared;

    /** @param warnings takes more, from any thread */
    DeltaLoad(
            ObjectStore store,
            @Nullable TableHead head,
            Table table,
            LoadPlan plan,
            DeltaOptions options,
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
        FileOutput.Target target = new FileOutput.Target(
                uploads, UUID::randomUUID, transaction::add, transaction::addChanges, DataFiles.usualMemory());
        this.rows = new LoadRows(store, head, table, plan, options, target, warnings);
    }

    @Override
    public BatchWriter writer(Action action) {
        return rows.writer(action, () -> rows.merge().writer(action));
    }

    @Override
    public Terms terms() {
        shared = shared == null ? LoadMark.fresh() : shared;
        return new DeltaShare.Terms(shared, table.state().version(), table.protocol(), table.definition());
    }

    @Override
    public void adopt(Result result) {
        DeltaShare.Result share = (DeltaShare.Result) result;
        for (FileEntry file : share.data()) {
            uploads.adopt(file.location(table.location()), true);
            transaction.add(file);
        }
        for (FileEntry file : share.changes()) {
            uploads.adopt(file.location(table.location()), false);
            transaction.addChanges(file);
        }
        adopted += share.appended();
        warnings.addAll(share.warnings());
        rows.ranges().adopt(share.keys());
        if (!plan.onlyAppends()) {
            rows.merge().adopt(share.merged(), candidates);
        }
    }

    @Override
    public List<TableFile> candidates() {
        findCandidates();
        return candidates.stream().<TableFile>map(TouchedFile::held).toList();
    }

    @Override
    public List<TableFile> losers() {
        return rows.readsLosers()
                ? touched().stream().<TableFile>map(TouchedFile::held).toList()
                : List.of();
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        if (plan.start() != Start.KEEP) {
            transaction.removeAll();
        }
        if (shared == null && !rows.ranges().isEmpty()) {
            applyKeys();
        }
        new Removals(store, table, transaction, uploads).apply(touched());
        rows.finish();
        if (plan.start() == Start.RECREATE && head != null && head.domain(CLUSTERING) != null) {
            transaction.setDomain(
                    CLUSTERING, Json.write(Json.object("clusteringColumns", List.of(), "domainName", CLUSTERING)));
        }
        String stream = plan.stream();
        Runnable tidying = stream == null
                ? () -> {}
                : new Cursors(store, table.location(), head, stream)
                        .write(cursor, table.definition().id(), transaction, uploads);
        KeyedMerge merge = plan.onlyAppends() ? null : rows.merge();
        long inserted = rows.appended() + adopted + (merge == null ? 0 : merge.inserted());
        long updated = merge == null ? 0 : merge.updated();
        long deleted = merge == null ? 0 : merge.deleted();
        long version;
        if (head != null && transaction.isEmpty()) {
            version = head.version();
        } else {
            version = publish(inserted, updated, deleted);
            afterCommit("remove older cursors", tidying);
            TableHead replaced = plan.start() == Start.KEEP ? null : head;
            if (replaced != null) {
                afterCommit(
                        "mark the cursors of the old rows",
                        () -> Cursors.markReplaced(store, table.location(), replaced));
            }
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
        rows.close();
        if (!transaction.mayHaveLanded()) {
            uploads.discard();
        }
        if (shared != null) {
            shared.sweep(store, table.location(), uploads.names());
        }
    }

    private void applyKeys() {
        findCandidates();
        rows.merge().apply(candidates, rows.added(), rows.changed());
        rows.finish();
        if (rows.readsLosers()) {
            Workers.run(touched(), rows.survivors()::get);
        }
    }

    private void findCandidates() {
        if (plan.start() == Start.KEEP && !rows.ranges().isEmpty()) {
            transaction.read(rows.ranges()::mayMatch, entry -> {
                requireKnownZone(entry);
                candidates.add(rows.touch(entry));
            });
        }
    }

    private List<TouchedFile> touched() {
        return candidates.stream().filter(file -> !file.gone().isEmpty()).toList();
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
        if (head != null && plan.start() == Start.KEEP && !plan.onlyAppends()) {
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
