package dev.firth.rows.lake;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.rows;
import static java.util.Map.entry;
import static org.apache.iceberg.types.Types.NestedField.optional;

import dev.firth.storage.ErrorCode;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.ParquetFiles;
import dev.firth.testkit.Row;
import dev.firth.testkit.Variant;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Every type of Iceberg, wherever a value can come from: a data file, a manifest, a default or a delete. */
class IcebergValuesTest {
    private static final Map<String, Object> PRIMITIVES = new TreeMap<>(Map.ofEntries(
            entry("boolean", true),
            entry("int", -7),
            entry("long", Long.MIN_VALUE),
            entry("float", 0.1f),
            entry("double", -0.1),
            entry("decimal(9,2)", new BigDecimal("-1234567.89")),
            entry("decimal(18,0)", new BigDecimal("999999999999999999")),
            entry("decimal(38,10)", new BigDecimal("-9999999999999999999999999999.9999999999")),
            entry("date", LocalDate.parse("1500-03-01")),
            entry("time", LocalTime.parse("23:59:59.999999")),
            entry("timestamp", LocalDateTime.parse("1969-12-31T23:59:59.999999")),
            entry("timestamptz", Instant.parse("1500-01-01T00:00:00.000001Z")),
            entry("timestamp_ns", LocalDateTime.parse("1969-12-31T23:59:59.999999999")),
            entry("timestamptz_ns", Instant.parse("2024-02-29T01:02:03.000000004Z")),
            entry("string", "ı/ =😀"),
            entry("uuid", "f79c3e09-677c-4bbd-a479-3f349cb785e7"),
            entry("fixed[3]", new Bytes("ff0001")),
            entry("binary", new Bytes("80"))));

    @TempDir
    Path root;

    static Stream<Arguments> primitives() {
        return PRIMITIVES.keySet().stream()
                .flatMap(type -> Stream.of(FileFormat.PARQUET, FileFormat.AVRO).map(as -> Arguments.of(type, as)));
    }

    @ParameterizedTest
    @MethodSource("primitives")
    void aValueIsTheSameInFilesPartitionsAndDeletes(String name, FileFormat format) {
        Type type = Types.fromPrimitiveString(name);
        Object value = PRIMITIVES.get(name);
        IcebergTable lake = table(
                format,
                optional(2, "v", type),
                optional(3, "list", Types.ListType.ofOptional(4, type)),
                optional(5, "map", Types.MapType.ofOptional(6, 7, type, Types.StructType.of(optional(8, "v", type)))));
        Row full = Row.of(
                "id", 1L, "v", value, "list", Arrays.asList(value, null), "map", Map.of(value, Row.of("v", value)));
        Row empty = Row.of("id", 2L, "v", null, "list", List.of(), "map", null);
        lake.append(List.of(full, empty));
        lake.table.updateSpec().addField("v").commit();
        lake.append(List.of(full));
        lake.append(List.of(empty));
        assertRows(open(root), List.of(full, empty, full, empty), name);
        Reading.assertIdentities(open(root), new HashMap<>());

        lake.commit(List.of(lake.equalities(null, List.of("v"), List.of(full))));
        assertRows(open(root), List.of(empty, empty), name);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void oldFilesHaveTheInitialDefaultOfEveryType(FileFormat format) {
        IcebergTable lake = table(format);
        lake.append(ids(1));
        Row expected = Row.of("id", 1L);
        UpdateSchema update = lake.table.updateSchema();
        for (Map.Entry<String, Object> sample : PRIMITIVES.entrySet()) {
            Object value = sample.getValue();
            Type type = Types.fromPrimitiveString(sample.getKey());
            Literal<?> initial = value instanceof Bytes bytes
                    ? Literal.of(ByteBuffer.wrap(bytes.toArray()))
                    : value instanceof Temporal ? Literal.of(value.toString()) : Expressions.lit(value);
            // The library takes a default in nanoseconds for one in microseconds when it parses a schema.
            if (type.typeId() != Type.TypeID.TIMESTAMP_NANO) {
                update.addColumn(sample.getKey(), type, initial.to(type));
                expected = expected.with(sample.getKey(), value);
            }
        }
        update.commit();
        assertRows(open(root), List.of(expected), format);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void readsVariantsAndTheUnknownType(FileFormat format) {
        IcebergTable lake =
                table(format, optional(2, "v", Types.VariantType.get()), optional(3, "u", Types.UnknownType.get()));
        List<Row> rows = Stream.of(
                        new Variant(Map.of("a", Map.of("a", 1L, "b", "x"), "b", 2.5)), new Variant(null), null)
                .map(value -> Row.of("id", 1L, "v", value, "u", null))
                .toList();
        lake.append(rows);
        assertRows(open(root), rows, format);
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void aDeleteStillAppliesOnceItsPartitionColumnIsDropped(FileFormat format) {
        IcebergTable lake = table(format, optional(2, "p", Types.StringType.get()));
        lake.table.updateSpec().addField("p").commit();
        lake.append(List.of(Row.of("id", 1L, "p", "a")));
        lake.append(List.of(Row.of("id", 2L, "p", "b")));
        lake.commit(List.of(lake.equalities(null, List.of("p"), List.of(Row.of("p", "a"), Row.of("p", null)))));
        long before = lake.snapshot();
        lake.table.updateSpec().removeField("p").commit();
        lake.table.updateSchema().deleteColumn("p").commit();

        assertRows(open(root), ids(2), format);
        Reading.assertIdentities(open(root), new HashMap<>());
        assertRows(open(root, before), List.of(Row.of("id", 2L, "p", "b")), format);
        lake.table.newFastAppend().appendFile(lake.write(ids(3))).commit();
        assertRows(open(root), ids(2, 3), format);
        assertRows(open(root, before), List.of(Row.of("id", 2L, "p", "b")), format);
    }

    @Test
    void aDeleteKeepsToItsPartitionOnceThePartitionColumnIsDropped() {
        IcebergTable lake = table(FileFormat.PARQUET, optional(2, "p", Types.StringType.get()));
        lake.table.updateSpec().addField("p").commit();
        DataFile first = lake.append(List.of(Row.of("id", 1L, "p", "a")));
        lake.append(List.of(Row.of("id", 1L, "p", "b")));
        lake.commit(List.of(lake.equalities(first, List.of("id"), ids(1))));
        lake.table.updateSpec().removeField("p").commit();
        lake.table.updateSchema().deleteColumn("p").commit();
        assertRows(open(root), ids(1), "dropped");
    }

    @Test
    void aDeleteByAWholeStructComparesAllItsFields() {
        Type pair = Types.StructType.of(optional(3, "a", Types.LongType.get()), optional(4, "b", Types.LongType.get()));
        IcebergTable lake = table(FileFormat.PARQUET, optional(2, "s", pair));
        Row kept = Row.of("id", 1L, "s", Row.of("a", 1L, "b", 1L));
        Row gone = Row.of("id", 2L, "s", Row.of("a", 1L, "b", 2L));
        lake.append(List.of(kept, gone));
        lake.commit(List.of(lake.equalities(null, List.of("s"), List.of(gone))));
        assertRows(open(root), List.of(kept), "struct");
    }

    @Test
    void importedFilesAreReadByTheNameMappingAlone() throws IOException {
        IcebergTable lake = table(
                FileFormat.PARQUET, optional(2, "s", Types.StructType.of(optional(3, "a", Types.LongType.get()))));
        Path file = root.resolve("imported.parquet");
        ParquetFiles.write(
                file,
                "message m { optional group s { optional int32 a; } optional int64 id; }",
                Map.of(),
                List.of(Row.of("id", 1L, "s", Row.of("a", 2))));
        lake.register(file, FileFormat.PARQUET, 1);
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "no field IDs", () -> rows(root));

        String mapping = NameMappingParser.toJson(MappingUtil.create(lake.table.schema()));
        lake.table
                .updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, mapping)
                .commit();
        lake.table
                .updateSchema()
                .renameColumn("s.a", "b")
                .renameColumn("id", "key")
                .commit();
        assertRows(open(root), List.of(Row.of("key", 1L, "s", Row.of("b", 2L))), "renamed");
    }

    private IcebergTable table(FileFormat format, Types.NestedField... more) {
        List<Types.NestedField> fields = new ArrayList<>(IcebergTable.idSchema().columns());
        fields.addAll(List.of(more));
        IcebergTable lake = new IcebergTable(root, 3, new Schema(fields));
        lake.format = format;
        return lake;
    }
}
