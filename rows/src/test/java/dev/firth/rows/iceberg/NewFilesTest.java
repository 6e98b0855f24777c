package dev.firth.rows.iceberg;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NewFilesTest {
    /** A server that commits for a job reports its own lack of memory by that code, also after the commit. */
    @ParameterizedTest
    @CsvSource({"OUT_OF_MEMORY, true", "INTERNAL, true", "PUBLISH_UNKNOWN, true", "NOT_GRANTED, false"})
    void filesStayWhereTheirCommitMayHaveLanded(ErrorCode code, boolean stay, @TempDir Path folder) throws IOException {
        NewFiles files = new NewFiles(
                Storage.local(),
                TableMetadata.newTableMetadata(
                        new Schema(), PartitionSpec.unpartitioned(), folder.toString(), Map.of()));
        Location file = Location.parse(files.upload(Files.writeString(folder.resolve("new"), "rows")));
        FirthException failure = new FirthException(code, "It failed", "Look");

        assertThatThrownBy(() -> files.publishing(() -> {
                    throw failure;
                }))
                .isSameAs(failure);
        files.discard();

        assertThat(Files.exists(file.toPath())).isEqualTo(stay);
    }
}
