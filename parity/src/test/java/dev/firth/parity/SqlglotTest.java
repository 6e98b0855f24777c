package dev.firth.parity;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.formats.Json;
import dev.firth.parity.Form.Shape;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.Source;
import dev.firth.rows.jdbc.SqlSource;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.ScriptedDatabricks;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A parser that we did not write reads every kind of statement that Firth sends to Snowflake and Databricks. */
@Tag("engines")
class SqlglotTest {
    private static final Path PYTHON = Path.of("../.tools/sqlglot/bin/python");

    @TempDir
    Path folder;

    @BeforeAll
    static void requireSqlglot() {
        assumeTrue(Files.exists(PYTHON), ".ci/install-sqlglot has not installed sqlglot");
    }

    /** Those that fail to parse, or pass as an opaque command. */
    private List<String> unchecked(String dialect, List<String> statements) throws IOException, InterruptedException {
        Path file = Files.writeString(
                folder.resolve("sql.json"),
                Json.write(statements.stream().distinct().toList()));
        Process parser = new ProcessBuilder(
                        PYTHON.toString(), "src/test/resources/parse_sql.py", dialect, file.toString())
                .redirectError(folder.resolve("log").toFile())
                .start();
        List<String> lines = parser.inputReader(UTF_8).lines().toList();
        assertThat(parser.waitFor()).as(Files.readString(folder.resolve("log"))).isZero();
        return lines;
    }

    /** Reads, filters and proves. The first column is a number. */
    private static void exercise(Source source, SqlEncoding encoding) {
        Database.rows(source);
        List<Condition> tests = new ArrayList<>();
        List<Column> columns = new ArrayList<>();
        List<Cell> cells = new ArrayList<>();
        for (Column column : source.columns()) {
            Object constant = switch (column.type().kind()) {
                case BOOLEAN -> true;
                case INTEGER, DECIMAL -> BigDecimal.ONE.negate();
                case DOUBLE -> Double.NEGATIVE_INFINITY;
                case STRING -> "'\\";
                case BINARY -> new byte[0];
                case DATE -> LocalDate.EPOCH;
                case TIME -> LocalTime.MAX;
                case TIMESTAMP -> LocalDate.EPOCH.atStartOfDay();
                case INSTANT -> Instant.EPOCH;
                default -> null;
            };
            tests.add(
                    constant == null
                            ? new Condition.IsNull(column)
                            : new Condition.Compare(column, Operator.LESS, constant));
            if (constant instanceof String pattern) {
                tests.add(new Condition.Not(new Condition.Like(column, pattern)));
            }
            List<Form> others = switch (column.type().kind()) {
                case BINARY -> List.of(Form.of(Shape.BYTES_HASH), Form.of(Shape.BYTES_LENGTH));
                case DECIMAL -> List.of(Form.of(Shape.FLOAT), Form.of(Shape.JSON));
                case DATE, INSTANT -> List.of(ProofVector.milliseconds(RoundingMode.HALF_UP));
                default -> List.of();
            };
            if (column.type().kind() != Kind.VARIANT) {
                cells.add(ProofVector.ownCell(column.type(), 0));
                others.forEach(form -> cells.add(new Cell(form, column.type(), 0, List.of())));
                columns.addAll(Collections.nCopies(others.size() + 1, column));
            }
        }
        Condition filter = new Condition.Or(tests);
        ((Source.Filtering) source).latest(columns.get(0), filter);
        Projection projection = new Projection(columns, cells, List.of(0), filter);
        Pushdown.of(source, projection);
        Prover prover = ((Pushdown.Taken) SqlProver.of(encoding, projection)).prover();
        prover.prove();
        prover.buckets();
        prover.census();
        prover.forEachRow(BitSet.valueOf(new long[] {5}), row -> {});
    }

    @Test
    void snowflake() throws Exception {
        try (SnowflakeStandIn server = new SnowflakeStandIn()) {
            server.database().execute("""
                    CREATE TABLE "it's" (n number(9,2), b boolean, d float, "a ""b" varchar, y binary, day date,
                    clock time, wall timestamp_ntz, seen timestamp_tz, doc variant)""");
            try (Source source = server.database().table("sales.public.it's")) {
                exercise(source, new SnowflakeEncoding((SqlSource) source));
            }
            List<String> statements = new ArrayList<>(server.statements());
            statements.addAll(vectors("snowflake"));
            statements.addAll(List.of("SELECT (1", "SHOW SOMETHING NEW"));
            assertThat(unchecked("snowflake", statements)).containsExactly("SELECT (1", "SHOW SOMETHING NEW");
        }
    }

    @Test
    void databricks() throws Exception {
        try (ScriptedDatabricks server = new ScriptedDatabricks(folder)) {
            for (String type : ("boolean decimal(15,9) float double string binary date timestamp timestamp_ntz variant"
                            + " map<string,array<struct<a.b:int>>>")
                    .split(" ")) {
                server.columns.put("a `" + server.columns.size(), type);
            }
            try (Source source = server.database().table("main.sales.it's")) {
                exercise(source, new DatabricksEncoding((SqlSource) source));
            }
            server.statements.addAll(vectors("databricks"));
            // These are left to Spark.
            assertThat(unchecked("databricks", server.statements))
                    .allMatch(sql -> sql.matches("SET TIME ZONE 'UTC'|DESCRIBE (HISTORY|DETAIL) .*"));
        }
    }

    private static List<String> vectors(String dialect) {
        return ProofVector.all()
                .map(vector -> vector.sql(dialect))
                .filter(Objects::nonNull)
                .map(value -> "SELECT " + value)
                .toList();
    }
}
