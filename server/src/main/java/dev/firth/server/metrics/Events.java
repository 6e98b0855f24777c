package dev.firth.server.metrics;

import dev.firth.catalog.jobs.JobKind;
import dev.firth.catalog.jobs.Run;
import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.catalog.status.Refreshed;
import dev.firth.storage.ErrorCode;
import io.prometheus.metrics.core.metrics.Counter;
import io.prometheus.metrics.core.metrics.Histogram;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts what this server does. Safe for many threads. */
final class Events {
    private static final Set<String> METHODS = Set.of("GET", "HEAD", "POST", "PUT", "DELETE");
    private static final String OTHER = "other";

    final PrometheusRegistry registry = new PrometheusRegistry();
    private final Counter requests =
            counter("firth_http_requests_total", "Requests answered", "route", "method", "status");
    private final Histogram requestTimes = histogram(
                    "firth_http_request_duration_seconds", "Time until a request's answer was ready", "route")
            .classicUpperBounds(0.001, 0.005, 0.025, 0.1, 0.25, 1, 5, 30)
            .register(registry);
    private final Counter refreshes = counter("firth_refreshes_total", "Refreshes of mirrors and links", "outcome");
    private final Counter refreshFailures = counter("firth_refresh_failures_total", "Refreshes that failed", "code");
    private final Histogram refreshTimes = histogram("firth_refresh_duration_seconds", "Time that a refresh took")
            .classicUpperBounds(0.01, 0.05, 0.25, 1, 5, 30, 120, 600)
            .register(registry);
    private final Counter runs = counter("firth_runs_total", "Runs of jobs that have ended", "kind", "display_status");
    private final Histogram runTimes = histogram(
                    "firth_run_duration_seconds", "Time from a run's start to its end", "kind")
            .classicUpperBounds(1, 5, 15, 60, 300, 900, 3600, 4 * 3600, 12 * 3600)
            .register(registry);

    /** A series starts at zero where it can, since Prometheus sees no increase in one that appears at 1. */
    Events() {
        Stream.of("changed", "unchanged", "failed").forEach(refreshes::initLabelValues);
        for (JobKind kind : JobKind.values()) {
            runTimes.initLabelValues(kind.toString());
            Stream.of(DisplayStatus.values())
                    .filter(status -> status != DisplayStatus.QUEUED && status != DisplayStatus.RUNNING)
                    .forEach(status -> runs.initLabelValues(kind.toString(), status.toString()));
        }
    }

    void request(@Nullable String template, String method, int status, long nanos) {
        String route = template == null ? OTHER : template;
        requests.labelValues(route, METHODS.contains(method) ? method : OTHER, Integer.toString(status))
                .inc();
        requestTimes.labelValues(route).observe(nanos / 1e9);
    }

    void refresh(Refreshed refresh) {
        ErrorCode failure = refresh.failure();
        refreshes
                .labelValues(failure != null ? "failed" : refresh.changed() ? "changed" : "unchanged")
                .inc();
        refreshTimes.observe(seconds(refresh.took()));
        if (failure != null) {
            refreshFailures.labelValues(failure.name()).inc();
        }
    }

    void run(Run run) {
        runs.labelValues(run.kind().toString(), run.status().toString()).inc();
        Instant started = run.startedAt();
        Instant ended = run.endedAt();
        if (started != null && ended != null) {
            runTimes.labelValues(run.kind().toString()).observe(seconds(Duration.between(started, ended)));
        }
    }

    static double seconds(Duration time) {
        return Math.max(0, time.toSeconds() + time.toNanosPart() / 1e9);
    }

    private Counter counter(String name, String help, String... labels) {
        return Counter.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .withoutExemplars()
                .register(registry);
    }

    private static Histogram.Builder histogram(String name, String help, String... labels) {
        return Histogram.builder()
                .name(name)
                .help(help)
                .labelNames(labels)
                .classicOnly()
                .withoutExemplars();
    }
}
