package dev.firth.copy.pipeline;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a pipeline ended. It holds no secret.
 *
 * @param steps in the order in which they ended
 * @param failure the gravest of those that decided the outcome
 * @param repeatable whether another run would write nothing twice
 */
public record RunReport(
        String pipeline,
        String runId,
        StepReport.Status status,
        List<StepReport> steps,
        @Nullable Failure failure,
        Duration took,
        boolean repeatable) {
    public Done.Rows rows() {
        return steps.stream().map(StepReport::rows).reduce(Done.Rows.NONE, Done.Rows::plus);
    }

    public int exitCode() {
        return failure == null ? 0 : failure.exitCode();
    }
}
