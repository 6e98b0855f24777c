package dev.firth.copy.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.tree.TreePolicy;
import dev.firth.rows.Condition;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.filter.ConditionParser;
import dev.firth.rows.lake.IcebergSource;
import dev.firth.rows.lake.IcebergSteps;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A mirror in format version 4 as a source: its rows, pins, pruning and changes. */
class TreeMirrorTest {
    private static final SyncOptions TREE = SyncOptions.defaults().formatVersion(4);
    private static final int FILES = TreePolicy.ROOT_FILES + 4;

    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(100, 100 + Seeds.count(1, 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void everyPinHasTheRowsOfItsVersion(long seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("t"), seed);
        DeltaTable table = history.table();
        Set<Long> mirrored = new TreeSet<>();
        history.run(10, version -> {
            mirrored.add(sync(table, TREE.mend(true)).deltaVersion());
            assertThat(new Follower(table.root().resolve("_iceberg")).run()).hasSameSizeAs(version.rows());
        });
        IcebergSource newest = (IcebergSource) open(table.root(), null);
        mirrored.removeIf(version -> !newest.mirrors(version) || !table.isReadable(table.version(version)));
        assertThat(mirrored).isNotEmpty();
        for (long version : mirrored) {
            Source source = open(table.root(), "version:" + version);
            assertThat(Reading.rows(source.parts(source.columns()), source.columns()))
                    .as("version %d of %s", version, history)
                    .containsExactlyInAnyOrderElementsOf(table.version(version).rows());
        }
    }

    @Test
    void changesAreFollowedThroughLeavesColumnUpdatesAndAMove() throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("t"), "id long, p int", "p");
        sync(table, TREE.columnUpdates(true));
        Follower each = new Follower(table.root().resolve("_iceberg")).appending(true, true);
        Follower net = new Follower(table.root().resolve("_iceberg")).keyed("id");
        each.run();
        List<Runnable> steps = List.of(
                () -> table.append(IntStream.range(0, 3 * FILES)
                        .mapToObj(id -> Row.of("id", (long) id, "p", id / 3))
                        .toList()),
                () -> table.deleteByVector(row -> row.getLong("id") % 3 == 0 && row.getLong("id") < 150),
                () -> table.deleteByVector(row -> row.getLong("id") == 1),
                () -> table.delete(row -> row.get("p").equals(2)),
                () -> table.restore(3));
        for (Runnable step : steps) {
            step.run();
            sync(table, TREE);
            each.run();
            assertThat(each.replayed())
                    .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        }
        net.run();
        assertThat(Reading.files(table.root(), ".*-vectors.parquet")).hasSize(1);

        IcebergSource source = (IcebergSource) open(table.root(), null);
        for (String filter : List.of("id = 400", "p = 7")) {
            Condition condition =
                    ConditionParser.parse(filter, name -> source.columns().get(name.equals("id") ? 0 : 1));
            assertThat(source.candidates(source.columns(), condition)).hasSize(1);
        }

        table.deleteByVector(row -> row.getLong("id") == 500);
        sync(table, TREE);
        Path moved = Files.move(table.root(), folder.resolve("moved"));
        net.opening = () -> open(moved, null);
        assertThat(net.run()).containsExactly("DELETE [500, 166]");
        assertThat(net.sink).containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }

    @Test
    void anAppendIsFollowedAfterItsParentHasExpired() {
        DeltaTable table = DeltaTable.create(folder.resolve("t"), "id long");
        table.append(Row.of("id", 0L));
        sync(table, TREE.keepSnapshots(3));
        Follower behind = new Follower(table.root().resolve("_iceberg"));
        behind.run();
        for (long id = 1; id <= 3; id++) {
            table.append(Row.of("id", id));
            sync(table, TREE);
        }

        assertThat(behind.run()).containsExactly("APPEND [1]", "APPEND [2]", "APPEND [3]");
    }

    @Test
    void anotherWritersTableWithManifestListsIsStillRead() {
        IcebergSteps steps = new IcebergSteps(folder.resolve("i"), 4);
        steps.append();
        Follower follower = new Follower(folder.resolve("i"));
        follower.run();
        steps.append();
        follower.run();

        assertThat(follower.sink).isNotEmpty().containsExactlyInAnyOrderElementsOf(steps.rows());
    }

    private static SyncReport sync(DeltaTable table, SyncOptions options) {
        return Mirror.of(Storage.local(), Location.of(table.root())).sync(options);
    }

    private static Source open(Path table, String pin) {
        Location root = Location.of(table.resolve("_iceberg"));
        return new IcebergSource(
                Storage.local(), root, TableRoot.newest(Storage.local(), root), ReadOptions.DEFAULTS.pinnedAt(pin));
    }
}
