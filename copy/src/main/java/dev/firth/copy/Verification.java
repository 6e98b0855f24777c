package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.Recipe;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.spool.Workers;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Proves that a sink holds what a copy should have left there. The source is read once more, at its pin. */
final class Verification implements AutoCloseable {
    private final Tables tables;
    private final String address;
    private final Sink sink;
    private final Source source;
    private final Plan plan;
    private final List<Column> columns;
    private final boolean scripted;
    /** Absent where the sink should hold the flows' rows and no others. */
    private final @Nullable Expectation expectation;
    /** In its place on a cluster: a table that only gains rows, at its pin before the load. */
    private final @Nullable Source before;

    /**
     * Made before the load, since it may have to note the rows that the sink has.
     *
     * @param whole whether the flows that {@link #prove} gets are all that the sink should hold
     */
    Verification(Tables tables, String address, Sink sink, Source source, Plan plan, LoadPlan load, boolean whole) {
        this.tables = tables;
        this.address = Tables.writtenAs(sink.format(), address);
        this.sink = sink;
        this.source = source;
        this.plan = plan;
        this.columns =
                load.columns().stream().map(column -> compared(sink, column)).toList();
        boolean alone = whole || plan.startsEmpty;
        this.scripted = !alone && load.script() != null;
        boolean grows = !alone
                && load.onlyAppends()
                && tables.isReachable(sink)
                && sink.format().matches("delta|iceberg");
        this.before = grows && sink.columns() != null ? tables.open(this.address, sink.readBack()) : null;
        this.expectation = alone || before != null ? null : new Expectation(columns, load.key(), scripted);
        if (expectation != null && !scripted && sink.hasRows()) {
            hold(expectation, sink.readBack());
        }
    }

    /** @param replay how executors come to the flows, if they can */
    CompareReport prove(List<Feed.Flow> flows, @Nullable Replay replay, Pin written, List<String> warnings) {
        boolean pinned = written.kind().equals("version") || written.kind().equals("snapshot");
        ReadOptions after = sink.readBack().pinnedAt(pinned ? written.value() : null);
        String expected;
        if (expectation == null) {
            ProvenRows rows = ProvenRows.of(source, plan, flows, before);
            Recipe held = before == null ? null : tables.recipe(before);
            expected = replay == null ? tables.bind(rows) : tables.bind(rows, new ProvenRows.Again(replay, held));
        } else {
            if (scripted) {
                hold(expectation, after);
                warnings.add(
                        "What the script left is not known, so the proof shows only that the copied rows are in the sink");
            }
            Workers.run(flows, () -> (flow, goOn) -> {
                Shaper shaper = new Shaper(plan, null);
                flow.rows().read(batch -> {
                    shaper.shape(
                            flow.action(),
                            batch,
                            (action, converted, given) -> expectation.add(action, widened(converted)));
                    return goOn.getAsBoolean();
                });
            });
            expected = tables.bind(new ProvenRows(source.pin(), columns, expectation.parts()));
        }
        CompareOptions options =
                new CompareOptions().only(columns.stream().map(Column::name).toArray(String[]::new));
        if (!plan.appends) {
            plan.schemas.key.forEach(
                    position -> options.key(columns.get(position).name()));
        }
        CompareReport proof = Comparison.run(tables, Side.of(expected), new Side(address, after), options);
        return proof.rounding(plan.schemas.lanes.stream()
                .filter(this::isRounded)
                .map(lane -> lane.column().name())
                .toList());
    }

    /** The proof reads the source as the copy did, so it cannot see what that reader has cut. */
    private boolean isRounded(Lane lane) {
        return lane.given()
                .anywhere(part -> part.rounding() != null || (part.kind() == Kind.VARIANT && source.roundedVariants()));
    }

    @Override
    public void close() {
        if (expectation != null) {
            expectation.close();
        }
        if (before != null) {
            before.close();
        }
    }

    /** Text has no types, so the numbers of earlier loads may have more digits than those of this one. */
    private static Column compared(Sink sink, SinkColumn column) {
        Kind kind = column.type().kind();
        return sink.format().matches("csv|json") && (kind == Kind.INTEGER || kind == Kind.DECIMAL)
                ? new Column(column.name(), ColumnType.NUMBER)
                : column.column();
    }

    private Batch widened(Batch batch) {
        List<Vector> vectors = new ArrayList<>(batch.vectors());
        for (int i = 0; i < columns.size(); i++) {
            ColumnType written = plan.schemas.lanes.get(i).column().type();
            if (!written.equals(columns.get(i).type())) {
                vectors.set(
                        i, ProvenRows.convert(vectors.get(i), batch, ProvenRows.conversion(written, columns.get(i))));
            }
        }
        return batch.with(vectors);
    }

    private void hold(Expectation rows, ReadOptions options) {
        try (Source held = tables.open(address, options)) {
            Workers.run(
                    ProvenRows.held(held, columns),
                    () -> (part, goOn) -> part.read(batch -> {
                        rows.add(null, batch);
                        return goOn.getAsBoolean();
                    }));
        }
    }
}
