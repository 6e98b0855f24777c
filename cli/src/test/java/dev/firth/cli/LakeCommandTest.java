package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code firth sync --lake}. */
class LakeCommandTest {
    @TempDir
    Path folder;

    private Path lake;
    private DeltaTable sound;

    @BeforeEach
    void aSoundTableAndOneThatNeedsMending() {
        lake = folder.resolve("lake");
        DeltaTable millis = DeltaTable.create(lake.resolve("a/millis"), "t timestamp");
        millis.options().timestamps(WriteOptions.Timestamps.MILLIS);
        millis.append(Row.of("t", Instant.EPOCH));
        sound = DeltaTable.create(lake.resolve("b"), "id long");
        sound.append(Row.of("id", 1L));
    }

    @Test
    void aDryRunTellsWhatWouldMirrorAndWritesNothing() {
        Invocation run = Invocation.of("sync", "--lake", lake, "--dry-run");

        assertThat(run.exitCode()).isZero();
        assertThat(run.out())
                .containsSubsequence("a/millis: NEEDS_MEND", "--mend", "b: Would mirror", "Would mirror 1 of 2");
        assertThat(Invocation.of("sync", "--lake", lake, "--dry-run", "--mend").out())
                .contains("Would mirror 2 of 2");
        assertThat(sound.root().resolve("_iceberg")).doesNotExist();
    }

    @Test
    void oneRefusalStopsNoOtherTableAndFailsTheRun() {
        Invocation run = Invocation.of("sync", "--lake", lake, "--to", folder.resolve("mirrors"), "--json");

        assertThat(run.exitCode()).isEqualTo(2);
        assertThat(run.json()).containsEntry("mirrored", 1L).containsEntry("failed", 1L);
        String metadata = (String)
                Invocation.object(((List<?>) run.json().get("tables")).get(1)).get("metadata_location");
        assertThat(metadata).endsWith("/mirrors/b/metadata/v1.metadata.json");
        assertThat(IcebergReader.open(metadata).rows()).isEqualTo(sound.latest().rows());
        assertThat(Invocation.of("sync", "--lake", lake, "--mend").exitCode()).isZero();
    }

    @Test
    void aLakeThatIsNotThereIsRefused() {
        for (List<String> command : List.of(List.of("sync"), List.of("serve", "--port", "0"))) {
            assertThat(Invocation.of(command, "--lake", folder.resolve("typo"), "--home", folder, "--json")
                            .error())
                    .containsEntry("code", "INVALID_LOCATION");
        }
    }
}
