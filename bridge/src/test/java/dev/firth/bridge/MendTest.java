package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Filter;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions.StatsStyle;
import dev.firth.testkit.WriteOptions.Timestamps;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Files that Iceberg readers would misread are refused by name, and mended on request; no others are. */
class MendTest extends MirrorTestBase {
    private static final Instant NOON = Instant.parse("2024-05-01T12:00:00.250Z");
    private static final SyncOptions PYICEBERG = DEFAULTS.reader(Reader.PYICEBERG);
    private static final Map<String, String> LEGACY =
            Map.of("org.apache.spark.version", "3.5.0", "org.apache.spark.legacyDateTime", "");

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void onlyTheFaultyFileIsRewrittenAndItsVectorsStillApply(int formatVersion) {
        DeltaTable table = table("id long, t timestamp", Row.of("id", 0L, "t", NOON));
        table.options().timestamps(Timestamps.MILLIS);
        table.append(times(1, 6));
        table.deleteByVector(row -> row.getLong("id") == 2);
        refusedThenMended(table, "timestamp-unit", "Column t", DEFAULTS.formatVersion(formatVersion));
        table.deleteByVector(row -> row.getLong("id") == 4);
        table.restore(1);
        table.recomputeStats();

        SyncReport report = sync(table);

        assertHistory(report, table);
        assertThat(report.dataFiles()).isEqualTo(2);
        assertThat(read(report).where(Filter.of("t", Filter.Operator.EQ, NOON)).rows())
                .hasSize(6);
        assertThat(copies(table)).as("one copy serves every version").hasSize(1);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {"int|double", "int|decimal(12,2)", "decimal(6,2)|decimal(10,4)", "date|timestamp_ntz"})
    void wideningThatIcebergForbids(String from, String to) {
        Object value = from.equals("int")
                ? (Object) 7
                : from.equals("date") ? LocalDate.of(2020, 2, 29) : new BigDecimal("-12.34");
        DeltaTable table = table("s struct<items array<" + from + ">>", Row.of("s", Row.of("items", List.of(value))));
        table.widen("s.items.element", to);

        refusedThenMended(table, "narrow-type", "Column s.items.element", DEFAULTS);
    }

    @Test
    void listsOfPrimitivesInAMappedTable() {
        DeltaTable table = builder("tags array<string>, counts map<string, int>")
                .columnMapping("name")
                .create(Row.of("tags", List.of("a"), "counts", Map.of("a", 1)));

        refusedThenMended(table, "nested-ids", "Column tags", DEFAULTS);
    }

    @Test
    void foreignFieldIdsThatWouldSwapColumns() {
        DeltaTable table = table("a long, b long");
        table.appendAs(
                "message m { optional int64 a = 2; optional int64 b = 1; }",
                Map.of(),
                List.of(Row.of("a", 1L, "b", 2L)));

        refusedThenMended(table, "field-ids", "Column a", DEFAULTS);
    }

    @Test
    void aStructWithNoneOfItsOldFieldsKeepsItsNulls() {
        DeltaTable table = builder("id long, s struct<a int>")
                .columnMapping("name")
                .create(Row.of("id", 1L, "s", Row.of("a", 1)), Row.of("id", 2L, "s", null));
        sync(table);
        table.addColumn("s.b", "int");
        table.dropColumn("s.a");

        refusedThenMended(table, "no-known-fields", "Column s", DEFAULTS);
    }

    @Test
    void anotherSpellingOfAColumnNeedsNoRewrite() throws IOException {
        DeltaTable table = table("id long, VAL string", Row.of("id", 1L, "VAL", "x"));
        edit(table.commitFile(0), log -> log.replace("VAL", "val"));

        SyncReport report = sync(table);

        assertThat(read(report).rows()).containsExactly(Row.of("id", 1L, "val", "x"));
    }

    @Test
    void julianDatesAreRecountedAndModernOnesAreShared() {
        DeltaTable table = table("d date");
        table.options().stats(StatsStyle.COUNT_ONLY);
        table.appendAs(
                "message m { optional int32 d (DATE); }", LEGACY, List.of(Row.of("d", LocalDate.of(1582, 10, 15))));
        assertThat(sync(table).mendedFiles()).isZero();
        // The day that the Julian calendar calls 1582-10-04.
        table.appendAs(
                "message m { optional int32 d (DATE); }", LEGACY, List.of(Row.of("d", LocalDate.of(1582, 10, 14))));

        assertThat(failure(ErrorCode.NEEDS_MEND, () -> sync(table))).contains("legacy-calendar");
        SyncReport report = sync(table, MEND);
        assertThat(report.mendedFiles()).isEqualTo(1);
        assertThat(read(report).rows())
                .containsExactlyInAnyOrder(
                        Row.of("d", LocalDate.of(1582, 10, 15)), Row.of("d", LocalDate.of(1582, 10, 4)));
    }

    @Test
    void aPathThatReadersWouldCutShort() throws IOException {
        DeltaTable table = numbers(2);
        Path file = table.latest().files().get(0).path();
        Files.move(file, file.resolveSibling("a#b.parquet"));
        edit(table.commitFile(0), log -> log.replace(file.getFileName().toString(), "a%23b.parquet"));

        refusedThenMended(table, "path", "a#b.parquet", DEFAULTS);
    }

    @Test
    void aFileThatContradictsTheSchemaIsRefusedEvenWithMend() throws IOException {
        DeltaTable table = table("v string", Row.of("v", "text"));
        table.commitRaw(action(table, 0, "metaData").replace("string", "long"));

        assertThat(failure(ErrorCode.CORRUPT_FILE, () -> sync(table, MEND))).contains("wrong-type", "Column v");
    }

    @Test
    void pyIcebergsFaultsAreWarningsUntilItIsNamed() {
        DeltaTable table = builder("t timestamp, p int").partitionBy("p").create();
        table.options().timestamps(Timestamps.INT96).partitionColumnsInFiles(false);
        table.append(Row.of("t", NOON, "p", 0));
        table.append(Row.of("t", Instant.parse("9999-12-31T00:00:00Z"), "p", 1));
        table.append(Row.of("t", NOON, "p", 2));

        assertThat(String.join("\n", sync(table).warnings()))
                .contains("falsy-partition", "int96-range", "--reader pyiceberg");
        failure(ErrorCode.NEEDS_MEND, () -> sync(table, PYICEBERG));
        SyncReport two = sync(table, PYICEBERG.mend(true));
        assertThat(two.mendedFiles()).isEqualTo(2);
        assertMirrors(two, table.latest());
        assertThat(sync(table, DEFAULTS.formatVersion(3)).mendedFiles())
                .as("any INT96 in v3")
                .isEqualTo(3);
    }

    @Test
    void pyIcebergRoundsADoublePartitionValue() {
        DeltaTable table = builder("id long, p double").partitionBy("p").create();
        table.options().partitionColumnsInFiles(false);
        table.append(Row.of("id", 1L, "p", 0.1), Row.of("id", 2L, "p", 0.5));

        refusedThenMended(table, "double-partition", "Column p", PYICEBERG);
    }

    @Test
    void pyIcebergPrefersAStoredPartitionColumnToTheLog() throws IOException {
        DeltaTable table = builder("id long, p string").partitionBy("p").create();
        table.options().partitionColumnsInFiles(true);
        table.append(Row.of("id", 1L, "p", "x"), Row.of("id", 2L, "p", "y"), Row.of("id", 3L, "p", "z"));
        edit(
                table.commitFile(1),
                log -> log.replace("{\"p\":\"x\"}", "{\"p\":null}").replace("{\"p\":\"y\"}", "{\"p\":\"w\"}"));

        assertThat(sync(table).warnings()).singleElement().asString().contains("stored-partition");
        assertThat(sync(table, PYICEBERG.mend(true)).mendedFiles()).isEqualTo(2);
    }

    @Test
    void pyIcebergFindsFieldsInListsOfListsByNameAlsoAfterARename() {
        DeltaTable table = builder("grid array<array<struct<x int>>>")
                .columnMapping("name")
                .create(Row.of("grid", List.of(List.of(Row.of("x", 1)))));
        refusedThenMended(table, "nested-names", "Column grid.element.element.x", PYICEBERG);
        table.renameColumn("grid.element.element.x", "y");

        assertThat(history(sync(table))).containsExactly("0 append", "1 overwrite");
    }

    @Test
    void aNullThatPyIcebergWouldEmptyIsRefusedForItAlone() {
        DeltaTable table = table(
                "tags array<int>, byKey map<string,struct<items array<struct<x int>>>>",
                Row.of("tags", null, "byKey", Map.of("a", Row.of("items", List.of()))),
                Row.of("tags", null, "byKey", Collections.singletonMap("b", null)));
        assertMirrors(sync(table, PYICEBERG), table.latest());

        table.append(Row.of("tags", null, "byKey", Map.of("c", Row.of("items", null))));
        assertThat(failure(ErrorCode.UNSUPPORTED_SCHEMA, () -> sync(table, MEND)))
                .contains("null-collection", "Column byKey.value.items", "--reader none");
        table.overwrite(List.of(Row.of("tags", null, "byKey", null)));
        assertThat(failure(ErrorCode.UNSUPPORTED_SCHEMA, () -> sync(table, MEND.rebuild(true))))
                .contains("Column byKey holds a null");
        assertMirrors(sync(table, DEFAULTS.reader(Reader.NONE)), table.latest());
    }

    @Test
    void namesThatAvroSpellsAlikeAreMendedApart() {
        DeltaTable table = builder("a_x20b int, other int, tags array<int>")
                .columnMapping("name")
                .create(Row.of("a_x20b", 1, "other", 2, "tags", List.of(3)));
        table.renameColumn("other", "a b");

        refusedThenMended(table, "nested-ids", "Column tags", DEFAULTS);
    }

    @Test
    void stricterChecksThatFindNothingKeepTheHistory() {
        DeltaTable table = numbers(2);
        sync(table);
        table.append(ids(2, 4));

        assertThat(history(sync(table, PYICEBERG.checkFooters(true)))).containsExactly("0 append", "1 append");
    }

    @Test
    void stricterChecksTellAFaultyFileFromOneMendedForAnotherReason() {
        DeltaTable table = builder("id long, tags array<int>, p int")
                .columnMapping("name")
                .partitionBy("p")
                .create();
        table.options().partitionColumnsInFiles(false);
        table.append(Row.of("id", 1L, "tags", List.of(1), "p", 1));
        sync(table, MEND);
        table.dropColumn("tags");
        table.append(Row.of("id", 2L, "p", 0));
        sync(table);

        SyncReport report = sync(table, PYICEBERG);

        assertThat(read(report).table().newScan().planFiles())
                .filteredOn(task -> task.file().location().contains("/_iceberg/data/"))
                .extracting(task -> task.file().partition().get(0, Integer.class))
                .containsExactly(0);
    }

    @Test
    void aLargeSoundTableIsSampledAndCheckFootersReadsAll() {
        DeltaTable table = table("id long, t timestamp");
        table.options().timestamps(Timestamps.MICROS).rowsPerFile(1);
        table.append(times(0, 600));
        WatchedStore sampled = new WatchedStore();
        WatchedStore whole = new WatchedStore();

        mirror(table, sampled).sync(DEFAULTS);
        mirror(table, whole).sync(DEFAULTS.checkFooters(true));

        assertThat(sampled.count("read", "\\.parquet")).isBetween(70L, 200L);
        assertThat(whole.count("read", "\\.parquet")).isEqualTo(600);
    }

    @Test
    void oneFaultInTheSampleHasEveryFooterRead() {
        DeltaTable table = table("id long, t timestamp");
        table.options().timestamps(Timestamps.MICROS).rowsPerFile(1);
        table.append(times(0, 300));
        table.options().timestamps(Timestamps.MILLIS);
        table.append(times(300, 340));

        SyncReport report = sync(table, MEND);

        assertThat(report.mendedFiles()).isEqualTo(40);
        assertThat(report.dataFiles()).isEqualTo(340);
    }

    @Test
    void aCopyGoesWhenTheLastSnapshotThatNeedsItHasExpired() {
        DeltaTable table = table("id long, t timestamp");
        table.options().timestamps(Timestamps.MILLIS);
        table.append(times(0, 2));
        sync(table, MEND.keepSnapshots(3).grace(Duration.ZERO));
        table.options().timestamps(Timestamps.MICROS);
        table.overwrite(times(2, 3));
        table.append(times(3, 4));
        assertThat(sync(table).mendedFiles()).isZero();
        assertThat(copies(table)).hasSize(1);
        table.append(times(4, 5));

        assertHistory(sync(table), table);
        assertThat(copies(table)).isEmpty();
    }

    @Test
    void theManualListsEveryCheck() throws IOException {
        String manual = Files.readString(Path.of("..", "docs", "support.md"));

        assertThat(Check.values()).allSatisfy(check -> assertThat(manual).contains("| `" + check.label() + "` |"));
    }

    private static void refusedThenMended(DeltaTable table, String check, String subject, SyncOptions options) {
        assertThat(failure(ErrorCode.NEEDS_MEND, () -> sync(table, options))).contains("[" + check, subject, "--mend");
        assertThat(mirror(table).inspect(options).blockers())
                .anyMatch(blocker -> blocker.message().contains("[" + check));
        SyncReport report = sync(table, options.mend(true));
        assertThat(report.mendedFiles()).isEqualTo(1);
        assertMirrors(report, table.latest());
    }

    private static List<Path> copies(DeltaTable table) {
        return filesUnder(table.root().resolve("_iceberg/data"));
    }

    private static List<Row> times(long from, long to) {
        return LongStream.range(from, to)
                .mapToObj(id -> Row.of("id", id, "t", NOON))
                .toList();
    }
}
