package dev.firth.testkit;

import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An {@code add} action together with what its file holds.
 *
 * @param path under the table's root, not encoded
 * @param rows every stored row in order, by physical name
 */
record AddFile(
        String path,
        Map<String, @Nullable String> partitionValues,
        long size,
        long modified,
        List<Row> rows,
        @Nullable Stats stats,
        @Nullable DeletionVector vector,
        @Nullable Lineage lineage) {
    /** The defaults for rows that do not store their own ID and commit version. */
    record Lineage(long baseRowId, long commitVersion) {}

    AddFile withStats(@Nullable Stats newStats) {
        return new AddFile(path, partitionValues, size, modified, rows, newStats, vector, lineage);
    }

    AddFile withLineage(Lineage newLineage) {
        return new AddFile(path, partitionValues, size, modified, rows, stats, vector, newLineage);
    }

    /** The bounds turn wide, and a file without stats gains the row count that a vector requires. */
    AddFile withVector(DeletionVector newVector) {
        Stats known = stats != null ? stats : new Stats(rows.size(), Row.of(), Row.of(), Row.of(), null);
        return new AddFile(
                path, partitionValues, size, modified, rows, known.withTightBounds(false), newVector, lineage);
    }

    Set<Integer> deleted() {
        return vector == null ? Set.of() : vector.positions();
    }

    List<Integer> livePositions() {
        return IntStream.range(0, rows.size())
                .filter(position -> !deleted().contains(position))
                .boxed()
                .toList();
    }

    /** Delta's identity of a logical file. */
    String key() {
        return vector == null ? path : path + "|" + vector.id();
    }

    /** The data file, and the vector's file if there is one. */
    List<String> storedFiles() {
        return vector == null || vector.file() == null ? List.of(path) : List.of(path, vector.file());
    }

    Map<String, Object> add(boolean dataChange) {
        Map<String, Object> add = common(dataChange);
        add.putAll(Json.object("modificationTime", modified, "stats", stats == null ? null : stats.json()));
        return add;
    }

    Map<String, Object> remove(boolean dataChange, long time) {
        Map<String, Object> remove = common(dataChange);
        remove.putAll(Json.object("deletionTimestamp", time, "extendedFileMetadata", true));
        return remove;
    }

    private Map<String, Object> common(boolean dataChange) {
        return Json.object(
                "path",
                Partitions.encodePath(path),
                "partitionValues",
                partitionValues,
                "size",
                size,
                "dataChange",
                dataChange,
                "deletionVector",
                vector == null ? null : vector.descriptor(),
                "baseRowId",
                lineage == null ? null : lineage.baseRowId(),
                "defaultRowCommitVersion",
                lineage == null ? null : lineage.commitVersion());
    }
}
