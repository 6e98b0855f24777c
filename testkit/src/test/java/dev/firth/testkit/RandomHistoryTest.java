package dev.firth.testkit;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.RandomHistory.Trait;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RandomHistoryTest {
    @TempDir
    Path folder;

    static LongStream seeds() {
        return LongStream.range(0, Seeds.count(6, 20));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void kernelReadsWhatTheModelHolds(long seed) {
        RandomHistory history = RandomHistory.start(folder.resolve("a table"), seed);
        DeltaTable table = history.table();
        history.run(14, version -> assertKernelAgrees(history, version));

        for (Version version : table.readableVersions()) {
            assertThat(KernelReader.open(table.root(), version.number()).files())
                    .as("%s of %s", version, history)
                    .containsExactlyInAnyOrderElementsOf(version.files());
        }
        assertKernelAgrees(history, table.readableVersions().get(0));
        assertThat(!table.mayNeedMend() || history.has(Trait.UNSHAREABLE_FILES))
                .as("%s", history)
                .isTrue();
        assertThat(table.readableVersions().equals(table.versions()) || history.has(Trait.LOST_VERSIONS))
                .as("%s", history)
                .isTrue();
    }

    @Test
    void aSeedFixesRowsAndFilters() {
        RandomHistory first = RandomHistory.start(folder.resolve("first"), 7);
        RandomHistory second = RandomHistory.start(folder.resolve("second"), 7);
        first.run(12, version -> {
            Version twin = second.step();
            assertThat(twin.rows()).isEqualTo(version.rows());
            assertThat(RandomFilters.of(twin, 1, 5)).isEqualTo(RandomFilters.of(version, 1, 5));
        });
    }

    private static void assertKernelAgrees(RandomHistory history, Version version) {
        KernelReader kernel = KernelReader.open(history.table().root(), version.number())
                .without(KernelFaults.misreadColumns(history.table(), version));
        List<String> unreadable = kernel.unreadableColumns();
        assertThat(kernel.time()).isEqualTo(history.table().timeOf(version.number()));
        assertThat(version.tracksRows() ? kernel.rowsWithLineage() : kernel.rows())
                .as("%s of %s", version, history)
                .containsExactlyInAnyOrderElementsOf(version.rowsWithLineage().stream()
                        .map(row -> row.without(unreadable))
                        .toList());
    }
}
