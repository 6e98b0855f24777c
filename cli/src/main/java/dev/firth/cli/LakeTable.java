package dev.firth.cli;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.rows.cluster.Failure;
import dev.firth.storage.FirthException;
import java.util.List;

/** What became of one table of a lake. */
sealed interface LakeTable {
    /** It has a mirror. */
    record Synced(SyncReport report) implements LakeTable {}

    /** It would get one. */
    record Inspected(long version, List<String> warnings) implements LakeTable {}

    /** It was refused, or its sync failed. */
    record Failed(Failure failure) implements LakeTable {}

    static LakeTable of(Lake lake, String path, SyncOptions options, boolean dryRun) {
        try {
            if (!dryRun) {
                return new Synced(lake.mirror(path).sync(options));
            }
            Inspection inspection = lake.mirror(path).inspect(options);
            if (!inspection.blockers().isEmpty()) {
                Inspection.Blocker first = inspection.blockers().get(0);
                throw new FirthException(first.code(), first.message(), first.hint());
            }
            return new Inspected(inspection.version(), inspection.warnings());
        } catch (RuntimeException | OutOfMemoryError e) {
            return new Failed(Failure.of(e));
        }
    }
}
