package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code firth sql} on a home and on a server, and the names that it gives to other commands. */
class SqlCommandTest {
    @TempDir
    Path folder;

    private DeltaTable orders;
    private String setup;

    @BeforeEach
    void aLake() {
        orders = DeltaTable.create(folder.resolve("lake/orders"), "id long, note string");
        orders.append(Row.of("id", 1L, "note", "é\u001b[2J"), Row.of("id", 22L, "note", null));
        setup = """
                CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'é' STORAGE_PROVIDER = 'LOCAL'
                  STORAGE_BASE_URL = '%s')) ALLOW_WRITES = FALSE;
                CREATE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA ENABLED = TRUE;
                CREATE DATABASE shop;
                CREATE ICEBERG TABLE orders CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 'orders';
                """.formatted(folder.resolve("lake"));
    }

    @Test
    void aScriptDefinesWhatLaterRunsQueryAndCompare() throws IOException {
        Path script = Files.writeString(folder.resolve("setup.sql"), setup.replace("\n", "\r\n"), UTF_16);
        assertThat(firth("sql", "-f", script).out()).endsWith("Table orders successfully created.\n");

        assertThat(firth("sql", "-e", "USE shop", "-e", "SELECT * FROM orders ORDER BY id")
                        .out())
                .endsWith("""
                id | note
                ---+-----------
                 1 | é\\u001b[2J
                22 | NULL
                (2 rows)
                """);
        orders.append(Row.of("id", 3L, "note", ""));
        assertThat(firth("compare", orders.root(), "shop.public.orders", "--json")
                        .json())
                .containsEntry("status", "pass_clean")
                .containsEntry("right_rows", 3L);
        assertThat(firth("compare", orders.root(), "shop.public.none", "--json").error())
                .containsEntry("code", "NO_SUCH_OBJECT");
    }

    @Test
    void aConnectionMayComeFromAStatementButNotFromBoth() throws IOException {
        firth("sql", "-e", "CREATE CONNECTION lake TYPE = storage ROOT = '" + folder.resolve("lake") + "'");

        assertThat(firth("compare", "conn:lake/orders", orders.root()).exitCode())
                .isZero();
        Files.writeString(folder.resolve("home/connections.yaml"), "lake: {type: storage, root: /}");
        assertThat(firth("compare", "conn:lake/orders", orders.root()).err()).contains("and by a statement");
    }

    @Test
    void aServerRefusesLimitsThatNoJobCouldRunIn() {
        for (String flag : "--job-slots=-1 --job-memory=1 --job-disk=0 --job-timeout=0 --job-lease=1s".split(" ", -1)) {
            assertThat(firth("serve", flag).err()).contains(flag.substring(0, flag.indexOf('=')) + " is out of range");
        }
    }

    @Test
    @Timeout(300)
    void aServerRunsThemAsAHomeDoesAlsoFromAPipe() throws IOException, InterruptedException {
        ProcessBuilder serve = Invocation.process("serve", "--port", 0, "--home", folder.resolve("home"), "--json");
        serve.environment().remove("FIRTH_TOKEN");
        Process server = serve.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        try {
            Object url = Invocation.parse(server.inputReader(UTF_8).readLine()).get("url");
            ProcessBuilder sql = Invocation.process("sql", "--server", url, "--home", folder.resolve("home"), "--json");
            sql.environment().remove("FIRTH_TOKEN");
            Process client = sql.redirectInput(
                            Files.writeString(folder.resolve("in"), setup + "DESC TABLE orders;\n DROP orders;")
                                    .toFile())
                    .start();
            Map<String, Object> reply =
                    Invocation.parse(client.inputReader(UTF_8).readLine());

            assertThat(client.waitFor()).isEqualTo(2);
            assertThat(Invocation.object(reply.get("error")))
                    .containsEntry("line", 7L)
                    .containsEntry("column", 7L);
            assertThat((List<?>) reply.get("results")).hasSize(5);
            assertThat(firth("sql", "--server", url, "-e", "SHOW TABLES IN ACCOUNT"))
                    .isEqualTo(firth("sql", "-e", "SHOW TABLES IN ACCOUNT"));
            assertThat(Invocation.withEnvironment(
                                    Map.of("FIRTH_TOKEN", "wrong"), "sql", "--server", url, "-e", "SHOW ROLES")
                            .err())
                    .contains("NOT_GRANTED");
        } finally {
            server.destroyForcibly().waitFor();
        }
    }

    private Invocation firth(Object... arguments) {
        return Invocation.of(List.of(arguments), "--home", folder.resolve("home"));
    }
}
