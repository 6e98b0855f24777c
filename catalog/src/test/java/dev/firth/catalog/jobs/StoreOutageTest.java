package dev.firth.catalog.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.runner.Runner;
import dev.firth.formats.Json;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real runs, whose PostgreSQL store turns the server away. A run lasts for as long as it waits for a mirror. */
@Tag("engines")
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class StoreOutageTest {
    private static final Duration LONG = Duration.ofMinutes(5);

    private final List<Throwable> bugs = new CopyOnWriteArrayList<>();
    private final Database store = PostgresServer.shared().newDatabase();
    private final Database other = PostgresServer.shared().newDatabase();
    private final List<ProcessHandle> strangers =
            ProcessHandle.current().children().toList();

    @TempDir
    Path folder;

    private TestJobs test;
    private DeltaTable delta;

    @BeforeEach
    void open() {
        test = new TestJobs(folder, TestJobs.url(store));
        delta = DeltaTable.create(folder.resolve("orders"), "id long");
        delta.append(Row.of("id", 1L));
        sync();
        delta.append(Row.of("id", 2L));
    }

    @AfterEach
    void close() {
        admit(true);
        test.close();
        assertThat(bugs).isEmpty();
    }

    @Test
    void aResultWaitsForTheStoreAndTheRunIsNotRepeated() throws InterruptedException {
        test.sql("CREATE MAPPING m LEFT = '%s' RIGHT = 'iceberg:%1$s' OPTIONS = (WAIT = '1h'); EXECUTE MAPPING m"
                .formatted(delta.root()));
        serve(LONG);
        await(() -> test.run(1).get("progress") != null);
        ProcessHandle child = child();

        admit(false);
        sync();
        child.onExit().join();
        assertThatThrownBy(test::history).isInstanceOf(FirthException.class);
        admit(true);

        await(() -> test.run(1).get("ended_at") != null);
        assertThat(test.history()).containsExactly("manual pass_clean");
    }

    @Test
    void anAppendIsKilledBeforeItsLeaseEndsAndIsNotRepeated() throws IOException, InterruptedException {
        Path source = Files.writeString(folder.resolve("new.csv"), "id\n7\n");
        other.execute("CREATE TABLE sink (id bigint)");
        Map<String, Object> connection = Json.object("type", other.type());
        connection.putAll(other.settings());
        Files.writeString(folder.resolve("connections.yaml"), Json.write(Map.of("db", connection)));
        test.sql("""
                CREATE PIPELINE p RETRIES = 3 RETRY_INTERVAL_SECONDS = 0 DEFINITION = $$
                steps:
                  load: {copy: {source: '%s', sink: 'conn:db/sink', mode: append}}
                  check: {depends-on: load, compare: {left: '%s', right: 'iceberg:%2$s', wait: 1h}}
                $$; EXECUTE PIPELINE p""".formatted(source, delta.root()));
        serve(Duration.ofSeconds(15));
        await(() -> test.run(1).get("ended_at") != null
                || String.valueOf(test.run(1).get("progress")).contains("succeeded"));
        assertThat(test.run(1)).containsEntry("ended_at", null);
        ProcessHandle child = child();

        admit(false);
        child.onExit().join();
        admit(true);

        await(() -> test.run(1).get("ended_at") != null);
        assertThat(test.history()).containsExactly("manual lost");
        assertThat(test.run(1).get("error").toString()).contains("Check its sinks");
        assertThat(Database.rows(other.table("sink"))).hasSize(1);
    }

    private void serve(Duration lease) {
        Runner.Settings runner =
                new Runner.Settings(Storage.local(), folder, Map.of(), Runner.MEMORY, Runner.DISK, LONG);
        test.jobs.serve(new Jobs.Settings(runner, "server", 1, LONG, lease, LONG, bugs::add));
    }

    private ProcessHandle child() {
        return ProcessHandle.current()
                .children()
                .filter(child -> !strangers.contains(child))
                .findFirst()
                .orElseThrow();
    }

    private void admit(boolean allowed) {
        String name = store.settings().get("database");
        other.execute("ALTER DATABASE " + name + " ALLOW_CONNECTIONS " + allowed);
        if (!allowed) {
            other.execute("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '" + name + "'");
        }
    }

    private void sync() {
        Mirror.of(Storage.local(), Location.of(delta.root())).sync(SyncOptions.defaults());
    }

    /** The pool may still hold a connection that was cut. */
    private static void await(BooleanSupplier condition) throws InterruptedException {
        while (true) {
            try {
                if (condition.getAsBoolean()) {
                    return;
                }
            } catch (FirthException e) {
                assertThat(e.code()).isEqualTo(ErrorCode.DATABASE_FAILED);
            }
            Thread.sleep(100);
        }
    }
}
