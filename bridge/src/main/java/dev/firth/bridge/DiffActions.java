package dev.firth.bridge;

import dev.firth.bridge.IncomingFiles.Incoming;
import dev.firth.bridge.SnapshotDiff.Blob;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.delta.VectorFiles;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.puffin.Puffin;
import org.apache.iceberg.puffin.PuffinReader;
import org.jspecify.annotations.Nullable;

/**
 * The file actions that a snapshot's difference comes to. Vectors are copied out of the client's Puffin files into one of
 * Delta's own, since not every Delta reader takes a vector from a file of another kind.
 */
final class DiffActions {
    private static final int VECTORS_AT_ONCE = 256;

    private final Transaction transaction;
    private final Attempt attempt;
    private final ObjectStore clients;
    private final TableHead head;

    private final SnapshotDiff diff;
    private final VectorFiles vectors;
    private long rowsIn;
    private long rowsOut;
    private boolean restores;
    private boolean deletes;
    private boolean keepsRowIds;

    /** A file's vectors before and after, either of which may be absent. */
    private record Loaded(
            @Nullable DeletionVector before, @Nullable DeletionVector after) {}

    /** @param clients reaches what a client may name */
    DiffActions(Transaction transaction, Attempt attempt, ObjectStore clients, TableHead head, SnapshotDiff diff) {
        this.transaction = transaction;
        this.attempt = attempt;
        this.clients = clients;
        this.head = head;

        this.diff = diff;
        this.vectors = new VectorFiles(head.table(), attempt.source()::put);
    }

    /** Gives the transaction its actions, and stores the vectors that they name. */
    void translate(Snapshot snapshot, IncomingFiles incoming) {
        List<Incoming> added = attempt.workers()
                .map(List.copyOf(diff.added.values()), file -> incoming.take(file, snapshot.sequenceNumber()));
        requireOwnRowIds(snapshot, added);
        Map<FileKey, FileEntry> revectored = new LinkedHashMap<>();
        Iterator<FileKey> keys = diff.added.keySet().iterator();
        for (Incoming file : added) {
            FileKey key = keys.next();
            rowsIn += file.rows();
            keepsRowIds |= file.keepsRowIds();
            if (diff.vectorsAfter.containsKey(key)) {
                revectored.put(key, file.entry());
            } else {
                transaction.add(file.entry());
            }
        }
        present().forEach((key, file) -> {
            if (diff.removed.containsKey(key)) {
                transaction.remove(file);
                rowsOut += file.rows() - deleted(file);
            } else if (deleted(file) > 0 && !diff.vectorsBefore.containsKey(key)) {
                throw SnapshotDiff.twoVectors(file.location(head.table()));
            } else {
                revectored.put(key, file);
            }
        });
        List<Map.Entry<FileKey, FileEntry>> all = List.copyOf(revectored.entrySet());
        for (int from = 0; from < all.size(); from += VECTORS_AT_ONCE) {
            var batch = all.subList(from, Math.min(all.size(), from + VECTORS_AT_ONCE));
            List<Loaded> loaded = attempt.workers().map(batch, file -> load(file.getKey(), file.getValue()));
            for (int i = 0; i < batch.size(); i++) {
                revector(
                        batch.get(i).getValue(),
                        diff.added.containsKey(batch.get(i).getKey()),
                        loaded.get(i));
            }
        }
        vectors.flush();
    }

    /** The client's operation where it describes the change, since Iceberg's writers tell conflicts by it. */
    String operation(Snapshot snapshot) {
        String claimed = String.valueOf(snapshot.operation());
        if (claimed.equals(DataOperations.REPLACE) && (rowsIn != rowsOut || restores || deletes)) {
            throw ViewErrors.invalid("is a rewrite, but does not leave the rows that were there");
        }
        boolean holds = claimed.equals(DataOperations.REPLACE)
                || (claimed.equals(DataOperations.APPEND) && !removesRows() && !restores && vectors.isEmpty())
                || (claimed.equals(DataOperations.DELETE) && !addsRows());
        return holds ? claimed : DataOperations.OVERWRITE;
    }

    boolean addsRows() {
        return !diff.added.isEmpty() || restores;
    }

    boolean removesRows() {
        return !diff.removed.isEmpty() || deletes;
    }

    /** Whether some new file holds rows that the table had before. */
    boolean keepsRowIds() {
        return keepsRowIds;
    }

    /** Only if it is certain that no commit names the vectors. It never fails. */
    void discard() {
        vectors.abandon(attempt.source());
    }

    /**
     * Once the commit has landed, deletes the client's Puffin files whose vectors it has all copied, since no version will
     * ever list them. One with further blobs may serve another commit. It never fails.
     */
    void deleteCopied() {
        Location own = ViewProperties.dataFolder(head.table());
        Map<Location, Set<Long>> copied = new LinkedHashMap<>();
        for (Blob blob : diff.vectorsAfter.values()) {
            if (blob.vector().location().isWithin(own)) {
                copied.computeIfAbsent(blob.vector().location(), absent -> new HashSet<>())
                        .add(blob.vector().offset());
            }
        }
        try {
            attempt.workers()
                    .map(List.copyOf(copied.entrySet()), puffin -> deleteIfSpent(puffin.getKey(), puffin.getValue()));
        } catch (RuntimeException e) {
            // The rest stay as orphans, and the commit stands.
        }
    }

    private boolean deleteIfSpent(Location puffin, Set<Long> offsets) {
        try (PuffinReader reader = Puffin.read(new StoreFileIO(clients).newInputFile(puffin.toString()))
                .build()) {
            if (!reader.fileMetadata().blobs().stream().allMatch(blob -> offsets.contains(blob.offset()))) {
                return false;
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        clients.delete(puffin);
        return true;
    }

    private static void requireOwnRowIds(Snapshot snapshot, List<Incoming> added) {
        long next = snapshot.firstRowId();
        for (Incoming file : added.stream()
                .sorted(Comparator.comparingLong(each -> each.entry().baseRowId()))
                .toList()) {
            long first = file.entry().baseRowId();
            if (first < next || first > snapshot.firstRowId() + snapshot.addedRows() - file.rows()) {
                throw ViewErrors.invalid(
                        "gives " + file.entry().path() + " row IDs that are not its snapshot's to give");
            }
            next = first + file.rows();
        }
    }

    /** Delta's entries of the files that the table has and the snapshot changes. */
    private Map<FileKey, FileEntry> present() {
        Map<FileKey, Location> wanted = new LinkedHashMap<>(diff.removed);
        diff.vectorsBefore.forEach((key, blob) -> wanted.put(key, blob.dataFile()));
        diff.vectorsAfter.forEach((key, blob) -> wanted.put(key, blob.dataFile()));
        wanted.keySet().removeAll(diff.added.keySet());
        Map<FileKey, FileEntry> found = new LinkedHashMap<>();
        Function<FileEntry, FileKey> keyOf = file -> FileKey.of(file.location(head.table()));
        Consumer<FileEntry> take = file -> found.put(keyOf.apply(file), file);
        if (wanted.values().stream().anyMatch(file -> attempt.files().isCopy(file.toString()))) {
            // A mended copy's name holds only the key of its original.
            transaction.read(file -> wanted.containsKey(keyOf.apply(file)), take);
        } else if (!wanted.isEmpty()) {
            transaction.read(Set.copyOf(wanted.values()), take);
        }
        wanted.forEach((key, file) -> {
            if (!found.containsKey(key)) {
                throw ViewErrors.invalid("deletes rows of " + file + ", which the table does not have");
            }
        });
        return found;
    }

    private Loaded load(FileKey key, FileEntry file) {
        Location table = head.table();
        Location data = file.location(table);
        VectorDescriptor old = file.vector();
        Blob blob = diff.vectorsAfter.get(key);
        DeletionVector after = null;
        if (blob != null) {
            try {
                VectorDescriptor stored = VectorDescriptor.of(table, blob.vector());
                after = DeletionVector.load(clients, table, stored, data, head.version() + 1);
            } catch (FirthException e) {
                throw e.code().isRefusal()
                        ? ViewErrors.invalid("has a deletion vector that cannot be read. " + e.getMessage(), e)
                        : e;
            }
            if (after.last() >= file.rows()) {
                throw ViewErrors.invalid("deletes row " + after.last() + " of " + data + ", which has " + file.rows());
            }
        }
        return new Loaded(
                old == null || old.cardinality() == 0
                        ? null
                        : DeletionVector.load(attempt.source(), table, old, data, head.version()),
                after == null || after.cardinality() == 0 ? null : after);
    }

    private void revector(FileEntry file, boolean isNew, Loaded loaded) {
        DeletionVector before = loaded.before;
        DeletionVector after = loaded.after;
        boolean loses = after != null && (before == null || !before.containsAll(after));
        boolean regains = before != null && (after == null || !after.containsAll(before));
        if (isNew) {
            rowsIn -= after == null ? 0 : after.cardinality();
        } else if (loses || regains) {
            deletes |= loses;
            restores |= regains;
            transaction.remove(file);
        } else {
            // The same rows in another Puffin file, as after a rewrite of delete files.
            return;
        }
        transaction.add(file.withVector(after == null ? null : store(after), file.rows()));
    }

    private VectorDescriptor store(DeletionVector vector) {
        new WriterRules(head.protocol(), head.definition()).requireVectors();
        return vectors.add(vector);
    }

    private static long deleted(FileEntry file) {
        VectorDescriptor vector = file.vector();
        return vector == null ? 0 : vector.cardinality();
    }
}
