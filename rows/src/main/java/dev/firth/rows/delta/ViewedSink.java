package dev.firth.rows.delta;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.LoadShare;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SharedLoad;
import dev.firth.rows.sink.SharedSink;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The Delta side of a tree table that was named as an Iceberg table. After a load, its view catches up. */
public final class ViewedSink implements SharedSink {
    private final SharedSink delta;
    private final LongFunction<Pin> view;

    private ViewedSink(SharedSink delta, LongFunction<Pin> view) {
        this.delta = delta;
        this.view = view;
    }

    /** The function brings the view up to a Delta version, and returns the pin by which the sink's address reads it. */
    public static Sink of(SharedSink delta, LongFunction<Pin> view) {
        return new ViewedSink(delta, view);
    }

    @Override
    public String format() {
        return delta.format();
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return delta.columns();
    }

    @Override
    public boolean hasRows() {
        return delta.hasRows();
    }

    @Override
    public SinkColumn define(Column column) {
        return delta.define(column);
    }

    @Override
    public boolean widens(SinkColumn column, ColumnType wider) {
        return delta.widens(column, wider);
    }

    @Override
    public Set<Action> actions() {
        return delta.actions();
    }

    @Override
    public @Nullable String cursor(String stream) {
        return delta.cursor(stream);
    }

    @Override
    public List<String> cursorWarnings() {
        return delta.cursorWarnings();
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        return Stream.concat(delta.describe(plan).stream(), Stream.of("Bring the table's Iceberg view up to date"))
                .toList();
    }

    @Override
    public SharedLoad begin(LoadPlan plan) {
        return new ViewedLoad(delta.begin(plan), view);
    }

    @Override
    public @Nullable String needsOneWriter() {
        return delta.needsOneWriter();
    }

    @Override
    public Twin twin() {
        return delta.twin();
    }

    @Override
    public LoadShare join(LoadPlan plan, SharedLoad.Terms terms, long memory) {
        return delta.join(plan, terms, memory);
    }

    @Override
    public ReadOptions readBack() {
        return delta.readBack();
    }

    @Override
    public void close() {
        delta.close();
    }

    private record ViewedLoad(SharedLoad delta, LongFunction<Pin> view) implements SharedLoad {
        @Override
        public Terms terms() {
            return delta.terms();
        }

        @Override
        public void adopt(Result result) {
            delta.adopt(result);
        }

        @Override
        public List<TableFile> candidates() {
            return delta.candidates();
        }

        @Override
        public List<TableFile> losers() {
            return delta.losers();
        }

        @Override
        public BatchWriter writer(Action action) {
            return delta.writer(action);
        }

        @Override
        public Loaded commit(@Nullable String cursor) {
            Loaded loaded = delta.commit(cursor);
            List<String> warnings = new ArrayList<>(loaded.warnings());
            Pin pin = Pin.NONE;
            try {
                pin = view.apply(Long.parseLong(loaded.pin().value()));
            } catch (RuntimeException e) {
                // To report the load as failed would have it run again.
                warnings.add("The load is committed as version " + loaded.pin().value()
                        + ", but the table's Iceberg view is still behind: "
                        + FirthException.of(e).getMessage());
            }
            return new Loaded(loaded.inserted(), loaded.updated(), loaded.deleted(), loaded.files(), pin, warnings);
        }

        @Override
        public void close() {
            delta.close();
        }
    }
}
