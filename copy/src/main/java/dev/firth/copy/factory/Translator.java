package dev.firth.copy.factory;

import dev.firth.copy.CopyOptions;
import dev.firth.copy.pipeline.DotNetFormats;
import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Operands;
import dev.firth.copy.pipeline.Props;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import java.text.DecimalFormatSymbols;
import java.time.chrono.IsoChronology;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.FormatStyle;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads a Copy activity's column mapping and type conversions. */
final class Translator {
    private static final Pattern UNNAMED = Pattern.compile("Prop_(\\d{1,5})");
    /** A path of one step. */
    private static final Pattern FIELD = Pattern.compile("\\$?\\['([^']*)']|(?:\\$\\.)?([^.\\[]+)");

    private final Draft draft;
    private final List<Pair> pairs = new ArrayList<>();

    /** The ordinal is the sink's, or 0. */
    private record Pair(
            String from, String to, int ordinal, @Nullable String type) {}

    private Translator(Draft draft) {
        this.draft = draft;
    }

    static void read(Props props, Draft draft) {
        Translator translator = new Translator(draft);
        props.ignore("typeConversion", "mapComplexValuesToString").choice("type", "TabularTranslator");
        props.children("mappings").forEach(translator::mapping);
        translator.oldForm(props, "columnMappings");
        translator.oldForm(props, "schemaMapping");
        translator.collection(props);
        translator.formats(props.child("typeConversionSettings"));
        translator.apply();
    }

    /** Data Factory calls the columns of a file with no header Prop_0, Prop_1 and so on. */
    static String column(String name, Draft draft) {
        Matcher unnamed = UNNAMED.matcher(name);
        if (!draft.isHeaderless()) {
            return name;
        }
        int declared = draft.from.schema().list().stream()
                .map(column -> column.get("name").text())
                .toList()
                .indexOf(name);
        return unnamed.matches()
                ? "#" + (Integer.parseInt(unnamed.group(1)) + 1)
                : declared < 0 ? name : "#" + (declared + 1);
    }

    private void mapping(Props mapping) {
        Props source = mapping.child("source");
        Props sink = mapping.child("sink");
        int position = source.count("ordinal", 0);
        String from = source.has("path")
                ? source.required("path")
                : position > 0 && !source.has("name") ? "#" + position : column(source.required("name"), draft);
        int ordinal = sink.count("ordinal", 0);
        String to = sink.has("path")
                ? field(sink, "path", sink.required("path"))
                : ordinal > 0 && !sink.has("name") ? "" : sink.required("name");
        source.ignore("name");
        sink.ignore("name");
        String given = type(source.node(), source);
        String wanted = type(sink.node(), sink);
        // A text file spells any type itself, and a table that exists has its own.
        boolean spelt = draft.to.isText()
                && "string".equals(wanted)
                && !draft.to.format().equals("json");
        String type = wanted == null || spelt || draft.to.isTable()
                ? (draft.from.format().equals("csv") && !"string".equals(given) ? given : null)
                : wanted;
        pairs.add(new Pair(
                from,
                to,
                to.isEmpty() ? ordinal : 0,
                draft.to.isTable() && "decimal(38,18)".equals(type) ? null : type));
        String format = source.filled("format");
        if (format != null && draft.from.isText()) {
            String name = position > 0 || from.startsWith("#") ? "column" + from.substring(1) : from;
            pattern(
                    source,
                    "format",
                    format,
                    ("date".equals(given) ? "date-format." : "timestamp-format.") + name,
                    false);
        }
    }

    /** {@code "a: b, c: d"}, or an object. */
    private void oldForm(Props props, String key) {
        Object value = props.value(key);
        if (value instanceof Map<?, ?> map) {
            map.forEach((from, to) -> pairs.add(
                    new Pair(column(String.valueOf(from), draft), field(props, key, Operands.text(to)), 0, null)));
        } else if (value instanceof String text && !text.isBlank()) {
            for (String item : text.split(",", -1)) {
                String[] names = item.split(":", -1);
                if (names.length == 2) {
                    pairs.add(new Pair(column(names[0].strip(), draft), names[1].strip(), 0, null));
                } else {
                    props.problem(key, key + " needs SOURCE: SINK between its commas");
                }
            }
        } else if (value instanceof List) {
            props.problem(key, key + " needs a text or an object; a list belongs in mappings");
        }
    }

    private static String field(Props props, String key, String path) {
        Matcher field = FIELD.matcher(path);
        if (!field.matches()) {
            if (path.startsWith("$") || path.startsWith("[")) {
                props.problem(key, "writing to the nested path " + path + " is not supported");
            }
            return path;
        }
        return field.group(field.group(1) == null ? 2 : 1);
    }

    private void collection(Props props) {
        String reference = props.filled("collectionReference");
        if (reference == null || reference.equals("$")) {
            return;
        }
        String keys = reference.replaceAll("\\['([^'.]*)']", ".$1").replaceFirst("^\\$?\\.", "");
        if (keys.contains("[")
                || !draft.from.format().equals("json")
                || pairs.stream().anyMatch(pair -> pair.from.startsWith("$"))) {
            props.problem(
                    "collectionReference",
                    "collectionReference is supported only for JSON, with every path inside the array");
        }
        draft.read.put("records", keys);
    }

    /** Firth's name for a column's interim type; null if it has none. */
    private @Nullable String type(Node column, @Nullable Props props) {
        String name = column.get("type").text().toLowerCase(Locale.ROOT);
        String precision = column.get("precision").text();
        String scale = column.get("scale").text();
        if (props != null) {
            props.ignore("type", "physicalType", "precision", "scale", "length");
        }
        return switch (name) {
            case "", "object", "array" -> null;
            case "string", "guid" -> "string";
            case "sbyte" -> "tinyint";
            case "byte", "int16" -> "smallint";
            case "uint16", "int32" -> "int";
            case "uint32", "int64" -> "bigint";
            case "uint64" -> "decimal(20,0)";
            case "single" -> "float";
            case "boolean", "double", "date" -> name;
            case "decimal" ->
                precision.isEmpty()
                        ? draft.from.isText() ? "decimal(38,18)" : null
                        : "decimal(" + precision + "," + (scale.isEmpty() ? "0" : scale) + ")";
            case "datetime" -> column.get("physicalType").text().equalsIgnoreCase("date") ? "date" : "timestamp_ntz";
            case "datetimeoffset" -> "timestamp";
            case "timespan", "time" -> "time";
            case "byte[]" -> "binary";
            default -> {
                if (props != null && !draft.from.isRefused() && !draft.to.isRefused() && !draft.to.isTable()) {
                    props.problem("type", "the type " + column.get("type").text() + " is not supported");
                }
                yield null;
            }
        };
    }

    private void formats(Props settings) {
        settings.ignore("allowDataTruncation").refuseIfOn("treatBooleanAsNumber");
        Map<String, String> options = new LinkedHashMap<>();
        options.put("dateFormat", "date-format");
        options.put("timeFormat", "time-format");
        options.put("dateTimeOffsetFormat", "timestamp-format");
        options.put("dateTimeFormat", "timestamp-format");
        if (settings.has("dateTimeFormat")
                && settings.has("dateTimeOffsetFormat")
                && !Objects.equals(settings.text("dateTimeFormat"), settings.text("dateTimeOffsetFormat"))) {
            settings.problem("dateTimeOffsetFormat", "a format that differs from dateTimeFormat is not supported");
        }
        options.forEach((key, option) -> {
            String format = settings.filled(key);
            if (format != null) {
                pattern(settings, key, format, option, true);
            }
        });
        String format = settings.filled("dateTimeFormat");
        // To .NET, a date is a DateTime too.
        if (format != null && !settings.has("dateFormat") && !format.matches(".*[Hh].*")) {
            pattern(settings, "dateTimeFormat", format, "date-format", true);
        }
        culture(settings);
    }

    private void pattern(Props props, String key, String format, String option, boolean alsoWritten) {
        String reading = DotNetFormats.toJava(format, false);
        String writing = alsoWritten && draft.to.isText() ? DotNetFormats.toJava(format, true) : "";
        if (reading == null || writing == null) {
            props.problem(
                    key,
                    "the format " + format + " is not supported"
                            + (reading == null ? "" : " for writing; use f for F"));
            return;
        }
        if (draft.from.isText()) {
            draft.read.put(option, reading);
        }
        if (!writing.isEmpty()) {
            draft.write.put(option, writing);
        }
    }

    private void culture(Props settings) {
        String name = settings.filled("culture");
        if (name == null) {
            return;
        }
        Locale locale = Locale.forLanguageTag(name);
        boolean comma = DecimalFormatSymbols.getInstance(locale).getDecimalSeparator() == ',';
        if (comma && draft.to.format().equals("csv")) {
            settings.problem("culture", "writing numbers in the culture " + name + " is not supported");
        } else if (draft.from.isText()) {
            String date = DateTimeFormatterBuilder.getLocalizedDateTimePattern(
                    FormatStyle.SHORT, null, IsoChronology.INSTANCE, locale);
            draft.read.put("decimal", comma ? "comma" : "point");
            draft.read.put("date-order", date.indexOf('d') < date.indexOf('M') ? "dmy" : "mdy");
        }
    }

    private void apply() {
        draft.mapped = !pairs.isEmpty() || draft.isHeaderless();
        if (pairs.isEmpty()) {
            unmapped();
        } else if (pairs.stream().allMatch(pair -> pair.ordinal == 0)) {
            draft.changes.add(options -> pairs.forEach(pair -> select(options, pair.from, pair.to, pair.type)));
        } else {
            pairs.sort(Comparator.comparing(Pair::ordinal));
            draft.fittings.add((options, columns, tables) -> {
                boolean exists = hasColumns(tables);
                for (Pair pair : pairs) {
                    int position = pair.from.matches("#\\d+") ? Integer.parseInt(pair.from.substring(1)) : 0;
                    String from = position > 0 && position <= columns.size() ? columns.get(position - 1) : pair.from;
                    String to =
                            pair.ordinal == 0 ? pair.to : exists ? "#" + pair.ordinal : "Prop_" + (pair.ordinal - 1);
                    select(options, from, to, to.startsWith("#") ? null : pair.type);
                }
            });
        }
    }

    private void unmapped() {
        List<Node> declared =
                draft.from.format().equals("csv") ? draft.from.schema().list() : List.of();
        if (draft.isHeaderless()) {
            draft.fittings.add((options, columns, tables) -> {
                boolean exists = hasColumns(tables);
                for (int i = 0; i < columns.size(); i++) {
                    String own =
                            i < declared.size() ? declared.get(i).get("name").text() : "";
                    String type = i < declared.size() && !exists ? type(declared.get(i), null) : null;
                    // Those that follow the file's own come from its folders.
                    String name = !columns.get(i).matches("column\\d+")
                            ? columns.get(i)
                            : exists ? "#" + (i + 1) : own.isEmpty() ? "Prop_" + i : own;
                    select(options, columns.get(i), name, type);
                }
                draft.added.forEach(column -> options.select(column.to(), column.to()));
            });
        } else if (!draft.to.isTable()) {
            for (Node column : declared) {
                String type = type(column, null);
                if (type != null && !type.equals("string")) {
                    draft.changes.add(options -> options.cast(column.get("name").text(), type));
                }
            }
        }
    }

    private boolean hasColumns(Tables tables) {
        if (!draft.to.isTable()) {
            return false;
        }
        try (Sink sink = tables.sink(draft.to.tableAddress(), WriteOptions.DEFAULTS)) {
            return sink.columns() != null;
        }
    }

    private static void select(CopyOptions options, String from, String to, @Nullable String type) {
        options.select(from, to);
        if (type != null) {
            options.cast(to, type);
        }
    }
}
