package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Vector;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.files.FileFacts;
import dev.firth.rows.files.ParquetFormat;
import dev.firth.rows.files.StoredField;
import dev.firth.rows.lake.IcebergTypes;
import dev.firth.rows.sink.BatchWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Writes batches to local Parquet files for an Iceberg table's present schema and partitions. */
public final class TableWriter implements AutoCloseable {
    private final List<Types.NestedField> fields;
    private final DataFiles files;

    /**
     * A finished local file, which is deleted once the consumer returns.
     *
     * @param partition in Iceberg's internal form
     */
    public record Written(Path file, List<@Nullable Object> partition, Metrics metrics, List<Long> splits) {
        /** Its entry in a manifest, once it is stored at a location. */
        public DataFile entry(PartitionSpec spec, String location) {
            GenericRecord values = GenericRecord.create(spec.partitionType());
            for (int i = 0; i < partition.size(); i++) {
                values.set(i, partition.get(i));
            }
            org.apache.iceberg.DataFiles.Builder entry = org.apache.iceberg.DataFiles.builder(spec)
                    .withPath(location)
                    .withFormat(FileFormat.PARQUET)
                    .withFileSizeInBytes(file.toFile().length())
                    .withSplitOffsets(splits)
                    .withMetrics(metrics);
            return (partition.isEmpty() ? entry : entry.withPartition(values)).build();
        }
    }

    /**
     * What a load may choose about its files.
     *
     * @param compression null for the table's own
     * @param fileBytes 0 for the table's own
     * @param memory for rows that wait to be written
     */
    record Choices(@Nullable String compression, long fileBytes, boolean merge, long memory) {
        static final Choices OF_TABLE = new Choices(null, 0, false, DataFiles.usualMemory());

        String compression(TableMetadata table) {
            String own = SinkSettings.codec(table.property(TableProperties.PARQUET_COMPRESSION, ""));
            return compression != null ? compression : own != null ? own : "zstd";
        }
    }

    /** With {@code lineage}, the files have the two columns of row lineage. The consumer is called from any thread. */
    TableWriter(TableMetadata table, boolean lineage, Choices choices, Consumer<Written> consumer) {
        requireWritable(table);
        Schema schema = lineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
        this.fields = schema.columns().stream()
                .filter(field -> field.type().typeId() != Type.TypeID.UNKNOWN)
                .toList();
        RowPartitioner partitioner = new RowPartitioner(table.spec(), fields);
        LeafMetrics metrics =
                new LeafMetrics(schema, MetricsConfig.from(table.properties(), table.schema(), table.sortOrder()));
        long usual = table.propertyAsLong(
                TableProperties.WRITE_TARGET_FILE_SIZE_BYTES, TableProperties.WRITE_TARGET_FILE_SIZE_BYTES_DEFAULT);
        this.files = new DataFiles(
                new DataFiles.Layout(
                        new ParquetFormat(
                                fields.stream().map(TableWriter::stored).toList(), choices.compression(table)),
                        columns(fields),
                        fields.size(),
                        table.spec().fields().isEmpty() ? null : partitioner,
                        choices.fileBytes > 0 ? choices.fileBytes : choices.merge ? Long.MAX_VALUE : usual,
                        choices.merge),
                file -> {
                    FileFacts facts = file.facts();
                    consumer.accept(new Written(
                            file.file(), partitioner.internal(file.partition()), metrics.of(facts), facts.splits()));
                },
                choices.memory);
    }

    /** What a row has where it is given no value. */
    public static @Nullable Object defaultOf(Types.NestedField field) {
        return IcebergTypes.value(field.type(), field.writeDefault());
    }

    static void requireWritable(TableMetadata table) {
        for (Types.NestedField field : table.schema().columns()) {
            Type odd = TypeUtil.find(
                    field.type(),
                    type -> type instanceof Types.GeometryType
                            || type instanceof Types.GeographyType
                            || (type instanceof Types.UnknownType
                                    && field.type().isNestedType()));
            if (odd != null) {
                throw LoadErrors.unwritable("has the type " + odd + " in its column " + field.name());
            }
        }
        new RowPartitioner(table.spec(), table.schema().columns());
    }

    static List<Column> columns(List<Types.NestedField> fields) {
        return fields.stream()
                .map(field -> new Column(field.name(), IcebergTypes.of(field.type())))
                .toList();
    }

    static StoredField stored(Types.NestedField field) {
        Type type = field.type();
        StoredField stored = new StoredField(
                field.fieldId(),
                field.name(),
                IcebergTypes.of(type),
                field.isRequired(),
                type.isNestedType()
                        ? type.asNestedType().fields().stream()
                                .map(TableWriter::stored)
                                .toList()
                        : List.of());
        return type instanceof Types.FixedType fixed
                ? stored.fixed(fixed.length())
                : type instanceof Types.UUIDType ? stored.uuid() : stored;
    }

    /** For batches with the named columns. The table's others get their defaults. */
    BatchWriter writer(List<String> names) {
        int[] positions =
                fields.stream().mapToInt(field -> names.indexOf(field.name())).toArray();
        List<Vector> defaults = fields.stream()
                .<Vector>map(field -> new Vector.Constant(defaultOf(field)))
                .toList();
        Types.NestedField unfilled = unfilled(fields, names);
        BatchWriter out = files.writer();
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                if (unfilled != null && batch.shown() > 0) {
                    throw LoadErrors.unfilled(unfilled.name());
                }
                List<Vector> vectors = new ArrayList<>(positions.length);
                for (int i = 0; i < positions.length; i++) {
                    vectors.add(
                            positions[i] < 0 ? defaults.get(i) : batch.vectors().get(positions[i]));
                }
                out.write(batch.with(vectors));
            }

            @Override
            public void finish() {
                out.finish();
            }
        };
    }

    /** A column that needs a value, and is not among the named ones. */
    static Types.@Nullable NestedField unfilled(List<Types.NestedField> fields, List<String> names) {
        return fields.stream()
                .filter(field -> field.isRequired() && field.writeDefault() == null && !names.contains(field.name()))
                .findFirst()
                .orElse(null);
    }

    /** Hands over the last files, after every writer has finished. */
    void finish() {
        files.finish();
    }

    @Override
    public void close() {
        files.close();
    }
}
