package dev.firth.testkit;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One {@code spark-submit} on a {@link SparkCluster}. Closing it ends the driver, if that still runs. */
public final class SparkRun implements AutoCloseable {
    private static final Duration PATIENCE = Duration.ofMinutes(5);
    private static final Pattern TASK_END = Pattern.compile(
            "\"SparkListenerTaskEnd\".*?\"Reason\":\"(\\w+)\".*?\"Task Info\".*?\"Executor ID\":\"(\\w+)\"");

    private final Path folder;
    private final Process worker;
    private final Process driver;

    SparkRun(ProcessBuilder submit, Path folder, Process worker) throws IOException {
        this.folder = folder;
        this.worker = worker;
        this.driver = submit.start();
    }

    /**
     * How it ended.
     *
     * @param events Spark's event log; empty if no application was started
     */
    public record Result(int exitCode, String out, String err, String events) {
        /** Those that finished a task. Each worker has one. */
        public Set<String> busyExecutors() {
            return successes(events.lines()).map(end -> end.group(2)).collect(Collectors.toSet());
        }

        /** How many tasks succeeded after an executor was lost. None means that it was not lost in mid-run. */
        public long tasksAfterLoss() {
            return successes(events.lines().dropWhile(event -> !event.contains("SparkListenerExecutorRemoved")))
                    .count();
        }

        private static Stream<Matcher> successes(Stream<String> events) {
            return events.map(TASK_END::matcher)
                    .filter(end -> end.find() && end.group(1).equals("Success"));
        }
    }

    /** Waits until the driver has logged something. */
    public void await(String regex) throws IOException, InterruptedException {
        await(driver, regex, folder.resolve("err"));
    }

    /** Kills the first worker and its executor, and returns once the driver has noticed. */
    public void killWorker() throws IOException, InterruptedException {
        kill(worker);
        await("Lost executor");
    }

    /** For a benchmark to watch. */
    public Process driver() {
        return driver;
    }

    public Result result() throws IOException, InterruptedException {
        return result(PATIENCE);
    }

    public Result result(Duration patience) throws IOException, InterruptedException {
        if (!driver.waitFor(patience.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IllegalStateException("spark-submit did not end:\n" + text(folder.resolve("err")));
        }
        StringBuilder events = new StringBuilder();
        for (Path log : list(folder.resolve("events"))) {
            events.append(log.getFileName().toString().startsWith(".") ? "" : text(log));
        }
        return new Result(
                driver.exitValue(), text(folder.resolve("out")), text(folder.resolve("err")), events.toString());
    }

    @Override
    public void close() {
        kill(driver);
    }

    /** With SIGKILL, as when a machine is lost. The parent goes first, so that it starts no other child. */
    static void kill(Process process) {
        List<ProcessHandle> children = process.descendants().toList();
        process.destroyForcibly();
        children.forEach(ProcessHandle::destroyForcibly);
        process.onExit().join();
    }

    static MatchResult await(Process process, String regex, Path log) throws IOException, InterruptedException {
        Pattern wanted = Pattern.compile(regex);
        long started = System.nanoTime();
        while (true) {
            boolean hopeless = !process.isAlive() || System.nanoTime() - started > PATIENCE.toNanos();
            Matcher found = wanted.matcher(text(log));
            if (found.find()) {
                return found;
            } else if (hopeless) {
                throw new IllegalStateException("Spark never logged '" + regex + "':\n" + text(log));
            }
            Thread.sleep(20);
        }
    }

    /** A log may end within a character. */
    private static String text(Path file) throws IOException {
        return new String(Files.readAllBytes(file), StandardCharsets.UTF_8);
    }

    static List<Path> list(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.toList();
        }
    }
}
