package dev.firth.copy.pipeline;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class ScheduleTest {
    private static final Node AT = Node.of(new Node.Place(Path.of("p.yaml"), 1, "$", 0, 0), null);
    private static final Supplier<Done> PASSES = () -> Done.failing(null);

    private record Fake(Supplier<Done> body) implements Work {
        @Override
        public Done run(Scope scope) {
            return body.get();
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of();
        }

        @Override
        public boolean isHeavy() {
            return true;
        }
    }

    @Test
    void theLastStepsDecide() {
        Step broken = step("a", fails(ErrorCode.BAD_ROW), 0, null);
        Step caught = step("catch", PASSES, 0, null, "a", "failed");
        assertThat(run(broken, caught).exitCode()).isZero();
        assertThat(run(broken, caught, step("next", PASSES, 0, null, "a", "succeeded"))
                        .exitCode())
                .isEqualTo(2);
    }

    @Test
    void retriesOnlyWhatIsSureToHaveFailed() {
        assertThat(run(step("a", fails(ErrorCode.STORAGE_FAILED), 2, null))
                        .steps()
                        .get(0)
                        .attempts())
                .isEqualTo(3);
        assertThat(run(step("a", fails(ErrorCode.PUBLISH_UNKNOWN), 2, null))
                        .steps()
                        .get(0)
                        .attempts())
                .isEqualTo(1);
        StepReport late = run(step("a", ScheduleTest::block, 2, Duration.ofMillis(1)))
                .steps()
                .get(0);
        assertThat(late.attempts()).isEqualTo(1);
        assertThat(late.failure().code()).isEqualTo("TIMED_OUT");
    }

    @Test
    void workThatCommitsAfterItsTimeoutHasSucceeded() {
        Supplier<Done> commits = () -> {
            block();
            return PASSES.get();
        };
        assertThat(run(step("a", commits, 2, Duration.ofMillis(1))).status()).isEqualTo(Status.SUCCEEDED);
    }

    @Test
    void anInterruptStopsStepsThatRunSideBySide() {
        Thread caller = Thread.currentThread();
        AtomicInteger running = new AtomicInteger();
        Supplier<Done> work = () -> {
            if (running.incrementAndGet() == 2) {
                caller.interrupt();
            }
            return block();
        };
        RunReport report =
                run(step("a", work, 3, null), step("b", work, 0, null), step("c", PASSES, 0, null, "a", "completed"));
        assertThat(Thread.interrupted()).isTrue();
        assertThat(report.steps()).extracting(StepReport::status).hasSize(3).containsOnly(Status.CANCELLED);
    }

    @Test
    void refusesACircle() {
        assertThatThrownBy(() ->
                        run(step("a", PASSES, 0, null, "b", "succeeded"), step("b", PASSES, 0, null, "a", "succeeded")))
                .hasMessageContaining("depends on itself");
    }

    private static Done block() {
        return new Controls.Pause(Duration.ofHours(1)).run(null);
    }

    private static Supplier<Done> fails(ErrorCode code) {
        return () -> {
            throw new FirthException(code, "No", "None");
        };
    }

    private static Step step(
            String name, Supplier<Done> body, int retries, @Nullable Duration timeout, String... need) {
        List<Step.Need> needs =
                need.length == 0 ? List.of() : List.of(Step.Need.of(need[0], List.of(need[1]), AT, new Problems()));
        return new Step(
                name,
                "fake",
                AT,
                needs,
                List.of(),
                scope -> new Step.Bound(new Fake(body), retries, Duration.ZERO, timeout, false));
    }

    private static RunReport run(Step... steps) {
        return new Pipeline("p", AT, false, "f", List.of(), List.of(), Set.of(), Map.of(), List.of(steps), List.of())
                .run(new RunOptions(Storage.local()));
    }
}
