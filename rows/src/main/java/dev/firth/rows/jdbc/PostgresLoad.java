package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import dev.firth.rows.Batch;
import dev.firth.rows.Connection;
import dev.firth.rows.Pin;
import dev.firth.rows.Vector;
import dev.firth.rows.jdbc.PostgresTable.Field;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.SinkErrors;
import dev.firth.rows.sink.Start;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.postgresql.copy.CopyIn;

/**
 * One transaction with one COPY in it, which all writers feed. While one writer sends, the others encode, and the
 * socket's buffers keep the server busy between two sends.
 */
final class PostgresLoad implements Load {
    private static final byte[] HEADER = "PGCOPY\n\377\r\n\0\0\0\0\0\0\0\0\0".getBytes(ISO_8859_1);
    private static final byte[] TRAILER = {-1, -1};
    /** The driver reads nothing while it sends, so notices from a trigger could fill the socket and stop both sides. */
    private static final String QUIET = "SET LOCAL client_min_messages = error";

    private final Connection connection;
    private final Session session;
    private final List<String> parts;
    private final String name;
    private final LoadPlan plan;
    private final @Nullable String expectedCursor;
    private final boolean[] nulls;
    private final Map<Action, LongAdder> sent = new EnumMap<>(Action.class);
    private final List<String> warnings = new ArrayList<>();
    private @Nullable PostgresReaders readers;
    private @Nullable Started started;

    /**
     * @param before the table before the script, whose cursor counts
     * @param unchecked the columns that are not as the caller saw them, so that their limits have not been applied
     */
    private record Started(
            @Nullable PostgresTable before,
            PostgresTable table,
            PostgresPlan work,
            List<Field> fields,
            Map<Integer, SinkColumn.Limit> unchecked,
            PostgresMerge merge,
            CopyIn copy) {}

    PostgresLoad(Connection connection, List<String> parts, LoadPlan plan, @Nullable String expectedCursor) {
        this.connection = connection;
        this.parts = parts;
        this.name = PostgresDialect.SYNTAX.name(parts);
        this.plan = plan;
        this.expectedCursor = expectedCursor;
        this.nulls = new boolean[plan.columns().size()];
        EnumSet.allOf(Action.class).forEach(action -> sent.put(action, new LongAdder()));
        this.session = Session.openToWrite(connection, new PostgresDialect());
    }

    void start(Session observer, @Nullable PostgresTable opened, PostgresPlan expected) {
        PostgresTable before = session.find(() -> enter(observer, expected));
        started = loading(() -> {
            PostgresTable current = plan.script() == null ? before : PostgresTable.read(session, parts);
            if (current != null && current.lockable() && !expected.startsEmpty()) {
                session.execute("LOCK TABLE " + name + " IN ROW EXCLUSIVE MODE");
                // It may have changed while the lock was waited for.
                PostgresTable locked = PostgresTable.read(session, parts);
                if (!current.equals(locked)) {
                    throw LoadErrors.overtaken(name);
                }
            }
            boolean beingRead = current != null
                    && plan.start() == Start.TRUNCATE
                    && requireNonNull(readers).hold(current);
            PostgresPlan work = new PostgresPlan(name, plan, opened, current, beingRead);
            if (work.deletes()) {
                new PostgresEffects(session, requireNonNull(current), name).requireNoCascade();
            } else if (current != null && plan.updatesWithoutKey()) {
                new PostgresEffects(session, current, name).requireReplaceable();
            }
            for (String sql : work.before()) {
                session.execute(sql);
            }
            return open(before, work, expected);
        });
    }

    /** Begins the transaction and runs the script. Returns the table as it was before. */
    private @Nullable PostgresTable enter(Session observer, PostgresPlan expected) throws SQLException {
        session.connection().setAutoCommit(false);
        session.execute("SET TRANSACTION ISOLATION LEVEL READ COMMITTED; " + QUIET + "; " + PostgresDialect.SETTINGS);
        readers = new PostgresReaders(session);
        readers.watch(observer, name);
        if (expected.startsEmpty() || expected.changesColumns()) {
            session.execute(PostgresCursors.turn(name));
        }
        PostgresTable before = PostgresTable.read(session, parts);
        if (plan.stream() != null) {
            new PostgresCursors(session, parts).require(before, plan.stream(), expectedCursor);
        }
        if (plan.script() != null) {
            Scripts.run(session, plan.script());
            session.execute(QUIET + "; " + PostgresDialect.SETTINGS);
        }
        return before;
    }

    private Started open(@Nullable PostgresTable before, PostgresPlan work, PostgresPlan expected) throws SQLException {
        PostgresTable table = PostgresTable.read(session, parts);
        List<Field> fields = new ArrayList<>();
        Map<Integer, SinkColumn.Limit> unchecked = new TreeMap<>();
        for (SinkColumn column : plan.columns()) {
            Field field = table == null ? null : table.field(column);
            if (field == null || !Fits.holds(field.stored().type(), column.type())) {
                throw LoadErrors.otherType(
                        name,
                        column,
                        field == null ? "missing" : field.stored().type().toString());
            }
            int position = fields.size();
            SinkColumn.Limit limit = field.column().limit();
            if (limit != null
                    && !work.fields().get(position).equals(expected.fields().get(position))) {
                unchecked.put(position, limit);
            }
            fields.add(field);
        }
        PostgresMerge merge = new PostgresMerge(name, fields, plan.key(), nulls);
        if (work.stages()) {
            session.execute(merge.create());
        }
        CopyIn copy =
                cancellable(() -> PostgresDialect.driver(session).getCopyAPI().copyIn(work.copy()));
        session.streaming(true);
        copy.writeToCopy(HEADER, 0, HEADER.length);
        return new Started(before, requireNonNull(table), work, fields, unchecked, merge, copy);
    }

    private <T> T loading(Session.Work<T> work) {
        return LoadErrors.loading(session, name, work);
    }

    private <T> T cancellable(Session.Work<T> work) throws SQLException {
        return Cancelling.during(() -> PostgresDialect.driver(session).cancelQuery(), work);
    }

    @Override
    public BatchWriter writer(Action asked) {
        Started load = requireNonNull(started);
        boolean empty = load.work().startsEmpty();
        if (empty && (asked == Action.UPDATE || asked == Action.DELETE || asked == Action.REMOVE)) {
            return batch -> {
                if (asked == Action.REMOVE && batch.shown() > 0) {
                    throw SinkErrors.nothingToRemove("the table " + name + " starts empty");
                }
            };
        }
        Action action = empty ? Action.APPEND : asked;
        IntPredicate wanted = i -> action != Action.DELETE || plan.key().contains(i);
        PostgresWriter writer = new PostgresWriter(
                load.fields().stream().map(Field::stored).toList(),
                wanted,
                load.work().stages() ? action : null,
                nulls,
                (bytes, length) -> loading(() -> cancellable(() -> {
                    load.copy().writeToCopy(bytes, 0, length);
                    return true;
                })));
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                load.unchecked().forEach((column, limit) -> {
                    if (wanted.test(column)) {
                        check(batch, column, limit);
                    }
                });
                requireNonNull(sent.get(action)).add(batch.shown());
                writer.write(batch);
            }

            @Override
            public void finish() {
                writer.finish();
            }
        };
    }

    private void check(Batch batch, int column, SinkColumn.Limit limit) {
        Vector values = batch.vectors().get(column);
        for (int row = 0; row < batch.size(); row++) {
            String objection = batch.shows(row) && !values.isNull(row) ? limit.objection(values, row) : null;
            if (objection != null) {
                throw LoadErrors.misfit(name, plan.columns().get(column).name(), objection);
            }
        }
    }

    private long sent(Action action) {
        return requireNonNull(sent.get(action)).sum();
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        Started load = requireNonNull(started);
        return loading(() -> {
            long copied = cancellable(() -> {
                load.copy().writeToCopy(TRAILER, 0, TRAILER.length);
                return load.copy().endCopy();
            });
            session.streaming(false);
            Map<Action, Long> done = load.work().stages() ? merge(load) : Map.of(Action.APPEND, copied);
            for (String sql : load.work().after()) {
                session.execute(sql);
            }
            // Deferred constraints are checked now, so that their failure is not mistaken for the commit's.
            session.execute("SET CONSTRAINTS ALL IMMEDIATE");
            if (plan.stream() != null) {
                PostgresCursors cursors = new PostgresCursors(session, parts);
                cursors.lock();
                cursors.require(load.before(), plan.stream(), expectedCursor);
                if (cursor != null) {
                    cursors.write(load.table(), plan.stream(), cursor);
                }
            }
            if (plan.start() != Start.KEEP) {
                new PostgresCursors(session, parts).markReplaced(load.table(), plan.stream());
            }
            long appended = done.getOrDefault(Action.APPEND, 0L);
            long inserted = appended + done.getOrDefault(Action.INSERT, 0L);
            warn(load, appended, inserted);
            PostgresCommit.run(session, connection, name);
            return new Loaded(
                    inserted,
                    done.getOrDefault(Action.UPDATE, 0L),
                    done.getOrDefault(Action.DELETE, 0L) + done.getOrDefault(Action.REMOVE, 0L),
                    0,
                    Pin.NONE,
                    warnings);
        });
    }

    private Map<Action, Long> merge(Started load) throws SQLException {
        Set<Action> actions =
                sent.keySet().stream().filter(action -> sent(action) > 0).collect(Collectors.toSet());
        for (int i = 0; i < load.fields().size(); i++) {
            String sql = load.merge().changedByModifier(i);
            String changed = sql == null ? "" : session.text(sql);
            if (!changed.isEmpty()) {
                Field field = load.fields().get(i);
                throw LoadErrors.misfit(
                        name, field.name(), "would be changed by its type, " + field.declared() + ": " + changed);
            }
        }
        if (actions.stream().anyMatch(action -> action != Action.APPEND)) {
            session.execute("ANALYZE " + PostgresMerge.STAGE);
            String sql = load.merge().repeatedKey();
            String repeated = sql == null ? "" : session.text(sql);
            if (!repeated.isEmpty()) {
                throw LoadErrors.sameKey(name, repeated);
            }
            // With no unique index, two loads at once could both add a key.
            session.execute(PostgresCursors.turn(name));
            if (plan.stream() != null) {
                new PostgresCursors(session, parts).require(load.before(), plan.stream(), expectedCursor);
            }
        }
        Map<Action, Long> done = new EnumMap<>(Action.class);
        for (PostgresPlan.Step step : load.work().steps(load.merge(), actions)) {
            long count = step.sql().startsWith("SELECT")
                    ? Long.parseLong(session.text(step.sql()))
                    : session.update(step.sql());
            if (step.action() == Action.REMOVE && count != sent(Action.REMOVE)) {
                throw SinkErrors.nothingToRemove(
                        name + " has only " + count + " of the " + sent(Action.REMOVE) + " rows");
            }
            done.put(step.action(), count);
            if (step.action() == Action.INSERT && new PostgresEffects(session, load.table(), name).mayDivert()) {
                String missing = session.text(load.merge().countMissing());
                if (!missing.equals("0")) {
                    warnings.add(name + " lacks " + missing + " of the keys that it was given."
                            + " A trigger or a rule diverted or changed their rows");
                }
            }
        }
        return done;
    }

    private void warn(Started load, long appended, long inserted) {
        if (appended != sent(Action.APPEND)) {
            warnings.add(name + " took " + appended + " of " + sent(Action.APPEND)
                    + " rows. A trigger or a rule diverted the others");
        }
        if (load.table().secured()) {
            warnings.add(
                    "Row-level security applies to " + name + ", so the load saw only the rows that this user may see");
        }
        for (Field field : load.fields()) {
            if (field.counted() && inserted > 0) {
                warnings.add(
                        "The column " + field.name() + " of " + name + " took the source's values, and its sequence"
                                + " has not moved. Call setval before rows are inserted without it");
            }
        }
    }

    @Override
    public void close() {
        if (readers != null) {
            readers.stop();
        }
        session.close();
    }
}
