package dev.firth.catalog.jobs;

import dev.firth.catalog.runner.DisplayStatus;
import dev.firth.formats.Json;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One run, without its result.
 *
 * @param id is never given twice, and a later run has a greater one
 * @param job the job's present name
 */
public record Run(
        long id,
        String job,
        JobKind kind,
        Trigger trigger,
        int attempt,
        DisplayStatus status,
        Instant queuedAt,
        @Nullable Instant startedAt,
        @Nullable Instant endedAt,
        @Nullable String summary) {

    /** Whether it has ended as neither a pass nor a cancel. */
    public boolean isProblem() {
        return endedAt != null && isProblem(status);
    }

    /** As the API lists it. */
    public Map<String, @Nullable Object> fields() {
        return Json.object(
                "id", Long.toString(id),
                "job", job,
                "kind", kind,
                "trigger", trigger,
                "attempt", attempt,
                "status", status.status(),
                "display_status", status,
                "passed", status.passed(),
                "queued_at", queuedAt,
                "started_at", startedAt,
                "ended_at", endedAt,
                "summary", summary);
    }

    static boolean isProblem(DisplayStatus ended) {
        return !ended.passed() && ended != DisplayStatus.CANCELLED;
    }

    /** A summary may name a table. */
    Run withoutSummary() {
        return new Run(id, job, kind, trigger, attempt, status, queuedAt, startedAt, endedAt, null);
    }
}
