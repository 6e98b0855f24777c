package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.firth.bench.Options.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CompareReportTest {
    @Test
    void judgesEachBarOnlyByWhatWasMeasured() throws IOException {
        CompareReport report = new CompareReport();
        report.add(Size.SMALL, CompareCase.PROOF, new Run(2, 3, 204_800, ""), json("{}"));
        report.add(Size.SMALL, CompareCase.DUCKDB, new Run(7, 9, 0, ""), json("{'query_seconds': 5}"));
        report.add(Size.SMALL, CompareCase.FIRST_CHECK, new Run(2, 3, 1, ""), json("{'bytes_read': 5000}"));
        report.add(Size.SMALL, CompareCase.RECHECK, new Run(1, 1, 1, ""), json("{'bytes_read': 100}"));
        report.fail(new CompareReport.Entry(Size.SMALL, CompareCase.LOCATE), "changed is 59, not 60");

        assertThat(report.markdown())
                .contains(
                        "| 6m | Firth: proof | 1 | 2.00 | 2.00-2.00 |  | 3.00 | 200 |",
                        "queries alone / proof | 2.50x | at least 3.0x | not met |",
                        "process / proof | 3.50x | at least 3.0x | met |",
                        "locating / proof | | at most 3.0x | not measured |",
                        "memory | | at most 1.0 GB | not measured |",
                        "wall time | 2.00x | at least 10.0x | not met |",
                        "bytes read | 50.00x | at least 10.0x | met |",
                        "changed is 59");
    }

    @Test
    void aWrongAnswerHasNoTime() throws IOException {
        TpchTables tables = new TpchTables("", 101, 100, 7, 25, 15, 60);
        JsonNode pass = json("{'status': 'pass_clean', 'left_rows': 100, 'right_rows': 100}");
        CompareBench.check(CompareCase.FIRST_CHECK, tables, pass);

        assertThatThrownBy(() -> CompareBench.check(CompareCase.RECHECK, tables, pass))
                .hasMessageEndingWith("is 100, not 101");
        assertThatThrownBy(() ->
                        CompareBench.check(CompareCase.LOCATE, tables, json("{'only_left': 25, 'only_right': 15}")))
                .hasMessage("changed is absent, not 60");
    }

    @Test
    void eachBenchmarkTakesItsOwnOptions() {
        Path work = Path.of("work");
        assertThat(Options.parse(List.of("compare", "--rows", "60m"), work).sizes())
                .containsExactly(Size.LARGE);
        assertThat(Options.parse(List.of("sync", "--cases", "small"), work))
                .isEqualTo(Options.parse(List.of("--cases", "small"), work));
        assertThatThrownBy(() -> Options.parse(List.of("--rows", "6m"), work)).hasMessage("Unknown option --rows");
    }

    private static JsonNode json(String text) throws IOException {
        return new ObjectMapper().readTree(text.replace('\'', '"'));
    }
}
