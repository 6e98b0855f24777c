package dev.firth.copy;

import dev.firth.copy.convert.Conversion;
import dev.firth.copy.convert.VectorConversion;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.Action;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Turns the batches that are read into those that are written, for one thread. */
final class Shaper {
    private final Plan plan;
    private final List<Lane> lanes;
    private final @Nullable Faults rejects;
    private final List<List<VectorConversion>> conversions = new ArrayList<>();

    /** Takes the rows of a batch that have one action. */
    interface Output {
        /** {@code given} has the same rows, before their conversion. */
        void accept(Action action, Batch converted, List<Vector> given);
    }

    /** Takes a row that the sink cannot hold, or throws. */
    interface Faults {
        void add(Rejects.Fault fault, List<Column> columns, Batch batch, int row);
    }

    /** With no {@code rejects}, bad rows are left out unnoted, as when they are read once more for a proof. */
    Shaper(Plan plan, @Nullable Faults rejects) {
        this.plan = plan;
        this.lanes = plan.schemas.lanes;
        this.rejects = rejects;
        for (Lane lane : lanes) {
            List<VectorConversion> steps = new ArrayList<>();
            for (Conversion conversion : lane.conversions()) {
                boolean last = steps.size() == lane.conversions().size() - 1;
                steps.add(new VectorConversion(
                        conversion,
                        last ? lane.column().limit() : null,
                        last && lane.column().required()));
            }
            conversions.add(steps);
        }
    }

    void shape(Action flow, Batch batch, Output output) {
        Batch rest = batch;
        for (Plan.Rule rule : flow == Action.DELETE || flow == Action.REMOVE ? List.<Plan.Rule>of() : plan.rules) {
            boolean[] others = new boolean[batch.size()];
            boolean[] taken = new boolean[batch.size()];
            for (int row = 0; row < batch.size(); row++) {
                boolean fits = rest.shows(row) && rule.test().keeps(batch, row);
                others[row] = !fits;
                taken[row] = fits || !rest.shows(row);
            }
            convert(rule.action(), batch.hiding(others), output);
            rest = batch.hiding(taken);
        }
        convert(plan.actionOf(flow), rest, output);
    }

    private void convert(@Nullable Action action, Batch batch, Output output) {
        if (action == null || batch.shown() == 0) {
            return;
        }
        plan.requireAllowed(action);
        SortedMap<Integer, Rejects.Fault> faults = new TreeMap<>();
        List<Vector> given = new ArrayList<>();
        List<Vector> converted = new ArrayList<>();
        for (int i = 0; i < lanes.size(); i++) {
            Lane lane = lanes.get(i);
            boolean idle = action == Action.DELETE && !plan.schemas.key.contains(i);
            Vector original = idle ? new Vector.Constant(null) : supply(lane, batch);
            Vector vector = original;
            for (VectorConversion conversion : idle ? List.<VectorConversion>of() : conversions.get(i)) {
                vector = conversion.apply(
                        vector,
                        batch,
                        (row, reason) -> faults.computeIfAbsent(
                                row, absent -> new Rejects.Fault(lane, original.get(row), reason)));
            }
            given.add(original);
            converted.add(vector);
        }
        Batch shaped = batch.with(converted);
        if (!faults.isEmpty()) {
            boolean[] hidden = new boolean[batch.size()];
            for (int row = 0; row < hidden.length; row++) {
                hidden[row] = !batch.shows(row) || faults.containsKey(row);
            }
            shaped = shaped.hiding(hidden);
            if (rejects != null) {
                faults.forEach((row, fault) -> rejects.add(fault, plan.read, batch, row));
            }
        }
        output.accept(action, shaped, given);
    }

    private Vector supply(Lane lane, Batch batch) {
        return switch (lane.supply().kind()) {
            case COLUMN ->
                lane.supply()
                        .follow(
                                plan.read.get(lane.read()).type(),
                                batch.vectors().get(lane.read()),
                                batch);
            case CONSTANT -> new Vector.Constant(lane.supply().text());
            case FILE -> new Vector.Constant(plan.pathOf(batch.origin()));
        };
    }
}
