package dev.firth.server.metrics;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.access.Principal;
import dev.firth.server.http.Reply;
import dev.firth.storage.FirthException;
import io.prometheus.metrics.expositionformats.PrometheusTextFormatWriter;
import io.prometheus.metrics.instrumentation.jvm.JvmGarbageCollectorMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmMemoryMetrics;
import io.prometheus.metrics.instrumentation.jvm.JvmThreadsMetrics;
import io.prometheus.metrics.instrumentation.jvm.ProcessMetrics;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One server's metrics. Safe for many threads. */
public final class Metrics {
    private final Catalog catalog;
    private final Events events = new Events();

    /** Set up at the first scrape, since the management beans are slow to load. */
    private static final class Jvm {
        static final PrometheusRegistry REGISTRY = new PrometheusRegistry();

        static {
            JvmMemoryMetrics.builder().register(REGISTRY);
            JvmGarbageCollectorMetrics.builder().register(REGISTRY);
            JvmThreadsMetrics.builder().register(REGISTRY);
            ProcessMetrics.builder().register(REGISTRY);
        }
    }

    /** Counts from now on. */
    public Metrics(Catalog catalog) {
        this.catalog = catalog;
        catalog.overview().onRefresh(events::refresh);
        catalog.jobs().onEnded(events::run);
    }

    /** The template is null where no route matched. */
    public void request(@Nullable String template, String method, int status, long nanos) {
        events.request(template, method, status, nanos);
    }

    /** While the store is down, it has all that does not come from there. */
    public Reply scrape(Principal caller) {
        caller.requireMonitor();
        States states = new States();
        try {
            states.tables(catalog.overview().tables(Principal.ADMIN));
            states.jobs(catalog.jobs().statistics());
            states.store(true);
        } catch (FirthException e) {
            states.store(false);
        }
        PrometheusTextFormatWriter writer = PrometheusTextFormatWriter.create();
        ByteArrayOutputStream text = new ByteArrayOutputStream();
        try {
            for (PrometheusRegistry registry : List.of(states.registry, events.registry, Jvm.REGISTRY)) {
                writer.write(text, registry.scrape());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return Reply.of(200, writer.getContentType(), text.toByteArray());
    }
}
