package dev.firth.formats.delta;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/** Streams the {@code add} actions of one Parquet file of a checkpoint, reading only the columns that hold something. */
final class CheckpointFiles {
    private final ParquetFile file;
    private final Location table;
    private final long version;
    private final List<FileField> columns = new ArrayList<>();
    private final @Nullable FileField add;
    private final int path;
    private final int partitionValues;
    private final int size;
    private final int stats;
    private final int parsedStats;
    private final int vector;
    private final int baseRowId;
    private final int rowCommitVersion;
    private final @Nullable StructStats structStats;

    CheckpointFiles(ParquetFile file, Location table, long version) {
        this.file = file;
        this.table = table;
        this.version = version;
        this.add = file.root().child("add");
        this.path = project("path");
        this.partitionValues = project("partitionValues");
        this.size = project("size");
        this.stats = project("stats");
        this.parsedStats = stats >= 0 && path >= 0 && hasNoGaps(stats) ? -1 : project("stats_parsed");
        this.vector = project("deletionVector");
        this.baseRowId = project("baseRowId");
        this.rowCommitVersion = project("defaultRowCommitVersion");
        this.structStats = parsedStats < 0 ? null : new StructStats(file, columns.get(parsedStats));
    }

    void forEach(Consumer<AddFile> action) {
        if (add == null || path < 0) {
            return;
        }
        file.forEachRecord(file.root().with(List.of(add.with(columns))), record -> {
            if (record[0] != null) {
                action.accept(toFile((Object[]) record[0]));
            }
            return true;
        });
    }

    private AddFile toFile(Object[] row) {
        try {
            long bytes = number(row, size);
            if (row[path] == null || bytes < 0) {
                throw new MalformedAction("an add has no path or no size");
            }
            return new AddFile(
                    LogPaths.resolve(table, text(row[path])),
                    partitionValues < 0 || row[partitionValues] == null
                            ? Map.of()
                            : toMap((List<?>) row[partitionValues]),
                    bytes,
                    statsOf(row),
                    vector < 0 || row[vector] == null
                            ? null
                            : VectorDescriptor.parse(
                                    Fields.of("deletionVector", PlainValues.of(columns.get(vector), row[vector]))),
                    number(row, baseRowId),
                    number(row, rowCommitVersion),
                    version,
                    false);
        } catch (ClassCastException e) {
            throw new MalformedAction("a column of add has the wrong type");
        }
    }

    private @Nullable ByteBuffer statsOf(Object[] row) {
        if (stats >= 0 && row[stats] != null) {
            return ((Binary) row[stats]).toByteBuffer();
        }
        return structStats == null || row[parsedStats] == null ? null : structStats.toJson(row[parsedStats]);
    }

    private static Map<String, @Nullable String> toMap(List<?> entries) {
        Map<String, @Nullable String> values = new HashMap<>(4);
        for (int i = 0; i < entries.size(); i++) {
            Object[] pair = (Object[]) entries.get(i);
            values.put(text(pair[0]), pair[1] == null ? null : text(pair[1]));
        }
        return values;
    }

    private static String text(Object stored) {
        return ((Binary) stored).toStringUsingUTF8();
    }

    private static long number(Object[] row, int column) {
        return column < 0 || row[column] == null ? -1 : ((Number) row[column]).longValue();
    }

    /** Returns the column's place in a row, or -1 if the file lacks it or it is always null. */
    private int project(String name) {
        FileField column = add == null ? null : add.child(name);
        if (column == null || !holdsValues(column)) {
            return -1;
        }
        columns.add(column);
        return columns.size() - 1;
    }

    private boolean holdsValues(FileField field) {
        if (field.shape() == FileField.Shape.PRIMITIVE) {
            return file.statistics(field).valuesAtMost() > 0;
        }
        for (FileField child : field.children()) {
            if (holdsValues(child)) {
                return true;
            }
        }
        return false;
    }

    private boolean hasNoGaps(int column) {
        return file.statistics(columns.get(column)).valuesAtMost()
                >= file.statistics(columns.get(path)).valuesAtMost();
    }
}
