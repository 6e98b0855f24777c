package dev.firth.copy;

import dev.firth.copy.CopyReport.Outcome;
import dev.firth.copy.change.Feed;
import dev.firth.copy.change.Feeds;
import dev.firth.copy.change.SystemColumns;
import dev.firth.copy.snowflake.Routes;
import dev.firth.formats.Fingerprint;
import dev.firth.formats.Json;
import dev.firth.parity.CompareReport;
import dev.firth.rows.Column;
import dev.firth.rows.Connection;
import dev.firth.rows.FileChoice;
import dev.firth.rows.Part;
import dev.firth.rows.Pin;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.jdbc.SnowflakeSink;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.FirthException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One run of {@code firth copy}: plan, stream into one load, commit, and if asked, prove. */
public final class Copy {
    private static final Loaded NOTHING = new Loaded(0, 0, 0, 0, Pin.NONE, List.of());

    private final Tables tables;
    private final Ends ends;
    private final CopyOptions options;
    private final Rejects rejects;
    private final Passages passages;
    private final long started;
    private final List<String> steps = new ArrayList<>();
    private final List<String> warnings = new ArrayList<>();
    private String route = Shortcut.Choice.STREAMED.route();
    private long rowsRead;
    private long leftOut;
    private @Nullable CompareReport proof;

    private Copy(Tables tables, Ends ends, CopyOptions options, Rejects rejects, long started) {
        this.tables = tables;
        this.ends = ends;
        this.options = options;
        this.rejects = rejects;
        this.passages = new Passages(tables, ends, options, rejects);
        this.started = started;
    }

    /**
     * Copies the rows at one address to another. A proof that fails is a result, and no error.
     *
     * @throws FirthException if the copy is refused or fails. The sink is then as it was, unless the message says that
     *     the copy is or may be committed
     */
    public static CopyReport run(Tables tables, String source, String sink, CopyOptions options) {
        long started = System.nanoTime();
        Plan.check(options);
        WriteOptions write = writeOptions(tables.connection(sink), options);
        try (Sink target = tables.sink(sink, write);
                Rejects rejects = new Rejects(tables, source, sink, options, skipsBadRows(target, write))) {
            boolean unsaid = options.mode == null
                    && options.first == null
                    && options.increment == null
                    && options.rules.isEmpty();
            if (unsaid && target.hasRows()) {
                throw CopyErrors.notEmpty(sink);
            }
            try (Source rows = tables.open(source, options.read.rejectingTo(rejects.forSource()))) {
                return new Copy(tables, new Ends(source, rows, sink, write, target), options, rejects, started).run();
            }
        }
    }

    private static WriteOptions writeOptions(@Nullable Connection sink, CopyOptions options) {
        WriteOptions write = options.write;
        if (sink == null || !sink.type().equals("snowflake")) {
            return write;
        }
        Map<String, String> settings = new TreeMap<>(write.settings());
        settings.putAll(options.snowflake);
        return new WriteOptions(write.format(), settings, write.partitionBy(), write.merge(), write.fileBytes());
    }

    /** Rows that Firth finds bad on their way to a stage would have been Snowflake's to skip. */
    private static boolean skipsBadRows(Sink sink, WriteOptions write) {
        return sink instanceof SnowflakeSink
                && "CONTINUE"
                        .equals(SnowflakeOptions.parse(write.settings()).copy().get("ON_ERROR"));
    }

    private CopyReport run() {
        if (ends.source().columns().isEmpty()) {
            return withoutColumns();
        }
        Plan.checkReading(ends.source(), options);
        Overlap.check(tables, ends, options);
        Plan plan = new Plan(ends.source(), ends.folder(tables), ends.sink(), options);
        if (awaitsRows(plan)) {
            warnings.add("The source has no rows yet to tell the types of its columns, so no sink was made");
            return report(options.dryRun ? Outcome.PLANNED : Outcome.NO_NEW_DATA, NOTHING);
        }
        warnings.addAll(plan.schemas.warnings);
        plan.schemas.lanes.forEach(lane -> steps.add(lane.toString()));
        return options.increment == null ? full(plan) : incremental(plan, options.increment);
    }

    /** A table that was made from headers alone would take the numbers and dates of all later runs as text. */
    private boolean awaitsRows(Plan plan) {
        return options.increment != null
                && !options.increment.skipFirstLoad()
                && options.script == null
                && plan.schemas.guessesTypes()
                && ends.source() instanceof Source.Untyped
                && ends.sink().columns() == null
                && ends.source().parts(List.of()).stream().noneMatch(Part::hasRows)
                && rejects.count() == 0;
    }

    private CopyReport full(Plan plan) {
        // An incremental copy from this source would else apply again what this one brings.
        String stream = plan.start != Start.KEEP && ends.sink().cursor(stream(null)) != null ? stream(null) : null;
        LoadPlan load = plan.load(List.of(Action.APPEND), stream);
        Shortcut shortcut = choose(plan, load);
        if (options.dryRun) {
            steps.addAll(shortcut == null ? ends.sink().describe(load) : shortcut.describe());
            return report(Outcome.PLANNED, NOTHING);
        }
        try (Verification verification = verification(plan, load, false)) {
            List<Feed.Flow> flows = shortcut == null
                    ? Feed.Flow.appending(Filters.pruned(ends.source(), plan.read, plan.filter))
                    : List.of();
            Replay replay = passages.replay(null);
            Loaded loaded = shortcut == null
                    ? transfer(
                            plan,
                            load,
                            new Passages.Run(flows, replay, null),
                            () -> stream == null ? null : Sink.REPLACED,
                            null)
                    : shortcut.run();
            if (shortcut != null) {
                rejects.publish();
                leftOut = shortcut.rejected(loaded);
                rowsRead = loaded.inserted() + leftOut;
            }
            prove(
                    verification,
                    verification == null ? flows : everything(plan),
                    replay == null ? null : replay.whole(),
                    loaded);
            return report(Outcome.COPIED, loaded);
        }
    }

    private CopyReport incremental(Plan plan, Increment asked) {
        String stream = stream(asked.stream());
        String stored = ends.sink().cursor(stream);
        boolean anew = options.mode == Mode.OVERWRITE || options.mode == Mode.TRUNCATE || options.mode == Mode.RECREATE;
        String cursor = anew ? null : stored;
        if (Sink.REPLACED.equals(cursor)) {
            throw CopyErrors.replaced(ends.to(), ends.sink().cursorWarnings());
        } else if (cursor != null) {
            warnings.addAll(ends.sink().cursorWarnings());
            if (options.first != null) {
                warnings.add("The sink is emptied first, and keeps only the changes of this run."
                        + " To load everything anew, give --mode overwrite");
            }
        }
        Increment increment = new Increment(
                asked.watermark(),
                asked.everyChange() && plan.appends,
                asked.systemColumns(),
                asked.skipFirstLoad(),
                stream,
                asked.oldRows());
        List<Integer> key = new ArrayList<>();
        for (int position : plan.schemas.key) {
            // A constant is the same in every row of this source.
            if (plan.schemas.lanes.get(position).read() >= 0) {
                key.add(plan.schemas.lanes.get(position).read());
            }
        }
        Replay.Since since = new Replay.Since(key, increment, cursor, asked.watermark() == null ? null : place());
        Feed.Request request = since.request(ends.source(), plan);
        boolean joins = cursor == null && !plan.startsEmpty && ends.sink().hasRows();
        if (joins && !increment.skipFirstLoad() && (key.isEmpty() || plan.appends)) {
            warnings.add("The sink has no cursor for this source, so all its rows are added to those that are there");
        }
        if (options.dryRun) {
            LoadPlan load = plan.load(List.of(key.isEmpty() || plan.appends ? Action.APPEND : Action.INSERT), stream);
            steps.add(Feeds.describe(request));
            choose(plan, load);
            steps.addAll(ends.sink().describe(load));
            return report(Outcome.PLANNED, NOTHING);
        }
        try (Feed feed = Feeds.open(request)) {
            List<Feed.Flow> flows = feed.flows();
            LoadPlan load = plan.load(flows.stream().map(Feed.Flow::action).toList(), stream);
            steps.add(feed.describe());
            choose(plan, load);
            boolean passive = options.mode == Mode.INSERT || options.mode == Mode.UPDATE || options.mode == Mode.DELETE;
            if (passive && flows.stream().anyMatch(flow -> flow.action() == Action.DELETE)) {
                warnings.add("--mode " + options.mode + " passes over the source's deletes");
            }
            boolean replica = feed.replicates()
                    && !joins
                    && !passive
                    && !increment.systemColumns()
                    && options.first == null
                    && options.script == null
                    && plan.rules.isEmpty()
                    // Earlier runs may have added another constant, or the path of a file that is gone.
                    && plan.schemas.lanes.stream().allMatch(lane -> lane.read() >= 0);
            try (Verification verification = verification(plan, load, replica)) {
                Replay replay = passages.replay(since);
                String obstacle = Passages.obstacle(feed, increment);
                Loaded loaded = transfer(plan, load, new Passages.Run(flows, replay, obstacle), feed::cursor, cursor);
                warnings.addAll(feed.warnings());
                if (replica && verification != null) {
                    prove(verification, everything(plan), replay == null ? null : replay.whole(), loaded);
                } else {
                    prove(verification, flows, obstacle == null ? replay : null, loaded);
                }
                boolean idle = rowsRead == 0 && cursor != null && plan.start == Start.KEEP;
                return report(idle ? Outcome.NO_NEW_DATA : Outcome.COPIED, loaded);
            }
        }
    }

    /** An empty file has no columns, and still replaces a table's rows with none. */
    private CopyReport withoutColumns() {
        List<SinkColumn> columns = ends.sink().columns();
        Start start = Plan.start(options);
        Increment increment = options.increment;
        String name = stream(increment == null ? null : increment.stream());
        boolean resumes = ends.sink().cursor(name) != null;
        if (increment != null && increment.skipFirstLoad() && !resumes) {
            // No cursor can be stored without columns, so the next run would skip real rows.
            throw CopyErrors.usage(
                    "The source has no rows yet, so there is no first load to skip", "Leave out --skip-first-load");
        }
        String stream = resumes && start != Start.KEEP && (increment == null || options.first == null) ? name : null;
        warnings.add("The source has no rows and no columns" + (columns == null ? ", so no sink was made" : ""));
        if (columns == null || (start == Start.KEEP && options.script == null)) {
            return report(options.dryRun ? Outcome.PLANNED : Outcome.NO_NEW_DATA, NOTHING);
        }
        LoadPlan plan = new LoadPlan(start, columns, List.of(), Set.of(Action.APPEND), options.script, stream);
        if (options.dryRun) {
            steps.addAll(ends.sink().describe(plan));
            return report(Outcome.PLANNED, NOTHING);
        }
        try (Load load = ends.sink().begin(plan)) {
            return report(Outcome.COPIED, load.commit(stream == null ? null : Sink.REPLACED));
        }
    }

    private @Nullable Shortcut choose(Plan plan, LoadPlan load) {
        Shortcut.Choice choice = choose(plan, load, plan.obstacle());
        if (choice.shortcut() != null && rejects.count() > 0) {
            // The check of the files has skipped rows that Snowflake might load in its own way.
            choice = choose(plan, load, "Firth cannot read one of its rows");
        }
        route = choice.route();
        steps.addAll(choice.steps());
        return choice.shortcut();
    }

    private Shortcut.Choice choose(Plan plan, LoadPlan load, @Nullable String obstacle) {
        List<Column> read = plan.schemas.lanes.stream()
                .map(lane ->
                        lane.read() < 0 ? new Column(lane.column().name(), lane.given()) : plan.read.get(lane.read()))
                .toList();
        return Routes.choose(new Shortcut.Request(
                tables,
                ends.from(),
                options.read,
                ends.source(),
                ends.to(),
                ends.write(),
                ends.sink(),
                read,
                plan.read.stream()
                        .filter(column -> !SystemColumns.ALL.contains(column) || options.increment == null)
                        .toList(),
                plan.filter,
                options.increment != null,
                load,
                obstacle,
                options.snowflake));
    }

    /** For a proof, which trusts no statistics. */
    private List<Feed.Flow> everything(Plan plan) {
        return Feed.Flow.appending(Filters.parts(ends.source(), plan.read, plan.filter));
    }

    /** Commits nothing where that would only repeat the {@code last} cursor. */
    private Loaded transfer(
            Plan plan, LoadPlan load, Passages.Run run, Supplier<@Nullable String> cursor, @Nullable String last) {
        boolean quiet = last != null
                && load.start() == Start.KEEP
                && load.script() == null
                && plan.schemas.lanes.stream().noneMatch(Lane::isNew);
        if (quiet && run.flows().isEmpty() && Objects.equals(last, cursor.get())) {
            rowsRead = rejects.unreadCount();
            rejects.publish();
            ends.sink().recover(warnings::add);
            return NOTHING;
        }
        Passage transfer = passages.choose(plan, run, warnings::add);
        try (Load loading = ends.sink().begin(load)) {
            transfer.run(load, loading);
            warnings.addAll(transfer.warnings());
            rowsRead = transfer.rowsRead();
            rejects.publish();
            String next = cursor.get();
            return quiet && transfer.rowsPassed() == 0 && Objects.equals(last, next) ? NOTHING : loading.commit(next);
        }
    }

    private @Nullable Verification verification(Plan plan, LoadPlan load, boolean whole) {
        return options.verify
                ? new Verification(tables, ends.to(), ends.sink(), ends.source(), plan, load, whole)
                : null;
    }

    private void prove(
            @Nullable Verification verification, List<Feed.Flow> flows, @Nullable Replay replay, Loaded loaded) {
        options.committed.run();
        try {
            proof = verification == null ? null : verification.prove(flows, replay, loaded.pin(), warnings);
        } catch (FirthException e) {
            throw CopyErrors.afterCommit(e);
        }
    }

    private String stream(@Nullable String named) {
        if (named != null && !named.matches("[A-Za-z0-9_-]{1,64}")) {
            throw CopyErrors.usage("A stream cannot be named " + named, "Use up to 64 letters, digits, - and _");
        }
        FileChoice files = options.read.files();
        List<@Nullable String> identity = Arrays.asList(
                tables.identity(ends.from()), options.read.query(), files.folders(), files.names(), files.prefix());
        return named != null
                ? named
                : Fingerprint.of(Json.write(identity)).replace("-", "").substring(0, 16);
    }

    private String place() {
        return Fingerprint.of(Json.write(List.of(tables.identity(ends.from()), tables.target(ends.from()))));
    }

    private CopyReport report(Outcome outcome, Loaded loaded) {
        Set<String> all = new LinkedHashSet<>(ends.source().warnings());
        all.addAll(tables.warnings());
        all.addAll(warnings);
        all.addAll(loaded.warnings());
        if (options.rejects == null && rejects.count() > 0 && outcome != Outcome.PLANNED) {
            all.add("Bad rows were left out, and are in no file: " + rejects.count());
        }
        if (ends.source().roundedVariants()) {
            all.add("The source's engine may have rounded numbers inside variants");
        }
        return new CopyReport(
                outcome,
                route,
                ends.source().format(),
                ends.source().pin(),
                ends.sink().format(),
                rowsRead,
                rejects.count() + leftOut,
                loaded,
                List.copyOf(steps),
                proof,
                List.copyOf(all),
                Duration.ofNanos(System.nanoTime() - started));
    }
}
