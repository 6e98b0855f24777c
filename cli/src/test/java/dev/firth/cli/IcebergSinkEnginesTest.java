package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Spark and PyIceberg read what {@code firth copy} wrote, to new tables and to Spark's own. Each starts once. */
@Tag("engines")
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class IcebergSinkEnginesTest {
    private static final Path TOOLS = Path.of("../.tools").toAbsolutePath().normalize();
    private static final Path CLIENTS = Path.of("src/test/resources").toAbsolutePath();

    private static final String EVERY_TYPE = """
        CREATE TABLE source USING iceberg AS SELECT id, IF(id = 3, NULL, id % 2 = 0) b, CAST(id - 2 AS int) i,
        CAST(IF(id = 0, 'NaN', string(id)) AS float) f, id * -1.5e0 d, CAST(id - 1.25 AS decimal(9,2)) small,
        CAST(id - 1.5 AS decimal(38,10)) large, date_add(date'1969-12-30', int(id * 400)) day,
        timestamp_micros(id * 90000000001 - 2) tz, CAST(timestamp_micros(id * 7) AS timestamp_ntz) ts,
        repeat('é', 20) || id text, IF(id = 3, NULL, binary(string(id))) bytes, id `a b`,
        IF(id = 3, NULL, named_struct('x', id, 'y', array(id, NULL))) s, map('k', array(id)) m FROM range(5)""";

    /** Each is true for the row 4 alone. Both engines take the same text. */
    private static final List<String> FILTERS = List.of(
            "id >= 4",
            "i = 2",
            "d < -5.5",
            "small = 2.75",
            "large > 2.4000000000",
            "day > '1974-01-01'",
            "tz > '1970-01-04T12:00:00+00:00'",
            "ts > '1970-01-01T00:00:00.000027'",
            "text = '" + "é".repeat(20) + "4'",
            "s.x = 4");

    @TempDir
    Path folder;

    private Engine spark;
    private Engine python;
    private final List<Process> processes = new ArrayList<>();

    private record Engine(PrintWriter in, BufferedReader out, Path log) {
        String ask(String line) throws IOException {
            in.println(line.replace('\n', ' '));
            String answer = out.readLine();
            assertThat(answer).as("%s%n%s", line, Files.readString(log)).isNotNull();
            return answer;
        }
    }

    @AfterEach
    void stop() {
        processes.forEach(process -> process.destroyForcibly().onExit().join());
    }

    @Test
    void bothReadEveryTypeAndEachKindOfTable() throws IOException {
        Path jars = TOOLS.resolve("spark");
        Path interpreter = TOOLS.resolve("pyiceberg/bin/python");
        assumeTrue(Files.exists(jars.resolve("iceberg")) && Files.exists(interpreter), "Spark or PyIceberg is missing");
        python = start(interpreter, CLIENTS.resolve("pyiceberg_tables.py"));
        spark = start(EnginesTest.spark(folder), CLIENTS.resolve("SparkTables.java"), folder);

        newTables();
        rareTypes();
        Files.writeString(folder.resolve("changes.csv"), "id,v,added\n2,new,7\n3,new,8\n4,gone,0\n");
        sparksTable("one", 1, "copy-on-write");
        sparksTable("two", 2, "merge-on-read");
        sparksTable("three", 3, "merge-on-read");
    }

    private void newTables() throws IOException {
        spark.ask(EVERY_TYPE);
        String all = "SELECT to_json(struct(*)) FROM ";
        String expected = spark.ask(all + "source");
        copy("source", "plain", "--write", "compression=zstd");
        copy("source", "parted", "--partition-by", "bucket(3, id),truncate(4, text),month(day),hour(tz),b,small");
        for (String table : List.of("plain", "parted")) {
            assertThat(spark.ask(all + table)).isEqualTo(expected);
            assertThat(scan(table, "*", "true")).isEqualTo(scan("source", "*", "true"));
            assertThat(spark.ask("SELECT id FROM " + table + " WHERE " + String.join(" AND ", FILTERS)))
                    .isEqualTo("4");
            for (String filter : FILTERS) {
                assertThat(scan(table, "id", filter)).as(filter).isEqualTo("4");
            }
            assertThat(scan(table, "id", "f is nan")).isEqualTo("0");
            assertThat(scan(table, "id", "bytes is null")).isEqualTo("3");
        }
        String fromManifests = "SELECT min(i), max(large), min(tz), max(day), count(b) FROM ";
        assertThat(spark.ask(fromManifests + "plain")).isEqualTo(spark.ask(fromManifests + "source"));
    }

    /** Spark has no time and no nanoseconds, and PyIceberg no variant. */
    private void rareTypes() throws IOException {
        String uuid = "f0000000-0000-4000-8000-000000000001";
        Files.writeString(
                folder.resolve("rare.csv"),
                "u,x,t,ns,j\n" + uuid + ",abc,10:11:12.5,2024-01-01 00:00:00.123456789,\"{\"\"a\"\":[1.5]}\"\n"
                        + "00000000-0000-4000-8000-000000000002,def,,,\n");
        Schema rare = new Schema(
                optional(1, "u", Types.UUIDType.get()),
                optional(2, "x", Types.FixedType.ofLength(3)),
                optional(3, "t", Types.TimeType.get()),
                optional(4, "ns", Types.TimestampNanoType.withoutZone()),
                optional(5, "j", Types.VariantType.get()));
        Map.of("for_spark", "u,x,j", "for_python", "u,x,t,ns").forEach((table, columns) -> {
            new HadoopTables(new Configuration())
                    .create(
                            rare.select(columns.split(",")),
                            PartitionSpec.unpartitioned(),
                            Map.of("format-version", "3"),
                            folder.resolve(table).toString());
            copy("rare.csv", table, "--columns", columns, "--cast", "*=sink", "--read", "binary=utf8");
        });
        assertThat(spark.ask("SELECT u, string(x), to_json(j) FROM for_spark WHERE x < binary('b')"))
                .isEqualTo(uuid + ",abc,{\"a\":[1.5]}");
        assertThat(scan("for_python", "*", "t > '10:11:12'"))
                .isEqualTo(uuid + ",b'abc',10:11:12.500000,2024-01-01 00:00:00.123456789");
    }

    private void sparksTable(String table, int version, String mode) throws IOException {
        spark.ask("""
            CREATE TABLE %s USING iceberg TBLPROPERTIES ('format-version' = '%d', 'write.delete.mode' = '%s',
            'write.merge.mode' = '%3$s') AS SELECT id, 'old' v, id * 10 kept FROM range(6) WHERE id <> 3""".formatted(table, version, mode));
        spark.ask("DELETE FROM " + table + " WHERE id = 1");
        spark.ask("ALTER TABLE " + table + " ADD PARTITION FIELD truncate(2, id)");

        copy(
                "changes.csv",
                table,
                "--mode=upsert",
                "--key=id",
                "--delete-where=v = 'gone'",
                "--allow-drift",
                "--columns=id,v,added");

        String rows = "0,old,0,null 2,new,20,7 3,new,null,8 5,old,50,null";
        assertThat(spark.ask("SELECT * FROM " + table)).isEqualTo(rows);
        assertThat(scan(table, "*", "true")).isEqualTo(rows.replace("null", "None"));
        assertThat(scan(table, "id", "added > 7")).isEqualTo("3");
        if (version == 3) {
            assertThat(spark.ask("SELECT _row_id, _last_updated_sequence_number FROM three WHERE id IN (2, 5)"))
                    .isEqualTo("2,3 4,1");
        }
        spark.ask("DELETE FROM " + table + " WHERE id IN (0, 3)");
        assertThat(spark.ask("SELECT id FROM " + table + " WHERE v IN ('new', 'old')"))
                .isEqualTo("2 5");
    }

    private void copy(String source, String table, String... flags) {
        Invocation run = Invocation.of(
                "copy",
                folder.resolve(source),
                "iceberg:" + folder.resolve(table),
                "--verify",
                "--home",
                folder,
                List.of(flags));
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    }

    private String scan(String table, String columns, String filter) throws IOException {
        Location metadata = TableRoot.newest(Storage.local(), Location.of(folder.resolve(table)))
                .file();
        return python.ask(metadata + "|" + columns + "|" + filter);
    }

    private Engine start(Object... command) throws IOException {
        Path log = folder.resolve(processes.size() + ".log");
        ProcessBuilder builder = EnginesTest.isolated(Invocation.words(command), folder);
        builder.environment().put("PYTHONUTF8", "1");
        Process process = builder.redirectError(log.toFile()).start();
        processes.add(process);
        return new Engine(new PrintWriter(process.outputWriter(UTF_8), true), process.inputReader(UTF_8), log);
    }
}
