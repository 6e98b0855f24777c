package dev.firth.rows.iceberg;

import static dev.firth.rows.iceberg.PathTable.assertRefused;
import static dev.firth.rows.iceberg.PathTable.commit;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.hadoop.HadoopTables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Whether a stream goes on after another writer's commit. Each makes the calls to Iceberg's library that Spark does. */
class OverwritesTest {
    private static final String MERGED = "spark.merge-into.num-target-rows-";

    @TempDir
    Path folder;

    private PathTable table;

    static Stream<Arguments> commits() {
        return Stream.of(
                ends("INSERT OVERWRITE", 1, "replaced every file", OverwritesTest::overwrite),
                ends("INSERT OVERWRITE", 2, "replaced every file", OverwritesTest::overwrite),
                ends("INSERT OVERWRITE", 3, "replaced every file", OverwritesTest::overwrite),
                ends(
                        "dynamic",
                        2,
                        "every partition",
                        other -> other.newReplacePartitions().addFile(file()).commit()),
                ends("TRUNCATE", 2, "deleted them all", OverwritesTest::truncate),
                ends("PyIceberg's overwrite", 2, "deleted them all", other -> {
                    truncate(other);
                    append(other);
                }),
                ends("DELETE of all by position", 2, "deleted them all", other -> mask(other, 2)),
                ends(
                        "UPDATE",
                        2,
                        "cannot be told",
                        other -> rewrite(other, file()).commit()),
                ends("MERGE that keeps no row", 2, "every file", other -> merge(other, "deleted")),
                ends(
                        "new rows only",
                        3,
                        "every file",
                        other -> rewrite(other, withRowIds(0)).commit()),
                passes("UPDATE", 3, other -> rewrite(other, withRowIds(1)).commit()),
                passes("MERGE that copies", 2, other -> merge(other, "copied")),
                passes("MERGE that updates", 2, other -> merge(other, "updated")),
                passes(
                        "UPDATE that says so",
                        2,
                        other -> rewrite(other, file())
                                .set("firth.row-level", "true")
                                .commit()),
                passes("UPDATE of one file of two", 2, other -> {
                    OverwriteFiles update = rewrite(other, file());
                    append(other);
                    update.commit();
                }),
                passes("DELETE of one row by position", 2, other -> mask(other, 1)),
                passes(
                        "DELETE of nothing",
                        2,
                        other -> other.newDelete()
                                .deleteFromRowFilter(equal("id", 9))
                                .commit()),
                passes(
                        "compaction",
                        2,
                        other -> other.newRewrite()
                                .deleteFile(own(other))
                                .addFile(file())
                                .commit()));
    }

    @ParameterizedTest(name = "{0} in version {1}")
    @MethodSource("commits")
    void onlyACommitThatLeavesNoRowEndsTheStream(String name, int version, String reason, Consumer<Table> writer) {
        writer.accept(start(version));

        assertCursor(reason == null ? "1" : Sink.REPLACED, reason);
    }

    @Test
    void anOverwriteCountsWhileItIsInTheLineOfMain() {
        Table other = new HadoopTables(new Configuration()).load(start(2).location());
        long run = other.currentSnapshot().snapshotId();
        other.newOverwrite()
                .overwriteByRowFilter(alwaysTrue())
                .addFile(file())
                .toBranch("audit")
                .commit();
        other.newDelete().deleteFromRowFilter(alwaysTrue()).stageOnly().commit();
        assertCursor("1", null);

        other.manageSnapshots().fastForwardBranch("main", "audit").commit();
        assertCursor(Sink.REPLACED, "every file");

        other.manageSnapshots().rollbackTo(run).commit();
        assertCursor("1", null);
    }

    @Test
    void anOverwriteStopsARunningLoadUntilTheStreamStartsAnew() {
        Table other = start(2);
        Load running = table.stream(3);
        truncate(other);
        assertRefused(() -> commit(running, "2"), ErrorCode.SINK_CHANGED, "an overwrite moved the cursor");

        commit(PathTable.begin(table.sink(), PathTable.plan(Start.OVERWRITE, Action.APPEND, "s"), "s", 1, 2, 3), "2");
        assertCursor("2", null);
        assertThat(table.text()).isEqualTo("1s 2s 3s");
    }

    @Test
    void aCopyByKeyThatRewritesEveryFileEndsNoStream() {
        start(2);
        table.run(Action.UPSERT, "b", 2);
        assertThat(table.text()).isEqualTo("1s 2b");
        table.run(Action.DELETE, "", 1, 2);

        assertCursor("1", null);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void anExpiredOverwriteCountsWhileAnEarlierMetadataFileHasIt(int version) {
        Table other = start(version);
        overwrite(other);
        Path list =
                Location.parse(other.currentSnapshot().manifestListLocation()).toPath();
        append(other);
        append(other);
        other.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(list).doesNotExist();
        assertCursor(Sink.REPLACED, "every file");

        other.updateProperties()
                .set("write.metadata.previous-versions-max", "1")
                .commit();
        assertCursor("1", "would not have been noticed");
    }

    @Test
    void theManifestListTellsWhereAWriterKeepsNoTotals() throws IOException {
        Table other = start(2);
        OverwriteFiles update = rewrite(other, file());
        append(other);
        update.commit();
        dropTotals();
        assertCursor("1", null);

        other = table.library();
        overwrite(other);
        dropTotals();
        assertCursor(Sink.REPLACED, "every file");

        Files.delete(
                Location.parse(other.currentSnapshot().manifestListLocation()).toPath());
        assertCursor("1", "would not have been noticed");
    }

    /** A table whose one file has the two rows of a stream's first run. */
    private Table start(int version) {
        table = new PathTable(folder);
        Sink sink = table.sink("format-version=" + version);
        commit(PathTable.begin(sink, PathTable.plan(Start.KEEP, Action.APPEND, "s"), "s", 1, 2), "1");
        return table.library();
    }

    private void assertCursor(String cursor, String doubt) {
        Sink sink = table.sink();
        assertThat(sink.cursor("s")).isEqualTo(cursor);
        if (doubt == null) {
            assertThat(sink.cursorWarnings()).isEmpty();
        } else {
            assertThat(sink.cursorWarnings()).singleElement().asString().contains(doubt);
        }
    }

    private void dropTotals() throws IOException {
        Path file = TableRoot.newest(table.store(), Location.of(folder)).file().toPath();
        Files.writeString(file, Files.readString(file).replace("\"total-", "\"other-"));
    }

    private static Arguments ends(String name, int version, String reason, Consumer<Table> writer) {
        return Arguments.of(name, version, reason, writer);
    }

    private static Arguments passes(String name, int version, Consumer<Table> writer) {
        return Arguments.of(name, version, null, writer);
    }

    private static void append(Table other) {
        other.newAppend().appendFile(file()).commit();
    }

    private static void truncate(Table other) {
        other.newDelete().deleteFromRowFilter(alwaysTrue()).commit();
    }

    private static void overwrite(Table other) {
        other.newOverwrite().overwriteByRowFilter(alwaysTrue()).addFile(file()).commit();
    }

    private static OverwriteFiles rewrite(Table other, DataFile file) {
        return other.newOverwrite().deleteFile(own(other)).addFile(file);
    }

    private static void merge(Table other, String fate) {
        OverwriteFiles merge = rewrite(other, file());
        List.of("copied", "updated", "deleted")
                .forEach(each -> merge.set(MERGED + each, each.equals(fate) ? "2" : "0"));
        merge.commit();
    }

    private static void mask(Table other, long rows) {
        other.newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(other.spec())
                        .ofPositionDeletes()
                        .withPath(other.location() + "/deletes.parquet")
                        .withFileSizeInBytes(1)
                        .withRecordCount(rows)
                        .build())
                .commit();
    }

    private static DataFile own(Table other) {
        return other.currentSnapshot().addedDataFiles(other.io()).iterator().next();
    }

    private static DataFile withRowIds(long kept) {
        return file(Map.of(MetadataColumns.ROW_ID.fieldId(), 2 - kept));
    }

    private static DataFile file() {
        return file(Map.of());
    }

    /** An entry of two rows. Nothing opens its file. */
    private static DataFile file(Map<Integer, Long> nulls) {
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("/absent/" + UUID.randomUUID() + ".parquet")
                .withFileSizeInBytes(1)
                .withMetrics(new Metrics(2L, null, null, nulls, null))
                .build();
    }
}
