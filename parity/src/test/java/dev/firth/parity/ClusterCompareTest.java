package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.SyncOptions;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.RandomRows;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A cluster whose tasks die and repeat reports what a single process does. {@code -Dseeds=N} tries more tables. */
class ClusterCompareTest extends CompareTestBase {
    private static final String COLUMNS = "id long, lot integer, amount double, money decimal(9,2), word string,"
            + " raw binary, instant timestamp, list array<string>, nest struct<a integer, b string>";

    private final Random random = new Random(1);

    static LongStream seeds() {
        return LongStream.range(0, Seeds.count(1, 3));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyOptionGivesTheSameReportAndDiffFile(long seed) throws IOException {
        random.setSeed(seed);
        List<Row> rows = new ArrayList<>();
        for (Row row : new RandomRows(seed).rows(COLUMNS, 200)) {
            rows.add(row.with("lot", random.nextInt(9) == 0 ? null : random.nextInt(40))
                    .with("amount", (double) random.nextInt(50)));
        }
        DeltaTable left = spread(rows);
        DeltaTable right = spread(disturbed(rows));
        sync(right);

        List<Supplier<CompareOptions>> choices = List.of(
                CompareTestBase::options,
                () -> byId().show(7),
                () -> byId().show(0).portableHash(true),
                () -> options().key("lot").checkAllKeys(true),
                () -> options().key("word", "lot").show(1000),
                () -> byId().tolerate("amount", "0.5").exclude("nest.b"),
                () -> options().only("lot", "amount").tolerate("amount", "0.5"),
                () -> options().only("amount").tolerate("amount", "1"),
                () -> byId().where("lot > 10 and amount < 40").binary(null, BinaryMode.LENGTH),
                () -> byId().recheckAfter(Duration.ZERO));
        for (Supplier<CompareOptions> choice : choices) {
            Object other = random.nextBoolean() ? right : mirrorOf(right);
            assertThat(assertSame(left, other, choice).status().exitCode()).isEqualTo(1);

            Path alone = folder.resolve("alone.csv");
            Path spread = folder.resolve("spread.csv");
            assertSame(
                    onCluster(left, other, choice.get().diffTo(Location.of(spread))),
                    compare(left, other, choice.get().diffTo(Location.of(alone))));
            assertThat(spread).hasSameBinaryContentAs(alone);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theVersionsOfARandomHistoryGiveTheSameReport(long seed) {
        RandomHistory history = RandomHistory.start(newPath(), 300 + seed);
        DeltaTable table = history.table();
        history.run(5, version -> {
            sync(table, SyncOptions.defaults().mend(true).formatVersion(3));
            assertThat(outcome(assertSame(table, mirrorOf(table), CompareTestBase::options)))
                    .isEqualTo("pass_clean 0/0/0");
            long earliest = table.readableVersions().get(0).number();
            long before = Math.max(earliest, version.number() - 1);
            assertSame(side(table).at(Long.toString(before)), table, CompareTestBase::options);
        });
    }

    @Test
    void textParquetAndEmptySidesGiveTheSameReport() throws IOException {
        DeltaTable table = tableOf("id long, word string", 1L, "a", 2L, "b", 2L, "b", null, "c");
        Path parquet;
        try (Stream<Path> files = Files.list(table.root())) {
            parquet = files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow();
        }
        for (Object other : List.of(
                parquet,
                file("a.csv", "id,word\n1,a\n2,x\n,c\n"),
                file("a.jsonl", "{\"id\": 1, \"word\": \"z\"}\n"),
                file("empty.csv", ""),
                tableOf("id long, word string"))) {
            assertSame(table, other, CompareTestBase::byId);
            assertSame(other, table, CompareTestBase::options);
        }
    }

    @Test
    void oneWarningStandsForWhatSeveralExecutorsMet() throws IOException {
        Path files = Files.createDirectories(newPath());
        for (int i = 0; i < 12; i++) {
            Files.writeString(files.resolve(i + ".csv"), "id,word\nnull,a\n");
        }

        assertThat(onCluster(tableOf("id long, word string", 1L, "a"), files, options())
                        .warnings())
                .filteredOn(warning -> warning.contains("is read as NULL"))
                .hasSize(1);
    }

    @Test
    void aStateFileIsTheSameAndServesEither() {
        for (UnaryOperator<CompareOptions> kind :
                List.<UnaryOperator<CompareOptions>>of(options -> options, options -> options.watermark("id"))) {
            DeltaTable left = spread(numbered(0, 60, "a"));
            DeltaTable right = spread(numbered(0, 60, "a"));
            Location one = Location.of(newPath());
            Location other = Location.of(newPath());
            List<String> outcomes = new ArrayList<>();
            for (int run = 0; run < 4; run++) {
                if (run > 1) {
                    left.append(numbered(100 * run, 10, "a"));
                    right.append(numbered(100 * run, 10, run == 3 ? "b" : "a"));
                }
                CompareReport alone = compare(left, right, kind.apply(byId()).state(run % 2 == 0 ? one : other));
                CompareReport spread = onCluster(left, right, kind.apply(byId()).state(run % 2 == 0 ? other : one));
                assertSame(spread, alone);
                outcomes.add(outcome(spread));
            }
            assertThat(outcomes)
                    .containsExactly("pass_clean 0/0/0", "no_new_data 0/0/0", "pass_clean 0/0/0", "fail_field 0/0/10");
        }
    }

    @Test
    void aSideThatOnlyTheDriverHasIsReadThereAndThatIsSaid() {
        DeltaTable left = spread(numbered(0, 100, "a"));
        DeltaTable right = spread(numbered(30, 100, "b"));
        CompareOptions options = byId().show(1000);
        options.pageBytes = 500;
        try (InProcessCluster cluster = new InProcessCluster(3, 1).unruly();
                Tables own = new Tables(Storage.local())) {
            Tables tables = cluster.tables();
            Side bound = Side.of(tables.bind(own.open(left.root().toString(), ReadOptions.DEFAULTS)));

            CompareReport report = Comparison.run(tables, bound, side(right), options);

            assertThat(outcome(report)).isEqualTo("fail_field 30/30/70");
            assertThat(report.differences())
                    .isEqualTo(compare(left, right, options).differences());
            assertThat(report.warnings()).singleElement().asString().startsWith("Left: The driver alone read");
        }
    }

    @Test
    void theDriverTakesPagesThoughEveryRowDiffers() throws IOException {
        String wide = "x".repeat(2000);
        DeltaTable left = table("id long, word string", numbered(0, 600, wide));
        DeltaTable right = table("id long, word string", numbered(0, 600, wide + "y"));
        Path diff = folder.resolve("diff.csv");
        CompareOptions options = byId().diffTo(Location.of(diff));
        options.pageBytes = 50_000;
        try (InProcessCluster cluster = new InProcessCluster(6, 1)) {
            assertThat(outcome(Comparison.run(cluster.tables(), side(left), side(right), options)))
                    .isEqualTo("fail_field 0/0/600");

            assertThat(Files.readAllLines(diff)).hasSize(601);
            assertThat(cluster.largestCall()).isLessThan(Files.size(diff) / 10);
        }
    }

    @Test
    void theRowsOfOneKeyComeInSeveralPages() {
        DeltaTable left = spread(numbered(0, 60, "same"));
        DeltaTable right = spread(numbered(40, 60, "same"));
        Path alone = folder.resolve("alone.csv");
        Path spread = folder.resolve("spread.csv");
        CompareOptions options = options().key("word").diffTo(Location.of(alone));
        CompareReport expected = compare(left, right, options);
        options.pageBytes = 200;
        try (InProcessCluster cluster = new InProcessCluster(1, 1).unruly()) {
            assertSame(
                    Comparison.run(cluster.tables(), side(left), side(right), options.diffTo(Location.of(spread))),
                    expected);
        }

        assertThat(outcome(expected)).isEqualTo("fail_field 40/40/0");
        assertThat(spread).hasSameBinaryContentAs(alone);
    }

    @Test
    void executorsReadTheDriversPinsThoughTheTablesMoveOn() {
        DeltaTable table = spread(numbered(0, 50, "a"));
        sync(table);
        AtomicBoolean moved = new AtomicBoolean();
        try (InProcessCluster cluster = new InProcessCluster(2, 1)) {
            cluster.beforeEachJob(() -> {
                if (!moved.getAndSet(true)) {
                    table.overwrite(numbered(0, 5, "b"));
                    sync(table);
                }
            });

            CompareReport report = Comparison.run(cluster.tables(), side(table), mirrorOf(table), byId());

            assertThat(outcome(report)).isEqualTo("pass_clean 0/0/0");
            assertThat(report.counts().right()).isEqualTo(50);
        }
    }

    @Test
    void aRefusalOnAnExecutorReachesTheUser() throws IOException {
        DeltaTable table = spread(numbered(0, 50, "a"));
        try (Stream<Path> files = Files.list(table.root())) {
            Files.delete(files.filter(file -> file.toString().endsWith(".parquet"))
                    .findFirst()
                    .orElseThrow());
        }

        assertRefused(ErrorCode.MISSING_FILE, () -> compare(table, table));
        assertRefused(ErrorCode.MISSING_FILE, () -> onCluster(table, table, byId()));
    }

    private DeltaTable spread(List<Row> rows) {
        DeltaTable table =
                DeltaTable.create(newPath(), rows.get(0).values().size() == 2 ? "id long, word string" : COLUMNS);
        table.options().rowsPerFile(20 + random.nextInt(80)).rowsPerRowGroup(5 + random.nextInt(30));
        table.append(rows);
        return table;
    }

    private static List<Row> numbered(long from, int count, String word) {
        return LongStream.range(from, from + count)
                .mapToObj(id -> Row.of("id", id, "word", word))
                .toList();
    }

    private List<Row> disturbed(List<Row> rows) {
        List<Row> changed = new ArrayList<>();
        for (Row row : rows) {
            switch (random.nextInt(12)) {
                case 0 -> changed.add(row.with("word", "other"));
                case 1 -> changed.add(row.with("amount", (Double) row.get("amount") + 0.25));
                case 2 -> changed.add(row.with("amount", 100.0).with("list", null));
                case 3 -> changed.addAll(List.of(row, row));
                case 4 -> changed.add(row.with("id", null));
                case 5 -> changed.add(row.with("id", 1000L + random.nextInt(5)));
                default -> changed.add(row);
            }
        }
        Collections.shuffle(changed, random);
        return changed;
    }

    private CompareReport assertSame(Object left, Object right, Supplier<CompareOptions> options) {
        CompareReport alone = compare(left, right, options.get());
        assertSame(onCluster(left, right, options.get()), alone);
        return alone;
    }

    /** Each executor reads the tables' metadata too. */
    private static void assertSame(CompareReport spread, CompareReport alone) {
        assertThat(spread.toString().replaceFirst("bytesRead=\\d+", ""))
                .isEqualTo(alone.toString().replaceFirst("bytesRead=\\d+", ""));
    }

    private CompareReport onCluster(Object left, Object right, CompareOptions options) {
        options.pageBytes = random.nextBoolean() ? 10_000 : 1 << 20;
        try (InProcessCluster cluster = new InProcessCluster(1 + random.nextInt(3), random.nextLong()).unruly();
                Tables tables = cluster.tables()) {
            CompareReport report = Comparison.run(tables, side(left), side(right), options);
            assertThat(cluster.attempts() > 0 || report.rowsRead() == 0).isTrue();
            return report;
        }
    }
}
