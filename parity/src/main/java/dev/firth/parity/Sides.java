package dev.firth.parity;

import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Function;

/**
 * Two open sources.
 *
 * @param queried whether either is a query, which may give other rows each time whatever its pin
 * @param tables what opened them
 */
record Sides(Source left, Source right, boolean queried, Tables tables) implements AutoCloseable {
    /** Pins both at once, so that little can happen between the two pins. */
    static Sides open(Tables tables, Side left, Side right) {
        Queue<Source> opened = new ConcurrentLinkedQueue<>();
        Function<Side, Source> open = side -> {
            Source source = tables.open(side.address(), side.options());
            opened.add(source);
            return source;
        };
        try {
            Crew.Both<Source> both = new Crew(false, rows -> {}).both(() -> open.apply(left), () -> open.apply(right));
            return new Sides(
                    filled(both.left(), both.right()),
                    filled(both.right(), both.left()),
                    left.options().query() != null || right.options().query() != null,
                    tables);
        } catch (RuntimeException | Error e) {
            opened.forEach(Source::close);
            throw e;
        }
    }

    Source get(boolean onTheLeft) {
        return onTheLeft ? left : right;
    }

    /** Closes the source that is replaced. */
    Sides with(boolean onTheLeft, Source other) {
        get(onTheLeft).close();
        return onTheLeft ? new Sides(other, right, queried, tables) : new Sides(left, other, queried, tables);
    }

    @Override
    public void close() {
        try (left) {
            right.close();
        }
    }

    /** An empty text file names no columns, and lacks rows, not those. */
    private static Source filled(Source source, Source other) {
        boolean blank = source instanceof Source.Untyped
                && source.columns().isEmpty()
                && source.parts(List.of()).stream().noneMatch(Part::hasRows);
        return blank ? new Blank(source, other.columns()) : source;
    }

    private record Blank(Source file, List<Column> columns) implements Source {
        @Override
        public String format() {
            return file.format();
        }

        @Override
        public Pin pin() {
            return file.pin();
        }

        @Override
        public List<Part> parts(List<Column> wanted) {
            return List.of();
        }

        @Override
        public List<String> warnings() {
            return file.warnings();
        }

        @Override
        public void close() {
            file.close();
        }
    }
}
