package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class ReportTest {
    @Test
    void judgesBarsByMediansAndNeverByAFailedTool() {
        Report report = new Report();
        for (double seconds : new double[] {0.5, 9, 0.4}) {
            report.add(new Report.Entry(Case.SMALL, Tool.FIRTH), new Run(seconds, 0, 2048, ""));
        }
        report.add(new Report.Entry(Case.SMALL, Tool.UNIFORM), new Run(11, 0, 0, ""));
        report.add(new Report.Entry(Case.COMMIT, Tool.FIRTH), new Run(1, 0, 0, ""));
        report.add(new Report.Entry(Case.LARGE, Tool.UNIFORM), new Run(20, 0, 0, ""));
        report.add(new Report.Entry(Case.LARGE, Tool.FIRTH), new Run(1, 0, 0, ""));
        report.fail(new Report.Entry(Case.LARGE, Tool.FIRTH), "listed 1 file");

        assertThat(report.markdown())
                .contains(
                        "| Firth | 3 | 0.50 | 0.40 | 9.00 | 2 |",
                        "| 22.00x | at least 20.0x | met |",
                        "| 2.00x | at most 1.5x | not met |",
                        "| at least 8.0x | not measured |",
                        "listed 1 file");
    }
}
