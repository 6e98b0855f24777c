package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.files.ParquetFormat;
import dev.firth.rows.files.TextFormat;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Opens the writer that a file's name asks for. */
public final class RowWriters {
    private RowWriters() {}

    /**
     * A writer of Parquet or CSV, whose draft is in {@code java.io.tmpdir}.
     *
     * <p>CSV is meant for spreadsheets too. A value or header that one would run as a formula, since it starts with
     * {@code = + - @}, a tab or a line break, is written with an apostrophe before it. A plain negative number is left
     * as it is. Text that has apostrophes or spaces before such a start gets one too, so that no two values look alike.
     *
     * @throws dev.firth.storage.FirthException {@code USAGE} unless the name ends in {@code .parquet} or {@code .csv},
     *     in any case, or {@code UNSUPPORTED_SCHEMA}
     */
    public static RowWriter open(ObjectStore store, Location file, List<Column> columns) {
        return open(store, file, columns, Path.of(System.getProperty("java.io.tmpdir")));
    }

    static RowWriter open(ObjectStore store, Location file, List<Column> columns, Path drafts) {
        String name = file.name().toLowerCase(Locale.ROOT);
        boolean parquet = name.endsWith(".parquet");
        if (!parquet && !name.endsWith(".csv")) {
            throw SinkErrors.unknownFormat(file);
        } else if (columns.isEmpty()) {
            throw SinkErrors.noColumns(file);
        }
        requireValues("", columns);
        // A place that is out of bounds or out of reach should fail before the work, and not after it.
        if (store.stat(file) == null && file.isLocal() && Files.isDirectory(file.toPath())) {
            throw SinkErrors.folder(file);
        }
        if (!parquet) {
            TextFormat csv = new TextFormat("csv", Map.of("row-delimiter", "crlf", "formulas", "escape"), columns);
            return new DraftWriter(store, file, columns.size(), drafts, csv, row -> row);
        }
        ColumnType struct = ColumnType.struct(columns);
        return new DraftWriter(
                store,
                file,
                columns.size(),
                drafts,
                new ParquetFormat(columns.stream().map(PlainParquet::field).toList(), "zstd"),
                row -> (Object[]) Objects.requireNonNull(PlainParquet.value(struct, row)));
    }

    private static void requireValues(String parent, List<Column> columns) {
        for (Column column : columns) {
            if (column.type().kind() == ColumnType.Kind.OTHER) {
                throw SinkErrors.unwritable(
                        parent + column.name(), "has the type " + column.type() + ", which Firth cannot read");
            }
            requireValues(parent + column.name() + '.', column.type().children());
        }
    }
}
