package dev.firth.copy;

import dev.firth.formats.Json;
import dev.firth.rows.BadRow;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.Origin;
import dev.firth.rows.Values;
import dev.firth.rows.address.Place;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.rows.spool.Batcher;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Shelf;
import dev.firth.rows.text.TextFiles;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.longlong.Roaring64Bitmap;

/** Stops a copy at a bad row, or counts such rows and keeps them in a file. Safe for many threads. */
final class Rejects implements Shaper.Faults, AutoCloseable {
    private static final List<Column> COLUMNS = List.of(
            new Column("file", ColumnType.STRING),
            new Column("line", ColumnType.LONG),
            new Column("column", ColumnType.STRING),
            new Column("value", ColumnType.STRING),
            new Column("reason", ColumnType.STRING),
            new Column("row", ColumnType.STRING));

    private final boolean tolerant;
    private final long most;
    private final @Nullable Sink sink;
    private final Start start;
    private final Shelf rows = new Shelf(1 << 20);
    /** A file may be read more than once. */
    private final Map<Stretch, Roaring64Bitmap> unread = new HashMap<>();

    private long unreadCount;
    private boolean sealed;

    /** A value that its column cannot hold. */
    record Fault(Lane lane, @Nullable Object value, String reason) {}

    /** The later rows of one line, which go by their turns, or with 0 the first rows of all lines, which go by those. */
    private record Stretch(@Nullable Location file, long line) {}

    /** @param skips whether the sink's own settings ask to go on after a bad row */
    Rejects(Tables tables, String source, String target, CopyOptions options, boolean skips) {
        this.tolerant = skips || options.rejects != null || options.mostRejects != Long.MAX_VALUE;
        this.most = options.mostRejects;
        // The rows that an earlier incremental run set aside will not be read again.
        this.start = options.increment == null ? Start.RECREATE : Start.KEEP;
        this.sink = options.rejects == null ? null : open(tables, options.rejects, source, target);
    }

    /** For a source's {@link ReadOptions}. */
    @Nullable
    Consumer<BadRow> forSource() {
        return tolerant ? this::addUnread : null;
    }

    boolean isTolerant() {
        return tolerant;
    }

    @Override
    public void add(Fault fault, List<Column> columns, Batch batch, int row) {
        keep(tolerated(tolerant, fault, columns, batch, row));
    }

    void adopt(SetAside.Rows bad) {
        bad.unread().forEach(this::addUnread);
        bad.unfit().forEach(this::keep);
    }

    /** The row to set aside. Where none may be, it stops the copy. */
    static BadRow tolerated(boolean tolerant, Fault fault, List<Column> columns, Batch batch, int row) {
        Origin origin = batch.origin();
        List<@Nullable Object> values = new ArrayList<>();
        batch.vectors().forEach(vector -> values.add(vector.get(row)));
        Object json = JsonValues.of(fault.lane.given(), fault.value);
        BadRow bad = new BadRow(
                origin == null ? null : origin.file(),
                origin == null ? 0 : origin.line(row),
                0,
                fault.lane.read() < 0
                        ? fault.lane.column().name()
                        : fault.lane.supply().text(),
                json == null ? null : json instanceof String text ? text : Json.write(json),
                fault.reason,
                Values.show(columns, values));
        if (!tolerant) {
            throw CopyErrors.badRow(bad, CopyErrors.where(origin, row));
        }
        return bad;
    }

    synchronized long count() {
        return rows.count();
    }

    /** Those that never got into a batch. */
    synchronized long unreadCount() {
        return unreadCount;
    }

    /** Writes the file, once. It goes before the copy's commit, so that no row is in neither. */
    synchronized void publish() {
        boolean idle = sealed || (start == Start.KEEP && rows.count() == 0);
        sealed = true;
        if (sink == null || idle) {
            return;
        }
        try (Load load = sink.begin(
                LoadPlan.appending(start, COLUMNS.stream().map(sink::define).toList()))) {
            BatchWriter writer = load.writer(Action.APPEND);
            Batcher batcher = new Batcher(COLUMNS, writer::write);
            rows.forEach((none, row) -> batcher.add(RowCodec.decode(row)));
            batcher.flush();
            writer.finish();
            load.commit(null);
        }
    }

    @Override
    public void close() {
        rows.close();
        if (sink != null) {
            sink.close();
        }
    }

    private synchronized void addUnread(BadRow bad) {
        boolean leads = bad.turn() == 0;
        Roaring64Bitmap known =
                unread.computeIfAbsent(new Stretch(bad.file(), leads ? 0 : bad.line()), first -> new Roaring64Bitmap());
        long number = leads ? bad.line() : bad.turn();
        if (!sealed && !known.contains(number)) {
            known.addLong(number);
            unreadCount++;
            keep(bad);
        }
    }

    private synchronized void keep(BadRow bad) {
        RowCodec codec = new RowCodec()
                .add(bad.file() == null ? null : bad.file().toString())
                .add(bad.line() == 0 ? null : (Object) bad.line())
                .add(bad.column())
                .add(bad.value())
                .add(bad.reason())
                .add(bad.row());
        rows.add(new byte[0], codec.take());
        if (rows.count() > most) {
            if (start != Start.KEEP) {
                publish();
            }
            throw CopyErrors.tooManyRejects(most, bad);
        }
    }

    private static Sink open(Tables tables, String address, String source, String target) {
        Place place = tables.place(address);
        String format = place == null
                ? null
                : place.location().name().endsWith(".parquet")
                        ? "parquet"
                        : TextFiles.formatOf(place.location().name());
        if (place == null || format == null) {
            throw CopyErrors.usage("--rejects needs a file", "End its name in .csv, .jsonl or .parquet");
        } else if (tables.covers(source, place.location()) || tables.covers(target, place.location())) {
            throw CopyErrors.usage(
                    "The file for rejected rows would be a part of the source or the sink", "Put it in another folder");
        }
        Sink sink = tables.sink(
                address,
                new WriteOptions(
                        format, format.equals("csv") ? Map.of("formulas", "escape") : Map.of(), List.of(), false, 0));
        List<SinkColumn> existing = sink.columns();
        if (existing != null
                && !ColumnNames.index(COLUMNS)
                        .keySet()
                        .containsAll(existing.stream().map(SinkColumn::name).toList())) {
            sink.close();
            throw CopyErrors.usage(
                    place.location() + " holds other rows than rejected ones", "Give --rejects another file");
        }
        return sink;
    }
}
