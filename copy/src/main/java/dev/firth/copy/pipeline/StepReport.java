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
    static final String UNPLANNED = "Its settings use values that are known only during the run";
    static final String BLOCKED = "It could not run as things stand now: ";

    /** Whether a dry run could not tell what it will do, because that depends on the steps before it. */
    public boolean isUndecided() {
        return plan.stream().anyMatch(line -> line.equals(UNPLANNED) || line.startsWith(BLOCKED));
    }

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
