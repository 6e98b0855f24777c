package dev.firth.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaType.ArrayOf;
import dev.firth.testkit.DeltaType.MapOf;
import dev.firth.testkit.DeltaType.Struct;
import dev.firth.testkit.Filter.Operator;
import dev.firth.testkit.IcebergReader.Answer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class IcebergReaderTest {
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "city", Types.StringType.get()));

    @TempDir
    Path folder;

    private int nextFieldId;

    static LongStream seeds() {
        return LongStream.range(0, Seeds.count(4, 12));
    }

    @Test
    void readsSnapshotsDeletesAndLineage() throws IOException {
        Table table =
                create(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("city").build());
        DataFile oslo = append(table, "Oslo", 1, 2);
        long first = table.currentSnapshot().snapshotId();
        append(table, "Rome", 3);
        deleteFirstRow(table, oslo);
        table.updateSchema().renameColumn("id", "key").commit();
        IcebergReader reader = open(table);

        assertThat(reader.rowsWithLineage())
                .containsExactlyInAnyOrder(
                        Row.of("key", 2L, "city", "Oslo", Row.ROW_ID, 1L, Row.LAST_UPDATED, 1L),
                        Row.of("key", 3L, "city", "Rome", Row.ROW_ID, 2L, Row.LAST_UPDATED, 2L));
        assertThat(reader.atSnapshot(first).rows())
                .containsExactly(Row.of("id", 1L, "city", "Oslo"), Row.of("id", 2L, "city", "Oslo"));
        assertThat(reader.appendedRows(first, table.currentSnapshot().snapshotId()))
                .containsExactly(Row.of("key", 3L, "city", "Rome"));
        assertThat(reader.plannedFiles()).isEqualTo(2);
        assertThat(reader.where(Filter.of("key", Operator.GT, 2L)).plannedFiles())
                .isEqualTo(1);
    }

    @Test
    void answersAggregatesOnlyWhenSparkWould() throws IOException {
        Table table =
                create(SCHEMA, PartitionSpec.builderFor(SCHEMA).identity("city").build());
        DataFile file = append(table, "Oslo", 4, 9);
        assertThat(open(table).min("id")).contains(new Answer(4L));
        assertThat(open(table).max("id")).contains(new Answer(9L));
        assertThat(open(table).max("city")).isEmpty();

        table.updateProperties()
                .set("write.metadata.metrics.column.id", "counts")
                .commit();
        assertThat(open(table).max("id")).isEmpty();
        assertThat(open(table).count("id")).contains(new Answer(2L));
        assertThat(open(table).count()).contains(new Answer(2L));

        deleteFirstRow(table, file);
        assertThat(open(table).count()).isEmpty();
    }

    /** With no bounds in the manifests, a mismatch here is the kit's own, or the library's, and never a mirror's. */
    @ParameterizedTest
    @MethodSource("seeds")
    void readsDeltaFilesThroughANameMapping(long seed) {
        RandomValues random = new RandomValues(seed);
        DeltaTable delta = DeltaTable.create(
                folder.resolve("100% delta"),
                new RandomSchemas(random, true, false).layout(false).columns());
        delta.options()
                .rowsPerRowGroup(2)
                .timestamps(seed % 2 == 0 ? WriteOptions.Timestamps.INT96 : WriteOptions.Timestamps.MICROS);
        Version version = delta.append(
                Stream.generate(() -> (Row) random.value(delta.latest().schema(), false))
                        .limit(9)
                        .toList());
        Table table =
                create(new Schema(iceberg(version.schema()).asStructType().fields()), PartitionSpec.unpartitioned());
        table.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.schema())))
                .commit();
        AppendFiles append = table.newAppend();
        for (LiveFile file : version.files()) {
            append.appendFile(DataFiles.builder(table.spec())
                    .withPath("file://" + file.path())
                    .withFileSizeInBytes(Disk.size(file.path()))
                    .withRecordCount(9)
                    .build());
        }
        append.commit();
        IcebergReader reader = open(table);

        assertThat(reader.rows()).isEqualTo(version.rows());
        for (Filter filter : RandomFilters.of(version, seed, 15)) {
            assertThat(reader.where(filter).rows())
                    .as("%s on %s", filter, version.schema())
                    .isEqualTo(filter.select(version.rows()));
        }
    }

    private Type iceberg(DeltaType type) {
        if (type instanceof Struct struct) {
            return Types.StructType.of(struct.fields().stream()
                    .map(field -> Types.NestedField.optional(++nextFieldId, field.name(), iceberg(field.type())))
                    .toList());
        } else if (type instanceof ArrayOf array) {
            return Types.ListType.ofOptional(++nextFieldId, iceberg(array.element()));
        } else if (type instanceof MapOf map) {
            return Types.MapType.ofOptional(++nextFieldId, ++nextFieldId, iceberg(map.key()), iceberg(map.value()));
        }
        return Types.fromTypeName(
                switch (type.toString()) {
                    case "byte", "short", "integer" -> "int";
                    case "timestamp" -> "timestamptz";
                    case "timestamp_ntz" -> "timestamp";
                    default -> type.toString();
                });
    }

    private Table create(Schema schema, PartitionSpec spec) {
        return new HadoopTables(new Configuration())
                .create(schema, spec, Map.of("format-version", "3"), "file://" + folder.resolve("iceberg"));
    }

    private static IcebergReader open(Table table) {
        return IcebergReader.open(
                ((HasTableOperations) table).operations().current().metadataFileLocation());
    }

    private static DataFile append(Table table, String city, long... ids) throws IOException {
        DataWriter<Record> writer = Parquet.writeData(
                        table.io().newOutputFile(table.location() + "/" + city + ".parquet"))
                .forTable(table)
                .withPartition(
                        GenericRecord.create(table.spec().partitionType()).copy("city", city))
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            for (long id : ids) {
                writer.write(GenericRecord.create(SCHEMA).copy("id", id, "city", city));
            }
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        return writer.toDataFile();
    }

    private static void deleteFirstRow(Table table, DataFile file) throws IOException {
        BaseDVFileWriter writer = new BaseDVFileWriter(
                OutputFileFactory.builderFor(table, 1, 1)
                        .format(FileFormat.PUFFIN)
                        .build(),
                path -> null);
        try (writer) {
            writer.delete(file.location(), 0, table.spec(), file.partition());
        }
        table.newRowDelta().addDeletes(writer.result().deleteFiles().get(0)).commit();
    }
}
