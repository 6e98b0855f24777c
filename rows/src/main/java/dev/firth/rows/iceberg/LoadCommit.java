package dev.firth.rows.iceberg;

import dev.firth.formats.Json;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.WholeFiles;
import dev.firth.rows.sink.Start;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.SnapshotUpdate;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;

/**
 * Publishes a load's files, definition and cursor as one snapshot. Each attempt starts from the table as it is then,
 * and checks that the load still means there what it meant when it began.
 *
 * @param base the table when the sink was opened
 * @param shaped the definition that the files were written for
 */
record LoadCommit(
        TablePointer pointer,
        TableShape shape,
        @Nullable TableMetadata base,
        TableMetadata shaped,
        NewFiles files,
        List<DataFile> added,
        Removals removals,
        @Nullable KeyedChanges keyed) {

    private static final int ATTEMPTS = 20;

    /** Returns the snapshot that has the load's rows. Null only if the table has none, and the load changed nothing. */
    @Nullable
    Snapshot publish(@Nullable String cursor) {
        String name = shape.plan().stream();
        StreamCursor stream = name == null ? null : new StreamCursor(pointer, name);
        StreamCursor.Mark before = stream == null ? null : stream.find(base);
        StreamCursor.Mark after = stream == null || cursor == null ? before : stream.write(shaped, cursor, files);
        int lasting = files.count();
        for (int attempt = 1; attempt <= ATTEMPTS; attempt++) {
            long started = System.nanoTime();
            TableMetadata now = pointer.load();
            if (stream != null && !Objects.equals(stream.find(now), before)) {
                throw changed("another run, a rollback or an overwrite moved the cursor " + name);
            }
            TableMetadata start = rebased(now);
            if (now != null && start.changes().isEmpty() && isIdle() && Objects.equals(before, after)) {
                return now.currentSnapshot();
            }
            TableMetadata next = withSnapshot(start, stream, after);
            if (attempt(now, next)) {
                if (stream != null && before != null && !before.equals(after)) {
                    stream.forget(next, before);
                }
                return next.currentSnapshot();
            }
            files.discardAfter(lasting);
            // Rivals that wait for about as long as they work, and not equally long, come to take turns.
            long longest = Math.min(attempt * (System.nanoTime() - started), TimeUnit.SECONDS.toNanos(2));
            LockSupport.parkNanos(ThreadLocalRandom.current().nextLong(longest + 1));
        }
        throw LoadErrors.contended(pointer.name());
    }

    private boolean isIdle() {
        return added.isEmpty() && removals.isEmpty() && shape.plan().start() == Start.KEEP;
    }

    /** The present state, with the load's definition. */
    private TableMetadata rebased(@Nullable TableMetadata now) {
        if (now == null && base == null) {
            return shaped;
        } else if (now == null
                || (base != null && !Objects.equals(base.uuid(), now.uuid()))
                || !now.location().equals(shaped.location())
                || !NewFiles.canWrite(now)) {
            throw changed("another writer dropped, made or moved the table");
        }
        TableMetadata start;
        try {
            start = shape.applyTo(now);
        } catch (FirthException e) {
            throw changed("another writer changed the definition");
        }
        if (start.formatVersion() != shaped.formatVersion()
                || !start.schema().sameSchema(shaped.schema())
                || !shaped.spec().equals(start.spec(shaped.defaultSpecId()))) {
            throw changed("another writer changed the definition");
        } else if (!Objects.equals(now.currentSnapshot(), base == null ? null : base.currentSnapshot())
                && !toleratesRowsOf(now, start)) {
            throw changed("another writer changed the rows");
        }
        return start;
    }

    private boolean toleratesRowsOf(TableMetadata now, TableMetadata start) {
        if (shape.plan().start() == Start.KEEP) {
            return keyed == null || keyed.holdsFor(start);
        }
        // An overwrite takes out only the rows that were there when it began.
        return base != null && source(now).isUnchangedSince(source(base).mark());
    }

    private IcebergSource source(TableMetadata state) {
        return new IcebergSource(pointer.files(), Location.parse(state.location()), state, null);
    }

    /** A load without rows makes a snapshot too, since the branch is all that a catalog can guard a cursor with. */
    private TableMetadata withSnapshot(
            TableMetadata start, @Nullable StreamCursor stream, StreamCursor.@Nullable Mark mark) {
        if (start.currentSnapshot() != null) {
            new WholeFiles(pointer.files()).requireWholeList(start.currentSnapshot());
        }
        Map<String, StreamCursor.Mark> marks = new TreeMap<>();
        if (shape.plan().start() != Start.KEEP) {
            StreamCursor.streamsOf(start).forEach(name -> marks.put(name, StreamCursor.Mark.REPLACED));
        }
        if (stream != null && mark != null) {
            marks.put(stream.stream(), mark);
        }

        TableMetadata next = files.drafted(start, table -> {
            SnapshotUpdate<?> update = update(table);
            if (!removals.isEmpty()) {
                Overwrites.markRowLevel(update);
            }
            marks.forEach((name, own) -> update.set(new StreamCursor(pointer, name).key(), Json.write(own.fields())));
            update.commit();
        });
        for (Map.Entry<String, StreamCursor.Mark> own : marks.entrySet()) {
            next = new StreamCursor(pointer, own.getKey()).noted(next, own.getValue());
        }
        return next;
    }

    private SnapshotUpdate<?> update(Table table) {
        Snapshot parent = table.currentSnapshot();
        if (parent == null || (shape.plan().start() == Start.KEEP && removals.isEmpty())) {
            AppendFiles append = table.newAppend();
            added.forEach(append::appendFile);
            return append;
        } else if (removals.deletes().isEmpty() && removals.superseded().isEmpty()) {
            OverwriteFiles overwrite = table.newOverwrite();
            added.forEach(overwrite::addFile);
            removals.files().forEach(overwrite::deleteFile);
            return removals.isEmpty() ? overwrite.overwriteByRowFilter(Expressions.alwaysTrue()) : overwrite;
        }
        RowDelta delta = table.newRowDelta().validateFromSnapshot(parent.snapshotId());
        added.forEach(delta::addRows);
        removals.files().forEach(delta::removeRows);
        removals.deletes().forEach(delta::addDeletes);
        removals.superseded().forEach(delta::removeDeletes);
        return delta;
    }

    /** False if another writer came first. */
    private boolean attempt(@Nullable TableMetadata now, TableMetadata next) {
        try {
            files.publishing(() -> pointer.commit(now, next));
            return true;
        } catch (CommitFailedException e) {
            // A request that was sent twice loses to itself.
            return hasLanded(next);
        } catch (RuntimeException e) {
            if (!files.mayHaveLanded()) {
                throw e;
            } else if (hasLanded(next)) {
                return true;
            }
            throw LoadErrors.inDoubt(pointer.name(), e);
        }
    }

    private boolean hasLanded(TableMetadata next) {
        TableMetadata now;
        try {
            now = pointer.load();
        } catch (RuntimeException e) {
            files.keep();
            throw LoadErrors.inDoubt(pointer.name(), e);
        }
        boolean landed = now != null && now.snapshot(next.currentSnapshot().snapshotId()) != null;
        if (landed) {
            files.keep();
        }
        return landed;
    }

    private FirthException changed(String how) {
        return LoadErrors.changed(pointer.name(), how);
    }
}
