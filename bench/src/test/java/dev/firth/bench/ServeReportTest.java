package dev.firth.bench;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bench.Loads.Turn;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ServeReportTest {
    @Test
    void judgesEachBarByItsOwnFigure() {
        double[] seconds = IntStream.rangeClosed(1, 200)
                .mapToDouble(i -> i == 1 ? 2.5 : i / 1000d)
                .toArray();
        ServeReport report = new ServeReport();
        report.visible(1000, 30, seconds);
        report.published(1000, 1, seconds);
        report.published(1000, 5, seconds);
        report.loads(
                1000,
                8,
                List.of(new Turn(900, seconds), new Turn(100, seconds), new Turn(300, seconds)),
                List.of(new Turn(200, seconds)));
        report.idle(10_000, 30, 90, 0.04, 60, 300);

        assertThat(report.markdown())
                .contains(
                        "| Visible in a load | 1,000 | 30 | 200 | 102 | 199 | 2,500 |",
                        "p99 | 0.20 s | at most 1.0 s | met |",
                        "slowest | 2.50 s | at most 2.0 s | not met |",
                        "slowest | 2.50 s | at most 6.0 s | met |",
                        "| 1.50x | at least 2.0x | not met |",
                        "| 4.00% | at most 5.0% | met |");
    }

    @Test
    void aCaseThatFailsHalfWayHasNoFigures() throws InterruptedException {
        ServeReport report = new ServeReport();
        report.attempt(ServeCase.PUBLISHED, () -> {
            report.published(10, 1, new double[] {1});
            throw new IOException("never published");
        });

        assertThat(report.hasFailures()).isTrue();
        assertThat(report.markdown()).contains("never published").doesNotContain("slowest");
    }

    @Test
    void aLoadCountsOnlyWithTheRightFileAndVersion() throws IOException {
        String snapshots = IntStream.rangeClosed(1, Lake.HISTORY)
                .mapToObj(id -> "{'snapshot-id':" + id + ",'summary':{'firth.delta-version':'" + id + "'}}")
                .toList()
                .toString();
        String reply = ("{'metadata-location':'a','metadata':{'current-snapshot-id':5,'snapshots':" + snapshots + "}}")
                .replace('\'', '"');
        Loads.check(reply.getBytes(UTF_8), "a");

        assertThatThrownBy(() -> Loads.check(reply.getBytes(UTF_8), "b")).isInstanceOf(IOException.class);
        assertThatThrownBy(() -> Loads.check(reply.replaceFirst(":5", ":4").getBytes(UTF_8), "a"))
                .isInstanceOf(IOException.class);
    }

    @Test
    void aSmallLakeTakesFewerCommits() {
        Path work = Path.of("work");
        assertThat(ServeOptions.parse(List.of("--tables", "20"), work).commits())
                .isEqualTo(100);
        assertThatThrownBy(() -> ServeOptions.parse(List.of("--tables", "20", "--commits", "101"), work))
                .hasMessage("--commits must be at most 100 with 20 tables");
    }
}
