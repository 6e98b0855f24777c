package dev.firth.copy.factory;

import dev.firth.copy.Increment;
import dev.firth.copy.Mapping;
import dev.firth.copy.Mode;
import dev.firth.copy.change.SystemColumns;
import dev.firth.copy.factory.FlowScript.Stage;
import dev.firth.copy.pipeline.CopyWork;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import dev.firth.formats.Fingerprint;
import dev.firth.rows.sink.Action;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The settings of a data flow's source, row marks and sink, as one copy. */
final class FlowCopy {
    private static final Pattern COLUMN =
            Pattern.compile("(?s)(\\{[^}]*}|\\S+)\\s+as\\s+(decimal\\([^)]*\\)|\\w+(?![\\w\\[]))?\\s*(?:'(.*)')?.*");
    private static final Map<String, Action> MARKS = Map.of(
            "insertIf", Action.APPEND, "updateIf", Action.UPDATE, "upsertIf", Action.UPSERT, "deleteIf", Action.DELETE);

    private final Draft draft;
    private final Scope scope;
    /** The declared columns, with the types to which text is converted. */
    private final Map<String, String> projection = new LinkedHashMap<>();

    private final List<Rule> rules = new ArrayList<>();
    private @Nullable Increment increment;
    private boolean drifts;

    private record Rule(Action action, @Nullable String condition) {}

    FlowCopy(Draft draft, Scope scope) {
        this.draft = draft;
        this.scope = scope;
    }

    void source(Stage stage, Props props, @Nullable String checkpoint) {
        props.ignore(
                        "isolationLevel",
                        "batchSize",
                        "partitionColumn",
                        "staged",
                        "stageInsert",
                        "multiLineRow",
                        "documentForm",
                        "format")
                .refuseIfOn("ignoreNoFilesFound", "purgeFiles", "inferDriftedColumnTypes", "useSchema");
        drifts = props.flag("allowSchemaDrift", false);
        Dataset from = draft.from;
        if (from.isTable()) {
            props.choice("format", "table", "query");
            draft.query = props.text("format", "query").equals("query") ? props.filled("query") : null;
            draft.source =
                    draft.query == null ? from.tableAddress() : from.service().database();
            props.ignore("query");
        } else {
            List<String> paths = props.texts("wildcardPaths");
            if (paths.size() > 1 || paths.stream().anyMatch(path -> path.matches(".*[{\\[].*"))) {
                props.problem("wildcardPaths", "more than one pattern, or one with brackets, is not supported");
            }
            draft.source = paths.isEmpty() ? from.address(from.folder(), from.name()) : from.address(paths.get(0));
            if (props.has("rowUrlColumn")) {
                draft.added.add(new Mapping(Mapping.Kind.FILE, "", props.required("rowUrlColumn")));
            }
        }
        calls(stage, "output").forEach(column -> declare(column, stage));
        if (props.flag("validateSchema", false)) {
            draft.fittings.add((options, columns, tables) -> validate(stage.name(), columns));
        }
        changes(props, checkpoint);
    }

    void marks(Stage stage, Function<String, @Nullable Object> evaluation) {
        for (Map.Entry<String, String> call : stage.calls()) {
            Action action = MARKS.get(call.getKey());
            Object condition = action == null ? null : evaluation.apply(call.getValue());
            if (action == null) {
                scope.problem(stage.at(), call.getKey() + " is not supported here");
            } else if (condition instanceof FlowExpression.Sql) {
                rules.add(new Rule(action, FlowExpression.condition(condition)));
            } else if (Boolean.TRUE.equals(condition)) {
                rules.add(new Rule(action, null));
            } else if (condition != null && !(condition instanceof Boolean)) {
                scope.problem(stage.at(), call.getKey() + " needs a condition");
            }
        }
    }

    CopyWork.Job sink(Stage stage, Props props) {
        props.ignore(
                        "skipDuplicateMapInputs",
                        "skipDuplicateMapOutputs",
                        "stageInsert",
                        "staged",
                        "batchSize",
                        "saveOrder",
                        "umask",
                        "format",
                        "validateSchema")
                .refuseIfOn("skipKeyWrites");
        props.choice("errorHandlingOption", "stopOnFirstError");
        boolean drift = props.flag("allowSchemaDrift", false) && !props.flag("validateSchema", false);
        select(stage, calls(stage, "mapColumn"));
        Mode first =
                props.flag("recreate", false) ? Mode.RECREATE : props.flag("truncate", false) ? Mode.TRUNCATE : null;
        String script = String.join(";\n", draft.to.isTable() ? props.texts("preSQLs") : List.of());
        draft.changes.add(options -> {
            options.allowDrift(drift).script(script.isEmpty() ? null : script);
            if (first != null) {
                options.first(first);
            }
        });
        Mode mode = actions(props);
        Dataset to = draft.to;
        List<String> names = to.isTable() ? List.of() : props.texts("partitionFileNames");
        if (names.size() > 1) {
            props.problem("partitionFileNames", "more than one file name is not supported");
        }
        if (to.format().equals("csv")) {
            draft.write.put("quote-all", Boolean.toString(props.flag("quoteAll", false)));
            draft.write.compute("row-delimiter", (key, own) -> to.props().has("rowDelimiter") ? own : "\n");
        }
        draft.merge = !names.isEmpty();
        if (draft.merge && increment != null) {
            // The file is replaced by each run's changes. An overwrite would forget the checkpoint too.
            draft.changes.add(options -> options.mode(Mode.APPEND).first(Mode.TRUNCATE));
        }
        return draft.merge
                ? draft.job(to.address(to.folder(), names.get(0)), Mode.OVERWRITE)
                : draft.job(to.isTable() ? to.tableAddress() : to.address(to.folder()), mode);
    }

    private void changes(Props props, @Nullable String checkpoint) {
        boolean byColumn = props.flag("enableCdc", false);
        boolean byHistory = props.flag("enableNativeCdc", false);
        props.ignore("waterMarkColumn", "netChanges", "systemColumns", "skipInitialLoad", "mode");
        if (byColumn || byHistory) {
            String stream = checkpoint == null
                    ? null
                    : Fingerprint.of(checkpoint + "\n" + draft.source).replace("-", "");
            boolean both = byHistory && !props.flag("netChanges", false);
            // Snowflake keeps no state between two runs, but gives an update as its old and its new row.
            boolean paired = draft.from.service().isSnowflake();
            increment = new Increment(
                    byHistory ? null : props.required("waterMarkColumn"),
                    both && !paired,
                    byHistory && props.flag("systemColumns", true),
                    props.flag("skipInitialLoad", false),
                    stream,
                    both && paired);
            draft.changes.add(options -> options.incremental(increment));
        }
    }

    /** A row that nothing marks is inserted, but the source's own history marks its rows. */
    private Mode actions(Props props) {
        Map<Action, Boolean> allowed = new EnumMap<>(Action.class);
        allowed.put(Action.APPEND, props.flag("insertable", true));
        allowed.put(Action.UPDATE, props.flag("updateable", false));
        allowed.put(Action.UPSERT, props.flag("upsertable", false));
        allowed.put(Action.DELETE, props.flag("deletable", false));
        Set<Action> actions = allowed.keySet().stream().filter(allowed::get).collect(Collectors.toSet());
        List<String> keys = props.texts("keys");
        boolean keyed = actions.stream().anyMatch(Action::needsKey);
        boolean history = increment != null && increment.watermark() == null;
        boolean upserts = actions.contains(Action.UPSERT)
                || (history && actions.containsAll(List.of(Action.APPEND, Action.UPDATE)));
        if (keyed && keys.isEmpty()) {
            props.problem("keys", "updates, upserts and deletes need keys");
        } else if (rules.isEmpty() && !upserts && (keyed || actions.isEmpty())) {
            props.problem("insertable", "without an alterRow, a sink must be upsertable or only insertable");
        } else if (!keyed && rules.stream().anyMatch(rule -> rule.action.needsKey())) {
            props.problem("insertable", "the alterRow marks rows for more than the sink allows");
        }
        draft.changes.add(options -> {
            options.key(keyed ? keys.toArray(String[]::new) : new String[0]);
            rules.forEach(rule -> options.rule(rule.action, rule.condition));
            allowed.keySet().stream()
                    .filter(action -> !actions.contains(action) && !(action == Action.UPSERT && upserts))
                    .forEach(options::forbid);
        });
        return upserts && (rules.isEmpty() || history) ? Mode.UPSERT : Mode.APPEND;
    }

    private void declare(String column, Stage stage) {
        Matcher parts = COLUMN.matcher(column);
        if (!parts.matches()) {
            scope.problem(stage.at(), "a column of output is not NAME as TYPE");
            return;
        }
        String name = FlowScript.name(parts.group(1));
        String written = Objects.requireNonNullElse(parts.group(2), "");
        String type = switch (written) {
            case "byte" -> "tinyint";
            case "short" -> "smallint";
            case "integer" -> "int";
            case "long" -> "bigint";
            case "float", "double", "boolean", "date", "timestamp" -> written;
            default -> written.startsWith("decimal(") ? written : "";
        };
        projection.put(name, draft.from.isText() ? type : "");
        if (draft.isHeaderless()) {
            draft.read.put("columns", String.join(",", projection.keySet()));
        }
        if (parts.group(3) != null && draft.from.isText() && type.matches("date|timestamp")) {
            draft.read.put(type + "-format." + name, parts.group(3).replace("\\'", "'"));
        } else if (parts.group(3) != null && draft.from.isText()) {
            scope.problem(stage.at(), "the format of the column " + name + " is not supported");
        }
    }

    private void select(Stage stage, List<String> mapped) {
        List<Map.Entry<String, String>> pairs = new ArrayList<>();
        for (String item : mapped) {
            int equals = FlowScript.find(item, 0, "=");
            String from = item.substring(equals + 1).strip().replaceFirst("^\\w+@", "");
            if (!from.matches("(?s)\\{[^}]*}|[\\p{L}\\p{N}_.]+")) {
                scope.problem(stage.at(), "a mapping by rule or by expression is not supported");
            }
            pairs.add(Map.entry(FlowScript.name(from), FlowScript.name(equals < 0 ? from : item.substring(0, equals))));
        }
        if (pairs.isEmpty() && !drifts && !projection.isEmpty()) {
            Stream.concat(projection.keySet().stream(), draft.added.stream().map(Mapping::to))
                    .distinct()
                    .forEach(name -> pairs.add(Map.entry(name, name)));
            if (increment != null && increment.systemColumns()) {
                SystemColumns.ALL.forEach(column -> pairs.add(Map.entry(column.name(), column.name())));
            }
        }
        draft.mapped = !pairs.isEmpty();
        draft.changes.add(options -> {
            pairs.forEach(pair -> options.select(pair.getKey(), pair.getValue()));
            for (Map.Entry<String, String> pair : draft.mapped
                    ? pairs
                    : projection.keySet().stream()
                            .map(name -> Map.entry(name, name))
                            .toList()) {
                String type = projection.getOrDefault(pair.getKey(), "");
                if (!type.isEmpty()) {
                    options.cast(pair.getValue(), type);
                }
            }
        });
    }

    private void validate(String source, List<String> columns) {
        List<String> missing = projection.keySet().stream()
                .filter(name -> columns.stream().noneMatch(name::equalsIgnoreCase))
                .toList();
        if (!missing.isEmpty()) {
            throw new FirthException(
                    ErrorCode.SCHEMA_DRIFT,
                    source + " lacks the columns " + missing,
                    "Update its projection, or turn validateSchema off");
        }
    }

    /** The items of one call. Of the others, those that only spread the work or describe the sink are accepted. */
    private List<String> calls(Stage stage, String wanted) {
        List<String> items = new ArrayList<>();
        for (Map.Entry<String, String> call : stage.calls()) {
            boolean spreads = call.getKey().equals("partitionBy")
                    && !call.getValue().strip().startsWith("'key'");
            if (call.getKey().equals(wanted)) {
                items.addAll(FlowScript.split(call.getValue()));
            } else if (!spreads && !call.getKey().equals("input")) {
                scope.problem(stage.at(), call.getKey() + " is not supported here");
            }
        }
        return items;
    }
}
