package dev.firth.copy.pipeline;

import dev.firth.copy.CompareSettings;
import dev.firth.copy.CopyReport;
import dev.firth.copy.CopySetting;
import dev.firth.copy.CopySettings;
import dev.firth.copy.Durations;
import dev.firth.formats.Json;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Connection;
import dev.firth.rows.JsonValues;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.jdbc.Scripts;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The four kinds of step in Firth's YAML.
 *
 * @param folder where relative paths start; null for a definition that is in no file, and can have none
 * @param literal whether nothing is an expression, and the items of a list of columns are exact names
 */
record YamlSteps(@Nullable Path folder, boolean literal) {
    private static final Set<String> NAMES = Set.of("key", "columns", "exclude");
    private static final Pattern ADDRESS =
            Pattern.compile("(?s)((?:delta|iceberg|parquet|csv|json):)?(conn:([^/]*))?(.*)");
    /** The settings whose values are lists with commas between their items. */
    private static final Set<CopySetting> LISTS = EnumSet.of(
            CopySetting.KEY, CopySetting.COLUMNS, CopySetting.MAP, CopySetting.EXCLUDE, CopySetting.ADD_COPY);

    /** The settings whose empty list means what it says. That of a filter or a choice would come to mean everything. */
    private static final Set<String> MAY_BE_EMPTY = Set.of(
            "key exclude map tolerance binary add add-copy add-path cast partition-by read left-read right-read write snowflake"
                    .split(" "));

    Work work(String kind, Node node, Scope scope) {
        Props props = scope.open(node);
        try {
            return switch (kind) {
                case "copy" -> copy(props, scope);
                case "compare" -> compare(props, scope);
                case "lookup" -> lookup(props, scope);
                default -> script(props, scope);
            };
        } catch (FirthException e) {
            scope.problem(node, e.getMessage() + ". " + e.hint());
            props.abandon();
            return new Controls.Pause(Duration.ZERO);
        }
    }

    static @Nullable Duration duration(Props props, String key) {
        String text = props.filled(key);
        try {
            return text == null ? null : Durations.parse(key, text);
        } catch (FirthException e) {
            props.problem(key, e.getMessage() + ". " + e.hint());
            return null;
        }
    }

    private Work copy(Props props, Scope scope) {
        String source = address(props, "source", scope);
        String sink = address(props, "sink", scope);
        Map<CopySetting, List<String>> given = new EnumMap<>(CopySetting.class);
        for (CopySetting setting : CopySetting.values()) {
            String key = setting.toString();
            if (isGiven(props, key) && setting != CopySetting.DRY_RUN) {
                given.put(
                        setting,
                        switch (setting) {
                            case QUERY -> List.of(sql(props, key, source, scope));
                            case SCRIPT -> List.of(sql(props, key, sink, scope));
                            case REJECTS, FILE_LIST -> List.of(address(props, key, scope));
                            default -> values(props, key, LISTS.contains(setting));
                        });
            }
        }
        ZoneId zone = zone(props);
        List<CopyWork.Job> jobs = List.of(new CopyWork.Job(source, sink, tables -> CopySettings.parse(given, zone)));
        CopyWork work = new CopyWork(tables -> jobs, YamlSteps::output, isRepeatable(given));
        // Named now, since a faulty setting ends the reading of this step.
        props.nameUnread();
        if (scope.isPending()) {
            given.replace(CopySetting.INCREMENTAL, List.of(), List.of("true"));
            CopySettings.parse(given, zone);
        } else {
            CopySettings.parse(given, zone).check();
        }
        return work;
    }

    /** Whether a second copy adds no row twice. With no mode, it is refused or goes on from its cursor. */
    private static boolean isRepeatable(Map<CopySetting, List<String>> given) {
        List<String> mode = given.get(CopySetting.MODE);
        boolean mayAppend =
                mode != null && (mode.isEmpty() || mode.get(0).strip().equalsIgnoreCase("append"));
        boolean resumes = List.of("true").equals(given.get(CopySetting.INCREMENTAL));
        return !given.containsKey(CopySetting.SCRIPT) && (!mayAppend || resumes);
    }

    private static Map<String, @Nullable Object> output(List<CopyReport> reports) {
        Done.Rows rows = CopyWork.rows(reports);
        Map<String, @Nullable Object> output =
                Json.object("rows_read", rows.read(), "rows_written", rows.written(), "rows_rejected", rows.rejected());
        reports.forEach(report -> output.putAll(Json.object(
                "rows_deleted", report.loaded().deleted(),
                "status", report.outcome().toString(),
                "source_pin", report.sourcePin().value(),
                "sink_pin", report.loaded().pin().value())));
        return output;
    }

    CompareWork compare(Props props, Scope scope) {
        Map<String, List<String>> given = new HashMap<>();
        for (String key : List.of("key", "columns", "exclude", "map", "tolerance", "binary")) {
            boolean exact = literal && NAMES.contains(key) && props.value(key) instanceof List;
            given.put(
                    key,
                    values(props, key, true).stream()
                            .map(item -> exact ? quoted(item) : item)
                            .toList());
        }
        for (String key : List.of("check-keys", "at-mirror", "no-pushdown", "md5")) {
            given.put(key, List.of(Boolean.toString(props.flag(key, false))));
        }
        for (String key : List.of("diff", "state")) {
            given.put(
                    key,
                    values(props, key, false).stream()
                            .map(file -> path(file, props, key, scope))
                            .toList());
        }
        String left = side(props, "left", given, scope);
        String right = side(props, "right", given, scope);
        CompareSettings.NAMES.forEach(key -> given.computeIfAbsent(key, absent -> values(props, key, false)));
        ZoneId zone = zone(props);
        // Named now, since a faulty setting ends the reading of this step.
        props.nameUnread();
        CompareSettings settings = new CompareSettings(given);
        return new CompareWork(
                settings.side("left", left, zone), settings.side("right", right, zone), settings.options());
    }

    /** Adds a side's settings to the given ones, and returns its address. */
    private String side(Props props, String side, Map<String, List<String>> given, Scope scope) {
        String address = address(props, side, scope);
        String query = side + "-query";
        given.put(query, isGiven(props, query) ? List.of(sql(props, query, address, scope)) : List.of());
        return address;
    }

    private Work lookup(Props props, Scope scope) {
        String address = address(props, "source", scope);
        boolean firstOnly = props.flag("first-row-only", false);
        Function<Found, Map<String, @Nullable Object>> output = found -> {
            List<Map<String, @Nullable Object>> rows = found.objects(YamlSteps::typed);
            return Json.object(
                    "count", (long) rows.size(), "first_row", rows.isEmpty() ? null : rows.get(0), "rows", rows);
        };
        if (!props.has("query")) {
            return new LookupWork(
                    address,
                    new ReadOptions(filled(props, "at"), null, zone(props), pairs(props, "read"), "read"),
                    firstOnly,
                    output);
        }
        return new ScriptWork(
                address,
                statements(props, "query", address, scope),
                firstOnly,
                (results, affected) -> output.apply(last(results)));
    }

    private Work script(Props props, Scope scope) {
        String address = "conn:" + props.required("connection").replaceFirst("^conn:", "");
        return new ScriptWork(address, statements(props, "sql", address, scope), false, (results, affected) -> {
            List<Map<String, @Nullable Object>> rows = last(results).objects(YamlSteps::typed);
            return Json.object(
                    "rows_affected", affected, "first_row", rows.isEmpty() ? null : rows.get(0), "rows", rows);
        });
    }

    private static Found last(List<Found> results) {
        return results.isEmpty() ? new Found(List.of(), List.of()) : results.get(results.size() - 1);
    }

    /** Dates and times keep their types, to be bound as what they are. */
    private static @Nullable Object typed(ColumnType type, Object value) {
        return value instanceof Temporal ? value : JsonValues.of(type, value);
    }

    private List<Scripts.Script> statements(Props props, String key, String address, Scope scope) {
        Object given = props.value("parameters");
        List<@Nullable Object> values = new ArrayList<>();
        if (given instanceof List<?> list) {
            list.forEach(
                    value -> values.add(value instanceof Map || value instanceof List ? Operands.text(value) : value));
        } else if (given != null && !Operands.isUnknown(given)) {
            props.problem("parameters", "parameters needs a list, with a value for each ?");
        }
        return List.of(new Scripts.Script(sql(props, key, address, scope), values));
    }

    /** A text, or a list of statements, in which {@code quote()} speaks the database's SQL. */
    private String sql(Props props, String key, String address, Scope scope) {
        String name = parts(address).group(3);
        Connection connection = name == null ? null : scope.connection(name);
        if (!scope.isPending() && (connection == null || connection.type().equals("storage"))) {
            props.problem(key, key + " needs a connection to a database, and " + address + " is none");
        }
        Object value = props.value(key, literal ? null : scope.speaking(connection == null ? "" : connection.type()));
        String text = value instanceof List<?> list
                ? list.stream().map(Operands::text).collect(Collectors.joining("\n;\n"))
                : Operands.text(value);
        if (text.isBlank()
                || value instanceof Map
                || (value instanceof List<?> list && !list.stream().allMatch(String.class::isInstance))) {
            props.problem(key, key + " needs SQL. Put it in quotes, or below a |, if it has a colon");
        }
        return text;
    }

    private String address(Props props, String key, Scope scope) {
        String address = props.required(key);
        Matcher parts = parts(address);
        if (parts.group(2) != null) {
            if (scope.connection(parts.group(3)) == null) {
                props.problem(
                        key,
                        "there is no connection " + parts.group(3)
                                + (folder == null
                                        ? " that the job's owner may use"
                                        : "; define it in connections.yaml"));
            }
            return address;
        }
        if (scope.isTableName(address) && (folder == null || !Files.exists(folder.resolve(address)))) {
            return address;
        }
        String place = Objects.requireNonNullElse(parts.group(1), "") + path(parts.group(4), props, key, scope);
        try {
            // Now, so that a password in an address is never saved with a job.
            Tables.absolute(place);
        } catch (FirthException e) {
            props.problem(key, e.getMessage() + ". " + e.hint());
        }
        return place;
    }

    private static Matcher parts(String address) {
        Matcher parts = ADDRESS.matcher(address);
        if (!parts.matches()) {
            throw new IllegalStateException("Every text is an address");
        }
        return parts;
    }

    private String path(String path, Props props, String key, Scope scope) {
        boolean whole = Location.hasScheme(path)
                || path.startsWith("/")
                // No paths: under the folder, they would escape their refusal.
                || path.startsWith("conn:")
                || path.regionMatches(true, 0, "jdbc:", 0, 5);
        if (folder != null) {
            return whole ? path : folder.normalize() + "/" + path;
        } else if (whole) {
            scope.run.options.paths.run();
        } else if (props.filled(key) != null) {
            props.problem(key, path + " is no db.schema.table, conn:NAME/..., URI or absolute path");
        }
        return path;
    }

    private static @Nullable ZoneId zone(Props props) {
        String name = filled(props, "partition-zone");
        try {
            return name == null ? null : ZoneId.of(name);
        } catch (DateTimeException e) {
            props.problem("partition-zone", "there is no zone " + name);
            return null;
        }
    }

    /** As a flag would be given them: a text once, a list's items in turn, a map's entries as {@code KEY=VALUE}. */
    private static List<String> values(Props props, String key, boolean quoted) {
        Object value = props.value(key);
        if (value instanceof Map<?, ?> map && !map.isEmpty()) {
            UnaryOperator<String> word = text -> quoted ? quoted(text) : text;
            return map.entrySet().stream()
                    .map(entry -> word.apply(String.valueOf(entry.getKey())) + "="
                            + word.apply(Operands.text(entry.getValue())))
                    .toList();
        }
        boolean noItems = Map.of().equals(value) || List.of().equals(value);
        if (value == null ? isGiven(props, key) : noItems && !MAY_BE_EMPTY.contains(key)) {
            props.problem(key, key + " has no value");
        }
        return noItems ? List.of() : props.texts(key);
    }

    /** Null if it is absent or not known yet. One that came out empty is not taken for absent. */
    private static @Nullable String filled(Props props, String key) {
        String text = props.filled(key);
        if (text == null && isGiven(props, key) && !Operands.isUnknown(props.value(key))) {
            props.problem(key, key + " has no value");
        }
        return text;
    }

    private static boolean isGiven(Props props, String key) {
        return Operands.key(props.node().entries(), key) != null;
    }

    private static String quoted(String word) {
        return '"' + word.replace("\"", "\"\"") + '"';
    }

    private static Map<String, String> pairs(Props props, String key) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : values(props, key, false)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2) {
                props.problem(key, key + " needs a map, or texts of the form KEY=VALUE");
            }
            pairs.put(parts[0], parts[parts.length - 1]);
        }
        return pairs;
    }
}
