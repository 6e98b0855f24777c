package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.storage.servers.ServerProcess;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class MetricsTest {
    @TempDir
    static Path folder;

    private static TestServer server;
    private static Caller monitor;
    private static String text;

    /** One table that is well, one with an odd name that is behind and broken, and a job whose run fails at its start. */
    @BeforeAll
    @Timeout(300)
    static void serve() throws Exception {
        server = TestServer.in(folder);
        server.runningJobs(1, folder);
        DeltaTable.create(folder.resolve("lake/good"), "id long").append(Row.of("id", 1L));
        DeltaTable bad = DeltaTable.create(folder.resolve("lake/bad"), "id long");
        server.sql("""
                CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '%s'));
                CREATE CATALOG INTEGRATION d CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA;
                CREATE ICEBERG TABLE good CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 'good';
                CREATE ICEBERG TABLE "é""} 1\\" CATALOG = d EXTERNAL_VOLUME = v BASE_LOCATION = 'bad';
                ALTER TABLE good REFRESH;
                CREATE MAPPING "a""b" LEFT = 'firth.default.good' RIGHT = 'conn:nowhere/t';
                EXECUTE MAPPING "a""b"
                """.formatted(folder.resolve("lake")));
        Files.writeString(bad.root().resolve("_delta_log/00000000000000000001.json"), "{\"add\": 5}\n");
        server.call("POST", Caller.admin(server).table("é\"} 1\\") + "/refresh", "");
        server.get("namespaces/default/tables/good");
        server.get("namespaces/default/tables/missing");
        server.call("BREW", "/coffee", "");
        monitor = Caller.user(server, "prometheus", "GRANT ROLE monitor TO USER prometheus");
        while (!scrape(monitor.token()).body().contains("firth_run_duration_seconds_count{kind=\"mapping\"} 1")) {
            Thread.sleep(50);
        }
        // That scrape may have read other series before the run ended.
        text = scrape(monitor.token()).body();
    }

    @AfterAll
    static void close() throws IOException {
        server.close();
    }

    @Test
    void tellsOfTablesRefreshesRunsAndRequests() {
        String table = "table=\"firth.default.\\\"é\\\"\\\"} 1\\\\\\\"\"";
        String load = "route=\"/iceberg/v1/{prefix}/namespaces/{namespace}/tables/{table}\"";
        assertThat(text.lines())
                .contains(
                        "firth_store_up 1.0",
                        "firth_tables{health=\"failing\"} 1.0",
                        "firth_table_failing{code=\"CORRUPT_LOG\"," + table + "} 1.0",
                        "firth_refreshes_total{outcome=\"changed\"} 2.0",
                        "firth_refresh_failures_total{code=\"CORRUPT_LOG\"} 1.0",
                        "firth_runs_total{display_status=\"error\",kind=\"mapping\"} 1.0",
                        "firth_runs_total{display_status=\"reduced_fidelity\",kind=\"pipeline\"} 0.0",
                        "firth_runs_queued 0.0",
                        "firth_job_passed{kind=\"mapping\",name=\"a\\\"b\"} 0.0",
                        "firth_job_last_pass_timestamp_seconds{kind=\"mapping\",name=\"a\\\"b\"} 0.0",
                        "firth_http_requests_total{method=\"GET\"," + load + ",status=\"404\"} 1.0",
                        "firth_http_request_duration_seconds_count{" + load + "} 2",
                        "firth_http_requests_total{method=\"other\",route=\"other\",status=\"404\"} 1.0")
                .anyMatch(line -> line.startsWith("firth_table_lag_seconds{" + table + "} "))
                .anyMatch(line -> line.startsWith("jvm_memory_used_bytes{area=\"heap\"} "))
                .doesNotContain("firth_lag_max_seconds 0.0");
    }

    @Test
    void aMonitorMayReadThemAndNothingElse() {
        assertThat(scrape(TestServer.TOKEN).headers().firstValue("Content-Type"))
                .hasValue("text/plain; version=0.0.4; charset=utf-8");
        assertThat(scrape("wrong").statusCode()).isEqualTo(401);
        assertThat(scrape(Caller.user(server, "ann", "GRANT SELECT ON TABLE good TO USER ann")
                                .token())
                        .statusCode())
                .isEqualTo(403);
        assertThat(monitor.list("/api/tables", "name")).isEmpty();
        assertThat(server.call("POST", "/api/statements", "{\"sql\": \"DROP ROLE monitor\"}")
                        .statusCode())
                .isEqualTo(400);
    }

    @Test
    @Tag("engines")
    void promtoolAcceptsThemAndTheManualsExamples() throws Exception {
        Path promtool = ServerProcess.install("promtool").resolve("promtool");
        assumeTrue(Files.exists(promtool), "promtool is not installed, which takes Debian");
        Path manual = promtool.resolve("../../../docs/metrics.md").normalize();
        List<String> examples = Pattern.compile("(?s)```yaml\n(.*?)```")
                .matcher(Files.readString(manual))
                .results()
                .map(example -> example.group(1))
                .toList();

        check(promtool, text, "metrics");
        check(promtool, examples.get(0), "config", "/dev/stdin");
        check(promtool, examples.get(1), "rules", "/dev/stdin");
        Pattern.compile("firth_\\w+")
                .matcher(Files.readString(manual))
                .results()
                .forEach(name -> assertThat(text).contains("# TYPE " + name.group() + " "));
    }

    private static void check(Path promtool, String input, String... arguments) throws Exception {
        Process process = new ProcessBuilder(
                        Stream.concat(Stream.of(promtool.toString(), "check"), Stream.of(arguments))
                                .toList())
                .redirectInput(Files.writeString(folder.resolve("input"), input).toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }

    private static HttpResponse<String> scrape(String token) {
        return server.get("/metrics", "Authorization", "Bearer " + token);
    }
}
