package dev.firth.server.metrics;

import dev.firth.catalog.jobs.Jobs;
import java.util.List;
import java.util.stream.Stream;

/** Every metric of Firth's own. A scrape leaves out those that have no series yet. */
public final class MetricNames {
    private MetricNames() {}

    /** Each as {@code name: Kind}, where a counter's name lacks its {@code _total}. */
    public static List<String> withKinds() {
        States states = new States();
        states.store(true);
        states.tables(List.of());
        states.jobs(new Jobs.Statistics(0, 0, List.of()));
        return Stream.of(states.registry, new Events().registry)
                .flatMap(registry -> registry.scrape().stream())
                .map(metric -> metric.getMetadata().getPrometheusName() + ": "
                        + metric.getClass().getSimpleName().replace("Snapshot", ""))
                .toList();
    }
}
