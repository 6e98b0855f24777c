package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Outcome;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.runner.Task;
import dev.firth.formats.Json;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;

/** A runner over the catalog, in which {@code orders} mirrors a Delta table and Ann may read it. */
abstract class RunnerTestBase extends SqlTestBase {
    static final Duration LONG = Duration.ofMinutes(5);
    static final String ORDERS = "firth.default.orders";

    Runner runner;
    Principal ann;

    @BeforeEach
    void openRunner() {
        runner = runner(Runner.MEMORY, Runner.DISK);
        run(link("orders", "") + "; create user ann; create role r; grant role r to user ann;"
                + "grant usage on database firth to role r; grant usage on schema default to role r;"
                + "grant select on table orders to role r");
        String token =
                (String) column(run("alter user ann add pat t"), "token_secret").get(0);
        ann = catalog.accounts().withToken(token).principal();
    }

    @AfterEach
    void closeRunner() {
        runner.close();
    }

    Runner runner(long memory, long disk) {
        return new Runner(catalog, new Runner.Settings(Storage.local(), folder, environment, memory, disk, LONG));
    }

    static Task.Mapping mapping(Object left, Object right, Object... options) {
        return new Task.Mapping(left.toString(), right.toString(), Json.object(options), false, null);
    }

    static Task.Pipeline pipeline(String definition, Object... values) {
        return new Task.Pipeline("p", definition.formatted(values), Map.of());
    }

    Outcome outcome(Task task, Principal owner) {
        return runner.start(task, owner, LONG, progress -> {}).await();
    }

    Path file(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.writeString(folder.resolve(name), text);
    }

    static void assertEnds(Outcome outcome, DisplayStatus status, boolean retryable) {
        assertThat(outcome.status()).as(outcome.summary()).isEqualTo(status);
        assertThat(outcome.retryable()).as("retryable").isEqualTo(retryable);
    }
}
