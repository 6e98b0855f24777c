package dev.firth.rows.lake;

import dev.firth.rows.Changing.Change;
import dev.firth.rows.Changing.Kind;
import dev.firth.rows.Part;
import dev.firth.storage.Location;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.apache.iceberg.DataOperations;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.jspecify.annotations.Nullable;

/**
 * Reads what changed in an Iceberg table between two snapshots. An append gives its files and a {@code replace}
 * nothing. Anything else is the difference between two lists of files, each with the deletes that apply to it.
 */
final class IcebergChanges {
    static final TablePosition.Naming NAMING = field -> String.valueOf(field.id());

    private final Location address;
    private final Table table;
    private final WholeFiles files;
    private final @Nullable MirrorTrees trees;
    private final IcebergScan scan;
    private final List<TableField> wanted;
    private final List<Change> changes = new ArrayList<>();
    /** The plan with which the last difference ended, and with which the next one mostly starts. */
    private Map<String, PlannedFile> lastPlan = Map.of();

    private @Nullable Long lastPlanned;

    IcebergChanges(
            Location address,
            Table table,
            WholeFiles files,
            @Nullable MirrorTrees trees,
            IcebergScan scan,
            List<TableField> wanted) {
        this.trees = trees;
        this.address = address;
        this.table = table;
        this.files = files;
        this.scan = scan;
        this.wanted = wanted;
    }

    /** Format version 1 has no sequence numbers. */
    static @Nullable Long version(@Nullable Snapshot commit) {
        return commit == null || commit.sequenceNumber() == 0 ? null : (Long) commit.sequenceNumber();
    }

    static @Nullable Instant time(@Nullable Snapshot commit) {
        return commit == null ? null : Instant.ofEpochMilli(commit.timestampMillis());
    }

    /** An absent ID stands for the table with no snapshot. */
    List<Change> between(@Nullable Long from, @Nullable Long to, boolean each) {
        List<@Nullable Long> line = ancestry(to);
        int start = line.indexOf(from);
        if (start < 0 && !each) {
            difference(from, to, null);
            return changes;
        } else if (start < 0) {
            // The table was rolled back, or its middle has expired. One step leads back to where the lines part.
            start = ancestry(from).stream()
                    .mapToInt(line::indexOf)
                    .filter(place -> place >= 0)
                    .findFirst()
                    .orElseThrow(() -> ChangeErrors.unavailable(address, "some of its snapshots have expired"));
            difference(from, line.get(start), null);
        }
        int base = start;
        for (int i = start - 1; i >= 0; i--) {
            Snapshot snapshot = table.snapshot(Objects.requireNonNull(line.get(i)));
            if (DataOperations.REPLACE.equals(snapshot.operation())) {
                join(line, base, i + 1);
            } else if (base == i + 1 && onlyAppends(snapshot)) {
                appended(snapshot);
            } else if (each || i == 0) {
                join(line, base, i);
            } else {
                continue;
            }
            base = i;
        }
        return changes;
    }

    /** Newest first. The last is null, or a snapshot that has expired. */
    private List<@Nullable Long> ancestry(@Nullable Long newest) {
        List<@Nullable Long> line = new ArrayList<>();
        line.add(newest);
        Set<Long> met = new HashSet<>();
        for (Long id = newest; id != null && table.snapshot(id) != null && met.add(id); ) {
            id = table.snapshot(id).parentId();
            line.add(id);
        }
        return line;
    }

    private void join(List<@Nullable Long> line, int older, int newer) {
        if (older != newer) {
            Long last = Objects.requireNonNull(line.get(newer));
            difference(line.get(older), last, table.snapshot(last));
        }
    }

    /** A mirror's append may bring a file together with its vector. */
    private boolean onlyAppends(Snapshot snapshot) {
        if (!DataOperations.APPEND.equals(snapshot.operation())) {
            return false;
        } else if (trees != null) {
            return true;
        }
        files.requireWholeList(snapshot);
        for (ManifestFile deletes : snapshot.deleteManifests(files)) {
            if (Objects.equals(deletes.snapshotId(), snapshot.snapshotId()) && deletes.hasAddedFiles()) {
                return false;
            }
        }
        return true;
    }

    private void appended(Snapshot snapshot) {
        long id = snapshot.snapshotId();
        List<PlannedFile> added = trees != null
                ? trees.addedBy(snapshot)
                : PlannedFile.all(table.newIncrementalAppendScan()
                        .fromSnapshotInclusive(id)
                        .toSnapshot(id));
        for (PlannedFile file : added) {
            add(Kind.INSERT, snapshot, rows(file, wanted));
        }
    }

    private void difference(@Nullable Long from, @Nullable Long to, @Nullable Snapshot commit) {
        MirrorTrees.Differing differing = trees == null ? null : trees.between(kept(from), kept(to));
        Map<String, PlannedFile> before = differing == null ? plan(from) : differing.before();
        Map<String, PlannedFile> after = differing == null ? plan(to) : differing.after();
        before.forEach((path, file) -> lost(Kind.DELETE, commit, file, after.get(path)));
        after.forEach((path, file) -> lost(Kind.INSERT, commit, file, before.get(path)));
    }

    private void lost(Kind kind, @Nullable Snapshot commit, PlannedFile file, @Nullable PlannedFile other) {
        if (other == null) {
            add(kind, commit, rows(file, wanted));
        } else if (!deletes(file).containsAll(deletes(other))) {
            add(kind, commit, new LostRows(rows(file, wanted), rows(file, List.of()), rows(other, List.of())));
        }
    }

    private void add(Kind kind, @Nullable Snapshot commit, Part rows) {
        changes.add(new Change(kind, version(commit), time(commit), new PastRows(rows, address)));
    }

    private Part rows(PlannedFile file, List<TableField> fields) {
        return scan.parts(List.of(file), fields).get(0);
    }

    private @Nullable Snapshot kept(@Nullable Long id) {
        Snapshot snapshot = id == null ? null : table.snapshot(id);
        if (id != null && snapshot == null) {
            throw ChangeErrors.unavailable(address, "its snapshot " + id + " has expired");
        }
        return snapshot;
    }

    private Map<String, PlannedFile> plan(@Nullable Long id) {
        if (id == null) {
            return Map.of();
        } else if (!id.equals(lastPlanned)) {
            files.requireWholeList(Objects.requireNonNull(kept(id)));
            Map<String, PlannedFile> plan = new LinkedHashMap<>();
            for (PlannedFile file : PlannedFile.all(table.newScan().useSnapshot(id))) {
                if (plan.put(file.entry().location(), file) != null) {
                    throw ChangeErrors.unavailable(
                            address,
                            "its snapshot " + id + " lists " + file.entry().location() + " twice");
                }
            }
            lastPlan = plan;
            lastPlanned = id;
        }
        return lastPlan;
    }

    private static Set<String> deletes(PlannedFile file) {
        Set<String> applied = new HashSet<>();
        for (DeleteFile delete : file.deletes()) {
            applied.add(delete.location() + "@" + delete.contentOffset());
        }
        return applied;
    }
}
