package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PlanReportTest {
    @Test
    void judgesEachFilterByItsMedians() {
        PlanReport report = new PlanReport();
        for (double firth : new double[] {0.05, 0.1, 0.9}) {
            report.add("Fast", new PlanReport.Sample(1, 3, firth));
            report.add("Slow", new PlanReport.Sample(1000, 0.2, firth));
            report.add("Wrong", new PlanReport.Sample(2, 3, firth));
        }
        report.fail("Wrong", "other files");

        assertThat(report.markdown())
                .contains(
                        "| Fast | 1 | 3,000 | 100.0 | 30.0x | met |",
                        "| Slow | 1,000 | 200 | 100.0 | 2.0x | not met |",
                        "Failed: Wrong: other files")
                .doesNotContain("| Wrong");
    }
}
