package dev.firth.bridge.reverse;

import dev.firth.formats.delta.CheckpointWriter;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.TableHead;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Checkpoints a log and deletes its old versions, since no other writer may. */
final class Upkeep {
    /** Delta's own default for a log. */
    private static final Duration RETENTION = Duration.ofDays(30);

    /** No sync takes longer from writing a vector to committing it. */
    private static final Duration LONGEST_DRAFT = Duration.ofDays(7);

    private static final int INTERVAL = 10;
    private static final int LARGE_INTERVAL = 100;
    private static final int LARGE_TABLE = 100_000;
    private static final int LARGE_COMMIT = 10_000;
    private static final int VERSION_DIGITS = 20;

    private Upkeep() {}

    /** A failure of storage is a warning, since the commit stands and the next sync tries again. */
    static void checkpointIfDue(Context context, long version, long files, long actions) {
        long since = version - (files > LARGE_TABLE ? LARGE_INTERVAL : INTERVAL) + 1;
        try {
            if (actions > LARGE_COMMIT
                    || (since > 0
                            && new DeltaLog(context.store(), context.root())
                                            .listFrom(since)
                                            .checkpointAtOrAfter(since)
                                    < 0)) {
                if (CheckpointWriter.write(context.store(), TableHead.at(context.store(), context.root(), version))
                        < files) {
                    context.warnings()
                            .add("The table lists some file twice, whose rows the log has once. Sync with --rebuild"
                                    + " to learn which");
                }
                clean(context.store(), context.root());
            }
        } catch (FirthException e) {
            if (!e.code().retryable()) {
                throw e;
            }
            context.warnings().add("The log was not checkpointed or cleaned. " + e.getMessage());
        }
    }

    private static void clean(ObjectStore store, Location root) {
        long expired = System.currentTimeMillis() - RETENTION.toMillis();
        List<ObjectInfo> log = new ArrayList<>(store.list(root.resolve("_delta_log"), ""));
        log.removeIf(file -> !file.location().name().matches("\\d{20}\\..*"));
        ObjectInfo oldest = null;
        for (ObjectInfo file : log) {
            if (file.location().name().endsWith(".checkpoint.parquet") && file.modifiedMillis() < expired) {
                oldest = file;
            }
        }
        if (oldest == null || version(log.get(0)) == version(oldest)) {
            return;
        }
        Set<Location> needed = new HashSet<>();
        TableHead.at(store, root, version(oldest)).forEachFile(file -> {
            if (file.vector() != null) {
                needed.add(file.vector().toTree(root).location());
            }
            return true;
        });
        for (ObjectInfo file : log) {
            if (version(file) < version(oldest)) {
                store.delete(file.location());
            }
        }
        // A later version names only vectors that are live in this one, or that were written for it.
        for (ObjectInfo file : store.list(root, "")) {
            if (file.location().name().startsWith("deletion_vector_")
                    && file.modifiedMillis() < oldest.modifiedMillis() - LONGEST_DRAFT.toMillis()
                    && !needed.contains(file.location())) {
                store.delete(file.location());
            }
        }
    }

    private static long version(ObjectInfo file) {
        return Long.parseLong(file.location().name().substring(0, VERSION_DIGITS));
    }
}
