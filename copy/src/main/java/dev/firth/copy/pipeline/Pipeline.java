package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.StepReport.Status;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Steps with their dependencies, from Firth's YAML or Data Factory's JSON. It can be run any number of times.
 *
 * @param factory whether its expressions follow Data Factory's conventions
 * @param owner the name of its factory
 * @param assigned the variables that some step sets
 * @param problems what was found wrong while reading it
 */
public record Pipeline(
        String name,
        Node at,
        boolean factory,
        String owner,
        List<Parameter> parameters,
        List<Parameter> variables,
        Set<String> assigned,
        Map<String, @Nullable Object> globals,
        List<Step> steps,
        List<String> problems) {
    /** Throws {@code INVALID_PIPELINE} with all that stands in the way of a run. It connects to nothing. */
    public void check(RunOptions options) {
        check(new Run(options));
    }

    /** Checks, and tells whether running it twice is sure to write nothing twice. */
    public boolean isRepeatable(RunOptions options) {
        return check(new Run(options)).stream().allMatch(step -> step.work().isRepeatable());
    }

    /**
     * Checks, and then runs or plans. Interrupting the thread cancels the run: this then returns once the running steps
     * have stopped, with the thread still interrupted.
     */
    public RunReport run(RunOptions options) {
        long start = System.nanoTime();
        Run run = new Run(options);
        List<Checks.Checked> checked = check(run);
        Failure failure =
                options.dryRun ? Checks.plan(checked) : new Schedule(steps, start(run, new Problems(), false)).run();
        failure = failure == null ? run.unproven() : failure;
        Status status = options.dryRun ? Status.PLANNED : Status.SUCCEEDED;
        if (failure != null) {
            status = Thread.currentThread().isInterrupted() ? Status.CANCELLED : Status.FAILED;
        }
        Duration took = Duration.ofNanos(System.nanoTime() - start);
        return new RunReport(
                name, run.id, status, run.reports(), failure == null ? null : run.hide(failure), took, run.repeatable);
    }

    /** Defaults may be secrets. */
    @Override
    public String toString() {
        return name;
    }

    private List<Checks.Checked> check(Run run) {
        Problems found = new Problems();
        Scope scope = start(run, found, true);
        Checks.check(steps, scope);
        Problems hidden = new Problems();
        hidden.addAll(run.masks.hide(found.list()));
        hidden.raise("Nothing has run. "
                + (factory ? "docs/data-factory.md lists what is supported" : "docs/pipelines.md lists the keys"));
        return scope.checked;
    }

    private Scope start(Run run, Problems found, boolean checking) {
        return new Scope(run, this, found, checking).calling(this, run.options.parameters, at);
    }
}
