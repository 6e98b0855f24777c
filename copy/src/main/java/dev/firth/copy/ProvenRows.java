package dev.firth.copy;

import dev.firth.copy.change.Feed;
import dev.firth.copy.convert.Conversion;
import dev.firth.copy.convert.VectorConversion;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnNames;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.Vector;
import dev.firth.rows.cluster.Attempt;
import dev.firth.rows.cluster.Recipe;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.Location;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The rows that a proof holds a sink against, as a source. Closing it leaves the copy's source open. */
record ProvenRows(Pin pin, List<Column> columns, List<Part> all) implements Source {
    /** How an executor gets what {@link #of} gave the driver. */
    record Again(Replay replay, @Nullable Recipe before) implements Recipe {
        @Override
        public Location location() {
            return replay.location();
        }

        @Override
        public Source open(Attempt attempt) {
            Flows flows = replay.open(attempt);
            Source held = before == null ? null : attempt.once(before, () -> before.open(attempt));
            return of(flows.source(), flows.plan(), flows.all(), held);
        }
    }

    /**
     * The flows' rows, and those of the table that they were appended to. With no such table, where a value only changes
     * its width, the source's own is compared, so that the proof also judges conversions.
     */
    static ProvenRows of(Source source, Plan plan, List<Feed.Flow> flows, @Nullable Source before) {
        boolean own = before == null;
        List<Column> columns = own
                ? plan.schemas.lanes.stream()
                        .map(lane -> new Column(
                                lane.column().name(),
                                lane.keepsKind() ? lane.given() : lane.column().type()))
                        .toList()
                : SinkColumn.columns(plan.schemas.columns());
        List<Part> parts = new ArrayList<>(before == null ? List.of() : held(before, columns));
        flows.forEach(flow -> parts.add(new Shaped(plan, flow, own)));
        return new ProvenRows(source.pin(), columns, parts);
    }

    /** The rows that a sink has, in these columns. */
    static List<Part> held(Source held, List<Column> columns) {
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
        UnaryOperator<Batch> converting = batch -> {
            List<Vector> vectors = new ArrayList<>();
            for (int i = 0; i < columns.size(); i++) {
                Vector stored = positions.get(i) < 0
                        ? new Vector.Constant(null)
                        : batch.vectors().get(positions.get(i));
                vectors.add(convert(stored, batch, conversions.get(i)));
            }
            return batch.with(vectors);
        };
        return held.parts(wanted).stream()
                .<Part>map(part -> new Mapped(part, converting))
                .toList();
    }

    static Conversion conversion(ColumnType from, Column to) {
        return new Conversion(to.name(), from, to.type(), new Conversion.Terms(true, true, ZoneOffset.UTC, true));
    }

    static Vector convert(Vector values, Batch batch, Conversion conversion) {
        return new VectorConversion(conversion, null, false).apply(values, batch, (row, reason) -> {
            throw CopyErrors.usage("A value that the sink already holds " + reason, "Copy without --verify");
        });
    }

    @Override
    public String format() {
        return "copy";
    }

    @Override
    public List<Part> parts(List<Column> wanted) {
        List<String> names = columns.stream().map(Column::name).toList();
        List<Integer> positions =
                wanted.stream().map(column -> names.indexOf(column.name())).toList();
        UnaryOperator<Batch> choosing =
                batch -> batch.with(positions.stream().map(batch.vectors()::get).toList());
        return all.stream().<Part>map(part -> new Mapped(part, choosing)).toList();
    }

    /**
     * The rows of a flow that an empty sink would keep.
     *
     * @param own whether a value that keeps its kind comes as the source has it
     */
    private record Shaped(Plan plan, Feed.Flow flow, boolean own) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            Shaper shaper = new Shaper(plan, null);
            boolean[] wanted = {true};
            flow.read(batch -> {
                shaper.shape(flow.action(), batch, (action, converted, given) -> {
                    if (action == Action.APPEND || action == Action.INSERT || action == Action.UPSERT) {
                        List<Vector> vectors = new ArrayList<>();
                        for (int i = 0; i < given.size(); i++) {
                            vectors.add((own && plan.schemas.lanes.get(i).keepsKind() ? given : converted.vectors())
                                    .get(i));
                        }
                        wanted[0] = wanted[0] && consumer.test(converted.with(vectors));
                    }
                });
                return wanted[0];
            });
        }

        @Override
        public @Nullable String label() {
            return flow.label();
        }

        @Override
        public List<Part> split() {
            return flow.split().stream()
                    .<Part>map(piece -> new Shaped(plan, (Feed.Flow) piece, own))
                    .toList();
        }
    }

    private record Mapped(Part part, UnaryOperator<Batch> change) implements Part {
        @Override
        public void read(Predicate<Batch> consumer) {
            part.read(batch -> consumer.test(change.apply(batch)));
        }

        @Override
        public @Nullable String label() {
            return part.label();
        }

        @Override
        public List<Part> split() {
            return part.split().stream()
                    .<Part>map(piece -> new Mapped(piece, change))
                    .toList();
        }
    }
}
