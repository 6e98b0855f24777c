package dev.firth.rows.delta;

import static dev.firth.rows.lake.Reading.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.TableHead;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Definitions, limits, statistics and the rules of tables. */
class DeltaSinkTest {
    private static final ColumnType LONG = ColumnType.LONG;
    private static final ColumnType STRING = ColumnType.STRING;

    @TempDir
    Path root;

    @Test
    void aNewTableGetsTheLowestProtocolThatItNeeds() {
        assertThat(created("plain", "a", ColumnType.INSTANT)).isEqualTo(new Protocol(1, 2, List.of(), List.of()));
        assertThat(created("mapped", "a b", LONG)).isEqualTo(new Protocol(2, 5, List.of(), List.of()));
        assertThat(created("fed", "a", LONG, "property.delta.enableChangeDataFeed=true"))
                .isEqualTo(new Protocol(1, 4, List.of(), List.of()));
        assertThat(created("ntz", "a", ColumnType.list(ColumnType.TIMESTAMP)))
                .isEqualTo(new Protocol(3, 7, List.of("timestampNtz"), List.of("timestampNtz")));
        List<String> both = List.of("columnMapping", "variantType");
        assertThat(created("variant", "a=b", ColumnType.VARIANT)).isEqualTo(new Protocol(3, 7, both, both));
    }

    @Test
    void whatDeltaLacksIsRefusedByName() throws IOException {
        Sink sink = Loads.open(root);
        assertRefused(
                ErrorCode.UNSUPPORTED_SCHEMA,
                "t.element is time",
                () -> Loads.define(sink, "t", ColumnType.list(ColumnType.TIME)));
        assertRefused(
                ErrorCode.UNSUPPORTED_SCHEMA, "38 digits", () -> Loads.define(sink, "d", ColumnType.decimal(39, 0)));
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "ignores the case", () -> create(sink, "id", LONG, "ID", LONG));
        assertThat(Loads.define(sink, "t", ColumnType.of(ColumnType.Kind.INSTANT, 9), "d", ColumnType.decimal(3, -2)))
                .extracting(SinkColumn::type)
                .containsExactly(ColumnType.INSTANT, ColumnType.decimal(5, 0));
        assertRefused(ErrorCode.USAGE, "no setting delimiter", () -> Loads.open(root, "delimiter=,"));
        assertRefused(ErrorCode.USAGE, "cannot be yes", () -> Loads.open(root, "property.delta.appendOnly=yes"));
        assertRefused(ErrorCode.USAGE, "does not set", () -> Loads.open(root, "property.delta.minReaderVersion=3"));
        assertRefused(
                ErrorCode.USAGE,
                "no column day(t)",
                () -> create(Loads.open(Storage.local(), root, List.of("day(t)")), "t", LONG));
        assertThat(root).isEmptyDirectory();
        Files.writeString(root.resolve("notes.txt"), "mine");
        assertRefused(ErrorCode.WRONG_FORMAT, "notes.txt", () -> Loads.open(root));
    }

    @Test
    void limitsNameWhatAColumnCannotHold() {
        List<SinkColumn> columns = Loads.define(
                Loads.open(Storage.local(), root, List.of("p", "b", "d")),
                "p",
                STRING,
                "b",
                ColumnType.BINARY,
                "d",
                ColumnType.DATE,
                "s",
                ColumnType.map(STRING, ColumnType.INSTANT),
                "n",
                ColumnType.decimal(5, 0));
        assertThat(Loads.objection(columns.get(0), "")).contains("is empty");
        assertThat(Loads.objection(columns.get(0), "\uD800")).contains("not UTF-8");
        assertThat(Loads.objection(columns.get(1), new Bytes("ff"))).contains("not UTF-8");
        assertThat(Loads.objection(columns.get(2), LocalDate.of(10_000, 1, 1))).contains("1 to 9999");
        assertThat(Loads.objection(columns.get(3), Map.of("", Instant.MAX))).contains("infinite");
        assertThat(Loads.objection(columns.get(3), Map.of(new Bytes("c3"), Instant.EPOCH)))
                .contains("not UTF-8");
        assertThat(Loads.objection(columns.get(3), Map.of("", Instant.EPOCH))).isNull();
        assertThat(Loads.objection(columns.get(4), Double.NaN)).contains("finite");
        Vector slices = new Vector.Slices(
                STRING, new byte[] {'a', (byte) 0xc3, (byte) 0xa9}, new int[] {0, 0}, new int[] {3, 2});
        SinkColumn.Limit text =
                Loads.define(Loads.open(root), "s", STRING).get(0).limit();
        assertThat(text.objection(slices, 0)).isNull();
        assertThat(text.objection(slices, 1)).contains("not UTF-8");
    }

    @Test
    void boundsAreMovedOutwardOrLeftOut() throws IOException {
        Sink sink = Loads.open(root);
        Loads.load(
                sink,
                Start.KEEP,
                Loads.define(
                        sink,
                        "s",
                        STRING,
                        "t",
                        ColumnType.INSTANT,
                        "nan",
                        ColumnType.DOUBLE,
                        "f",
                        ColumnType.FLOAT,
                        "d",
                        ColumnType.decimal(20, 10)),
                Map.of(
                        Action.APPEND,
                        List.of(
                                Row.of(
                                        "s",
                                        "a".repeat(40),
                                        "t",
                                        Instant.ofEpochSecond(-1, 999_000),
                                        "nan",
                                        1.0,
                                        "f",
                                        0.1f,
                                        "d",
                                        new BigDecimal("0E-10")),
                                Row.of(
                                        "s",
                                        "b".repeat(31) + "\uD7FFz",
                                        "t",
                                        Instant.ofEpochSecond(0, 1000),
                                        "nan",
                                        Double.NaN,
                                        "f",
                                        null,
                                        "d",
                                        null))));
        assertThat(files().get(0).stats())
                .isEqualTo("{\"numRecords\":2,"
                        + "\"minValues\":{\"s\":\"" + "a".repeat(32)
                        + "\",\"t\":\"1969-12-31T23:59:59.000Z\",\"f\":0.10000000149011612,\"d\":0.0000000000},"
                        + "\"maxValues\":{\"s\":\"" + "b".repeat(31)
                        + "\uE000\",\"t\":\"1970-01-01T00:00:00.001Z\",\"f\":0.10000000149011612,\"d\":0.0000000000},"
                        + "\"nullCount\":{\"s\":0,\"t\":0,\"nan\":0,\"f\":1,\"d\":1}}");
    }

    @Test
    void partitionsOfAnyTextAreReadBackAndFilesKeepTheirSize() {
        List<Row> rows = new ArrayList<>();
        for (String text : Arrays.asList("a/b c%2F+#?:", "é😀", "..", "x".repeat(400), "x".repeat(401), null)) {
            rows.add(Row.of("id", (long) rows.size(), "p", text));
        }
        new Random(1).longs(20_000).forEach(id -> rows.add(Row.of("id", id, "p", "many")));
        Sink sink = DeltaSink.open(
                Storage.local(),
                Location.of(root),
                new WriteOptions(null, Map.of("compression", "zstd"), List.of("P"), true, 50_000));
        Loads.load(sink, Start.KEEP, Loads.define(sink, "id", LONG, "p", STRING), Map.of(Action.APPEND, rows));
        assertThat(new HashSet<>(KernelReader.open(root).rows()).equals(new HashSet<>(rows)))
                .isTrue();
        assertThat(files()).hasSizeGreaterThan(9).allMatch(file -> file.size() <= 50_000);
        assertRefused(
                ErrorCode.USAGE,
                "is partitioned by p",
                () -> create(Loads.open(Storage.local(), root, List.of("id")), "id", LONG));
    }

    @Test
    void columnsAreAddedAndWidenedAndADroppedOneStaysGone() {
        DeltaTable table = DeltaTable.builder(root, "id int, s struct<a: int not null>, gone string")
                .property("delta.enableTypeWidening", "true")
                .create(
                        Row.of("id", 1, "s", Row.of("a", 1), "gone", "old"),
                        Row.of("id", 2, "s", Row.of("a", 2), "gone", "old"));
        table.widen("s.a", "long");
        table.enableColumnMapping();
        table.dropColumn("gone");
        Sink sink = Loads.open(root);
        ColumnType struct = ColumnType.struct(List.of(new Column("a", LONG), new Column("b", ColumnType.TIMESTAMP)));
        assertThat(sink.widens(sink.columns().get(1), struct)).isTrue();
        assertThat(sink.widens(sink.columns().get(0), STRING)).isFalse();
        List<SinkColumn> columns = Loads.define(sink, "id", LONG, "s", struct, "gone", STRING);
        assertRefused(
                ErrorCode.BAD_ROW,
                "NULL in a",
                () -> Loads.load(
                        sink, Start.KEEP, columns, Map.of(Action.APPEND, List.of(Row.of("id", 3L, "s", Row.of())))));
        Row changed =
                Row.of("id", 2L, "s", Row.of("a", 1L << 40, "b", LocalDateTime.of(2024, 1, 1, 0, 0)), "gone", "new");
        assertThat(Loads.load(Loads.open(root), Start.KEEP, columns, Map.of(Action.UPSERT, List.of(changed)))
                        .warnings())
                .singleElement()
                .asString()
                .contains("timestampNtz");
        assertThat(KernelReader.open(root).rows())
                .containsExactlyInAnyOrder(Row.of("id", 1L, "s", Row.of("a", 1L, "b", null), "gone", null), changed);

        Sink again = Loads.open(Storage.local(), root, List.of("gone"));
        Row only = Row.of("gone", 5, "x y", "z");
        Loads.load(
                again,
                Start.RECREATE,
                Loads.define(again, "gone", ColumnType.INT, "x y", STRING),
                Map.of(Action.APPEND, List.of(only)));
        assertThat(KernelReader.open(root).rows()).containsExactly(only);
    }

    @Test
    void aPropertyThatHadNoEffectGetsNoneFromAnAddedColumn() throws IOException {
        define(
                List.of(),
                Map.of("delta.columnMapping.mode", "name", "delta.enableDeletionVectors", "true"),
                field("id", "long", Map.of()));
        create(Loads.open(root), "more", LONG);
        assertThat(TableHead.latest(Storage.local(), Location.of(root))
                        .protocol()
                        .features())
                .isEmpty();
    }

    @Test
    void aPlainTableTakesNoWiderTypeAndNoNameThatNeedsMapping() {
        DeltaTable.create(root, "id int");
        Sink sink = Loads.open(root);
        assertThat(sink.widens(sink.columns().get(0), LONG)).isFalse();
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "cannot become bigint", () -> create(sink, "id", LONG));
        assertRefused(ErrorCode.UNSUPPORTED_SCHEMA, "column mapping", () -> create(sink, "a b", LONG));
    }

    @Test
    void variantsThatAreWrittenAgainKeepTheirValues() {
        Sink sink = Loads.open(root);
        Row kept = Row.of("id", 1L, "n", 1L, "v", List.of(Variant.parse("{\"a\":[1,\"b\",null]}")));
        Loads.load(
                sink,
                Start.KEEP,
                Loads.define(sink, "id", LONG, "n", LONG, "v", ColumnType.list(ColumnType.VARIANT)),
                Map.of(Action.APPEND, List.of(kept, kept.with("id", 2L))));
        List<Row> before = Reading.rows(root);
        Loads.load(root, Action.UPDATE, Row.of("id", 2L, "n", 5L));
        assertThat(Reading.rows(root))
                .containsExactlyInAnyOrder(before.get(0), before.get(1).with("n", 5L));
    }

    @Test
    void lengthsDefaultsAndConstraintsAreEnforced() throws IOException {
        define(
                List.of("checkConstraints", "allowColumnDefaults", "invariants"),
                Map.of("delta.constraints.c", "id > - 5 AND code IS NOT NULL"),
                field("id", "long", Map.of("delta.invariants", "{\"expression\":{\"expression\":\"id <> 7\"}}")),
                field("code", "string", Map.of("__CHAR_VARCHAR_TYPE_STRING", "char(3)", "CURRENT_DEFAULT", "'x'")),
                field(
                        "tags",
                        Map.of("type", "map", "keyType", "string", "valueType", "string", "valueContainsNull", false),
                        Map.of("__CHAR_VARCHAR_TYPE_STRING", "map<string,varchar(2)>")));
        List<SinkColumn> columns = Loads.open(root).columns();
        assertThat(Loads.objection(columns.get(1), "abcd")).isEqualTo("is longer than 3 characters");
        assertThat(Loads.objection(columns.get(2), Map.of("long key", "😀😀"))).isNull();
        assertThat(Loads.objection(columns.get(2), Map.of("k", "abc"))).isEqualTo("is longer than 2 characters");
        assertThat(Loads.objection(columns.get(2), Collections.singletonMap("k", null)))
                .contains("NULL in value");
        Loads.load(root, Action.APPEND, Row.of("id", 1L));
        Loads.load(root, Action.APPEND, Row.of("id", -4L, "code", "ab"));
        assertRefused(ErrorCode.BAD_ROW, "constraint c", () -> Loads.load(root, Action.APPEND, Row.of("id", -5L)));
        assertRefused(
                ErrorCode.BAD_ROW,
                "constraint c",
                () -> Loads.load(root, Action.UPDATE, Row.of("id", 1L, "code", null)));
        assertRefused(ErrorCode.BAD_ROW, "invariant of id", () -> Loads.load(root, Action.UPSERT, Row.of("id", 7L)));
        assertRefused(ErrorCode.BAD_ROW, "invariant of id", () -> Loads.load(root, Action.APPEND, Row.of("code", "a")));
        assertThat(KernelReader.open(root).rows())
                .containsExactlyInAnyOrder(
                        Row.of("id", 1L, "code", "x  ", "tags", null), Row.of("id", -4L, "code", "ab ", "tags", null));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "length(s) > 1",
                "s <> \"id\"",
                "s <> 'a\\n'",
                "s <> 'it''s'",
                "t > '2020-01-01'",
                "f < 0.1",
                "id < 1e30"
            })
    void aConstraintThatSparkMayReadOtherwiseIsRefused(String text) throws IOException {
        define(
                List.of("checkConstraints"),
                Map.of("delta.constraints.c", text),
                field("id", "long", Map.of()),
                field("s", "string", Map.of()),
                field("t", "timestamp", Map.of()),
                field("f", "float", Map.of()));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, text, () -> Loads.load(root, Action.APPEND, Row.of("id", 1L)));
        assertThat(Loads.load(root, Action.DELETE, Row.of("id", 1L)).deleted()).isZero();
    }

    @Test
    void featuresThatFirthCannotHonourAreRefusedByName() throws IOException {
        Map<String, ?> id = field("id", "long", Map.of());
        Runnable upsert = () -> Loads.load(root, Action.UPSERT, Row.of("id", 1L));
        for (String feature : List.of("somethingNew", "catalogManaged")) {
            define(List.of(feature), Map.of(), id);
            assertRefused(ErrorCode.UNSUPPORTED_FEATURE, feature, upsert::run);
        }
        define(List.of("icebergCompatV2"), Map.of("delta.universalFormat.enabledFormats", "iceberg"), id);
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "UniForm", upsert::run);
        define(List.of("appendOnly"), Map.of("delta.appendOnly", "true"), id);
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "appendOnly", upsert::run);
        define(
                List.of("generatedColumns"),
                Map.of(),
                id,
                field("g", "long", Map.of("delta.generationExpression", "id + 1")));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "generated as id + 1", upsert::run);
        define(
                List.of("allowColumnDefaults"),
                Map.of(),
                id,
                field("d", "date", Map.of("CURRENT_DEFAULT", "current_date()")));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "current_date()", upsert::run);
        define(List.of("identityColumns"), Map.of(), field("id", "long", Map.of("delta.identity.start", 1)));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "identity column", upsert::run);
        define(
                List.of("identityColumns"),
                Map.of(),
                field("id", "long", Map.of("delta.identity.start", 1, "delta.identity.allowExplicitInsert", true)));
        upsert.run();
        assertThat(KernelReader.open(root).rows()).isEqualTo(Reading.ids(1));
    }

    @Test
    void rowsOfAPartitionWithNoZoneAreNotMovedByAGuess() {
        DeltaTable table = DeltaTable.create(root, "id long, t timestamp", "t");
        table.options().zonelessPartitions(true);
        table.append(Row.of("id", 1L, "t", Instant.EPOCH), Row.of("id", 2L, "t", Instant.EPOCH));
        assertRefused(ErrorCode.AMBIGUOUS_TEXT, "no zone", () -> Loads.load(root, Action.DELETE, Row.of("id", 1L)));
        Sink sink = Loads.open(root, "partitionZone=-02:00");
        Loads.load(sink, Start.KEEP, sink.columns(), Map.of(Action.DELETE, List.of(Row.of("id", 1L))));
        assertThat(KernelReader.open(root).rows()).containsExactly(Row.of("id", 2L, "t", Instant.ofEpochSecond(7200)));
    }

    @Test
    void aRowToRemoveMustBeThereAndGoesOnce() {
        DeltaTable.create(root, "id long").append(Reading.ids(1, 1, 2));
        Loads.load(root, Action.REMOVE, Row.of("id", 1L));
        assertRefused(ErrorCode.SINK_CHANGED, "does not have", () -> Loads.load(root, Action.REMOVE, Row.of("id", 9L)));
        assertThat(KernelReader.open(root).rows()).containsExactlyInAnyOrderElementsOf(Reading.ids(1, 2));
    }

    private Protocol created(String name, String column, ColumnType type, String... settings) {
        create(Loads.open(root.resolve(name), settings), column, type);
        assertThat(KernelReader.open(root.resolve(name)).files()).isEmpty();
        return TableHead.latest(Storage.local(), Location.of(root.resolve(name)))
                .protocol();
    }

    private static void create(Sink sink, Object... namesAndTypes) {
        Loads.load(sink, Start.KEEP, Loads.define(sink, namesAndTypes), Map.of(Action.APPEND, List.of()));
    }

    private List<FileEntry> files() {
        List<FileEntry> files = new ArrayList<>();
        TableHead.latest(Storage.local(), Location.of(root)).forEachFile(files::add);
        return files;
    }

    private static Map<String, ?> field(String name, Object type, Map<String, ?> metadata) {
        return Map.of("name", name, "type", type, "nullable", true, "metadata", metadata);
    }

    private void define(List<String> features, Map<String, String> properties, Object... fields) throws IOException {
        Files.writeString(
                Files.createDirectories(root.resolve("_delta_log")).resolve("0".repeat(20) + ".json"),
                Json.write(Map.of(
                                "protocol",
                                Map.of("minReaderVersion", 1, "minWriterVersion", 7, "writerFeatures", features)))
                        + "\n"
                        + Json.write(Map.of(
                                "metaData",
                                Map.of(
                                        "id", "x",
                                        "format", Map.of("provider", "parquet", "options", Map.of()),
                                        "schemaString", Json.write(Map.of("type", "struct", "fields", List.of(fields))),
                                        "partitionColumns", List.of(),
                                        "configuration", properties))));
    }
}
