package dev.firth.formats.tree;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.InternalData;
import org.apache.iceberg.Schema;
import org.apache.iceberg.V4Manifests;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.FileAppender;
import org.apache.iceberg.types.Types;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.apache.parquet.schema.Type;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

/** Manifests from Iceberg's and parquet-java's writers. A row is given as values by field ID. */
class ForeignManifestsTest {
    /** The RFC's fields in another order, under other names, and with some that no draft has. */
    private static final String FIELDS = """
            message m {
              optional binary later (STRING) = 9999;
              required binary a (STRING) = 100; required binary b (STRING) = 101;
              required int32 c = 134; required int32 d = 157; required int64 e = 103; required int64 f = 104;
              required group g = 147 { optional int64 location = 142; required int32 h = 0; optional int64 i = 1;
                optional int64 j = 3; optional int64 k = 4; }
              optional group p = 102 { optional int32 q (DATE) = 1000; }
              optional binary r = 131;
              optional group s = 146 { optional binary raw_stats;
                optional group t = 10400 { optional binary u (STRING) = 10402; }
                optional group v = 10800 { optional double w = 10801; optional double x = 10802; }
                optional group y = 11000 { optional int64 z (TIMESTAMP(MICROS,true)) = 11002; } }
              optional group dv = 148 { required binary l (STRING) = 155; required int64 o = 144;
                required int64 n = 145; required int64 c = 156; }
              optional group mi = 150 { optional int32 a = 504; optional int32 e = 505; optional int32 d = 506;
                optional int32 m = 524; optional binary v = 522; optional int64 c = 523; }
            }""";

    @TempDir
    Path folder;

    private int serial;

    private static Map<Integer, Object> row(String location, int status, Object... more) {
        Map<Integer, Object> values = new HashMap<>(
                Map.of(100, location, 101, "parquet", 134, 0, 157, 4, 103, 10L, 104, 99L, 0, status, 1000, 5));
        for (int i = 0; i < more.length; i += 2) {
            values.put((Integer) more[i], more[i + 1]);
        }
        return values;
    }

    private static byte[] bitmap(Dialect dialect, int... rows) {
        return new Positions(RoaringBitmap.bitmapOf(rows)).encode(dialect);
    }

    private Tree read(Dialect dialect, String root) {
        // The size on record may be wrong.
        return Tree.read(
                Storage.local(),
                Location.of(folder),
                RandomTrees.SCHEMA,
                dialect,
                new Tree.Root(Location.of(folder.resolve(root)), 1));
    }

    private List<String> describe(Tree tree) {
        return GrownTree.filesOf(tree).stream()
                .map(file -> file.location().name() + " " + file.lineage().snapshotId() + " "
                        + file.lineage().sequence() + " " + file.lineage().firstRowId() + " " + file.partition()
                        + (file.vector() == null
                                ? ""
                                : " " + file.vector().location().name()))
                .toList();
    }

    @ParameterizedTest
    @EnumSource
    void readsEachDialectAndWritesOnInAnother(Dialect dialect) throws IOException {
        boolean spark = dialect == Dialect.DELTA_SPARK;
        String leaf = write(
                dialect,
                List.of(
                        row("d/dead", 1),
                        row(spark ? "d/a%20b%2525" : "d/a b%25", 1),
                        row("d/deleted", 2, 1, 5L, 3, 1L),
                        row("d/old", 0, 1, 5L, 3, 1L, 142, 7L, 1000, null),
                        row("s3://bucket/modified", 4, 3, 2L, 155, "v%20.bin", 144, 1L, 145, 40L, 156, 2L)));
        // Only Delta Spark is known to count a leaf's entries as its records.
        Map<Integer, Object> entry = row(leaf, 4, 134, 3, 1, 77L, 3, 9L, 4, 9L, 142, 100L, 103, spark ? 5L : 50L);
        entry.putAll(Map.of(504, 2, 505, spark ? 1 : 2, 524, spark ? 1 : 0, 506, 1, 522, bitmap(dialect, 0), 523, 1L));
        Tree tree = read(
                dialect,
                write(
                        dialect,
                        List.of(
                                entry,
                                row("gone.parquet", 2, 134, 3, 504, 1),
                                row("inline", 4, 1, 6L, 3, 3L, 142, 50L),
                                row("inline", 3, 1, 77L))));

        List<String> expected = List.of(
                "a b%25 77 9 110 [5]", "old 5 1 7 [null]", "modified 77 2 120 [5] v%20.bin", "inline 6 3 50 [5]");
        assertThat(describe(tree)).isEqualTo(expected);
        assertThat(tree.liveFiles()).isEqualTo(4);
        assertThat(plan(tree, Expressions.equal("day", 6))).containsExactly("old");
        for (Dialect other : Dialect.values()) {
            Tree.Root next = tree.edit(
                            new TreePolicy(other, Location.of(folder), TreePolicy.ROOT_FILES, TreePolicy.LEAF_FILES, 0),
                            78,
                            10)
                    .write()
                    .root();
            assertThat(describe(read(other, next.location().name()))).isEqualTo(expected);
        }
    }

    @Test
    void padsBoundsThatWereCopiedFromDeltasLog() throws IOException {
        Tree tree = read(
                Dialect.DELTA_RFC,
                write(FIELDS, Map.of(), List.of(row("f", 1, 10402, "abc", 10801, 0.0, 10802, 1.0, 11002, 5000L))));
        for (Expression possible : List.of(
                Expressions.equal("name", "abcz"),
                Expressions.equal("at", 5999L),
                Expressions.equal("ratio", -0.0),
                Expressions.greaterThan("ratio", 2.0))) {
            assertThat(plan(tree, possible)).as("%s", possible).containsExactly("f");
        }
        for (Expression impossible : List.of(
                Expressions.equal("name", "abe"), Expressions.equal("at", 6000L), Expressions.equal("ratio", -1.0))) {
            assertThat(plan(tree, impossible)).as("%s", impossible).isEmpty();
        }
    }

    @Test
    void keepsALeafWhoseBitmapAlsoNamesADeletedEntry() throws IOException {
        String leaf = write(Dialect.DELTA_RFC, List.of(row("deleted", 2), row("live", 1)));
        Tree tree = read(
                Dialect.DELTA_RFC,
                write(
                        Dialect.DELTA_RFC,
                        List.of(row(leaf, 0, 134, 3, 504, 1, 506, 1, 522, bitmap(Dialect.DELTA_RFC, 0)))));
        Tree next = tree.edit(
                        new TreePolicy(
                                Dialect.DELTA_RFC,
                                Location.of(folder),
                                TreePolicy.ROOT_FILES,
                                TreePolicy.LEAF_FILES,
                                0),
                        1,
                        1)
                .write()
                .tree();
        assertThat(plan(next, Expressions.alwaysTrue())).containsExactly("live");
    }

    @Test
    void countsALeafThatDeltaSparkLeftUncounted() throws IOException {
        Dialect spark = Dialect.DELTA_SPARK;
        String leaf = write(spark, List.of(row("a", 1), row("b", 1), row("c", 1)));
        Tree tree = read(
                spark,
                write(spark, List.of(row(leaf, 1, 134, 3, 103, 0L, 504, 0, 506, 1, 522, bitmap(spark, 1), 523, 1L))));
        Tree.Root next = tree.edit(
                        new TreePolicy(spark, Location.of(folder), TreePolicy.ROOT_FILES, TreePolicy.LEAF_FILES, 0),
                        1,
                        1)
                .write()
                .root();
        for (Tree each : List.of(tree, read(spark, next.location().name()))) {
            assertThat(each.liveFiles()).isEqualTo(2);
            assertThat(plan(each, Expressions.alwaysTrue())).containsExactly("a", "c");
        }
    }

    @Test
    void refusesWhatItCouldMisread() throws IOException {
        String leaf = write(Dialect.DELTA_RFC, List.of(row("a", 1), row("b", 1)));
        Map<String, Map<Integer, Object>> entries = new LinkedHashMap<>();
        entries.put("the status 5", row("f", 5));
        entries.put("equality deletes", row("f", 1, 134, 2));
        entries.put("content type 9", row("f", 1, 134, 9));
        entries.put("format version 5", row("f", 1, 157, 5));
        entries.put("format orc", row("f", 1, 101, "orc"));
        entries.put("encrypted", row("f", 1, 131, new byte[] {1}));
        entries.put("no location", row("", 1));
        entries.put("field 103", row("f", 1, 103, -1L));
        entries.put("field 504", row(leaf, 1, 134, 3));
        entries.put("does not exist", row("absent", 1, 134, 3, 504, 2));
        entries.put("the root counts 3", row(leaf, 1, 134, 3, 504, 3));
        entries.put("no bitmap", row(leaf, 1, 134, 3, 504, 2, 523, 1L));
        entries.put("its count says 2", row(leaf, 1, 134, 3, 504, 2, 522, bitmap(Dialect.DELTA_RFC, 1), 523, 2L));
        entries.put("fewer entries", row(leaf, 1, 134, 3, 504, 2, 522, bitmap(Dialect.ICEBERG, 2)));
        entries.put("neither Mumbling", row(leaf, 1, 134, 3, 504, 2, 522, new byte[] {1, 1, 0, 0, 9, 0}));
        entries.put("nor Roaring", row(leaf, 1, 134, 3, 504, 2, 522, new byte[] {7, 7}));
        entries.put(
                "lists another manifest",
                row(write(Dialect.DELTA_RFC, List.of(row(leaf, 1, 134, 3, 504, 2))), 1, 134, 3, 504, 1));
        for (Map.Entry<String, Map<Integer, Object>> entry : entries.entrySet()) {
            assertRefused(write(Dialect.DELTA_RFC, List.of(entry.getValue())), entry.getKey());
        }
        List<Map<Integer, Object>> plain = List.of(row("f", 1));
        assertRefused(write(FIELDS.replace("= 1000;", ";"), Map.of(), plain), "no partition field with the ID 1000");
        assertRefused(write(FIELDS.replace("q (DATE)", "q"), Map.of(), plain), "that is no date");
        assertRefused(write(FIELDS.replace("= 155", ""), Map.of(), plain), "the ID 155");
        assertRefused(write(FIELDS.replace("= 9999", "= 100"), Map.of(), plain), "twice");
        assertRefused(write("message m { optional int32 id; }", Map.of(), List.of()), "the ID 0");
        assertRefused(
                write(FIELDS, Map.of(Ids.DIALECT_KEY, "delta-rfc", Ids.REVISION_KEY, "2"), plain),
                "delta-rfc in revision 2");
        assertRefused(write(FIELDS, Map.of(Ids.DIALECT_KEY, "final", Ids.REVISION_KEY, "1"), plain), "dialect final");
    }

    private void assertRefused(String root, String reason) {
        assertThatThrownBy(() -> describe(read(Dialect.DELTA_RFC, root)), reason)
                .hasMessageContaining(reason)
                .isInstanceOfSatisfying(
                        FirthException.class,
                        e -> assertThat(e.code().isRefusal()).isTrue());
    }

    private static List<String> plan(Tree tree, Expression filter) {
        return tree.plan(new Pruner(RandomTrees.TABLE, RandomTrees.SCHEMA, filter, true), false).stream()
                .map(entry -> entry.file().location().name())
                .toList();
    }

    private String write(Dialect dialect, List<Map<Integer, Object>> rows) throws IOException {
        if (dialect != Dialect.ICEBERG) {
            return write(FIELDS, Map.of(), rows);
        }
        String name = serial++ + ".parquet";
        Schema schema = new V4Manifests("", RandomTrees.TABLE, OutsideReadersTest.SPEC).manifestSchema();
        try (FileAppender<Object> writer = InternalData.write(
                        FileFormat.PARQUET,
                        org.apache.iceberg.Files.localOutput(
                                folder.resolve(name).toFile()))
                .schema(schema)
                .build()) {
            rows.forEach(row -> writer.add(record(schema.asStruct(), row)));
        }
        return name;
    }

    /** Null if it has no value. Required counts that are not given are 0. */
    private static GenericRecord record(Types.StructType type, Map<Integer, Object> values) {
        GenericRecord record = GenericRecord.create(type);
        boolean used = false;
        for (Types.NestedField field : type.fields()) {
            Object value = field.type().isStructType()
                    ? record(field.type().asStructType(), values)
                    : values.get(field.fieldId());
            used |= value != null;
            if (value == null && field.isRequired()) {
                value = field.type().equals(Types.IntegerType.get()) ? (Object) 0 : (Object) 0L;
            }
            record.setField(field.name(), value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value);
        }
        return used ? record : null;
    }

    private String write(String fields, Map<String, String> footer, List<Map<Integer, Object>> rows)
            throws IOException {
        String name = serial++ + ".parquet";
        MessageType schema = MessageTypeParser.parseMessageType(fields);
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve(name)))
                .withConf(new PlainParquetConfiguration())
                .withType(schema)
                .withExtraMetaData(footer)
                .withRowGroupRowCountLimit(2)
                .build()) {
            for (Map<Integer, Object> row : rows) {
                Group group = new SimpleGroup(schema);
                fill(group, row);
                writer.write(group);
            }
        }
        return name;
    }

    private static boolean fill(Group group, Map<Integer, Object> values) {
        boolean used = false;
        for (Type field : group.getType().getFields()) {
            String name = field.getName();
            Object value =
                    field.getId() == null ? null : values.get(field.getId().intValue());
            if (!field.isPrimitive()) {
                Group inner = new SimpleGroup(field.asGroupType());
                if (fill(inner, values)) {
                    group.add(name, inner);
                    used = true;
                }
            } else if (value instanceof Integer number) {
                group.add(name, number);
            } else if (value instanceof Long number) {
                group.add(name, number);
            } else if (value instanceof Double number) {
                group.add(name, number);
            } else if (value != null) {
                group.add(
                        name,
                        Binary.fromConstantByteArray(
                                value instanceof byte[] bytes
                                        ? bytes
                                        : value.toString().getBytes(UTF_8)));
            }
            used |= value != null;
        }
        return used;
    }
}
