package dev.firth.copy;

import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Origin;
import dev.firth.rows.SievedPart;
import dev.firth.rows.Source;
import dev.firth.rows.filter.ConditionParser;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a copy will do, from its options and the state of its two ends. Making one reads no row of a typed source. */
final class Plan {
    private static final Set<String> FILE_FORMATS = Set.of("parquet", "csv", "json");
    private static final Set<String> TEXT_FORMATS = Set.of("csv", "json");

    final Schemas schemas;
    /** The lanes' columns, and then those that only rules need. */
    final List<Column> read;

    final List<Rule> rules = new ArrayList<>();
    final Start start;
    final @Nullable Condition filter;
    /** Whether the changes of an incremental copy are added as rows. */
    final boolean appends;
    /** Whether no row that the sink has, or that another writer adds, can be there once the load commits. */
    final boolean startsEmpty;

    private final Sink sink;
    private final CopyOptions options;
    private final @Nullable Location folder;

    record Rule(Action action, SievedPart.Sieve test) {}

    /** @param folder where the source's files are, if it has any */
    Plan(Source source, @Nullable Location folder, Sink sink, CopyOptions options) {
        this.sink = sink;
        this.options = options;
        this.folder = folder;
        this.start = start(options);
        List<SinkColumn> existing = defines(sink, start) ? null : sink.columns();
        this.startsEmpty = start != Start.KEEP || (existing == null && options.script == null);
        if (existing == null && start == Start.KEEP && options.script == null && !addsRows(options)) {
            throw CopyErrors.usage(
                    "The sink does not exist, so it has no rows to " + options.mode,
                    "Check its address, or make it with --mode upsert");
        }
        this.schemas = new Schemas(source, sink, existing, options);
        this.read = new ArrayList<>(schemas.read);
        this.filter = options.where == null ? null : ConditionParser.parse(options.where, schemas::tested);
        for (CopyOptions.Rule rule : options.rules) {
            rules.add(new Rule(
                    rule.action(),
                    rule.condition() == null
                            ? (batch, row) -> true
                            : Filters.sieve(ConditionParser.parse(rule.condition(), schemas::tested), read)));
        }
        Increment increment = options.increment;
        this.appends = increment != null
                && (options.mode == Mode.APPEND
                        || (keyed(options.mode) == null
                                && (increment.everyChange() || (increment.systemColumns() && options.key.isEmpty()))));
        boolean byPath = schemas.key.stream()
                .anyMatch(position -> schemas.lanes.get(position).supply().kind() == Mapping.Kind.FILE);
        if (increment != null && !appends && byPath) {
            // Changes are matched before paths are added, so rows of different files would be taken for one.
            throw CopyErrors.usage(
                    "A file's path cannot be part of the key of an incremental copy",
                    "Leave it out of --key, or add each new file's rows with --mode append");
        }
    }

    private static boolean addsRows(CopyOptions options) {
        return !options.rules.isEmpty() || (options.mode != Mode.UPDATE && options.mode != Mode.DELETE);
    }

    /** Refuses options that contradict each other, before anything is opened. */
    static void check(CopyOptions options) {
        boolean needsKey = keyed(options.mode) != null
                || options.rules.stream().anyMatch(rule -> rule.action().needsKey());
        if (needsKey && options.key.isEmpty()) {
            throw CopyErrors.usage("Rows can be matched only by a key", "Name its columns with --key");
        } else if (options.first != null && options.first != Mode.TRUNCATE && options.first != Mode.RECREATE) {
            throw CopyErrors.usage("--first cannot be " + options.first, "Give truncate or recreate");
        } else if (options.rules.stream().anyMatch(rule -> rule.action() == Action.REMOVE)) {
            throw CopyErrors.usage("A rule cannot remove rows without a key", "Delete them by key");
        }
    }

    /** Other sources pass over options for text, since a comparison gives the same ones to both its sides. */
    static void checkReading(Source source, CopyOptions options) {
        for (String name : options.read.text().keySet()) {
            boolean implied = name.equals("zone") && options.zone != null;
            if (!implied && !TEXT_FORMATS.contains(source.format())) {
                throw CopyErrors.usage(
                        "--read " + name + " is for CSV and JSON, and the source is " + source.format(),
                        name.equals("zone") ? "Give --zone" : "Leave it out");
            }
        }
    }

    static Start start(CopyOptions options) {
        Mode mode = options.mode == Mode.RECREATE || options.first == null ? options.mode : options.first;
        return mode == Mode.OVERWRITE
                ? Start.OVERWRITE
                : mode == Mode.TRUNCATE ? Start.TRUNCATE : mode == Mode.RECREATE ? Start.RECREATE : Start.KEEP;
    }

    /** Files that are replaced leave no definition behind. */
    static boolean defines(Sink sink, Start start) {
        return start == Start.RECREATE || (start != Start.KEEP && FILE_FORMATS.contains(sink.format()));
    }

    /** What a flow's rows are meant to do if no rule takes them; null if the mode has no use for them. */
    @Nullable
    Action actionOf(Action flow) {
        Action chosen = keyed(options.mode);
        if (flow == Action.DELETE || flow == Action.REMOVE) {
            return chosen == null || chosen == Action.UPSERT ? flow : null;
        } else if (chosen != null && chosen != Action.UPSERT) {
            return chosen;
        }
        // A row that is new to the source may still be in the sink, from before the first run.
        boolean mayAppend = flow == Action.INSERT && !sink.actions().contains(Action.UPSERT);
        return mayAppend ? flow : chosen != null || flow.needsKey() ? Action.UPSERT : flow;
    }

    /** The cheapest action with the same effect on this sink; null if there is no effect. */
    @Nullable
    Action simplify(Action action) {
        boolean blind = !sink.actions().contains(action);
        if (startsEmpty) {
            return action == Action.UPDATE || action == Action.DELETE || action == Action.REMOVE ? null : Action.APPEND;
        }
        return blind && action == Action.INSERT && options.mode != Mode.INSERT ? Action.APPEND : action;
    }

    void requireAllowed(Action action) {
        if (!options.allowed.contains(action)) {
            throw new FirthException(
                    ErrorCode.BAD_ROW,
                    "A row is marked for " + CopyErrors.name(action) + ", which the sink's settings do not allow",
                    "Allow it there, or mark no such rows");
        }
    }

    /** For flows of these actions. */
    LoadPlan load(Collection<Action> flows, @Nullable String stream) {
        Set<Action> actions = EnumSet.noneOf(Action.class);
        Stream.concat(flows.stream().map(this::actionOf), rules.stream().map(Rule::action))
                .filter(action -> action != null && options.allowed.contains(action))
                .map(this::simplify)
                .filter(Objects::nonNull)
                .forEach(actions::add);
        for (Action action : actions) {
            if (!sink.actions().contains(action)) {
                throw CopyErrors.cannotDo(sink.format(), action, options.increment != null);
            }
        }
        if (actions.isEmpty()) {
            actions.add(Action.APPEND);
        }
        // Among appended changes, a rule may still mark rows that are to be matched.
        boolean matches = !appends || actions.stream().anyMatch(Action::needsKey);
        return new LoadPlan(
                start, schemas.columns(), matches ? schemas.key : List.of(), actions, options.script, stream);
    }

    /** Why the rows cannot go by a {@link Shortcut}, as far as the options tell. */
    @Nullable
    String obstacle() {
        if (!options.added.isEmpty()) {
            return "it adds columns";
        } else if (!options.selected.isEmpty() || !options.renames.isEmpty() || !options.excluded.isEmpty()) {
            return "it has a column mapping";
        } else if (options.zone != null || options.casts.values().stream().anyMatch(type -> !type.equals("sink"))) {
            return "it converts values";
        } else if (options.increment != null) {
            return "it is incremental";
        } else if (keyed(options.mode) != null || !rules.isEmpty()) {
            return "it matches rows by key";
        } else if (options.rejects != null || options.mostRejects != Long.MAX_VALUE) {
            return "it sets bad rows aside";
        }
        return filter == null ? null : "it has a filter";
    }

    /** The path of a batch's file from the source's folder, or its name if the source is that file. */
    String pathOf(@Nullable Origin origin) {
        if (origin == null || folder == null) {
            throw CopyErrors.usage("These rows come from no one file, so they have no path", "Leave out --add-path");
        }
        Location root = folder;
        while (root.key().contains("*") && !origin.file().isWithin(root)) {
            root = root.parent();
        }
        return origin.file().isWithin(root) && !origin.file().equals(root)
                ? origin.file().below(root)
                : origin.file().name();
    }

    private static @Nullable Action keyed(@Nullable Mode mode) {
        return mode == null
                ? null
                : switch (mode) {
                    case INSERT -> Action.INSERT;
                    case UPDATE -> Action.UPDATE;
                    case UPSERT -> Action.UPSERT;
                    case DELETE -> Action.DELETE;
                    case APPEND, OVERWRITE, TRUNCATE, RECREATE -> null;
                };
    }
}
