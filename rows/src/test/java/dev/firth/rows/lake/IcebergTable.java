package dev.firth.rows.lake;

import dev.firth.testkit.Bytes;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.io.Closeable;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.UUID;
import java.util.function.IntFunction;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.EqualityDeleteWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.deletes.PositionDeleteWriter;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.variants.ShreddedObject;
import org.apache.iceberg.variants.VariantMetadata;
import org.apache.iceberg.variants.VariantValue;
import org.apache.iceberg.variants.Variants;

/** A table that Iceberg's own library writes, from rows in the test kit's form. */
public final class IcebergTable {
    public final Table table;
    private final String root;
    private final FileIO io;
    /** The name of each metadata file, by its number. */
    IntFunction<String> naming = number -> "v" + number + ".metadata.json";

    public FileFormat format = FileFormat.PARQUET;
    private final Operations operations = new Operations();
    private int files;

    public IcebergTable(Path root, int version, Schema schema) {
        this(root, version, schema, null);
    }

    IcebergTable(Path root, int version, Schema schema, IntFunction<String> names) {
        this(root.toString(), new DiskIO(), version, schema, names);
    }

    private IcebergTable(String root, FileIO io, int version, Schema schema, IntFunction<String> names) {
        this.root = root;
        this.io = io;
        this.naming = names == null ? naming : names;
        operations.commit(
                null,
                TableMetadata.newTableMetadata(
                        schema,
                        PartitionSpec.unpartitioned(),
                        root,
                        Map.of("format-version", Integer.toString(version))));
        this.table = new BaseTable(operations, "table", report -> {});
    }

    /** A table with the one column {@code id}. */
    public static IcebergTable ofIds(Path root, int version) {
        return new IcebergTable(root, version, idSchema());
    }

    /** Writes, on any storage, a table of which deletes of both kinds leave the row 1. */
    public static void withDeletes(String root, FileIO io) {
        IcebergTable lake = new IcebergTable(root, io, 2, idSchema(), null);
        DataFile data = lake.append(Reading.ids(1, 2, 3));
        lake.commit(lake.positions(Map.of(data, List.of(1L))));
        lake.commit(List.of(lake.equalities(null, List.of("id"), Reading.ids(3))));
    }

    static Schema idSchema() {
        return new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    }

    /** Commits one file. The rows share a partition. */
    public DataFile append(List<Row> rows) {
        DataFile file = write(rows);
        table.newFastAppend().appendFile(file).commit();
        return file;
    }

    /** Commits a file that lies anywhere, and that anyone wrote. */
    public void register(Path file, FileFormat as, long rows) throws IOException {
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(file.toString())
                        .withFormat(as)
                        .withFileSizeInBytes(Files.size(file))
                        .withRecordCount(rows)
                        .build())
                .commit();
    }

    /** Imports a file of {@code id} and {@code at} in milliseconds, with the bounds that Iceberg finds in its footer. */
    public void importMillis(List<Row> rows) throws IOException {
        Path file = Files.createDirectories(Path.of(root, "data")).resolve("imported.parquet");
        ParquetFiles.write(
                file,
                "message m { optional int64 id = 1; optional int64 at (TIMESTAMP(MILLIS,true)) = %d; }"
                        .formatted(table.schema().findField("at").fieldId()),
                Map.of(),
                rows);
        InputFile written = io.newInputFile(file.toString());
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withInputFile(written)
                        .withMetrics(ParquetUtil.fileMetrics(written, MetricsConfig.forTable(table)))
                        .build())
                .commit();
    }

    public DataFile write(List<Row> rows) {
        PartitionKey key = new PartitionKey(table.spec(), table.schema());
        key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(record(table.schema(), rows.get(0))));
        DataWriter<Record> writer = writers().build().newDataWriter(output(format), table.spec(), key);
        rows.forEach(row -> writer.write(record(table.schema(), row)));
        close(writer);
        return writer.toDataFile();
    }

    /** One file for the positions of data files that share a partition, or from version 3 on a vector for each. */
    public List<DeleteFile> positions(Map<DataFile, ? extends Collection<Long>> deleted) {
        List<DataFile> targets = new ArrayList<>(deleted.keySet());
        targets.sort(Comparator.comparing(DataFile::location));
        PartitionSpec spec = table.specs().get(targets.get(0).specId());
        if (operations.current.formatVersion() >= 3) {
            BaseDVFileWriter vectors =
                    new BaseDVFileWriter(() -> output(FileFormat.PUFFIN).encryptingOutputFile(), path -> null);
            targets.forEach(file ->
                    deleted.get(file).forEach(row -> vectors.delete(file.location(), row, spec, file.partition())));
            close(vectors);
            return vectors.result().deleteFiles();
        }
        PositionDeleteWriter<Record> writer = writers()
                .build()
                .newPositionDeleteWriter(output(format), spec, targets.get(0).partition());
        for (DataFile file : targets) {
            new TreeSet<>(deleted.get(file))
                    .forEach(row -> writer.write(PositionDelete.<Record>create().set(file.location(), row)));
        }
        close(writer);
        return List.of(writer.toDeleteFile());
    }

    /** Deletes by the values of columns: in the partition of a data file, or with none everywhere. */
    public DeleteFile equalities(DataFile beside, List<String> columns, List<Row> keys) {
        Schema schema = table.schema().select(columns);
        EqualityDeleteWriter<Record> writer = writers()
                .equalityDeleteRowSchema(schema)
                .equalityFieldIds(columns.stream()
                        .mapToInt(name -> schema.findField(name).fieldId())
                        .toArray())
                .build()
                .newEqualityDeleteWriter(
                        output(format),
                        table.specs().get(beside == null ? 0 : beside.specId()),
                        beside == null ? null : beside.partition());
        keys.forEach(key -> writer.write(record(schema, key)));
        close(writer);
        return writer.toDeleteFile();
    }

    public void commit(List<DeleteFile> deletes) {
        RowDelta delta = table.newRowDelta();
        deletes.forEach(delta::addDeletes);
        delta.commit();
    }

    long snapshot() {
        return table.currentSnapshot().snapshotId();
    }

    private GenericFileWriterFactory.Builder writers() {
        return new GenericFileWriterFactory.Builder(table)
                .dataSchema(table.schema())
                .dataFileFormat(format)
                .deleteFileFormat(format);
    }

    private EncryptedOutputFile output(FileFormat as) {
        return EncryptedFiles.plainAsEncryptedOutput(
                table.io().newOutputFile(root + "/data/" + as.addExtension("file-" + files++)));
    }

    private static void close(Closeable writer) {
        try {
            writer.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static Record record(Schema schema, Row row) {
        return (Record) generic(schema.asStruct(), row);
    }

    private static Object generic(Type type, Object value) {
        if (value instanceof Row row) {
            Record record = GenericRecord.create(type.asStructType());
            for (Types.NestedField field : type.asStructType().fields()) {
                record.setField(field.name(), generic(field.type(), row.values().get(field.name())));
            }
            return record;
        } else if (value instanceof List<?> items) {
            return items.stream()
                    .map(item -> generic(type.asListType().elementType(), item))
                    .toList();
        } else if (value instanceof Map<?, ?> entries) {
            Map<Object, Object> map = new LinkedHashMap<>();
            entries.forEach((key, item) -> map.put(
                    generic(type.asMapType().keyType(), key),
                    generic(type.asMapType().valueType(), item)));
            return map;
        } else if (value instanceof Bytes bytes) {
            return type.typeId() == Type.TypeID.FIXED ? bytes.toArray() : ByteBuffer.wrap(bytes.toArray());
        } else if (value instanceof Variant variant) {
            VariantMetadata names = Variants.metadata("a", "b");
            return org.apache.iceberg.variants.Variant.of(names, variant(names, variant.value()));
        } else if (value instanceof Instant instant) {
            return instant.atOffset(ZoneOffset.UTC);
        }
        return value instanceof String text && type.typeId() == Type.TypeID.UUID ? UUID.fromString(text) : value;
    }

    private static VariantValue variant(VariantMetadata names, Object value) {
        if (value instanceof Map<?, ?> fields) {
            ShreddedObject object = Variants.object(names);
            fields.forEach((name, item) -> object.put((String) name, variant(names, item)));
            return object;
        } else if (value instanceof Double number) {
            return Variants.of((double) number);
        } else if (value instanceof Long number) {
            return Variants.of((long) number);
        }
        return value == null ? Variants.ofNull() : Variants.of((String) value);
    }

    private static final class DiskIO implements FileIO {
        @Override
        public InputFile newInputFile(String path) {
            return org.apache.iceberg.Files.localInput(path);
        }

        @Override
        public OutputFile newOutputFile(String path) {
            return org.apache.iceberg.Files.localOutput(path);
        }

        @Override
        public void deleteFile(String path) {
            new File(path).delete();
        }

        @Override
        public Map<String, String> properties() {
            return Map.of();
        }
    }

    /** The pointer is in memory, as a catalog would hold it. */
    private final class Operations implements TableOperations {
        private TableMetadata current;
        private int number;

        @Override
        public TableMetadata current() {
            return current;
        }

        @Override
        public TableMetadata refresh() {
            return current;
        }

        @Override
        public void commit(TableMetadata base, TableMetadata next) {
            String file = metadataFileLocation(naming.apply(++number));
            TableMetadataParser.write(next, io().newOutputFile(file));
            current = TableMetadataParser.read(io(), file);
        }

        @Override
        public FileIO io() {
            return io;
        }

        @Override
        public String metadataFileLocation(String name) {
            return root + "/metadata/" + name;
        }

        @Override
        public LocationProvider locationProvider() {
            return LocationProviders.locationsFor(root, Map.of());
        }
    }
}
