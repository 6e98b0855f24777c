package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.KernelReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The command as users run it. DuckDB judges files, and Delta Kernel tables. */
class CopyCommandTest {
    @TempDir
    Path folder;

    private Path table;

    @BeforeEach
    void loadATable() throws IOException {
        table = folder.resolve("table");

        assertThat(copy(csv("id,name,price\n1,ann,1.50\n2,bob,2.25\n3,,\n"), table, "--sink-format=delta", "--verify"))
                .containsEntry("rows_read", 3L)
                .containsEntry("rows_written", 3L);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            append    | 1 ann 1.50;2 bea 9.00;2 bob 2.25;3 null null;4 dan 4.00
            overwrite | 2 bea 9.00;4 dan 4.00
            recreate  | 2 bea 9.00;4 dan 4.00
            insert    | 1 ann 1.50;2 bob 2.25;3 null null;4 dan 4.00
            update    | 1 ann 1.50;2 bea 9.00;3 null null
            upsert    | 1 ann 1.50;2 bea 9.00;3 null null;4 dan 4.00
            delete    | 1 ann 1.50;3 null null
            """)
    void appliesAndProvesEachMode(String mode, String rows) throws IOException {
        Map<String, Object> report =
                copy(csv("price,id,name\n9.00,2,bea\n4.00,4,dan\n"), table, "--mode", mode, "--key=ID", "--verify");

        assertThat(rows("id, name, price")).containsExactly(rows.split(";"));
        assertThat(Invocation.object(report.get("verify"))).containsEntry("status", "pass_clean");
    }

    @Test
    void refusesASinkWithRowsUnlessAModeIsGiven() throws IOException {
        assertThat(refusal(csv("id,name,price\n5,eve,1\n"), table)).contains("SINK_NOT_EMPTY", "--mode");
    }

    @Test
    void refusesOptionsForTextOnAnotherSource() throws IOException {
        Path out = folder.resolve("out.csv");
        assertThat(refusal(table, out, "--read=delimiter=;")).contains("--read delimiter is for CSV and JSON");
        assertThat(refusal(table, out, "--read=zone=UTC")).contains("Give --zone");
        assertThat(copy(table, out, "--zone=UTC")).containsEntry("rows_written", 3L);
    }

    @Test
    void refusesASinkInsideOrAroundATable() throws IOException {
        Path source = csv("id\n1\n");
        assertThat(refusal(source, table.resolve("out.csv")))
                .contains("is inside the Delta table", "outside the table");
        assertThat(refusal(source, folder, "--sink-format=parquet", "--mode=overwrite"))
                .contains("holds files of the Delta table", "Write to a folder");
    }

    @Test
    void namesBothLinesOfARepeatedKey() throws IOException {
        assertThat(refusal(csv("id,name,price\n7,a,1\n8,b,1\n7,c,1\n"), table, "--mode=upsert", "--key=id"))
                .contains("DUPLICATE_KEY", "line 2", "line 4");
    }

    @Test
    void stopsAtAValueThatWouldBeRounded() throws IOException {
        assertThat(refusal(csv("id,name,price\n5,eve,1\n6,fay,1.0051\n"), table, "--mode=overwrite"))
                .contains("BAD_ROW", ".csv, line 3", "'1.0051' in column price");
    }

    @Test
    void setsBadRowsAside() throws Exception {
        Path source = csv("id,name,price\n5,eve,1\n6,fay,1.0051\nx,gil,2\n8,hal\n9,ida,3\n");
        Path rejects = folder.resolve("bad.csv");
        assertThat(refusal(source, table, "--mode=append", "--max-rejects=2")).contains("More than 2 rows");

        Map<String, Object> report = copy(source, table, "--mode=append", "--rejects", rejects, "--verify");

        assertThat(List.of("rows_read", "rows_written", "rows_rejected"))
                .map(report::get)
                .containsExactly(5L, 2L, 3L);
        assertThat(rows("id")).containsExactly("1", "2", "3", "5", "9");
        assertThat(query("SELECT line, \"column\", value FROM '" + rejects + "'"))
                .contains("3 price 1.0051", "4 id x")
                .hasSize(3);
    }

    @Test
    void driftsOnlyWhenAllowed() throws IOException {
        Path source = csv("id,name,city\n2,bea,Oslo\n");
        assertThat(refusal(source, table, "--mode=upsert", "--key=id"))
                .contains("SCHEMA_DRIFT", "no column city", "no column price");

        copy(source, table, "--mode=upsert", "--key=id", "--allow-drift", "--verify");

        assertThat(rows("id, name, price, city"))
                .containsExactly("1 ann 1.50 null", "2 bea 2.25 Oslo", "3 null null null");
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg"})
    void aStructGainsAFieldWithItsRows(String format) throws IOException {
        String sink = format + ":" + folder.resolve("people");
        copy(Files.writeString(folder.resolve("a.jsonl"), "{\"who\":[{\"name\":\"ann\"}]}\n"), sink);
        Path wider = Files.writeString(folder.resolve("b.jsonl"), "{\"who\":[{\"city\":\"Oslo\",\"name\":\"bob\"}]}\n");

        copy(wider, sink, "--mode=append", "--allow-drift", "--verify");
        copy(sink, folder.resolve("out.jsonl"));

        assertThat(Files.readAllLines(folder.resolve("out.jsonl")))
                .hasSize(2)
                .contains("{\"who\":[{\"name\":\"bob\",\"city\":\"Oslo\"}]}");
    }

    @Test
    void skipsNoFirstLoadThatIsStillToCome() throws IOException {
        assertThat(refusal(csv(""), table, "--incremental", "--skip-first-load"))
                .contains("no first load to skip");
    }

    @Test
    void deletesTheRowsThatMeetACondition() throws IOException {
        copy(
                csv("id,name,price,gone\n1,,,true\n4,dan,4,false\n"),
                table,
                "--key=id",
                "--exclude=gone",
                "--delete-where",
                "gone = true",
                "--verify");

        assertThat(rows("id")).containsExactly("2", "3", "4");
    }

    @Test
    void shapesColumns() throws Exception {
        Path source = Files.createDirectories(folder.resolve("in/day")).resolve("a.jsonl");
        Files.writeString(
                source,
                "{\"id\":1,\"who\":{\"city\":\"Oslo\"},\"tags\":[\"x\",\"y\"]}\n{\"id\":2,\"tags\":[]}\n{\"id\":3}\n");
        Path out = folder.resolve("out.parquet");

        copy(
                folder.resolve("in"),
                out,
                "--where",
                "id < 3",
                "--add=n=7",
                "--add-path=path",
                "--add-copy=again=id",
                "--columns=id,who.city=city,tags[1]=tag,n,path,again",
                "--map=id=key",
                "--cast=n=int,again=decimal(5,1)",
                "--verify");

        assertThat(query("SELECT key, city, tag, n + 1, path, again FROM '" + out + "'"))
                .containsExactly("1 Oslo y 8 day/a.jsonl 1.0", "2 null null 8 day/a.jsonl 2.0");
    }

    @Test
    void aDryRunWritesNothing() {
        assertThat(copy(table, folder.resolve("new"), "--sink-format=iceberg", "--dry-run")
                        .get("plan"))
                .asString()
                .contains("price");
        assertThat(folder.resolve("new")).doesNotExist();
    }

    @Test
    void aProofFindsWhatAnotherWriterDidToAReplica() throws IOException {
        Path replica = folder.resolve("replica");
        copy(table, replica, "--sink-format=iceberg", "--incremental", "--key=id");
        assertThat(copy(table, replica, "--incremental", "--key=id", "--verify"))
                .containsEntry("status", "no_new_data");
        copy(csv("id,name,price\n2,bea,2.25\n"), replica, "--mode=update", "--key=id");

        Invocation run =
                Invocation.of("copy", table, replica, "--incremental", "--key=id", "--verify", "--home", folder);

        assertThat(run.exitCode()).isEqualTo(1);
        assertThat(run.out()).contains("NOT verified", "bea");
    }

    @Test
    void anIncrementalCopyDoesNotGoOnAfterAFullOne() throws IOException {
        Path replica = folder.resolve("replica");
        copy(table, replica, "--sink-format=delta", "--incremental");
        copy(csv("id,name,price\n4,dan,4\n"), table, "--mode=append");
        copy(table, replica, "--mode=overwrite");

        assertThat(refusal(table, replica, "--incremental")).contains("CHANGES_UNAVAILABLE");
        copy(table, replica, "--mode=overwrite", "--incremental");
        assertThat(Invocation.object(
                        copy(table, replica, "--incremental", "--verify").get("verify")))
                .containsEntry("right_rows", 4L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"delta", "iceberg", "parquet"})
    void anOverwriteEndsTheOtherStreams(String format) throws IOException {
        String replica = format + ":" + folder.resolve("replica");
        copy(table, replica, "--incremental", "--stream=named");
        copy(csv("id,name,price\n4,dan,4.00\n"), replica, "--mode=overwrite");

        assertThat(refusal(table, replica, "--incremental", "--stream=named")).contains("CHANGES_UNAVAILABLE");
        copy(table, replica, "--mode=overwrite", "--incremental", "--stream=named");
        assertThat(copy(table, replica, "--incremental", "--stream=named", "--verify"))
                .containsEntry("status", "no_new_data");
    }

    @Test
    void anotherWritersTruncationEndsAStreamIntoIceberg() {
        Path replica = folder.resolve("replica");
        copy(table, "iceberg:" + replica, "--incremental");
        Table other = new HadoopTables(new Configuration()).load(replica.toString());
        other.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();

        assertThat(refusal(table, replica, "--incremental"))
                .contains("CHANGES_UNAVAILABLE", other.currentSnapshot().snapshotId() + " deleted them all");
        assertThat(copy(table, replica, "--incremental", "--mode=overwrite", "--verify"))
                .containsEntry("rows_written", 3L);
    }

    @ParameterizedTest
    @ValueSource(strings = {"append", "overwrite"})
    void aCleanedLogHidesNoOverwrite(String mode) throws IOException {
        Path source = csv("id\n1\n");
        Path replica = folder.resolve("replica");
        copy(source, "delta:" + replica, "--incremental", "--write=property.delta.checkpointInterval=2");
        copy(csv("id\n2\n"), replica, "--mode", mode);
        copy(csv("id\n3\n"), replica, "--mode=append");
        Files.delete(replica.resolve("_delta_log/00000000000000000000.json"));
        Files.delete(replica.resolve("_delta_log/00000000000000000001.json"));

        if (mode.equals("overwrite")) {
            assertThat(refusal(source, replica, "--incremental")).contains("CHANGES_UNAVAILABLE");
        } else {
            Map<String, Object> report = copy(source, replica, "--incremental");
            assertThat(report).containsEntry("status", "no_new_data");
            assertThat(report.get("warnings")).asString().contains("was cleaned since the last run");
        }
    }

    @Test
    void aFirstFileWithOnlyAHeaderDecidesNoType() throws IOException {
        Path files = Files.createDirectory(folder.resolve("files"));
        Path replica = folder.resolve("replica");
        Files.writeString(files.resolve("a.csv"), "id,day\n");
        assertThat(copy(files, "delta:" + replica, "--incremental")).containsEntry("status", "no_new_data");
        assertThat(replica).doesNotExist();

        Files.writeString(files.resolve("b.csv"), "id,day\n1,2026-01-01\n");
        assertThat(copy(files, "delta:" + replica, "--incremental", "--verify").get("plan"))
                .asString()
                .contains("-> id bigint", "-> day date");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "[{'id':'x'},{'id':5},{'id':'x'},{'id':'y'},7,8,{'id':6}]",
                "{'id':'x'}{'id':5}{'id':'x'}\n{'id':\n{'id':'y'}{'id':'y'}{'id':6}\n"
            })
    void setsAsideEachBadRowOfOneLine(String json) throws IOException {
        Path source = Files.writeString(folder.resolve("rows.json"), json.replace('\'', '"'));
        Path rejects = folder.resolve("rejects.jsonl");

        assertThat(refusal(source, table, "--mode=append", "--max-rejects=4")).contains("More than 4 rows");
        assertThat(copy(source, table, "--mode=append", "--rejects", rejects, "--verify"))
                .containsEntry("rows_written", 2L)
                .containsEntry("rows_rejected", 5L);
        assertThat(Files.readAllLines(rejects)).hasSize(5);
    }

    @Test
    void aRunThatOnlyDeletesHasCopied() throws IOException {
        Path replica = folder.resolve("replica");
        copy(table, replica, "--sink-format=delta", "--incremental");
        copy(csv("id\n2\n"), table, "--mode=delete", "--key=id");
        assertThat(List.of("status", "rows_read", "rows_written", "rows_deleted"))
                .map(copy(table, replica, "--incremental", "--verify")::get)
                .containsExactly("copied", 1L, 0L, 1L);
        assertThat(copy(table, replica, "--incremental", "--first=truncate")).containsEntry("status", "copied");
    }

    @Test
    void aDeleteAmongAppendedChangesTakesOnlyItsKey() throws IOException {
        Path source = csv("id,name,price\n1,gone,\n4,dan,4\n");
        copy(source, table, "--incremental", "--mode=append", "--key=id", "--delete-where=name = 'gone'", "--verify");
        assertThat(rows("id")).containsExactly("2", "3", "4");
    }

    @Test
    void provesRunsThatEachAddTheirOwnConstant() throws IOException {
        Path replica = folder.resolve("replica");
        copy(table, replica, "--sink-format=delta", "--incremental", "--add=run=a", "--verify");
        copy(csv("id,name,price\n4,dan,4\n"), table, "--mode=append");
        assertThat(copy(table, replica, "--incremental", "--add=run=b", "--verify"))
                .containsEntry("rows_written", 1L);
    }

    @Test
    void refusesWhatWouldMatchNothingOrTooMuch() throws IOException {
        Path source = csv("id\n1\n");
        String missing = "delta:" + folder.resolve("tabel");
        assertThat(refusal(source, missing, "--mode=delete", "--key=id")).contains("does not exist");
        assertThat(refusal(source, missing, "--incremental", "--add-path=file", "--key=file,id"))
                .contains("path cannot be part of the key");
    }

    @Test
    void keepsABadRowThatIsAllThatIsNew() throws IOException {
        Path source = csv("id,name,price\n4,dan,4\n");
        Path rejects = folder.resolve("bad.csv");
        copy(source, table, "--incremental", "--watermark=id", "--rejects", rejects);
        Files.writeString(source, "id,name,price\n4,dan,4\n5,eve,much\n");
        assertThat(copy(source, table, "--incremental", "--watermark=id", "--rejects", rejects))
                .containsEntry("rows_read", 1L)
                .containsEntry("rows_rejected", 1L);
        assertThat(rejects).content().contains("much");
    }

    @Test
    void namesTheFirstBadRowWhicheverThreadIsFaster() throws IOException {
        Path source = Files.createDirectory(folder.resolve("in"));
        Files.writeString(source.resolve("a.csv"), "id,name,price\n" + "5,eve,1\n".repeat(200_000) + "6,fay,1.001\n");
        Files.writeString(source.resolve("b.csv"), "id,name,price\n7,gil,2.002\n");
        assertThat(refusal(source, table, "--mode=append")).contains("a.csv, line 200002");
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.csv", "out.jsonl"})
    void provesAnAppendToTextWithOtherDigits(String name) throws IOException {
        copy(table, folder.resolve(name));
        copy(csv("id,name,price\n4,dan,4\n"), folder.resolve(name), "--mode=append", "--verify");
        assertThat(Files.readString(folder.resolve(name))).contains("2.25", "dan");
    }

    @Test
    void doesNotCopyWhatItWroteIntoItsSource() throws IOException {
        Path source = Files.createDirectory(folder.resolve("in"));
        Files.writeString(source.resolve("a.csv"), "id\n1\n");
        copy(source, source.resolve("all.csv"), "--mode=overwrite");
        assertThat(refusal(source, source.resolve("all.csv"), "--mode=overwrite"))
                .contains("among the source's");
        Path link = Files.createSymbolicLink(folder.resolve("link"), source);
        assertThat(refusal(link, source.resolve("all.csv"), "--mode=overwrite")).contains("among the source's");
        copy(source, source.resolve("all.csv"), "--mode=overwrite", "--files=a.csv");
    }

    @Test
    void copiesOntoItselfOnlyOnceAndWithoutAProofOfReplacedFiles() throws IOException {
        Path source = Files.createDirectory(folder.resolve("in"));
        Path file = Files.writeString(source.resolve("a.csv"), "id\n1\n2\n");

        assertThat(refusal(table, "delta:" + table + "/", "--incremental")).contains("The source is the sink");
        assertThat(refusal(source, source, "--incremental")).contains("The source is the sink");
        assertThat(refusal(source, source, "--mode=overwrite", "--verify")).contains("could not read them again");
        assertThat(refusal(file, file, "--mode=append", "--verify")).contains("could not read them again");

        copy(file, file, "--mode=overwrite", "--where=id > 1");
        copy(file, source, "--incremental", "--sink-format=csv", "--write=name=out");
        assertThat(file).hasContent("id\n2\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            --mode=delete   | --delete-where=id = 2 | --key=id         | rows that do not meet
            --mode=append   | --map=id=a            | --map=id=b       | --map has two values for id
            --mode=append   | --map=id=a            | --map=ID=b       | --map has two values for id
            --mode=append   | --cast=id=int         | --cast=ID=string | --cast has two values for id
            --mode=append   | --add=x=1             | --add=x=2        | --add has two values for x
            --mode=append   | --read=null=N/A       | --read=null=-    | --read has two values for null
            """)
    void refusesFlagsOfWhichOneWouldBeDropped(String mode, String first, String second, String cause)
            throws IOException {
        assertThat(refusal(csv("id,name,price\n1,a,1\n2,b,2\n"), table, mode, first, second))
                .contains("USAGE", cause);
    }

    @Test
    void aReplicaCannotGainAColumnThatItsOldRowsLack() throws IOException {
        Path replica = folder.resolve("replica");
        copy(table, replica, "--sink-format=delta", "--incremental", "--key=id", "--exclude=price");

        assertThat(refusal(table, replica, "--incremental", "--key=id", "--allow-drift"))
                .contains("SCHEMA_DRIFT", "price was left out of an earlier run");

        copy(table, replica, "--incremental", "--key=id", "--allow-drift", "--mode=overwrite");
        assertThat(copy(table, replica, "--incremental", "--key=id", "--verify"))
                .containsEntry("status", "no_new_data");
        assertThat(copy(table, replica, "--incremental", "--key=id", "--allow-drift", "--add-copy=cost=price")
                        .toString())
                .contains("Rows of earlier runs are NULL there");
        assertThat(copy(table, replica, "--incremental", "--key=id", "--first=recreate")
                        .toString())
                .contains("keeps only the changes of this run");
    }

    @Test
    void appendsNoDecimalPointAmongDecimalCommas() throws IOException {
        Path sink = csv("id;price\n1;2,5\n");
        Path source = csv("price;id\n1,500;2\n0,5;3\n");

        assertThat(refusal(source, sink, "--mode=append")).contains("does not fit the sink's settings", "--write");
        assertThat(refusal(source, sink, "--mode=append", "--write=delimiter=;"))
                .contains("price", "decimal comma");

        copy(source, sink, "--mode=append", "--write=delimiter=;", "--cast=price=string");
        assertThat(sink).hasContent("id;price\n1;2,5\n2;1,500\n3;0,5\n");
    }

    @Test
    void warnsOfCodesThatPassForNumbers() throws IOException {
        Path source = csv("""
                id,phone,host,note,part,name,amount
                1,112,192.168.100.200,(12),7,Nan,(1 200.50)
                2,612 345 678,172.116.100.101,13-,3E2,Inf,5
                """);

        assertThat(copy(source, folder.resolve("out.csv"), "--dry-run").toString())
                .contains("line 3: '612 345 678'", "text=phone", "text=host", "text=note", "text=part", "text=name")
                .doesNotContain("text=id", "text=amount");
        assertThat(copy(source, folder.resolve("out.csv"), "--dry-run", "--exclude=phone", "--cast=host=string")
                        .toString())
                .doesNotContain("text=phone", "text=host");
    }

    @Test
    void warnsOfAnAddedColumnThatIsNotChosen() throws IOException {
        assertThat(copy(table, folder.resolve("out.csv"), "--add=a=1", "--add=b=2", "--columns=id,a")
                        .toString())
                .contains("added column b is not copied")
                .doesNotContain("added column a");
    }

    @Test
    void readsTextInTheZoneOfTheCopy() throws Exception {
        Path zoned = folder.resolve("zoned.parquet");
        Path local = folder.resolve("local.parquet");
        Path source = csv("t\n2024-01-31 09:00:00\n2024-01-31T01:00:00Z\n");

        copy(source, zoned, "--cast=t=timestamp", "--zone=Asia/Tokyo");
        copy(source, local, "--cast=t=timestamp_ntz", "--zone=+09:00");

        assertThat(query("SELECT epoch_ms(t) FROM '" + zoned + "'")).containsExactly("1706659200000", "1706662800000");
        assertThat(query("SELECT hour(t) FROM '" + local + "'")).containsExactly("9", "10");
    }

    @Test
    void sendsAWriterFromAReverseLogToItsTable() throws IOException {
        Path iceberg = folder.resolve("iceberg");
        copy(table, iceberg, "--sink-format=iceberg");
        assertThat(Invocation.of("sync", iceberg).exitCode()).isZero();

        assertThat(refusal(table, iceberg.resolve("_delta"), "--mode=append")).contains("Write to that table");
    }

    private Path csv(String text) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "rows", ".csv"), text);
    }

    private Map<String, Object> copy(Object... arguments) {
        Invocation run = Invocation.of("copy", "--json", "--home", folder, List.of(arguments));
        assertThat(run.exitCode()).as(run.out()).isZero();
        return run.json();
    }

    private String refusal(Object... arguments) {
        List<String> before = rows("id, name, price");
        Invocation run = Invocation.of("copy", "--json", "--home", folder, List.of(arguments));
        assertThat(run.exitCode()).as(run.out()).isEqualTo(2);
        assertThat(rows("id, name, price")).isEqualTo(before);
        return run.out();
    }

    private List<String> rows(String columns) {
        return KernelReader.open(table).rows().stream()
                .map(row -> Stream.of(columns.split(", "))
                        .map(name -> String.valueOf(row.get(name)))
                        .collect(Collectors.joining(" ")))
                .sorted()
                .toList();
    }

    private static List<String> query(String sql) throws SQLException {
        List<String> rows = new ArrayList<>();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                ResultSet result = connection.createStatement().executeQuery(sql + " ORDER BY 1")) {
            while (result.next()) {
                List<String> values = new ArrayList<>();
                for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                    values.add(result.getString(i));
                }
                rows.add(String.join(" ", values));
            }
        }
        return rows;
    }
}
