package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Found;
import dev.firth.copy.pipeline.LookupWork;
import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Parameter;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Scope;
import dev.firth.copy.pipeline.ScriptWork;
import dev.firth.copy.pipeline.Work;
import dev.firth.formats.Json;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.JsonValues;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.jdbc.Scripts;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Translates the Lookup and Script activities. */
final class QueryActivities {
    /** What a marker cannot be in, and then a marker. */
    private static final Pattern MARKER = Pattern.compile(
            "(?s)(?<!\\w)[Ee]'(?:[^'\\\\]++|\\\\.|'')*+'|'[^']*+'|\"[^\"]*+\"|--[^\n]*+|/\\*.*?\\*/|(\\$(?:[A-Za-z_]\\w*+)?\\$).*?\\1|::"
                    + "|(?<!\\w)(?:[@:]([A-Za-z_]\\w*+)|\\$(\\d{1,4}+))");

    private QueryActivities() {}

    static Work lookup(Props props, Export export, Scope scope) {
        Dataset from = Dataset.of(props.child("dataset"), export, scope);
        Map<String, String> text = FileFormats.reading(from);
        CopySource.Choice choice = CopySource.read(props.child("source"), from, text, new HashMap<>());
        boolean firstOnly = props.ignore("treatDecimalAsString").flag("firstRowOnly", true);
        boolean numbersAsText = from.service().isSnowflake() || props.flag("treatDecimalAsString", false);
        Function<Found, Map<String, @Nullable Object>> output = found -> {
            Found named = "false".equals(text.get("header")) ? unnamed(found) : found;
            List<?> rows = named.objects((type, value) ->
                    spell(type, value, numbersAsText, from.service().isSnowflake()));
            if (firstOnly) {
                return rows.isEmpty() ? Json.object() : Json.object("firstRow", rows.get(0));
            }
            return Json.object("count", (long) rows.size(), "value", rows);
        };
        String query = choice.query();
        if (query == null) {
            ReadOptions options = new ReadOptions(null, null, null, text, "--read").choosing(choice.files());
            return new LookupWork(choice.address(), options, firstOnly, output);
        }
        return new ScriptWork(
                choice.address(),
                List.of(new Scripts.Script(query, List.of())),
                firstOnly,
                (results, affected) ->
                        output.apply(results.isEmpty() ? new Found(List.of(), List.of()) : results.get(0)));
    }

    static Work script(Props activity, Props props, Export export, Scope scope) {
        Service service = Service.of(activity.child("linkedServiceName"), "", export, scope);
        props.ignore("logSettings", "scriptBlockExecutionTimeout", "returnMultistatementResult");
        List<Scripts.Script> scripts = new ArrayList<>();
        for (Props script : props.children("scripts")) {
            script.choice("type", "Query", "NonQuery");
            scripts.add(bound(script.required("text"), script.children("parameters"), service));
        }
        if (scripts.isEmpty() && !scope.isPending()) {
            props.problem("scripts", "scripts is missing or empty");
        }
        return new ScriptWork(
                service.database(),
                scripts,
                false,
                (results, affected) -> Json.object(
                        "resultSetCount",
                        (long) results.size(),
                        "recordsAffected",
                        affected,
                        "resultSets",
                        results.stream()
                                .map(found -> Json.object(
                                        "rowCount",
                                        (long) found.rows().size(),
                                        "rows",
                                        found.objects(
                                                (type, value) -> spell(type, value, false, service.isSnowflake()))))
                                .toList(),
                        "outputParameters",
                        Map.of(),
                        "outputLogs",
                        ""));
    }

    /** Markers by name or by number become question marks. To Snowflake those mean stages, paths and columns. */
    private static Scripts.Script bound(String text, List<Props> parameters, Service service) {
        List<String> names = parameters.stream()
                .map(one -> one.text("name", "").replaceFirst("^[@:]", "").toLowerCase(Locale.ROOT))
                .toList();
        List<@Nullable Object> values = new ArrayList<>();
        parameters.forEach(parameter -> values.add(value(parameter)));
        List<@Nullable Object> ordered = new ArrayList<>();
        String marked = MARKER.matcher(service.isSnowflake() ? "" : text).replaceAll(marker -> {
            int position = marker.group(2) != null
                    ? names.indexOf(marker.group(2).toLowerCase(Locale.ROOT))
                    : marker.group(3) != null ? Integer.parseInt(marker.group(3)) - 1 : -1;
            if (position < 0 || position >= values.size()) {
                return "$0";
            }
            ordered.add(values.get(position));
            return "?";
        });
        return ordered.isEmpty() ? new Scripts.Script(text, values) : new Scripts.Script(marked, ordered);
    }

    private static @Nullable Object value(Props parameter) {
        parameter.ignore("size").choice("direction", "Input");
        String name = parameter.choice(
                "type",
                "String",
                "Guid",
                "Int16",
                "Int32",
                "Int64",
                "Decimal",
                "Double",
                "Single",
                "Boolean",
                "DateTime",
                "DateTimeOffset");
        Parameter.Type type = switch (name) {
            case "Int16", "Int32", "Int64" -> Parameter.Type.INT;
            case "Decimal", "Double", "Single" -> Parameter.Type.FLOAT;
            case "Boolean" -> Parameter.Type.BOOL;
            case "DateTime", "DateTimeOffset" -> Parameter.Type.TIMESTAMP;
            default -> Parameter.Type.STRING;
        };
        Object value = type.convert(parameter.value("value"), fault -> parameter.problem("value", "value " + fault));
        return name.equals("DateTime") && value instanceof Instant instant
                ? LocalDateTime.ofInstant(instant, ZoneOffset.UTC)
                : value;
    }

    private static Found unnamed(Found found) {
        List<Column> columns = new ArrayList<>();
        found.columns()
                .forEach(column -> columns.add(
                        column.name().matches("column\\d+")
                                ? new Column("Prop_" + columns.size(), column.type())
                                : column));
        return new Found(columns, found.rows());
    }

    private static @Nullable Object spell(ColumnType type, Object value, boolean numbersAsText, boolean snowflake) {
        if (value instanceof BigDecimal || (snowflake && value instanceof Long)) {
            return numbersAsText ? Operands.text(value) : value;
        } else if (value instanceof LocalDate date) {
            return date + "T00:00:00";
        } else if (value instanceof LocalDateTime) {
            return Operands.text(value) + (snowflake ? "+00:00" : "");
        } else if (value instanceof Instant) {
            return snowflake ? value.toString().replace("Z", "+00:00") : value.toString();
        }
        return JsonValues.of(type, value);
    }
}
