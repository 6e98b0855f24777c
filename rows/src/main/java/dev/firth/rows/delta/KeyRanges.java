package dev.firth.rows.delta;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.PartitionText;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.filter.Literals;
import dev.firth.rows.filter.ValueOrder;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The lowest and highest of a load's keys, by which files that hold none of them are neither read nor fought over. Only
 * what every writer states exactly is trusted: the bounds of integers and dates, and partition values.
 */
final class KeyRanges {
    private final List<Range> ranges = new ArrayList<>();
    private volatile boolean empty = true;

    /** Of one column. */
    record Bounds(@Nullable Object low, @Nullable Object high, boolean hasNull) {}

    KeyRanges(Table table, LoadPlan plan) {
        for (int i = 0; i < plan.columns().size(); i++) {
            Table.Field field =
                    Objects.requireNonNull(table.field(plan.columns().get(i).name()));
            Kind kind = field.column().type().kind();
            if ((plan.key().contains(i) || plan.actions().contains(Action.REMOVE))
                    && (kind == Kind.INTEGER
                            || kind == Kind.DATE
                            || (kind == Kind.STRING && field.rules().partition()))) {
                ranges.add(new Range(field, i));
            }
        }
    }

    void note(Batch batch) {
        if (batch.shown() > 0) {
            empty = false;
            ranges.forEach(range -> range.note(batch));
        }
    }

    /** For another process to adopt. Null if it is empty. */
    @Nullable
    List<Bounds> bounds() {
        return empty ? null : ranges.stream().map(Range::bounds).toList();
    }

    void adopt(@Nullable List<Bounds> others) {
        if (others != null) {
            empty = false;
            for (int i = 0; i < ranges.size(); i++) {
                ranges.get(i).adopt(others.get(i));
            }
        }
    }

    /** Whether the load has no row that goes by its key. */
    boolean isEmpty() {
        return empty;
    }

    boolean mayMatch(FileEntry file) {
        Map<?, ?> stats = ranges.isEmpty() ? Map.of() : FileStats.parse(file.stats());
        return ranges.stream().allMatch(range -> range.mayMatch(file, stats));
    }

    private static final class Range {
        private final Table.Field field;
        private final int position;
        private @Nullable Object low;
        private @Nullable Object high;
        private boolean hasNull;

        Range(Table.Field field, int position) {
            this.field = field;
            this.position = position;
        }

        synchronized void note(Batch batch) {
            for (int row = 0; !hasNull && row < batch.size(); row++) {
                if (batch.shows(row)) {
                    Object value = batch.get(row, position);
                    if (value == null) {
                        hasNull = true;
                    } else {
                        include(value);
                    }
                }
            }
        }

        synchronized Bounds bounds() {
            return new Bounds(low, high, hasNull);
        }

        synchronized void adopt(Bounds other) {
            hasNull |= other.hasNull;
            Stream.of(other.low, other.high).filter(Objects::nonNull).forEach(this::include);
        }

        private void include(Object value) {
            low = low == null || ValueOrder.compare(value, low) < 0 ? value : low;
            high = high == null || ValueOrder.compare(value, high) > 0 ? value : high;
        }

        synchronized boolean mayMatch(FileEntry file, Map<?, ?> stats) {
            if (hasNull || low == null || high == null) {
                return true;
            }
            Object min = bound(file, stats.get("minValues"));
            Object max = bound(file, stats.get("maxValues"));
            return (min == null || ValueOrder.compare(min, high) <= 0)
                    && (max == null || ValueOrder.compare(max, low) >= 0);
        }

        private @Nullable Object bound(FileEntry file, @Nullable Object bounds) {
            String name = field.stored().physicalName();
            Object text = field.rules().partition()
                    ? PartitionText.textOf(file.partitionValues(), name)
                    : bounds instanceof Map<?, ?> values ? values.get(name) : null;
            Object bound = text == null ? null : Literals.parse(field.column().type(), text.toString());
            // Writers differ on the calendar of earlier dates.
            return bound instanceof LocalDate date && date.getYear() < 1583 ? null : bound;
        }
    }
}
