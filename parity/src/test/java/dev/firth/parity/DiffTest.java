package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.parity.CompareReport.Keys;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What is reported of a difference, and the options that shape it. */
class DiffTest extends CompareTestBase {
    private static final String COLUMNS = "id long, v string";

    @Test
    void rowsOnlyLeftOnlyRightAndChangedComeWithTheirValues() {
        CompareReport report = compare(
                tableOf(COLUMNS, 1L, "same", 9L, "old", 10L, "left"),
                tableOf(COLUMNS, 1L, "same", 9L, null, 11L, "right"),
                byId());

        assertThat(outcome(report)).isEqualTo("fail_field 1/1/1");
        assertThat(report.differences().stream().map(d -> d.kind() + " " + d.key() + " " + d.left() + " " + d.right()))
                .containsExactly(
                        "changed {id=9} {v=old} {v=null}",
                        "only_left {id=10} {id=10, v=left} null",
                        "only_right {id=11} null {id=11, v=right}");
    }

    @Test
    void valuesAreShownToTheMicrosecond() {
        String columns =
                "id long, t timestamp, w timestamp_ntz, d date, f float, b binary, m map<integer, array<boolean>>";
        DeltaTable table = tableOf(
                columns,
                1L,
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                LocalDateTime.of(2026, 1, 2, 3, 4),
                LocalDate.of(1, 1, 1),
                0.1f,
                new Bytes("00ff"),
                Map.of(7, List.of(true)));

        assertThat(Json.write(compare(table, table(columns, List.of()))
                        .differences()
                        .get(0)
                        .left()))
                .isEqualTo("{\"id\":1,\"t\":\"1969-12-31 23:59:59.999999+00:00\",\"w\":\"2026-01-02 03:04:00\","
                        + "\"d\":\"0001-01-01\",\"f\":0.1,\"b\":\"00ff\",\"m\":{\"7\":[true]}}");
    }

    @Test
    void withNoKeyTheDiffIsOfMultisets() {
        CompareReport report = compare(
                tableOf(COLUMNS, 1L, "a", 1L, "a", 1L, "a", 2L, "b"), tableOf(COLUMNS, 1L, "a", 2L, "b", 2L, "b"));

        assertThat(outcome(report)).isEqualTo("fail_count 2/1/0");
        assertThat(report.keys()).isNull();
    }

    @Test
    void anEmptySideIsADifference() {
        DeltaTable rows = tableOf(COLUMNS, 1L, "a", 2L, "b");

        assertThat(outcome(compare(rows, table(COLUMNS, List.of()), byId()))).isEqualTo("fail_count 2/0/0");
        assertThat(outcome(compare(file("empty.csv", ""), rows, byId()))).isEqualTo("fail_count 0/2/0");
        assertThat(outcome(compare(rows, file("header.csv", "id,v\n"), byId()))).isEqualTo("fail_count 2/0/0");
        assertThat(outcome(compare(rows, file("empty.json", "[]"), byId()))).isEqualTo("fail_count 2/0/0");
        assertThat(outcome(compare(table(COLUMNS, List.of()), table(COLUMNS, List.of()))))
                .isEqualTo("pass_clean 0/0/0");
        assertThat(outcome(compare(file("a.csv", ""), file("b.csv", ""), byId())))
                .isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void duplicateAndNullKeysAreReportedAlsoOnAPass() {
        DeltaTable table = tableOf(COLUMNS, 1L, "a", 1L, "b", 1L, "c", null, "d", 2L, "e");

        CompareReport report = compare(table, table, byId());

        assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(report.keys()).isEqualTo(new Keys(true, 2, 2, 1, 1));
        assertThat(report.warnings()).hasSize(4).anyMatch(text -> text.contains("duplicate keys: 2 rows"));
    }

    @Test
    void rowsArePairedOnlyWhereTheKeyLeavesNoDoubt() {
        CompareReport report = compare(
                tableOf(COLUMNS, 1L, "same", 1L, "a", 2L, "a", 2L, "b", null, "a"),
                tableOf(COLUMNS, 1L, "same", 1L, "x", 2L, "x", 2L, "y", null, "x"),
                byId());

        assertThat(outcome(report)).isEqualTo("fail_field 3/3/1");
        assertThat(report.keys()).isEqualTo(new Keys(true, 2, 2, 1, 1));
    }

    @Test
    void columnsCanBeMappedChosenAndLeftOut() {
        DeltaTable left = tableOf(
                "id long, name string, s struct<a long, b long>, loaded date", 1L, "x", Row.of("a", 1L, "b", 2L), null);
        DeltaTable right = tableOf("no long, title string, s struct<a long>", 1L, "x", Row.of("a", 1L));
        Supplier<CompareOptions> mapped =
                () -> options().key("no").map("id", "no").map("NAME", "title");

        CompareReport report = compare(left, right, mapped.get().exclude("loaded", "s.b"));

        assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(report.relaxed().skipped()).containsExactly("s.b", "loaded");
        assertThat(compare(left, right, mapped.get().only("name")).status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(compare(left, right, mapped.get()).status()).isEqualTo(Status.FAIL_SCHEMA);
    }

    @Test
    void optionsThatFitNoColumnAreRefused() {
        DeltaTable table = tableOf(COLUMNS, 1L, "a");

        for (CompareOptions options : List.of(
                options().key("typo"),
                options().exclude("typo"),
                options().exclude("v.typo"),
                options().only("typo"),
                options().map("v", "typo"),
                options().tolerate("typo", "1"),
                options().binary("typo", BinaryMode.SKIP),
                options().where("typo = 1"))) {
            assertRefused(ErrorCode.USAGE, () -> compare(table, table, options)).hasMessageContaining("typo");
        }
        for (CompareOptions options : List.of(
                byId().exclude("id"),
                byId().tolerate("id", "1"),
                options().exclude("id", "v"),
                options().tolerate("v", "1"),
                options().tolerate("id", "1ms"),
                options().binary("v", BinaryMode.SKIP),
                options().watermark("id"),
                options().atMirror(true))) {
            assertRefused(ErrorCode.USAGE, () -> compare(table, table, options));
        }
    }

    @Test
    void aFilterAppliesToBothSidesThroughTheMapping() {
        DeltaTable left = tableOf(COLUMNS, 1L, "a", 2L, "b", 3L, null);
        DeltaTable right = tableOf("id long, w string", 1L, "a", 2L, "c", 4L, "z");

        CompareReport report = compare(left, right, byId().map("v", "w").where("v < 'd'"));

        assertThat(outcome(report)).isEqualTo("fail_field 0/0/1");
        assertThat(report.counts().left()).isEqualTo(2);
        assertThat(outcome(
                        compare(left, right, byId().map("v", "w").exclude("v").where("v < 'd'"))))
                .isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void aPassWithinAToleranceSaysSo() {
        String columns = "id long, x double, t array<timestamp>";
        Instant time = Instant.parse("2026-01-01T00:00:00Z");
        DeltaTable left = tableOf(columns, 1L, 1.0, List.of(time), 2L, 100.0, null);
        DeltaTable right = tableOf(columns, 1L, 1.1, List.of(time.plusMillis(5)), 2L, 100.0, null);

        CompareReport report = compare(left, right, byId().tolerate("x", "0.1").tolerate("t", "5ms"));

        assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
        assertThat(report.counts().tolerated()).isEqualTo(1);
        assertThat(report.relaxed().tolerances()).containsEntry("x", "0.1").containsEntry("t", "5ms");
        assertThat(compare(left, right, byId().tolerate("x", "9%").tolerate("t", "5ms"))
                        .changedColumns())
                .containsOnlyKeys("x");
        assertThat(compare(left, right, byId().tolerate("x", "10%").tolerate("t", "4999us"))
                        .changedColumns())
                .containsOnlyKeys("t");
    }

    @Test
    void noToleranceReachesNullOrNaN() {
        String columns = "id long, x double";

        CompareReport report = compare(
                tableOf(columns, 1L, 0.0, 2L, 0.0, 3L, Double.MAX_VALUE),
                tableOf(columns, 1L, null, 2L, Double.NaN, 3L, Double.POSITIVE_INFINITY),
                byId().tolerate("x", "1e400"));

        assertThat(outcome(report)).isEqualTo("fail_field 0/0/3");
    }

    @Test
    void aToleranceNeedsNoKey() {
        String columns = "v string, x long";
        CompareOptions options = options().tolerate("x", "1");

        assertThat(outcome(compare(
                        tableOf(columns, "a", 10L, "a", 8L, "b", 5L),
                        tableOf(columns, "a", 9L, "a", 11L, "b", 7L),
                        options)))
                .isEqualTo("fail_field 1/1/0");
        assertThat(outcome(compare(tableOf("x long", 1L, 2L, 3L), tableOf("x long", 2L, 3L, 4L), options)))
                .isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void binaryIsComparedAsAsked() {
        String columns = "id long, b binary";
        DeltaTable left = tableOf(columns, 1L, new Bytes("616263"), 2L, new Bytes("00"));
        DeltaTable right = tableOf(columns, 1L, new Bytes("616264"), 2L, new Bytes("0000"));

        CompareReport byLength = compare(left, right, byId().binary(null, BinaryMode.LENGTH));

        assertThat(outcome(compare(left, right, byId()))).isEqualTo("fail_field 0/0/2");
        assertThat(compare(left, right, byId().binary("b", BinaryMode.HASH))
                        .differences()
                        .get(0)
                        .left())
                .containsEntry("b", "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
        assertThat(outcome(byLength)).isEqualTo("fail_field 0/0/1");
        assertThat(byLength.relaxed().byLength()).containsExactly("b");
        assertThat(compare(left, right, byId().binary(null, BinaryMode.SKIP))
                        .relaxed()
                        .skipped())
                .containsExactly("b");
    }

    @Test
    void theDiffFileHasEveryDifferenceAndAPassEmptiesIt() throws IOException {
        DeltaTable left = tableOf(COLUMNS, 1L, "a", 2L, "", 3L, "c");
        DeltaTable right = tableOf(COLUMNS, 1L, "=1+1", 2L, null);
        Path csv = folder.resolve("diff.csv");
        Path parquet = folder.resolve("diff.parquet");

        assertThat(compare(left, right, byId().show(1).diffTo(Location.of(csv))).differences())
                .hasSize(1);
        assertThat(Files.readAllLines(csv))
                .containsExactly(
                        "difference,key_id,column,left,right",
                        "changed,1,v,a,\"'=1+1\"",
                        "changed,2,v,\"\",",
                        "only_left,3,,\"{\"\"id\"\":3,\"\"v\"\":\"\"c\"\"}\",");
        compare(left, right, byId().diffTo(Location.of(parquet)));
        assertThat(compare(parquet, parquet).counts().left()).isEqualTo(3);
        compare(left, left, byId().diffTo(Location.of(csv)));
        assertThat(Files.readAllLines(csv)).hasSize(1);
    }

    @Test
    void anOutputNeverReplacesASide() throws IOException {
        Path left = file("left.csv", "id,v\n1,a\n");
        DeltaTable right = tableOf(COLUMNS, 1L, "b");

        assertRefused(ErrorCode.USAGE, () -> compare(left, right, options().diffTo(Location.of(left))));
        assertRefused(
                ErrorCode.USAGE,
                () -> compare(
                        left, right, options().diffTo(Location.of(right.root().resolve("diff.parquet")))));
        assertRefused(
                ErrorCode.USAGE,
                () -> compare(folder + "/*.csv", right, options().diffTo(Location.of(left))));
        assertThat(Files.readString(left)).isEqualTo("id,v\n1,a\n");
    }

    @Test
    void aColumnThatJsonLeavesOutIsNullAndNoMore() {
        Path json = file("rows.json", "{\"id\":1}\n{\"id\":2}\n");

        assertThat(compare(tableOf(COLUMNS, 1L, null, 2L, null), json).status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(compare(tableOf(COLUMNS, 1L, null, 2L, "b"), json).status()).isEqualTo(Status.FAIL_SCHEMA);
    }

    @Test
    void manyDifferencesAreCountedExactly() {
        List<Row> left = new ArrayList<>();
        List<Row> right = new ArrayList<>();
        for (long id = 0; id < 30_000; id++) {
            left.add(Row.of("id", id, "v", "row " + id % 100));
            right.add(Row.of("id", id + 100, "v", id % 3 == 0 ? null : "row " + id % 100));
        }

        assertThat(outcome(compare(table(COLUMNS, left), table(COLUMNS, right), byId())))
                .isEqualTo("fail_field 100/100/9967");
        CompareReport againstNothing = compare(table(COLUMNS, List.of()), table(COLUMNS, right), byId());
        assertThat(outcome(againstNothing)).isEqualTo("fail_count 0/30000/0");
        assertThat(againstNothing.differences()).hasSize(20);
    }

    @Test
    void aRunThatComparesNoRowsLeavesNoEarlierDifferences() throws IOException {
        DeltaTable table = tableOf("id long", 1L);
        sync(table);
        table.append(Row.of("id", 2L));

        for (Object other : List.of(tableOf(COLUMNS, 1L, "a"), mirrorOf(table))) {
            Path diff = file("diff.csv", "earlier");
            assertThat(compare(table, other, byId().diffTo(Location.of(diff))).counts())
                    .isNull();
            assertThat(Files.readAllLines(diff)).containsExactly("difference,key_id,column,left,right");
        }
    }

    @Test
    void rowsThatHaveNothingToPairWithAreNotTooManyForATolerance() {
        Path many = file("many.csv", "kind,price\n" + "a,1.5\n".repeat(10_002));
        Path none = file("none.csv", "kind,price\n");
        Path one = file("one.csv", "kind,price\na,1.5\n");

        assertThat(outcome(compare(many, none, options().tolerate("price", "1"))))
                .isEqualTo("fail_count 10002/0/0");
        assertThat(outcome(compare(one, many, options().tolerate("price", "1"))))
                .isEqualTo("fail_count 0/10001/0");
    }

    @Test
    void aMapOfSkippedBinaryIsReportedAsSkippedWhole() {
        String columns = "id long, m map<string,binary>, a array<array<binary>>";
        DeltaTable table = tableOf(columns, 1L, null, null);

        assertThat(compare(table, table, byId().binary(null, BinaryMode.SKIP))
                        .relaxed()
                        .skipped())
                .containsExactly("m", "a");
    }

    @Test
    void aFloatThatIsSpelledLikeTheDoubleShowsItsFurtherDigits() {
        CompareReport report =
                compare(tableOf("id long, v float", 1L, 0.1f), tableOf("id long, v double", 1L, 0.1), byId());

        assertThat(report.differences().get(0).left()).hasToString("{v=0.10000000149011612}");
        assertThat(report.differences().get(0).right()).hasToString("{v=0.1}");
    }

    @Test
    void rowsOfOneKeyArePairedUpToTheEdgeOfATolerance() {
        StringBuilder left = new StringBuilder("price\n");
        StringBuilder right = new StringBuilder("price\n");
        for (int i = 1; i <= 4000; i++) {
            left.append(i).append(".1\n");
            right.append(i).append(i % 2 == 0 ? ".4\n" : ".41\n");
        }
        Path one = file("one.csv", left.toString());
        Path other = file("other.csv", right.toString());

        assertThat(outcome(compare(one, other, options().tolerate("price", "0.3"))))
                .isEqualTo("fail_field 2000/2000/0");
        assertThat(outcome(compare(
                        tableOf("n long", 1L, 50L),
                        tableOf("n long", 2L, 100L),
                        options().tolerate("n", "50%"))))
                .isEqualTo("pass_clean 0/0/0");
    }

    @Test
    void theSorterSpillsAndMergesAtSeveralLevels() {
        Random random = new Random(3);
        List<byte[]> records = new ArrayList<>();
        List<byte[]> sorted = new ArrayList<>();
        try (Sorter sorter = new Sorter(300)) {
            for (int i = 0; i < 3000; i++) {
                byte[] record = new byte[random.nextInt(4)];
                random.nextBytes(record);
                records.add(record);
                sorter.add(record);
            }
            for (Sorter.Cursor cursor = sorter.sorted(); cursor.peek() != null; cursor.advance()) {
                sorted.add(cursor.peek());
            }
        }

        records.sort(Arrays::compareUnsigned);
        assertThat(sorted).containsExactlyElementsOf(records);
    }
}
