package dev.firth.rows.lake;

import dev.firth.formats.Json;
import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.DeltaField;
import dev.firth.formats.delta.PartitionText;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Pin;
import dev.firth.rows.Vector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** How the data files of a Delta table are read under one of its schemas. */
final class DeltaFiles {
    private final ObjectStore store;
    private final TableState state;
    private final @Nullable ZoneId zone;
    private final Consumer<String> warnings;
    private final List<TableField> fields = new ArrayList<>();
    /** By identity, since a struct's field may have the name of a partition column. */
    private final IdentityHashMap<TableField, Type> partitionTypes = new IdentityHashMap<>();
    /** Every column by which the table may once have been partitioned. */
    private final IdentityHashMap<TableField, Type> primitiveTypes = new IdentityHashMap<>();

    DeltaFiles(ObjectStore store, TableState state, @Nullable ZoneId zone, Consumer<String> warnings) {
        this.store = store;
        this.state = state;
        this.zone = zone;
        this.warnings = warnings;
        List<DeltaField> columns = state.columns();
        columns.forEach(column -> fields.add(field(column)));
        List<Integer> partitions = state.partitionPositions(columns);
        for (int position = 0; position < columns.size(); position++) {
            Type type = PrimitiveTypes.of(columns.get(position).type());
            if (type != null) {
                primitiveTypes.put(fields.get(position), type);
                if (partitions.contains(position)) {
                    partitionTypes.put(fields.get(position), type);
                }
            }
        }
    }

    List<TableField> fields() {
        return fields;
    }

    DataFile live(AddFile file) {
        return new Live(file, file.partitionValues(), false);
    }

    static TableField field(DeltaField field) {
        List<TableField> children = new ArrayList<>();
        field.children().forEach(child -> children.add(field(child)));
        ColumnType type = switch (field.type()) {
            case "struct" -> ColumnType.struct(TableField.columns(children));
            case "array" -> ColumnType.list(children.get(0).type());
            case "map" -> ColumnType.map(children.get(0).type(), children.get(1).type());
            case "byte" -> ColumnType.of(ColumnType.Kind.INTEGER, Byte.SIZE);
            case "short" -> ColumnType.of(ColumnType.Kind.INTEGER, Short.SIZE);
            default -> {
                Type primitive = PrimitiveTypes.of(field.type());
                yield primitive == null ? ColumnType.other(field.type()) : IcebergTypes.of(primitive);
            }
        };
        return new TableField(field.name(), List.of(field.physicalName()), field.id(), type, children, null);
    }

    /** What a read needs of an {@code add}, which is far less than its statistics. */
    final class Live implements DataFile {
        private final Location location;
        private final long size;
        private final Map<String, @Nullable String> partition;
        private final @Nullable VectorDescriptor vector;

        /** Whether it may be from a time when the table had other partition columns. */
        private final boolean past;

        Live(AddFile file, Map<String, @Nullable String> partition, boolean past) {
            this.past = past;
            this.location = file.location();
            this.size = file.size();
            this.partition = partition;
            this.vector = file.deletes();
        }

        String describe() {
            return size + " " + VectorDescriptor.id(vector) + " " + Json.write(new TreeMap<>(partition)) + location;
        }

        @Override
        public Location location() {
            return location;
        }

        @Override
        public long size() {
            return size;
        }

        @Override
        public Vector.@Nullable Constant constant(TableField field) {
            Type type = (past ? primitiveTypes : partitionTypes).get(field);
            if (type == null
                    || (past
                            && partition.keySet().stream()
                                    .noneMatch(field.storedNames().get(0)::equalsIgnoreCase))) {
                return null;
            }
            String text = PartitionText.textOf(partition, field.storedNames().get(0));
            try {
                Object value = new PartitionText(zone, warnings).parse(field.name(), type, text);
                return new Vector.Constant(IcebergTypes.value(type, value));
            } catch (IllegalArgumentException e) {
                throw LakeErrors.badPartitionValue(location, field, text, ErrorCode.CORRUPT_LOG);
            }
        }

        @Override
        public Rules rules(ParquetFile opened) {
            boolean byId = state.mapping() == TableState.Mapping.ID;
            if (byId && !opened.root().hasIds()) {
                throw LakeErrors.noFieldIds(location);
            }
            return new Rules(
                    (field, struct) -> field.id() == null
                            ? findWithoutId(field, struct)
                            : byId ? field.findById(struct) : field.findByName(struct, true),
                    WriterCalendar.of(opened, zone == null ? ZoneOffset.UTC : zone),
                    false);
        }

        /** The columns of the change data feed have no IDs, and those of row tracking only in a tree table's files. */
        private int findWithoutId(TableField field, FileField struct) {
            Integer id = DeltaCopies.reservedId(state, field.name());
            int position = id == null ? -1 : struct.indexOfId(id);
            return position < 0 ? field.findByName(struct, true) : position;
        }

        @Override
        public @Nullable BitSet deleted(long rows) {
            if (vector == null) {
                return null;
            }
            DeletionVector positions = DeletionVector.load(store, state.table(), vector, location, state.version());
            if (positions.last() >= rows) {
                throw LakeErrors.contradicts(
                        location, "it has " + rows + " rows, and its deletion vector names row " + positions.last());
            }
            BitSet deleted = new BitSet();
            positions.forEach(position -> DataFile.mark(deleted, position, location));
            return deleted;
        }

        @Override
        public FirthException missing(FirthException cause) {
            return LakeErrors.fileGone(
                    state.table(), new Pin("version", Long.toString(state.version())), location, cause);
        }
    }
}
