package dev.firth.rows.filter;

import dev.firth.formats.Fingerprint;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.Part;
import dev.firth.rows.SievedPart;
import dev.firth.rows.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Applies a filter to any source: in the source if it can, and else to its rows. */
public final class Filters {
    private Filters() {}

    /** For a proof: statistics are never trusted. */
    public static List<Part> parts(Source source, List<Column> wanted, @Nullable Condition filter) {
        if (filter == null) {
            return source.parts(wanted);
        }
        List<Part> pushed = source instanceof Source.Filtering database ? database.parts(wanted, filter) : null;
        if (pushed != null) {
            return pushed;
        }
        List<Part> parts = sieved(source, wanted, filter);
        if (parts.isEmpty() || parts.get(0).identity() == null) {
            return parts;
        }
        List<Part> probes = sieved(source, List.of(), filter);
        List<Part> probed = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            probed.add(new Probed(parts.get(i), probes.get(i)));
        }
        return probed;
    }

    /** Keeps the rows for which a condition is true. The columns that it needs and the list lacks are added to it. */
    public static SievedPart.Sieve sieve(Condition condition, List<Column> columns) {
        RowTest test = RowTest.compile(condition, columns);
        return (batch, row) -> Objects.equals(test.test(batch, row), true);
    }

    /**
     * For a copy: files and row groups are skipped by their partition values and statistics, and a database runs as
     * much of the filter as it can.
     */
    public static List<Part> pruned(Source source, List<Column> wanted, @Nullable Condition filter) {
        if (filter == null) {
            return source.parts(wanted);
        }
        List<Part> pushed = source instanceof Source.Filtering database ? database.parts(wanted, filter) : null;
        if (pushed != null) {
            return pushed;
        }
        List<Column> all = new ArrayList<>(wanted);
        UnaryOperator<Part> sieving = sieving(filter, all);
        return candidates(source, all, filter).stream().map(sieving).toList();
    }

    /**
     * Filters parts that are yet to be made, and trusts their statistics.
     *
     * @param columns those that are wanted. The filter's others are appended: a part must have them all
     */
    public static UnaryOperator<Part> sieving(@Nullable Condition filter, List<Column> columns) {
        if (filter == null) {
            return part -> part;
        }
        int width = columns.size();
        SievedPart.Sieve sieve = sieve(filter, columns);
        return part -> new SievedPart(part.narrowed(filter), width, () -> sieve, () -> null);
    }

    /** A part that is read only if a cheaper one with the same rows has any. */
    public static Part probed(Part whole, Part probe) {
        return new Probed(whole, probe);
    }

    private static List<Part> candidates(Source source, List<Column> all, Condition filter) {
        if (source instanceof Source.Pruning table) {
            return table.candidates(all, filter);
        } else if (source instanceof Source.Filtering database) {
            List<Condition> runnable = conjuncts(filter)
                    .filter(part -> database.parts(all, part) != null)
                    .toList();
            List<Part> some = runnable.isEmpty() ? null : database.parts(all, new Condition.And(runnable));
            if (some != null) {
                return some;
            }
        }
        return source.parts(all);
    }

    private static Stream<Condition> conjuncts(Condition filter) {
        return filter instanceof Condition.And all
                ? all.parts().stream().flatMap(Filters::conjuncts)
                : Stream.of(filter);
    }

    /** The highest value among the rows that pass the filter. */
    public static Latest latest(Source source, Column column, @Nullable Condition filter) {
        Latest pushed = source instanceof Source.Filtering database ? database.latest(column, filter) : null;
        if (pushed != null) {
            return pushed;
        }
        Latest[] latest = {new Latest(null, 0)};
        for (Part part : parts(source, List.of(column), filter)) {
            part.read(batch -> {
                latest[0] = raise(latest[0], batch);
                return true;
            });
        }
        return latest[0];
    }

    /** The highest value of two sets of rows together. */
    public static Latest higher(Latest one, Latest other) {
        Object first = one.value();
        Object second = other.value();
        int order = first == null ? -1 : second == null ? 1 : ValueOrder.compare(first, second);
        return order == 0 ? new Latest(first, one.rows() + other.rows()) : order > 0 ? one : other;
    }

    /** The same with the first column of a batch. */
    public static Latest raise(Latest known, Batch batch) {
        Object highest = known.value();
        long rows = known.rows();
        for (int row = 0; row < batch.size(); row++) {
            Object value = batch.shows(row) ? batch.get(row, 0) : null;
            int order = value == null ? -1 : highest == null ? 1 : ValueOrder.compare(value, highest);
            if (order >= 0) {
                rows = order == 0 ? rows + 1 : 1;
                highest = value;
            }
        }
        return new Latest(highest, rows);
    }

    private static List<Part> sieved(Source source, List<Column> wanted, Condition filter) {
        List<Column> all = new ArrayList<>(wanted);
        SievedPart.Sieve sieve = sieve(filter, all);
        String name = Fingerprint.of(filter);
        List<Part> parts = new ArrayList<>();
        for (Part part : source.parts(all)) {
            parts.add(new SievedPart(part, wanted.size(), () -> sieve, () -> {
                String inner = part.identity();
                return inner == null ? null : name + " " + inner;
            }));
        }
        return parts;
    }

    /** A columnar file whose other columns are read only if the filter's own show a row that passes. */
    private record Probed(Part whole, Part probe) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            if (probe.hasRows()) {
                whole.read(consumer);
            }
        }

        @Override
        public List<Part> split() {
            return probe.hasRows() ? whole.split() : List.of();
        }

        @Override
        public @Nullable String identity() {
            return whole.identity();
        }

        @Override
        public @Nullable String label() {
            return whole.label();
        }
    }
}
