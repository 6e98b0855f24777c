package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Schedule.Ending;
import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One step's attempts, and its report. */
final class StepRun {
    private final Step step;
    private final Scope scope;
    private final long start = System.nanoTime();
    private int attempts;
    private boolean secure;

    StepRun(Step step, Scope scope) {
        this.step = step;
        this.scope = scope;
    }

    /** Ends the step without running it. */
    Ending pass(Status status) {
        return end(status, status, Done.failing(null));
    }

    Ending run() {
        Done done;
        try {
            Step.Bound bound = step.binder().apply(scope);
            scope.reading.finish();
            scope.reading.problems.raise("Check the outputs of the steps before it");
            if (bound.work() instanceof Controls.Inactive inactive) {
                return end(Status.INACTIVE, inactive.counts(), inactive.run(scope));
            }
            secure = bound.secure();
            scope.run.options.listener.started(scope.path);
            done = retrying(bound);
        } catch (RuntimeException e) {
            done = Done.failing(Failure.of(e));
        }
        Status status = done.failure() == null ? Status.SUCCEEDED : Status.FAILED;
        return end(
                status == Status.FAILED && Thread.currentThread().isInterrupted() ? Status.CANCELLED : status,
                status,
                done);
    }

    private Done retrying(Step.Bound bound) {
        Done done = Done.failing(Schedule.CANCELLED);
        try {
            while (true) {
                done = inTurn(bound);
                Failure failure = done.failure();
                if (!bound.work().isRepeatable() && (failure == null || done.settled() || leavesDoubt(failure))) {
                    scope.run.repeatable = false;
                }
                if (failure == null
                        || attempts > bound.retries()
                        || Thread.currentThread().isInterrupted()) {
                    return done;
                } else if (done.settled() || (!bound.work().onlyReads() && leavesDoubt(failure))) {
                    List<String> warnings = new ArrayList<>(done.warnings());
                    warnings.add("It was not tried again, because its rows may have been written");
                    return new Done(done.output(), done.rows(), warnings, failure, true);
                }
                scope.run.options.listener.retrying(scope.path, scope.run.hide(failure), bound.pause());
                Thread.sleep(bound.pause().toMillis());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return done;
        }
    }

    private static boolean leavesDoubt(Failure failure) {
        return Stream.of(
                        ErrorCode.PUBLISH_UNKNOWN,
                        ErrorCode.TIMED_OUT,
                        ErrorCode.INTERRUPTED,
                        ErrorCode.OUT_OF_MEMORY,
                        ErrorCode.INTERNAL)
                .anyMatch(failure::is);
    }

    private Done inTurn(Step.Bound bound) throws InterruptedException {
        int turns = bound.work().isHeavy() ? 1 : 0;
        if (turns > 0) {
            scope.run.turns.acquire();
        }
        try {
            attempts++;
            return attempt(bound);
        } finally {
            scope.run.turns.release(turns);
        }
    }

    /** Work that is told to stop may still commit, so it is its own word that counts. */
    private Done attempt(Step.Bound bound) {
        try (Threads<Done> threads = new Threads<>()) {
            threads.start(() -> bound.work().run(scope), thrown -> Done.failing(Failure.of(thrown)));
            try {
                Done done = threads.next(bound.timeout());
                if (done != null) {
                    return done;
                }
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                return threads.stop().get(0);
            }
            Done late = threads.stop().get(0);
            Failure failure = late.failure();
            if (failure == null || failure.is(ErrorCode.PUBLISH_UNKNOWN)) {
                return late;
            }
            Failure timedOut = Failure.of(
                    ErrorCode.TIMED_OUT,
                    "It was stopped at its timeout of "
                            + String.valueOf(bound.timeout()).substring(2).toLowerCase(Locale.ROOT),
                    "Give it a longer timeout");
            return new Done(late.output(), late.rows(), late.warnings(), timedOut, late.settled());
        }
    }

    private Ending end(Status shown, Status counted, Done done) {
        Failure failure = done.failure();
        String status = counted.toString();
        Map<String, @Nullable Object> error = failure == null ? null : failure.fields();
        if (scope.pipeline.factory()) {
            status = counted.name().charAt(0) + status.substring(1);
            error = failure == null
                    ? null
                    : Json.object(
                            "errorCode",
                            failure.code(),
                            "message",
                            failure.message(),
                            "failureType",
                            "UserError",
                            "target",
                            step.name());
        }
        scope.note(
                step.name(),
                new Scope.Result(Json.object("status", status, "output", done.output(), "error", error), secure));
        Object output = secure ? Masks.STARS : done.output();
        scope.run.report(new StepReport(
                scope.path,
                step.type(),
                shown,
                attempts,
                attempts == 0 ? null : output,
                done.rows(),
                failure,
                List.of(),
                done.warnings(),
                Duration.ofNanos(System.nanoTime() - start)));
        return new Ending(step.name(), counted, failure);
    }
}
