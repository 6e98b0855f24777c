package dev.firth.copy.pipeline;

import dev.firth.rows.Connection;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** What all steps of a run share. Safe for many threads. */
final class Run {
    final RunOptions options;
    final Masks masks = new Masks();
    final String id = UUID.randomUUID().toString();
    final Moment start = Moment.now();
    final Semaphore turns;
    /** Whether no step has written, or may have written, what another run would write again. */
    volatile boolean repeatable = true;

    private final List<StepReport> reports = new ArrayList<>();
    private final Map<String, Optional<Connection>> connections = new ConcurrentHashMap<>();

    Run(RunOptions options) {
        this.options = options;
        turns = new Semaphore(options.parallel, true);
    }

    @Nullable
    Connection connection(String name) {
        return connections
                .computeIfAbsent(name, key -> Optional.ofNullable(options.connections.apply(key)))
                .orElse(null);
    }

    void report(StepReport step) {
        StepReport hidden = hide(step);
        synchronized (reports) {
            reports.add(step);
        }
        options.listener.ended(hidden);
    }

    /** Masked anew, since a later step may have made a secret known. */
    List<StepReport> reports() {
        synchronized (reports) {
            return reports.stream().map(this::hide).toList();
        }
    }

    /** The first step that proved nothing. A step that follows it cannot make up for that, as it can for a failure. */
    @Nullable
    Failure unproven() {
        synchronized (reports) {
            for (StepReport step : reports) {
                Failure failure = step.failure();
                if (failure != null && failure.isUnproven()) {
                    return Schedule.blaming(step.name(), failure);
                }
            }
        }
        return null;
    }

    Failure hide(Failure failure) {
        return new Failure(
                failure.code(), masks.hide(failure.message()), masks.hide(failure.hint()), failure.exitCode());
    }

    private StepReport hide(StepReport step) {
        Failure failure = step.failure();
        return new StepReport(
                step.name(),
                step.type(),
                step.status(),
                step.attempts(),
                masks.hideIn(step.output()),
                step.rows(),
                failure == null ? null : hide(failure),
                masks.hide(step.plan()),
                masks.hide(step.warnings()),
                step.took());
    }
}
