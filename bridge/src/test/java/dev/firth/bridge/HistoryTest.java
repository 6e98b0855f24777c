package dev.firth.bridge;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.testkit.Checkpoint;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.apache.iceberg.Snapshot;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Which snapshots a mirror has, and what they say. */
class HistoryTest extends MirrorTestBase {
    @Test
    void firstSyncStartsAtTheLatestVersionAndASecondDoesNothing() {
        DeltaTable table = numbers(3);
        table.append(ids(3, 6));

        SyncReport first = sync(table);
        SyncReport second = sync(table);

        assertThat(history(first)).containsExactly("1 append");
        assertMirrors(first, table.latest());
        assertThat(first.commits()).isEqualTo(1);
        assertThat(second.published()).isFalse();
        assertThat(second.commits()).isZero();
        assertThat(second.metadataLocation()).isEqualTo(first.metadataLocation());
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void eachCommitBecomesASnapshotWithItsTrueOperation(int formatVersion) {
        DeltaTable table = numbers(10);
        sync(table, DEFAULTS.formatVersion(formatVersion));
        table.append(ids(10, 20));
        table.deleteByVector(row -> row.getLong("id") == 1);
        table.deleteByVector(row -> row.getLong("id") == 2);
        table.restore(2);
        table.recomputeStats();
        table.update(row -> row.getLong("id") == 15, row -> row.with("id", 150L));
        table.compact();
        table.delete(row -> true);

        SyncReport report = sync(table);

        assertThat(report.commits()).isEqualTo(8);
        assertThat(history(report))
                .containsExactly(
                        "0 append",
                        "1 append",
                        "2 delete",
                        "3 delete",
                        "4 overwrite",
                        "5 replace",
                        "6 overwrite",
                        "7 replace",
                        "8 delete");
        assertHistory(report, table);
    }

    @Test
    void aRestoreToALargerVectorThatLacksOldDeletesIsAnOverwrite() {
        DeltaTable table = numbers(10);
        table.deleteByVector(row -> row.getLong("id") < 3);
        table.restore(0);
        table.deleteByVector(row -> row.getLong("id") == 9);
        sync(table);
        table.restore(1);

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("3 overwrite", "4 overwrite");
        assertHistory(report, table);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3})
    void vectorsAtVersionZeroApplyAsInAClone(int formatVersion) throws IOException {
        DeltaTable table = numbers(4);
        table.deleteByVector(row -> row.getLong("id") == 1);
        Files.write(
                table.commitFile(0),
                List.of(action(table, 1, "protocol"), action(table, 0, "metaData"), action(table, 1, "add")));
        Files.delete(table.commitFile(1));

        assertThat(read(sync(table, DEFAULTS.formatVersion(formatVersion))).rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }

    @Test
    void replaceTableChangesTheIdWithinOneLog() throws IOException {
        DeltaTable table = numbers(2);
        sync(table);
        table.commitRaw(action(table, 0, "metaData").replaceFirst("\"id\":\"[^\"]+\"", "\"id\":\"new\""));

        assertThat(history(sync(table))).containsExactly("0 append", "1 append");
        assertThat(sync(table).published()).isFalse();
    }

    @Test
    void anInCommitTimestampOutranksTheFileTimesOfACopiedLog() {
        DeltaTable table = numbers(1);
        table.enableInCommitTimestamps();
        long inCommit = table.timeOf(1).toEpochMilli();
        table.setFileTime(0, Instant.ofEpochMilli(inCommit).plusSeconds(3600));
        sync(table, DEFAULTS.at(0));

        assertThat(snapshots(sync(table)))
                .extracting(Snapshot::timestampMillis)
                .containsExactly(inCommit - 1, inCommit);
    }

    @Test
    void aSecondAddOfALiveFileIsNoNewFile() throws IOException {
        DeltaTable table = numbers(3);
        long first = snapshots(sync(table)).get(0).snapshotId();
        table.commitRaw(action(table, 0, "add"));

        SyncReport report = sync(table);

        assertMirrors(report, table.latest());
        assertThat(read(report).appendedRows(first, snapshots(report).get(1).snapshotId()))
                .isEmpty();
    }

    @Test
    void timesAreTheCommitFilesForcedUpward() {
        DeltaTable table = numbers(1);
        table.append(ids(1, 2));
        table.append(ids(2, 3));
        Instant noon = Instant.parse("2024-05-01T12:00:00Z");
        table.setFileTime(0, noon);
        table.setFileTime(1, noon.minusSeconds(3600));
        table.setFileTime(2, noon.plusSeconds(5));
        sync(table, DEFAULTS.at(0));

        assertThat(snapshots(sync(table)))
                .extracting(snapshot -> snapshot.timestampMillis() - noon.toEpochMilli())
                .containsExactly(0L, 1L, 5000L);
    }

    @Test
    void inCommitTimestampsWinOverFileTimes() {
        DeltaTable table = builder("id long").inCommitTimestamps().create(Row.of("id", 0L));
        table.append(ids(1, 2));
        table.setFileTime(0, Instant.EPOCH);
        table.setFileTime(1, Instant.EPOCH);
        sync(table, DEFAULTS.at(0));

        assertThat(snapshots(sync(table)))
                .extracting(Snapshot::timestampMillis)
                .containsExactly(table.timeOf(0).toEpochMilli(), table.timeOf(1).toEpochMilli())
                .allMatch(millis -> millis > 1000);
    }

    @ParameterizedTest
    @EnumSource(Checkpoint.class)
    void cleanedVersionsCollapseIntoOneOverwriteOfTheDifference(Checkpoint layout) {
        DeltaTable.Builder builder = builder("id long");
        DeltaTable table =
                (layout.name().startsWith("V2") ? builder.v2Checkpoints() : builder).create(Row.of("id", 0L));
        table.append(ids(1, 5));
        table.append(ids(5, 6));
        sync(table);
        table.deleteByVector(row -> row.getLong("id") == 2);
        table.delete(row -> row.getLong("id") == 5);
        table.append(ids(6, 8));
        table.checkpoint(layout);
        table.cleanLog();
        table.append(ids(8, 9));

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("2 append", "5 overwrite", "6 append");
        assertThat(snapshots(report).get(1).summary())
                .containsEntry("added-data-files", "1")
                .containsEntry("deleted-data-files", "1");
        assertThat(report.warnings()).singleElement().asString().contains("Versions 3 to 5");
        assertHistory(report, table);
    }

    @Test
    void vacuumedVersionsCollapseAndBrokenSnapshotsGo() {
        DeltaTable table = numbers(2);
        long seen = snapshots(sync(table)).get(0).snapshotId();
        table.overwrite(ids(2, 4));
        table.overwrite(ids(4, 6));
        table.vacuum();

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("2 overwrite", "3 append", "4 append");
        assertThat(snapshots(report).get(0).parentId()).isEqualTo(seen);
        assertHistory(report, table);
    }

    @Test
    void snapshotsExpireWhenVacuumMayTakeTheirFilesAlsoOnAnIdleTable() {
        DeltaTable table = builder("id long")
                .property("delta.deletedFileRetentionDuration", "interval 2 days")
                .create(Row.of("id", 0L));
        table.overwrite(ids(1, 2));
        table.append(ids(2, 3));
        for (int version = 0; version < 3; version++) {
            table.setFileTime(version, Instant.now().minusSeconds(10 - version));
        }
        sync(table, DEFAULTS.at(0));
        sync(table);

        assertThat(history(later(table, Duration.ofDays(1)).sync(DEFAULTS))).hasSize(3);
        assertThat(history(later(table, Duration.ofDays(3)).sync(DEFAULTS))).containsExactly("1 overwrite", "2 append");
    }

    @Test
    void aBacklogBeyondTheCapStillDescendsFromTheLastSeenSnapshot() {
        DeltaTable table = numbers(1);
        long seen = snapshots(sync(table, DEFAULTS.keepSnapshots(5))).get(0).snapshotId();
        for (int id = 1; id <= 30; id++) {
            table.append(ids(id, id + 1));
        }

        SyncReport report = sync(table);

        assertThat(report.commits()).isEqualTo(30);
        assertThat(history(report)).containsExactly("0 append", "27 append", "28 append", "29 append", "30 append");
        assertThat(read(report).appendedRows(seen, snapshots(report).get(4).snapshotId()))
                .containsExactlyInAnyOrderElementsOf(ids(1, 31));
    }

    @Test
    void aVersionThatCannotBeMirroredIsPassedOverOnceALaterOneCan() {
        DeltaTable table = table("id long, v int", Row.of("id", 1L, "v", 1));
        sync(table);
        table.widen("v", "double");
        assertThat(failure(ErrorCode.NEEDS_MEND, () -> sync(table))).contains("Version 1", "Column v", "--mend");
        table.overwrite(List.of(Row.of("id", 1L, "v", 1.5)));

        SyncReport report = sync(table);

        assertMirrors(report, table.latest());
        assertThat(report.mendedFiles()).isZero();
        assertThat(report.warnings()).anyMatch(warning -> warning.contains("Versions 1 to 2 share one snapshot"));
    }

    @Test
    void atStopsOneRunAndNeverGoesBack() {
        DeltaTable table = numbers(1);
        table.append(ids(1, 2));
        table.append(ids(2, 3));

        assertMirrors(sync(table, DEFAULTS.at(1)), table.version(1));
        assertMirrors(sync(table), table.version(2));
        assertThat(failure(ErrorCode.USAGE, () -> sync(table, DEFAULTS.at(1)))).contains("--rebuild");
        assertMirrors(sync(table, DEFAULTS.at(1).rebuild(true)), table.version(1));
    }

    @Test
    void theFormatVersionChangesOnlyWhenAsked() {
        DeltaTable table = numbers(4);
        table.deleteByVector(row -> row.getLong("id") == 0);
        assertThat(sync(table).formatVersion()).isEqualTo(2);
        table.addColumn("v", "variant");

        assertThat(failure(ErrorCode.NEEDS_FORMAT_VERSION, () -> sync(table))).contains("--format-version 3");
        SyncReport upgraded = sync(table, DEFAULTS.formatVersion(3));
        assertMirrors(upgraded, table.latest());
        assertThat(sync(table).formatVersion()).isEqualTo(3);
        assertThat(failure(ErrorCode.USAGE, () -> sync(table, DEFAULTS.formatVersion(2))))
                .contains("--rebuild");
        assertThat(mirror(table)
                        .to(Location.of(folder.resolve("new")))
                        .sync(DEFAULTS)
                        .formatVersion())
                .isEqualTo(3);
    }

    @Test
    void aTableThatMovesWithItsMirrorIsListedAtItsNewPlace() throws IOException {
        DeltaTable table = numbers(3);
        sync(table);
        Path moved = Files.move(table.root(), folder.resolve("moved"));
        for (Inspection stale : List.of(
                Mirror.of(LOCAL, Location.of(moved)).inspect(DEFAULTS),
                Inspection.ofIceberg(LOCAL, Location.of(moved)))) {
            assertThat(stale.mirror().lagCommits()).isNull();
            assertThat(stale.warnings()).singleElement().asString().contains("has moved");
        }

        SyncReport report = Mirror.of(LOCAL, Location.of(moved)).sync(DEFAULTS);

        assertMirrors(report, table.latest());
        assertThat(report.warnings()).singleElement().asString().contains("moved");
    }

    @Test
    void anotherSpellingOfTheSamePathIsNoMove() throws IOException {
        DeltaTable table = numbers(3);
        sync(table);
        Path link = Files.createSymbolicLink(folder.resolve("link"), table.root());

        assertThat(Mirror.of(LOCAL, Location.of(link))
                        .inspect(DEFAULTS)
                        .mirror()
                        .lagCommits())
                .isZero();
        assertThat(Mirror.of(LOCAL, Location.of(link)).sync(DEFAULTS).published())
                .isFalse();
    }
}
