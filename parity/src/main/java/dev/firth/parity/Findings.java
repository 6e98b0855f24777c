package dev.firth.parity;

import dev.firth.parity.CompareReport.Difference;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Counts the differences, keeps the first few, and passes all of them on. For one thread. */
final class Findings {
    static final int MOST_SHOWN = 10_000;
    /** A recheck remembers the key of every difference. */
    static final int MOST_RECHECKED = 1_000_000;

    long onlyLeft;
    long onlyRight;
    long changed;
    long tolerated;

    private final Plan plan;
    private final int shown;
    private final @Nullable Consumer<Difference> everyDifference;
    private final @Nullable LongConsumer everyIdentity;
    private final long[] changesByColumn;
    private final List<Difference> first = new ArrayList<>();
    private final List<Long> firstIdentities = new ArrayList<>();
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

    void only(boolean left, KeyedRow row) {
        onlyLeft += left ? 1 : 0;
        onlyRight += left ? 0 : 1;
        Projection side = left ? plan.left() : plan.right();
        report(row, () -> {
            Map<String, @Nullable Object> values = values(side, row, plan.shown());
            return new Difference(
                    left ? "only_left" : "only_right",
                    key(side, row),
                    left ? values : null,
                    left ? null : values,
                    null);
        });
    }

    void changed(KeyedRow left, KeyedRow right, List<Integer> columns) {
        changed++;
        columns.forEach(column -> changesByColumn[column]++);
        report(
                left,
                () -> new Difference(
                        "changed",
                        key(plan.left(), left),
                        values(plan.left(), left, columns),
                        values(plan.right(), right, columns),
                        null));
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

    private void report(KeyedRow row, Supplier<Difference> description) {
        if (everyIdentity != null) {
            everyIdentity.accept(row.identity());
        }
        if (first.size() < shown || everyDifference != null) {
            Difference difference = description.get();
            if (first.size() < shown) {
                first.add(difference);
                firstIdentities.add(row.identity());
            }
            if (everyDifference != null) {
                everyDifference.accept(difference);
            }
        }
    }

    private Map<String, @Nullable Object> key(Projection side, KeyedRow row) {
        return values(side, row, plan.keyed() ? side.key() : List.of());
    }

    private Map<String, @Nullable Object> values(Projection side, KeyedRow row, List<Integer> columns) {
        int[] bounds = row.cells(side.cells().size());
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int column : columns) {
            Cell cell = side.cells().get(column);
            values.put(
                    plan.names().get(column),
                    Decoder.show(cell, Decoder.read(row.bytes(), bounds[column], cell.form())));
        }
        return values;
    }

    private static KeyCensus plus(KeyCensus census, long rows, boolean hasNull) {
        return new KeyCensus(census.repeats() + Math.max(0, rows - 1), census.nulls() + (hasNull ? rows : 0));
    }
}
