package dev.firth.parity;

import dev.firth.parity.CompareReport.Relaxed;
import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.rows.Condition;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * How two sources are compared.
 *
 * @param names of the columns, in the order of encoding
 * @param shown positions among those, in the order of the left side
 * @param tolerances by position
 * @param keyed whether the user gave a key, so that two rows with the same one are the same row, changed
 */
record Plan(
        Projection left,
        Projection right,
        List<String> names,
        List<Integer> shown,
        Map<Integer, Tolerance> tolerances,
        boolean keyed,
        List<SchemaDifference> differences,
        Relaxed relaxed,
        List<String> warnings) {

    /** The same, for the rows that also meet a condition on each side. */
    Plan narrowed(Condition onTheLeft, Condition onTheRight) {
        return new Plan(
                narrowed(left, onTheLeft),
                narrowed(right, onTheRight),
                names,
                shown,
                tolerances,
                keyed,
                differences,
                relaxed,
                warnings);
    }

    boolean comparesExactly(String column) {
        return names.contains(column) && !tolerances.containsKey(names.indexOf(column));
    }

    /** A side as the diff encodes it: where a reader's rounding is allowed for, with the digits that the proof cut. */
    Projection unrounded(Projection side) {
        List<Cell> cells = new ArrayList<>(side.cells());
        tolerances.forEach((column, tolerance) -> {
            if (tolerance.equals(Tolerance.CUT)) {
                cells.set(column, cells.get(column).unrounded());
            }
        });
        return new Projection(side.columns(), cells, side.key(), side.filter());
    }

    private static Projection narrowed(Projection whole, Condition more) {
        Condition filter = whole.filter() == null ? more : new Condition.And(List.of(whole.filter(), more));
        return new Projection(whole.columns(), whole.cells(), whole.key(), filter);
    }
}
