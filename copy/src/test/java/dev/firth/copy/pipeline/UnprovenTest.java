package dev.firth.copy.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.OneRow;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A step that proves nothing fails its run, whatever follows it. */
class UnprovenTest {
    private static final Source ROUNDED =
            new OneRow(List.of(new Column("v", ColumnType.VARIANT)), List.of(Variant.parse("{\"n\": 0.5}")), true);

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            compare: {left: rounded, right: rounded}                | completed
            compare: {left: rounded, right: rounded}                | failed
            copy: {source: rounded, sink: out.json, verify: true}   | completed
            copy: {source: rounded, sink: out.json, verify: true}   | failed
            """)
    void reducedFidelityCannotBeHandled(String step, String condition) throws IOException {
        RunReport report = run(step, condition);

        assertThat(report.steps()).extracting(StepReport::status).containsExactly(Status.FAILED, Status.SUCCEEDED);
        assertThat(report.status()).isEqualTo(Status.FAILED);
        assertThat(report.exitCode()).isEqualTo(4);
        assertThat(report.failure().code()).isEqualTo("REDUCED_FIDELITY");
        assertThat(report.failure().message()).startsWith("proof: ");
    }

    @Test
    void aDifferenceCan() throws IOException {
        Files.writeString(folder.resolve("in.csv"), "other\n1\n");

        assertThat(run("compare: {left: rounded, right: in.csv}", "failed").status())
                .isEqualTo(Status.SUCCEEDED);
    }

    private RunReport run(String step, String condition) throws IOException {
        Path file = Files.writeString(folder.resolve("p.yaml"), """
                steps:
                  proof: {%s}
                  after: {depends-on: {proof: %s}, lookup: {source: rounded}}
                """.formatted(step, condition));
        return YamlPipeline.read(file).run(new RunOptions(Storage.local()).catalog(new Names(), "rounded"::equals));
    }

    private static final class Names implements TableNames {
        @Override
        public String resolve(String address, Tables tables) {
            return address.equals("rounded") ? tables.bind(ROUNDED) : address;
        }

        @Override
        public Sink sink(String address, WriteOptions options) {
            return null;
        }
    }
}
