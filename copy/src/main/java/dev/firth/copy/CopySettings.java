package dev.firth.copy;

import dev.firth.copy.convert.Types;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileChoice;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.filter.Literals;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.FirthException;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the options of a copy from settings as users type them. */
public final class CopySettings {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,3})?) ?(?:([kmg])i?)?b?");
    /** A comma that is in neither parentheses nor double quotes. */
    private static final Pattern BETWEEN = Pattern.compile(",(?![^()]*+\\))(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)");

    private final Map<CopySetting, List<String>> given;

    private CopySettings(Map<CopySetting, List<String>> given) {
        this.given = given;
    }

    /**
     * Checks and converts the settings. A switch has the value {@code true} or {@code false}.
     *
     * @param partitionZone as in {@link ReadOptions}
     */
    public static CopyOptions parse(Map<CopySetting, List<String>> given, @Nullable ZoneId partitionZone) {
        return new CopySettings(given).options(partitionZone);
    }

    private CopyOptions options(@Nullable ZoneId partitionZone) {
        CopyOptions options = new CopyOptions()
                .mode(mode(CopySetting.MODE))
                .key(names(CopySetting.KEY))
                .exclude(names(CopySetting.EXCLUDE))
                .verify(on(CopySetting.VERIFY))
                .dryRun(on(CopySetting.DRY_RUN))
                .allowDrift(on(CopySetting.ALLOW_DRIFT))
                .where(one(CopySetting.WHERE))
                .script(one(CopySetting.SCRIPT))
                .rejectTo(one(CopySetting.REJECTS))
                .zone(parsed(CopySetting.ZONE, ZoneId::of, "a region such as Europe/Paris, an offset, or UTC"))
                .incremental(increment())
                .snowflake(pairs(CopySetting.SNOWFLAKE))
                .reading(new ReadOptions(
                                one(CopySetting.AT),
                                one(CopySetting.QUERY),
                                partitionZone,
                                pairs(CopySetting.READ),
                                "--read")
                        .choosing(files()))
                .writing(write());
        options.first = mode(CopySetting.FIRST);
        Long most = parsed(
                CopySetting.MAX_REJECTS,
                text -> text.matches("\\d{1,18}") ? Long.valueOf(text) : null,
                "a number of rows");
        options.rejectAtMost(most == null ? Long.MAX_VALUE : most);
        if (one(CopySetting.DELETE_WHERE) != null) {
            options.rule(Action.DELETE, one(CopySetting.DELETE_WHERE));
            options.mode(options.mode == null && options.increment == null ? Mode.UPSERT : options.mode);
        }
        shape(options);
        return options;
    }

    private void shape(CopyOptions options) {
        pairs(CopySetting.ADD).forEach((name, text) -> options.add(new Mapping(Mapping.Kind.CONSTANT, text, name)));
        Lists.pairs("--add-copy", "NAME=COLUMN", all(CopySetting.ADD_COPY))
                .forEach(pair -> options.add(Mapping.column(pair.getValue(), pair.getKey())));
        all(CopySetting.ADD_PATH).forEach(name -> options.add(new Mapping(Mapping.Kind.FILE, "", name)));
        for (List<String> item : Lists.items("--columns", all(CopySetting.COLUMNS))) {
            if (item.size() > 2) {
                throw invalid(CopySetting.COLUMNS, String.join("=", item), "COLUMN or COLUMN=NAME");
            }
            options.select(item.get(0), item.get(item.size() - 1));
        }
        Lists.pairs("--map", "SOURCE=SINK", all(CopySetting.MAP))
                .forEach(pair -> options.rename(pair.getKey(), pair.getValue()));
        for (String cast : terms(CopySetting.CAST)) {
            int equals = cast.lastIndexOf('=');
            if (equals < 1) {
                throw invalid(CopySetting.CAST, cast, "COLUMN=TYPE");
            }
            String type = cast.substring(equals + 1).strip();
            if (!type.equalsIgnoreCase("sink")) {
                Types.parse(type);
            }
            options.cast(
                    Lists.items("--cast", List.of(cast.substring(0, equals)))
                            .get(0)
                            .get(0),
                    type.toLowerCase(Locale.ROOT));
        }
    }

    private @Nullable Increment increment() {
        Boolean every = parsed(
                CopySetting.CHANGES,
                text -> text.matches("(?i)net|all") ? (Boolean) text.equalsIgnoreCase("all") : null,
                "net or all");
        boolean each = every != null && every;
        Increment increment = new Increment(
                one(CopySetting.WATERMARK),
                each,
                one(CopySetting.SYSTEM_COLUMNS) == null ? each : on(CopySetting.SYSTEM_COLUMNS),
                on(CopySetting.SKIP_FIRST_LOAD),
                one(CopySetting.STREAM));
        if (on(CopySetting.INCREMENTAL)) {
            return increment;
        } else if (every != null || !increment.equals(Increment.NET)) {
            throw CopyErrors.usage(
                    "--watermark, --changes, --system-columns, --skip-first-load and --stream are for incremental copies",
                    "Add --incremental");
        }
        return null;
    }

    private FileChoice files() {
        Function<String, @Nullable Instant> time = text -> (Instant) Literals.parse(ColumnType.INSTANT, text);
        return new FileChoice(
                !on(CopySetting.NO_RECURSIVE),
                one(CopySetting.FOLDERS),
                one(CopySetting.FILES),
                one(CopySetting.PREFIX),
                parsed(CopySetting.MODIFIED_FROM, time, "a time such as 2026-03-14T15:00:00Z"),
                parsed(CopySetting.MODIFIED_BEFORE, time, "a time such as 2026-03-14T15:00:00Z"),
                !on(CopySetting.NO_PARTITION_DISCOVERY),
                one(CopySetting.PARTITION_ROOT));
    }

    private WriteOptions write() {
        Long bytes = parsed(CopySetting.MAX_FILE_SIZE, CopySettings::bytes, "a size of at least 1KB, such as 256MB");
        return new WriteOptions(
                parsed(CopySetting.SINK_FORMAT, text -> text.toLowerCase(Locale.ROOT), ""),
                pairs(CopySetting.WRITE),
                terms(CopySetting.PARTITION_BY).stream()
                        .map(term -> term.matches("\"[^\"]*\"") ? term.substring(1, term.length() - 1) : term)
                        .toList(),
                on(CopySetting.MERGE_FILES),
                bytes == null ? 0 : bytes);
    }

    private static @Nullable Long bytes(String text) {
        Matcher size = SIZE.matcher(text.toLowerCase(Locale.ROOT));
        if (!size.matches()) {
            return null;
        }
        double bytes = Double.parseDouble(size.group(1))
                * Math.pow(1024, size.group(2) == null ? 0 : 1 + "kmg".indexOf(size.group(2)));
        return bytes < 1024 ? null : (Long) (long) bytes;
    }

    private @Nullable Mode mode(CopySetting setting) {
        return parsed(
                setting,
                text -> Mode.valueOf(text.toUpperCase(Locale.ROOT)),
                setting == CopySetting.FIRST
                        ? "truncate or recreate"
                        : "one of " + Arrays.toString(Mode.values()).replaceAll("[\\[\\]]", ""));
    }

    private boolean on(CopySetting setting) {
        return Objects.equals(
                parsed(
                        setting,
                        text -> text.matches("(?i)true|yes|on")
                                ? (Boolean) true
                                : text.matches("(?i)false|no|off") ? (Boolean) false : null,
                        "true or false"),
                true);
    }

    private <T> @Nullable T parsed(CopySetting setting, Function<String, @Nullable T> parser, String expected) {
        String text = one(setting);
        if (text == null) {
            return null;
        }
        T value;
        try {
            value = parser.apply(text.strip());
        } catch (IllegalArgumentException | DateTimeException e) {
            value = null;
        }
        if (value == null) {
            throw invalid(setting, text, expected);
        }
        return value;
    }

    private String[] names(CopySetting setting) {
        return Lists.items("--" + setting, all(setting)).stream()
                .map(words -> String.join("=", words))
                .toArray(String[]::new);
    }

    private List<String> terms(CopySetting setting) {
        return all(setting).stream()
                .flatMap(BETWEEN::splitAsStream)
                .map(String::strip)
                .toList();
    }

    /** A value may be a secret, so no error repeats one. */
    private Map<String, String> pairs(CopySetting setting) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : all(setting)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw CopyErrors.usage(
                        "--" + setting + " has an item with no name or no value", "Write " + setting.label());
            }
            pairs.put(pair.substring(0, equals), pair.substring(equals + 1));
        }
        return pairs;
    }

    private @Nullable String one(CopySetting setting) {
        List<String> values = all(setting);
        if (values.size() > 1) {
            throw CopyErrors.usage("--" + setting + " is given " + values.size() + " times", "Give it once");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    private List<String> all(CopySetting setting) {
        return given.getOrDefault(setting, List.of());
    }

    private static FirthException invalid(CopySetting setting, String text, String expected) {
        return CopyErrors.usage("--" + setting + " cannot take '" + text + "'", "Give " + expected);
    }
}
