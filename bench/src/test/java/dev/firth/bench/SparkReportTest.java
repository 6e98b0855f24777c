package dev.firth.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class SparkReportTest {
    @Test
    void timeIsSerialWhileNoJobRuns() throws IOException {
        String events = """
                {"Event":"SparkListenerJobStart","Submission Time":1000}
                {"Event":"SparkListenerJobStart","Submission Time":1500}
                {"Event":"SparkListenerTaskEnd","Task Info":{"Launch Time":1100,"Finish Time":1900}}
                {"Event":"SparkListenerJobEnd","Completion Time":2000}
                {"Event":"SparkListenerJobEnd","Completion Time":3000}
                {"Event":"SparkListenerJobStart","Submission Time":5000}
                {"Event":"SparkListenerTaskEnd","Task Info":{"Launch Time":5000,"Finish Time":5200}}
                {"Event":"SparkListenerJobEnd","Completion Time":5500}
                """;
        Run driver = new Run(10, 4, 0, "");

        SparkTimes times = SparkTimes.of(driver, events, "Pause Young 90M->31M(128M)\nPause Young 70M->12M(128M)");

        assertThat(times).isEqualTo(new SparkTimes(driver, 2.5, 1, 2, 31));
        assertThat(times.serial()).isEqualTo(7.5);
        assertThatThrownBy(() -> SparkTimes.of(driver, "", "")).hasMessageContaining("no task");
    }

    @Test
    void growthIsMeasuredFromTheSmallerSizeOrElseFromTheStart() {
        SparkReport report = new SparkReport();
        report.add(new SparkReport.Entry(SparkCase.START, 3), sample(10, 2, 50));
        report.add(new SparkReport.Entry(SparkCase.COPY, 1_000_000), sample(20, 12, 50));
        report.add(new SparkReport.Entry(SparkCase.COPY, 3_000_000), sample(31, 22, 50));
        report.add(new SparkReport.Entry(SparkCase.SYNC, 1000), sample(16, 7, 52));

        assertThat(report.markdown())
                .contains(
                        "to Iceberg; 3,000,000 rows | 1.0 | 31.0 | 9.0 | 8 | 44.0 | 5.0 | 50 | 300 |",
                        "to Iceberg; 3,000,000 rows | 1,000,000 | rows | 10.00 | 0.50 | 0.00 | 0.0 |",
                        "lake; 1,000 tables | the start | tables | 10,000.00 | 1,000.00 | 0.00 | 2,000.0 |");
    }

    @Test
    void anotherProofFailsTheCase() throws IOException {
        String alone = "{\"left\":{\"proof\":\"a1\"},\"bytes_read\":1}";

        SparkBench.requireSame(alone, alone.replace(":1", ":2"));
        assertThatThrownBy(() -> SparkBench.requireSame(alone, alone.replace("a1", "a2")))
                .hasMessageContaining("left");
    }

    private static SparkReport.Sample sample(double seconds, double inJobs, long heap) {
        return new SparkReport.Sample(
                new Run(1, 1, 0, ""), new SparkTimes(new Run(seconds, 5, 300 << 10, ""), inJobs, 2 * inJobs, 8, heap));
    }
}
