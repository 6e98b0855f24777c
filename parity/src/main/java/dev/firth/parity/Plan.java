package dev.firth.parity;

import dev.firth.parity.CompareReport.Relaxed;
import dev.firth.parity.CompareReport.SchemaDifference;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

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

    /** What was known beforehand, and the variants of a side whose reader turned out to round some. */
    Relaxed relaxedAfterReading(Sides sides) {
        Set<String> rounded = new LinkedHashSet<>(relaxed.rounded());
        for (int column : shown) {
            if (isRounded(sides.left(), left, column) || isRounded(sides.right(), right, column)) {
                rounded.add(names.get(column));
            }
        }
        return new Relaxed(List.copyOf(rounded), relaxed.tolerances(), relaxed.byLength(), relaxed.skipped());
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

    private static boolean isRounded(Source source, Projection side, int column) {
        return source.roundedVariants() && side.columns().get(column).type().kind() == ColumnType.Kind.VARIANT;
    }

    private static Projection narrowed(Projection whole, Condition more) {
        Condition filter = whole.filter() == null ? more : new Condition.And(List.of(whole.filter(), more));
        return new Projection(whole.columns(), whole.cells(), whole.key(), filter);
    }
}
