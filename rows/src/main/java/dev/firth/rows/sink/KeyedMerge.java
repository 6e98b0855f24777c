package dev.firth.rows.sink;

import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Values;
import dev.firth.rows.spool.Batcher;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.KeySieve;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Workers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * The actions by key for a table that is a list of files: it finds the positions to delete and the rows to write. The
 * load's rows and those of the table that may match them meet in {@link Groups}, so the table is read once and memory
 * does not grow with either side.
 */
public final class KeyedMerge implements AutoCloseable {

    private final LoadPlan plan;
    private final List<Column> columns;
    private final List<Column> kept;
    private final List<Integer> key;
    private final List<Integer> all;
    private final Groups groups = new Groups();
    private final KeySieve sieve = new KeySieve();

    private final LongAdder inserted = new LongAdder();
    private final LongAdder updated = new LongAdder();
    private final LongAdder deleted = new LongAdder();

    /** A data file of the table. */
    public interface Target extends Loser {
        /** Its batches have an {@link Origin} that numbers the rows of the file, and hide the deleted ones. */
        Part rows(List<Column> wanted);
    }

    /** Is told which of a file's rows go. */
    public interface Loser {
        /** Called from any thread, once for each position, which counts from 0. */
        void delete(long position);

        /** In place of {@link #delete}, for a row that is written again with other values. */
        default void update(long position) {
            delete(position);
        }
    }

    /** @param kept the table's columns that the load does not have, and that an updated row keeps */
    public KeyedMerge(LoadPlan plan, List<Column> kept) {
        this.plan = plan;
        this.columns = SinkColumn.columns(plan.columns());
        this.kept = List.copyOf(kept);
        this.all = IntStream.range(0, columns.size()).boxed().toList();
        this.key = plan.actions().contains(Action.REMOVE) ? all : plan.key();
    }

    /** For any action but {@link Action#APPEND}. */
    public BatchWriter writer(Action action) {
        return writer(action, (sought, record) -> {
            sieve.add(sought);
            groups.add(sought, record);
        });
    }

    /** The same for records that meet elsewhere, in {@link #joinApart}. */
    public BatchWriter writer(Action action, BiConsumer<byte[], byte[]> out) {
        RowCodec codec = new RowCodec();
        List<Integer> carried = action == Action.DELETE || action == Action.REMOVE ? List.of() : all;
        return batch -> {
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row)) {
                    byte[] sought = codec.encode(batch, row, key);
                    out.accept(sought, codec.add(action.name()).encode(batch, row, carried));
                }
            }
        };
    }

    /**
     * Runs once, after every writer has finished.
     *
     * @param added for rows that are new, with the load's columns
     * @param changed for the new forms of updated rows, with the load's columns and then the kept ones
     */
    public void apply(List<? extends Target> files, Supplier<BatchWriter> added, Supplier<BatchWriter> changed) {
        if (groups.isEmpty()) {
            return;
        }
        Workers.run(
                IntStream.range(0, files.size()).boxed().toList(),
                () -> (file, goOn) -> scan(files.get(file), file, sieve::mayHave, groups::add, goOn));
        join(Workers.count(), files::get, added, changed);
    }

    /** The records of all a file's rows, to meet the load's in {@link #joinApart}. */
    public void scan(Target file, int number, BiConsumer<byte[], byte[]> out, BooleanSupplier goOn) {
        scan(file, number, found -> true, out, goOn);
    }

    /** As {@link #apply}, for all the records of some keys, on one thread. */
    public Merged joinApart(
            Consumer<BiConsumer<byte[], byte[]>> input, Supplier<BatchWriter> added, Supplier<BatchWriter> changed) {
        input.accept(groups::add);
        Map<Integer, Merged.Loss> losses = new HashMap<>();
        join(
                1,
                file -> losses.computeIfAbsent(
                        file, first -> new Merged.Loss(new RoaringBitmap(), new RoaringBitmap())),
                added,
                changed);
        return new Merged(inserted(), losses);
    }

    /** Takes what was joined apart for its own. */
    public void adopt(Merged merged, List<? extends Loser> files) {
        merged.applyTo(files);
        inserted.add(merged.inserted());
        for (Merged.Loss loss : merged.losses().values()) {
            updated.add(loss.updated().getLongCardinality());
            deleted.add(loss.deleted().getLongCardinality());
        }
    }

    public long inserted() {
        return inserted.sum();
    }

    public long updated() {
        return updated.sum();
    }

    public long deleted() {
        return deleted.sum();
    }

    @Override
    public void close() {
        groups.close();
    }

    private void join(
            int threads, IntFunction<Loser> files, Supplier<BatchWriter> added, Supplier<BatchWriter> changed) {
        List<Column> whole = Stream.concat(columns.stream(), kept.stream()).toList();
        Workers.run(threads, groups.shares().iterator(), () -> new Workers.Worker<>() {
            private final BatchWriter addedOut = added.get();
            private final BatchWriter changedOut = changed.get();
            private final Batcher newRows = new Batcher(columns, addedOut::write);
            private final Batcher changedRows = new Batcher(whole, changedOut::write);

            @Override
            public void run(Groups.Share share, BooleanSupplier goOn) {
                share.forEach((sought, records) -> join(sought, records, files, newRows, changedRows));
            }

            @Override
            public void finish() {
                newRows.flush();
                changedRows.flush();
                addedOut.finish();
                changedOut.finish();
            }
        });
    }

    private void scan(
            Target file, int number, Predicate<byte[]> sought, BiConsumer<byte[], byte[]> out, BooleanSupplier goOn) {
        List<Column> wanted = new ArrayList<>(key.stream().map(columns::get).toList());
        if (plan.actions().contains(Action.UPDATE) || plan.actions().contains(Action.UPSERT)) {
            wanted.addAll(kept);
        }
        List<Integer> keyed = IntStream.range(0, key.size()).boxed().toList();
        List<Integer> rest = IntStream.range(key.size(), wanted.size()).boxed().toList();
        RowCodec codec = new RowCodec();
        file.rows(wanted).read(batch -> {
            Origin origin = Objects.requireNonNull(batch.origin());
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row)) {
                    byte[] found = codec.encode(batch, row, keyed);
                    if (sought.test(found)) {
                        out.accept(
                                found,
                                codec.add((long) number)
                                        .add(origin.line(row) - 1)
                                        .encode(batch, row, rest));
                    }
                }
            }
            return goOn.getAsBoolean();
        });
    }

    /** A record of the load starts with its action, and one of the table with its file and position. */
    private void join(
            byte[] sought, List<byte[]> records, IntFunction<Loser> files, Batcher newRows, Batcher changedRows) {
        List<List<@Nullable Object>> given = new ArrayList<>();
        List<List<@Nullable Object>> matches = new ArrayList<>();
        for (byte[] record : records) {
            List<@Nullable Object> values = RowCodec.decode(record);
            (values.get(0) instanceof String ? given : matches).add(values);
        }
        if (given.isEmpty()) {
            return;
        }
        Action action = Action.valueOf(String.valueOf(given.get(0).get(0)));
        List<@Nullable Object> row = given.get(0).subList(1, given.get(0).size());
        if (action == Action.REMOVE) {
            if (matches.size() < given.size()) {
                throw SinkErrors.nothingToRemove(Values.show(columns, RowCodec.decode(sought)));
            }
            matches = matches.subList(0, given.size());
        } else if (matches.isEmpty() && (action == Action.INSERT || action == Action.UPSERT)) {
            newRows.add(row);
            inserted.increment();
        }
        for (List<@Nullable Object> match : action == Action.INSERT ? List.<List<@Nullable Object>>of() : matches) {
            Loser file = files.apply(((Long) Objects.requireNonNull(match.get(0))).intValue());
            long position = (Long) Objects.requireNonNull(match.get(1));
            if (action == Action.UPDATE || action == Action.UPSERT) {
                file.update(position);
                List<@Nullable Object> merged = new ArrayList<>(row);
                merged.addAll(match.subList(2, match.size()));
                changedRows.add(merged);
                updated.increment();
            } else {
                file.delete(position);
                deleted.increment();
            }
        }
    }
}
