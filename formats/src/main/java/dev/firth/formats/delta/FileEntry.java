package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A data file with all that a writer must carry from one action on it to the next.
 *
 * @param path as the log spells it: a URI, relative to the table or absolute
 * @param partitionValues text by physical column name, in which a value may be null
 * @param size in bytes, or -1 in a removal that gives none
 * @param baseRowId the first row's ID, or -1
 * @param rowCommitVersion the version that its rows were written in, or -1
 */
public record FileEntry(
        String path,
        Map<String, @Nullable String> partitionValues,
        long size,
        long modified,
        @Nullable String stats,
        @Nullable VectorDescriptor vector,
        long baseRowId,
        long rowCommitVersion,
        @Nullable Map<?, ?> tags,
        @Nullable String clusteringProvider) {
    /** A file that is new to the table. Its path is relative if it lies below the table's root, and else absolute. */
    public static FileEntry of(
            Location table,
            Location file,
            Map<String, @Nullable String> partitionValues,
            long size,
            long modified,
            @Nullable String stats) {
        return new FileEntry(
                LogPaths.spell(table, file), partitionValues, size, modified, stats, null, -1, -1, null, null);
    }

    /** A file as a reader has it, which is without its time and its tags. */
    public static FileEntry of(Location table, AddFile file) {
        return new FileEntry(
                LogPaths.spell(table, file.location()),
                file.partitionValues(),
                file.size(),
                0,
                file.statsText(),
                file.vector(),
                file.baseRowId(),
                file.rowCommitVersion(),
                null,
                null);
    }

    /** Of statistics that a checkpoint holds only as a struct, the count of rows is kept. */
    static FileEntry parse(Fields action) {
        Map<String, @Nullable String> partition = new LinkedHashMap<>();
        action.object("partitionValues")
                .values()
                .forEach((name, text) -> partition.put(String.valueOf(name), text == null ? null : text.toString()));
        long rows = action.object("stats_parsed").number("numRecords", -1);
        return new FileEntry(
                action.text("path"),
                partition,
                action.number("size", -1),
                action.number("modificationTime", 0),
                action.get("stats") instanceof String text ? text : rows < 0 ? null : new FileStats(rows).toJson(),
                action.has("deletionVector") ? VectorDescriptor.parse(action.object("deletionVector")) : null,
                action.number("baseRowId", -1),
                action.number("defaultRowCommitVersion", -1),
                action.get("tags") instanceof Map<?, ?> tags ? tags : null,
                action.get("clusteringProvider") instanceof String name ? name : null);
    }

    public Location location(Location table) {
        return LogPaths.resolve(table, path);
    }

    /** How many rows the statistics count, the deleted among them, or -1. */
    public long rows() {
        return FileStats.parse(stats).get("numRecords") instanceof Long rows ? rows : -1;
    }

    /** The same file of so many rows under another vector, with its statistics marked as mere bounds. */
    public FileEntry withVector(@Nullable VectorDescriptor other, long rows) {
        return new FileEntry(
                path,
                partitionValues,
                size,
                modified,
                FileStats.widened(stats, rows),
                other,
                baseRowId,
                rowCommitVersion,
                tags,
                clusteringProvider);
    }

    public FileEntry withRowIds(long first, long version) {
        return new FileEntry(
                path, partitionValues, size, modified, stats, vector, first, version, tags, clusteringProvider);
    }

    /** With the same deleted rows under another address. */
    FileEntry respelled(@Nullable VectorDescriptor other) {
        return new FileEntry(
                path,
                partitionValues,
                size,
                modified,
                stats,
                other,
                baseRowId,
                rowCommitVersion,
                tags,
                clusteringProvider);
    }

    AddFile toFileWithStats(Location table, long version) {
        ByteBuffer text = stats == null ? null : ByteBuffer.wrap(stats.getBytes(UTF_8));
        return new AddFile(
                location(table), partitionValues, size, text, vector, baseRowId, rowCommitVersion, version, false);
    }

    /** As a reader takes it. */
    public AddFile toFile(Location table, long version) {
        return new AddFile(
                location(table), partitionValues, size, null, vector, baseRowId, rowCommitVersion, version, false);
    }

    public Map<String, @Nullable Object> toAdd(boolean dataChange) {
        Map<String, @Nullable Object> action = common(dataChange);
        action.putAll(
                Json.object("modificationTime", modified, "stats", stats, "clusteringProvider", clusteringProvider));
        return action;
    }

    public Map<String, @Nullable Object> toRemove(long time, boolean dataChange) {
        Map<String, @Nullable Object> action = common(dataChange);
        action.putAll(Json.object("deletionTimestamp", time, "extendedFileMetadata", true));
        return action;
    }

    /** A tree table's removal has statistics, and no time, as it leaves no tombstone. */
    Map<String, @Nullable Object> toTreeRemove(boolean dataChange) {
        Map<String, @Nullable Object> action = common(dataChange);
        action.putAll(Json.object("extendedFileMetadata", true, "stats", stats));
        return action;
    }

    /** As a file of the change data feed. */
    Map<String, @Nullable Object> toCdc() {
        return common(false);
    }

    private Map<String, @Nullable Object> common(boolean dataChange) {
        return Json.object(
                "path", path,
                "partitionValues", partitionValues,
                "size", size,
                "dataChange", dataChange,
                "tags", tags,
                "deletionVector", vector == null ? null : vector.toAction(),
                "baseRowId", baseRowId < 0 ? null : baseRowId,
                "defaultRowCommitVersion", rowCommitVersion < 0 ? null : rowCommitVersion);
    }
}
