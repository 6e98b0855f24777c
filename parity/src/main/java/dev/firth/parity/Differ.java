package dev.firth.parity;

import dev.firth.rows.Values;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Merges the sorted rows of two sides, one key at a time, and tells what is left when equal rows have cancelled. */
final class Differ {
    /** Rows of one key are paired within a tolerance by trying each with each. */
    private static final int MOST_ALIKE = 10_000;

    private final Plan plan;
    private final Findings findings;
    private final List<KeyedRow> spareLeft = new ArrayList<>();
    private final List<KeyedRow> spareRight = new ArrayList<>();
    private final List<KeyedRow> matched = new ArrayList<>();
    private boolean crowded;
    private boolean differs;

    /** A row with its value in the first column that has a tolerance, roughly, or NaN if that is no finite number. */
    private record Measured(KeyedRow row, double magnitude) {}

    Differ(Plan plan, Findings findings) {
        this.plan = plan;
        this.findings = findings;
    }

    void merge(Sorter.Cursor left, Sorter.Cursor right) {
        while (left.peek() != null || right.peek() != null) {
            byte[] least = order(left.peek(), right.peek()) <= 0 ? left.peek() : right.peek();
            mergeKey(new KeyedRow(Objects.requireNonNull(least)), left, right);
        }
    }

    private void mergeKey(KeyedRow key, Sorter.Cursor left, Sorter.Cursor right) {
        long leftRows = 0;
        long rightRows = 0;
        crowded = false;
        differs = false;
        matched.clear();
        while (true) {
            byte[] one = key.hasKeyOf(left.peek()) ? left.peek() : null;
            byte[] other = key.hasKeyOf(right.peek()) ? right.peek() : null;
            if (one == null && other == null) {
                break;
            }
            int order = order(one, other);
            if (one != null && order == 0 && !plan.tolerances().isEmpty() && matched.size() < MOST_ALIKE) {
                matched.add(new KeyedRow(one));
            }
            if (one != null && order <= 0) {
                if (order < 0) {
                    spare(spareLeft, one, other != null || !spareRight.isEmpty());
                }
                left.advance();
                leftRows++;
            }
            if (other != null && order >= 0) {
                if (order > 0) {
                    spare(spareRight, other, one != null || !spareLeft.isEmpty());
                }
                right.advance();
                rightRows++;
            }
        }
        if (differs) {
            boolean nullKey = key.hasNullKey(plan.left().key().size());
            dropTolerated();
            if (plan.keyed() && !nullKey && !crowded && spareLeft.size() == 1 && spareRight.size() == 1) {
                findings.changed(spareLeft.get(0), spareRight.get(0), changes(spareLeft.get(0), spareRight.get(0)));
                spareLeft.clear();
                spareRight.clear();
            }
            flush();
            findings.key(leftRows, rightRows, nullKey);
        }
    }

    /** {@code opposed} tells whether the other side has, or may yet have, a spare row of this key to pair it with. */
    private void spare(List<KeyedRow> spare, byte[] row, boolean opposed) {
        differs = true;
        spare.add(new KeyedRow(row));
        if (!opposed || (plan.tolerances().isEmpty() && (crowded || spare.size() > 1 || !plan.keyed()))) {
            // Which of several rows became which other would be a guess.
            crowded = true;
            flush();
        } else if (spare.size() > MOST_ALIKE) {
            throw ParityErrors.tooManyAlike(MOST_ALIKE);
        }
    }

    private void flush() {
        spareLeft.forEach(row -> findings.only(true, row));
        spareRight.forEach(row -> findings.only(false, row));
        spareLeft.clear();
        spareRight.clear();
    }

    private void dropTolerated() {
        if (plan.tolerances().isEmpty()) {
            return;
        }
        int before = spareLeft.size();
        pair(spareLeft, spareRight);
        if (!spareLeft.isEmpty() && !spareRight.isEmpty() && !matched.isEmpty()) {
            tryWithMatched();
        }
        findings.tolerated(before - spareLeft.size());
    }

    /** 1, 2 and 2, 3 are within 1 of each other only if the two 2s do not cancel. */
    private void tryWithMatched() {
        List<KeyedRow> left = new ArrayList<>(spareLeft);
        List<KeyedRow> right = new ArrayList<>(spareRight);
        left.addAll(matched);
        right.addAll(matched);
        pair(left, right);
        if (left.isEmpty() && right.isEmpty()) {
            spareLeft.clear();
            spareRight.clear();
        }
    }

    /** Removes the pairs. In order of value, the first fit is the best one where a single column has a tolerance. */
    private void pair(List<KeyedRow> left, List<KeyedRow> right) {
        if (left.isEmpty() || right.isEmpty()) {
            return;
        }
        Map.Entry<Integer, Tolerance> first =
                plan.tolerances().entrySet().iterator().next();
        List<Measured> seekers = measured(left, first.getKey());
        List<Measured> free = measured(right, first.getKey());
        left.clear();
        for (Measured seeker : seekers) {
            if (!takePartner(seeker, free, first.getValue())) {
                left.add(seeker.row);
            }
        }
        right.clear();
        free.forEach(unpaired -> right.add(unpaired.row));
    }

    private boolean takePartner(Measured seeker, List<Measured> free, Tolerance tolerance) {
        double reach = tolerance.reach(seeker.magnitude);
        for (int i = 0; i < free.size(); i++) {
            // Most pairs are ruled out here, which is far cheaper than decoding them. NaN rules out none.
            boolean far = Math.abs(free.get(i).magnitude - seeker.magnitude) > reach;
            if (!far && changes(seeker.row, free.get(i).row).isEmpty()) {
                free.remove(i);
                return true;
            }
        }
        return false;
    }

    private List<Measured> measured(List<KeyedRow> rows, int column) {
        List<Measured> measured = new ArrayList<>();
        rows.forEach(row -> measured.add(new Measured(row, magnitude(row, column))));
        measured.sort(Comparator.comparingDouble(Measured::magnitude));
        return measured;
    }

    private double magnitude(KeyedRow row, int column) {
        Form form = plan.left().cells().get(column).form();
        double unit = form.shape() == Form.Shape.DATE ? Values.MICROS_PER_DAY : 1;
        return Decoder.read(row.bytes(), row.cells(column)[column], form) instanceof Number number
                        && Double.isFinite(number.doubleValue())
                ? number.doubleValue() * unit
                : Double.NaN;
    }

    /** The columns that differ by more than their tolerance, in the order of the left side. */
    private List<Integer> changes(KeyedRow left, KeyedRow right) {
        int[] one = left.cells(plan.names().size());
        int[] other = right.cells(plan.names().size());
        List<Integer> columns = new ArrayList<>();
        for (int column : plan.shown()) {
            if (Arrays.equals(
                    left.bytes(), one[column], one[column + 1], right.bytes(), other[column], other[column + 1])) {
                continue;
            }
            Tolerance tolerance = plan.tolerances().get(column);
            Form form = plan.left().cells().get(column).form();
            if (tolerance == null
                    || !tolerance.covers(
                            form,
                            Decoder.read(left.bytes(), one[column], form),
                            Decoder.read(right.bytes(), other[column], form))) {
                columns.add(column);
            }
        }
        return columns;
    }

    /** The end comes last. */
    private static int order(byte @Nullable [] left, byte @Nullable [] right) {
        return left == null ? 1 : right == null ? -1 : Arrays.compareUnsigned(left, right);
    }
}
