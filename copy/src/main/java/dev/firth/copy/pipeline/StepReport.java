package dev.firth.copy.pipeline;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a step ended. It holds no secret.
 *
 * @param name after those of the steps that it lies in, as in {@code each[2]/load}
 * @param output as JSON has it
 * @param plan in a dry run
 */
public record StepReport(
        String name,
        String type,
        Status status,
        int attempts,
        @Nullable Object output,
        Done.Rows rows,
        @Nullable Failure failure,
        List<String> plan,
        List<String> warnings,
        Duration took) {
    /** Of a step, or of a run. */
    public enum Status {
        SUCCEEDED,
        FAILED,
        SKIPPED,
        INACTIVE,
        CANCELLED,
        PLANNED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }
}
