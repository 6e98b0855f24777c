package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.firth.bench.Options.Size;
import dev.firth.testkit.SparkCluster;
import dev.firth.testkit.SparkRun;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Times commands on a standalone Spark cluster and in one process. A time counts only if both give the same result. */
final class SparkBench {
    private static final ObjectMapper JSON = new ObjectMapper();
    /** In a command, stands for the folder that it writes. */
    private static final String OUT = "OUT";

    private final Path repository;
    private final boolean prepares;
    private final Set<Size> sizes;
    private final Set<SparkCase> cases;
    private final int files;
    private final int tables;
    private final int runs;
    private final Path work;
    private final Path scratch;

    /** @param inputs what is brought into the page cache first */
    private record Trial(SparkReport.Entry entry, List<Object> command, List<Path> inputs) {}

    SparkBench(Path repository, List<String> args, Path defaultWork) {
        this.prepares = args.indexOf("prepare") == 0;
        Map<String, String> given = Options.values(
                args.subList(prepares ? 1 : 0, args.size()),
                List.of("--rows", "--cases", "--files", "--tables", "--runs", "--work"));
        this.repository = repository;
        this.sizes = Options.choose(Size.class, size -> size.title, given.get("--rows"));
        this.cases = Options.choose(SparkCase.class, SparkCase::name, given.get("--cases"));
        this.files = Options.count(given, "--files", 100_000);
        this.tables = Options.count(given, "--tables", 2000);
        this.runs = Options.count(given, "--runs", 1);
        this.work = Options.work(given, defaultWork);
        this.scratch = work.resolve("firth-bench-output/spark");
    }

    SparkReport measure() throws IOException, InterruptedException {
        Folders.delete(scratch);
        Path jar = build();
        List<Trial> trials = new ArrayList<>();
        for (SparkCase timed : cases) {
            trials.addAll(trials(timed));
        }
        SparkReport report = new SparkReport();
        if (prepares) {
            return report;
        }
        try (SparkCluster cluster =
                new SparkCluster(repository.resolve(".tools/spark-cluster/home"), scratch.resolve("cluster"), "2g")) {
            for (int round = 0; round < runs; round++) {
                for (Trial trial : trials) {
                    report.attempt(trial.entry, () -> report.add(trial.entry, time(trial, cluster, jar)));
                }
            }
        } finally {
            Folders.delete(scratch.resolve("out"));
        }
        return report;
    }

    /** Throws unless two reports agree in all but their times, their bytes and what names a copy's new files. */
    static void requireSame(String alone, String spread) throws IOException {
        JsonNode expected = essence(alone);
        JsonNode actual = essence(spread);
        for (Map.Entry<String, JsonNode> field : expected.properties()) {
            if (!field.getValue().equals(actual.path(field.getKey()))) {
                throw new IOException("the cluster's " + field.getKey() + " is not that of one process");
            }
        }
    }

    private static JsonNode essence(String report) throws IOException {
        return ((ObjectNode) JSON.readTree(report))
                .without(List.of("milliseconds", "bytes_read", "files_written", "sink"));
    }

    /** Returns the jar. */
    private Path build() throws IOException, InterruptedException {
        System.err.println("Preparing Firth and Spark");
        firth(List.of("--version"));
        run(List.of(repository.resolve(".ci/install-spark-cluster")));
        Path pom = repository.resolve("pom.xml");
        run(List.of("mvn", "-B", "-q", "-f", pom, "-pl", "spark", "-am", "-Dmaven.test.skip=true", "package"));
        return Folders.list(repository.resolve("spark/target")).stream()
                .filter(file -> file.getFileName().toString().matches("firth-spark-.*\\.jar"))
                .reduce((older, newer) -> newer)
                .orElseThrow();
    }

    /** Generates what they read, unless that was kept. */
    private List<Trial> trials(SparkCase timed) throws IOException, InterruptedException {
        return switch (timed) {
            case START -> List.of(onFiles(timed, Case.SMALL.files));
            case COMPARE_FILES, COPY_FILES -> List.of(onFiles(timed, files));
            case SYNC -> {
                Path lake = Lake.in(work, tables, root -> firth(List.of("sync", "--lake", root)))
                        .root();
                yield List.of(new Trial(
                        new SparkReport.Entry(timed, tables),
                        List.of("sync", "--lake", lake, "--to", OUT),
                        List.of(lake)));
            }
            case COMPARE, COPY, CSV -> {
                List<Trial> trials = new ArrayList<>();
                for (Size size : sizes) {
                    trials.add(onRows(timed, size));
                }
                yield trials;
            }
        };
    }

    private Trial onFiles(SparkCase timed, int count) throws IOException {
        TimedTable table = TimedTable.in(work, count);
        table.reset();
        return new Trial(
                new SparkReport.Entry(timed, count),
                timed == SparkCase.COPY_FILES
                        ? List.of("copy", table.root(), OUT, "--sink-format", "iceberg")
                        : List.of("compare", table.root(), table.root()),
                List.of(table.root()));
    }

    private Trial onRows(SparkCase timed, Size size) throws IOException, InterruptedException {
        SparkReport.Entry entry = new SparkReport.Entry(timed, 6_000_000L * size.scale);
        if (timed == SparkCase.CSV) {
            Path csv = LineItemFile.in(work.resolve(size.title), size.scale).csv();
            return new Trial(entry, List.of("copy", csv, OUT, "--sink-format", "delta"), List.of(csv));
        }
        LineItemPair pair = LineItemPair.in(
                work.resolve("firth-bench-spark-" + size.title), size.scale, repository.resolve("firth"));
        return timed == SparkCase.COPY
                ? new Trial(
                        entry, List.of("copy", pair.delta(), OUT, "--sink-format", "iceberg"), List.of(pair.delta()))
                : new Trial(
                        entry, List.of("compare", pair.delta(), pair.iceberg()), List.of(pair.delta(), pair.iceberg()));
    }

    private SparkReport.Sample time(Trial trial, SparkCluster cluster, Path jar)
            throws IOException, InterruptedException {
        Path one = scratch.resolve("out/alone");
        Path many = scratch.resolve("out/spread");
        Folders.delete(scratch.resolve("out"));
        for (Path input : trial.inputs) {
            Folders.warm(input);
        }
        run(List.of("sync"));
        Run alone = firth(arguments(trial, one));
        run(List.of("sync"));
        SparkTimes spark = submit(cluster, jar, arguments(trial, many));
        System.err.printf(
                Locale.ROOT,
                "%s: %.1f s alone, %.1f s on Spark%n",
                trial.entry,
                alone.seconds(),
                spark.driver().seconds());
        requireSame(alone.output(), spark.driver().output().replace(many.toString(), one.toString()));
        // A comparison exits with 0 only for a clean pass.
        if (trial.entry.timed() == SparkCase.SYNC) {
            String table = Lake.namespace(tables - 1) + "/" + Lake.name(tables - 1);
            firth(List.of("compare", trial.inputs.get(0).resolve(table), many.resolve(table)));
        } else if (trial.command.contains(OUT)) {
            firth(List.of("compare", one, many));
        }
        return new SparkReport.Sample(alone, spark);
    }

    private SparkTimes submit(SparkCluster cluster, Path jar, List<String> arguments)
            throws IOException, InterruptedException {
        Path collections = scratch.resolve("collections.log");
        List<String> flags =
                List.of("--driver-java-options", "-Xlog:gc:file=" + collections.getFileName() + "::filecount=0");
        try (SparkRun run = cluster.submit(flags, jar, arguments, scratch, Map.of())) {
            long started = System.nanoTime();
            Process driver = run.driver();
            long peak = 0;
            Duration processor = Duration.ZERO;
            while (!driver.waitFor(Run.SAMPLE_MILLIS, TimeUnit.MILLISECONDS)) {
                peak = Math.max(peak, Run.kilobytes(driver, "VmHWM"));
                processor = driver.info().totalCpuDuration().orElse(processor);
            }
            double seconds = (System.nanoTime() - started) / 1e9;
            SparkRun.Result result = run.result();
            if (result.exitCode() != 0) {
                throw new IOException("spark-submit exited with " + result.exitCode() + "; see " + cluster.folder());
            }
            return SparkTimes.of(
                    new Run(seconds, processor.toMillis() / 1e3, peak, result.out()),
                    result.events(),
                    Files.readString(collections));
        }
    }

    private static List<String> arguments(Trial trial, Path out) {
        return Stream.concat(trial.command.stream(), Stream.of("--json"))
                .map(word -> (word.equals(OUT) ? out : word).toString())
                .toList();
    }

    private Run firth(List<?> arguments) throws IOException, InterruptedException {
        return run(Stream.concat(Stream.of(repository.resolve("firth")), arguments.stream())
                .toList());
    }

    private Run run(List<?> command) throws IOException, InterruptedException {
        return Run.of(command.stream().map(Object::toString).toList(), Map.of(), scratch);
    }
}
