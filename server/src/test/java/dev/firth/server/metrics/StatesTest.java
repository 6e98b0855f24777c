package dev.firth.server.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.jobs.Jobs;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.jobs.Trigger;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.Problem;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.status.TableStatus;
import io.prometheus.metrics.model.snapshots.GaugeSnapshot;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class StatesTest {
    @Test
    void tenThousandTablesMakeFewSeriesAndTheWorstAreAmongThem() {
        Freshness failing = Freshness.UNKNOWN.behind(null, new Problem("STORAGE_FAILED", "", ""));
        States states = new States();

        states.tables(IntStream.range(0, 10_000)
                .mapToObj(i -> new TableStatus(label("t" + i), failing, Health.FAILING, Duration.ofSeconds(i)))
                .toList());

        assertThat(series(states, "firth_table_failing")).hasSize(States.MOST_TABLES);
        assertThat(series(states, "firth_table_lag_seconds"))
                .hasSize(States.MOST_TABLES)
                .containsEntry("{table=\"t9999\"}", 9999.0)
                .containsEntry("{table=\"t9900\"}", 9900.0);
        assertThat(series(states, "firth_tables")).containsEntry("{health=\"failing\"}", 10_000.0);
    }

    @Test
    void reducedFidelityIsNoPassAndIsNamedBeforeAnyThatIs() {
        Instant now = Instant.ofEpochSecond(1000);
        States states = new States();

        states.jobs(new Jobs.Statistics(
                0,
                0,
                IntStream.rangeClosed(0, 2000)
                        .mapToObj(i -> new Run(
                                i,
                                "j" + i,
                                JobKind.MAPPING,
                                Trigger.MANUAL,
                                1,
                                i == 2000 ? DisplayStatus.REDUCED_FIDELITY : DisplayStatus.PASS_CLEAN,
                                now,
                                now,
                                now,
                                null))
                        .map(run -> new Jobs.Standing(run, now))
                        .toList()));

        assertThat(series(states, "firth_job_passed"))
                .hasSize(States.MOST_JOBS)
                .containsEntry("{kind=\"mapping\",name=\"j2000\"}", 0.0)
                .containsEntry("{kind=\"mapping\",name=\"j0\"}", 1.0);
        assertThat(series(states, "firth_job_last_pass_timestamp_seconds").values())
                .containsOnly(1000.0);
    }

    private static TableLabel label(String name) {
        return new TableLabel(
                name, "d", List.of(), name, name, TableLabel.Kind.MIRROR, TableLabel.Upkeep.POLLED, "", name);
    }

    private static Map<String, Double> series(States states, String name) {
        return ((GaugeSnapshot) states.registry.scrape(name::equals).get(0))
                .getDataPoints().stream()
                        .collect(Collectors.toMap(point -> point.getLabels().toString(), point -> point.getValue()));
    }
}
