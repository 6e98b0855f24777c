package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;

/** One attempt to make a client's changes to a view the next Delta commit. It writes nothing into the mirror. */
final class ViewCommit {
    private final ObjectStore store;
    private final Location table;
    private final Attempt attempt;
    private final MirrorState mirrored;

    ViewCommit(ObjectStore store, Published view, Workers workers) {
        this.store = store;
        this.table = view.table().table();
        MirrorFiles files = new MirrorFiles(store, view.metadata().location(), 0);
        this.attempt = new Attempt(
                store,
                new DeltaLog(store, table),
                view.settings(),
                files,
                new FileIndex(files, workers, view.indexRuns(), view.nextTag()),
                workers,
                new Notes(),
                new OutsideFolders(List.of()),
                true);
        this.mirrored = view.load(files);
    }

    /** See {@link TreeView#commit}. */
    boolean commit(TableMetadata view, TableMetadata next) {
        Snapshot snapshot = ViewUpdates.snapshot(view, next);
        TableHead head = TableHead.latest(store, table);
        if (head == null
                || head.version() != mirrored.version()
                || !head.definition().id().equals(mirrored.layout().state().tableId())) {
            return false;
        }
        WriterFeature.requireWritable(head);
        if (!mirrored.layout().hasLineage()) {
            throw ViewErrors.unsupported("has row IDs, and the table has row tracking off", "Run firth tree enable");
        }
        WriterRules rules = new WriterRules(head.protocol(), head.definition());
        TableDefinition definition = ViewProperties.apply(
                SchemaChange.apply(mirrored.layout(), rules, next.schema(), view.lastColumnId()),
                head.state(),
                view,
                next);
        Protocol protocol = WriterFeature.lowest(head.protocol(), head.definition(), definition);
        Layout layout = layout(definition.toState(table, head.version(), protocol), head);

        Transaction transaction = new Transaction(store, table, head, protocol, definition);
        transaction.requireNextVersion();
        transaction.setPartitionZone(attempt.settings().partitionZone());
        if (snapshot == null) {
            boolean columns = !definition.columns().equals(head.definition().columns());
            return transaction.isEmpty() || put(transaction, columns ? "CHANGE COLUMN" : "SET TBLPROPERTIES", Map.of());
        }
        ObjectStore clients = Storage.confine(store, table, attempt.files().root());
        SnapshotDiff diff = new SnapshotDiff(clients, attempt.files(), view, snapshot);
        requireNew(diff.added.keySet());
        DiffActions rows = new DiffActions(transaction, attempt, clients, head, diff);
        try {
            rows.translate(snapshot, new IncomingFiles(attempt, layout, definition));
            String operation = rows.operation(snapshot);
            if (operation.equals(DataOperations.REPLACE)) {
                transaction.keepsRows();
            } else {
                rules.requireAllowed(rows.addsRows(), rows.removesRows());
            }
            Map<String, String> summary = Objects.requireNonNullElse(snapshot.summary(), Map.of());
            transaction.setInfo(
                    ClientSnapshot.FIELD,
                    ClientSnapshot.of(snapshot.snapshotId(), operation, summary).toFields());
            transaction.setSnapshotId(snapshot.snapshotId());
            transaction.reserveRowIds(next.nextRowId());
            boolean landed = put(
                    transaction,
                    operation,
                    rows,
                    diff.removed.size() == mirrored.current().count(Summary.DATA_FILES));
            if (landed) {
                rows.deleteCopied();
            }
            return landed;
        } finally {
            if (!transaction.mayHaveLanded()) {
                rows.discard();
            }
        }
    }

    /** Refuses columns under which the view would refuse the files that the table has. */
    private Layout layout(TableState next, TableHead head) {
        Evolution evolution = Evolution.from(mirrored.layout(), next);
        if (evolution.effort() != Evolution.Effort.KEEP && !attempt.settings().mend()) {
            Survey survey =
                    Survey.of(attempt, attempt.log().listFrom(head.version()), head.snapshot(), evolution.layout());
            if (!survey.faults().isEmpty()) {
                throw ViewErrors.unsupported(
                        "changes the columns so that the view could no longer share a file. "
                                + survey.faults().get(0).describe(),
                        "Rewrite the table's files first, or give it MEND = TRUE");
            }
        }
        return evolution.layout();
    }

    /** The file index tells which of the manifests that the client left alone could list one of them. */
    private void requireNew(Set<FileKey> added) {
        mirrored.files().edit(new Draft(attempt, mirrored.layout(), 0)).find(added, new FileList.Visitor() {
            @Override
            public void file(FileKey key, String location, Supplier<LiveFile.Entry> entry) {
                throw SnapshotDiff.listedTwice(location);
            }

            @Override
            public void deletes(FileKey key, long vectorId) {}
        });
    }

    /** Under Delta's name for the operation. An incremental copy takes an overwrite for the end of its rows. */
    private static boolean put(Transaction transaction, String operation, DiffActions rows, boolean removesAll) {
        if (operation.equals(DataOperations.REPLACE)) {
            return put(transaction, "OPTIMIZE", Map.of());
        } else if (!rows.removesRows()) {
            return put(transaction, "WRITE", Map.of("mode", "Append"));
        } else if (removesAll && !rows.keepsRowIds()) {
            return put(transaction, "WRITE", Map.of("mode", "Overwrite"));
        }
        return put(transaction, rows.addsRows() ? "MERGE" : "DELETE", Map.of());
    }

    private static boolean put(Transaction transaction, String operation, Map<String, String> parameters) {
        try {
            transaction.commit(operation, parameters, Map.of());
            return true;
        } catch (RuntimeException e) {
            FirthException failure = FirthException.of(e);
            if (transaction.mayHaveLanded() && failure.code() != ErrorCode.PUBLISH_UNKNOWN) {
                throw new FirthException(
                        ErrorCode.PUBLISH_UNKNOWN,
                        "The commit may have been made: " + failure.getMessage(),
                        "Load the table to see",
                        e);
            } else if (failure.code() != ErrorCode.SINK_CHANGED) {
                throw e;
            }
            return false;
        }
    }
}
