package dev.firth.spark;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.SparkCluster;
import dev.firth.testkit.SparkRun;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/** The jar, through {@code spark-submit}, on a standalone master with two workers. It is held against one process. */
@Tag("engines")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class SparkSubmitTest {
    private static final Path HOME = Path.of("../.tools/spark-cluster/home");
    private static final String KEY = "c2VlbkJ5Tm9PbmU";

    private static SparkCluster cluster;

    @TempDir
    Path folder;

    @BeforeAll
    static void start(@TempDir Path logs) throws Exception {
        assumeTrue(Files.isDirectory(HOME), "Run .ci/install-spark-cluster");
        cluster = new SparkCluster(HOME, logs, "512m");
    }

    @AfterAll
    static void stop() {
        if (cluster != null) {
            cluster.close();
        }
    }

    /** First, since it leaves both workers alive. */
    @Test
    @Order(1)
    void aLakeIsSyncedAsByOneProcessAndNoKeyIsLogged() throws Exception {
        List<DeltaTable> tables = new ArrayList<>();
        for (int i = 0; i < 12; i++) {
            tables.add(table("lake/t" + i, LongStream.range(0, i + 1), -1));
        }
        DeltaTable refused = DeltaTable.create(folder.resolve("lake/millis"), "t timestamp");
        refused.options().timestamps(WriteOptions.Timestamps.MILLIS);
        refused.append(Row.of("t", Instant.EPOCH));
        Files.writeString(folder.resolve("keys"), "gcs.oauth2.token=" + KEY + "\n");
        List<String> sync = List.of(
                "sync",
                "--lake",
                "lake",
                "--json",
                "--storage",
                "s3.external-id=" + KEY,
                "--storage-file",
                "keys",
                "--to");

        SparkRun.Result result;
        try (SparkRun run = submit(List.of(), with(sync, "spread"))) {
            result = run.result();
        }

        assertThat(result.exitCode()).as(result.err()).isEqualTo(2);
        assertThat(result.out().replace("/spread/", "/alone/")).isEqualTo(alone(2, with(sync, "alone")));
        assertThat(result.busyExecutors()).hasSize(2);
        for (DeltaTable table : tables) {
            Path metadata = folder.resolve("spread/" + table.root().getFileName() + "/metadata/v1.metadata.json");
            assertThat(IcebergReader.open(metadata.toString()).rows())
                    .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        }
        assertThat(cluster.logs())
                .anyMatch(log -> log.endsWith("stderr"))
                .allSatisfy(log ->
                        assertThat(log).content(StandardCharsets.ISO_8859_1).doesNotContain(KEY));
    }

    @Test
    void aComparisonOutlivesAWorker() throws Exception {
        table("left", LongStream.range(0, 30_000), -1);
        DeltaTable right = table("right", LongStream.concat(LongStream.range(5, 30_002), LongStream.of(77, 77)), 3);
        Mirror.of(Storage.local(), Location.of(right.root())).sync(SyncOptions.defaults());
        List<String> compare = List.of("compare", "left", "iceberg:right", "--key", "id", "--json", "--diff");

        // Stages 0 and 1 are the proofs. So the worker takes shuffled rows with it, which have to be made again.
        SparkRun.Result result = losingAWorkerAt(3, with(compare, "spread.csv"));

        assertThat(result.exitCode()).as(result.err()).isEqualTo(1);
        assertThat(result.busyExecutors()).hasSize(2);
        assertThat(result.tasksAfterLoss()).isPositive();
        assertThat(report(result.out()))
                .containsEntry("changed", 9998L)
                .isEqualTo(report(alone(1, with(compare, "alone.csv"))));
        assertThat(folder.resolve("spread.csv")).hasSameBinaryContentAs(folder.resolve("alone.csv"));
    }

    @Test
    void aCopyOutlivesAWorker() throws Exception {
        DeltaTable source = table("source", LongStream.range(10_000, 40_000), 3);
        DeltaTable sink = table("sink", LongStream.range(0, 20_000), -1);
        List<String> copy = List.of("copy", "source", "sink", "--mode", "upsert", "--key", "id", "--json");

        // Stage 1 shuffles the keys, in tasks for both workers. Those of a later stage may all go to one.
        SparkRun.Result result = losingAWorkerAt(2, copy);

        assertThat(result.exitCode()).as(result.err()).isZero();
        assertThat(result.busyExecutors()).hasSize(2);
        assertThat(result.tasksAfterLoss()).isPositive();
        assertThat(report(result.out()))
                .containsEntry("rows_inserted", 20_000L)
                .containsEntry("rows_updated", 10_000L)
                .containsEntry("warnings", List.of());
        Set<Row> expected = new HashSet<>(source.latest().rows());
        sink.latest().rows().stream().filter(row -> row.getLong("id") < 10_000).forEach(expected::add);
        KernelReader written = KernelReader.open(sink.root());
        assertThat(written.version()).isEqualTo(sink.latest().number() + 1);
        List<Row> rows = written.rows();
        assertThat(rows.size() == expected.size() && expected.equals(new HashSet<>(rows)))
                .isTrue();
        String commit = Files.readString(sink.commitFile(written.version()));
        try (Stream<Path> files = Files.list(sink.root())) {
            assertThat(files.map(file -> file.getFileName().toString())
                            .filter(name -> name.matches("part-[-0-9a-f]{36}\\..*")))
                    .isNotEmpty()
                    .allMatch(commit::contains);
        }
    }

    /** Every {@code odd}-th row has another amount. */
    private DeltaTable table(String path, LongStream ids, int odd) {
        DeltaTable table = DeltaTable.create(folder.resolve(path), "id long, name string, amount double");
        table.options().rowsPerFile(4000);
        table.append(ids.mapToObj(
                        id -> Row.of("id", id, "name", "n" + id, "amount", odd > 0 && id % odd == 0 ? -1.0 : id / 4.0))
                .toList());
        return table;
    }

    /** The worker is killed once a stage has begun, and before any of its tasks can end. */
    private SparkRun.Result losingAWorkerAt(int stage, List<String> arguments) throws Exception {
        Path opened = folder.resolve("opened");
        try (SparkRun run = submit(Gate.flags(stage, opened), arguments)) {
            run.await(Gate.REACHED);
            run.killWorker();
            Files.createFile(opened);
            return run.result();
        }
    }

    private SparkRun submit(List<String> flags, List<String> arguments) throws IOException, InterruptedException {
        return cluster.submit(
                Stream.concat(SparkCluster.frugal().stream(), flags.stream()).toList(),
                Path.of(System.getProperty("jar")),
                arguments,
                folder,
                Map.of("AZURE_STORAGE_KEY", KEY));
    }

    /** The output of the same command in one process. */
    private String alone(int exitCode, List<String> arguments) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xlog:disable",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.firth.cli.Main"));
        command.addAll(arguments);
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start();
        String out = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(out).isEqualTo(exitCode);
        return out;
    }

    /** Without the bytes, since each executor reads the tables' metadata too. */
    private static Map<Object, Object> report(String json) throws IOException {
        Map<Object, Object> report = new LinkedHashMap<>(Json.parseObject(json));
        report.remove("bytes_read");
        return report;
    }

    private static List<String> with(List<String> words, String last) {
        return Stream.concat(words.stream(), Stream.of(last)).toList();
    }
}
