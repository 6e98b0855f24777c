package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.delta.Loads;
import dev.firth.rows.lake.Reading;
import dev.firth.rows.sink.Action;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelFaults;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Tree tables through the commands. Iceberg's library judges their mirrors, and Delta Kernel what comes out of them. */
class TreeCopyTest {
    private static final ObjectStore STORE = Storage.local();
    private static final List<String> SMALL =
            List.of("--write=property.firth.tree.rootFiles=1", "--write=property.firth.tree.loggedFiles=3");

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"log, delta-rfc, false", "native, delta-spark-preview, true", "log, iceberg-1.12, true"})
    void everyModeReachesAMirrorAndAReplica(String mode, String dialect, boolean updates) throws IOException {
        Path table = folder.resolve("table");
        Path replica = folder.resolve("replica");
        run(
                "copy",
                csv("1,a,x;2,b,x;3,c,y;4,d,z;5,e,"),
                table,
                "--sink-format=delta",
                "--partition-by=part",
                SMALL,
                "--write=tree=" + mode,
                "--write=tree-dialect=" + dialect,
                "--write=column-updates=" + updates,
                "--write=property.delta.enableChangeDataFeed=" + mode.equals("native"));
        List<List<String>> steps = List.of(
                List.of("append", "6,f,y", "1a 2b 3c 4d 5e 6f"),
                List.of("update", "2,B,x;9,z,x", "1a 2B 3c 4d 5e 6f"),
                List.of("upsert", "3,C,w;4,D,z;7,g,x", "1a 2B 3C 4D 5e 6f 7g"),
                List.of("insert", "1,z,x;8,h,x;9,i,x", "1a 2B 3C 4D 5e 6f 7g 8h 9i"),
                List.of("delete", "8,,;5,,", "1a 2B 3C 4D 6f 7g 9i"),
                List.of("overwrite", "1,p,x;2,q,y", "1p 2q"));
        Map<Long, Object> rowIds = new HashMap<>();
        for (List<String> step : steps) {
            run("copy", csv(step.get(1)), table, "--mode", step.get(0), "--key=id", "--verify");
            run("copy", table, replica, "--sink-format=delta", "--incremental", "--key=id");

            assertThat(show(KernelReader.open(replica).rows())).isEqualTo(step.get(2));
            assertThat(show(mirror(table).rows())).isEqualTo(step.get(2));
            for (Row row : step.get(0).equals("overwrite")
                    ? List.<Row>of()
                    : mirror(table).rowsWithLineage()) {
                assertThat(rowIds.computeIfAbsent(row.getLong("id"), absent -> row.get(Row.ROW_ID)))
                        .isEqualTo(row.get(Row.ROW_ID));
            }
        }
        run("compare", table, replica);
        assertThat(Invocation.of("inspect", table).exitCode()).isZero();

        run("copy", csv("7,r,x;8,s,y"), table, "--mode=recreate", "--partition-by=name", "--verify");
        assertThat(show(mirror(table).rows())).isEqualTo("7r 8s");
        assertThat(TreeSettings.of(TableHead.latest(STORE, Location.of(table)).state())
                        .dialect())
                .hasToString(dialect);
        assertThatThrownBy(() -> KernelReader.open(table).rows()).isInstanceOf(RuntimeException.class);
    }

    @Test
    void aNewTableStoresEveryColumnUnderItsNameWithAFieldId() throws IOException {
        Path table = folder.resolve("table");
        Path source =
                Files.writeString(folder.resolve("a.jsonl"), "{\"id\":1,\"part\":\"x\",\"tags\":[\"t\"],\"a b\":1}\n");
        run("copy", source, table, "--sink-format=delta", "--partition-by=part", "--write=tree=native");
        run("copy", csv("1,a,x"), table, "--mode=upsert", "--key=id", "--allow-drift", "--verify");

        List<FileEntry> files = new ArrayList<>();
        TableHead.latest(STORE, Location.of(table)).forEachFile(files::add);
        FileField stored = ParquetFile.open(
                        STORE,
                        files.get(0).location(Location.of(table)),
                        files.get(0).size())
                .root();
        assertThat(stored.children())
                .map(field -> field.name().replaceAll("col-.*", "col") + " " + field.id())
                .containsExactly("id 1", "part 2", "tags 3", "col 5", "name 6", "_row-id-col 2147483540");
        assertThat(stored.child("tags").children().get(0).id()).isEqualTo(4);
    }

    @Test
    void aMirrorGoesOnWhenTheLogOrOldTreesOrFilesAreGone() throws IOException {
        Path table = folder.resolve("table");
        Location location = Location.of(table);
        run("copy", csv("1,a,x"), table, "--sink-format=delta", "--write=tree=native");
        mirror(table);
        run("copy", csv("2,b,x"), table, "--mode=append");
        run("copy", csv("3,c,x"), table, "--mode=overwrite");
        TableHead.at(STORE, location, 1).forEachFile(file -> {
            STORE.delete(file.location(location));
            return true;
        });
        assertThat(Invocation.of("sync", table, "--format-version=3", "--json").out())
                .contains("VACUUM has removed");

        run("copy", csv("4,d,x"), table, "--mode=overwrite");
        STORE.delete(TableHead.at(STORE, location, 2).tree().root().location());
        assertThat(show(mirror(table).rows())).isEqualTo("4d");

        run("copy", csv("5,e,x"), table, "--mode=append");
        run("copy", csv("6,f,x"), table, "--mode=append");
        for (int version = 0; version < 5; version++) {
            STORE.delete(DeltaLog.commitFile(location, version));
        }
        assertThat(show(mirror(table).rows())).isEqualTo("4d 5e 6f");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            new     | tree=yes                                         | Give log or native
            new     | tree-dialect=iceberg-1.12                        | for a table with a metadata tree
            new     | tree=log tree-dialect=v4                         | delta-spark-preview
            new     | tree=log property.delta.enableRowTracking=false  | cannot have delta.enableRowTracking
            new     | tree=log property.delta.checkpointPolicy=v2      | v2Checkpoint
            new     | tree=log property.firth.tree.leafFiles=0         | cannot be 0
            new     | property.firth.tree.revision=2                   | cannot be set
            classic | tree=log                                         | has no metadata tree
            tree    | tree=native                                      | mode log
            """)
    void refusesSettingsThatItCannotHonour(String kind, String settings, String message) throws IOException {
        Path table = folder.resolve("table");
        if (!kind.equals("new")) {
            run(
                    "copy",
                    csv("1,a,x"),
                    table,
                    "--sink-format=delta",
                    kind.equals("tree") ? List.of("--write=tree=log") : List.of());
        }

        Invocation refused = Invocation.of(
                "copy",
                csv("2,b,x"),
                table,
                "--sink-format=delta",
                "--mode=append",
                "--home",
                folder,
                Stream.of(settings.split(" "))
                        .map(setting -> "--write=" + setting)
                        .toList());

        assertThat(refused.exitCode()).isEqualTo(2);
        assertThat(refused.err()).contains(message);
        assertThat(DeltaLog.commitFile(Location.of(table), kind.equals("new") ? 0 : 1)
                        .toPath())
                .doesNotExist();
    }

    static IntStream seeds() {
        return IntStream.range(0, Seeds.count(3, 60));
    }

    /** Random schemas, partitions, vectors and statistics, as another writer left them. */
    @ParameterizedTest
    @MethodSource("seeds")
    void aTableKeepsItsRowsIntoATreeAndBack(int seed) {
        Path table = folder.resolve("a table");
        Location location = Location.of(table);
        RandomHistory history = RandomHistory.start(table, seed, Set.of());
        history.run(3 + seed % 7, version -> {});
        history.table().setProperty(TreeSettings.ROOT_FILES, "1");
        Version start = history.table().setProperty(TreeSettings.LOGGED_FILES, "2");
        TableHead head = TableHead.latest(STORE, location);
        assumeFalse(WriterFeature.V2_CHECKPOINT.isIn(head.protocol()));
        mirror(table, "--mend");
        Transaction enable = new TreeSettings(
                        TreeSettings.Mode.values()[seed % 2], dev.firth.formats.tree.Dialect.values()[seed % 3], true)
                .enable(STORE, head);
        enable.setPartitionZone(ZoneOffset.UTC);
        enable.commit("SET TBLPROPERTIES", Map.of(), Map.of());
        List<Row> rows = new ArrayList<>(start.rows());
        Reading.assertRows(Reading.open(table), rows, history);

        Random random = new Random(seed);
        for (int step = 0; step < 3 && !rows.isEmpty(); step++) {
            Loads.load(
                    table,
                    Action.DELETE,
                    Row.of("id", rows.remove(random.nextInt(rows.size())).get("id")));
            assertThat(mirror(table).rows()).as("%s", history).containsExactlyInAnyOrderElementsOf(rows);
        }
        TreeSettings.disable(STORE, TableHead.latest(STORE, location)).commit("DROP FEATURE", Map.of(), Map.of());

        assertThat(mirror(table).rows()).as("%s", history).containsExactlyInAnyOrderElementsOf(rows);
        List<String> misread = KernelFaults.misreadColumns(history.table(), start);
        assertThat(KernelReader.open(table).without(misread).rows())
                .as("%s", history)
                .containsExactlyInAnyOrderElementsOf(
                        rows.stream().map(row -> row.without(misread)).toList());
    }

    private IcebergReader mirror(Path table, String... flags) {
        return IcebergReader.open(Invocation.of("sync", table, "--format-version=3", "--json", List.of(flags))
                .metadataLocation());
    }

    private static String show(List<Row> rows) {
        return rows.stream()
                .map(row -> row.get("id") + "" + row.get("name"))
                .sorted()
                .collect(Collectors.joining(" "));
    }

    private Path csv(String rows) throws IOException {
        return Files.writeString(
                Files.createTempFile(folder, "rows", ".csv"), "id,name,part\n" + rows.replace(';', '\n') + "\n");
    }

    private void run(Object... arguments) {
        Invocation run = Invocation.of(
                Stream.concat(Stream.of(arguments), Stream.of("--home", folder)).toArray());
        assertThat(run.exitCode()).as(run.out() + run.err()).isZero();
    }
}
