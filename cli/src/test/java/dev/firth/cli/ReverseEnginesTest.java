package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.rows.lake.IcebergTable;
import dev.firth.rows.lake.Reading;
import dev.firth.testkit.Bytes;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spark writes Iceberg tables, and Spark as Delta and delta-rs read their logs. Each starts once. */
@Tag("engines")
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ReverseEnginesTest {
    private static final Path TOOLS = Path.of("../.tools").toAbsolutePath().normalize();

    private static final String EVERY_TYPE = """
            SELECT id, IF(id < 2, NULL, 'a b%/é') p, timestamp_micros(1001) pt, IF(id = 3, NULL, id % 2 = 0) b,
            CAST(id - 2 AS int) i, CAST(IF(id = 0, 'NaN', string(id)) AS float) f, id * -1.5e0 d,
            CAST(id - 1.25 AS decimal(9,2)) small, CAST(id - 1.5 AS decimal(38,10)) large,
            date_add(date'1969-12-30', int(id * 400)) day, timestamp_micros(id * 90000000001 - 2) tz,
            CAST(timestamp_micros(id * 7) AS timestamp_ntz) ts, repeat('é', 20) || id text,
            IF(id = 3, NULL, binary(string(id))) bytes,
            IF(id = 3, NULL, named_struct('x', id, 'y', array(id, NULL))) s, map('k', array(id)) m FROM range(5)""";

    /** True for the row 4 alone, which is at the bounds of a file whose vector deletes an earlier row. */
    private static final String AT_THE_BOUNDS = "id >= 4 AND p = 'a b%/é' AND i = 2 AND d < -5.5 AND small = 2.75"
            + " AND large > 2.4000000000 AND day > DATE '1974-01-01' AND tz >= TIMESTAMP '1970-01-05T04:00:00.000002Z'"
            + " AND ts > '1970-01-01T00:00:00.000027' AND text = '" + "é".repeat(20) + "4' AND s.x = 4";

    @TempDir
    Path folder;

    private Process spark;

    @AfterEach
    void stop() {
        if (spark != null) {
            spark.destroyForcibly().onExit().join();
        }
    }

    @Test
    void bothReadTheRowsThatSparkReadsAsIceberg() throws IOException, InterruptedException {
        Path python = TOOLS.resolve("deltalake/bin/python");
        assumeTrue(
                Files.exists(TOOLS.resolve("spark/iceberg")) && Files.exists(python), "Spark or delta-rs is missing");
        List<String> command = Invocation.words(
                EnginesTest.spark(folder),
                "-Dfirth.extensions=io.delta.sql.DeltaSparkSessionExtension",
                "-Dspark.sql.catalog.spark_catalog=org.apache.spark.sql.delta.catalog.DeltaCatalog",
                "-Dspark.databricks.delta.snapshotPartitions=1",
                Path.of("src/test/resources/SparkTables.java").toAbsolutePath(),
                folder);
        ProcessBuilder builder = EnginesTest.isolated(command, folder);
        builder.environment().put("LC_ALL", "C.UTF-8");
        spark = builder.redirectError(folder.resolve("spark.log").toFile()).start();

        // Position deletes, a promotion, and a rename that names can still follow.
        create("two", 2, "PARTITIONED BY (p, pt)", EVERY_TYPE);
        ask("DELETE FROM two WHERE id = 1");
        sync("two");
        ask("ALTER TABLE two ADD PARTITION FIELD bucket(2, id)");
        ask("ALTER TABLE two ALTER COLUMN i TYPE bigint");
        ask("ALTER TABLE two ADD COLUMN `a b` int");
        ask("UPDATE two SET `a b` = 1 WHERE id = 2");
        ask("ALTER TABLE two RENAME COLUMN b TO yes");
        sync("two");
        assertSameRows("two", "to_json(struct(*))");
        assertThat(ask("SELECT id FROM " + delta("two") + " WHERE (" + AT_THE_BOUNDS + ") OR f > 9"))
                .isEqualTo("0 4");

        // Vectors, variants, and names that only IDs tell apart.
        create(
                "three",
                3,
                "",
                "SELECT id, 'old' a, id b, array(named_struct('x', id)) l, parse_json('{\"k\":' || id || '}') v FROM range(4)");
        ask("ALTER TABLE three DROP COLUMN b");
        ask("ALTER TABLE three RENAME COLUMN a TO b");
        ask("ALTER TABLE three RENAME COLUMN l.element.x TO y");
        ask("ALTER TABLE three ADD COLUMN a bigint");
        sync("three");
        ask("UPDATE three SET a = 7, b = 'new' WHERE id = 2");
        sync("three");
        assertSameRows("three", "to_json(struct(*))");
        assertThat(ask("SELECT id FROM " + delta("three") + " WHERE a IS NULL AND b = 'old' AND id > 0"))
                .isEqualTo("1 3");

        // Spark makes no fixed or uuid columns and no equality deletes. Ten commits bring a checkpoint.
        IcebergTable rare = new IcebergTable(
                folder.resolve("rare"),
                2,
                new Schema(
                        optional(1, "id", Types.LongType.get()),
                        optional(2, "x", Types.FixedType.ofLength(2)),
                        optional(3, "u", Types.UUIDType.get())));
        sync("rare");
        for (long id = 0; id < 9; id++) {
            rare.append(List.of(
                    Row.of("id", id, "x", Bytes.utf8("a" + id), "u", new UUID(-1, id).toString()), Row.of("id", 9L)));
        }
        rare.commit(List.of(rare.equalities(null, List.of("id"), Reading.ids(3, 9))));
        sync("rare");
        String left = "0,a0 1,a1 2,a2 4,a4 5,a5 6,a6 7,a7 8,a8";
        assertThat(ask("SELECT id, string(x) FROM " + delta("rare"))).isEqualTo(left);
        String uuid = "ffffffffffffffff0000000000000002";
        assertThat(ask("SELECT id FROM " + delta("rare") + " WHERE u = X'" + uuid + "'"))
                .isEqualTo("2");

        // A tree table, which today's Delta readers refuse.
        Path tree = folder.resolve("tree");
        ReverseTreeTest.copy(
                tree,
                "id,p,v\n1,a,x\n2,a,y\n3,b,z\n",
                "--sink-format=delta",
                "--write=tree=native",
                "--partition-by=p");
        ReverseTreeTest.copy(tree, "id,p,v\n2,a,new\n", "--mode=upsert", "--key=id");
        sync("tree");
        assertThat(ask("SELECT id, p, v, _metadata.row_id FROM " + delta("tree")))
                .isEqualTo(KernelReader.open(log("tree")).rowsWithLineage().stream()
                        .map(row -> row.get("id") + "," + row.get("p") + "," + row.get("v") + "," + row.get(Row.ROW_ID))
                        .sorted()
                        .collect(Collectors.joining(" ")))
                .contains("2,a,new");

        Path script = Path.of("../parity/src/test/resources/delta_rs.py").toAbsolutePath();
        Process deltaRs = new ProcessBuilder(Invocation.words(
                        python,
                        script,
                        List.of(log("two"), "SELECT * FROM t", folder.resolve("two.parquet")),
                        List.of(log("tree"), "SELECT * FROM t", folder.resolve("tree.parquet")),
                        List.of(log("rare"), "SELECT * FROM t", folder.resolve("rare.parquet")),
                        List.of(
                                log("two"),
                                "SELECT id FROM t WHERE " + AT_THE_BOUNDS,
                                folder.resolve("found.parquet"))))
                .redirectErrorStream(true)
                .start();
        String output = new String(deltaRs.getInputStream().readAllBytes(), UTF_8);
        assertThat(deltaRs.waitFor()).as(output).isZero();
        for (String table : List.of("two", "tree")) {
            assertThat(Reading.rows(folder.resolve(table + ".parquet")))
                    .containsExactlyInAnyOrderElementsOf(Reading.rows(folder.resolve(table)));
        }
        assertThat(Reading.rows(folder.resolve("rare.parquet")))
                .hasSize(8)
                .contains(Row.of("id", 2L, "x", Bytes.utf8("a2"), "u", new Bytes(uuid)));
        assertThat(Reading.rows(folder.resolve("found.parquet"))).isEqualTo(Reading.ids(4));
    }

    private void create(String table, int version, String partitions, String query) throws IOException {
        ask("CREATE TABLE " + table + " USING iceberg " + partitions + " TBLPROPERTIES ('format-version' = '" + version
                + "', 'write.delete.mode' = 'merge-on-read', 'write.update.mode' = 'merge-on-read') AS " + query);
    }

    private void sync(String table) {
        Invocation.of("sync", folder.resolve(table), "--json").metadataLocation();
    }

    private void assertSameRows(String table, String columns) throws IOException {
        assertThat(ask("SELECT " + columns + " FROM " + delta(table)))
                .isNotEmpty()
                .isEqualTo(ask("SELECT " + columns + " FROM " + table));
    }

    private Path log(String table) {
        return folder.resolve(table).resolve("_delta");
    }

    private String delta(String table) {
        return "spark_catalog.delta.`" + log(table) + "`";
    }

    private String ask(String statement) throws IOException {
        spark.outputWriter(UTF_8)
                .append(statement.replace('\n', ' '))
                .append('\n')
                .flush();
        String answer = spark.inputReader(UTF_8).readLine();
        assertThat(answer)
                .as("%s%n%s", statement, Files.readString(folder.resolve("spark.log")))
                .isNotNull();
        return answer;
    }
}
