package dev.firth.formats.delta;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.Stats;
import dev.firth.formats.tree.TreeEdit;
import dev.firth.formats.tree.TreeFile;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/** Puts the log's files into one edit of a tree. */
final class Fold {
    private final ObjectStore store;
    private final TreeFiles files;
    private final TreeStats stats;
    private final TreeEdit edit;
    private final long snapshotId;
    private final @Nullable ZoneId zone;
    private final RowIds rowIds;
    private final StoredVectors vectors;
    private boolean restated;

    Fold(
            ObjectStore store,
            TreeFiles files,
            TreeEdit edit,
            long snapshotId,
            @Nullable ZoneId zone,
            RowIds rowIds,
            StoredVectors vectors) {
        this.store = store;
        this.files = files;
        this.stats = files.newStats();
        this.edit = edit;
        this.snapshotId = snapshotId;
        this.zone = zone;
        this.rowIds = rowIds;
        this.vectors = vectors;
    }

    /** Whether some file has got row IDs, or a vector in another place or spelling, that no action tells of. */
    boolean restated() {
        return restated;
    }

    /** A file that the tree lacks. It is {@code own} if this commit adds it. */
    void add(AddFile file, boolean own) {
        edit.add(toEntry(file, own ? Lineage.Status.ADDED : Lineage.Status.EXISTING));
    }

    /** Gives a path its next form, or none, whatever the tree has for it. */
    void change(Entries entries, Location path, @Nullable AddFile next, boolean own) {
        Located entry = entries.entry(path);
        BackReference reference = entries.reference(path);
        if (entry != null && next != null && onlyDeletesRows(entry.file(), next)) {
            edit.setVector(entry, Objects.requireNonNull(vectorOf(next)));
            return;
        }
        boolean isNew = (entry == null && reference == null) || (next != null && !rowIds.wasInTable(next.baseRowId()));
        TreeFile after = next == null
                ? null
                : toEntry(
                        next, !own ? Lineage.Status.EXISTING : isNew ? Lineage.Status.ADDED : Lineage.Status.MODIFIED);
        if (entry != null && after != null) {
            edit.replace(entry, after);
        } else if (entry != null) {
            edit.remove(entry);
        } else if (reference != null) {
            edit.replaceAt(reference.leaf(), (int) reference.row(), after);
        } else if (after != null) {
            edit.add(after);
        }
    }

    /** Bounds beside a vector may cover only its live rows, so they are kept only if the action repeats them. */
    private boolean onlyDeletesRows(TreeFile entry, AddFile next) {
        VectorDescriptor vector = next.vector();
        if (vector == null
                || entry.size() != next.size()
                || !Objects.equals(entry.lineage().firstRowId(), next.baseRowId())
                || !Objects.equals(entry.lineage().sequence(), next.rowCommitVersion())
                || !entry.partition().equals(files.partitionOf(next, zone))) {
            return false;
        }
        return entry.vector() == null || files.stats(entry).equals(next.statsText());
    }

    private TreeFile toEntry(AddFile file, Lineage.Status status) {
        IntPredicate hasNoNaN = id -> file.statsFromSpark();
        List<@Nullable Stats> columns = stats.translate(file, -1, hasNoNaN);
        if (stats.rows() <= 0) {
            // Iceberg's readers skip an entry that claims no rows.
            columns = stats.translate(
                    file, ParquetFile.open(store, file.location(), file.size()).rowCount(), hasNoNaN);
        }
        long rows = stats.rows();
        restated |= file.baseRowId() < 0 || file.rowCommitVersion() < 0;
        long sequence = file.rowCommitVersion() < 0 ? files.state().version() : file.rowCommitVersion();
        FileVector vector = vectorOf(file);
        return new TreeFile(
                new Lineage(
                        status,
                        snapshotId,
                        sequence,
                        sequence,
                        vector == null ? null : (Long) snapshotId,
                        file.baseRowId() < 0 ? rowIds.take(rows) : file.baseRowId()),
                file.location(),
                rows,
                file.size(),
                0,
                files.partitionOf(file, zone),
                columns,
                vector,
                null,
                List.of());
    }

    private @Nullable FileVector vectorOf(AddFile file) {
        VectorDescriptor stored = vectors.of(file);
        restated |= !Objects.equals(stored, file.vector());
        return stored == null ? null : stored.toTree(files.state().table());
    }
}
