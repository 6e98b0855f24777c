package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Looks at every step before any runs, and in a dry run plans them. */
final class Checks {
    private static final int MOST_STEPS = 1000;

    /** A step as far as it is known before the run. */
    record Checked(Step step, Scope scope, Work work) {}

    private Checks() {}

    static void check(List<Step> steps, Scope outer) {
        if (steps.size() > MOST_STEPS || outer.checked.size() > MOST_STEPS * 10) {
            throw new FirthException(
                    ErrorCode.LIMIT_EXCEEDED,
                    "The pipeline has more than " + MOST_STEPS + " steps, or ten times that with those that it calls",
                    "Split it");
        }
        Graph graph = new Graph(steps);
        graph.check(outer.reading.problems);
        for (Step step : graph.ordered()) {
            Scope scope = outer.of(step, graph.before(step));
            Work work = step.binder().apply(scope).work();
            scope.reading.finish();
            scope.checked.add(new Checked(step, scope, work));
            work.check(scope);
        }
    }

    /** Only a step that waits for no other fails here, since another may yet make what it needs. */
    static @Nullable Failure plan(List<Checked> steps) {
        Failure gravest = null;
        for (Checked checked : steps) {
            Scope scope = checked.scope();
            List<String> plan = new ArrayList<>();
            checked.step()
                    .needs()
                    .forEach(need -> plan.add("After " + need.step() + " has "
                            + need.endings().stream().map(Status::toString).collect(Collectors.joining(" or "))));
            Failure failure = null;
            try {
                List<String> own = scope.isPending()
                        ? List.of(StepReport.UNPLANNED)
                        : checked.work().plan(scope);
                plan.addAll(scope.reading.secret ? List.of("Its input is secret") : own);
            } catch (FirthException e) {
                if (scope.visible.isEmpty() && !scope.branch) {
                    failure = Failure.of(e);
                } else {
                    plan.add(StepReport.BLOCKED + e.getMessage());
                }
            }
            scope.run.report(new StepReport(
                    scope.path,
                    checked.step().type(),
                    failure == null ? Status.PLANNED : Status.FAILED,
                    0,
                    null,
                    Done.Rows.NONE,
                    failure,
                    plan,
                    List.of(),
                    Duration.ZERO));
            gravest = Failure.worse(gravest, failure == null ? null : Schedule.blaming(scope.path, failure));
        }
        return gravest;
    }
}
