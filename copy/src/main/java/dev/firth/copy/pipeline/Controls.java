package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The steps that move no rows themselves. */
public final class Controls {
    private Controls() {}

    /** A step that is switched off, and that others take to have ended in this way. */
    public record Inactive(Status counts) implements Work {
        @Override
        public Done run(Scope scope) {
            return Done.failing(
                    counts == Status.FAILED
                            ? Failure.of(
                                    ErrorCode.STEP_FAILED,
                                    "It is inactive, and marked as failed",
                                    "Change its onInactiveMarkAs")
                            : null);
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of("It is inactive, and counts as " + counts);
        }
    }

    /** A step whose result is known once its settings are. */
    public record Constant(String description, Done result) implements Work {
        @Override
        public Done run(Scope scope) {
            return result;
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of(description);
        }
    }

    public record Pause(Duration time) implements Work {
        @Override
        public Done run(Scope scope) {
            try {
                Thread.sleep(time.toMillis());
                return Done.failing(null);
            } catch (InterruptedException e) {
                return Done.failing(Schedule.CANCELLED);
            }
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of("Wait " + time.toSeconds() + " s");
        }
    }

    /** Sets a variable, or adds an item to it. */
    public record Assignment(String name, @Nullable Object value, boolean appends, boolean secure, Node at)
            implements Work {
        @Override
        public void check(Scope scope) {
            Parameter variable = variable(scope);
            if (variable == null) {
                scope.problem(at, "there is no variable " + name);
            } else if (appends && variable.type() != Parameter.Type.ARRAY) {
                scope.problem(at, "the variable " + name + " is not an array");
            }
        }

        @Override
        public Done run(Scope scope) {
            Parameter variable = Objects.requireNonNull(variable(scope));
            if (secure) {
                scope.conceal(value);
            }
            Object typed = appends
                    ? value
                    : variable.type().convert(value, fault -> {
                        throw Problems.refusal(at + ": the variable " + name + " " + fault, "Convert the value");
                    });
            scope.variables.compute(variable.name(), (key, old) -> {
                List<@Nullable Object> items = new ArrayList<>(appends ? Operands.list(old) : List.of());
                items.add(typed);
                return appends ? items : Objects.requireNonNullElse(typed, "");
            });
            return Done.with(Json.object("name", name, "value", typed));
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of((appends ? "Add to" : "Set") + " the variable " + name);
        }

        private @Nullable Parameter variable(Scope scope) {
            return scope.pipeline.variables().stream()
                    .filter(one -> one.name().equalsIgnoreCase(name))
                    .findFirst()
                    .orElse(null);
        }
    }

    /** Runs the chosen one of several lists of steps. */
    public record Choice(List<List<Step>> branches, int chosen) implements Work {
        @Override
        public void check(Scope scope) {
            branches.forEach(steps -> Checks.check(steps, scope.branching()));
        }

        @Override
        public Done run(Scope scope) {
            return Done.failing(new Schedule(branches.get(chosen), scope).run());
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of(
                    "Run " + branches.get(chosen).stream().map(Step::name).toList());
        }
    }

    /** Runs steps for every item, also after one has failed. */
    public record Loop(List<?> items, List<Step> steps, int atOnce) implements Work {
        @Override
        public void check(Scope scope) {
            Checks.check(steps, scope.branching().with("item", Operands.UNKNOWN));
        }

        @Override
        public Done run(Scope scope) {
            Failure gravest = null;
            try (Threads<Done> threads = new Threads<>()) {
                for (int next = 0; next < items.size() + atOnce; next++) {
                    if (next >= atOnce) {
                        gravest = Failure.worse(gravest, threads.next().failure());
                    }
                    if (next < items.size()) {
                        Scope turn = scope.apart("[" + next + "]").with("item", items.get(next));
                        threads.start(
                                () -> Done.failing(new Schedule(steps, turn).run()),
                                thrown -> Done.failing(Failure.of(thrown)));
                    }
                }
            } catch (InterruptedException e) {
                return Done.failing(Schedule.CANCELLED);
            }
            return Done.failing(gravest);
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of("Run its steps for each of " + items.size() + " items, " + atOnce + " at a time");
        }
    }

    /** A condition that is worked out anew each time. */
    public interface Goal {
        boolean isMet();
    }

    /** Runs steps until they fail, or a condition holds after them. */
    public record Repeat(List<Step> steps, Goal finished) implements Work {
        @Override
        public void check(Scope scope) {
            // Working the condition out is what checks it.
            finished.isMet();
            Checks.check(steps, scope.branching());
        }

        @Override
        public Done run(Scope scope) {
            while (true) {
                Failure failure = new Schedule(steps, scope).run();
                boolean last = failure != null || finished.isMet();
                scope.reading.problems.raise("Check the condition");
                if (last) {
                    return Done.failing(failure);
                }
            }
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of("Run its steps until its condition holds");
        }
    }

    /** Runs another pipeline, and waits for it. */
    public record Call(Pipeline pipeline, Map<String, @Nullable Object> arguments, Node at) implements Work {
        @Override
        public void check(Scope scope) {
            if (scope.callers.contains(pipeline.name())) {
                scope.problem(at, "the pipeline " + pipeline.name() + " calls itself, through " + scope.callers);
            } else {
                Checks.check(
                        pipeline.steps(),
                        (scope.visible.isEmpty() ? scope : scope.branching()).calling(pipeline, arguments, at));
            }
        }

        @Override
        public Done run(Scope scope) {
            Scope called = scope.calling(pipeline, arguments, at);
            scope.reading.problems.raise("Check the values that it is given");
            Failure failure = new Schedule(pipeline.steps(), called).run();
            return new Done(
                    Json.object("pipelineName", pipeline.name(), "pipelineRunId", scope.runId()),
                    Done.Rows.NONE,
                    List.of(),
                    failure,
                    false);
        }

        @Override
        public List<String> plan(Scope scope) {
            return List.of("Run the pipeline " + pipeline.name());
        }
    }
}
