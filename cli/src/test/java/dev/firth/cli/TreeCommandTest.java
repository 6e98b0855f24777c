package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.tree.Dialect;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class TreeCommandTest {
    @TempDir
    Path folder;

    private static Map<String, Object> run(Object... arguments) {
        Invocation run = Invocation.of(Invocation.words(arguments), "--json");
        assertThat(run.exitCode()).as(run.out()).isZero();
        return run.json();
    }

    private static String refusal(Object... arguments) {
        Invocation run = Invocation.of(arguments);
        assertThat(run.exitCode()).as(run.out() + run.err()).isEqualTo(2);
        return run.err();
    }

    private static List<String> contents(Path table) throws IOException {
        try (Stream<Path> files = Files.walk(table)) {
            return files.filter(Files::isRegularFile)
                    .map(file -> table.relativize(file) + " " + file.toFile().length())
                    .sorted()
                    .toList();
        }
    }

    private static List<Row> rows(int first, int end) {
        return IntStream.range(first, end)
                .mapToObj(id -> Row.of("id", (long) id, "tags", List.of("t" + id), "p", "a " + id % 2))
                .toList();
    }

    private DeltaTable.Builder orders() {
        return DeltaTable.builder(folder.resolve("orders"), "id long, tags array<string>, p string")
                .partitionBy("p");
    }

    @Test
    void convertsATableThereAndBackWithNoDataRewritten() throws IOException {
        DeltaTable table = orders().v2Checkpoints().create();
        table.options().stats(WriteOptions.StatsStyle.NONE).vectors(WriteOptions.VectorStorage.INLINE);
        table.append(rows(0, 10));
        table.deleteByVector(row -> row.getLong("id") == 3);
        table.checkpoint(Checkpoint.V2_JSON);
        table.append(rows(10, 14));
        Path root = table.root();
        List<String> before = contents(root);

        assertThat(run("tree", "enable", root, "--dry-run"))
                .containsEntry("changed", true)
                .containsEntry("data_files", 4L);
        assertThat(contents(root)).isEqualTo(before);
        Map<String, Object> enabled = run("tree", "enable", root);
        assertThat(enabled)
                .containsEntry("features_removed", List.of("v2Checkpoint"))
                .containsEntry("experimental", true);
        assertThat(run("tree", "enable", root)).containsEntry("changed", false);
        assertThat(contents(root))
                .filteredOn(file -> file.startsWith("p="))
                .hasSize(4)
                .isSubsetOf(before);
        assertThatThrownBy(() -> KernelReader.open(root).rows()).hasMessageContaining("adaptiveMetadata");
        run("compare", root, root, "--left-at", table.latest().number());

        assertThat(run("tree", "compact", root)).containsEntry("manifests_written", 2L);
        assertThat(run("tree", "compact", root)).containsEntry("changed", false);
        run("tree", "enable", root, "--mode", "native", "--dialect", "iceberg-1.12", "--column-updates");
        assertThat(Invocation.of("inspect", root).out())
                .contains("mode native, dialect iceberg-1.12, column updates (experimental)");
        assertThat(run("tree", "enable", root, "--no-column-updates"))
                .containsEntry("features_removed", List.of("firthColumnUpdates"));
        assertThat(Invocation.object(run("inspect", root).get("tree"))).containsEntry("mode", "native");
        assertThat(run("tree", "expire", root)).containsEntry("expired_versions", 0L);
        assertThat(run("tree", "expire", root, "--retain", "0", "--grace", "0").get("expired_versions"))
                .isNotEqualTo(0L);

        before = contents(root);
        run("tree", "disable", root, "--dry-run");
        assertThat(contents(root)).isEqualTo(before);
        assertThat(run("tree", "disable", root)).containsEntry("tree", null).containsEntry("changed", true);
        assertThat(run("tree", "disable", root)).containsEntry("changed", false);
        run("tree", "expire", root, "--retain", "0", "--grace", "0");
        assertThat(root.resolve("metadata")).isEmptyDirectory();
        assertThat(KernelReader.open(root).rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        assertThat(KernelReader.open(root).rowsWithLineage())
                .map(row -> row.get(Row.ROW_ID))
                .doesNotHaveDuplicates();
    }

    static IntStream seeds() {
        return IntStream.range(0, Boolean.getBoolean("thorough") ? 20 : 2);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void aRandomHistoryKeepsItsRowsAndRowIds(int seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("t"), seed, Set.of());
        history.run(12, version -> {});
        DeltaTable table = history.table();
        run("tree", "enable", table.root(), "--partition-zone=UTC", "--dialect", Dialect.values()[seed % 3]);
        run("tree", "compact", table.root());
        run("tree", "expire", table.root(), "--retain=0", "--grace=0", "--data-files");
        run("tree", "disable", table.root());
        KernelReader kernel = KernelReader.open(table.root());
        assertThat(table.latest().tracksRows() ? kernel.rowsWithLineage() : kernel.rows())
                .as("%s", history)
                .containsExactlyInAnyOrderElementsOf(table.latest().rowsWithLineage());
    }

    @Test
    void makesATableOfItsOwnOverAnIcebergTablesFiles() throws IOException {
        DeltaTable source = orders().create();
        source.append(rows(0, 10));
        Path iceberg = folder.resolve("iceberg");
        run("copy", source.root(), iceberg, "--sink-format=iceberg");
        Path more = Files.writeString(folder.resolve("more.json"), "{\"id\":3,\"tags\":[\"new\"],\"p\":\"b\"}");
        run("copy", more, iceberg, "--mode=upsert", "--key=id");
        List<String> before = contents(iceberg);
        Path tree = folder.resolve("tree");

        assertThat(refusal("tree", "enable", iceberg)).contains("--to");
        run("tree", "enable", iceberg, "--to", tree, "--dry-run");
        assertThat(tree).doesNotExist();
        assertThat(run("tree", "enable", iceberg, "--to", tree, "--mode=native")
                        .get("warnings")
                        .toString())
                .contains("share their data files");
        run("compare", iceberg, tree);
        assertThat(contents(tree)).allMatch(file -> file.matches("(_delta_log/|metadata/|deletion_vector_).*"));
        assertThat(refusal("tree", "enable", iceberg, "--to", tree)).contains(tree.toString());

        // The files have Iceberg's field IDs, so a mirror shares them only if the columns kept those.
        String view = (String) run("sync", tree, "--format-version=3").get("metadata_location");
        assertThat(IcebergReader.open(view).rows())
                .hasSize(10)
                .contains(Row.of("id", 3L, "tags", List.of("new"), "p", "b"));
        run("copy", more, tree, "--mode=overwrite");
        run("tree", "expire", tree, "--retain=0", "--grace=0", "--data-files");
        assertThat(contents(iceberg)).isEqualTo(before);
        run("tree", "disable", tree);
        assertThat(KernelReader.open(tree).rows()).hasSize(1);
    }

    @Test
    void drawsATreeAndWhatEachCommitWrote() throws IOException {
        DeltaTable table = orders().property("firth.tree.rootFiles", "2").create();
        table.options().rowsPerFile(2);
        table.append(rows(0, 12));
        Path root = table.root();
        run("tree", "enable", root, "--column-updates", "--mode=native");
        Path change = Files.writeString(
                folder.resolve("change.json"),
                IntStream.of(0, 1, 2, 4, 5)
                        .mapToObj(id -> "{\"id\":" + id + ",\"tags\":[\"x\"],\"p\":\"c\"}\n")
                        .collect(Collectors.joining()));
        run("copy", change, root, "--mode=upsert", "--key=id");
        run("tree", "enable", root, "--mode=log");
        run("copy", change, root, "--mode=append");

        String drawn = Invocation.of("inspect", "--tree", root, "--at", 3)
                .out()
                .replaceAll("metadata/\\S+-(\\w+)\\.parquet", "$1")
                .replaceAll("file p\\S+", "file F:")
                .replaceAll(" \\([\\d.]+ \\w+\\)|, [\\d.]+ KiB", "");
        assertThat(drawn.lines().skip(1))
                .containsExactly(
                        "Version   3, MERGE",
                        "Tree      mode native, dialect delta-rfc, column updates (experimental)",
                        "",
                        "root root: version 3, 6 live files",
                        "|- leaf leaf: existing, 5 live, 1 deleted (1 by this root)",
                        "|  `- column update vectors: 3 vectors",
                        "`- file F: added, 5 rows",
                        "",
                        "Wrote     3 metadata files",
                        "          _delta_log/00000000000000000003.json",
                        "          root",
                        "          vectors");
        Map<String, Object> latest = run("inspect", "--tree", root);
        assertThat(Invocation.object(latest.get("pending"))).containsEntry("files", 1L);
        assertThat((List<?>) latest.get("written")).hasSize(1);
        assertThat(Invocation.of("inspect", "--tree", root).out())
                .contains("1 log commit since the root: 1 file added");
        assertThat(refusal("inspect", "--tree", root, "--at", 1)).contains("has no metadata tree");
    }

    @Test
    void drawsAVersion4Mirror() {
        DeltaTable table = orders().create();
        table.append(rows(0, 4));
        run("sync", table.root(), "--format-version=4");
        table.delete(row -> row.getLong("id") % 2 == 0);
        run("sync", table.root());
        for (Path address : List.of(table.root(), table.root().resolve("_iceberg"))) {
            assertThat(Invocation.of("inspect", "--tree", address).out())
                    .contains("Iceberg v4 mirror", "version 2, 1 live file", ": deleted, 2 rows", "1 metadata file");
            assertThat(Invocation.object(
                            run("inspect", "--tree", address, "--at=1").get("root")))
                    .containsEntry("live_files", 2L);
        }
    }

    @Test
    void anExpiryAfterADisableCanBeRepeated() throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("t"), "id long");
        table.append(Row.of("id", 1L));
        Path root = table.root();
        assertThat(Invocation.of("tree", "enable", root).exitCode()).isZero();
        assertThat(Invocation.of("tree", "disable", root).exitCode()).isZero();
        List<Object> expire = List.of("tree", "expire", root, "--retain=0", "--grace=0", "--json");
        assertThat(Invocation.of(expire).json()).containsEntry("manifests_deleted", 1L);
        List<String> left = contents(root);

        assertThat(Invocation.of(expire).json())
                .containsEntry("oldest_version", 3L)
                .containsEntry("expired_versions", 0L);
        assertThat(contents(root)).isEqualTo(left);
    }

    @Test
    void refusesByNameAndChangesNothing() throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("t"), "id long, at timestamp", "at");
        table.options().zonelessPartitions(true);
        table.append(Row.of("id", 1L, "at", Instant.EPOCH));
        Path root = table.root();
        List<String> before = contents(root);
        assertThat(refusal("tree", "enable", root)).contains("--partition-zone");
        assertThat(refusal("tree", "enable", root, "--dry-run")).contains("--partition-zone");
        assertThat(refusal("tree", "enable", root, "--mode=fast")).contains("log or native");
        assertThat(refusal("tree", "enable", root, "--to", folder.resolve("other")))
                .contains("in place");
        assertThat(refusal("tree", "compact", root)).contains("has no metadata tree");
        assertThat(Invocation.of("tree", "expire", root, "--retain=0", "--grace=0")
                        .err())
                .contains("nothing was deleted");
        assertThat(refusal("tree", "disable", folder.resolve("absent"))).contains("NOT_A_DELTA_TABLE");
        assertThat(refusal("tree")).contains("enable, disable, compact, expire");
        assertThat(contents(root)).isEqualTo(before);
        assertThat(Invocation.of("tree", "expire", "--help").out()).contains("Experimental", "--grace");

        table.commitRaw(
                "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":7,\"writerFeatures\":[\"teleport\"]}}");
        assertThat(refusal("tree", "enable", root)).contains("teleport");
    }
}
