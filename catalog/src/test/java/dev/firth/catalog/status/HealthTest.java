package dev.firth.catalog.status;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HealthTest {
    private static final Instant NOW = Instant.parse("2026-01-31T08:00:00Z");
    private static final TableLabel LABEL = new TableLabel(
            "id", "d", List.of("s"), "t", "d.s.t", TableLabel.Kind.MIRROR, TableLabel.Upkeep.POLLED, "/t", "");

    /** Times are in seconds before now. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            # interval, checked, waiting, failed, health, lag
            30,    ,    , false, STARTING,
            30,    , 500, false, STARTING, 500
            30,  90,    , false, FRESH,      0
            30,  91,    , false, LAGGING,
            30, 200,  90, false, FRESH,     90
            30, 200,  91, false, LAGGING,   91
            30,  10,  -5, false, FRESH,      0
            30,  10,   5, true,  FAILING,    5
            30,  10,    , true,  FAILING,
              , 999,    , false, MANUAL,
              , 999, 500, true,  FAILING,  500
            """)
    void healthFollowsFromWhatWasStored(
            Long interval, Long checked, Long waiting, boolean failed, Health health, Long lag) throws IOException {
        Freshness found = new Freshness(
                NOW,
                checked == null ? null : NOW.minusSeconds(checked),
                null,
                waiting == null ? null : NOW.minusSeconds(waiting),
                7L,
                failed,
                failed ? new Problem("CODE", "message", "hint") : null,
                List.of("a warning"));

        TableStatus status = TableStatus.of(LABEL, found, seconds(interval), NOW);

        assertThat(Freshness.parse(found.toJson())).isEqualTo(found);
        assertThat(status.health()).isEqualTo(health);
        assertThat(status.lag()).isEqualTo(seconds(lag));
    }

    private static Duration seconds(Long count) {
        return count == null ? null : Duration.ofSeconds(count);
    }
}
