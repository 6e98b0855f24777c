package dev.firth.bridge;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.FileKey;
import dev.firth.formats.delta.StatsColumns;
import dev.firth.formats.delta.StatsTranslator;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.iceberg.DeleteFile;
import dev.firth.formats.iceberg.FileMetrics;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntPredicate;

/** The work on a single file that needs storage: checking its footer, mending it, and writing its deletes. */
final class FileInspector {
    /**
     * A data file as the mirror lists it.
     *
     * @param location Delta's file or its mended copy
     * @param hasNoNaN by field ID
     */
    record Listed(String location, long rows, long size, IntPredicate hasNoNaN) {}

    private final Attempt attempt;
    private final Layout layout;
    private final StatsColumns columns;
    private final Sampling sampling;

    FileInspector(Attempt attempt, Layout layout, StatsColumns columns, Sampling sampling) {
        this.attempt = attempt;
        this.layout = layout;
        this.columns = columns;
        this.sampling = sampling;
    }

    static boolean hasCuttingCharacter(String path) {
        return path.indexOf('#') >= 0 || path.indexOf('?') >= 0;
    }

    /** Reads the footer, and then shares the file, mends it or refuses it. */
    Listed inspect(AddFile add, FileKey key, Partition partition) {
        try {
            return inspect(add, key, partition, ParquetFile.open(attempt.source(), add.location(), add.size()));
        } catch (FirthException e) {
            if (e.code() == ErrorCode.NOT_FOUND) {
                throw BridgeErrors.dataFileMissing(layout.state(), add.location(), e);
            }
            boolean named = e.getMessage().startsWith(add.location().toString());
            throw named ? BridgeErrors.dataFileCorrupt(layout.state(), e) : e;
        }
    }

    DeleteFile writeDeletes(AddFile add, VectorDescriptor descriptor, Listed data) {
        DeletionVector vector = DeletionVector.load(
                attempt.source(),
                layout.state().table(),
                descriptor,
                add.location(),
                layout.state().version());
        if (vector.last() >= data.rows) {
            throw BridgeErrors.invalidLog(
                    layout.state(),
                    "the deletion vector of " + add.location() + " deletes row " + vector.last() + " of " + data.rows);
        }
        FileVector shared = layout.isTree() ? TreeEntries.shared(layout.state().table(), descriptor, vector) : null;
        if (shared != null) {
            return new DeleteFile(
                    shared.location(),
                    data.location,
                    shared.cardinality(),
                    shared.size(),
                    shared.offset(),
                    shared.size());
        }
        MirrorFiles files = attempt.files();
        Location location = files.newDeleteFile(VectorDescriptor.id(descriptor), layout.formatVersion());
        if (attempt.dryRun()) {
            return new DeleteFile(location, data.location, vector.cardinality(), 0, -1, -1);
        }
        DeleteFile own = DeleteFile.write(files.store(), location, layout.formatVersion(), data.location, vector);
        // A tree's entry has only the vector's size, and must take from the totals what it gave them.
        return layout.isTree()
                ? new DeleteFile(
                        location, data.location, own.rows(), own.blobLength(), own.blobOffset(), own.blobLength())
                : own;
    }

    private Listed inspect(AddFile add, FileKey key, Partition partition, ParquetFile file) {
        Settings settings = attempt.settings();
        StatsTranslator stats = new StatsTranslator(columns, new FileMetrics());
        stats.translate(add, -1, id -> false);
        boolean logIsWrong = file.size() != add.size() || (stats.rows() >= 0 && stats.rows() != file.rowCount());
        if (logIsWrong) {
            stats.translate(add, file.rowCount(), id -> false);
            attempt.notes()
                    .warn(
                            "log-is-wrong",
                            "The log has the wrong size or row count for " + add.location()
                                    + ". The mirror lists the true ones");
        }
        WriterCalendar calendar = WriterCalendar.of(file, settings.zoneOrUtc());
        FooterCheck check = new FooterCheck(layout, settings.reader(), file, partition, calendar, stats);
        List<Finding> findings = new ArrayList<>(check.findings());
        if (hasCuttingCharacter(add.location().key())) {
            findings.add(new Finding(Check.PATH, add.location(), "", ""));
        }
        boolean faulty = file.rowCount() > 0 && judge(findings);
        if (faulty || logIsWrong || check.raisesDoubt()) {
            sampling.raiseDoubt();
        }
        if (!faulty) {
            return new Listed(add.location().toString(), file.rowCount(), file.size(), check.withoutNaN()::contains);
        }
        Location copy = attempt.files().newCopy(key);
        long size = file.size();
        if (attempt.dryRun()) {
            attempt.notes().faultyFile(key);
        } else {
            Mender mender = new Mender(layout, file, calendar);
            size = attempt.workers().heavy(() -> mender.rewrite(attempt.files().store(), copy, partition));
        }
        return new Listed(copy.toString(), file.rowCount(), size, check.withoutNaN()::contains);
    }

    /** Returns whether the file must be mended, and throws if it must be refused. */
    private boolean judge(List<Finding> findings) {
        Finding worst = null;
        for (Finding finding : findings) {
            if (finding.check().binds(attempt.settings().reader())) {
                attempt.notes().fault(finding);
                worst = worst == null || finding.check().remedy() == Check.Remedy.REFUSE ? finding : worst;
            }
        }
        if (worst == null) {
            for (Finding finding : findings) {
                attempt.notes().warn(finding.check().label() + finding.column(), finding.advise());
            }
        } else if (!attempt.dryRun()
                && (!attempt.settings().mend() || worst.check().remedy() == Check.Remedy.REFUSE)) {
            throw BridgeErrors.refused(layout.state(), worst);
        }
        return worst != null;
    }
}
