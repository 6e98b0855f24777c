package dev.firth.rows.lake;

import static dev.firth.rows.lake.Reading.assertRefused;
import static dev.firth.rows.lake.Reading.assertRows;
import static dev.firth.rows.lake.Reading.ids;
import static dev.firth.rows.lake.Reading.open;
import static dev.firth.rows.lake.Reading.rows;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.DeltaPoint;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class IcebergSourceTest {
    @TempDir
    Path root;

    @Test
    void anEmptyTableHasColumnsAndNoRows() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        Source empty = open(root);
        assertThat(empty.columns()).containsExactly(new Column("id", ColumnType.LONG));
        assertThat(rows(empty)).isEmpty();
        lake.append(ids(1));
        assertThat(open(root).isUnchangedSince(empty.mark())).isFalse();
        lake.table.newDelete().deleteFromRowFilter(Expressions.alwaysTrue()).commit();
        lake.table.newAppend().commit();
        assertThat(rows(root)).isEmpty();
    }

    @Test
    void pinsBySnapshotTagAndBranch() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.append(ids(1));
        long first = lake.snapshot();
        Source early = open(root);
        lake.table
                .manageSnapshots()
                .createTag("tag", first)
                .createBranch("side", first)
                .commit();
        lake.table.newAppend().appendFile(lake.write(ids(2))).toBranch("side").commit();
        lake.append(ids(3));
        lake.table.updateSchema().renameColumn("id", "key").commit();

        assertRows(early, ids(1), "opened before");
        assertRows(open(root, first), ids(1), "snapshot");
        assertRows(open(root, "tag"), ids(1), "tag");
        assertRows(open(root, "side"), List.of(Row.of("key", 1L), Row.of("key", 2L)), "branch");
        assertThat(open(root, "tag").pin()).isEqualTo(new Pin("snapshot", Long.toString(first)));
        assertRefused(ErrorCode.PIN_UNAVAILABLE, "no snapshot other", () -> open(root, "other"));
    }

    @Test
    void aDeltaVersionPinsTheLastSnapshotThatMirrorsIt() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        for (long id = 1; id <= 3; id++) {
            lake.table
                    .newAppend()
                    .appendFile(lake.write(ids(id)))
                    .set("firth.delta-version", id < 3 ? "5" : "6")
                    .commit();
        }
        assertRows(open(root, "version:5"), ids(1, 2), "version 5");
        assertRefused(ErrorCode.PIN_UNAVAILABLE, "version:4", () -> open(root, "version:4"));
    }

    @Test
    void readsAvroInEveryCodec() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.format = FileFormat.AVRO;
        for (String codec : List.of("uncompressed", "gzip", "snappy", "zstd")) {
            lake.table
                    .updateProperties()
                    .set("write.avro.compression-codec", codec)
                    .commit();
            lake.append(ids(codec.length()));
        }
        assertRows(open(root), ids(12, 4, 6, 4), "codecs");
    }

    @Test
    void vectorsAndOlderPositionFilesApplySideBySide() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        DataFile large = lake.append(ids(LongStream.range(0, 5000).toArray()));
        DataFile small = lake.append(ids(-1, -2));
        List<Long> odd = LongStream.range(0, 2500).mapToObj(n -> 2 * n + 1).toList();
        lake.commit(lake.positions(Map.of(large, odd, small, List.of(0L))));
        lake.table.updateProperties().set("format-version", "3").commit();
        lake.commit(lake.positions(Map.of(small, List.of(0L, 1L))));
        assertRows(open(root), ids(LongStream.range(0, 2500).map(n -> 2 * n).toArray()), "upgraded");
    }

    @Test
    void anExpiredSnapshotIsAnError() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        DataFile old = lake.append(ids(1));
        long first = lake.snapshot();
        Source pinned = open(root);
        lake.table.newOverwrite().deleteFile(old).addFile(lake.write(ids(2))).commit();
        lake.table.expireSnapshots().expireSnapshotId(first).commit();

        assertRefused(ErrorCode.PIN_UNAVAILABLE, "expired", () -> open(root, first));
        assertRefused(ErrorCode.MISSING_FILE, "no longer exists", () -> rows(pinned));
        assertThat(open(root).isUnchangedSince(pinned.mark())).isFalse();
    }

    /** Avro's reader takes the end of a file that was cut short for the end of its records. */
    @ParameterizedTest
    @CsvSource({"2, PARQUET", "2, AVRO", "3, PARQUET"})
    void aFileThatIsMissingOrCutShortIsAnError(int version, FileFormat format) throws IOException {
        IcebergTable lake = IcebergTable.ofIds(root, version);
        lake.format = format;
        DataFile data = lake.append(ids(1, 2, 3));
        lake.commit(List.of(
                lake.positions(Map.of(data, List.of(0L))).get(0), lake.equalities(null, List.of("id"), ids(2))));
        assertRows(open(root), ids(3), format);

        List<Path> needed = new ArrayList<>(Reading.files(root, "file-.*|.*-m\\d+\\.avro"));
        needed.add(Path.of(lake.table.currentSnapshot().manifestListLocation()));
        assertThat(needed).hasSize(6);
        for (Path file : needed) {
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            assertRefused(ErrorCode.MISSING_FILE, file.getFileName().toString(), () -> rows(root));
            String text = new String(whole, ISO_8859_1);
            int header = text.indexOf(text.substring(whole.length - 16)) + 16;
            for (int length :
                    new int[] {0, 10, whole.length - 1, whole.length - 17, whole.length - 20, header, header + 1}) {
                if (length < whole.length) {
                    Files.write(file, Arrays.copyOf(whole, length));
                    assertThatThrownBy(() -> rows(root), "%s cut to %d of %d", file, length, whole.length)
                            .isInstanceOfSatisfying(
                                    FirthException.class,
                                    e -> assertThat(e.code()).isEqualTo(ErrorCode.CORRUPT_FILE));
                }
            }
            Files.write(file, whole);
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"PARQUET", "AVRO"})
    void aFileWithOtherRowsThanItsManifestCountsIsAnError(FileFormat format) throws IOException {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.format = format;
        lake.register(Path.of(lake.write(ids(1, 2)).location()), format, 3);
        assertRefused(ErrorCode.CORRUPT_FILE, "it has 2 rows", () -> rows(root));
    }

    @Test
    void refusesOrcByName() throws IOException {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        Path orc = Files.writeString(root.resolve("file.orc"), "ORC");
        lake.append(ids(1));
        lake.commit(List.of(FileMetadata.deleteFileBuilder(lake.table.spec())
                .ofPositionDeletes()
                .withPath(orc.toString())
                .withFileSizeInBytes(3)
                .withRecordCount(1)
                .build()));
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "format ORC", () -> rows(root));

        Path other = root.resolve("other");
        IcebergTable.ofIds(other, 2).register(orc, FileFormat.ORC, 1);
        assertRefused(ErrorCode.UNSUPPORTED_FEATURE, "format ORC", () -> rows(other));
    }

    @ParameterizedTest
    @CsvSource({
        "v%d.metadata.json, 0",
        "v%d.gz.metadata.json, 0",
        "v17150038772880000%02d.metadata.json, 0",
        "v%d.metadata.json.gz, 0",
        "%05d-5f1c.metadata.json, 1",
        "%05d-5f1c.gz.metadata.json, 1"
    })
    void findsTheNewestMetadataPastAStaleHint(String name, int warnings) throws IOException {
        IcebergTable lake =
                new IcebergTable(root, 2, IcebergTable.idSchema(), n -> String.format(Locale.ROOT, name, n + 7));
        lake.append(ids(1));
        lake.append(ids(2));
        Files.writeString(root.resolve("metadata/version-hint.text"), "9\n");

        assertRows(open(root), ids(1, 2), name);
        assertThat(open(root).warnings()).hasSize(warnings);
        Source named = open(root.resolve("metadata/" + String.format(Locale.ROOT, name, 9)));
        assertRows(named, ids(1), name);
        assertThat(named.warnings()).isEmpty();
    }

    @Test
    void aHintAtAMissingMetadataFileIsAnError() throws IOException {
        IcebergTable.ofIds(root, 2).append(ids(1));
        Files.writeString(root.resolve("metadata/version-hint.text"), "3");
        assertRefused(ErrorCode.MISSING_FILE, "v3.metadata.json", () -> open(root));
    }

    @Test
    void refusesToChooseBetweenTwoCommitsOfOneNumber() throws IOException {
        new IcebergTable(root, 2, IcebergTable.idSchema(), n -> "0000" + n + "-a.metadata.json").append(ids(1));
        Files.copy(root.resolve("metadata/00001-a.metadata.json"), root.resolve("metadata/00002-b.metadata.json"));
        assertRefused(ErrorCode.NOT_A_TABLE, "several newest", () -> open(root));
    }

    @Test
    void refusesToChooseBetweenFilesWithNoNumbers() {
        new IcebergTable(
                        root,
                        2,
                        IcebergTable.idSchema(),
                        n -> (20_000_000 - n) + "-0a0a-7a0a-8a0a-0a0a0a0a0a0a.metadata.json")
                .append(ids(1));
        assertRefused(ErrorCode.NOT_A_TABLE, "several newest", () -> open(root));
    }

    @Test
    void aTableThatACatalogTookOverIsNotReadAtItsOldHint() throws IOException {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.append(ids(1));
        Files.writeString(root.resolve("metadata/version-hint.text"), "2");
        lake.naming = n -> "00000-a.metadata.json";
        lake.append(ids(2));
        assertRefused(ErrorCode.NOT_A_TABLE, "00000-a.metadata.json", () -> open(root));
    }

    @Test
    void theRemainsOfADroppedTableAreNotTakenForItsSuccessor() throws IOException {
        new IcebergTable(root, 2, IcebergTable.idSchema(), n -> "0001" + n + "-a.metadata.json").append(ids(1));
        new IcebergTable(root, 2, IcebergTable.idSchema(), n -> "0000" + n + "-b.metadata.json").append(ids(2));
        Files.setLastModifiedTime(
                root.resolve("metadata/00002-b.metadata.json"),
                FileTime.from(Instant.now().plusSeconds(5)));
        assertRefused(ErrorCode.NOT_A_TABLE, "00002-b.metadata.json", () -> open(root));
    }

    @Test
    void onlyCommitsThatKeepTheRowsLeaveATableUnchanged() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        DataFile one = lake.append(ids(1));
        long first = lake.snapshot();
        DataFile two = lake.append(ids(2));
        String mark = open(root).mark();
        lake.table
                .newRewrite()
                .deleteFile(one)
                .deleteFile(two)
                .addFile(lake.write(ids(1, 2)))
                .commit();
        lake.table.newFastAppend().commit();
        lake.table.updateProperties().set("a", "b").commit();
        assertThat(open(root).isUnchangedSince(mark)).isTrue();

        lake.commit(List.of(lake.equalities(null, List.of("id"), ids(2))));
        lake.table.rewriteManifests().clusterBy(file -> 1).commit();
        assertThat(open(root).isUnchangedSince(mark)).isFalse();
        lake.table.manageSnapshots().rollbackTo(first).commit();
        assertThat(open(root).isUnchangedSince(mark)).isFalse();
        assertThat(open(root).isUnchangedSince("")).isFalse();
    }

    @Test
    void aUniFormTableNamesTheDeltaVersionOfItsCurrentSnapshotAlone() {
        IcebergTable lake = IcebergTable.ofIds(root, 2);
        lake.append(ids(1));
        long first = lake.snapshot();
        assertThat(open(root).mirrored()).isNull();
        lake.append(ids(2));
        lake.table.updateProperties().set("delta-version", "7").commit();
        assertThat(open(root).mirrored()).isEqualTo(new DeltaPoint(Location.of(root), 7));
        assertThat(open(root, first).mirrored()).isNull();
    }
}
