package dev.firth.copy.factory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.RunReport;
import dev.firth.formats.Json;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import dev.firth.testkit.KernelReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.sql.ResultSet;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Exports as Data Factory writes them, from end to end. In the definitions here, a backtick is a double quote. */
class FactoryTest {
    @TempDir
    Path folder;

    private final RunOptions options = new RunOptions(Storage.local());

    @BeforeEach
    void files() throws IOException {
        define("linkedService/disk", "`type`: `FileServer`, `typeProperties`: {`host`: `data`}");
        for (String format : List.of("DelimitedText", "Parquet", "Json")) {
            boolean text = format.equals("DelimitedText");
            define("dataset/" + format, """
                    `type`: `%s`, `linkedServiceName`: {`referenceName`: `disk`},
                    `parameters`: {`folder`: {`type`: `string`}, `file`: {`type`: `string`, `defaultValue`: ``}, `header`: {`type`: `bool`, `defaultValue`: true}},
                    `typeProperties`: {%s `location`: {`type`: `FileServerLocation`, `folderPath`: `@dataset().folder`,
                      `fileName`: {`value`: `@dataset().file`, `type`: `Expression`}}}""".formatted(format, text ? "`firstRowAsHeader`: `@dataset().header`," : ""));
        }
        write("data/in/a.csv", "id,name\n007,\"say \\\"hi\\\"\"\n2,\n");
        write("data/in/more/b.dat", "id,name\n3,c\n");
    }

    @Test
    void keepsTheHierarchyAndReplacesOnlyItsOwnFiles() throws Exception {
        write("data/out/other.json", "{}");
        String copy = copy(
                "c",
                files("DelimitedText", "in", ""),
                files("Json", "out", ""),
                "`source`: {`additionalColumns`: [{`name`: `from`, `value`: `$$FILEPATH`}]}, `validateDataConsistency`: true");
        run(copy);
        assertThat(run(copy).rows().written()).isEqualTo(3);
        assertThat(folder.resolve("data/out/a.json")).hasContent("""
                {"id":"007","name":"say \\"hi\\"","from":"a.csv"}
                {"id":"2","name":null,"from":"a.csv"}""");
        assertThat(folder.resolve("data/out/more/b.json"))
                .hasContent("{\"id\":\"3\",\"name\":\"c\",\"from\":\"more/b.dat\"}");
        assertThat(folder.resolve("data/out/other.json")).exists();
    }

    @Test
    void splitsTheListedFilesAndReplacesTheirParts() throws Exception {
        write("data/in/more/c.csv", "id,name\n4,d\n");
        write("data/in/unlisted.csv", "id,name\n5,e\n");
        write("data/lists/today.txt", "a.csv\r\nmore/b.dat\r\nmore/c.csv\r\n");
        String copy = copy("c", files("DelimitedText", "in", ""), files("DelimitedText", "out", ""), """
                `source`: {`storeSettings`: {`fileListPath`: `lists/today.txt`, `recursive`: false}},
                `sink`: {`formatSettings`: {`maxRowsPerFile`: 1, `fileNamePrefix`: `unused`}}, `validateDataConsistency`: true""");
        run(copy);
        assertThat(run(copy).rows().written()).isEqualTo(4);
        assertThat(parts(".txt")).containsExactly("a_", "a_", "more/b_", "more/c_");
        assertThatThrownBy(() -> run(copy.replace("`out`, `file`: ``", "`out`, `file`: `f`")
                        .replace("`in`, `file`: ``", "`in`, `file`: `f`")))
                .hasMessageContainingAll("maxRowsPerFile needs a folder", "fileListPath goes with no fileName");
    }

    @Test
    void splitsATableUnderAPrefix() throws Exception {
        Database database = PostgresServer.shared().newDatabase();
        database.execute("CREATE TABLE t AS SELECT generate_series(1, 5) AS id");
        options.connections(name -> name.equals("pg") ? database.connection() : null);
        define(
                "dataset/t",
                "`type`: `PostgreSqlV2Table`, `linkedServiceName`: {`referenceName`: `pg`}, `typeProperties`: {`table`: `t`}");
        for (String settings :
                List.of("2, `fileNamePrefix`: `a`", "5, `fileNamePrefix`: `b`", "3, `fileNamePrefix`: `a`")) {
            run(copy(
                    "c",
                    "{`referenceName`: `t`}",
                    files("Parquet", "out", ""),
                    "`sink`: {`formatSettings`: {`maxRowsPerFile`: " + settings
                            + "}}, `validateDataConsistency`: true"));
        }
        assertThat(parts(".parquet")).containsExactly("a_", "a_", "b_");
    }

    @Test
    void refusesToChoosePartitionsByName() throws Exception {
        options.connections(name -> PostgresServer.shared().newDatabase().connection());
        define(
                "dataset/t",
                "`type`: `PostgreSqlV2Table`, `linkedServiceName`: {`referenceName`: `pg`}, `typeProperties`: {`table`: `t`}");
        String copy = copy(
                "c",
                "{`referenceName`: `t`}",
                files("Parquet", "out", ""),
                "`source`: {`partitionSettings`: {`partitionNames`: [`t_2026`]}}");

        assertThatThrownBy(() -> run(copy)).hasMessageContaining("partitionNames is not supported");
    }

    @Test
    void anInfinityGoesFromALookupIntoAStatement() throws Exception {
        Database database = PostgresServer.shared().newDatabase();
        database.execute(
                "CREATE TABLE t (d date, s timestamp, z timestamptz, l date[])",
                "INSERT INTO t VALUES ('infinity', '-infinity', 'infinity', '{-infinity}')");
        options.connections(name -> name.equals("pg") ? database.connection() : null);
        define(
                "dataset/t",
                "`type`: `PostgreSqlV2Table`, `linkedServiceName`: {`referenceName`: `pg`}, `typeProperties`: {`table`: `t`}");
        RunReport report =
                run("{`name`: `l`, `type`: `Lookup`, `typeProperties`: {`dataset`: {`referenceName`: `t`}}}");
        assertThat(report.steps().get(0).output())
                .isEqualTo(Map.of(
                        "firstRow",
                        Map.of("d", "infinity", "s", "-infinity", "z", "infinity", "l", List.of("-infinity"))));

        write("p.yaml", """
                steps:
                  l: {lookup: {source: conn:pg, query: TABLE t}}
                  s:
                    depends-on: l
                    script:
                      connection: pg
                      sql: INSERT INTO t VALUES (@{quote(steps.l.output.first_row.d)}, ?, ?)
                      parameters: [`@{steps.l.output.first_row.s}`, `@{steps.l.output.first_row.z}`]
                """);
        assertThat(PipelineFiles.load(folder.resolve("p.yaml"), null)
                        .run(options)
                        .failure())
                .isNull();
        assertThat(rows(database, "SELECT ROW(d, s, z)::text FROM t"))
                .containsExactly("(infinity,-infinity,infinity)", "(infinity,-infinity,infinity)");
    }

    /** The paths of the parts in the sink, up to their numbers. */
    private List<String> parts(String extension) throws IOException {
        Path out = folder.resolve("data/out");
        try (Stream<Path> all = Files.walk(out)) {
            return all.map(file -> out.relativize(file).toString())
                    .filter(path -> path.endsWith(extension))
                    .map(path -> path.replaceFirst("-.*", ""))
                    .sorted()
                    .toList();
        }
    }

    @Test
    void mapsByOrdinalWithTypesAndSkipsBadRows() throws Exception {
        write("data/raw/r.txt", "title\n1,31/01/2026\nx,01/02/2026\n");
        String source = "{`referenceName`: `DelimitedText`, `parameters`: {`folder`: `raw`, `header`: false}}";
        RunReport report = run(
                copy("typed", source, files("Parquet", "out", "t.parquet"), """
                        `source`: {`formatSettings`: {`skipLineCount`: 1}}, `enableSkipIncompatibleRow`: true,
                        `translator`: {`type`: `TabularTranslator`, `typeConversionSettings`: {`dateFormat`: `dd/MM/yyyy`}, `mappings`: [
                          {`source`: {`ordinal`: 2}, `sink`: {`name`: `day`, `type`: `Date`}},
                          {`source`: {`name`: `Prop_0`}, `sink`: {`name`: `n`, `type`: `Int32`}}]}"""),
                after(
                        "typed",
                        copy(
                                "json",
                                files("Parquet", "out", "t.parquet"),
                                files("Json", "out", "t.dat"),
                                "`translator`: {`columnMappings`: `n: N, day: D`}")),
                after(
                        "typed",
                        copy(
                                "text",
                                files("Parquet", "out", "t.parquet"),
                                files("DelimitedText", "out", "plain"),
                                "")));
        assertThat(report.rows().rejected()).isEqualTo(1);
        assertThat(folder.resolve("data/out/t.dat")).hasContent("{\"N\":1,\"D\":\"2026-01-31\"}");
        assertThat(Files.readString(folder.resolve("data/out/plain"))).startsWith("\"day\",\"n\"\r\n");
    }

    @Test
    void loopsOverALookupAndCallsAPipeline() throws Exception {
        define(
                "pipeline/child",
                "`parameters`: {`id`: {`type`: `string`}}, `activities`: ["
                        + copy(
                                "c",
                                files("DelimitedText", "in", "a.csv"),
                                files("Json", "out", "@{pipeline().parameters.id}.json"),
                                "")
                        + "]");
        run(
                "{`name`: `l`, `type`: `Lookup`, `typeProperties`: {`firstRowOnly`: false, `dataset`: "
                        + files("DelimitedText", "in", "a.csv") + "}}",
                "{`name`: `off`, `type`: `WebActivity`, `state`: `Inactive`}",
                after("l", """
                        {`name`: `each`, `type`: `ForEach`, `typeProperties`: {`items`: `@activity('l').output.value`, `activities`: [
                          {`name`: `if`, `type`: `IfCondition`, `typeProperties`: {`expression`: `@greater(int(item().id), 5)`, `ifTrueActivities`: [
                            {`name`: `call`, `type`: `ExecutePipeline`, `typeProperties`: {`pipeline`: {`referenceName`: `child`}, `parameters`: {`id`: `@item().id`}}}]}}]}}"""));
        assertThat(folder.resolve("data/out/007.json")).exists();
        assertThat(folder.resolve("data/out/2.json")).doesNotExist();
    }

    @Test
    void namesAllThatIsUnsupportedBeforeAnythingRuns() throws Exception {
        define(
                "linkedService/sf",
                "`type`: `SnowflakeV2`, `typeProperties`: {`accountIdentifier`: `a`, `host`: `127.0.0.1`, `password`: {`type`: `AzureKeyVaultSecret`, `secretName`: `sf-pass`}}");
        assertThatThrownBy(() -> run(
                        copy("fine", files("DelimitedText", "in", "a.csv"), files("Json", "out", "a.json"), ""),
                        "{`name`: `web`, `type`: `WebActivity`}",
                        copy("odd", files("Json", "in", "@xml('a')"), files("Json", "out", ""), "`preserve`: [`ACL`]"),
                        script("s", "sf", "`text`: `select 1`")))
                .hasMessageContainingAll(
                        "main.json, line 1, $.properties.activities[1].type: the activity type WebActivity",
                        "function xml",
                        "activities[2].typeProperties.preserve",
                        "FIRTH_SECRET_SF_PASS");
        assertThat(folder.resolve("data/out")).doesNotExist();
    }

    @Test
    void loadsPostgresByUpsertAndByDataFlow() throws Exception {
        Database database = PostgresServer.shared().newDatabase();
        database.execute(
                "CREATE TABLE t (id int PRIMARY KEY, name text, extra text)",
                "INSERT INTO t VALUES (2, 'old', 'kept'), (3, 'gone', NULL), (9, 'x', NULL)");
        define("linkedService/pg", """
                `type`: `PostgreSqlV2`, `typeProperties`: {`server`: `%s`, `port`: %s, `database`: `%s`, `username`: `firth`, `sslMode`: 2,
                  `password`: {`type`: `AzureKeyVaultSecret`, `secretName`: `pg`}}""".formatted(
                        database.settings().get("host"),
                        database.settings().get("port"),
                        database.settings().get("database")));
        define(
                "dataset/t",
                "`type`: `PostgreSqlV2Table`, `linkedServiceName`: {`referenceName`: `pg`}, `typeProperties`: {`schema`: `public`, `table`: `t`}");
        write("data/changes/c.csv", "id,name,op\n3,,D\n4,new,U\n");
        define("dataflow/f", """
                `type`: `MappingDataFlow`, `typeProperties`: {`sources`: [{`name`: `s`, `dataset`: %s}], `sinks`: [{`name`: `k`, `dataset`: {`referenceName`: `t`}}],
                `scriptLines`: [`source(output(id as integer, name as string, op as string), allowSchemaDrift: true) ~> s`,
                  `s alterRow(deleteIf(op == 'D' && !isNull(id)), upsertIf(1==1)) ~> a`,
                  `a sink(deletable:true, insertable:false, upsertable:true, keys:['id'], format: 'table', mapColumn(id, name)) ~> k`]}""".formatted(files("DelimitedText", "changes", "")));
        options.secrets(name -> new Secret(PostgresServer.PASSWORD));
        RunReport report = run(
                copy(
                        "c",
                        files("DelimitedText", "in", "a.csv"),
                        "{`referenceName`: `t`}",
                        "`sink`: {`preCopyScript`: `DELETE FROM t WHERE id = 9`, `writeMethod`: `Upsert`, `upsertSettings`: {`keys`: [`id`]}}"),
                after(
                        "c",
                        "{`name`: `f`, `type`: `ExecuteDataFlow`, `typeProperties`: {`dataflow`: {`referenceName`: `f`}}}"),
                after(
                        "f",
                        script(
                                "s",
                                "pg",
                                "`text`: `UPDATE t SET name = rtrim(name, '\\\\'), extra = @n WHERE id = 4 AND E'\\\\'@n' <> '@n'`, `parameters`: [{`name`: `n`, `type`: `String`, `value`: `@{activity('c').output.rowsCopied}'s`}]")));
        assertThat(rows(database, "SELECT concat_ws('|', id, name, extra) FROM t ORDER BY id"))
                .containsExactly("2|kept", "4|new|2's", "7|say \"hi\"");
        assertThat(report.toString()).doesNotContain(PostgresServer.PASSWORD);
    }

    @Test
    void copiesThroughSnowflakeWhereAConnectionReplacesTheService() throws Exception {
        try (SnowflakeStandIn server = new SnowflakeStandIn()) {
            server.database().execute("CREATE TABLE t (id int, name varchar)");
            options.connections(name -> name.equals("sf") ? server.database().connection() : null);
            define(
                    "dataset/t",
                    "`type`: `SnowflakeTable`, `linkedServiceName`: {`referenceName`: `sf`}, `typeProperties`: {`schema`: `PUBLIC`, `table`: `T`}");
            String table = "{`referenceName`: `t`}";
            RunReport report = run(
                    copy(
                            "in",
                            files("DelimitedText", "in", "a.csv"),
                            table,
                            "`sink`: {`type`: `SnowflakeSink`, `importSettings`: {`type`: `SnowflakeImportCopyCommand`}}"),
                    after(
                            "in",
                            "{`name`: `l`, `type`: `Lookup`, `typeProperties`: {`dataset`: " + table
                                    + ", `source`: {`query`: `SELECT id AS m FROM t WHERE id = 7`}}}"),
                    after(
                            "l",
                            copy(
                                    "out",
                                    table,
                                    files("Json", "out", "t.json"),
                                    "`source`: {`query`: `SELECT id FROM t WHERE id = @{activity('l').output.firstRow.M}`}")));
            assertThat(report.steps().get(1).output()).isEqualTo(Map.of("firstRow", Map.of("M", "7")));
            assertThat(folder.resolve("data/out/t.json")).hasContent("{\"ID\":7}");
        }
    }

    @Test
    void appendsSnowflakesChangesWithTheirOldRows() throws Exception {
        try (SnowflakeStandIn server = new SnowflakeStandIn()) {
            server.database()
                    .execute(
                            "CREATE TABLE t (id int, name varchar)",
                            "ALTER TABLE t SET CHANGE_TRACKING = TRUE",
                            "INSERT INTO t VALUES (1, 'old')");
            server.advance(Duration.ofSeconds(10));
            options.connections(name -> name.equals("sf") ? server.database().connection() : null);
            define("dataflow/f", """
                    `type`: `MappingDataFlow`, `typeProperties`: {`sources`: [{`name`: `s`, `linkedService`: {`referenceName`: `sf`}}],
                    `sinks`: [{`name`: `k`, `dataset`: %s}],
                    `script`: `source(store: 'snowflake', schemaName: 'PUBLIC', tableName: 'T', format: 'table', enableNativeCdc: true,
                      skipInitialLoad: true) ~> s s sink(allowSchemaDrift: true) ~> k`}""".formatted(files("Parquet", "log", "")));
            String flow =
                    "{`name`: `f`, `type`: `ExecuteDataFlow`, `typeProperties`: {`dataflow`: {`referenceName`: `f`}}}";
            assertThat(run(flow).rows().written()).isZero();
            server.advance(Duration.ofSeconds(10));
            server.database().execute("UPDATE t SET name = 'new'");
            server.advance(Duration.ofSeconds(10));
            run(flow, after("f", copy("c", files("Parquet", "log", ""), files("Json", "out", "log.json"), "")));
            assertThat(Files.readAllLines(folder.resolve("data/out/log.json")))
                    .satisfiesExactlyInAnyOrder(
                            line -> assertThat(line).contains("old", "update_preimage"),
                            line -> assertThat(line).contains("new", "update_postimage"));
        }
    }

    @Test
    void passesSnowflakesSettingsOnAndMovesDocumentsWhole() throws Exception {
        try (SnowflakeStandIn server = new SnowflakeStandIn()) {
            server.database().execute("CREATE TABLE t (id int, name varchar)", "CREATE TABLE docs (v variant)");
            options.connections(name -> name.equals("sf") ? server.database().connection() : null);
            define("dataset/t", """
                    `type`: `SnowflakeV2Table`, `linkedServiceName`: {`referenceName`: `sf`}, `parameters`: {`t`: {`type`: `string`}},
                    `typeProperties`: {`schema`: `PUBLIC`, `table`: `@dataset().t`}""");
            String table = "{`referenceName`: `t`, `parameters`: {`t`: `T`}}";
            String docs = table.replace("`T`", "`DOCS`");
            write("data/raw/r.csv", "id,name\n1,a\nx,b\n");
            write("data/raw/d.json", "{`id`:1,`lines`:[{`n`:2}]}");
            RunReport report = run(
                    copy("rows", files("DelimitedText", "raw", "r.csv"), table, """
                            `enableStaging`: true, `stagingSettings`: {`linkedServiceName`: {`referenceName`: `disk`}, `path`: `tmp`},
                            `sink`: {`type`: `SnowflakeV2Sink`, `importSettings`: {`type`: `SnowflakeImportCopyCommand`,
                              `additionalCopyOptions`: {`FORCE`: `TRUE`, `ON_ERROR`: `'CONTINUE'`}, `additionalFormatOptions`: {`DATE_FORMAT`: `YYYY-MM-DD`}}}"""),
                    after("rows", copy("in", files("Json", "raw", "d.json"), docs, "")),
                    after("in", copy("out", docs, files("Json", "out", "d.json"), """
                            `source`: {`type`: `SnowflakeV2Source`, `exportSettings`: {`type`: `SnowflakeExportCopyCommand`,
                              `additionalCopyOptions`: {`MAX_FILE_SIZE`: `64000000`, `OVERWRITE`: true}}}""")));
            assertThat(report.rows().rejected()).isEqualTo(1);
            assertThat(server.rows("SELECT * FROM t")).hasToString("[[1, a]]");
            assertThat(server.statements()).anyMatch(sql -> sql.contains("ON_ERROR = CONTINUE"));
            assertThat(server.statements()).anyMatch(sql -> sql.contains("MAX_FILE_SIZE = 64000000"));
            assertThat(folder.resolve("data/out/d.json")).hasContent("{\"id\":1,\"lines\":[{\"n\":2}]}");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            `wildcardFolderPath`: `in/mo*`, `wildcardFileName`: `*.dat` | 3
            `wildcardFileName`: `?.csv`                                 | 007 2
            `recursive`: false                                          | 007 2
            `prefix`: `in/mo`                                           | 3
            `modifiedDatetimeStart`: `2001-01-01T00:00:00Z`             | 3
            `modifiedDateTimeEnd`: `2001-01-01T00:00:00Z`               | 007 2
            """)
    void choosesFiles(String settings, String ids) throws Exception {
        Files.setLastModifiedTime(folder.resolve("data/in/a.csv"), FileTime.fromMillis(0));
        run(copy(
                "c",
                files("DelimitedText", "in", ""),
                files("Json", "out", "all.json"),
                "`source`: {`storeSettings`: {" + settings + "}}"));
        assertThat(ids("data/out/all.json")).containsExactlyInAnyOrder(ids.split(" "));
    }

    @Test
    void aWatermarkFlowUpsertsMarkedRowsAndGivesAFileOnlyItsChanges() throws Exception {
        define("dataflow/f", """
                `type`: `MappingDataFlow`, `typeProperties`: {`sources`: [{`name`: `s`, `dataset`: %s}],
                `sinks`: [{`name`: `k`, `linkedService`: {`referenceName`: `disk`}}, {`name`: `j`, `dataset`: %s}],
                `scriptLines`: [`source(allowSchemaDrift: true, enableCdc: true, waterMarkColumn: 'at') ~> s`,
                  `s alterRow(upsertIf(true())) ~> a`,
                  `a sink(format: 'delta', folderPath: 'lake', upsertable: true, keys: ['id']) ~> k`,
                  `s sink(partitionFileNames: ['new.json']) ~> j`]}""".formatted(files("DelimitedText", "raw", "r.csv"), files("Json", "out", "")));
        String flow =
                "{`name`: `f`, `type`: `ExecuteDataFlow`, `typeProperties`: {`dataflow`: {`referenceName`: `f`}}}";
        write("data/raw/r.csv", "id,at\n1,1\n2,2\n");
        run(flow);
        write("data/raw/r.csv", "id,at\n1,3\n2,2\n3,4\n");
        run(flow);
        assertThat(KernelReader.open(folder.resolve("data/lake")).rows())
                .map(row -> row.get("id") + " " + row.get("at"))
                .containsExactlyInAnyOrder("1 3", "2 2", "3 4");
        assertThat(ids("data/out/new.json")).containsExactlyInAnyOrder("1", "3");
    }

    @Test
    void aSecureOutputIsUsedAndNeverShown() throws Exception {
        write("data/raw/s.csv", "word\nhunter2\n");
        RunReport report = run(
                "{`name`: `l`, `type`: `Lookup`, `policy`: {`secureOutput`: true}, `typeProperties`: {`dataset`: "
                        + files("DelimitedText", "raw", "s.csv") + "}}",
                after(
                        "l",
                        copy(
                                "c",
                                files("DelimitedText", "in", "a.csv"),
                                files("Json", "out", "@{activity('l').output.firstRow.word}.json"),
                                "")));
        assertThat(folder.resolve("data/out/hunter2.json")).exists();
        assertThat(report.toString()).doesNotContain("hunter2");
    }

    private List<String> ids(String file) throws IOException {
        List<String> ids = new ArrayList<>();
        for (String line : Files.readAllLines(folder.resolve(file))) {
            ids.add(String.valueOf(Json.parseObject(line).get("id")));
        }
        return ids;
    }

    @Test
    void yamlKeepsAValueOutOfItsSql() throws Exception {
        Database database = PostgresServer.shared().newDatabase();
        String odd = "a\\'); DROP TABLE t; -- ?";
        write("p.yaml", """
                parameters: {text: {type: string}, day: {type: date, default: 2026-01-31}}
                steps:
                  make:
                    script:
                      connection: db
                      sql: [`CREATE TABLE t (day date, a text, b text)`, `INSERT INTO t VALUES (?, ?, @{quote(parameters.text)})`]
                      parameters: [`@{parameters.day}`, `@{parameters.text}`]
                """);
        options.connections(name -> database.connection()).parameters(Map.of("text", odd));
        assertThat(PipelineFiles.load(folder.resolve("p.yaml"), null)
                        .run(options)
                        .failure())
                .isNull();
        assertThat(rows(database, "SELECT a FROM t WHERE a = b AND day = '2026-01-31'"))
                .containsExactly(odd);
    }

    @Test
    void readsAnArmTemplate() throws Exception {
        write("arm/t.json", """
                {`parameters`: {`n`: {`type`: `int`, `defaultValue`: 0}}, `resources`: [{`name`: `[concat(parameters('factoryName'), '/nap')]`,
                 `type`: `Microsoft.DataFactory/factories/pipelines`, `properties`: {`activities`: [
                   {`name`: `w`, `type`: `Wait`, `typeProperties`: {`waitTimeInSeconds`: `[parameters('n')]`}}]}}]}""");
        assertThat(PipelineFiles.load(folder.resolve("arm"), "nap")
                        .run(options.dryRun(true))
                        .steps()
                        .get(0)
                        .plan())
                .containsExactly("Wait 0 s");
    }

    @Test
    void upgradesAndKeepsEveryOtherCharacter() throws Exception {
        String before =
                "\uFEFF{ // ours\r\n\t`properties`: {`type`: `Snowflake`, `typeProperties`: {\r\n\t\t%s,\r\n\t\t`password`: `é`,}}}";
        write(
                "linkedService/sf.json",
                before.formatted(
                        "`connectionString`: `jdbc:snowflake://acme.eu.snowflakecomputing.com/?user=u&db=@{linkedService().db}&role=`"));
        define(
                "pipeline/p",
                "`activities`: ["
                        + copy(
                                "c",
                                "{}",
                                "{}",
                                "`source`: {`type`: `SnowflakeSource`}, `sink`: {`type`: `SnowflakeSink`}")
                        + "]");
        assertThat(Upgrade.run(folder, true).files()).hasSize(2);
        assertThat(Upgrade.run(folder, false).files()).hasSize(2);
        assertThat(Upgrade.run(folder, false).files()).isEmpty();
        assertThat(Files.readString(folder.resolve("linkedService/sf.json")))
                .isEqualTo(before.replace("Snowflake", "SnowflakeV2")
                        .formatted(String.join(
                                ",\r\n\t\t",
                                "`authenticationType`: `Basic`",
                                "`accountIdentifier`: `acme.eu`",
                                "`user`: `u`",
                                "`database`: `@{linkedService().db}`"))
                        .replace('`', '"'));
        assertThat(folder.resolve("pipeline/p.json")).content().contains("SnowflakeV2Source", "SnowflakeV2Sink");
    }

    private static List<String> rows(Database database, String query) throws Exception {
        List<String> rows = new ArrayList<>();
        try (var connection = database.connect();
                ResultSet result = connection.createStatement().executeQuery(query)) {
            while (result.next()) {
                rows.add(result.getString(1));
            }
        }
        return rows;
    }

    private RunReport run(String... activities) throws IOException {
        define("pipeline/main", "`activities`: [" + String.join(",", activities) + "]");
        RunReport report =
                PipelineFiles.load(folder.resolve("pipeline/main.json"), null).run(options);
        assertThat(report.failure()).isNull();
        return report;
    }

    private static String files(String dataset, String folder, String file) {
        return "{`referenceName`: `%s`, `parameters`: {`folder`: `%s`, `file`: `%s`}}".formatted(dataset, folder, file);
    }

    private static String copy(String name, String from, String to, String properties) {
        return "{`name`: `%s`, `type`: `Copy`, `inputs`: [%s], `outputs`: [%s], `typeProperties`: {%s}}"
                .formatted(name, from, to, properties);
    }

    private static String script(String name, String service, String script) {
        return "{`name`: `%s`, `type`: `Script`, `linkedServiceName`: {`referenceName`: `%s`}, `typeProperties`: {`scripts`: [{%s}]}}"
                .formatted(name, service, script);
    }

    private static String after(String earlier, String activity) {
        return "{`dependsOn`: [{`activity`: `" + earlier + "`, `dependencyConditions`: [`Succeeded`]}], "
                + activity.substring(1);
    }

    private void define(String path, String properties) throws IOException {
        write(path + ".json", "{`properties`: {" + properties + "}}");
    }

    private void write(String path, String text) throws IOException {
        Files.createDirectories(folder.resolve(path).getParent());
        Files.writeString(folder.resolve(path), text.replace('`', '"'));
    }
}
