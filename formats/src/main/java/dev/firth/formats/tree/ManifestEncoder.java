package dev.firth.formats.tree;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;

/** The bytes of roots, leaves and column updates in one dialect. Nothing is left to inherit. Safe for many threads. */
final class ManifestEncoder {
    /** A selective scan decodes only the row groups that have a match. */
    private static final int GROUP_ROWS = 8192;

    private final StoredPaths paths;
    private final Dialect dialect;
    private final long sequence;
    private final List<Slot<Entry>> slots = new ArrayList<>();

    /** A row of either kind. */
    private record Entry(
            Lineage lineage,
            List<@Nullable Stats> stats,
            @Nullable TreeFile file,
            @Nullable Leaf leaf) {
        @Nullable
        Object either(Function<TreeFile, @Nullable Object> ofFile, Function<Leaf, @Nullable Object> ofLeaf) {
            return file != null ? ofFile.apply(file) : leaf == null ? null : ofLeaf.apply(leaf);
        }
    }

    /** A row of a column update; its vector is absent where the leaf's own stands. */
    record NewVector(@Nullable FileVector vector, @Nullable Long snapshotId) {
        static final NewVector NONE = new NewVector(null, null);
    }

    ManifestEncoder(TreeSchema schema, StoredPaths paths, long sequence) {
        this.sequence = sequence;
        this.paths = paths;
        this.dialect = paths.dialect();
        slots.add(Slot.struct(Ids.TRACKING, "tracking", true, entry -> entry, tracking()));
        slots.add(Slot.required(
                Ids.CONTENT_TYPE,
                "content_type",
                INT32,
                entry -> entry.either(file -> Ids.DATA, leaf -> leaf.update() == null ? Ids.LEAF : Ids.UPDATED_LEAF)));
        slots.add(Slot.required(Ids.FORMAT_VERSION, "format_version", INT32, entry -> Ids.VERSION));
        slots.add(Slot.text(
                Ids.LOCATION,
                "location",
                entry -> entry.either(file -> paths.storeData(file.location()), leaf -> paths.store(leaf.location()))));
        slots.add(Slot.text(Ids.FILE_FORMAT, "file_format", entry -> "parquet"));
        slots.add(Slot.required(
                Ids.RECORDS, "record_count", INT64, entry -> entry.either(TreeFile::rows, Leaf::entries)));
        slots.add(Slot.required(
                Ids.SIZE, "file_size_in_bytes", INT64, entry -> entry.either(TreeFile::size, Leaf::size)));
        slots.add(Slot.optional(Ids.SPEC, "spec_id", INT32, entry -> entry.either(TreeFile::specId, Leaf::specId)));
        slots.add(Slot.struct(Ids.PARTITION, "partition", false, Entry::file, partition(schema)));
        slots.add(Slot.struct(Ids.STATS, "content_stats", false, Entry::stats, stats(schema)));
        slots.add(Slot.optional(
                Ids.SORT_ORDER, "sort_order_id", INT32, entry -> entry.either(TreeFile::sortOrderId, leaf -> null)));
        slots.add(vector(entry -> entry.file == null ? null : entry.file.vector()));
        slots.add(Slot.struct(Ids.MANIFEST_INFO, "manifest_info", false, Entry::leaf, manifestInfo()));
        slots.add(Slot.longs(
                Ids.SPLITS, "split_offsets", Ids.SPLIT, entry -> entry.file == null ? List.of() : entry.file.splits()));
        slots.add(Slot.struct(
                Ids.UPDATE,
                "firth_column_update",
                false,
                entry -> entry.leaf == null ? null : entry.leaf.update(),
                update()));
    }

    byte[] manifest(List<Leaf> leaves, List<TreeFile> files) {
        List<Entry> entries = new ArrayList<>();
        leaves.forEach(leaf -> entries.add(new Entry(leaf.lineage(), leaf.stats(), null, leaf)));
        files.forEach(file -> entries.add(new Entry(file.lineage(), file.stats(), file, null)));
        return Slot.encode(slots, entries, properties(), GROUP_ROWS);
    }

    /** One row for each of the leaf's. */
    byte[] columnUpdate(List<NewVector> rows) {
        return Slot.encode(
                List.of(
                        vector(NewVector::vector),
                        Slot.optional(Ids.VECTOR_SNAPSHOT, "dv_snapshot_id", INT64, NewVector::snapshotId)),
                rows,
                properties(),
                Integer.MAX_VALUE);
    }

    private Map<String, String> properties() {
        return new TreeMap<>(Map.of(
                "format-version",
                "4",
                Ids.DIALECT_KEY,
                dialect.toString(),
                Ids.REVISION_KEY,
                Integer.toString(Dialect.REVISION),
                Ids.SEQUENCE_KEY,
                Long.toString(sequence)));
    }

    private List<Slot<Entry>> tracking() {
        return List.of(
                Slot.required(Ids.STATUS, "status", INT32, entry -> {
                    Lineage.Status status = entry.lineage.status();
                    return (status == Lineage.Status.MODIFIED && dialect == Dialect.DELTA_RFC
                                    ? Lineage.Status.EXISTING
                                    : status)
                            .code;
                }),
                Slot.optional(Ids.SNAPSHOT, "snapshot_id", INT64, entry -> entry.lineage.snapshotId()),
                Slot.optional(Ids.SEQUENCE, "sequence_number", INT64, entry -> entry.lineage.sequence()),
                Slot.optional(Ids.FILE_SEQUENCE, "file_sequence_number", INT64, entry -> entry.lineage.fileSequence()),
                Slot.optional(
                        Ids.VECTOR_SNAPSHOT,
                        "dv_snapshot_id",
                        INT64,
                        entry -> entry.leaf == null || dialect == Dialect.ICEBERG
                                ? entry.lineage.vectorSnapshotId()
                                : null),
                Slot.optional(Ids.FIRST_ROW, "first_row_id", INT64, entry -> entry.lineage.firstRowId()),
                Slot.optional(
                        Ids.DELETED_POSITIONS,
                        "deleted_positions",
                        BINARY,
                        entry -> entry.either(
                                file -> null, leaf -> leaf.deleted().encode(dialect))),
                Slot.optional(
                        Ids.REPLACED_POSITIONS,
                        "replaced_positions",
                        BINARY,
                        entry -> entry.either(
                                file -> null, leaf -> leaf.replaced().encode(dialect))));
    }

    private List<Slot<TreeFile>> partition(TreeSchema schema) {
        if (dialect == Dialect.DELTA_SPARK && schema.partition().isEmpty()) {
            // Delta Spark 4.4 fails on an entry without this struct. Its later source ignores it.
            return List.of(Slot.blank(MessageTypeParser.parseMessageType("""
                            message m { optional group values (MAP) { repeated group key_value {
                              required binary key (STRING); optional binary value (STRING); } } }""").getType(0)));
        }
        List<Slot<TreeFile>> fields = new ArrayList<>();
        Set<String> names = new HashSet<>();
        for (TreeSchema.PartitionField field : schema.partition()) {
            int position = fields.size();
            String name = names.add(field.name()) ? field.name() : field.name() + "_" + field.id();
            fields.add(Slot.of(
                    Objects.requireNonNull(StoredValues.typeOf(field.type()))
                            .id(field.id())
                            .named(name),
                    file -> file.partition().get(position)));
        }
        return fields;
    }

    /** A struct is named by its column's ID, since a column can be renamed and a leaf cannot. */
    private static List<Slot<List<@Nullable Stats>>> stats(TreeSchema schema) {
        List<Slot<List<@Nullable Stats>>> columns = new ArrayList<>();
        for (TreeSchema.Field field : schema.columns()) {
            int position = columns.size();
            int base = Ids.statsOf(field.id());
            List<Slot<Stats>> parts = List.of(
                    Slot.of(
                            Objects.requireNonNull(StoredValues.typeOf(field.type()))
                                    .id(base + Ids.LOWER)
                                    .named("lower_bound"),
                            Stats::lower),
                    Slot.of(
                            Objects.requireNonNull(StoredValues.typeOf(field.type()))
                                    .id(base + Ids.UPPER)
                                    .named("upper_bound"),
                            Stats::upper),
                    Slot.optional(base + Ids.TIGHT, "tight_bounds", BOOLEAN, Stats::tight),
                    Slot.optional(base + Ids.VALUES, "value_count", INT64, stats -> known(stats.values())),
                    Slot.optional(base + Ids.NULLS, "null_value_count", INT64, stats -> known(stats.nulls())),
                    Slot.optional(base + Ids.NANS, "nan_value_count", INT64, stats -> known(stats.nans())));
            columns.add(Slot.struct(base, "c" + field.id(), false, all -> all.get(position), parts));
        }
        return columns;
    }

    private <T> Slot<T> vector(Function<T, @Nullable FileVector> value) {
        return Slot.struct(
                Ids.VECTOR,
                "deletion_vector",
                false,
                value,
                List.of(
                        Slot.text(Ids.VECTOR_LOCATION, "location", vector -> paths.storeVector(vector.location())),
                        Slot.required(Ids.VECTOR_OFFSET, "offset", INT64, FileVector::offset),
                        Slot.required(Ids.VECTOR_SIZE, "size_in_bytes", INT64, FileVector::size),
                        Slot.required(Ids.VECTOR_CARDINALITY, "cardinality", INT64, FileVector::cardinality)));
    }

    private List<Slot<Leaf>> manifestInfo() {
        List<Slot<Leaf>> fields = new ArrayList<>(List.of(
                Slot.required(
                        Ids.ADDED_FILES,
                        "added_files_count",
                        INT32,
                        leaf -> leaf.counts().added().files()),
                Slot.required(
                        Ids.EXISTING_FILES,
                        "existing_files_count",
                        INT32,
                        leaf -> leaf.counts().existing().files()),
                Slot.required(
                        Ids.DELETED_FILES,
                        "deleted_files_count",
                        INT32,
                        leaf -> leaf.counts().deleted().files()),
                Slot.required(
                        Ids.REPLACED_FILES,
                        "replaced_files_count",
                        INT32,
                        leaf -> leaf.counts().replaced().files()),
                Slot.required(
                        Ids.ADDED_ROWS,
                        "added_rows_count",
                        INT64,
                        leaf -> leaf.counts().added().rows()),
                Slot.required(
                        Ids.EXISTING_ROWS,
                        "existing_rows_count",
                        INT64,
                        leaf -> leaf.counts().existing().rows()),
                Slot.required(
                        Ids.DELETED_ROWS,
                        "deleted_rows_count",
                        INT64,
                        leaf -> leaf.counts().deleted().rows()),
                Slot.required(
                        Ids.REPLACED_ROWS,
                        "replaced_rows_count",
                        INT64,
                        leaf -> leaf.counts().replaced().rows()),
                Slot.required(
                        Ids.LEAST_SEQUENCE,
                        "min_sequence_number",
                        INT64,
                        leaf -> leaf.counts().leastSequence()),
                Slot.optional(Ids.DEAD, "dv", BINARY, leaf -> leaf.dead().encode(dialect))));
        if (dialect != Dialect.ICEBERG) {
            fields.add(Slot.optional(
                    Ids.DEAD_COUNT,
                    "dv_cardinality",
                    INT64,
                    leaf -> leaf.dead().count() == 0
                            ? null
                            : (Object) leaf.dead().count()));
        }
        if (dialect == Dialect.DELTA_SPARK) {
            // Firth's leaves have no MODIFIED entry.
            fields.add(Slot.required(Ids.MODIFIED_FILES, "modified_files_count", INT32, leaf -> 0));
            fields.add(Slot.required(Ids.MODIFIED_ROWS, "modified_rows_count", INT64, leaf -> 0));
        }
        return fields;
    }

    private List<Slot<Leaf.ColumnUpdate>> update() {
        return List.of(
                Slot.text(Ids.UPDATE_LOCATION, "location", update -> paths.store(update.location())),
                Slot.required(Ids.UPDATE_SIZE, "file_size_in_bytes", INT64, Leaf.ColumnUpdate::size),
                Slot.required(Ids.UPDATE_VECTORS, "vector_count", INT64, Leaf.ColumnUpdate::vectors));
    }

    private static @Nullable Object known(long count) {
        return count == Stats.UNKNOWN ? null : (Object) count;
    }
}
