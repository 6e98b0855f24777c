package dev.firth.copy.pipeline;

import java.time.Duration;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One step of a pipeline.
 *
 * @param type as its file has it
 * @param nested the names of the steps inside it whose outputs outlive it
 * @param binder reads its settings in a scope, which it tells of all that is wrong with them
 */
public record Step(
        String name, String type, Node at, List<Need> needs, List<String> nested, Function<Scope, Bound> binder) {
    /** An earlier step, which must have ended in one of these ways. */
    public record Need(String step, Set<StepReport.Status> endings, Node at) {
        /** From {@code succeeded}, {@code failed}, {@code skipped} and {@code completed}, in any case. */
        public static Need of(String step, List<String> conditions, Node at, Problems problems) {
            Set<StepReport.Status> endings = EnumSet.noneOf(StepReport.Status.class);
            for (String condition : conditions.isEmpty() ? List.of("succeeded") : conditions) {
                switch (condition.toLowerCase(Locale.ROOT)) {
                    case "succeeded" -> endings.add(StepReport.Status.SUCCEEDED);
                    case "failed" -> endings.add(StepReport.Status.FAILED);
                    case "skipped" -> endings.add(StepReport.Status.SKIPPED);
                    case "completed" -> endings.addAll(List.of(StepReport.Status.SUCCEEDED, StepReport.Status.FAILED));
                    default ->
                        problems.add(
                                at, "the condition " + condition + " is not succeeded, failed, skipped or completed");
                }
            }
            return new Need(step, endings, at);
        }
    }

    /**
     * A step's work, and how to run it.
     *
     * @param timeout of each attempt
     * @param secure whether its output is a secret
     */
    public record Bound(
            Work work,
            int retries,
            Duration pause,
            @Nullable Duration timeout,
            boolean secure) {}
}
