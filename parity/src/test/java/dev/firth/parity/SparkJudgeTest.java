package dev.firth.parity;

import static dev.firth.parity.PushdownContract.assertSameAsLocal;
import static dev.firth.parity.PushdownContract.whole;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Latest;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.ScriptedDatabricks;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Firth's SQL for Databricks on Apache Spark with Delta. Each statement is slow there, so each does a lot. */
@Tag("engines")
class SparkJudgeTest {
    private static final Set<String> DECLINED =
            Set.of("bigint that no double is", "text against JSON", "text that is no JSON");

    @TempDir
    static Path folder;

    private static SparkProcess spark;
    private static Database database;

    @BeforeAll
    static void start() throws IOException {
        assumeTrue(Files.exists(SparkProcess.CLASS_PATH), ".ci/install-spark has not run");
        spark = new SparkProcess(folder);
        database = ScriptedDatabricks.database(folder, login -> spark::run);
        // Starting takes longer than a connection may.
        spark.run("SELECT 1");
    }

    @AfterAll
    static void stop() throws InterruptedException {
        if (spark != null) {
            spark.close();
        }
    }

    @Test
    void sparkWritesEachVectorInEitherModeAndAnyZone() {
        List<ProofVector> vectors = ProofVector.all()
                .filter(vector -> vector.sql("databricks") != null)
                .toList();
        try (Source source = database.query(IntStream.range(0, vectors.size())
                .mapToObj(i -> vectors.get(i).sql("databricks") + " AS c" + i)
                .collect(Collectors.joining(", ", "SELECT ", "")))) {
            spark.run("SET TIME ZONE 'Pacific/Chatham'");
            Object[] row = Database.rows(source).get(0);
            List<Column> columns = new ArrayList<>();
            List<Cell> cells = new ArrayList<>();
            StringBuilder expected = new StringBuilder();
            for (int i = 0; i < row.length; i++) {
                ProofVector vector = vectors.get(i);
                Column column = source.columns().get(i);
                List<Cell> cell = List.of(vector.cell(column.type()));
                assertThat(new String(Encoder.row(cell, row[i]), UTF_8))
                        .as("%s as read", vector)
                        .isEqualTo(vector.get("text"));
                if (DECLINED.contains(vector.toString()) || column.type().kind() == Kind.VARIANT) {
                    assertThat(Pushdown.of(source, new Projection(List.of(column), cell, List.of(), null)))
                            .isInstanceOf(Pushdown.Declined.class);
                } else {
                    columns.add(column);
                    cells.addAll(cell);
                    expected.append(vector.get("text"));
                }
            }
            for (boolean ansi : List.of(false, true)) {
                spark.run("SET spark.sql.ansi.enabled = " + ansi);
                Pushdown pushdown = Pushdown.of(source, new Projection(columns, cells, List.of(), null));
                assertThat(pushdown).isInstanceOf(Pushdown.Taken.class);
                BitSet all = new BitSet();
                all.set(0, Buckets.COUNT);
                List<String> texts = new ArrayList<>();
                ((Pushdown.Taken) pushdown).prover().forEachRow(all, text -> texts.add(new String(text, UTF_8)));
                assertThat(texts).containsExactly(expected.toString());
            }
        }
    }

    @Test
    void hardValuesGiveTheLocalProof() {
        try (Source source = database.query("""
                SELECT collate(CASE WHEN id % 2 = 0 THEN 'a' ELSE 'A' END, 'UTF8_LCASE') AS k,
                CAST(unhex(hex(xxhash64(id))) AS string) AS broken, repeat('é', CAST(id % 99 AS int)) AS long,
                power(2, id - 1075) AS d, power(2, id - 1075) * -0.9999999999999999d AS below,
                CAST(xxhash64(id) AS decimal(20,0)) * 0.0000000001 AS n,
                CAST(date_add(DATE '2024-09-29', 0) AS timestamp_ntz) + make_dt_interval(0, 0, CAST(id AS int), 0.000001) AS wall,
                timestamp_micros(xxhash64(id)) AS far,
                map(id, named_struct('a.b', array(CAST(id / 7 AS float), NULL), 'c d', map(DATE '2000-01-01', X'00')),
                    -id - 1, NULL) AS tree
                FROM range(2099)""")) {
            spark.run("SET TIME ZONE 'Pacific/Chatham'");
            assertThat(assertSameAsLocal(source, whole(source, List.of(0))).rows())
                    .isEqualTo(2099);
        }
    }

    @Test
    void conditionsMeanWhatTheyDoInFirth() {
        try (Source source = database.query("""
                SELECT id, collate(s, 'UTF8_LCASE') AS s, d, n, ts FROM VALUES
                (1, 'a', double('NaN'), 1.50, TIMESTAMP '2024-01-01 00:00:00.000001Z'),
                (2, 'A', double('-0.0'), -0.01, TIMESTAMP '2024-01-01 05:45:00.000002+05:45'),
                (3, '😀', double('inf'), NULL, NULL), (4, 'it\\'s \\\\$' || '{x}', 1d, NULL, NULL) AS v (id, s, d, n, ts)""")) {
            List<Column> columns = source.columns();
            Map<Condition, List<Long>> cases = Map.of(
                    new Condition.Compare(columns.get(1), Operator.LESS, "a"), List.of(2L),
                    new Condition.Compare(columns.get(1), Operator.GREATER, "\uFFFD"), List.of(3L),
                    new Condition.Like(columns.get(1), "_"), List.of(1L, 2L, 3L),
                    new Condition.Like(columns.get(1), "a%"), List.of(1L),
                    new Condition.Like(columns.get(1), "%'s \\${x}"), List.of(4L),
                    new Condition.Compare(columns.get(2), Operator.GREATER, Double.POSITIVE_INFINITY), List.of(1L),
                    new Condition.Compare(columns.get(2), Operator.EQUAL, 0.0), List.of(2L),
                    new Condition.Compare(columns.get(3), Operator.LESS, new BigDecimal("-0.00999")), List.of(2L),
                    new Condition.Compare(
                                    columns.get(4), Operator.GREATER, Instant.parse("2024-01-01T00:00:00.000001Z")),
                            List.of(2L));
            Source.Filtering filtering = (Source.Filtering) source;
            cases.forEach((filter, ids) -> assertThat(Database.rows(filtering.parts(columns.subList(0, 1), filter)))
                    .as(filter.toString())
                    .map(row -> row[0])
                    .containsExactlyInAnyOrderElementsOf(ids));
            assertThat(filtering.latest(columns.get(4), null))
                    .isEqualTo(new Latest(Instant.parse("2024-01-01T00:00:00.000002Z"), 1));
        }
    }

    @Test
    void aDeltaTableIsReadAtItsVersion() {
        Path root = folder.resolve("tables/t");
        database.execute("CREATE TABLE t USING delta AS SELECT 1 AS id, CAST('a' AS char(3)) AS c");
        try (Source first = database.table("default.T");
                Tables tables = new Tables(Storage.local(), name -> database.connection())) {
            database.execute("INSERT INTO t VALUES (2, 'b')");
            assertThat(Database.rows(first)).hasSize(1);
            assertThat(first.delta()).isEqualTo(new DeltaPoint(Location.of(root), 0));
            String mark;
            try (Source second = database.table("t")) {
                assertThat(second.isUnchangedSince(first.mark())).isFalse();
                mark = second.mark();
            }
            database.execute("OPTIMIZE t", "VACUUM t RETAIN 0 HOURS");
            try (Source third = database.table("t")) {
                assertThat(third.mark()).isNotEqualTo(mark);
                assertThat(third.isUnchangedSince(mark)).isTrue();
            }
            assertThatThrownBy(() -> Database.rows(first)).extracting("code").isEqualTo(ErrorCode.PIN_UNAVAILABLE);
            CompareReport report = Comparison.run(
                    tables,
                    new Side(root.toString(), ReadOptions.DEFAULTS),
                    new Side("conn:db/t", ReadOptions.DEFAULTS),
                    new CompareOptions());
            assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
            assertThat(report.right().inDatabase()).isTrue();
        }
    }

    @Test
    void whatCannotBePinnedSaysSo() {
        DeltaTable cleaned = DeltaTable.create(folder.resolve("cleaned"), "id long");
        cleaned.append(Row.of("id", 1L));
        cleaned.checkpoint(Checkpoint.CLASSIC);
        cleaned.cleanLog();
        database.execute(
                "CREATE TABLE cleaned USING delta LOCATION '" + cleaned.root() + "'",
                "CREATE TABLE plain (id int) USING parquet",
                "CREATE VIEW w AS SELECT 1 AS id");
        assertThatThrownBy(() -> database.table("cleaned", "0"))
                .extracting("code")
                .isEqualTo(ErrorCode.PIN_UNAVAILABLE);
        assertThatThrownBy(() -> database.table("none")).extracting("code").isEqualTo(ErrorCode.NOT_A_TABLE);
        for (String name : List.of("w", "plain")) {
            try (Source source = database.table(name)) {
                assertThat(source.pin()).isEqualTo(Pin.NONE);
            }
        }
    }
}
