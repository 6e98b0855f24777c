package dev.firth.copy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Connection;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A copy on a cluster whose tasks die and repeat is that of one process. {@code -DfirstSeed} gives other mishaps. */
class ClusterCopyTest {
    private static final long SEED = Long.getLong("firstSeed", 1);
    private static final String ORDERS = "id long, region string, price decimal(9,2)";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg", "parquet", "csv", "json"})
    void appendsAndOverwrites(String format) {
        DeltaTable source = orders("source", 0, 60, "eu");
        source.deleteByVector(row -> row.getLong("id") % 7 == 0);
        TwoWays sink = sink(format);

        sink.copy(source.root(), "partition-by region", "map price=total", "add batch=one", "verify");
        assertThat(sink.report.rowsWritten()).isEqualTo(source.latest().rows().size());
        assertThat(sink.report.proof().warnings()).noneMatch(warning -> warning.contains("driver"));
        sink.copy(source.root(), "mode append", "where id < 25", "map price=total", "add batch=two", "verify");
        assertThat(sink.report.proof().warnings().stream().anyMatch(warning -> warning.contains("driver")))
                .as("the driver works out what files should hold after an append")
                .isEqualTo(!format.matches("delta|iceberg"));
        sink.copy(source.root(), "mode recreate", "at 2", "columns id,price=the price", "verify");
        sink.copy(source.root(), "mode overwrite", "where id < 0", "columns id,price=the price");

        assertThat(sink.mishaps).isPositive();
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg"})
    void everyTypeArrives(String format) {
        String columns = "id long, flag boolean, single float, huge decimal(38,10), words string, bytes binary,"
                + " day date, moment timestamp, clock timestamp_ntz, tags array<string>, counts map<string,integer>,"
                + " who struct<name: string, born: date>";
        DeltaTable source = DeltaTable.create(folder.resolve("source"), columns);
        List<Row> rows = new RandomRows(7).rows(columns, 40);
        source.append(rows.subList(0, 20));
        source.append(rows.subList(20, 40));
        TwoWays sink = sink(format);

        sink.copy(source.root(), format.equals("delta") ? "partition-by flag" : "partition-by flag,truncate(2,bytes)");
        // Iceberg as a source, and every type through a shuffle.
        TwoWays again = new TwoWays(folder.resolve("again"), format, SEED);
        again.copy(sink.spread, "where id < 0");
        again.copy(sink.spread, "mode upsert", "key id", "verify");

        assertThat(again.rows(again.spread)).hasSize(40).isEqualTo(sink.rows(sink.alone));
    }

    @ParameterizedTest
    @CsvSource({
        "delta, property.delta.enableChangeDataFeed=true",
        "delta, property.delta.enableDeletionVectors=true",
        "delta, property.delta.enableRowTracking=true",
        "iceberg, format-version=2",
        "iceberg, property.write.merge.mode=merge-on-read",
        "iceberg, format-version=3"
    })
    void rowsGoByTheirKeys(String format, String setting) {
        TwoWays sink = sink(format);
        Path later = orders("later", 45, 75, "us").root();

        sink.copy(orders("first", 0, 60, "eu").root(), "mode upsert", "key id", "write " + setting);
        sink.copy(later, "mode upsert", "key id", "columns id,region", "delete-where id = 50 OR id = 70", "verify");
        assertThat(List.of(
                        sink.report.loaded().inserted(),
                        sink.report.loaded().updated(),
                        sink.report.loaded().deleted()))
                .containsExactly(14L, 14L, 1L);
        if (setting.contains("Feed")) {
            assertThat(changes(sink.spread)).hasSize(14 + 2 * 14 + 1 + 60).isEqualTo(changes(sink.alone));
        } else if (setting.contains("RowTracking") || setting.endsWith("3")) {
            assertThat(rowIds(format, sink.spread, 1))
                    .containsAllEntriesOf(rowIds(format, sink.spread, 0).entrySet().stream()
                            .filter(row -> row.getKey() != 50)
                            .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
        } else {
            sink.copy(later, "mode " + (setting.endsWith("2") ? "update" : "insert"), "key id");
            sink.copy(later, "mode delete", "key id", "where id > 55");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg"})
    void twoRowsWithOneKeyAreRefusedWithTheirLines(String format) throws IOException {
        Path source = csv("source", 4, id -> (id == 33 ? 2 : id) + ",eu,1.50");
        TwoWays sink = sink(format);

        assertThat(sink.refused(source, "mode upsert", "key id"))
                .contains("DUPLICATE_KEY", "0.csv, line 4", "3.csv, line 5");
        sink.copy(source, "where id > 2");
        assertThat(sink.refused(source, "mode upsert", "key id")).contains("DUPLICATE_KEY");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg", "csv"})
    void theFirstBadRowStopsItOrAllAreSetAside(String format) throws IOException {
        Path source = csv("source", 6, id -> id + ",eu," + (id % 9 != 8 || id < 10 ? "1.50" : id < 40 ? "1.505" : "x"));
        TwoWays sink = sink(format);
        String cast = "cast price=decimal(5,2)";

        assertThat(sink.refused(source, cast)).contains("1.csv, line 9", "1.505");
        sink.copy(source, cast, "add-path file", "rejects SINK.jsonl", "verify");

        assertThat(sink.report.rowsRejected()).isEqualTo(5);
        assertThat(Files.readAllLines(Path.of(sink.spread + ".jsonl")))
                .containsExactlyInAnyOrderElementsOf(Files.readAllLines(Path.of(sink.alone + ".jsonl")));
        List<String> before = sink.rows(sink.spread);
        try (InProcessCluster cluster = new InProcessCluster(1, SEED)) {
            for (String most : List.of("max-rejects 0", "max-rejects 4")) {
                CopyOptions options = TwoWays.options(sink.spread, cast, "mode recreate", most);
                assertThatThrownBy(() -> Copy.run(cluster.tables(), source.toString(), sink.spread.toString(), options))
                        .isInstanceOf(FirthException.class)
                        .hasMessageContaining(".csv, line");
            }
        }
        assertThat(sink.rows(sink.spread)).isEqualTo(before);
    }

    @Test
    void badRowsThatAreTooManyToSendAreFoundByTheDriver() throws IOException {
        // With 4,000 tasks, each has room for less than this.
        String wide = "x".repeat(40_000);
        Path source = csv("source", 1, id -> id + "," + (id == 3 ? wide : "eu") + "," + (id % 3 == 0 ? "x" : "1"));
        Path rejects = folder.resolve("rejects.jsonl");
        try (InProcessCluster cluster = new InProcessCluster(1000, SEED)) {
            CopyReport report = Copy.run(
                    cluster.tables(),
                    source.toString(),
                    "csv:" + folder.resolve("sink"),
                    new CopyOptions().cast("price", "int").rejectTo(rejects.toString()));

            assertThat(List.of(report.rowsRead(), report.rowsRejected(), report.rowsWritten()))
                    .containsExactly(10L, 4L, 6L);
            assertThat(Files.readAllLines(rejects)).hasSize(4).anyMatch(line -> line.contains(wide));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg", "json"})
    void driftIsRefusedOrFollowed(String format) throws IOException {
        TwoWays sink = sink(format);
        Path source = csv("source", 3, id -> id + ",eu,1.50");
        sink.copy(source, "exclude price");

        assertThat(sink.refused(source, "mode append")).startsWith("SCHEMA_DRIFT");
        sink.copy(source, "mode append", "allow-drift", "verify");

        assertThat(sink.rows(sink.spread)).hasSize(60);
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg"})
    void theCursorIsCommittedWithTheRows(String format) {
        DeltaTable source = orders("source", 0, 30, "eu");
        TwoWays sink = sink(format);
        String[] flags = {"incremental", "key id", "verify"};

        sink.copy(source.root(), flags);
        source.append(rows(30, 40, "us"));
        source.append(rows(40, 50, "us"));
        sink.copy(source.root(), flags);
        assertThat(sink.report.rowsRead()).isEqualTo(20);
        sink.copy(source.root(), "incremental", "key id");
        assertThat(sink.report.outcome()).isEqualTo(CopyReport.Outcome.NO_NEW_DATA);
        source.update(row -> row.getLong("id") == 5, row -> row.with("region", "moved"));
        sink.copyOnDriver("the old and new rows of changes are matched in one place", source.root(), flags);
    }

    @Test
    void newFilesAndAppendedSnapshotsAreFollowed() throws IOException {
        Path landing = csv("landing", 2, id -> id + ",eu,1.50");
        TwoWays table = sink("iceberg");
        TwoWays log = sink("csv");
        for (int round = 0; round < 2; round++) {
            table.copy(landing, "incremental");
            log.copy(table.spread, "incremental", "mode append", "system-columns", "verify");
            Files.writeString(landing.resolve("late" + round + ".csv"), "id,region,price\n99,us,2.00\n");
        }

        assertThat(log.report.rowsRead()).isEqualTo(1);
        assertThat(log.rows(log.spread)).hasSize(21);
    }

    @Test
    void manyTextFilesAreSurveyedByExecutors() throws IOException {
        Path source = csv("source", 70, id -> id + ",eu," + (id == 650 ? "1.2345" : "1.5"));
        Files.writeString(source.resolve("extra.csv"), "id;day\n700;13/01/2024\n");
        TwoWays sink = sink("delta");

        sink.copy(source, "verify");
        assertThat(sink.rows(sink.spread)).hasSize(701).anyMatch(row -> row.contains("1.2345"));
        Files.writeString(source.resolve("40.csv"), "id,region,price\n1,\"eu,1\n");
        assertThat(sink.refused(source, "mode overwrite")).contains("40.csv, line 2");
    }

    @Test
    void aTreeTableIsLoadedFromEitherSide() {
        Path source = orders("source", 0, 40, "eu").root();
        Path tree = folder.resolve("tree");
        try (InProcessCluster cluster = new InProcessCluster(1, SEED).unruly()) {
            Tables tables = cluster.tables();
            Copy.run(
                    tables,
                    source.toString(),
                    "delta:" + tree,
                    TwoWays.options(tree, "write tree=native", "where id < 30"));
            CopyReport report = Copy.run(
                    tables,
                    source.toString(),
                    "iceberg:" + tree,
                    TwoWays.options(tree, "mode upsert", "key id", "where id > 19"));

            assertThat(report.loaded().updated()).isEqualTo(10);
            assertThat(report.warnings()).isEmpty();
        }
        TwoWays back = sink("delta");
        back.copy(tree);
        assertThat(KernelReader.open(back.alone).rows()).containsExactlyInAnyOrderElementsOf(rows(0, 40, "eu"));
    }

    @Test
    void whatNeedsOneWriterRunsOnTheDriverAndSaysSo() {
        Path source = orders("source", 0, 30, "eu").root();

        sink("delta").copyOnDriver("--merge-files takes one writer", source, "merge-files", "verify");
        sink("json").copyOnDriver("one text file keeps the order of its rows", source, "merge-files");
        sink("iceberg").copyOnDriver("a watermark is followed by one reader", source, "incremental", "watermark id");
        Connection database = PostgresServer.shared().newDatabase().connection();
        try (InProcessCluster cluster = new InProcessCluster(1, SEED);
                Tables tables =
                        new Tables(Storage.local(), name -> database).on(cluster, InProcessCluster.LocalSite::new)) {
            List<List<String>> ends = List.of(
                    List.of(source.toString(), "conn:db/public.orders", "a database takes its rows in one transaction"),
                    List.of(
                            "conn:db/public.orders",
                            "delta:" + folder.resolve("back"),
                            "executors cannot read a database"),
                    List.of(source.toString(), folder.resolve("one.parquet").toString(), "the sink is one file"));
            for (List<String> copy : ends) {
                CopyReport report = Copy.run(tables, copy.get(0), copy.get(1), new CopyOptions().verify(true));

                assertThat(report.warnings()).anyMatch(warning -> warning.startsWith(TwoWays.ON_DRIVER + copy.get(2)));
                assertThat(List.of(report.rowsWritten(), (long) report.exitCode()))
                        .containsExactly(30L, 0L);
            }
        }
    }

    @Test
    void executorsReachBothEndsThroughAConnection() throws IOException {
        csv("source", 65, id -> id + ",eu,1.50");
        Connection lake = new Connection("lake", "storage", Map.of("root", new Secret(folder.toString())));
        try (InProcessCluster cluster = new InProcessCluster(1, SEED);
                Tables tables =
                        new Tables(Storage.local(), name -> lake).on(cluster, InProcessCluster.LocalSite::new)) {
            CopyReport report = Copy.run(tables, "conn:lake/source", "delta:conn:lake/sink", new CopyOptions());

            assertThat(report.warnings()).isEmpty();
            assertThat(cluster.attempts())
                    .as("two waves survey, and four tasks write")
                    .isEqualTo(4 + 1 + 4);
        }
        assertThat(KernelReader.open(folder.resolve("sink")).rows()).hasSize(650);
    }

    @Test
    void aRivalThatChangesTheRowsMeanwhileWins() {
        Path source = orders("source", 0, 30, "eu").root();
        DeltaTable sink = orders("sink", 0, 10, "us");
        try (InProcessCluster cluster =
                new InProcessCluster(1, SEED).beforeEachJob(() -> sink.append(rows(20, 21, "us")))) {
            CopyOptions upsert = new CopyOptions().mode(Mode.UPSERT).key("id");

            assertThatThrownBy(() -> Copy.run(
                            cluster.tables(), source.toString(), sink.root().toString(), upsert))
                    .isInstanceOfSatisfying(
                            FirthException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SINK_CHANGED));
        }
        assertThat(KernelReader.open(sink.root()).rows())
                .containsExactlyInAnyOrderElementsOf(sink.latest().rows());
        assertThat(TwoWays.files(sink.root(), "part-[-0-9a-f]{36}\\.parquet")).isEmpty();
    }

    @Test
    void theDraftOfAKilledUploadDoesNotStandInTheWayOfANewTable() throws IOException {
        TwoWays sink = sink("delta");
        Path draft = Files.createDirectories(sink.alone).resolve("part-" + new UUID(1, 2) + ".parquet.5eed.tmp");
        Files.createFile(draft);

        CopyReport report = Copy.run(
                new Tables(Storage.local()),
                orders("source", 0, 3, "eu").root().toString(),
                "delta:" + sink.alone,
                new CopyOptions());

        assertThat(report.rowsWritten()).isEqualTo(3);
    }

    private TwoWays sink(String format) {
        return new TwoWays(folder, format, SEED);
    }

    /** In files of 15 rows. */
    private DeltaTable orders(String name, int from, int to, String region) {
        DeltaTable table = DeltaTable.create(folder.resolve(name), ORDERS);
        for (int first = from; first < to; first += 15) {
            table.append(rows(first, Math.min(to, first + 15), region));
        }
        return table;
    }

    private static List<Row> rows(int from, int to, String region) {
        return IntStream.range(from, to)
                .mapToObj(id ->
                        Row.of("id", (long) id, "region", region + id % 2, "price", BigDecimal.valueOf(id * 101L, 2)))
                .toList();
    }

    /** A folder of files with ten rows each. */
    private Path csv(String name, int files, IntFunction<String> line) throws IOException {
        Path source = Files.createDirectories(folder.resolve(name));
        for (int file = 0; file < files; file++) {
            List<String> lines = new ArrayList<>(List.of("id,region,price"));
            IntStream.range(10 * file, 10 * file + 10).mapToObj(line).forEach(lines::add);
            Files.write(source.resolve(file + ".csv"), lines);
        }
        return source;
    }

    /** Every change since the table's first version, by its feed, and the rows of that version. */
    private List<String> changes(Path table) {
        Path log = Path.of(table + "-changes");
        for (String at : List.of("at 0", "at 1")) {
            Copy.run(
                    new Tables(Storage.local()),
                    table.toString(),
                    "json:" + log,
                    TwoWays.options(
                            log, at, "incremental", "changes all", "system-columns", "exclude _commit_timestamp"));
        }
        return sink("json").rows(log);
    }

    /** By the rows' keys, after the first commit or the second. */
    private static Map<Long, Object> rowIds(String format, Path table, int commit) {
        List<Row> rows = format.equals("delta")
                ? KernelReader.open(table, commit).rowsWithLineage()
                : IcebergReader.open(table.resolve("metadata/v" + (commit + 1) + ".metadata.json")
                                .toString())
                        .rowsWithLineage();
        return rows.stream().collect(Collectors.toMap(row -> row.getLong("id"), row -> row.get(Row.ROW_ID)));
    }
}
