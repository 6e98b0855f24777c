package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Filter;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.RandomFilters;
import dev.firth.testkit.RandomHistory;
import dev.firth.testkit.RandomHistory.Trait;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import dev.firth.testkit.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TreeOracle;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Mirrors in format version 4, judged by Iceberg's own manifest reader. */
class TreeMirrorTest extends MirrorTestBase {
    private static final SyncOptions TREE = DEFAULTS.formatVersion(4);
    private static final SyncOptions SMALL = TREE.shaped(new TreeList.Shape(2, 4, 2));
    private static final String LEAF = "-m\\d+\\.parquet";
    private static final String ROOT = "-root\\.parquet";

    private static final class Killed extends Error {
        private static final long serialVersionUID = 1L;
    }

    static LongStream seeds() {
        long first = Long.getLong("firstSeed", 0);
        return LongStream.range(first, first + Seeds.count(2, 24));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void treeEqualsSourceAtEveryVersion(long seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("table"), seed);
        DeltaTable table = history.table();
        Random random = new Random(seed * 7919);
        SyncOptions options = TREE.mend(history.has(Trait.UNSHAREABLE_FILES))
                .shaped(new TreeList.Shape(random.nextInt(4), 2 + random.nextInt(6), 0));
        Mirror lazy = mirror(table).to(Location.of(folder.resolve("lazy")));
        SyncOptions sweeping = options.grace(Duration.ZERO).keepSnapshots(3 + random.nextInt(6));
        try {
            sync(table, options);
            lazy.sync(sweeping);
            history.run(14, version -> {
                SyncReport report = sync(table, options);
                TreeOracle oracle = oracle(report);
                check(oracle, oracle.table().currentSnapshot(), version, seed);
                assertThat(report.dataFiles()).isEqualTo(version.files().size());
                if (random.nextInt(4) == 0) {
                    assertTrees(lazy.sync(sweeping), table);
                }
            });
            assertTrees(sync(table, options), table);
            assertTrees(lazy.sync(sweeping), table);
        } catch (RuntimeException | AssertionError e) {
            throw new AssertionError(history.toString(), e);
        }
    }

    @Test
    void icebergsLibraryFailsOnItAndFirthNamesIt() throws IOException {
        DeltaTable table = numbers(3);
        SyncReport report = sync(table, TREE);
        Location file = report.metadataLocation();

        assertThat(report.warnings()).anyMatch(warning -> warning.contains("experimental"));
        assertThatThrownBy(() -> read(report)).hasMessageContaining("manifests");
        assertThat(failure(ErrorCode.UNSUPPORTED_FEATURE, () -> TableRoot.parse(file, LOCAL.read(file))))
                .contains("format version 4");
        assertThat(Mirror.of(LOCAL, file).inspect(DEFAULTS).protocol()).contains("experimental", "iceberg-1.12");
        assertThat(mirror(table).inspect(DEFAULTS).blockers()).isEmpty();
        assertThat(Inspection.ofIceberg(LOCAL, Location.of(table.root())).size().rows())
                .isEqualTo(3);

        edit(file.toPath(), json -> json.replace("\"firth.tree.revision\":\"1\"", "\"firth.tree.revision\":\"2\""));
        assertThat(failure(ErrorCode.UNSUPPORTED_FEATURE, () -> sync(table, DEFAULTS.rebuild(true))))
                .contains("revision 2");
    }

    @Test
    void aCommitWritesAboutAsMuchAsItChanges() {
        DeltaTable table = spread(12);
        sync(table, SMALL);

        table.append(Row.of("id", 12L, "p", 12));
        WatchedStore appending = watch(table, SMALL);
        assertThat(appending.count("read", LEAF)).isZero();
        assertThat(appending.requests)
                .filteredOn(request -> request.verb().equals("put") && !request.is("put", "version-hint.text"))
                .singleElement()
                .matches(request -> request.is("put", ROOT));

        table.delete(row -> row.get("p").equals(5));
        WatchedStore removing = watch(table, SMALL);
        assertThat(removing.count("put", LEAF)).isZero();
        assertThat(removing.requests.stream()
                        .filter(request -> request.is("read", LEAF))
                        .map(WatchedStore.Request::location)
                        .distinct())
                .hasSize(1);

        table.deleteByVector(row -> row.getLong("id") == 102);
        WatchedStore deleting = watch(table, SMALL);
        assertThat(deleting.count("put", LEAF) + deleting.count("put", "\\.puffin"))
                .isZero();

        assertThat(watch(table, SMALL).count("read", "\\.parquet")).isZero();
        SyncReport report = sync(table);
        assertTrees(report, table);
        TreeOracle oracle = oracle(report);
        Snapshot current = oracle.table().currentSnapshot();
        assertThat(oracle.plan(current, Expressions.equal("p", 7))).hasSize(1);
        assertThat(oracle.plan(current, Expressions.greaterThan("id", 110L))).hasSize(1);
        assertThat(oracle.plan(current, Expressions.equal("p", 2)))
                .flatMap(FileScanTask::deletes)
                .singleElement()
                .matches(vector -> vector.location().endsWith(".bin"));
        assertThat(oracle.table().snapshots())
                .extracting(Snapshot::operation)
                .containsExactly("append", "append", "delete", "delete");
    }

    @Test
    void columnUpdatesAreWrittenOnlyWhenAskedAndGoWhenTurnedOff() {
        DeltaTable table = spread(8);
        failure(ErrorCode.USAGE, () -> sync(table, DEFAULTS.columnUpdates(true)));
        sync(table, SMALL.columnUpdates(true));
        table.deleteByVector(row -> row.getLong("id") >= 100);

        WatchedStore store = watch(table, SMALL);
        assertThat(store.count("put", "-vectors\\.parquet")).isEqualTo(2);
        assertThat(store.count("put", LEAF)).isZero();
        assertThatThrownBy(() -> assertTrees(sync(table), table))
                .as("Iceberg's reader")
                .isInstanceOf(RuntimeException.class);

        table.append(Row.of("id", 8L, "p", 8));
        TreeOracle oracle = oracle(sync(table, SMALL.columnUpdates(false)));
        check(oracle, oracle.table().currentSnapshot(), table.latest(), 0);
    }

    @Test
    void aTableThatMovedWithItsMirrorKeepsItsHistory() throws IOException {
        DeltaTable table = spread(8);
        sync(table, SMALL);
        table.deleteByVector(row -> row.getLong("id") == 101);
        table.delete(row -> row.get("p").equals(3));
        sync(table, SMALL);
        table.delete(row -> row.get("p").equals(5));
        table.deleteByVector(row -> row.getLong("id") == 106);
        Path moved = Files.move(table.root(), folder.resolve("moved"));

        SyncReport report = Mirror.of(LOCAL, Location.of(moved)).sync(SMALL.grace(Duration.ZERO));

        assertThat(report.commits()).isEqualTo(2);
        assertThat(oracle(report).table().snapshots()).hasSize(5);
        assertTrees(report, table);
        assertThat(Files.readString(report.metadataLocation().toPath()))
                .doesNotContain(table.root().toString());
    }

    @Test
    void aMovedTableWhoseLogNamesTheOldPlaceIsMirroredAnew() throws IOException {
        DeltaTable table = numbers(3);
        Path file = table.latest().files().get(0).path();
        edit(
                table.commitFile(0),
                json -> json.replace("\"path\":\"", "\"path\":\"" + table.root().toUri()));
        sync(table, TREE);
        Path copy = folder.resolve("copy");
        for (Path each : filesUnder(table.root())) {
            Path target = copy.resolve(table.root().relativize(each));
            Files.createDirectories(target.getParent());
            Files.copy(each, target);
        }

        SyncReport report = Mirror.of(LOCAL, Location.of(copy)).sync(DEFAULTS);

        assertThat(report.warnings()).anyMatch(warning -> warning.contains("has moved"));
        TreeOracle oracle = oracle(report);
        assertThat(oracle.plan(oracle.table().currentSnapshot(), Expressions.alwaysTrue()))
                .singleElement()
                .matches(task -> task.file().location().equals(Location.of(file).toString()));
    }

    @Test
    void theFormatVersionChangesOnlyWhenAsked() {
        DeltaTable table = numbers(4);
        sync(table, DEFAULTS.formatVersion(3));
        table.deleteByVector(row -> row.getLong("id") == 1);
        assertTrees(sync(table, TREE.grace(Duration.ZERO)), table);
        assertThat(sync(table, DEFAULTS.rebuild(true)).formatVersion()).isEqualTo(4);
        assertThat(filesUnder(table.root())).noneMatch(file -> file.toString().endsWith(".avro"));

        assertThat(failure(ErrorCode.USAGE, () -> sync(table, DEFAULTS.formatVersion(3))))
                .contains("--rebuild");
        assertMirrors(sync(table, DEFAULTS.formatVersion(2).rebuild(true)), table.latest());
        assertThat(filesUnder(table.root())).noneMatch(file -> file.toString().endsWith("root.parquet"));
    }

    @Test
    void enginesGetAViewAndTheTreeStays() {
        DeltaTable table = numbers(4);
        SyncReport tree = sync(table, TREE.partitionZone(ZoneId.of("Asia/Tokyo")));
        table.deleteByVector(row -> row.getLong("id") == 1);

        SyncReport view = sync(table, DEFAULTS.formatVersion(2).forEngines());

        assertThat(view.formatVersion()).isEqualTo(3);
        assertMirrors(view, table.latest());
        assertThat(read(view).table().properties()).containsEntry("firth.partition-zone", "Asia/Tokyo");
        assertThat(new MetadataFolder(LOCAL, Location.of(table.root().resolve("_iceberg")))
                        .head()
                        .version())
                .isEqualTo(1);
        assertThat(IcebergReader.open(EngineView.of(LOCAL, tree.metadataLocation(), true)
                                .toString())
                        .rows())
                .hasSize(4);
        assertThat(IcebergReader.open(EngineView.of(LOCAL, sync(table).metadataLocation(), true)
                                .toString())
                        .rows())
                .hasSize(3);
        IcebergReader older = IcebergReader.open(
                EngineView.of(LOCAL, tree.metadataLocation(), true).toString());
        assertThat(older.rows()).hasSize(4);
        assertThat(older.table().uuid()).isEqualTo(oracle(tree).table().uuid());
        failure(ErrorCode.USAGE, TREE::forEngines);
    }

    @Test
    void aKillAtAnyRequestLeavesAWholeTreeThatTheNextRunCompletesAndTidies() {
        DeltaTable table = spread(3);
        long first = table.latest().number();
        table.deleteByVector(row -> row.getLong("id") >= 100);
        table.delete(row -> row.get("p").equals(1));
        Set<Integer> tidySizes = new HashSet<>();
        boolean killed = true;
        for (int moment = 0; killed; moment++) {
            Location root = Location.of(folder.resolve("mirror-" + moment));
            mirror(table).to(root).sync(SMALL.grace(Duration.ZERO).at(first));
            AtomicInteger left = new AtomicInteger(moment);
            WatchedStore dying = new WatchedStore(request -> {
                if (request.writes() && left.getAndDecrement() <= 0) {
                    throw new Killed();
                }
            });
            killed = catchThrowable(() -> mirror(table, dying).to(root).sync(SMALL)) != null;

            assertTrees(mirror(table).to(root).sync(SMALL.keepSnapshots(5)), table);
            tidySizes.add(filesUnder(root.toPath()).size());
        }
        assertThat(tidySizes).hasSize(1);
    }

    @Test
    void theLoserOfARaceLeavesNothing() {
        DeltaTable table = spread(6);
        AtomicBoolean raced = new AtomicBoolean();
        WatchedStore slow = new WatchedStore(request -> {
            if (request.is("putIfAbsent", "metadata.json") && !raced.getAndSet(true)) {
                sync(table, SMALL);
            }
        });

        assertTrees(mirror(table, slow).sync(SMALL), table);

        assertThat(slow.requests)
                .filteredOn(request -> request.verb().equals("put"))
                .isNotEmpty()
                .allSatisfy(request -> assertThat(request.location().toPath()).doesNotExist());
    }

    @Test
    void aDamagedTreeNamesRebuildAndAnInvalidLogIsRefused() throws IOException {
        DeltaTable table = spread(4);
        sync(table, SMALL);
        Files.write(fileEndingWith(table.root(), "-m0.parquet"), new byte[100]);
        table.delete(row -> row.get("p").equals(1));
        assertThat(failure(ErrorCode.MIRROR_DAMAGED, () -> sync(table))).contains("--rebuild");
        assertTrees(sync(table, SMALL.rebuild(true)), table);

        long deleted = table.deleteByVector(row -> row.getLong("id") == 102).number();
        String remove = action(table, deleted, "remove");
        edit(table.commitFile(deleted), json -> json.replace(remove + "\n", ""));
        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table, SMALL))).contains("twice");
        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table, SMALL.rebuild(true))))
                .contains("twice");
    }

    @Test
    void snapshotsExpireOnceVacuumTakesTheirSharedVector() {
        DeltaTable table = numbers(6);
        table.deleteByVector(row -> row.getLong("id") == 1);
        sync(table, TREE);
        long second = table.deleteByVector(row -> row.getLong("id") == 2).number();
        sync(table);
        table.vacuum();
        table.append(ids(6, 7));

        SyncReport report = sync(table);

        assertThat(version(oracle(report).table().snapshots().iterator().next()))
                .isEqualTo(second);
        assertTrees(report, table);
    }

    /** One file for each partition {@code p}, with the IDs {@code p} and {@code 100 + p}. */
    private DeltaTable spread(int files) {
        return builder("id long, p int")
                .partitionBy("p")
                .create(IntStream.range(0, 2 * files)
                        .mapToObj(i -> Row.of("id", i / 2 + 100L * (i % 2), "p", i / 2))
                        .toArray(Row[]::new));
    }

    private static WatchedStore watch(DeltaTable table, SyncOptions options) {
        WatchedStore store = new WatchedStore();
        mirror(table, store).sync(options);
        return store;
    }

    private TreeOracle oracle(SyncReport report) {
        assertThat(report.formatVersion()).isEqualTo(4);
        return new TreeOracle(report.metadataLocation().toPath(), folder);
    }

    private void assertTrees(SyncReport report, DeltaTable table) {
        assertThat(report.deltaVersion()).isEqualTo(table.latest().number());
        TreeOracle oracle = oracle(report);
        for (Snapshot snapshot : oracle.table().snapshots()) {
            Version version = table.version(version(snapshot));
            if (table.isReadable(version)) {
                assertThat(oracle.rows(snapshot))
                        .as("version %d", version.number())
                        .containsExactlyInAnyOrderElementsOf(version.rows());
            }
        }
    }

    private static void check(TreeOracle oracle, Snapshot snapshot, Version version, long seed) {
        assertThat(oracle.rows(snapshot))
                .as("version %d", version.number())
                .containsExactlyInAnyOrderElementsOf(version.rows());
        for (Filter filter : RandomFilters.of(version, seed, 3)) {
            assertThat(oracle.rows(snapshot, filter))
                    .as("version %d where %s", version.number(), filter)
                    .containsExactlyInAnyOrderElementsOf(filter.select(version.rows()));
        }
        List<Row> rows = oracle.rowsWithLineage(snapshot);
        assertThat(rows)
                .extracting(row -> row.get(Row.ROW_ID))
                .doesNotContainNull()
                .doesNotHaveDuplicates();
        if (version.tracksRows() && !version.properties().containsKey("delta.columnMapping.mode")) {
            assertThat(rows).containsExactlyInAnyOrderElementsOf(version.rowsWithLineage());
        }
        Map<String, String> summary = snapshot.summary();
        assertThat(Long.parseLong(summary.get(Summary.ROWS)) - Long.parseLong(summary.get(Summary.DELETED_ROWS)))
                .isEqualTo(version.rows().size());
    }
}
