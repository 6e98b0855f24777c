package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two processes of {@code firth serve} on one PostgreSQL. */
@Tag("engines")
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class JobServersTest {
    private static final String TOKEN = "a-token-for-tests";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final List<Process> processes = new ArrayList<>();
    private final Database database = PostgresServer.shared().newDatabase();
    private final String store =
            database.url() + "?user=" + PostgresServer.USER + "&password=" + PostgresServer.PASSWORD;

    @TempDir
    Path folder;

    private record Server(Process process, URI url) {
        boolean holds(Map<String, Object> run) {
            return String.valueOf(run.get("server")).endsWith(":" + url.getPort());
        }
    }

    @AfterEach
    void kill() throws InterruptedException {
        for (Process process : processes) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void aScheduledJobRunsOnceAndAgainAfterItsServerIsKilled() throws Exception {
        DeltaTable delta = DeltaTable.create(folder.resolve("orders"), "id long");
        delta.append(Row.of("id", 1L));
        assertThat(Invocation.of("sync", delta.root()).exitCode()).isZero();
        // The comparison waits for the mirror, and so runs until the test syncs again.
        delta.append(Row.of("id", 2L));
        List<Server> servers = List.of(start("one"), start("other"));
        sql("CREATE MAPPING m LEFT = '%1$s' RIGHT = 'iceberg:%1$s' OPTIONS = (WAIT = '1h') SCHEDULE = '366d'"
                .formatted(delta.root()));
        // Its slot comes now, for both servers at once.
        database.execute("UPDATE firth_jobs SET next_at = (extract(epoch FROM now()) * 1000)::bigint");

        Map<String, Object> first = await(servers.get(0), 1, run -> run.get("progress") != null);
        Server runner = servers.get(servers.get(0).holds(first) ? 0 : 1);
        Server survivor = servers.get(servers.get(0).holds(first) ? 1 : 0);
        List<ProcessHandle> children = runner.process.children().toList();
        assertThat(children).hasSize(1);
        assertThat(survivor.process.children()).isEmpty();
        assertThat(history(survivor)).containsExactly("schedule running");

        runner.process.destroyForcibly().waitFor();
        await(survivor, 2, run -> run.get("progress") != null);
        assertThat(children.get(0).info().arguments())
                .as("the run that lost its server")
                .isEmpty();
        assertThat(Invocation.of("sync", delta.root()).exitCode()).isZero();

        assertThat(survivor.holds(await(survivor, 2, run -> run.get("ended_at") != null)))
                .isTrue();
        assertThat(history(survivor)).containsExactly("retry pass_clean", "schedule lost");

        delta.append(Row.of("id", 3L));
        sql("EXECUTE MAPPING m");
        await(survivor, 3, run -> run.get("progress") != null);
        ProcessHandle child = survivor.process.children().findFirst().orElseThrow();
        Server third = start("third");
        signal("STOP", survivor);
        await(third, 4, run -> run.get("progress") != null);
        assertThat(child.info().arguments()).as("the run whose server stalled").isEmpty();
        signal("CONT", survivor);

        third.process.toHandle().destroy();
        third.process.waitFor();
        await(survivor, 4, run -> run.get("progress") != null && survivor.holds(run));
        assertThat(history(survivor))
                .as("after a stall and a shutdown")
                .containsExactly("retry running", "manual lost", "retry pass_clean", "schedule lost");
        assertThat(List.of(folder.resolve("one.err"), folder.resolve("other.err"), folder.resolve("third.err")))
                .allSatisfy(errors -> assertThat(errors).isEmptyFile());
    }

    private Server start(String name) throws IOException {
        ProcessBuilder builder = Invocation.process(
                "serve", "--port", 0, "--home", folder.resolve(name), "--store", store, "--job-lease", "20s", "--json");
        builder.environment().put("FIRTH_TOKEN", TOKEN);
        Process process =
                builder.redirectError(folder.resolve(name + ".err").toFile()).start();
        processes.add(process);
        Map<String, Object> started =
                Invocation.parse(process.inputReader(UTF_8).readLine());
        assertThat(started).doesNotContainKey("error");
        return new Server(process, URI.create((String) started.get("url")));
    }

    private static void signal(String name, Server server) throws Exception {
        assertThat(new ProcessBuilder("sh", "-c", "kill -" + name + " " + server.process.pid())
                        .start()
                        .waitFor())
                .isZero();
    }

    private String sql(String statement) {
        Invocation done = Invocation.of("sql", "--home", folder.resolve("sql"), "--store", store, "-e", statement);
        assertThat(done.exitCode()).as(done.err()).isZero();
        return done.out();
    }

    private Map<String, Object> await(Server server, int id, Predicate<Map<String, Object>> wanted) throws Exception {
        while (true) {
            Map<String, Object> run = get(server, "/api/runs/" + id);
            if (wanted.test(run)) {
                return run;
            }
            assertThat(run.get("ended_at")).as(run.toString()).isNull();
            Thread.sleep(250);
        }
    }

    private List<String> history(Server server) throws Exception {
        return ((List<?>) get(server, "/api/runs").get("items"))
                .stream()
                        .map(Invocation::object)
                        .map(run -> run.get("trigger") + " " + run.get("display_status"))
                        .toList();
    }

    private Map<String, Object> get(Server server, String path) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(server.url.resolve(path))
                .header("Authorization", "Bearer " + TOKEN)
                .build();
        return Invocation.parse(
                http.send(request, HttpResponse.BodyHandlers.ofString()).body());
    }
}
