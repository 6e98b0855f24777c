package dev.firth.server.metrics;

import dev.firth.catalog.jobs.Jobs;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.TableStatus;
import io.prometheus.metrics.core.metrics.Gauge;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The gauges of one scrape. They come from the store, so all its servers give the same. */
final class States {
    static final int MOST_TABLES = 100;
    static final int MOST_JOBS = 1000;

    final PrometheusRegistry registry = new PrometheusRegistry();

    void store(boolean answers) {
        gauge("firth_store_up", "Whether the store answered this scrape").set(answers ? 1 : 0);
    }

    void tables(List<TableStatus> tables) {
        Gauge counts = gauge("firth_tables", "Tables by their health", "health");
        Stream.of(Health.values()).forEach(health -> counts.initLabelValues(health.toString()));
        tables.stream()
                .collect(Collectors.groupingBy(TableStatus::health, Collectors.counting()))
                .forEach(
                        (health, count) -> counts.labelValues(health.toString()).set(count));

        List<TableStatus> behind = tables.stream()
                .filter(table -> lag(table) > 0)
                .sorted(Comparator.comparingDouble(States::lag).reversed())
                .limit(MOST_TABLES)
                .toList();
        gauge("firth_lag_max_seconds", "The longest that a commit has waited for its mirror")
                .set(behind.isEmpty() ? 0 : lag(behind.get(0)));
        Gauge lags = gauge(
                "firth_table_lag_seconds", "How long a commit has waited, for the tables furthest behind", "table");
        behind.forEach(table -> lags.labelValues(name(table)).set(lag(table)));

        Gauge failing = gauge("firth_table_failing", "Is 1 for the first tables that are failing", "table", "code");
        tables.stream()
                .filter(table -> table.freshness().error() != null)
                .limit(MOST_TABLES)
                .forEach(table -> failing.labelValues(
                                name(table),
                                Objects.requireNonNull(table.freshness().error())
                                        .code())
                        .set(1));
    }

    void jobs(Jobs.Statistics statistics) {
        gauge("firth_runs_queued", "Runs that wait").set((double) statistics.queued());
        gauge("firth_runs_running", "Runs under way, on any server").set((double) statistics.running());
        Gauge passed = gauge("firth_job_passed", "Whether a job's last result is a pass", "kind", "name");
        Gauge when = gauge("firth_job_last_pass_timestamp_seconds", "When a job last passed, or 0", "kind", "name");
        statistics.jobs().stream()
                .sorted(Comparator.comparing(
                                (Jobs.Standing job) -> job.lastResult().status().passed())
                        .thenComparing(job -> Objects.requireNonNullElse(job.passedAt(), Instant.EPOCH)))
                .limit(MOST_JOBS)
                .forEach(job -> {
                    Run last = job.lastResult();
                    Instant time = Objects.requireNonNullElse(job.passedAt(), Instant.EPOCH);
                    passed.labelValues(last.kind().toString(), last.job())
                            .set(last.status().passed() ? 1 : 0);
                    when.labelValues(last.kind().toString(), last.job()).set(time.toEpochMilli() / 1e3);
                });
    }

    private static double lag(TableStatus table) {
        Duration lag = table.lag();
        return lag == null ? 0 : Events.seconds(lag);
    }

    private static String name(TableStatus table) {
        return Objects.requireNonNullElse(table.label().sqlName(), table.label().location());
    }

    private Gauge gauge(String name, String help, String... labels) {
        return Gauge.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }
}
