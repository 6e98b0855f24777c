package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.copy.Durations;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The flags, fields and exit codes that scripts rely on. */
class CommandLineTest {
    @TempDir
    Path folder;

    @Test
    void syncPrintsOneObjectWithTheFixedFields() {
        DeltaTable table = DeltaTable.create(folder.resolve("ıİ 100% [ü]"), "id long");
        table.append(Row.of("id", 1L), Row.of("id", 2L));
        table.deleteByVector(row -> row.getLong("id") == 1);

        Invocation sync = Invocation.of("sync", table.root(), "--json");

        assertThat(sync.out().lines()).hasSize(1);
        assertThat(sync.err()).isEmpty();
        assertThat(sync.json())
                .isEqualTo(Map.of(
                        "metadata_location", "file://" + table.root() + "/_iceberg/metadata/v1.metadata.json",
                        "delta_version", 2L,
                        "format_version", 2L,
                        "published", true,
                        "commits", 1L,
                        "data_files", 1L,
                        "delete_files", 1L,
                        "mended_files", 0L,
                        "warnings", List.of()));
        assertThat(IcebergReader.open(sync.metadataLocation()).rows()).containsExactly(Row.of("id", 2L));
    }

    @Test
    void flagsReachTheMirrorAndAreRemembered() {
        DeltaTable table = millisecondTable();
        Path root = folder.resolve("mirror");
        List<String> flags = List.of(
                "--format-version=3 --mend --reader PyIceberg --partition-zone Asia/Tokyo --check-footers --keep-snapshots 7 --grace 2m"
                        .split(" "));
        Invocation.of("sync", table.root(), "--to", root, "--at", 0, flags, "--json")
                .metadataLocation();

        Invocation second = Invocation.of("--json", "sync", table.root(), "--to", root);

        assertThat(second.json()).containsEntry("format_version", 3L).containsEntry("mended_files", 1L);
        assertThat(IcebergReader.open(second.metadataLocation()).table().properties())
                .containsAllEntriesOf(Map.of(
                        "firth.reader", "pyiceberg",
                        "firth.partition-zone", "Asia/Tokyo",
                        "firth.check-footers", "true",
                        "firth.keep-snapshots", "7",
                        "firth.grace-ms", "120000"));
        table.append(Row.of("t", Instant.EPOCH));
        assertThat(Invocation.of("sync", table.root(), "--to", root, "--no-mend")
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void aRefusalHasACodeAMessageAndAHintAndNoStackTraceUnlessAsked() {
        DeltaTable table = millisecondTable();

        Invocation json = Invocation.of("sync", table.root(), "--json");
        Invocation text = Invocation.of("sync", table.root());

        assertThat(json.exitCode()).isEqualTo(2);
        assertThat(json.error()).containsOnlyKeys("code", "message", "hint").containsEntry("code", "NEEDS_MEND");
        assertThat(text.out()).isEmpty();
        assertThat(text.err()).contains("Column t", "--mend").doesNotContain("\tat ");
        assertThat(Invocation.of("sync", table.root(), "--debug").err()).contains("\tat ");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "synk t",
                "sync",
                "sync t u",
                "sync t --at -1",
                "sync t --at x",
                "sync t --format-version 5",
                "sync t --reader trino",
                "sync t --partition-zone Mars/Olympus",
                "sync t --watch --at 1",
                "sync t --interval 1s",
                "sync t --watch --interval soon",
                "sync t --keep-snapshots 1",
                "sync t --storage s3.colour=blue"
            })
    void aUsageErrorExitsWithTwo(String line) {
        Invocation run = Invocation.of(line.isEmpty() ? List.of() : List.of(line.split(" ")), "--json");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.error()).containsEntry("code", "USAGE");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "sync t --storag s3.secret-access-key=hunter2",
                "sync t --secret=hunter2",
                "sync t s3.secret-access-key=hunter2",
                "sync s3://me:hunter2@lake/t",
                "sync abfss://c@a.dfs.core.windows.net/t?sv=1&sig=hunter2",
                "sync s3://lake/t --storage s3.credentials=chain --storage s3.access-key-id=a --storage s3.secret-access-key=hunter2"
            })
    void aSecretInTheWrongPlaceIsNotEchoed(String line) {
        Invocation run = Invocation.of(List.of(line.split(" ")), "--debug");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.out() + run.err()).doesNotContain("hunter2");
    }

    @Test
    void aFailureOfStorageExitsWithThree() throws IOException {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        Path file = Files.writeString(folder.resolve("file"), "");

        assertThat(Invocation.of("sync", table.root(), "--to", file).exitCode()).isEqualTo(3);
    }

    @Test
    void inspectTellsWhatWouldStopASyncAndWritesNothing() {
        DeltaTable table = millisecondTable();

        Invocation json = Invocation.of("inspect", table.root(), "--json");

        assertThat(json.exitCode()).isZero();
        assertThat(json.json())
                .containsEntry("format", "delta")
                .containsEntry("version", 1L)
                .containsEntry("rows", 1L)
                .containsEntry("files_to_mend", 1L)
                .containsEntry("mirror", null)
                .containsEntry("schema", List.of(Map.of("name", "t", "type", "timestamp")));
        assertThat(json.json().get("blockers").toString()).contains("NEEDS_MEND");
        assertThat(Invocation.of("inspect", table.root()).out()).contains("Refused", "--mend");
        assertThat(Invocation.of("inspect", table.root(), "--mend").out()).contains("nothing stops it");
        assertThat(table.root().resolve("_iceberg")).doesNotExist();
    }

    @Test
    void inspectShowsTheLagFromEitherSide() {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        String metadata = Invocation.of("sync", table.root(), "--json").metadataLocation();
        table.append(Row.of("id", 1L));
        table.append(Row.of("id", 2L));

        for (Object address : List.of(table.root(), table.root().resolve("_iceberg"), "iceberg:" + metadata)) {
            assertThat(Invocation.object(
                            Invocation.of("inspect", address, "--json").json().get("mirror")))
                    .containsEntry("lag_commits", 2L)
                    .containsEntry("delta_version", 0L);
        }
        assertThat(Invocation.of("inspect", table.root()).out()).contains("2 commits behind");
        assertThat(Invocation.of("inspect", folder, "--json").error()).containsEntry("code", "NOT_A_DELTA_TABLE");
    }

    @Test
    void aColumnNameCannotSteerTheTerminal() {
        DeltaTable table = DeltaTable.builder(folder.resolve("table"), "a int")
                .columnMapping("name")
                .create();
        table.renameColumn("a", "\u001b[2J");

        assertThat(Invocation.of("inspect", table.root()).out())
                .doesNotContain("\u001b")
                .contains("\\u001b[2J");
    }

    @Test
    void demoReadsItsRowsBackAsIcebergAndProvesThem() {
        Invocation demo = Invocation.of("demo", "--home", folder);

        assertThat(demo.exitCode()).as(demo.err()).isZero();
        assertThat(demo.out())
                .containsSubsequence("rope", "12.50", "Leith", "chart", "19.99", "Wick", "pass_clean", "firth inspect");
    }

    @Test
    void helpListsCommandsAndFlags() {
        assertThat(Invocation.of("--help").out()).contains("demo", "sync", "inspect", "compare");
        assertThat(Invocation.of("compare", "--help").out()).contains("--key", "--left-at", "0.1%");
        assertThat(Invocation.of("sync", "--help").out()).contains("--to", "--rebuild", "--watch", "--json");
    }

    @ParameterizedTest
    @CsvSource({"250ms,250", "1.5s,1500", "2,2000", "5m,300000", "1H,3600000", "7d,604800000"})
    void durations(String text, long millis) {
        assertThat(Durations.parse("--grace", text)).isEqualTo(Duration.ofMillis(millis));
    }

    @ParameterizedTest
    @CsvSource({"1M,1m", "1.5 M,1.5m"})
    void aCapitalMIsNoUnit(String text, String minutes) {
        Invocation run = Invocation.of("sync", folder, "--grace", text);
        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.err()).contains("minutes or months", "Write " + minutes + " for minutes");
    }

    private DeltaTable millisecondTable() {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "t timestamp");
        table.options().timestamps(WriteOptions.Timestamps.MILLIS);
        table.append(Row.of("t", Instant.EPOCH));
        return table;
    }
}
