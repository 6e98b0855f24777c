package dev.firth.copy.change;

import dev.firth.formats.Json;
import dev.firth.rows.Batch;
import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Source;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.filter.ValueOrder;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.RowCodec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/**
 * Finds the rows whose watermark is at least the highest that the last run read. Those that tie with it, and those
 * that have none, are told from the ones already copied by the digests in the cursor.
 */
final class ByWatermark implements Method {
    private static final String HIGH = "high";
    private static final String TIES = "ties";
    private static final String UNPLACED = "unplaced";
    private static final String DIGESTED = "digested";

    private final Layout layout;
    private final int most;
    private final Cursor cursor;
    private final @Nullable Object last;
    private final Column column;
    private final List<Column> read;
    private final int position;
    private final RowDigest digest;
    /** By the columns of the last run. */
    private final RowDigest asBefore;

    private final Map<?, ?> digested;
    private final Digests lastTies;
    private final Digests lastUnplaced;

    /** How much of what the cursor stands for is taken again, by key, since it cannot be told from what is new. */
    private enum Again {
        NOTHING,
        TIES,
        EVERYTHING
    }

    ByWatermark(Layout layout, String name, int most) {
        this.layout = layout;
        this.most = most;
        Column found = Watermark.find(layout.source(), name);
        cursor = new Cursor(layout, "watermark", found.name());
        Map<?, ?> state = cursor.state();
        last = Watermark.parse(state.get(HIGH));
        column = Watermark.typed(found, layout, last);
        read = new ArrayList<>(layout.stored());
        if (!read.contains(column)) {
            read.add(column);
        }
        position = read.indexOf(column);
        digest = new RowDigest(
                layout.source(), layout.stored().stream().map(Column::name).toList(), read);
        digested = cursor.isFirst() ? digest.families() : Cursor.field(state, DIGESTED, Map.class);
        asBefore = new RowDigest(
                layout.source(), digested.keySet().stream().map(String::valueOf).toList(), read);
        lastTies = cursor.isFirst() ? new Digests(most) : Digests.parse(state, TIES);
        lastUnplaced = cursor.isFirst() ? new Digests(most) : Digests.parse(state, UNPLACED);
    }

    @Override
    public String describe() {
        if (cursor.isFirst()) {
            return (cursor.skips() ? "Skip the first load" : "Load every row") + ", and note the highest "
                    + column.name();
        }
        return "Copy the rows that no earlier run has"
                + (last == null ? "" : ", from " + column.name() + " = " + Watermark.spell(last) + " on");
    }

    @Override
    public void find(Findings findings) {
        if (cursor.isFirst() && column.type().equals(ColumnType.STRING)) {
            findings.warn(
                    "The watermark " + column.name() + " is text and is ordered by its bytes, so 10 comes before 9");
        }
        if (cursor.hasMoved() && last != null) {
            findings.warn("The source's address, or where its connection leads, has changed since the last run."
                    + " If it has other data there, its rows with " + column.name() + " below " + Watermark.spell(last)
                    + " are never copied, which --verify alone does not notice. Check with firth compare,"
                    + " or copy everything again with --incremental --mode overwrite --verify");
        }
        if (cursor.skips()) {
            Edge edge = new Edge(highest(), most);
            Scan.run(List.copyOf(parts(edge, edge.high())), (part, batch, codec) -> {});
            conclude(findings, edge, false);
        } else if (cursor.isFirst() && !layout.matches()) {
            Edge edge = new Edge(null, most);
            List<Edge.Watched> parts = parts(edge, null);
            parts.forEach(part -> findings.stream(Action.APPEND, Stamp.NEW, part));
            findings.conclude(true, () -> {
                if (!parts.stream().allMatch(Edge.Watched::wasRead)) {
                    throw new IllegalStateException("The cursor is asked for before all rows were read");
                }
                return next(findings, edge);
            });
        } else {
            Again again = take(findings, Again.NOTHING);
            while (again != Again.NOTHING) {
                again = take(findings, again);
            }
        }
    }

    /** Reads the new rows into the feed, or else says what has to be taken again. */
    private Again take(Findings findings, Again again) {
        Edge edge = new Edge(last, most);
        Known ties = new Known(lastTies, again != Again.NOTHING);
        Known unplaced = new Known(lastUnplaced, again == Again.EVERYTHING);
        // An older row of a key must not win over a newer one below the edge.
        Object from = again == Again.EVERYTHING ? null : last;
        try (Newest newest = new Newest(layout, findings)) {
            Scan.run(List.copyOf(parts(edge, from)), (part, batch, codec) -> {
                Batch fresh = batch.hiding(old(batch, from, ties, unplaced));
                if (layout.matches()) {
                    newest.add(fresh, row -> batch.get(row, position), codec);
                } else {
                    append(fresh, codec, findings);
                }
            });
            Known unsure = unplaced.isUnsure(findings) ? unplaced : ties.isUnsure(findings) ? ties : null;
            if (unsure != null && !layout.matches()) {
                throw FeedErrors.edgeUnknown(
                        column.name(), unsure == ties ? last : null, asBefore.repeats(digested), most);
            } else if (unsure != null) {
                return unsure == ties ? Again.TIES : Again.EVERYTHING;
            }
            boolean superseded = newest.settle(key -> FeedErrors.tiedKey(key, column.name()));
            if (last != null && lastTies.count() > 0 && edge.ties().count() == 0) {
                findings.warn("No row has " + column.name() + " at or above " + Watermark.spell(last)
                        + " any more. If the source was filled anew, its rows are not being copied. "
                        + Changing.LOAD_ANEW);
            }
            conclude(findings, edge, cursor.isFirst() && !superseded);
            return Again.NOTHING;
        }
    }

    private boolean[] old(Batch batch, @Nullable Object from, Known ties, Known unplaced) {
        boolean[] hidden = new boolean[batch.size()];
        for (int row = 0; row < hidden.length; row++) {
            Object value = batch.shows(row) ? batch.get(row, position) : null;
            if (value == null || !Watermark.places(value)) {
                hidden[row] = !batch.shows(row) || unplaced.has(batch, row);
            } else if (from != null) {
                int order = ValueOrder.compare(value, from);
                hidden[row] = order < 0 || (order == 0 && ties.has(batch, row));
            }
        }
        return hidden;
    }

    private void append(Batch batch, RowCodec codec, Findings findings) {
        int file = findings.places.number(batch.origin());
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                findings.keep(
                        Action.APPEND,
                        Stamp.NEW,
                        Held.of(0, file, batch, row, codec.encode(batch, row, layout.all())),
                        1);
            }
        }
    }

    private List<Edge.Watched> parts(Edge edge, @Nullable Object from) {
        Condition filter = from == null
                ? layout.request().filter()
                : layout.filteredAnd(new Condition.Or(List.of(
                        Watermark.bound(column, Condition.Operator.GREATER_OR_EQUAL, from),
                        new Condition.IsNull(column))));
        return Filters.pruned(layout.source(), read, filter).stream()
                .map(part -> edge.watch(part, position, digest))
                .toList();
    }

    /** Saves reading whole rows below it. Text is read whole either way. */
    private @Nullable Object highest() {
        Object value = layout.source() instanceof Source.Untyped
                ? null
                : Filters.latest(layout.source(), column, layout.request().filter())
                        .value();
        return Watermark.places(value) ? value : null;
    }

    private void conclude(Findings findings, Edge edge, boolean whole) {
        String next = next(findings, edge);
        findings.conclude(whole, () -> next);
    }

    private @Nullable String next(Findings findings, Edge edge) {
        Digests ties = edge.ties();
        Digests unplaced = edge.unplaced();
        Object high = edge.high();
        boolean stays = last != null && high != null && ValueOrder.compare(high, last) == 0;
        // With no key, a row that was copied stays known when it is gone. By key, a row that comes back must be copied.
        if (!layout.matches() && digest.families().equals(digested)) {
            ties = stays ? ties.union(lastTies, most - unplaced.size()) : ties;
            unplaced = unplaced.union(lastUnplaced, most - ties.size());
        }
        if (ties.size() + unplaced.size() > most) {
            (ties.size() > unplaced.size() ? ties : unplaced).forget();
        }
        if (!layout.matches() && !(ties.isListed() && unplaced.isListed())) {
            findings.warn("More than " + most + " rows have the highest " + column.name()
                    + " or none. If those rows change, the next run can go on only with a key");
        }
        return cursor.next(
                Json.object(
                        HIGH, Watermark.toJson(stays ? last : high),
                        TIES, ties.toJson(),
                        UNPLACED, unplaced.toJson(),
                        DIGESTED, digest.families()),
                false);
    }

    /** Tells the rows that the last run read from new ones. Where it cannot one by one, it tells whether any are new. */
    private final class Known {
        private final Digests stored;
        private final boolean repeatable = asBefore.repeats(digested);
        private final boolean ignored;
        private final Digests.@Nullable Claims claims;
        private final LongAdder count = new LongAdder();
        private final LongAdder sum = new LongAdder();

        Known(Digests stored, boolean ignored) {
            this.stored = stored;
            this.ignored = ignored || stored.count() == 0;
            this.claims = stored.isListed() && repeatable ? stored.claims() : null;
        }

        boolean has(Batch batch, int row) {
            if (ignored) {
                return false;
            } else if (claims != null) {
                return claims.claim(asBefore.of(batch, row));
            }
            count.increment();
            sum.add(asBefore.of(batch, row));
            return true;
        }

        boolean isUnsure(Findings findings) {
            if (ignored || claims != null || count.sum() == 0) {
                return false;
            } else if (count.sum() != stored.count()) {
                return true;
            } else if (repeatable || layout.matches()) {
                return !repeatable || sum.sum() != stored.sum();
            }
            findings.warn("A column was dropped or changed its type, so the rows at the last run's " + column.name()
                    + " could only be counted. They are as many as before, and were taken as copied");
            return false;
        }
    }
}
