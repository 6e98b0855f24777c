package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.copy.convert.Conversion;
import dev.firth.copy.convert.VectorConversion;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.CompareReport;
import dev.firth.parity.Comparison;
import dev.firth.parity.Side;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.spool.Workers;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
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
        this.expectation = alone ? null : new Expectation(columns, load.key(), scripted);
        if (expectation != null && !scripted && sink.hasRows()) {
            hold(expectation, sink.readBack());
        }
    }

    CompareReport prove(List<Feed.Flow> flows, Pin written, List<String> warnings) {
        boolean pinned = written.kind().equals("version") || written.kind().equals("snapshot");
        ReadOptions after = sink.readBack().pinnedAt(pinned ? written.value() : null);
        Rows expected;
        if (expectation == null) {
            expected = alone(flows);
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
            expected = new Rows(source, columns, expectation.parts());
        }
        CompareOptions options =
                new CompareOptions().only(columns.stream().map(Column::name).toArray(String[]::new));
        if (!plan.appends) {
            plan.schemas.key.forEach(
                    position -> options.key(columns.get(position).name()));
        }
        return Comparison.run(tables, Side.of(tables.bind(expected)), new Side(address, after), options);
    }

    @Override
    public void close() {
        if (expectation != null) {
            expectation.close();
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
                vectors.set(i, convert(vectors.get(i), batch, conversion(written, columns.get(i))));
            }
        }
        return batch.with(vectors);
    }

    private static Conversion conversion(ColumnType from, Column to) {
        return new Conversion(to.name(), from, to.type(), new Conversion.Terms(true, true, ZoneOffset.UTC, true));
    }

    private static Vector convert(Vector values, Batch batch, Conversion conversion) {
        return new VectorConversion(conversion, null, false).apply(values, batch, (row, reason) -> {
            throw CopyErrors.usage("A value that the sink already holds " + reason, "Copy without --verify");
        });
    }

    /** Where a value only changes its width, the source's own is compared, so that the proof also judges conversions. */
    private Rows alone(List<Feed.Flow> flows) {
        List<Lane> lanes = plan.schemas.lanes;
        List<Column> compared = lanes.stream()
                .map(lane -> new Column(
                        lane.column().name(),
                        lane.keepsKind() ? lane.given() : lane.column().type()))
                .toList();
        return new Rows(
                source,
                compared,
                flows.stream().<Part>map(flow -> new Shaped(plan, flow)).toList());
    }

    private void hold(Expectation rows, ReadOptions options) {
        try (Source held = tables.open(address, options)) {
            Map<String, Column> known = ColumnNames.index(held.columns());
            List<Column> wanted = new ArrayList<>();
            List<Integer> positions = new ArrayList<>();
            List<Conversion> conversions = new ArrayList<>();
            for (Column column : columns) {
                Column own = known.containsKey(column.name()) && held.takesAnyType(column.name())
                        ? column
                        : known.get(column.name());
                positions.add(own == null ? -1 : wanted.size());
                if (own != null) {
                    wanted.add(own);
                }
                conversions.add(conversion(own == null ? ColumnType.NULL : own.type(), column));
            }
            Workers.run(
                    held.parts(wanted),
                    () -> (part, goOn) -> part.read(batch -> {
                        List<Vector> vectors = new ArrayList<>();
                        for (int i = 0; i < columns.size(); i++) {
                            Vector stored = positions.get(i) < 0
                                    ? new Vector.Constant(null)
                                    : batch.vectors().get(positions.get(i));
                            vectors.add(convert(stored, batch, conversions.get(i)));
                        }
                        rows.add(null, batch.with(vectors));
                        return goOn.getAsBoolean();
                    }));
        }
    }

    /** The rows of a flow that an empty sink would keep. */
    private record Shaped(Plan plan, Feed.Flow flow) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            Shaper shaper = new Shaper(plan, null);
            boolean[] wanted = {true};
            flow.rows().read(batch -> {
                shaper.shape(flow.action(), batch, (action, converted, given) -> {
                    if (action == Action.APPEND || action == Action.INSERT || action == Action.UPSERT) {
                        List<Vector> vectors = new ArrayList<>();
                        for (int i = 0; i < given.size(); i++) {
                            vectors.add((plan.schemas.lanes.get(i).keepsKind() ? given : converted.vectors()).get(i));
                        }
                        wanted[0] = wanted[0] && consumer.test(converted.with(vectors));
                    }
                });
                return wanted[0];
            });
        }

        @Override
        public List<Part> split() {
            return flow.rows().split().stream()
                    .<Part>map(piece -> new Shaped(plan, new Feed.Flow(flow.action(), piece)))
                    .toList();
        }
    }

    /** Parts as a source. Closing it leaves the copy's source open. */
    private record Rows(Source source, List<Column> columns, List<Part> all) implements Source {
        @Override
        public String format() {
            return "copy";
        }

        @Override
        public Pin pin() {
            return source.pin();
        }

        @Override
        public List<Part> parts(List<Column> wanted) {
            List<String> names = columns.stream().map(Column::name).toList();
            List<Integer> positions =
                    wanted.stream().map(column -> names.indexOf(column.name())).toList();
            return all.stream().<Part>map(part -> new Chosen(part, positions)).toList();
        }
    }

    private record Chosen(Part part, List<Integer> positions) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            part.read(batch -> consumer.test(
                    batch.with(positions.stream().map(batch.vectors()::get).toList())));
        }

        @Override
        public List<Part> split() {
            return part.split().stream()
                    .<Part>map(piece -> new Chosen(piece, positions))
                    .toList();
        }
    }
}
