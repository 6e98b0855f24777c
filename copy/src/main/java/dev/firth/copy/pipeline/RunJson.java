package dev.firth.copy.pipeline;

import dev.firth.formats.Json;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A pipeline's report for scripts. */
public final class RunJson {
    private RunJson() {}

    public static Map<String, @Nullable Object> of(RunReport report) {
        Failure failure = report.failure();
        Map<String, @Nullable Object> json = Json.object(
                "pipeline", report.pipeline(),
                "run_id", report.runId(),
                "status", report.status(),
                "rows_read", report.rows().read(),
                "rows_written", report.rows().written(),
                "rows_rejected", report.rows().rejected(),
                "seconds", seconds(report.took()),
                "steps", report.steps().stream().map(RunJson::step).toList());
        if (failure != null) {
            json.put("error", failure.fields());
        }
        return json;
    }

    private static Object step(StepReport step) {
        Failure failure = step.failure();
        return Json.object(
                "name", step.name(),
                "type", step.type(),
                "status", step.status(),
                "attempts", step.attempts(),
                "output", step.output(),
                "error", failure == null ? null : failure.fields(),
                "plan", step.plan(),
                "warnings", step.warnings(),
                "seconds", seconds(step.took()));
    }

    private static BigDecimal seconds(Duration took) {
        return BigDecimal.valueOf(took.toMillis(), 3);
    }
}
