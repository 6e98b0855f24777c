package dev.firth.copy.change;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.rows.Batch;
import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.lake.IcebergSteps;
import dev.firth.rows.lake.Reading;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HistoryTest {
    private static final String FEED = "delta.enableChangeDataFeed";
    private static final String DATA = ".*/part-[^/]*";

    @TempDir
    Path folder;

    private DeltaTable table;
    private Follower follower;

    @BeforeEach
    void create() {
        table = DeltaTable.builder(folder.resolve("t"), "id long, name string")
                .columnMapping("id")
                .create(row(1, "a"), row(2, "b"), row(3, "c"));
        follower = new Follower(table.root());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anUpdateIsOneUpsertAndRowsThatOnlyMovedCancel(boolean feed) {
        table.setProperty(FEED, "" + feed);
        Follower keyed = new Follower(table.root()).keyed("id");
        Follower net =
                new Follower(table.root()).keyed("id").appending(false, true).skipping();
        Follower all =
                new Follower(table.root()).keyed("id").appending(true, true).skipping();
        Stream.of(follower, keyed, net, all).forEach(Follower::run);
        rename(1, "x");
        rename(1, "y");
        table.deleteByVector(row -> row.getLong("id") == 2);
        table.append(row(4, "d"));
        table.compact();

        assertThat(follower.run()).containsExactly("APPEND [1, y]", "APPEND [4, d]", "REMOVE [1, a]", "REMOVE [2, b]");
        assertThat(keyed.run()).containsExactly("DELETE [2, b]", "INSERT [4, d]", "UPSERT [1, y]");
        assertThat(net.run())
                .containsExactly(
                        "APPEND [1, y, update_postimage, 3]", "APPEND [2, b, delete, 4]", "APPEND [4, d, insert, 5]");
        assertThat(all.run())
                .containsExactly(
                        "APPEND [1, a, update_preimage, 2]",
                        "APPEND [1, x, update_postimage, 2]",
                        "APPEND [1, x, update_preimage, 3]",
                        "APPEND [1, y, update_postimage, 3]",
                        "APPEND [2, b, delete, 4]",
                        "APPEND [4, d, insert, 5]");
        assertThat(all.sink).extracting(row -> row.get("_commit_timestamp")).contains(table.timeOf(5));
        assertThat(List.of(keyed.replicates, net.replicates)).containsExactly(true, false);
        String cursor = keyed.cursor;
        assertThat(keyed.run()).isEmpty();
        assertThat(keyed.cursor).isEqualTo(cursor);
    }

    @Test
    void theCheapestFilesAreRead() {
        table.append(LongStream.range(10, 110).mapToObj(id -> row(id, "n" + id)).toList());
        follower.run();
        table.compact();
        follower.store.take(DATA);
        assertThat(follower.run()).isEmpty();
        assertThat(follower.store.take(DATA)).isEmpty();

        table.setProperty(FEED, "true");
        rename(1, "x");
        assertThat(follower.run()).hasSize(2);
        assertThat(follower.store.take(DATA)).as("with a feed").isEmpty();

        table.append(row(200, "gone"));
        table.restore(table.latest().number() - 1);
        assertThat(follower.run()).isEmpty();
        assertThat(follower.store.take(DATA)).as("for what came and went").isEmpty();
    }

    @Test
    void aVacuumedFeedIsMadeUpForByFilesUnlessEveryChangeIsAsked() throws IOException {
        table.setProperty(FEED, "true");
        Follower all = new Follower(table.root()).appending(true, true);
        Stream.of(follower, all).forEach(Follower::run);
        rename(1, "x");
        Files.delete(Reading.files(table.root(), "cdc-.*").get(0));

        assertThat(follower.run()).containsExactly("APPEND [1, x]", "REMOVE [1, a]");
        all.refused(ErrorCode.CHANGES_UNAVAILABLE, "cdc-");
    }

    @Test
    void lostHistoryIsRefused() throws IOException {
        follower.run();
        rename(1, "x");
        table.vacuum();
        follower.refused(ErrorCode.CHANGES_UNAVAILABLE, "no longer exists");
        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();
        follower.refused(ErrorCode.CHANGES_UNAVAILABLE, "cleaned");
        Files.move(table.root(), folder.resolve("old"));
        DeltaTable.create(table.root(), "id long, name string").append(row(1, "a"));
        follower.refused(ErrorCode.CHANGES_UNAVAILABLE, "not the table");
    }

    @Test
    void aLogThatIsCleanedUpToTheNextCommitIsEnough() {
        follower.run();
        rename(1, "x");
        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();

        assertThat(follower.run()).containsExactly("APPEND [1, x]", "REMOVE [1, a]");
    }

    @Test
    void aSchemaChangeThatAltersCopiedRowsIsRefused() {
        Follower between = new Follower(table.root()).keyed("id");
        Stream.of(follower, between).forEach(Follower::run);
        table.renameColumn("name", "title");
        follower.refused(ErrorCode.SCHEMA_DRIFT, "renamed from name");
        table.dropColumn("title");
        assertThat(between.run()).isEmpty();
        table.addColumn("name", "string");
        follower.refused(ErrorCode.SCHEMA_DRIFT, "replaced by another");
        between.refused(ErrorCode.SCHEMA_DRIFT, "is back");
    }

    @Test
    void anOldValueBeyondARestoredTypeIsRefused() {
        table.addColumn("rank", "integer");
        table.widen("rank", "long");
        table.append(row(4, "d").with("rank", 1L << 40));
        follower.run();
        table.restore(1);

        follower.refused(ErrorCode.CHANGES_UNAVAILABLE, "does not fit");
    }

    @Test
    void aRowThatLeavesTheFilterIsADelete() {
        follower.keyed("id").where = "name < 'c'";
        follower.run();
        rename(1, "z");
        rename(3, "a");

        assertThat(follower.run()).containsExactly("DELETE [1, a]", "INSERT [3, a]");
    }

    @Test
    void aKeyStaysWhileAnotherRowHasIt() {
        follower.keyed("id").run();
        table.append(row(1, "twin"));
        follower.run();
        table.deleteByVector(row -> "twin".equals(row.get("name")));
        assertThat(follower.run()).containsExactly("UPSERT [1, a]");

        table.update(row -> true, row -> row.with("id", 7L));
        follower.refused(ErrorCode.DUPLICATE_KEY, "{\"id\":7}");
    }

    @Test
    void equalRowsCountAsAMultiset() {
        table.append(Collections.nCopies(5, row(9, "same")));
        follower.run();
        table.overwrite(Collections.nCopies(3, row(9, "same")));

        assertThat(follower.run())
                .filteredOn(told -> told.contains("same"))
                .containsExactly("REMOVE [9, same]", "REMOVE [9, same]");
    }

    @Test
    void deletesAreNotAppendedUnmarked() {
        follower.keyed("id").appending(false, false).run();
        Follower all = new Follower(table.root()).appending(true, false);
        all.run();
        rename(1, "x");
        assertThat(follower.run()).containsExactly("APPEND [1, x]");
        all.refused(ErrorCode.USAGE, "_change_type");
        table.delete(row -> true);
        follower.refused(ErrorCode.USAGE, "_change_type");
    }

    @Test
    void aCursorHoldsOnlyForItsOptions() {
        follower.run();
        table.append(row(4, "d"));
        follower.run();
        follower.keyed("id").refused(ErrorCode.STATE_UNUSABLE, "had the key []");
        follower.keyed(null).by("id").refused(ErrorCode.STATE_UNUSABLE, "went by history");
        follower.appending(false, true).refused(ErrorCode.STATE_UNUSABLE, "appended nothing");
        follower.where = "id > 1";
        follower.refused(ErrorCode.STATE_UNUSABLE, "had no filter");
        follower.cursor = "{\"version\":2}";
        follower.refused(ErrorCode.STATE_UNUSABLE, "newer Firth");
        follower.cursor = "{";
        follower.refused(ErrorCode.STATE_UNUSABLE, "damaged");
    }

    @Test
    void aMirrorHasTheChangesOfItsTable() {
        Mirror mirror = Mirror.of(Storage.local(), Location.parse(table.root().toString()));
        Follower behind = new Follower(table.root().resolve("_iceberg")).keyed("id");
        List<Runnable> steps = List.of(
                () -> table.append(row(4, "d")),
                () -> table.deleteByVector(row -> row.getLong("id") == 2),
                () -> table.deleteByVector(row -> row.getLong("id") == 3),
                () -> table.restore(2),
                table::compact,
                () -> rename(1, "x"));
        for (Runnable step : steps) {
            step.run();
            mirror.sync(SyncOptions.defaults());
            behind.run();
            assertThat(behind.sink)
                    .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        }
    }

    @Test
    void anExpiredSnapshotIsRefusedUnlessOnlyAppendsFollowedIt() {
        IcebergSteps steps = new IcebergSteps(folder.resolve("i"), 2);
        Follower behind = new Follower(folder.resolve("i"));
        steps.append();
        behind.run();
        long read = steps.table().currentSnapshot().snapshotId();
        steps.append();
        steps.table().expireSnapshots().expireSnapshotId(read).commit();
        behind.run();
        assertThat(behind.sink).containsExactlyInAnyOrderElementsOf(steps.rows());

        steps.append();
        steps.append();
        steps.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        behind.refused(ErrorCode.CHANGES_UNAVAILABLE, "expired");
    }

    @Test
    void anInitialDefaultIsRefused() {
        IcebergSteps steps = new IcebergSteps(folder.resolve("i"), 2);
        Follower behind = new Follower(folder.resolve("i"));
        steps.append();
        behind.run();
        steps.table().updateSchema().addColumn("plain", Types.IntegerType.get()).commit();
        assertThat(behind.run()).isEmpty();
        steps.table()
                .updateSchema()
                .addColumn("rank", Types.IntegerType.get(), Literal.of(5))
                .commit();

        behind.refused(ErrorCode.SCHEMA_DRIFT, "default");
    }

    @Test
    void aSourceWithOnlyNetChangesGivesAnUpdateAsItsNewRowAndRefusesEveryChange() {
        follower.opening = NetOnly::new;
        follower.appending(false, true).run();

        assertThat(follower.run()).containsExactly("APPEND [1, delete, null]", "APPEND [3, update_postimage, null]");
        follower.appending(true, true).refused(ErrorCode.UNSUPPORTED_FEATURE, "Snowflake keeps only the net changes");
    }

    /** Has one row of each kind but an insert, whose ID is the kind's place. */
    private record NetOnly() implements Changing {
        @Override
        public String format() {
            return "snowflake";
        }

        @Override
        public Pin pin() {
            return Pin.NONE;
        }

        @Override
        public List<Column> columns() {
            return List.of(new Column("id", ColumnType.LONG));
        }

        @Override
        public List<Part> parts(List<Column> wanted) {
            return List.of();
        }

        @Override
        public String position() {
            return "now";
        }

        @Override
        public boolean keepsEveryChange() {
            return false;
        }

        @Override
        public List<Change> changes(String since, List<Column> wanted, boolean each) {
            return IntStream.range(1, 4)
                    .mapToObj(id -> new Change(
                            Kind.values()[id],
                            null,
                            null,
                            rows -> rows.test(Batch.of(List.<Object[]>of(new Object[] {(long) id}), 1))))
                    .toList();
        }
    }

    private void rename(long id, String name) {
        table.update(row -> row.getLong("id") == id, row -> row.with("name", name));
    }

    private static Row row(long id, String name) {
        return Row.of("id", id, "name", name);
    }
}
