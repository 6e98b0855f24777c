package dev.firth.rows.jdbc;

import static java.util.Objects.requireNonNull;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Connection;
import dev.firth.rows.Source;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A Snowflake table as a sink. */
public final class SnowflakeSink implements Sink {
    /** The options of a file format that say what a value means, whatever file it is in. */
    private static final Set<String> OF_VALUES = Set.of("NULL_IF", "REPLACE_INVALID_CHARACTERS", "TRIM_SPACE");

    private final @Nullable Session session;
    private final SnowflakeTable table;
    private final SnowflakeOptions options;
    private final SnowflakeReach.Finder stages;
    private final long fileBytes;
    private final Map<String, SnowflakeCursor.Stored> cursors = new HashMap<>();
    private @Nullable SnowflakeFolder staging;

    private SnowflakeSink(@Nullable Session session, SnowflakeTable table, SnowflakeOptions options, long fileBytes) {
        this.session = session;
        this.table = table;
        this.options = options;
        this.stages = new SnowflakeReach.Finder(session, table.schema(), options);
        this.fileBytes = fileBytes;
    }

    public static Sink open(Connection connection, String table, WriteOptions write) {
        SnowflakeOptions options = SnowflakeOptions.parse(write.settings());
        if (!write.partitionBy().isEmpty() || write.merge()) {
            throw SnowflakeErrors.usage("A Snowflake table has no partitions, and no files to merge", "Leave that out");
        } else if (table.isEmpty()) {
            throw SnowflakeErrors.usage("The sink names no table", "Write conn:" + connection.name() + "/schema.table");
        }
        TableName name = TableName.parse(table);
        if (options.offline()) {
            Databases.requireKnownSettings(connection);
            return new SnowflakeSink(null, SnowflakeTable.absent(guess(connection, name)), options, write.fileBytes());
        }
        Session session = connect(connection);
        try {
            List<String> stored = session.call(() -> new SnowflakeNames(session).place(name));
            return new SnowflakeSink(session, SnowflakeTable.read(session, stored), options, write.fileBytes());
        } catch (RuntimeException e) {
            session.close();
            throw e;
        }
    }

    private static Session connect(Connection connection) {
        try {
            return Session.openToWrite(connection, new SnowflakeDialect());
        } catch (FirthException e) {
            throw SnowflakeErrors.unreachable(e);
        }
    }

    /** The name that Snowflake would take it for. */
    private static List<String> guess(Connection connection, TableName name) {
        List<String> parts = new ArrayList<>();
        for (String key :
                List.of("database", "schema").subList(0, 3 - name.parts().size())) {
            String given = connection.optional(key);
            if (given == null) {
                throw DatabaseErrors.incompleteName(name.written(), key);
            }
            parts.add(TableName.parse(given).table().folded(SnowflakeDialect.SYNTAX));
        }
        name.parts().forEach(part -> parts.add(part.folded(SnowflakeDialect.SYNTAX)));
        return parts;
    }

    @Override
    public String format() {
        return "snowflake";
    }

    @Override
    public @Nullable List<SinkColumn> columns() {
        return table.exists()
                ? table.columns().stream()
                        .map(held -> sinkColumn(held.column(), held.required(), held.hasDefault()))
                        .toList()
                : null;
    }

    @Override
    public List<String> generatedColumns() {
        return table.virtual();
    }

    @Override
    public boolean hasRows() {
        return table.exists()
                && !SnowflakeRunner.on(session())
                        .ask("SELECT 1 FROM " + table.sql() + " LIMIT 1")
                        .isEmpty();
    }

    @Override
    public boolean isReadBy(Source source) {
        return session != null
                && source instanceof SqlSource rows
                && rows.isTable(session, SnowflakeDialect.SYNTAX.name(table.name()));
    }

    @Override
    public SinkColumn define(Column column) {
        return sinkColumn(SnowflakeColumn.define(column), false, false);
    }

    private SinkColumn sinkColumn(SnowflakeColumn column, boolean required, boolean hasDefault) {
        return new SinkColumn(column.name(), column.type(), required, hasDefault, column.limit(options.cutsText()));
    }

    @Override
    public boolean widens(SinkColumn column, ColumnType wider) {
        SnowflakeColumn held = table.find(column.name());
        return held != null && held.widensTo(SnowflakeColumn.define(new Column(column.name(), wider)));
    }

    @Override
    public Set<Action> actions() {
        return EnumSet.complementOf(EnumSet.of(Action.REMOVE));
    }

    @Override
    public @Nullable String cursor(String stream) {
        return stored(stream).cursor();
    }

    private SnowflakeCursor.Stored stored(@Nullable String stream) {
        return stream == null || !table.exists()
                ? SnowflakeCursor.Stored.NONE
                : cursors.computeIfAbsent(stream, name -> SnowflakeCursor.read(session(), table, name));
    }

    /** Why Snowflake cannot reach a folder, or null if it can. */
    public @Nullable String obstacle(SnowflakeFolder folder) {
        return stages.obstacle(folder);
    }

    /** From now on files are staged there, if Snowflake can reach it. */
    public void stageIn(SnowflakeFolder folder) {
        staging = folder;
    }

    /** The columns of a load, as the table has or will have them. */
    public List<SnowflakeColumn> loaded(LoadPlan plan) {
        return table.loaded(plan);
    }

    @Override
    public List<String> describe(LoadPlan plan) {
        SnowflakeRunner runner = rehearsal();
        try (SnowflakeLoad load = begin(runner, plan)) {
            load.rehearse();
            load.commit("<the cursor>").warnings().forEach(runner::note);
        }
        return runner.noted();
    }

    @Override
    public Load begin(LoadPlan plan) {
        return begin(SnowflakeRunner.on(session()), plan);
    }

    private SnowflakeLoad begin(SnowflakeRunner runner, LoadPlan plan) {
        List<String> warnings = new ArrayList<>();
        SnowflakeOptions staged = options.keeping(name -> !name.equals("PURGE"), OF_VALUES::contains, warnings);
        SnowflakeCommit commit = commit(runner, staged, plan);
        return new SnowflakeLoad(
                SnowflakeStage.open(runner, stages.staging(staging)), commit, plan, fileBytes, warnings);
    }

    /** The statements of {@link #load}. */
    public List<String> describe(LoadPlan plan, SnowflakeFolder folder, SnowflakeFiles files) {
        SnowflakeRunner runner = rehearsal();
        load(runner, plan, folder, files).warnings().forEach(runner::note);
        return runner.noted();
    }

    /** Appends files from a folder that Snowflake can reach, with the guarantee of any load. */
    public Loaded load(LoadPlan plan, SnowflakeFolder folder, SnowflakeFiles files) {
        return load(SnowflakeRunner.on(session()), plan, folder, files);
    }

    private Loaded load(SnowflakeRunner runner, LoadPlan plan, SnowflakeFolder folder, SnowflakeFiles files) {
        SnowflakeCommit commit = commit(runner, options, plan);
        SnowflakeReach reach = requireNonNull(stages.external(folder));
        try {
            reach.create(runner);
            return commit.run(new SnowflakeCommit.Rows(reach.at(""), files, null), null);
        } finally {
            if (commit.isSettled()) {
                reach.drop(runner);
            }
        }
    }

    private SnowflakeCommit commit(SnowflakeRunner runner, SnowflakeOptions used, LoadPlan plan) {
        if (plan.actions().contains(Action.REMOVE) || plan.columns().isEmpty()) {
            throw SnowflakeErrors.usage(
                    "Snowflake takes no load without columns, and removes no row without a key", "Give --key");
        }
        return new SnowflakeCommit(runner, runner.isDry() ? null : session, used, table, plan, stored(plan.stream()));
    }

    private SnowflakeRunner rehearsal() {
        SnowflakeRunner runner = SnowflakeRunner.dry();
        if (session == null) {
            runner.note("Firth has not connected. This is the plan if " + table.sql() + " does not exist yet");
        }
        return runner;
    }

    private Session session() {
        if (session == null) {
            throw SnowflakeErrors.usage("The setting offline is only for a dry run", "Add --dry-run, or leave it out");
        }
        return session;
    }

    @Override
    public void close() {
        if (session != null) {
            session.close();
        }
    }
}
