package dev.firth.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.access.Principal;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.runner.Execution;
import dev.firth.catalog.runner.Outcome;
import dev.firth.catalog.runner.Progress;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.runner.Task;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** How a child is stopped. A mapping that waits an hour to recheck a difference stands in for a long run. */
@Tag("engines")
@Timeout(300)
class RunnerLimitsTest extends RunnerTestBase {
    @Test
    @EnabledOnOs(OS.LINUX)
    void aChildHasNothingOfItsServersAndStopsWhenCancelled() throws Exception {
        environment.put("FIRTH_TOKEN", "hunter2");
        BlockingQueue<Progress> progress = new LinkedBlockingQueue<>();
        Execution execution = runner.start(waiting(), Principal.ADMIN, LONG, progress::add);
        while (!progress.take().phase().equals("rechecking")) {
            // Earlier phases may or may not be seen.
        }
        ProcessHandle child = child(ProcessHandle.current());
        Path process = Path.of("/proc/" + child.pid());
        Path scratch = process.resolve("cwd").toRealPath();
        assertThat(Files.readString(process.resolve("environ"))).isEqualTo("LC_ALL=C.UTF-8\0");
        assertThat(Files.readString(process.resolve("cmdline"))).doesNotContain("orders", "hunter2");

        execution.cancel();

        assertEnds(execution.await(), DisplayStatus.CANCELLED, true);
        assertThat(child.isAlive()).isFalse();
        assertThat(scratch).doesNotExist();
    }

    @Test
    void aCancelledPipelineTellsWhichStepsRan() throws Exception {
        Path other = file("other.csv", "id\n2\n");
        BlockingQueue<Progress> progress = new LinkedBlockingQueue<>();
        Execution execution = runner.start(pipeline("""
                steps:
                  a: {copy: {source: %1$s, sink: firth.default.t, mode: append}}
                  b: {depends-on: a, compare: {left: %1$s, right: %2$s, key: id, recheck: 1h}}
                  c: {depends-on: b, lookup: {source: %1$s}}
                """, ORDERS, other), Principal.ADMIN, LONG, progress::add);
        List<Progress.Step> wanted = List.of(
                new Progress.Step("a", "succeeded", 1),
                new Progress.Step("b", "running", 0),
                new Progress.Step("c", "waiting", 0));
        while (!progress.take().steps().equals(wanted)) {
            // Only the state in which it stays is sure to be seen.
        }

        execution.cancel();

        assertEnds(execution.await(), DisplayStatus.CANCELLED, false);
        assertThat(List.copyOf(progress).get(progress.size() - 1).steps())
                .extracting(Progress.Step::status)
                .containsExactly("succeeded", "cancelled", "cancelled");
        assertThat(execution.await().result())
                .containsEntry("status", "cancelled")
                .containsEntry("rows_written", 1L);
        assertThat(execution.await().error().get("hint")).asString().contains("check its sinks");
    }

    @Test
    void timeDiskAndMemoryHaveLimits() throws IOException {
        Outcome late = runner.start(waiting(), Principal.ADMIN, Duration.ZERO, progress -> {})
                .await();
        assertEnds(late, DisplayStatus.TIMED_OUT, true);

        try (Runner tight = runner(Runner.MEMORY, 1)) {
            Outcome full = tight.start(waiting(), Principal.ADMIN, LONG, progress -> {})
                    .await();
            assertEnds(full, DisplayStatus.ERROR, false);
            assertThat(full.error()).containsEntry("code", "LIMIT_EXCEEDED");
        }
        Path wide = file("wide.csv", "id\n" + ("x".repeat(6 << 20) + "\n").repeat(8));
        try (Runner tight = runner(32 << 20, Runner.DISK)) {
            Outcome starved = tight.start(
                            mapping(wide, file("none.csv", "id\ny\n")), Principal.ADMIN, LONG, progress -> {})
                    .await();
            assertEnds(starved, DisplayStatus.ERROR, false);
            assertThat(starved.error()).containsEntry("code", "OUT_OF_MEMORY");
            assertThat(starved.summary()).contains("32 MiB");
        }
    }

    @Test
    void aChildThatIsKilledIsAnErrorThatMayBeRetried() throws Exception {
        CountDownLatch started = new CountDownLatch(1);
        Execution execution = runner.start(waiting(), Principal.ADMIN, LONG, progress -> started.countDown());
        started.await();

        child(ProcessHandle.current()).destroyForcibly();

        assertEnds(execution.await(), DisplayStatus.ERROR, true);
    }

    @ParameterizedTest
    @CsvSource({"KILL, 3600", "STOP, 5"})
    @EnabledOnOs(OS.LINUX)
    void aChildEndsWithItsParent(String signal, String silence) throws Exception {
        Process parent = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Parent.class.getName(),
                        orders.root().toString(),
                        file("other.csv", "id\n2\n").toString(),
                        silence)
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        try {
            assertThat(parent.getInputStream().read()).isNotNegative();
            Path process = Path.of("/proc/" + child(parent.toHandle()).pid());
            Path scratch = process.resolve("cwd").toRealPath();

            assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + parent.pid())
                            .start()
                            .waitFor())
                    .isZero();

            // A process that nobody has waited for is still listed, but has no folder.
            while (Files.exists(process.resolve("cwd"))) {
                Thread.sleep(20);
            }
            assertThat(scratch).doesNotExist();
        } finally {
            parent.descendants().forEach(ProcessHandle::destroyForcibly);
            parent.destroyForcibly().waitFor();
        }
    }

    /** A server with one run, which prints a line once its child works. */
    static final class Parent {
        public static void main(String[] arguments) {
            Path home = Path.of(arguments[1]).getParent();
            Runner.Settings settings = new Runner.Settings(
                    Storage.local(),
                    home,
                    Map.of(),
                    Runner.MEMORY,
                    Runner.DISK,
                    Duration.ofSeconds(Long.parseLong(arguments[2])));
            // Paths alone need no catalog.
            new Runner(null, settings)
                    .start(
                            mapping(arguments[0], arguments[1], "key", "id", "recheck", "1h"),
                            Principal.ADMIN,
                            LONG,
                            progress -> System.out.println())
                    .await();
        }
    }

    private Task waiting() throws IOException {
        return mapping(ORDERS, file("other.csv", "id\n2\n"), "key", "id", "recheck", "1h");
    }

    private static ProcessHandle child(ProcessHandle parent) {
        return parent.children()
                .filter(process -> process.info().commandLine().orElse("").contains("JobProcess"))
                .findFirst()
                .orElseThrow();
    }
}
