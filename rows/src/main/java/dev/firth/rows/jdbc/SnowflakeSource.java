package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Batch;
import dev.firth.rows.Changing;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A table or a query of Snowflake. Its rows come as a result set, unless a copy asks for them to be staged. */
public final class SnowflakeSource extends SqlSource implements Changing {
    private static final Pattern ORDERED = Pattern.compile("(?i)\\bORDER\\s+BY\\b");

    private final Session session;
    private final SnowflakeDialect dialect;
    private final SnowflakeChanges changes;
    private final List<String> schema;
    private final CopyOnWriteArrayList<String> notes = new CopyOnWriteArrayList<>();
    private volatile @Nullable SnowflakeStaging staging;
    private volatile boolean insists;
    private volatile boolean refused;

    /** {@code schema} takes temporary stages, and is empty if there is none. */
    SnowflakeSource(
            Session session,
            SnowflakeDialect dialect,
            Relation relation,
            SnowflakeChanges changes,
            List<String> schema) {
        super("snowflake", session, dialect, relation);
        this.session = session;
        this.dialect = dialect;
        this.changes = changes;
        this.schema = schema;
    }

    /** Why the rows cannot go through files, or null if they can. */
    public @Nullable String obstacle() {
        if (schema.isEmpty()) {
            return "the connection has no database and schema for a stage";
        }
        String rows = requireNonNull(rows(null));
        return rows.startsWith("(") && ORDERED.matcher(rows).find()
                ? "the query has an order, which files would not keep"
                : null;
    }

    /** Why Snowflake cannot reach a folder, or null if it can. */
    public @Nullable String obstacle(SnowflakeOptions options, SnowflakeFolder folder) {
        return new SnowflakeReach.Finder(session, schema, options).obstacle(folder);
    }

    /**
     * From now on, rows are read through a stage.
     *
     * @param folder the user's place for the files
     * @return the statements that reading these columns takes
     */
    public List<String> stage(
            SnowflakeOptions options,
            @Nullable SnowflakeFolder folder,
            List<Column> wanted,
            @Nullable Condition filter) {
        SnowflakeOptions staged = options.keeping(name -> name.equals("MAX_FILE_SIZE"), name -> false, notes);
        SnowflakeReach reach = new SnowflakeReach.Finder(session, schema, options).staging(folder);
        insists = options.route() != null || reach.definition() == null || reach.folder() != null;
        staging = new SnowflakeStaging(SnowflakeRunner.on(session), dialect, reach, staged);
        if (wanted.isEmpty()) {
            return List.of();
        }
        SnowflakeRunner runner = SnowflakeRunner.dry();
        try (SnowflakeStaging rehearsal = new SnowflakeStaging(runner, dialect, reach, staged)) {
            rehearsal.parts(this, wanted, requireNonNull(Objects.requireNonNullElse(rows(filter), rows(null))));
        }
        return runner.noted();
    }

    /** Takes an unloaded file, which is deleted afterwards. */
    public interface Taker {
        void take(ObjectStore store, Location file, long rows);
    }

    /** The statements of {@link #unload}. */
    public List<String> describe(SnowflakeUnload unload, SnowflakeOptions options, SnowflakeFolder folder) {
        SnowflakeRunner runner = SnowflakeRunner.dry();
        unload(runner, unload, options, folder, (store, file, rows) -> {});
        return runner.noted();
    }

    /** Has Snowflake write files to a hidden folder below one that it can reach. */
    public void unload(SnowflakeUnload unload, SnowflakeOptions options, SnowflakeFolder folder, Taker taker) {
        unload(SnowflakeRunner.on(session), unload, options, folder, taker);
    }

    private void unload(
            SnowflakeRunner runner,
            SnowflakeUnload unload,
            SnowflakeOptions options,
            SnowflakeFolder folder,
            Taker taker) {
        SnowflakeReach reach = requireNonNull(new SnowflakeReach.Finder(session, schema, options).external(folder));
        try (SnowflakeStage stage = SnowflakeStage.open(runner, reach)) {
            for (SnowflakeUnload.File file : unload.run(runner, stage, "", options)) {
                stage.read(file.name(), (store, place) -> taker.take(store, place, file.rows()));
            }
            runner.note("Hand each file to the sink, whose commit publishes them");
        }
    }

    @Override
    List<Part> parts(List<Column> wanted, String rows, boolean inBulk) {
        List<Part> result = super.parts(wanted, rows, false);
        return inBulk ? List.of(new Rows(wanted, rows, result.get(0), UnaryOperator.identity())) : result;
    }

    @Override
    public String position() {
        return changes.position();
    }

    @Override
    public boolean keepsEveryChange() {
        return false;
    }

    @Override
    public List<Change> changes(String since, List<Column> wanted, boolean each) {
        if (each) {
            throw SnowflakeErrors.noChanges(
                    changes.table(), "it keeps only the net changes between two runs", "Ask for net changes");
        }
        List<Change> all = new ArrayList<>();
        changes.since(since).forEach((kind, from) -> {
            try {
                if (all.isEmpty()) {
                    forEach(Relation.empty(from), row -> {});
                }
            } catch (FirthException e) {
                throw changes.explain(e);
            }
            String rows = from + " " + Relation.ALIAS;
            Part result = super.parts(wanted, rows, false).get(0);
            all.add(new Change(kind, null, null, new Rows(wanted, rows, result, changes::explain)));
        });
        return all;
    }

    @Override
    public List<String> warnings() {
        return Stream.concat(super.warnings().stream(), notes.stream()).toList();
    }

    @Override
    public void close() {
        SnowflakeStaging used = staging;
        if (used != null) {
            used.close();
        }
        super.close();
    }

    /** Takes its way only when it is read, since a copy may ask for parts before it has chosen a route. */
    private final class Rows implements Part {
        private final List<Column> wanted;
        private final String rows;
        private final Part result;
        private final UnaryOperator<FirthException> explain;

        Rows(List<Column> wanted, String rows, Part result, UnaryOperator<FirthException> explain) {
            this.wanted = List.copyOf(wanted);
            this.rows = rows;
            this.result = result;
            this.explain = explain;
        }

        @Override
        public List<Part> split() {
            List<Part> files = files();
            return files == null ? List.of(this) : files;
        }

        @Override
        public void read(Predicate<Batch> consumer) {
            boolean[] going = {true};
            List<Part> files = files();
            try {
                for (Part part : files == null ? List.of(result) : files) {
                    if (going[0]) {
                        part.read(batch -> {
                            going[0] = consumer.test(batch);
                            return going[0];
                        });
                    }
                }
            } catch (FirthException e) {
                throw explain.apply(e);
            }
        }

        /** A role may read and not unload. If the query itself is at fault, the result set fails in its turn. */
        private @Nullable List<Part> files() {
            SnowflakeStaging used = staging;
            try {
                return used == null || refused || wanted.isEmpty()
                        ? null
                        : used.parts(SnowflakeSource.this, wanted, rows);
            } catch (FirthException e) {
                if (insists || e.code() == ErrorCode.INTERRUPTED) {
                    throw explain.apply(e);
                }
                refused = true;
                notes.addIfAbsent("The rows came as a result set, since they could not be staged. " + e.getMessage());
                return null;
            }
        }
    }
}
