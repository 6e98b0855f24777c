package dev.firth.query;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TablesTest {
    private final Lake lake = new Lake();

    @TempDir
    Path root;

    @Test
    void namesHaveAnyNumberOfParts() {
        lake.mirror("db.a.b.order", table("one", 1, 2));
        lake.mirror("db.c.order", table("two", 2, 3));
        lake.plain("t", "db.c.order");
        assertThat(
                        lake.text(
                                "select db.a.b.order.id, c.order.id from db.a.b.order join db.c.order on b.order.id + 1 = db.c.order.id order by 1"))
                .isEqualTo("1,2;2,3");
        assertThat(lake.text("select DB.A.B.ORDER.* from db.a.b.order where \"order\".id = 2"))
                .isEqualTo("2");
        assertThat(lake.text("select count(*) from t x, T y where x.id = 2")).isEqualTo("2");
        assertThat(lake.asked).containsExactly("t");
        assertThat(lake.text("with t as (select id * 10 id from t) select sum(id) from t"))
                .isEqualTo("50");
        assertThat(lake.refusal("select db.c.order.nope from db.a.b.order, db.c.order")
                        .fields()
                        .toString())
                .contains("nope")
                .doesNotContain("firth");
    }

    @Test
    void travelsByVersionAndByTime() {
        DeltaTable table = table("t", 1);
        table.append(ids(2));
        table.deleteByVector(row -> row.getLong("id") == 1);
        for (int version = 0; version <= 3; version++) {
            table.setFileTime(version, Instant.parse("2020-01-0" + (version + 1) + "T00:00:00Z"));
        }
        lake.mirror("t", table);
        Map.of(
                        "t at(version => 1)", "1",
                        "t AT(VERSION => 1 + 1) as x", "3",
                        "t x before(version => 3)", "3",
                        "t as x at(version => 0)", "null",
                        "t at(timestamp => '2020-01-03')", "3",
                        "t before(timestamp => '2020-01-03'::timestamp_ntz)", "1",
                        "t at(timestamp => '2020-01-03 00:30:00 +0100')", "1",
                        "t at(offset => -60)", "2",
                        "t at(snapshot => 'main')", "2",
                        "(select * from t at(version => 2) minus select * from t)", "1")
                .forEach((from, sum) -> assertThat(lake.text("select sum(id) from " + from))
                        .as(from)
                        .isEqualTo(sum));
        for (String gone : List.of(
                "at(version => 4)",
                "before(version => 4)",
                "before(version => 0)",
                "at(timestamp => '2019-12-31')",
                "at(offset => 600)",
                "at(snapshot => 7)")) {
            assertThat(lake.refusal("select * from t " + gone).code()).as(gone).isEqualTo(ErrorCode.PIN_UNAVAILABLE);
        }
        for (String bad : List.of(
                "version => null",
                "version => 1.5",
                "version => -1",
                "statement => 'x'",
                "timestamp => 'soon'",
                "version => id")) {
            assertThat(lake.refusal("select * from t at(" + bad + ")").code())
                    .as(bad)
                    .isEqualTo(ErrorCode.QUERY_REFUSED);
        }
    }

    @Test
    void commitsThatStateTheirTimeAreFoundByIt() {
        DeltaTable table =
                DeltaTable.builder(root, "id long").inCommitTimestamps().create();
        LongStream.of(1, 2, 4).forEach(id -> table.append(ids(id)));
        LongStream.range(0, 4).forEach(version -> table.setFileTime(version, Instant.EPOCH));
        lake.mirror("t", table);
        assertThat(lake.text("select sum(id) from t at(timestamp => '" + table.timeOf(2) + "')"))
                .isEqualTo("3");
        assertThat(lake.text("select sum(id) from t before(timestamp => '" + table.timeOf(2) + "')"))
                .isEqualTo("1");
        assertThat(lake.refusal("select * from t before(timestamp => '" + table.timeOf(0) + "')")
                        .code())
                .isEqualTo(ErrorCode.PIN_UNAVAILABLE);
    }

    @Test
    void anIcebergTableTravelsThroughItsSnapshots() {
        DeltaTable table = table("t", 1);
        lake.mirror("m", table);
        table.append(ids(2));
        lake.mirror("m", table);
        lake.plain("t", "m");
        Location file = lake.tables.get("t").metadata();
        long current = TableRoot.parse(file, Storage.local().read(file))
                .currentSnapshot()
                .snapshotId();
        assertThat(lake.text("select sum(id) from t at(version => " + current + ")"))
                .isEqualTo("3");
        assertThat(lake.text("select sum(id) from t before(snapshot => " + current + ")"))
                .isEqualTo("1");
        assertThat(lake.text("select sum(id) from t at(offset => 0) where id > 1"))
                .isEqualTo("2");
        assertThat(lake.refusal("select * from t at(timestamp => '1999-01-01')").code())
                .isEqualTo(ErrorCode.PIN_UNAVAILABLE);

        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();
        assertThat(lake.text("select sum(id) from m at(version => 1)")).isEqualTo("1");
        assertThat(lake.refusal("select * from m at(version => 0)").code()).isEqualTo(ErrorCode.PIN_UNAVAILABLE);
    }

    @Test
    void aFilterSkipsFilesAndKeepsItsMeaning() {
        DeltaTable table = DeltaTable.create(root, "id long, day date, name string, time timestamp", "day");
        for (int i = 1; i <= 4; i++) {
            table.append(Row.of(
                    "id",
                    (long) i,
                    "day",
                    LocalDate.of(2024, 1, i),
                    "name",
                    "0" + i,
                    "time",
                    Instant.parse("2024-01-01T00:00:0" + i + "Z")));
        }
        lake.mirror("t", table);
        Map.of(
                        "id = 2",
                        1,
                        "id in (1, 4) and id + 0 > 0",
                        2,
                        "t.id between 2 and 3",
                        2,
                        "day >= '2024-01-04' or day = '2024-01-01'",
                        2,
                        "name = '01'",
                        1,
                        "day < date '2024-01-02'",
                        1,
                        "time > '2024-01-01 00:00:03.5'",
                        1)
                .forEach((filter, files) -> {
                    assertThat(lake.text("select count(name) from t where " + filter))
                            .as(filter)
                            .isEqualTo(files.toString());
                    assertThat(lake.dataFiles).as(filter).hasSize(files);
                });
        assertThat(lake.text("select id from t where name = 2 or id < 1.5 order by 1"))
                .isEqualTo("1;2");
        assertThat(lake.text("select count(*) from t where not id = 2")).isEqualTo("3");
        assertThat(lake.text("select count(*) from t x(name, d, id) where id = '02' and name = 2"))
                .isEqualTo("1");
        assertThat(lake.text("select b.id from t a left join t b on a.id + 1 = b.id where a.id = 1"))
                .isEqualTo("2");
    }

    @Test
    void aLimitReadsLittleOfALargeTable() {
        DeltaTable table = DeltaTable.create(root, "id long");
        int files = 10 * Runtime.getRuntime().availableProcessors() + 20;
        LongStream.range(0, files).forEach(id -> table.append(ids(id)));
        lake.mirror("t", table);
        assertThat(lake.run("select * from t limit 2").values()).hasSize(2);
        assertThat(lake.dataFiles).hasSizeLessThan(files);
        assertThat(lake.text("select count(*), count(distinct id) from t")).isEqualTo(files + "," + files);
    }

    @Test
    void aPlanComesFromTheOverlayAndIsExplained() {
        DeltaTable table = table("t", 1);
        lake.mirror("t", table);
        long first = table.latest().number();
        table.append(ids(2));
        table.append(ids(3));
        lake.mirror("t", table);
        long snapshot = lake.tables.get("t").state().currentSnapshot().parentId();
        Map<String, String> sums =
                Map.of("", "6", " at(snapshot => " + snapshot + ")", "3", " at(version => " + first + ")", "1");
        lake.text("select sum(id) from t");
        assertThat(lake.manifestRequests).hasPositiveValue();
        sums.forEach((state, sum) -> {
            lake.text("select sum(id) from t" + state);
            assertThat(lake.text("select sum(id) from t" + state + " where id > 0"))
                    .isEqualTo(sum);
            assertThat(lake.manifestRequests).as(state).hasValue(0);
        });

        String query = "select * from t a join t at(version => " + first + ") b on a.id = b.id where a.id >= 2";
        Rows plan = lake.run("explain " + query);
        assertThat(plan.values().stream().map(row -> row.subList(0, 7).toString()))
                .containsExactly(
                        "[GlobalStats, null, null, null, 4, 3, 1]",
                        "[TableScan, t, a, \"id\" >= 2, 3, 2, 1]",
                        "[TableScan, t, b, null, 1, 1, 0]");
        assertThat(lake.dataFiles).isEmpty();
        lake.run("select sum(id) from t where id >= 2");
        assertThat(plan.values().get(1).get(7))
                .isEqualTo(lake.dataFiles.stream()
                        .mapToLong(
                                file -> Location.parse(file).toPath().toFile().length())
                        .sum());
        assertThat(lake.refusal("explain select nope from t").code()).isEqualTo(ErrorCode.QUERY_REFUSED);
        assertThat(lake.refusal("explain analyze select 1").code()).isEqualTo(ErrorCode.SYNTAX_ERROR);

        // A join's own condition skips files of its right side, unless all of that side's rows are kept.
        assertThat(lake.text("select count(t.id) from range(2) left join t on t.id = 2"))
                .isEqualTo("2");
        assertThat(lake.dataFiles).hasSize(1);
        assertThat(lake.text("select count(t.id) from range(1) right join t on t.id = 2"))
                .isEqualTo("3");
    }

    @Test
    void aChainOfDivisionsStaysSmall() {
        assertThat(lake.text(
                        "select 1024" + " / 1".repeat(60) + " / 2, " + "7 % (".repeat(40) + "9" + " + 8)".repeat(40)))
                .isEqualTo("512.0,7");
    }

    @Test
    void aFailedReadIsTheQuerysError() throws IOException {
        lake.mirror("t", table("t", 1));
        assertThat(lake.text("select id from t")).isEqualTo("1");
        Files.delete(Location.parse(lake.dataFiles.iterator().next()).toPath());
        assertThat(lake.refusal("select id from t").code()).isEqualTo(ErrorCode.MISSING_FILE);
        Scope.Table table = lake.tables.get("t");
        lake.tables.put(
                "t",
                new Scope.Table(
                        Storage.confine(Storage.local(), table.metadata().parent()),
                        table.metadata(),
                        null,
                        table.state(),
                        table.overlay()));
        assertThat(lake.refusal("select id from t").code()).isEqualTo(ErrorCode.OUTSIDE_ROOT);
    }

    private DeltaTable table(String folder, long... ids) {
        DeltaTable table = DeltaTable.create(root.resolve(folder), "id long");
        table.append(ids(ids));
        return table;
    }

    private static List<Row> ids(long... ids) {
        return LongStream.of(ids).mapToObj(id -> Row.of("id", id)).toList();
    }
}
