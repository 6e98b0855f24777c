package dev.firth.formats.tree;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.formats.tree.Lineage.Status;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The entries of one row group. Only the columns that are asked about are decoded. For one thread. */
final class EntryDecoder {
    private static final Status[] STATUSES = Status.values();

    private final OpenManifest manifest;
    private final RowGroupReader group;
    private final TreeSchema schema;
    private final IntFunction<Cells> columns;
    private final Cells[][] statsColumns;
    private final List<@Nullable Stats> noStats;
    private @Nullable List<List<Long>> splits;

    EntryDecoder(OpenManifest manifest, RowGroupReader group, TreeSchema schema) {
        this.manifest = manifest;
        this.group = group;
        this.schema = schema;
        this.columns = manifest.columns(group);
        this.statsColumns = new Cells[schema.columns().size()][];
        this.noStats = Collections.nCopies(statsColumns.length, null);
    }

    int size() {
        return (int) group.getRowCount();
    }

    Cells column(int id) {
        return columns.apply(id);
    }

    Status status(int row) {
        long code = manifest.required(columns, Ids.STATUS, row);
        for (Status status : STATUSES) {
            if (status.code == code) {
                return status;
            }
        }
        throw TreeErrors.unsupported(manifest.parquet.location(), "an entry with the status " + code);
    }

    /** False for a leaf's entry. Anything else, such as equality deletes, is refused. */
    boolean isFile(int row) {
        long type = manifest.required(columns, Ids.CONTENT_TYPE, row);
        if (type != Ids.DATA && type != Ids.LEAF && type != Ids.UPDATED_LEAF) {
            throw TreeErrors.unsupported(
                    manifest.parquet.location(),
                    type == 2 || type == 4
                            ? "equality deletes or a manifest of deletes"
                            : "an entry of the content type " + type);
        }
        return type == Ids.DATA;
    }

    String path(int row) {
        String path = column(Ids.LOCATION).text(row);
        if (path == null || path.isEmpty()) {
            throw manifest.corrupt("has an entry with no location");
        }
        return path;
    }

    long rows(int row) {
        return manifest.required(columns, Ids.RECORDS, row);
    }

    /**
     * A data file.
     *
     * @param above the lineage of the leaf, from which its entries inherit
     * @param firstRowId what the entry inherits if it has none
     * @param wanted the columns whose statistics are read
     */
    TreeFile file(int row, @Nullable Lineage above, @Nullable Long firstRowId, BitSet wanted) {
        requirePlain(row);
        List<@Nullable Object> partition = new ArrayList<>(schema.partition().size());
        for (TreeSchema.PartitionField field : schema.partition()) {
            if (manifest.foreign && field.inEverySpec() && manifest.field(field.id()) == null) {
                throw TreeErrors.unsupported(
                        manifest.parquet.location(),
                        "no partition field with the ID " + field.id() + " for the column " + field.name());
            }
            Object value = column(field.id()).value(row, field.type());
            if (value == null && column(field.id()).has(row)) {
                throw manifest.corrupt(
                        "has a value of the partition field " + field.name() + " that is no " + field.type());
            }
            partition.add(value);
        }
        return new TreeFile(
                lineage(row, above, firstRowId),
                manifest.paths.resolveData(path(row)),
                rows(row),
                manifest.required(columns, Ids.SIZE, row),
                small(Ids.SPEC, row),
                partition,
                stats(row, wanted),
                manifest.vector(columns, row),
                small(Ids.SORT_ORDER, row),
                splits(row));
    }

    Leaf leaf(int row, BitSet wanted) {
        requirePlain(row);
        String update = column(Ids.UPDATE_LOCATION).text(row);
        if ((update != null) != (column(Ids.CONTENT_TYPE).number(row, 0) == Ids.UPDATED_LEAF)) {
            throw manifest.corrupt("has a column update that its entry's content type does not match");
        }
        Leaf.Tally existing = tally(Ids.EXISTING_FILES, Ids.EXISTING_ROWS, row);
        Leaf.Tally modified = tally(Ids.MODIFIED_FILES, Ids.MODIFIED_ROWS, row);
        Leaf.Tally added = tally(Ids.ADDED_FILES, Ids.ADDED_ROWS, row);
        Leaf.Tally deleted = tally(Ids.DELETED_FILES, Ids.DELETED_ROWS, row);
        Leaf.Tally replaced = tally(Ids.REPLACED_FILES, Ids.REPLACED_ROWS, row);
        manifest.required(columns, Ids.ADDED_FILES, row);
        // The drafts leave open whether a leaf's record count is of entries or of their rows.
        long counted = (long) added.files() + existing.files() + modified.files() + deleted.files() + replaced.files();
        Positions dead = positions(Ids.DEAD, column(Ids.DEAD_COUNT).boxed(row), row);
        return new Leaf(
                lineage(row, null, null),
                manifest.paths.resolve(path(row)),
                counted > 0 && manifest.paths.dialect() != Dialect.DELTA_SPARK ? counted : rows(row),
                manifest.required(columns, Ids.SIZE, row),
                small(Ids.SPEC, row),
                new Leaf.Counts(
                        added,
                        new Leaf.Tally(existing.files() + modified.files(), existing.rows() + modified.rows()),
                        deleted,
                        replaced,
                        column(Ids.LEAST_SEQUENCE).number(row, 0)),
                stats(row, wanted),
                dead,
                positions(Ids.DELETED_POSITIONS, null, row),
                positions(Ids.REPLACED_POSITIONS, null, row),
                update == null
                        ? null
                        : new Leaf.ColumnUpdate(
                                manifest.paths.resolve(update),
                                manifest.required(columns, Ids.UPDATE_SIZE, row),
                                manifest.required(columns, Ids.UPDATE_VECTORS, row)));
    }

    /** Those of the column at a position in the schema. A partition value stands in where a file has none. */
    @Nullable
    Stats stats(int row, int position) {
        TreeSchema.Field field = schema.columns().get(position);
        Cells[] parts = statsColumns[position];
        if (parts == null) {
            parts = IntStream.rangeClosed(0, Ids.NANS)
                    .mapToObj(part -> part == 0 ? Cells.ABSENT : column(Ids.statsOf(field.id()) + part))
                    .toArray(Cells[]::new);
            statsColumns[position] = parts;
        }
        Object lower = parts[Ids.LOWER].value(row, field.type());
        Object upper = parts[Ids.UPPER].value(row, field.type());
        if (lower != null
                || upper != null
                || parts[Ids.VALUES].has(row)
                || parts[Ids.NULLS].has(row)
                || parts[Ids.NANS].has(row)) {
            Stats stored = new Stats(
                    lower,
                    upper,
                    parts[Ids.TIGHT].number(row, 0) != 0,
                    parts[Ids.VALUES].number(row, Stats.UNKNOWN),
                    parts[Ids.NULLS].number(row, Stats.UNKNOWN),
                    parts[Ids.NANS].number(row, Stats.UNKNOWN));
            return manifest.foreign && manifest.paths.dialect() != Dialect.ICEBERG
                    ? stored.padded(field.type())
                    : stored;
        }
        for (TreeSchema.PartitionField source : schema.partition()) {
            // A NULL may only mean that the file's spec lacks the field.
            Object value = source.sourceId() == field.id() && isFile(row)
                    ? column(source.id()).value(row, field.type())
                    : null;
            if (value != null) {
                return Stats.ofConstant(value, rows(row));
            }
        }
        return null;
    }

    private List<@Nullable Stats> stats(int row, BitSet wanted) {
        if (wanted.isEmpty()) {
            return noStats;
        }
        List<@Nullable Stats> all = new ArrayList<>(statsColumns.length);
        for (int i = 0; i < statsColumns.length; i++) {
            all.add(wanted.get(i) ? stats(row, i) : null);
        }
        return all;
    }

    private Lineage lineage(int row, @Nullable Lineage above, @Nullable Long firstRowId) {
        Status status = status(row);
        Long sequence = above != null && (status == Status.ADDED || Objects.equals(above.sequence(), 0L))
                ? above.sequence()
                : null;
        return new Lineage(
                status,
                orElse(Ids.SNAPSHOT, row, above == null ? null : above.snapshotId()),
                orElse(Ids.SEQUENCE, row, sequence),
                orElse(Ids.FILE_SEQUENCE, row, sequence),
                column(Ids.VECTOR_SNAPSHOT).boxed(row),
                orElse(Ids.FIRST_ROW, row, firstRowId));
    }

    private void requirePlain(int row) {
        String format = column(Ids.FILE_FORMAT).text(row);
        if (!"parquet".equalsIgnoreCase(format)) {
            throw TreeErrors.unsupported(manifest.parquet.location(), "a file in the format " + format);
        } else if (column(Ids.KEY_METADATA).has(row)
                || column(Ids.VECTOR_KEY_METADATA).has(row)) {
            throw TreeErrors.unsupported(manifest.parquet.location(), "an encrypted file");
        } else if (column(Ids.FORMAT_VERSION).number(row, 0) > Ids.VERSION) {
            throw TreeErrors.unsupported(
                    manifest.parquet.location(),
                    "an entry of format version " + column(Ids.FORMAT_VERSION).number(row, 0));
        }
    }

    private List<Long> splits(int row) {
        FileField field = manifest.field(Ids.SPLITS);
        if (field == null || !field.isList()) {
            return List.of();
        } else if (splits == null) {
            splits = new ArrayList<>();
            Supplier<Object[]> records = group.records(manifest.parquet.root().with(List.of(field)));
            for (int i = 0; i < size(); i++) {
                splits.add(
                        records.get()[0] instanceof List<?> items
                                ? items.stream().map(Long.class::cast).toList()
                                : List.of());
            }
        }
        return splits.get(row);
    }

    private Positions positions(int id, @Nullable Long count, int row) {
        byte[] bytes = manifest.bytes(columns, id, row);
        if (bytes == null && count != null && count != 0) {
            throw manifest.corrupt("counts " + count + " dead entries of a leaf, and has no bitmap of them");
        }
        return bytes == null ? Positions.NONE : new Positions(bytes, count == null || count <= 0 ? null : count);
    }

    private Leaf.Tally tally(int files, int rows, int row) {
        return new Leaf.Tally((int) column(files).number(row, 0), column(rows).number(row, 0));
    }

    private @Nullable Long orElse(int id, int row, @Nullable Long otherwise) {
        return column(id).has(row) ? column(id).boxed(row) : otherwise;
    }

    private @Nullable Integer small(int id, int row) {
        return column(id).has(row) ? (Integer) (int) column(id).number(row, 0) : null;
    }
}
