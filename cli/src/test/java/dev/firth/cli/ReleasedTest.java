package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReleasedTest {
    @Test
    void aChangeFailsEvenWhileRecordingAndAnAdditionOnlyAsks(@TempDir Path folder) throws IOException {
        Path file = Files.write(folder.resolve("facts"), List.of("cause", "rows: integer"));

        assertThatThrownBy(() -> Released.additions(file, List.of("cause", "rows: string"), true))
                .isInstanceOf(AssertionError.class)
                .hasMessageContaining("rows: integer");
        assertThatThrownBy(() -> Released.additions(file, List.of("causes: string", "rows: integer"), true))
                .isInstanceOf(AssertionError.class);
        assertThat(Released.additions(file, List.of("cause: string", "rows: integer"), false))
                .containsExactly("cause: string");
        assertThat(Files.readAllLines(file)).containsExactly("cause", "rows: integer");

        Released.additions(file, List.of("rows: integer", "cause: string", "bytes: integer"), true);
        assertThat(Files.readAllLines(file)).containsExactly("bytes: integer", "cause: string", "rows: integer");
    }
}
