package dev.firth.parity;

import dev.firth.parity.CompareReport.Difference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Counts the differences, keeps the first few, and passes all of them on. For one thread. */
final class Findings {
    static final int MOST_SHOWN = 10_000;
    /** A recheck remembers the key of every difference. */
    static final int MOST_RECHECKED = 1_000_000;

    private final Plan plan;
    private final int shown;
    private final @Nullable Consumer<Difference> everyDifference;
    private final @Nullable LongConsumer everyIdentity;
    private final long[] changesByColumn;
    private final List<Difference> first = new ArrayList<>();
    private final List<Long> firstIdentities = new ArrayList<>();
    private Consumer<Finding> taker = this::report;
    private long onlyLeft;
    private long onlyRight;
    private long changed;
    private long tolerated;
    private KeyCensus leftKeys = new KeyCensus(0, 0);
    private KeyCensus rightKeys = new KeyCensus(0, 0);

    /** Either consumer may be absent. An identity is that of {@link KeyedRow#identity}. */
    Findings(
            Plan plan,
            int shown,
            @Nullable Consumer<Difference> everyDifference,
            @Nullable LongConsumer everyIdentity) {
        this.plan = plan;
        this.shown = shown;
        this.everyDifference = everyDifference;
        this.everyIdentity = everyIdentity;
        this.changesByColumn = new long[plan.names().size()];
    }

    /** What was counted, apart from the findings themselves. */
    record Tally(
            long onlyLeft,
            long onlyRight,
            long changed,
            long tolerated,
            long[] changesByColumn,
            Crew.Both<KeyCensus> keys) {
        static final Tally NONE =
                new Tally(0, 0, 0, 0, new long[0], new Crew.Both<>(new KeyCensus(0, 0), new KeyCensus(0, 0)));
    }

    /** For a task on a cluster: it counts, and leaves the rest to the driver's {@link #report}. */
    static Findings relayed(Plan plan, Consumer<Finding> relay) {
        Findings findings = new Findings(plan, 0, null, null);
        findings.taker = relay;
        return findings;
    }

    void only(boolean left, KeyedRow row) {
        onlyLeft += left ? 1 : 0;
        onlyRight += left ? 0 : 1;
        taker.accept(Finding.only(left, row));
    }

    void changed(KeyedRow left, KeyedRow right, List<Integer> columns) {
        changed++;
        columns.forEach(column -> changesByColumn[column]++);
        taker.accept(new Finding(left, right, columns));
    }

    Tally tally() {
        return new Tally(onlyLeft, onlyRight, changed, tolerated, changesByColumn, keys());
    }

    /** What a task counted among other keys. */
    void add(Tally other) {
        onlyLeft += other.onlyLeft;
        onlyRight += other.onlyRight;
        changed += other.changed;
        tolerated += other.tolerated;
        Arrays.setAll(changesByColumn, column -> changesByColumn[column] + other.changesByColumn[column]);
        leftKeys = leftKeys.plus(other.keys.left());
        rightKeys = rightKeys.plus(other.keys.right());
    }

    /** How many more findings {@link #report} has a use for. */
    long wanted() {
        return wantsOnlyTheFirst() ? shown - first.size() : Long.MAX_VALUE;
    }

    /** Rows that were paired within a tolerance. */
    void tolerated(long rows) {
        tolerated += rows;
    }

    /** Where one side is empty and only some of the other's rows were reported, counts them all. */
    void allUnmatched(long leftRows, long rightRows) {
        onlyLeft = leftRows;
        onlyRight = rightRows;
    }

    /** A key whose rows differ, with how many each side has. */
    void key(long left, long right, boolean hasNull) {
        leftKeys = plus(leftKeys, left, hasNull);
        rightKeys = plus(rightKeys, right, hasNull);
    }

    boolean wantsOnlyTheFirst() {
        return everyDifference == null && everyIdentity == null;
    }

    long differences() {
        return onlyLeft + onlyRight + changed;
    }

    /** How many more rows the left side has. */
    long surplus() {
        return onlyLeft - onlyRight;
    }

    boolean isEmpty() {
        return differences() + tolerated == 0;
    }

    /** A reader's rounding is allowed for like a tolerance, and is not counted as one. */
    CompareReport.Counts counts(long leftRows, long rightRows) {
        return new CompareReport.Counts(
                leftRows,
                rightRows,
                onlyLeft,
                onlyRight,
                changed,
                plan.relaxed().tolerances().isEmpty() ? 0 : tolerated);
    }

    /** Among the keys that differ. */
    Crew.Both<KeyCensus> keys() {
        return new Crew.Both<>(leftKeys, rightKeys);
    }

    Map<String, Long> changedColumns() {
        Map<String, Long> counts = new LinkedHashMap<>();
        for (int column : plan.shown()) {
            if (changesByColumn[column] > 0) {
                counts.put(plan.names().get(column), changesByColumn[column]);
            }
        }
        return counts;
    }

    /** {@code late} tells by its identity whether a difference is gone, and is absent without a recheck. */
    List<Difference> first(@Nullable Predicate<Long> late) {
        List<Difference> marked = new ArrayList<>();
        for (int i = 0; i < first.size(); i++) {
            Difference one = first.get(i);
            Boolean gone = late == null ? null : (Boolean) late.test(firstIdentities.get(i));
            marked.add(new Difference(one.kind(), one.key(), one.left(), one.right(), gone));
        }
        return marked;
    }

    /** Takes the next finding, which has been counted. */
    void report(Finding finding) {
        if (everyIdentity != null) {
            everyIdentity.accept(finding.row().identity());
        }
        if (first.size() < shown || everyDifference != null) {
            Difference difference = describe(finding);
            if (first.size() < shown) {
                first.add(difference);
                firstIdentities.add(finding.row().identity());
            }
            if (everyDifference != null) {
                everyDifference.accept(difference);
            }
        }
    }

    private Difference describe(Finding finding) {
        if (finding.left() != null && finding.right() != null) {
            return change(finding.left(), finding.right(), finding.columns());
        }
        boolean left = finding.left() != null;
        Projection side = left ? plan.left() : plan.right();
        Map<String, @Nullable Object> values = values(side, finding.row(), plan.shown());
        return new Difference(
                left ? "only_left" : "only_right",
                key(side, finding.row()),
                left ? values : null,
                left ? null : values,
                null);
    }

    private Map<String, @Nullable Object> key(Projection side, KeyedRow row) {
        return values(side, row, plan.keyed() ? side.key() : List.of());
    }

    private Difference change(KeyedRow left, KeyedRow right, List<Integer> columns) {
        Map<String, @Nullable Object> one = values(plan.left(), left, columns);
        Map<String, @Nullable Object> other = values(plan.right(), right, columns);
        for (int column : columns) {
            String name = plan.names().get(column);
            if (Objects.equals(one.get(name), other.get(name))) {
                // The float 0.1 is not the double 0.1, which only its further digits show.
                one.put(name, show(plan.left().cells().get(column).widened(), left, left.cells(column)[column]));
                other.put(name, show(plan.right().cells().get(column).widened(), right, right.cells(column)[column]));
            }
        }
        return new Difference("changed", key(plan.left(), left), one, other, null);
    }

    private Map<String, @Nullable Object> values(Projection side, KeyedRow row, List<Integer> columns) {
        int[] bounds = row.cells(side.cells().size());
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int column : columns) {
            values.put(plan.names().get(column), show(side.cells().get(column), row, bounds[column]));
        }
        return values;
    }

    private static @Nullable Object show(Cell cell, KeyedRow row, int start) {
        return Decoder.show(cell, Decoder.read(row.bytes(), start, cell.form()));
    }

    private static KeyCensus plus(KeyCensus census, long rows, boolean hasNull) {
        return new KeyCensus(census.repeats() + Math.max(0, rows - 1), census.nulls() + (hasNull ? rows : 0));
    }
}
