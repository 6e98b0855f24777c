package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.DoubleStream;
import org.junit.jupiter.api.Test;

class ApiReportTest {
    @Test
    void theBarIsOnTheSlowestTableListAndNeedsEveryAnswerRight() {
        ApiReport report = new ApiReport(10_000, 100_000);
        ApiReport.Entry tables = new ApiReport.Entry("Tables", "reader", true);
        ApiReport.Entry runs = new ApiReport.Entry("Runs", "reader", false);
        DoubleStream.of(90, 20, 150, 30, 10).forEach(millis -> report.add(tables, millis));
        report.add(runs, 900.0);

        assertThat(report.tables())
                .contains("| Tables | reader | 90 ms | 30 ms | 150 ms |", "| 150.00 ms | at most 200.0 ms | met |");
        report.fail(runs, "a wrong page");
        assertThat(report.tables()).contains("not measured");
    }
}
