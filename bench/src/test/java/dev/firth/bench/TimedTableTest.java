package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.KernelReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TimedTableTest {
    @TempDir
    Path work;

    @Test
    void growsByOneCommitAndGoesBack() throws IOException {
        TimedTable table = TimedTable.in(work, 120);
        assertThat(KernelListing.countFilesWithStats(table.root().toString())).isEqualTo(120);

        table.append();
        Files.createDirectories(table.root().resolve("metadata"));
        assertThat(KernelReader.open(table.root()).rows()).hasSize(1300);

        table.reset();
        assertThat(KernelReader.open(table.root()).version()).isEqualTo(10);
        assertThat(KernelReader.open(table.root(), 9).files())
                .hasSize(108)
                .isSubsetOf(KernelReader.open(table.root()).files());
        assertThat(table.root().resolve("metadata")).doesNotExist();
    }
}
