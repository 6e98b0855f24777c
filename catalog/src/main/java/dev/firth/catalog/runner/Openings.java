package dev.firth.catalog.runner;

import dev.firth.copy.pipeline.Failure;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.SavedComparison;
import dev.firth.copy.pipeline.StepReport;
import dev.firth.formats.Json;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Preview;
import dev.firth.parity.Side;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The checks that open a task's tables, and so run in a child. They write nothing. */
final class Openings {
    private static final int MOST_NAMED = 20;

    private Openings() {}

    /** An outcome that only carries the checks. */
    static Outcome check(Task task, RunOptions reach) {
        List<Check> checks = task instanceof Task.Mapping mapping
                ? sides(Definitions.read(mapping, reach), reach)
                : Definitions.read((Task.Pipeline) task).run(reach.dryRun(true)).steps().stream()
                        .map(Openings::step)
                        .toList();
        Map<String, @Nullable Object> result =
                Json.object("checks", checks.stream().map(Check::fields).toList());
        return new Outcome(DisplayStatus.SUCCEEDED, "", false, result, null, null, Map.of());
    }

    static List<Check> of(Outcome outcome) {
        Map<String, @Nullable Object> result = outcome.result();
        Map<String, @Nullable Object> error = outcome.error();
        if (result != null && result.get("checks") instanceof List<?> checks) {
            return checks.stream().map(check -> Check.of((Map<?, ?>) check)).toList();
        }
        return List.of(new Check(
                "tables", Check.Status.FAILED, outcome.summary(), error == null ? null : (String) error.get("hint")));
    }

    private static List<Check> sides(SavedComparison saved, RunOptions reach) {
        try (Tables tables = reach.tables()) {
            Check left = side("left", saved.left(), tables);
            Check right = side("right", saved.right(), tables);
            boolean open = left.status() == Check.Status.PASSED && right.status() == Check.Status.PASSED;
            return List.of(
                    left, right, open ? columns(saved, tables) : Check.skipped("columns", "A side did not open"));
        }
    }

    private static Check side(String name, Side side, Tables tables) {
        try (Source source = tables.open(side.address(), side.options())) {
            int columns = source.columns().size();
            return Check.passed(
                    name,
                    "Opened as " + source.format() + (source.pin().equals(Pin.NONE) ? "" : " at " + source.pin())
                            + ", with " + columns + (columns == 1 ? " column" : " columns"));
        } catch (RuntimeException e) {
            return Check.failed(name, FirthException.of(e));
        }
    }

    private static Check columns(SavedComparison saved, Tables tables) {
        try {
            List<String> differing = Preview.differences(tables, saved.left(), saved.right(), saved.options()).stream()
                    .map(CompareReport.SchemaDifference::column)
                    .limit(MOST_NAMED)
                    .toList();
            return differing.isEmpty()
                    ? Check.passed("columns", "The columns pair up, and the options fit them")
                    : new Check(
                            "columns",
                            Check.Status.WARNING,
                            "A run would end as fail_schema, because of " + String.join(", ", differing),
                            "Pair columns with the option map, or leave them out with exclude");
        } catch (RuntimeException e) {
            return Check.failed("columns", FirthException.of(e));
        }
    }

    private static Check step(StepReport step) {
        String name = "step " + step.name();
        Failure failure = step.failure();
        String plan = Bounds.cut(String.join("\n", step.plan()), 4000);
        if (failure != null) {
            return new Check(name, Check.Status.FAILED, failure.message(), failure.hint());
        }
        return step.isUndecided() ? Check.skipped(name, plan) : Check.passed(name, plan);
    }
}
