package dev.firth.rows.iceberg;

import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.PlannedFile;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.KeyedMerge;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileScanTask;

/** A data file that may hold some of a load's keys, with the positions that the load deletes in it. */
final class TargetFile implements KeyedMerge.Target {
    private final FileScanTask task;
    private final IcebergSource source;
    private final Set<String> kept;
    private final BitSet deleted;

    /** @param kept the columns that an updated row carries over */
    TargetFile(IcebergShare.Held held, IcebergSource source, Set<String> kept) {
        this.task = held.task();
        this.deleted = held.deleted();
        this.source = source;
        this.kept = kept;
    }

    /** The same for two tasks only if they give the same rows. */
    static List<?> identity(FileScanTask task) {
        return List.of(
                task.file().location(),
                task.deletes().stream()
                        .map(delete -> delete.location() + "@" + delete.contentOffset())
                        .collect(Collectors.toSet()));
    }

    List<?> identity() {
        return identity(task);
    }

    IcebergShare.Held held() {
        return new IcebergShare.Held(task, deleted);
    }

    DataFile entry() {
        return task.file();
    }

    List<DeleteFile> positionDeletes() {
        return task.deletes().stream()
                .filter(delete -> delete.content() == FileContent.POSITION_DELETES)
                .toList();
    }

    /** For after the merge. */
    BitSet deleted() {
        return deleted;
    }

    @Override
    public Part rows(List<Column> wanted) {
        return source.carried(PlannedFile.of(task), wanted, kept);
    }

    @Override
    public synchronized void delete(long position) {
        deleted.set(Math.toIntExact(position));
    }

    /** Passes on the rows that the load leaves. */
    void copySurvivors(List<Column> columns, BatchWriter out, BooleanSupplier goOn) {
        rows(columns).read(batch -> {
            Origin origin = Objects.requireNonNull(batch.origin());
            boolean[] hidden = new boolean[batch.size()];
            for (int row = 0; row < hidden.length; row++) {
                hidden[row] = !batch.shows(row) || deleted.get((int) origin.line(row) - 1);
            }
            out.write(batch.hiding(hidden));
            return goOn.getAsBoolean();
        });
    }
}
