package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bench.LinkReport.Cost;
import dev.firth.bench.LinkReport.Step;
import java.util.List;
import org.junit.jupiter.api.Test;

class LinkReportTest {
    @Test
    void judgesAPollByItsBusiestTable() {
        LinkReport report = new LinkReport(10_000, 20);
        report.add(
                Step.POLL,
                Cost.of(
                        2,
                        List.of(
                                "/v1/config",
                                "/v1/namespaces",
                                "/v1/namespaces/a/tables",
                                "/v1/namespaces/a/tables/tables",
                                "/v1/namespaces/a/tables/t",
                                "/v1/namespaces/a/tables/t/credentials",
                                "/v1/namespaces/b/tables/t")));

        assertThat(report.markdown())
                .contains(
                        "| Firth, idle poll | 2.0 | 4 | 2 | 2 | 1 |",
                        "idle poll | 2.00 | at most 1.0 | not met |",
                        "discovery | | at most 60.0 s | not measured |");
    }

    @Test
    void scalesOnlyTheSample() {
        assertThat(new Cost(3, 0, 0, 101, 0).plus(new Cost(5, 200, 1, 0, 0), 50))
                .isEqualTo(new Cost(253, 10_000, 1, 101, 0));
    }
}
