package dev.firth.catalog.runner;

import dev.firth.formats.Json;
import dev.firth.query.child.Message;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How far a run has come.
 *
 * @param phase {@code opening}, {@code proving}, {@code locating} or {@code rechecking}; of a pipeline, {@code running}
 * @param rows read so far. A comparison counts them anew in each phase
 * @param totalRows about how many this phase will read, where that is known
 * @param bytes read from files so far, by a comparison
 */
public record Progress(
        String phase,
        long rows,
        @Nullable Long totalRows,
        @Nullable Long bytes,
        List<Step> steps) {
    /** The status is {@code waiting}, {@code running}, {@code retrying}, or that with which it ended. */
    public record Step(String name, String status, long rows) {}

    static Progress of(Message message) {
        return new Progress(
                message.text("phase"),
                message.number("rows"),
                (Long) message.fields().get("total_rows"),
                (Long) message.fields().get("bytes"),
                message.list("steps").stream()
                        .map(step -> new Message(message.kind(), 0, (Map<?, ?>) step))
                        .map(step -> new Step(step.text("name"), step.text("status"), step.number("rows")))
                        .toList());
    }

    public Map<String, @Nullable Object> fields() {
        return Json.object(
                "phase", phase,
                "rows", rows,
                "total_rows", totalRows,
                "bytes", bytes,
                "steps",
                        steps.stream()
                                .map(step -> Json.object("name", step.name, "status", step.status, "rows", step.rows))
                                .toList());
    }
}
