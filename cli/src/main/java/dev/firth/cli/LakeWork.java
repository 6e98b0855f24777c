package dev.firth.cli;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Cluster;
import dev.firth.rows.cluster.Witness;
import dev.firth.rows.cluster.Work;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Syncs some tables of a lake on an executor. A task that dies or runs twice is like a process that does: each publish
 * is one conditional put.
 */
record LakeWork(
        Location root, @Nullable Location mirrors, @Nullable Witness witness, SyncOptions options, boolean dryRun)
        implements Work<List<String>, List<LakeTable>> {
    /** Few enough that a large table holds up few others, and enough to be worth a task. */
    private static final int MOST_PER_TASK = 16;

    /** Passes each table in the order of the paths, as soon as those before it are done. */
    static void spread(
            Cluster cluster,
            Lake lake,
            List<String> paths,
            SyncOptions options,
            boolean dryRun,
            BiConsumer<String, LakeTable> results) {
        if (paths.isEmpty()) {
            return;
        }
        int size = Math.max(1, Math.min(MOST_PER_TASK, paths.size() / cluster.tasks()));
        List<List<String>> tasks = new ArrayList<>();
        for (int from = 0; from < paths.size(); from += size) {
            tasks.add(paths.subList(from, Math.min(paths.size(), from + size)));
        }
        Map<Integer, List<LakeTable>> early = new HashMap<>();
        int[] next = {0};
        try (Witness witness = dryRun ? null : Witness.at(Objects.requireNonNullElse(lake.mirrors(), lake.root()))) {
            cluster.run(new LakeWork(lake.root(), lake.mirrors(), witness, options, dryRun), tasks, (tables, task) -> {
                early.put(task, tables);
                for (List<LakeTable> due = early.remove(next[0]); due != null; due = early.remove(++next[0])) {
                    for (int i = 0; i < due.size(); i++) {
                        results.accept(tasks.get(next[0]).get(i), due.get(i));
                    }
                }
            });
        }
    }

    @Override
    public List<LakeTable> run(List<String> paths, Attempt attempt) {
        Witness.requireFolder(root);
        if (witness != null) {
            witness.require();
        }
        Lake inPlace = Lake.at(attempt.tables().store(), root);
        Lake lake = mirrors == null ? inPlace : inPlace.to(mirrors);
        List<LakeTable> tables = new ArrayList<>();
        for (String path : paths) {
            attempt.progress(0);
            LakeTable table = LakeTable.of(lake, path, options, dryRun);
            tables.add(
                    table instanceof LakeTable.Failed failed
                            ? new LakeTable.Failed(failed.failure().onExecutor())
                            : table);
        }
        return tables;
    }
}
