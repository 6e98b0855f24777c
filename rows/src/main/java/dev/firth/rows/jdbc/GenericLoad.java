package dev.firth.rows.jdbc;

import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Start;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Shelf;
import java.sql.SQLException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Keeps rows in temporary files until the commit, and only then turns to the database. So a source that fails leaves
 * no DDL behind, the transaction is short, and a source in the same database has been read before anything is locked.
 */
final class GenericLoad implements Load {
    private static final int BATCH_ROWS = 1000;
    private static final int BUFFER_BYTES = 4 << 20;
    private static final byte[] NOTHING = {};
    /** Appended rows come last, so that no other action sees them. */
    private static final List<Action> ORDER =
            List.of(Action.REMOVE, Action.DELETE, Action.UPDATE, Action.UPSERT, Action.INSERT, Action.APPEND);

    private static final Set<String> DML = Set.of("INSERT", "UPDATE", "DELETE", "MERGE", "SELECT", "WITH");

    private final Session session;
    private final GenericPlace place;
    private final LoadPlan plan;
    private final GenericCursors cursors;
    private final GenericCursors.@Nullable Stored expected;
    private final boolean undoesDdl;
    private final Map<Action, Shelf> shelves = new ConcurrentHashMap<>();
    private final List<String> warnings = new ArrayList<>();

    GenericLoad(
            GenericPlace place,
            LoadPlan plan,
            GenericCursors cursors,
            GenericCursors.@Nullable Stored expected,
            boolean undoesDdl) {
        this.session = place.session();
        this.place = place;
        this.plan = plan;
        this.cursors = cursors;
        this.expected = expected;
        this.undoesDdl = undoesDdl;
    }

    @Override
    public BatchWriter writer(Action action) {
        Shelf shelf = shelves.computeIfAbsent(action, any -> new Shelf(BUFFER_BYTES));
        RowCodec codec = new RowCodec();
        return batch -> {
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row)) {
                    for (int i = 0; i < plan.columns().size(); i++) {
                        codec.add(action != Action.DELETE || plan.key().contains(i) ? batch.get(row, i) : null);
                    }
                    shelf.add(NOTHING, codec.take());
                }
            }
        };
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        try {
            return LoadErrors.loading(session, place.name(), () -> run(cursor));
        } catch (RuntimeException e) {
            Session.optionally(() -> session.connection().rollback());
            throw e;
        }
    }

    private Loaded run(@Nullable String cursor) throws SQLException {
        session.connection().setAutoCommit(false);
        Map<String, GenericCursors.Stored> stored = cursors.read();
        List<GenericField> before = place.fields();
        String stream = plan.stream();
        if (stream != null && !Objects.equals(before == null ? null : stored.get(stream), expected)) {
            throw LoadErrors.overtaken(place.name());
        } else if (stream != null) {
            cursors.createIfMissing();
        }
        // Where DDL commits, a script that only changes rows waits until the DDL is done, so that it can be undone.
        boolean plain = Statements.ofLoad(plan, place.syntax()).stream()
                .allMatch(one -> DML.contains(one.words().get(0)));
        boolean scriptWaits = !undoesDdl && plain && (before == null || plan.start() != Start.RECREATE);
        if (!scriptWaits) {
            script(!undoesDdl);
        }
        GenericPlan work = new GenericPlan(place, plan, scriptWaits ? before : place.fields(), undoesDdl);
        boolean swaps = !work.swap().isEmpty();
        if (work.creates() && !swaps && place.exists()) {
            // SQLite deletes the rows of a table that it drops.
            new GenericEffects(place).requireNoCascade();
        }
        boolean forgets = before == null || work.creates();
        if (forgets && !swaps) {
            cursors.forget(stored.values());
        }
        try {
            for (String sql : work.definition()) {
                session.execute(sql);
            }
            if (stream != null && cursor != null) {
                cursors.replace(stream, forgets ? null : expected, cursor);
            }
            if (plan.start() != Start.KEEP && !forgets) {
                cursors.markReplaced(stored, stream);
            }
            if (scriptWaits) {
                script(false);
            }
            Loaded loaded = fill(work);
            end();
            if (swaps) {
                swap(work.swap());
                cursors.forget(stored.values());
                end();
            }
            return loaded;
        } catch (SQLException | RuntimeException e) {
            if (swaps) {
                regardless(() -> {
                    session.connection().rollback();
                    session.execute("DROP TABLE " + work.target().name());
                });
            }
            throw e;
        }
    }

    private void script(boolean commits) throws SQLException {
        if (plan.script() != null) {
            Scripts.run(session, plan.script());
            if (commits) {
                warnings.add(
                        "This database commits at each statement of DDL, so the script was not part of the load's transaction");
            }
        }
    }

    private Loaded fill(GenericPlan work) throws SQLException {
        List<GenericField> fields = work.madeFields();
        GenericEffects effects = new GenericEffects(work.target());
        for (String sql : work.emptying()) {
            effects.requireNoCascade();
            session.execute(sql);
        }
        if (plan.updatesWithoutKey()) {
            effects.requireReplaceable();
        }
        boolean replaces = effects.replacesRows();
        long before = replaces ? effects.countRows() : 0;
        GenericRows rows = new GenericRows(work.target(), fields, plan.key());
        try (GenericKeys keys = new GenericKeys(work.target(), fields, plan.key())) {
            for (Action action : ORDER) {
                Shelf shelf = shelves.get(action);
                boolean adds = action == Action.INSERT || action == Action.UPSERT;
                if (shelf != null) {
                    replay(shelf, fields, adds && work.startsEmpty() ? Action.APPEND : action, rows, keys);
                }
            }
            keys.requireDistinct(rows);
        }
        long lost = replaces ? before + rows.growth() - effects.countRows() : 0;
        if (lost > 0) {
            warnings.add("ON CONFLICT REPLACE in " + place.name() + " deleted rows to make room for others: " + lost);
        }
        return rows.loaded(warnings);
    }

    private void replay(Shelf shelf, List<GenericField> fields, Action action, GenericRows rows, GenericKeys keys) {
        List<List<@Nullable Object>> batch = new ArrayList<>();
        long[] bytes = {0};
        Runnable flush = () -> LoadErrors.loading(session, place.name(), () -> {
            rows.apply(action, batch);
            batch.clear();
            bytes[0] = 0;
            return true;
        });
        shelf.forEach((nothing, encoded) -> {
            List<@Nullable Object> row = checked(RowCodec.decode(encoded), fields);
            batch.add(row);
            if (action.needsKey() && action != Action.DELETE) {
                keys.add(row);
            }
            bytes[0] += encoded.length;
            if (batch.size() == BATCH_ROWS || bytes[0] >= BUFFER_BYTES) {
                flush.run();
            }
        });
        flush.run();
    }

    /** The engine or the script may have made a column tighter than the one for which the rows were checked. */
    private List<@Nullable Object> checked(List<@Nullable Object> row, List<GenericField> fields) {
        for (int i = 0; i < fields.size(); i++) {
            Object value = row.get(i);
            String objection = value == null ? null : fields.get(i).objection(value);
            if (objection != null) {
                throw LoadErrors.misfit(place.name(), fields.get(i).name(), objection);
            }
        }
        return row;
    }

    /** A connection that still answers has told the truth. */
    private void end() throws SQLException {
        try {
            session.connection().commit();
        } catch (SQLException e) {
            if (Objects.toString(e.getSQLState(), "").matches("08.*|40003")
                    || !Session.optionally(() -> session.connection().rollback())) {
                throw LoadErrors.commitUnknown(place.name(), session.said(e));
            }
            throw e;
        }
    }

    private void swap(List<GenericPlan.Step> steps) throws SQLException {
        Deque<String> undo = new ArrayDeque<>();
        try {
            for (GenericPlan.Step step : steps) {
                session.execute(step.sql());
                if (step.undo() != null) {
                    undo.push(step.undo());
                }
            }
        } catch (SQLException e) {
            for (String sql : undo) {
                if (!regardless(() -> session.execute(sql))) {
                    throw LoadErrors.commitUnknown(
                            place.name(),
                            session.said(e) + ". To bring the old rows back, run " + String.join("; ", undo));
                }
            }
            throw e;
        }
    }

    /** Cleans up also on a thread that has been interrupted. */
    private static boolean regardless(Session.Request request) {
        boolean interrupted = Thread.interrupted();
        boolean done = Session.optionally(request);
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
        return done;
    }

    @Override
    public void close() {
        shelves.values().forEach(Shelf::close);
    }
}
