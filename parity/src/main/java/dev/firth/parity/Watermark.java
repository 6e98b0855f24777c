package dev.firth.parity;

import dev.firth.formats.Json;
import dev.firth.parity.Crew.Both;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Latest;
import dev.firth.rows.address.Tables;
import dev.firth.rows.filter.Literals;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How far earlier runs have proven two tables equal, so that this one looks only beyond. It moves only on a clean pass. */
final class Watermark {
    private final ObjectStore store;
    private final Location file;
    private final Sides sides;
    private final Partners.@Nullable Pair column;
    private final @Nullable String place;
    private State state;

    /** Loads the state. That of other options or another schema is set aside, and that of other tables refused. */
    Watermark(Tables tables, Location file, Both<Side> given, Sides sides, Setup setup, List<String> warnings) {
        this.store = tables.store();
        this.file = file;
        this.sides = sides;
        this.column = setup.options.watermark == null ? null : column(setup.partners, setup.options.watermark);
        if (column != null && !setup.plan.comparesExactly(column.left().name())) {
            warnings.add("The watermark " + column.left().name() + " is not compared exactly. A row whose value"
                    + " differs between the sides may be above the watermark on one alone, and show as a difference");
        }
        // Files and commits show by themselves that a table is another one. A column's values do not.
        this.place = column == null
                ? null
                : Digests.name(Json.write(List.of(
                        tables.target(given.left().address()),
                        tables.target(given.right().address()))));
        State blank = State.blank(
                tables.identity(given.left().address()),
                tables.identity(given.right().address()),
                settings(given, setup),
                place);
        State stored = State.load(store, file);
        if (stored != null
                && !(stored.left().table().equals(blank.left().table())
                        && stored.right().table().equals(blank.right().table()))) {
            throw ParityErrors.stateUnusable(
                    file,
                    "is that of " + stored.left().table() + " and "
                            + stored.right().table());
        } else if (stored != null && !stored.holdsFor(blank)) {
            warnings.add("The options, a schema or where a connection leads have changed since the last run,"
                    + " so every row was compared");
        }
        this.state = stored != null && stored.holdsFor(blank) ? stored : blank;
    }

    /** What a run was asked to do, and how it goes about it. */
    record Setup(CompareOptions options, Partners partners, Plan plan) {}

    State state() {
        return state;
    }

    /** The proofs of parts, or null where they are of no use, because the filter changes with every run. */
    @Nullable
    State known() {
        return column == null ? state : null;
    }

    /** Whether the histories of both sides show that the last pass still holds. If so, the marks move on. */
    boolean stillHolds() {
        String left = state.left().mark();
        String right = state.right().mark();
        if (!state.passed()
                || left == null
                || right == null
                || !sides.left().isUnchangedSince(left)
                || !sides.right().isUnchangedSince(right)) {
            return false;
        }
        save(
                state.hash(),
                true,
                new Both<>(state.left().proof(), state.right().proof()),
                new Both<>(state.left().parts(), state.right().parts()),
                state.watermark(),
                state.watermarkRows());
        return true;
    }

    /** Rows at the watermark itself are compared again, since more may have arrived with that value. */
    Plan narrow(Plan plan) {
        String from = state.watermark();
        return column == null || from == null
                ? plan
                : plan.narrowed(since(column.left(), from), since(column.right(), from));
    }

    /** Stores the result of a run, and returns whether it was a pass that found nothing new. */
    boolean advance(Examination examination, Plan plan, boolean passed) {
        State last = state;
        String watermark = last.watermark();
        long watermarkRows = last.watermarkRows();
        if (passed && column != null) {
            Latest latest = Highest.of(
                    sides.tables(), sides.left(), column.left(), plan.left().filter());
            watermark = latest.value() == null ? watermark : Literals.spell(latest.value());
            watermarkRows = latest.rows();
            if (watermark != null) {
                since(column.left(), watermark);
                since(column.right(), watermark);
            }
        }
        save(
                examination.hashVersion(),
                passed,
                examination.proofs(),
                examination.proofsByPart(),
                watermark,
                watermarkRows);
        return passed && last.passed() && (hasProofsOf(last) || hasOnlyTheTiesOf(last));
    }

    private boolean hasProofsOf(State last) {
        return state.hash().equals(last.hash())
                && Objects.equals(state.watermark(), last.watermark())
                && state.left().proof().equals(last.left().proof())
                && state.right().proof().equals(last.right().proof());
    }

    /**
     * The run that moved the watermark also summed rows below it, so its proofs say nothing here. What is left is to
     * count: as many rows at the watermark as then, and none without a value.
     */
    private boolean hasOnlyTheTiesOf(State last) {
        long ties = last.watermarkRows();
        return last.watermark() != null
                && last.watermark().equals(state.watermark())
                && last.left().proof().rows() > ties
                && state.watermarkRows() == ties
                && state.left().proof().rows() == ties;
    }

    private void save(
            String hash,
            boolean passed,
            Both<Proof> proofs,
            Both<Map<String, Proof>> parts,
            @Nullable String watermark,
            long watermarkRows) {
        state = new State(
                state.settings(),
                place,
                hash,
                passed,
                new State.Memory(state.left().table(), sides.left().mark(), proofs.left(), parts.left()),
                new State.Memory(state.right().table(), sides.right().mark(), proofs.right(), parts.right()),
                watermark,
                watermarkRows);
        state.save(store, file);
    }

    /** A row with no value would otherwise never be compared. */
    private static Condition since(Column column, String from) {
        Object value = Literals.parse(column.type(), from);
        if (value == null) {
            throw ParityErrors.usage(
                    "The watermark " + from + " is no value of " + column.name() + ", which is " + column.type(),
                    "Choose a column that has the same type on both sides, and finite values");
        }
        return new Condition.Or(List.of(
                new Condition.Compare(column, Condition.Operator.GREATER_OR_EQUAL, value),
                new Condition.IsNull(column)));
    }

    private static Partners.Pair column(Partners partners, String name) {
        Partners.Pair pair = partners.requirePair("The watermark", name);
        for (Column side : List.of(pair.left(), pair.right())) {
            switch (side.type().kind()) {
                case INTEGER, DECIMAL, DATE, TIMESTAMP, INSTANT -> {}
                default ->
                    throw ParityErrors.usage(
                            "The watermark " + side.name() + " is " + side.type(),
                            "Choose a timestamp, a date or an exact number that grows as rows arrive");
            }
        }
        return pair;
    }

    private String settings(Both<Side> given, Setup setup) {
        List<@Nullable Object> parts =
                new ArrayList<>(Arrays.asList(setup.plan.left(), setup.plan.right(), setup.plan.tolerances(), column));
        for (Side side : List.of(given.left(), given.right())) {
            Collections.addAll(parts, side.options().query(), side.options().text());
        }
        Collections.addAll(parts, sides.left().definition(), sides.right().definition());
        return Digests.name(Json.write(parts));
    }
}
