package dev.firth.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.Json;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real runs, in child processes. All is asked of a server that runs nothing itself, beside one that does. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobRunsTest {
    private final List<String> notices = new CopyOnWriteArrayList<>();
    private final Set<Object> reached = new TreeSet<>();

    @TempDir
    Path folder;

    private HttpServer receiver;
    private volatile int answer = 200;
    private TestServer front;
    private TestServer worker;
    private DeltaTable delta;

    @BeforeEach
    void start() throws IOException {
        receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", exchange -> {
            int status = answer;
            if (status == 200) {
                notices.add(new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            }
            exchange.sendResponseHeaders(status, -1);
            exchange.close();
        });
        receiver.start();
        front = TestServer.in(folder).runningJobs(0, folder);
        delta = DeltaTable.create(folder.resolve("orders"), "id long, note string");
        delta.append(Row.of("id", 1L, "note", "[1.0]"));
    }

    @AfterEach
    void stop() throws IOException {
        receiver.stop(0);
        front.close();
        if (worker != null) {
            worker.close();
        }
    }

    @Test
    void everyStatusIsReached() throws Exception {
        String same = csv("same", "id,note\n1,[1.0]\n");
        save("equal", same, "incremental", true);
        String first = queue("mappings/equal");
        await(first, "queued");
        worker = TestServer.in(folder).runningJobs(2, folder);
        assertThat(await(first, "pass_clean").get("server")).isEqualTo(worker.url());
        await(queue("mappings/equal"), "no_new_data");

        save("field", csv("field", "id,note\n1,planted\n"), "options", Map.of("key", List.of("id")), "retries", 3);
        assertThat(await(queue("mappings/field"), "fail_field").get("result").toString())
                .contains("planted");
        save("count", csv("count", "id,note\n1,[1.0]\n2,x\n"));
        await(queue("mappings/count"), "fail_count");
        save("schema", csv("schema", "id\n1\n"));
        await(queue("mappings/schema"), "fail_schema");
        front.sql("""
                CREATE DATABASE d; CREATE ICEBERG TABLE t (id bigint); CREATE USER ann; GRANT SELECT ON TABLE t TO USER ann;
                CREATE MAPPING revoked LEFT = 'd.public.t' RIGHT = 'd.public.t' OWNER = ann WEBHOOK = '%s';
                REVOKE SELECT ON TABLE t FROM USER ann""".formatted(webhook()));
        assertThat(await(queue("mappings/revoked"), "error").get("error").toString())
                .contains("not granted");

        String copy = "{parameters: {to: {type: string}}, steps: {load: {copy: {source: '" + same
                + "', sink: '@{parameters.to}'}}}}";
        call("POST", "pipelines", Map.of("name", "load", "definition", copy), 201);
        Path copied = folder.resolve("copied.csv");
        await(
                (String) call("POST", "pipelines/load/runs", Map.of("parameters", Map.of("to", copied)), 202)
                        .get("id"),
                "succeeded");
        assertThat(copied).content().contains("[1.0]");

        roundedSide();
        laggingSide();

        assertThat(reached)
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(DisplayStatus.values()).map(Object::toString).toList());
        assertThat(field("runs?status=passed", "display_status"))
                .containsExactly("pass_clean", "succeeded", "no_new_data", "pass_clean");
        assertThat(field("runs?display_status=reduced_fidelity", "passed")).containsExactly(false);
        assertThat(field("mappings?display_status=reduced_fidelity,fail_count", "name"))
                .containsExactly("count", "rounded");
        assertThat(field("runs?job=field", "trigger")).containsExactly("manual");
        for (Object id : field("runs?status=failed,unproven,error", "id")) {
            until(() -> notices.toString(), sent -> sent.contains("\"run_id\":\"" + id + "\""));
        }
        assertThat(notices.toString()).doesNotContain("\"passed\":true", "cancelled", "planted");
    }

    private void roundedSide() throws Exception {
        try (SnowflakeStandIn snowflake = new SnowflakeStandIn()) {
            snowflake.database().execute("CREATE TABLE ids (id int)", "INSERT INTO ids VALUES (1)", """
                    CREATE VIEW floats AS SELECT id, PARSE_JSON('[1.000000000000000e+00]') AS note FROM ids""");
            Map<String, Object> settings = Json.object("type", "snowflake");
            settings.putAll(snowflake.database().settings());
            Files.writeString(folder.resolve("connections.yaml"), Json.write(Map.of("snow", settings)));
            save("rounded", "conn:snow/floats", "retries", 3, "incremental", true);
            assertThat(await(queue("mappings/rounded"), "reduced_fidelity").get("status"))
                    .isEqualTo("unproven");
        }
    }

    /** A comparison that waits for a mirror runs for as long as the test likes. */
    private void laggingSide() throws Exception {
        sync();
        delta.append(Row.of("id", 2L, "note", "new"));
        String mirror = "iceberg:" + delta.root();
        save("hasty", mirror, "options", Map.of("wait", "0s"), "retries", 1, "retry_interval_seconds", 3600);
        await(queue("mappings/hasty"), "not_ready");
        String retry = (String) field("runs?job=hasty&trigger=retry", "id").get(0);
        assertThat(call("POST", "runs/" + retry + "/cancel", Map.of(), 202).get("display_status"))
                .isEqualTo("cancelled");

        save("slow", mirror, "options", Map.of("wait", "1h"), "timeout_seconds", 1);
        await(queue("mappings/slow"), "timed_out");

        save("patient", mirror, "options", Map.of("wait", "1h"));
        String cancelled = queue("mappings/patient");
        until(() -> get("runs/" + cancelled), run -> run.get("progress") != null);
        call("DELETE", "mappings/patient", Map.of(), 409);
        call("POST", "runs/" + cancelled + "/cancel", Map.of(), 202);
        await(cancelled, "cancelled");

        String lost = (String)
                call("POST", "runs/" + cancelled + "/retry", Map.of(), 202).get("id");
        await(lost, "running");
        worker.close();
        await(lost, "queued");
        worker = TestServer.in(folder).runningJobs(1, folder);
        await(lost, "running");
        try (Connection store = DriverManager.getConnection("jdbc:sqlite:" + folder.resolve("catalog.db"))) {
            store.createStatement().execute("PRAGMA busy_timeout = 60000");
            store.createStatement().execute("UPDATE firth_queue SET holder = 'a stalled server', lease_until = 0");
        }
        await(lost, "lost");
        // The only slot is free again only once the run that lost its lease has been stopped.
        String again = (String) field("runs?job=patient", "id").get(0);
        await(again, "running");
        sync();
        assertThat(await(again, "pass_clean").get("attempt")).isEqualTo(3L);
        await(lost, "lost");
    }

    @Test
    void aCommitQueuesARunAndAWebhookOutlastsARestart() throws Exception {
        front.sql("CREATE DATABASE d; CREATE ICEBERG TABLE t (id bigint)");
        save("watch", "/right", "on_commit", List.of("d.public.t"));
        front.sql("ALTER ICEBERG TABLE d.public.t ADD COLUMN a int");
        until(() -> field("runs?trigger=commit&status=queued", "id"), ids -> ids.size() == 1);

        answer = 503;
        front.sql("DROP TABLE d.public.t");
        Object id = until(() -> field("runs?status=error", "id"), ids -> ids.size() == 1)
                .get(0);
        until(() -> get("runs/" + id).get("webhook").toString(), hook -> hook.contains("503"));
        front.close();
        answer = 200;
        front = TestServer.in(folder).runningJobs(0, folder);

        until(() -> get("runs/" + id).get("webhook").toString(), hook -> hook.contains("delivered"));
        assertThat(notices).singleElement().asString().contains("NO_SUCH_OBJECT");
    }

    @Test
    void definitionsAreSavedAndRunsArePagedAndFiltered() {
        Map<String, Object> saved = Json.object();
        save("a/b, c", "/right", "schedule", "0 3 29 2 *").forEach((key, value) -> saved.put((String) key, value));
        String path = "mappings/a%2Fb%2C%20c";
        saved.put("comment", "new");
        assertThat(saved).containsEntry("webhook", "****").doesNotContainEntry("next_run_at", null);
        assertThat(call("PUT", path, saved, 200)).isEqualTo(saved);
        call("POST", "mappings", Map.of("name", "a/b, c", "left", "/a", "right", "/b"), 409);
        save("z", "/right");
        assertThat(field("mappings?page_token=" + get("mappings?limit=1").get("next_page_token"), "name"))
                .containsExactly("z");
        assertThat(field("mappings?q=A%2F", "comment")).containsExactly("new");
        call("PUT", path, Map.of("left", "/a", "right", "/b", "shedule", "1h"), 400);
        call("PUT", path, Map.of("left", "/a", "right", "/b", "retries", "2"), 400);
        call("POST", path + "/runs", Map.of("parameters", Map.of("a", "b")), 400);

        List<Object> ids = new ArrayList<>();
        Stream.generate(() -> queue(path)).limit(3).forEach(id -> ids.add(0, id));
        Map<?, ?> page = get("runs?limit=2&job=a%2Fb%2C%20c&kind=mapping&since=2020-01-01T00:00:00Z");
        assertThat(page.get("total")).isEqualTo(3L);
        assertThat(field("runs?limit=2", "id")).isEqualTo(ids.subList(0, 2));
        assertThat(field("runs?limit=2&page_token=" + page.get("next_page_token"), "id"))
                .isEqualTo(ids.subList(2, 3));
        for (String none : List.of("kind=pipeline", "until=2020-01-01T00:00:00Z", "table=x", "job=x", "status=error")) {
            assertThat(field("runs?" + none, "id")).as(none).isEmpty();
        }
        call("GET", "runs?display_status=fine", Map.of(), 400);
        call("GET", "runs/x", Map.of(), 404);

        assertThat(front.call("DELETE", "/api/" + path, "").statusCode()).isEqualTo(204);
        assertThat(field("runs", "id")).isEmpty();
        assertThat(front.sql("SHOW AUDIT LOG LIKE '%mapping%'").toString())
                .contains("create mapping", "replace mapping", "execute mapping", "drop mapping", "ALREADY_EXISTS");
    }

    private void sync() {
        Mirror.of(Storage.local(), Location.of(delta.root())).sync(SyncOptions.defaults());
    }

    private String csv(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name + ".csv"), text).toString();
    }

    private Map<?, ?> save(String name, String right, Object... more) {
        Map<String, Object> mapping = Json.object(more);
        mapping.putAll(Map.of("name", name, "left", delta.root(), "right", right, "webhook", webhook()));
        return call("POST", "mappings", mapping, 201);
    }

    private String webhook() {
        return "http://127.0.0.1:" + receiver.getAddress().getPort() + "/";
    }

    private String queue(String job) {
        return (String) call("POST", job + "/runs", Map.of(), 202).get("id");
    }

    private Map<?, ?> await(String id, String status) throws InterruptedException {
        Map<?, ?> run = until(
                () -> get("runs/" + id),
                found -> status.equals(found.get("display_status")) || found.get("ended_at") != null);
        assertThat(run.get("display_status")).as(run.toString()).isEqualTo(status);
        reached.add(status);
        return run;
    }

    private List<Object> field(String list, String name) {
        return ((List<?>) get(list).get("items"))
                .stream().<Object>map(item -> ((Map<?, ?>) item).get(name)).toList();
    }

    private Map<?, ?> get(String path) {
        return call("GET", path, Map.of(), 200);
    }

    private Map<?, ?> call(String method, String path, Map<String, ?> body, int status) {
        String reply = Caller.admin(front)
                .call(status, method, "/api/" + path, body.isEmpty() ? "" : Json.write(body))
                .toString();
        try {
            return Json.parseObject(reply);
        } catch (IOException e) {
            throw new AssertionError(reply, e);
        }
    }

    private static <T> T until(Supplier<T> look, Predicate<T> wanted) throws InterruptedException {
        for (T seen = look.get(); ; seen = look.get()) {
            if (wanted.test(seen)) {
                return seen;
            }
            Thread.sleep(100);
        }
    }
}
