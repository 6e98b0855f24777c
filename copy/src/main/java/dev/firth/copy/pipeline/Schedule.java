package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.StepReport.Status;
import dev.firth.storage.ErrorCode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One run of some steps, each as soon as those that it depends on have ended. */
final class Schedule {
    static final Failure CANCELLED =
            Failure.of(ErrorCode.INTERRUPTED, "The run was cancelled", "The steps that had ended keep their effects");

    private final Scope scope;
    private final Graph graph;
    private final List<Step> waiting;
    private final Map<String, Ending> ended = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** How a step ended, as those that depend on it take it. */
    record Ending(String step, Status status, @Nullable Failure failure) {}

    Schedule(List<Step> steps, Scope scope) {
        this.scope = scope;
        graph = new Graph(steps);
        waiting = new ArrayList<>(graph.ordered());
    }

    static Failure blaming(String step, Failure failure) {
        return new Failure(failure.code(), step + ": " + failure.message(), failure.hint(), failure.exitCode());
    }

    /** Null if the steps succeeded as a whole. */
    @Nullable
    Failure run() {
        try (Threads<Ending> threads = new Threads<>()) {
            for (int running = startReady(threads); running > 0; running += startReady(threads) - 1) {
                Ending ending = threads.next();
                ended.put(ending.step(), ending);
            }
        } catch (InterruptedException e) {
            waiting.forEach(step -> stepRun(step).pass(Status.CANCELLED));
            Thread.currentThread().interrupt();
            return CANCELLED;
        }
        return outcome();
    }

    private int startReady(Threads<Ending> threads) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        int started = 0;
        for (Iterator<Step> steps = waiting.iterator(); steps.hasNext(); ) {
            Step step = steps.next();
            if (step.needs().stream().allMatch(need -> ended.containsKey(need.step()))) {
                steps.remove();
                if (step.needs().stream()
                        .allMatch(need ->
                                need.endings().contains(ending(need.step()).status()))) {
                    threads.start(
                            stepRun(step)::run, thrown -> new Ending(step.name(), Status.FAILED, Failure.of(thrown)));
                    started++;
                } else {
                    ended.put(step.name(), stepRun(step).pass(Status.SKIPPED));
                }
            }
        }
        return started;
    }

    /** Data Factory's rule: the last steps decide, and for one that was skipped, those that it depends on. */
    private @Nullable Failure outcome() {
        Failure gravest = null;
        Set<String> seen = new HashSet<>();
        for (Deque<Step> open = new ArrayDeque<>(graph.leaves()); !open.isEmpty(); ) {
            Step step = open.pop();
            Failure failure = ending(step.name()).failure();
            if (failure != null) {
                gravest = Failure.worse(gravest, blaming(step.name(), failure));
            } else if (ending(step.name()).status() == Status.SKIPPED && seen.add(step.name())) {
                open.addAll(graph.parents(step));
            }
        }
        return gravest;
    }

    private Ending ending(String step) {
        return Objects.requireNonNull(ended.get(step));
    }

    private StepRun stepRun(Step step) {
        return new StepRun(step, scope.of(step, graph.before(step)));
    }
}
