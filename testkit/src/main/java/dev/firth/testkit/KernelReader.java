package dev.firth.testkit;

import dev.firth.testkit.DeltaType.Primitive;
import io.delta.kernel.Scan;
import io.delta.kernel.Snapshot;
import io.delta.kernel.TableManager;
import io.delta.kernel.data.ColumnVector;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.MapValue;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.FileReadResult;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.data.ScanStateRow;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.MetadataColumnSpec;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.VariantType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.hadoop.conf.Configuration;
import org.jspecify.annotations.Nullable;

/** Reads one version of a local Delta table with Delta Kernel's default engine. */
public final class KernelReader {
    private static final Engine ENGINE = DefaultEngine.create(new Configuration());

    private final Snapshot snapshot;
    private final List<String> skipped;

    private KernelReader(Snapshot snapshot, List<String> skipped) {
        this.snapshot = snapshot;
        this.skipped = skipped;
    }

    public static KernelReader open(Path root) {
        return new KernelReader(TableManager.loadSnapshot(root.toString()).build(ENGINE), List.of());
    }

    public static KernelReader open(Path root, long version) {
        return new KernelReader(
                TableManager.loadSnapshot(root.toString()).atVersion(version).build(ENGINE), List.of());
    }

    /** Leaves these columns out too, such as those of {@link KernelFaults}. */
    public KernelReader without(List<String> columns) {
        return new KernelReader(snapshot, List.copyOf(columns));
    }

    public long version() {
        return snapshot.getVersion();
    }

    /** The in-commit timestamp, or else the commit file's time. */
    public Instant time() {
        return Instant.ofEpochMilli(snapshot.getTimestamp(ENGINE));
    }

    /** The columns that rows leave out: the skipped ones, and those that hold a variant, for which the default engine has no reader. */
    public List<String> unreadableColumns() {
        return snapshot.getSchema().fields().stream()
                .filter(field -> skipped.contains(field.getName()) || holdsVariant(field.getDataType()))
                .map(field -> field.getName())
                .toList();
    }

    public List<Row> rows() {
        return read(readableSchema());
    }

    /** The rows of a table that tracks them, with {@link Row#ROW_ID} and {@link Row#LAST_UPDATED}. */
    public List<Row> rowsWithLineage() {
        return read(readableSchema()
                .addMetadataColumn(Row.ROW_ID, MetadataColumnSpec.ROW_ID)
                .addMetadataColumn(Row.LAST_UPDATED, MetadataColumnSpec.ROW_COMMIT_VERSION));
    }

    public List<LiveFile> files() {
        List<LiveFile> files = new ArrayList<>();
        for (io.delta.kernel.data.Row file : scanFiles(snapshot.getScanBuilder().build())) {
            DeletionVectorDescriptor vector = InternalScanFileUtils.getDeletionVectorDescriptorFromRow(file);
            String location = InternalScanFileUtils.getAddFileStatus(file).getPath();
            files.add(new LiveFile(
                    Path.of(location.replaceFirst("^file:", "")),
                    vector == null
                            ? null
                            : vector.getStorageType()
                                    + vector.getPathOrInlineDv()
                                    + vector.getOffset()
                                            .map(offset -> "@" + offset)
                                            .orElse("")));
        }
        return files;
    }

    private StructType readableSchema() {
        List<String> unreadable = unreadableColumns();
        return new StructType(snapshot.getSchema().fields().stream()
                .filter(field -> !unreadable.contains(field.getName()))
                .toList());
    }

    private static boolean holdsVariant(DataType type) {
        return type instanceof VariantType
                || (type instanceof ArrayType array && holdsVariant(array.getElementType()))
                || (type instanceof MapType map && holdsVariant(map.getValueType()))
                || (type instanceof StructType struct
                        && struct.fields().stream().anyMatch(field -> holdsVariant(field.getDataType())));
    }

    private static List<io.delta.kernel.data.Row> scanFiles(Scan scan) {
        return scan.getScanFiles(ENGINE).toInMemoryList().stream()
                .flatMap(batch -> batch.getRows().toInMemoryList().stream())
                .toList();
    }

    private List<Row> read(StructType schema) {
        Scan scan = snapshot.getScanBuilder().withReadSchema(schema).build();
        io.delta.kernel.data.Row state = scan.getScanState(ENGINE);
        List<Row> rows = new ArrayList<>();
        for (io.delta.kernel.data.Row file : scanFiles(scan)) {
            try (CloseableIterator<FilteredColumnarBatch> batches = Scan.transformPhysicalData(
                    ENGINE,
                    state,
                    file,
                    ENGINE.getParquetHandler()
                            .readParquetFiles(
                                    Utils.singletonCloseableIterator(InternalScanFileUtils.getAddFileStatus(file)),
                                    ScanStateRow.getPhysicalDataReadSchema(state),
                                    Optional.empty())
                            .map(FileReadResult::getData))) {
                batches.forEachRemaining(batch -> addSelected(schema, batch, rows));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return rows;
    }

    private static void addSelected(StructType schema, FilteredColumnarBatch batch, List<Row> rows) {
        ColumnVector selected = batch.getSelectionVector().orElse(null);
        for (int index = 0; index < batch.getData().getSize(); index++) {
            if (selected == null || (!selected.isNullAt(index) && selected.getBoolean(index))) {
                rows.add(struct(schema, batch.getData()::getColumnVector, index));
            }
        }
    }

    private static Row struct(StructType type, Function<Integer, ColumnVector> children, int index) {
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < type.length(); i++) {
            values.put(type.at(i).getName(), value(type.at(i).getDataType(), children.apply(i), index));
        }
        return new Row(values);
    }

    private static @Nullable Object value(DataType type, ColumnVector vector, int index) {
        if (vector.isNullAt(index)) {
            return null;
        } else if (type instanceof StructType struct) {
            return struct(struct, vector::getChild, index);
        } else if (type instanceof ArrayType array) {
            ColumnVector elements = vector.getArray(index).getElements();
            List<@Nullable Object> list = new ArrayList<>();
            for (int i = 0; i < elements.getSize(); i++) {
                list.add(value(array.getElementType(), elements, i));
            }
            return list;
        } else if (type instanceof MapType map) {
            MapValue entries = vector.getMap(index);
            Map<@Nullable Object, @Nullable Object> result = new LinkedHashMap<>();
            for (int i = 0; i < entries.getSize(); i++) {
                result.put(
                        value(map.getKeyType(), entries.getKeys(), i),
                        value(map.getValueType(), entries.getValues(), i));
            }
            return result;
        } else if (type instanceof DecimalType decimal) {
            return vector.getDecimal(index).setScale(decimal.getScale(), RoundingMode.UNNECESSARY);
        }
        return switch ((Primitive) DeltaType.parse(type.toString())) {
            case BOOLEAN -> vector.getBoolean(index);
            case BYTE -> (int) vector.getByte(index);
            case SHORT -> (int) vector.getShort(index);
            case INTEGER -> vector.getInt(index);
            case LONG -> vector.getLong(index);
            case FLOAT -> vector.getFloat(index);
            case DOUBLE -> vector.getDouble(index);
            case STRING -> vector.getString(index);
            case BINARY -> Bytes.of(vector.getBinary(index));
            case DATE -> LocalDate.ofEpochDay(vector.getInt(index));
            case TIMESTAMP -> Values.instant(vector.getLong(index));
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(Values.instant(vector.getLong(index)), ZoneOffset.UTC);
            case VARIANT -> throw new IllegalArgumentException("Kernel's default engine reads no variants");
        };
    }
}
