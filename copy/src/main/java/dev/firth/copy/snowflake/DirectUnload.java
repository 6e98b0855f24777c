package dev.firth.copy.snowflake;

import static dev.firth.rows.jdbc.SnowflakeOptions.literal;
import static java.util.Objects.requireNonNull;

import dev.firth.copy.Shortcut;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.files.FileSink;
import dev.firth.rows.files.Scratch;
import dev.firth.rows.jdbc.SnowflakeFolder;
import dev.firth.rows.jdbc.SnowflakeOptions;
import dev.firth.rows.jdbc.SnowflakeSource;
import dev.firth.rows.jdbc.SnowflakeUnload;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Has Snowflake write the sink's files. They arrive in a hidden folder, and the sink's commit publishes them. */
final class DirectUnload implements Shortcut {
    private static final String MOST_BYTES = Long.toString(5L << 30);
    /** Whatever TO_JSON prints that a JSON file would not have whole. It may also match inside a text. */
    private static final String INEXACT = "[0-9]e[+-][0-9]|NaN|Infinity|undefined";

    private final SnowflakeSource source;
    private final FileSink sink;
    private final LoadPlan load;
    private final SnowflakeUnload unload;
    private final SnowflakeOptions options;
    private final SnowflakeFolder folder;

    private DirectUnload(
            SnowflakeSource source,
            FileSink sink,
            LoadPlan load,
            SnowflakeUnload unload,
            SnowflakeOptions options,
            SnowflakeFolder folder) {
        this.source = source;
        this.sink = sink;
        this.load = load;
        this.unload = unload;
        this.options = options;
        this.folder = folder;
    }

    static DirectUnload plan(Request request, SnowflakeSource source, SnowflakeOptions options) throws Obstacle {
        if (!(request.sink() instanceof FileSink sink)) {
            throw new Obstacle("the sink is " + request.sink().format() + ", and not plain files");
        }
        Obstacle.ifAny(source.obstacle());
        Obstacle.unless(request.writeOptions().fileBytes() == 0, "Snowflake takes a file's size only as a hint");
        FileSink.Adoption adoption = sink.adoption(request.load());
        if (adoption == null) {
            throw new Obstacle("Snowflake cannot write the sink's partitions or layout, or append to its one file");
        }
        SnowflakeFolder place = requireNonNull(Routes.folder(request.tables(), request.sinkAddress()));
        SnowflakeFolder folder = adoption.single()
                ? new SnowflakeFolder(place.store(), place.location().parent())
                : place;
        Obstacle.ifAny(source.obstacle(options, folder));
        Map<String, String> format = new TreeMap<>();
        Map<String, String> copy = new TreeMap<>();
        format.put("TYPE", sink.format().toUpperCase(Locale.ROOT));
        format.put(
                "COMPRESSION", adoption.compression().toUpperCase(Locale.ROOT).replace("BZIP2", "BZ2"));
        if (adoption.single() || request.writeOptions().merge()) {
            copy.putAll(Map.of("SINGLE", "TRUE", "MAX_FILE_SIZE", MOST_BYTES));
        }
        String values;
        if (sink.format().equals("parquet")) {
            Obstacle.unless(
                    adoption.compression().matches("none|snappy"),
                    "Snowflake writes no Parquet with " + adoption.compression());
            copy.put("HEADER", "TRUE");
            values = columns(request, source, true);
        } else {
            Map<String, String> text = sink.readBack().text();
            Obstacle.unless("UTF-8".equals(text.get("encoding")), "Snowflake writes text only in UTF-8");
            for (String setting : request.writeOptions().settings().keySet()) {
                Obstacle.unless(!setting.endsWith("-format"), "Snowflake does not know the patterns of " + setting);
            }
            if (sink.format().equals("csv")) {
                format.putAll(csv(request, text, adoption.rowEnd()));
                copy.put("HEADER", text.getOrDefault("header", "").toUpperCase(Locale.ROOT));
            }
            values = sink.format().equals("csv") ? columns(request, source, false) : json(request, source);
        }
        requireAgreed("format.", "COMPRESSION", format, options.format());
        requireAgreed("copy.", "HEADER", copy, options.copy());
        requireAgreed("copy.", "SINGLE", copy, options.copy());
        SnowflakeUnload unload = new SnowflakeUnload("SELECT " + values + " FROM " + source.rows(null), format, copy);
        return new DirectUnload(source, sink, request.load(), unload, options, folder);
    }

    /** The sink names its files, and reads them back, by its own settings. */
    private static void requireAgreed(String group, String name, Map<String, String> own, Map<String, String> users)
            throws Obstacle {
        Obstacle.unless(
                !own.containsKey(name) || !users.containsKey(name) || Objects.equals(own.get(name), users.get(name)),
                group + name + " differs from the sink's own settings");
    }

    private static String columns(Request request, SnowflakeSource source, boolean parquet) throws Obstacle {
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < request.read().size(); i++) {
            Column read = request.read().get(i);
            SinkColumn held = request.load().columns().get(i);
            Kind kind = read.type().kind();
            boolean time = kind == Kind.TIME || kind == Kind.TIMESTAMP || kind == Kind.INSTANT;
            Obstacle.unless(!(parquet && time), "Snowflake cuts times in Parquet, such as " + held.name());
            Obstacle.unless(parquet || kind != Kind.DOUBLE, "Snowflake cuts floats in text, such as " + held.name());
            Obstacle.unless(
                    kind != Kind.VARIANT, "Snowflake would write the variant " + held.name() + " in its own way");
            Obstacle.unless(read.type().equals(held.type()), "the sink has another type for " + held.name());
            String value = source.reference(read);
            // Without a cast, each file gets the narrowest type that holds its numbers.
            values.add((kind == Kind.DECIMAL
                            ? "CAST(" + value + " AS NUMBER(" + read.type().precision() + ","
                                    + read.type().scale() + "))"
                            : value)
                    + " AS " + source.quoted(held.name()));
        }
        return values.toString();
    }

    private static Map<String, String> csv(Request request, Map<String, String> text, String rowEnd) throws Obstacle {
        String quote = text.getOrDefault("quote", "");
        String delimiter = text.getOrDefault("delimiter", "");
        String escape = text.getOrDefault("escape", "none");
        String binary = text.getOrDefault("binary", "base64");
        Set<Kind> kinds =
                request.read().stream().map(column -> column.type().kind()).collect(Collectors.toSet());
        Obstacle.unless(
                quote.matches("[\"']")
                        || (quote.equals("none") && !kinds.contains(Kind.STRING) && delimiter.matches("[,;|\t]")),
                "Snowflake keeps values apart only with a single or a double quote");
        Obstacle.unless(!text.containsKey("null"), "Snowflake could write a text and NULL alike");
        Obstacle.unless(
                !kinds.contains(Kind.BINARY) || binary.equals("base64"),
                "Snowflake spells binary values in its own way");
        Map<String, String> format = new TreeMap<>();
        format.put("FIELD_DELIMITER", delimiter.equals("none") ? "NONE" : literal(delimiter));
        format.put("RECORD_DELIMITER", literal(rowEnd));
        format.put("FIELD_OPTIONALLY_ENCLOSED_BY", quote.equals("none") ? "NONE" : literal(quote));
        format.put("ESCAPE_UNENCLOSED_FIELD", "NONE");
        format.put("NULL_IF", "()");
        format.put("BINARY_FORMAT", "BASE64");
        if (!escape.equals("none")) {
            format.put("ESCAPE", literal(escape));
        }
        return format;
    }

    /** As in any other copy, a row is an object with the column's name for its key, unless the sink wants documents. */
    private static String json(Request request, SnowflakeSource source) throws Obstacle {
        Column column = request.read().get(0);
        Obstacle.unless(
                request.read().size() == 1 && column.type().kind() == Kind.VARIANT,
                "Snowflake writes JSON only from a single VARIANT, OBJECT or ARRAY column");
        String value = "CAST(" + source.reference(column) + " AS VARIANT)";
        boolean[] found = {false};
        source.forEach(
                "SELECT 1 FROM " + source.rows(null) + " WHERE REGEXP_INSTR(TO_JSON(" + value + "), '" + INEXACT
                        + "') > 0 LIMIT 1",
                row -> found[0] = true);
        Obstacle.unless(!found[0], "Snowflake cuts floats in text, and " + column.name() + " may have some");
        if (request.writeOptions().settings().containsKey("document")) {
            source.forEach(
                    "SELECT 1 FROM " + source.rows(null) + " WHERE " + value + " IS NULL LIMIT 1",
                    row -> found[0] = true);
            Obstacle.unless(!found[0], column.name() + " has a NULL, which is no document");
            return value + " AS \"row\"";
        }
        return "OBJECT_CONSTRUCT(" + literal(request.load().columns().get(0).name()) + ", " + value + ") AS \"row\"";
    }

    @Override
    public List<String> describe() {
        return Stream.concat(source.describe(unload, options, folder).stream(), sink.describe(load).stream())
                .toList();
    }

    @Override
    public Loaded run() {
        try (FileSink.Adopting adopting = sink.begin(load);
                Scratch scratch = new Scratch()) {
            source.unload(unload, options, folder, (store, file, rows) -> {
                try (InputStream in = store.open(file, 0, ObjectStore.TO_END)) {
                    Path local = scratch.next();
                    Files.copy(in, local);
                    adopting.adopt(local, rows);
                    Files.deleteIfExists(local);
                } catch (IOException e) {
                    throw new FirthException(
                            ErrorCode.STORAGE_FAILED,
                            "Cannot keep " + file + " in the folder for temporary files: " + e,
                            "Make room there, or choose another folder with FIRTH_OPTS=-Djava.io.tmpdir=DIR",
                            e);
                }
            });
            return adopting.commit(null);
        }
    }
}
