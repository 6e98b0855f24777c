package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The command line of a driver, whose cluster is in this process. */
class OnClusterTest {
    @TempDir
    Path folder;

    private Path lake;
    private final List<DeltaTable> tables = new ArrayList<>();

    @BeforeEach
    void aLakeWithOneTableThatNeedsMending() {
        lake = folder.resolve("lake");
        for (long i = 0; i < 9; i++) {
            DeltaTable table = DeltaTable.create(lake.resolve("t" + i), "id long");
            table.append(Row.of("id", i));
            tables.add(table);
        }
        DeltaTable millis = DeltaTable.create(lake.resolve("t4m"), "t timestamp");
        millis.options().timestamps(WriteOptions.Timestamps.MILLIS);
        millis.append(Row.of("t", Instant.EPOCH));
    }

    @Test
    void aLakeGivesTheSameOutputAndExitCode() {
        int round = 0;
        for (List<String> flags : List.of(
                List.of("--dry-run"),
                List.<String>of(),
                List.of("--json", "--mend", "--format-version", "3", "--grace", "2h", "--partition-zone", "UTC"))) {
            Invocation alone = Invocation.of("sync", "--lake", lake, "--to", folder.resolve("alone/" + round), flags);
            Invocation spread = Invocation.on(
                    new InProcessCluster(1, round),
                    Map.of(),
                    "sync",
                    "--lake",
                    lake,
                    "--to",
                    folder.resolve("spread/" + round++),
                    flags);

            assertThat(new Invocation(spread.exitCode(), spread.out().replace("/spread/", "/alone/"), spread.err()))
                    .isEqualTo(alone);
        }
    }

    @Test
    void tasksThatDieOrRepeatPublishEachMirrorOnce() {
        InProcessCluster cluster = new InProcessCluster(1, 3).unruly();

        Invocation run = Invocation.on(cluster, Map.of(), "sync", "--lake", lake, "--json");

        assertThat(cluster.mishaps()).isPositive();
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.json()).containsEntry("mirrored", 9L).containsEntry("failed", 1L);
        for (DeltaTable table : tables) {
            Path metadata = table.root().resolve("_iceberg/metadata");
            assertThat(IcebergReader.open(metadata.resolve("v1.metadata.json").toString())
                            .rows())
                    .isEqualTo(table.latest().rows());
            assertThat(metadata.resolve("v2.metadata.json")).doesNotExist();
        }
        assertThat(lake).isDirectoryNotContaining("glob:**/.firth-*");
    }

    @Test
    void aFolderThatExecutorsDoNotShareIsRefusedBeforeTheyWrite() throws IOException {
        Path mirrors = Files.createDirectory(folder.resolve("mirrors"));
        InProcessCluster cluster = new InProcessCluster(1, 1).beforeEachJob(() -> {
            try {
                Files.move(mirrors, folder.resolve("on the driver"));
                Files.createDirectory(mirrors);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });

        Invocation run = Invocation.on(cluster, Map.of(), "sync", "--lake", lake, "--to", mirrors);

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("does not see the driver's files at file://" + mirrors);
        assertThat(mirrors).isEmptyDirectory();
    }

    @Test
    void executorsGetTheConnectionsOfTheDriversHome() throws IOException {
        Files.writeString(folder.resolve("connections.yaml"), "files:\n  type: storage\n  root: lake\n");
        InProcessCluster cluster = new InProcessCluster(2, 1);
        List<?> compare = List.of("compare", "conn:files/t1", "conn:files/t2", "--home", folder);

        assertThat(Invocation.on(cluster, Map.of(), compare))
                .isEqualTo(Invocation.of(compare))
                .extracting(Invocation::exitCode)
                .isEqualTo(1);
        assertThat(cluster.attempts()).isPositive();
    }

    @Test
    void whatNoClusterCanShareIsRefused() {
        InProcessCluster cluster = new InProcessCluster(1, 1);
        Stream.of(
                        List.of("serve"),
                        List.of("run", "x.yaml"),
                        List.of("sync", lake.resolve("t1")),
                        List.of("sync", lake.resolve("t1"), "--watch"))
                .forEach(command -> assertThat(Invocation.on(cluster, Map.of(), command, "--json")
                                .error())
                        .containsEntry("message", "Only compare, copy and sync --lake run on a cluster"));

        assertThat(Invocation.on(cluster, Map.of(), "sync", "--lake", lake, "--watch")
                        .exitCode())
                .isEqualTo(2);
        assertThat(cluster.attempts()).isZero();
    }
}
