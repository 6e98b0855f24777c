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
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each refusal names the cause, the guilty version and the way out, and leaves the last good mirror as it was. */
class BadInputTest extends MirrorTestBase {
    @Test
    void aFolderThatIsNoDeltaTable() {
        Mirror mirror = Mirror.of(LOCAL, Location.of(folder));

        assertThat(failure(ErrorCode.NOT_A_DELTA_TABLE, () -> mirror.sync(DEFAULTS)))
                .contains("_delta_log");
        assertThat(folder).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"teleportation", "catalogManaged", "redirectReaderWriter-preview", "geospatial"})
    void aReaderFeatureThatFirthLacks(String feature) {
        DeltaTable table = mirrored();
        table.commitRaw(protocol("\"" + feature + "\""));
        table.append(ids(5, 6));

        assertThat(refused(table, ErrorCode.UNSUPPORTED_FEATURE)).contains("Version 1", feature);
    }

    @Test
    void aFeatureThatWasDroppedAgainNoLongerBinds() {
        DeltaTable table = mirrored();
        table.commitRaw(protocol("\"teleportation\""));
        table.commitRaw(protocol(""));
        table.append(ids(5, 6));

        SyncReport report = sync(table);

        assertThat(history(report)).containsExactly("0 append", "2 overwrite", "3 append");
        assertHistory(report, table);
    }

    @Test
    void unknownActionsWriterFeaturesAndBlankLinesAreIgnored() {
        DeltaTable table = mirrored();
        table.commitRaw(
                "{\"futureAction\":{\"path\":[1,{}]}}",
                "",
                protocol("").replace("\"writerFeatures\":[", "\"writerFeatures\":[\"future\""));

        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aMissingCommit() throws IOException {
        DeltaTable table = mirrored();
        table.append(ids(5, 6));
        table.append(ids(6, 7));
        Files.delete(table.commitFile(1));

        assertThat(refused(table, ErrorCode.CORRUPT_LOG)).contains("version 1 is missing", "--at 0");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "{\"add\":{\"path\":\"x", "[]", "{\"add\":{\"size\":1}}", "{\"add\":7}", "\u0000\u0000\u0001"
            })
    void aCorruptCommit(String content) throws IOException {
        DeltaTable table = mirrored();
        table.append(ids(5, 6));
        table.append(ids(6, 7));
        Files.writeString(table.commitFile(2), content);

        assertThat(refused(table, ErrorCode.CORRUPT_LOG)).contains("version 2 is corrupt", "--at 1");
        assertMirrors(sync(table, DEFAULTS.at(1)), table.version(1));
    }

    @Test
    void aCommitCutAtALineIsCaughtByTheChecksumFile() throws IOException {
        DeltaTable table = mirrored();
        table.options().checksums(true);
        table.append(ids(5, 6));
        Files.writeString(table.commitFile(1), action(table, 1, "commitInfo"));

        assertThat(refused(table, ErrorCode.CORRUPT_LOG)).contains("Version 1", "checksum");
    }

    @Test
    void aCorruptCommitBehindACheckpointIsPassedOver() throws IOException {
        DeltaTable table = mirrored();
        table.append(ids(5, 6));
        table.append(ids(6, 7));
        table.checkpoint(Checkpoint.CLASSIC);
        Files.writeString(table.commitFile(1), "{");

        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aCorruptCheckpoint() throws IOException {
        DeltaTable table = numbers(3);
        table.append(ids(3, 4));
        table.checkpoint(Checkpoint.CLASSIC);
        Path checkpoint = fileEndingWith(table.root(), ".checkpoint.parquet");
        Files.writeString(checkpoint, "no Parquet at all");

        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table)))
                .contains("checkpoint of version 1", "deleting it");
        Files.delete(checkpoint);
        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aCheckpointWithAPartMissingIsIgnored() throws IOException {
        DeltaTable table = numbers(3);
        table.append(ids(3, 4));
        table.checkpoint(Checkpoint.MULTI_PART);
        Files.delete(filesUnder(table.root()).stream()
                .filter(file -> file.toString().contains(".checkpoint.0000000002"))
                .findFirst()
                .orElseThrow());

        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aMissingSidecar() throws IOException {
        DeltaTable table = builder("id long").v2Checkpoints().create(Row.of("id", 1L));
        table.checkpoint(Checkpoint.V2_JSON);
        deleteTree(table.root().resolve("_delta_log/_sidecars"));

        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table))).contains("checkpoint of version 0", "missing");
    }

    @Test
    void aCompactedLogStandsInForItsCommits() throws IOException {
        DeltaTable table = numbers(1);
        table.append(ids(1, 2));
        table.append(ids(2, 3));
        Files.write(
                table.commitFile(1).resolveSibling("00000000000000000001.00000000000000000002.compacted.json"),
                List.of(action(table, 1, "add"), action(table, 2, "add")));
        Files.delete(table.commitFile(1));

        assertMirrors(sync(table), table.latest());
    }

    @Test
    void aMissingOrCorruptVector() throws IOException {
        DeltaTable table = mirrored();
        table.deleteByVector(row -> row.getLong("id") == 1);
        Path vector = fileEndingWith(table.root(), ".bin");
        byte[] bytes = Files.readAllBytes(vector);
        bytes[bytes.length - 5] ^= 1;
        Files.write(vector, bytes);
        assertThat(refused(table, ErrorCode.CORRUPT_FILE))
                .contains("Version 1", "checksum", vector.getFileName().toString());

        Files.delete(vector);
        assertThat(refused(table, ErrorCode.MISSING_FILE)).contains("Version 1", "deletion vector", "Restore");
    }

    @Test
    void aMissingOrCorruptDataFile() throws IOException {
        DeltaTable table = mirrored();
        List<Path> before = filesUnder(table.root());
        table.append(ids(5, 6));
        Path file = table.latest().files().stream()
                .map(live -> live.path())
                .filter(path -> !before.contains(path))
                .findFirst()
                .orElseThrow();
        Files.writeString(file, "junk");
        assertThat(refused(table, ErrorCode.CORRUPT_FILE)).contains("Version 1", "not a readable Parquet file");

        Files.delete(file);
        assertThat(refused(table, ErrorCode.MISSING_FILE))
                .contains("Version 1", file.getFileName().toString());
    }

    @Test
    void oneFileListedWithTwoVectors() throws IOException {
        DeltaTable table = mirrored();
        table.deleteByVector(row -> row.getLong("id") == 1);
        Files.writeString(table.commitFile(1), action(table, 1, "add"));

        assertThat(refused(table, ErrorCode.CORRUPT_LOG)).contains("Version 1", "twice");
        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table, DEFAULTS.rebuild(true))))
                .contains("twice");
    }

    @Test
    void aPinThatIsVacuumedCleanedOrStillToCome() {
        DeltaTable table = table("id long");
        table.options().rowsPerFile(1);
        table.append(ids(0, 400));
        table.delete(row -> row.getLong("id") == 222);
        table.vacuum();

        assertThat(failure(ErrorCode.MISSING_FILE, () -> sync(table, DEFAULTS.at(1))))
                .contains("Version 1", "VACUUM");
        assertThat(failure(ErrorCode.PIN_UNAVAILABLE, () -> sync(table, DEFAULTS.at(9))))
                .contains("the latest is 4");
        table.checkpoint(Checkpoint.CLASSIC);
        table.cleanLog();
        assertThat(failure(ErrorCode.PIN_UNAVAILABLE, () -> sync(table, DEFAULTS.at(2))))
                .contains("earliest left is 4");
        assertThat(filesUnder(table.root().resolve("_iceberg"))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 3, -3})
    void anotherTableAtTheSamePath(int commits) throws IOException {
        DeltaTable old = numbers(3);
        old.append(ids(3, 4));
        String uuid = read(sync(old)).table().uuid().toString();
        deleteTree(old.root().resolve("_delta_log"));
        DeltaTable table = table("name string", Row.of("name", "first"));
        for (int i = 0; i < Math.abs(commits); i++) {
            table.append(Row.of("name", "next"));
        }
        if (commits < 0) {
            table.checkpoint(Checkpoint.CLASSIC);
            table.cleanLog();
        }

        assertThat(failure(ErrorCode.TABLE_REPLACED, () -> sync(table))).contains("--rebuild");
        SyncReport report = sync(table, DEFAULTS.rebuild(true));
        assertMirrors(report, table.latest());
        assertThat(read(report).table().uuid().toString()).isNotEqualTo(uuid);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "..", "iceberg", "_delta_log/x", "_change_data", "_p=1", "../a#b"})
    void aRootWhereCleanupWouldDoHarm(String below) {
        DeltaTable table = numbers(1);
        Mirror mirror = mirror(table).to(Location.of(table.root()).resolve(below));

        assertThat(failure(ErrorCode.INVALID_LOCATION, () -> mirror.sync(DEFAULTS)))
                .contains("--to");
    }

    @Test
    void aPartitionValueOfAnotherType() throws IOException {
        DeltaTable table = builder("id long, p int").partitionBy("p").create(Row.of("id", 1L, "p", 77));
        edit(table.commitFile(0), log -> log.replace("\"p\":\"77\"", "\"p\":\"seven\""));

        assertThat(failure(ErrorCode.CORRUPT_LOG, () -> sync(table))).contains("'seven'", "column p");
    }

    @ParameterizedTest
    @ValueSource(strings = {"v1.metadata.json", "list.avro", "m0.avro", "paths.index"})
    void aDamagedMirrorIsRebuilt(String suffix) throws IOException {
        DeltaTable table = mirrored();
        Files.writeString(fileEndingWith(table.root().resolve("_iceberg"), suffix), "{ junk");
        table.overwrite(ids(7, 8));

        assertThat(failure(ErrorCode.MIRROR_DAMAGED, () -> sync(table))).contains(suffix, "--rebuild");
        assertMirrors(sync(table, DEFAULTS.rebuild(true)), table.latest());
    }

    @ParameterizedTest
    @ValueSource(strings = {"firth.snapshot-id", "current-snapshot-id"})
    void aRebuildKeepsTheSettingsOfAMirrorThatAnotherProgramAltered(String field) throws IOException {
        DeltaTable table = numbers(1);
        sync(table, MEND.formatVersion(3));
        table.append(ids(1, 2));
        edit(
                sync(table).metadataLocation().toPath(),
                json -> json.replaceFirst(field + "\":(\"?)\\d", field + "\":$1"));

        assertThat(failure(ErrorCode.MIRROR_DAMAGED, () -> sync(table))).contains("--rebuild");
        SyncReport report = sync(table, DEFAULTS.rebuild(true));
        assertThat(report.formatVersion()).isEqualTo(3);
        assertThat(read(report).table().properties()).containsEntry("firth.mend", "true");
    }

    @Test
    void someoneElsesIcebergTableIsNeverReplaced() throws IOException {
        DeltaTable table = mirrored();
        edit(fileEndingWith(table.root(), "v1.metadata.json"), json -> json.replace("firth.", "other."));

        failure(ErrorCode.NOT_A_MIRROR, () -> sync(table, DEFAULTS.rebuild(true)));
    }

    @Test
    void aMirrorFromANewerFirthIsLeftAlone() throws IOException {
        DeltaTable table = mirrored();
        edit(
                fileEndingWith(table.root(), "v1.metadata.json"),
                json -> json.replace("translator-version\":\"1", "translator-version\":\"2"));

        assertThat(failure(ErrorCode.UNSUPPORTED_FEATURE, () -> sync(table))).contains("newer Firth");
    }

    private DeltaTable mirrored() {
        DeltaTable table = numbers(3);
        sync(table);
        return table;
    }

    private static String refused(DeltaTable table, ErrorCode code) {
        List<Path> before = filesUnder(table.root().resolve("_iceberg"));
        String failure = failure(code, () -> sync(table));
        assertThat(filesUnder(table.root().resolve("_iceberg"))).isEqualTo(before);
        return failure;
    }

    private static String protocol(String features) {
        return "{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,\"readerFeatures\":[" + features
                + "],\"writerFeatures\":[" + features + "]}}";
    }
}
