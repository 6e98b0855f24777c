package dev.firth.copy;

import dev.firth.copy.convert.Types;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileChoice;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.filter.Literals;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.WriteOptions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes the options of a copy from settings as users type them. */
public final class CopySettings {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12}(?:\\.\\d{1,3})?) ?(?:([kmg])i?)?b?");
    /** A comma that is in neither parentheses nor double quotes. */
    private static final Pattern BETWEEN = Pattern.compile(",(?![^()]*+\\))(?=[^\"]*+(?:\"[^\"]*+\"[^\"]*+)*+$)");

    private final GivenSettings<CopySetting> given;

    private CopySettings(Map<CopySetting, List<String>> given) {
        this.given = new GivenSettings<>(given);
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
                .key(given.names(CopySetting.KEY))
                .exclude(given.names(CopySetting.EXCLUDE))
                .verify(given.on(CopySetting.VERIFY))
                .dryRun(given.on(CopySetting.DRY_RUN))
                .allowDrift(given.on(CopySetting.ALLOW_DRIFT))
                .where(given.one(CopySetting.WHERE))
                .script(given.one(CopySetting.SCRIPT))
                .rejectTo(given.one(CopySetting.REJECTS))
                .zone(given.zone(CopySetting.ZONE))
                .incremental(increment())
                .snowflake(pairs(CopySetting.SNOWFLAKE))
                .reading(new ReadOptions(
                                given.one(CopySetting.AT),
                                given.one(CopySetting.QUERY),
                                partitionZone,
                                textOptions(),
                                "--read")
                        .choosing(files()))
                .writing(write());
        options.first = mode(CopySetting.FIRST);
        Long most = given.parsed(
                CopySetting.MAX_REJECTS,
                text -> text.matches("\\d{1,18}") ? Long.valueOf(text) : null,
                "a number of rows");
        options.rejectAtMost(most == null ? Long.MAX_VALUE : most);
        if (given.one(CopySetting.DELETE_WHERE) != null) {
            if (options.mode == Mode.DELETE) {
                throw CopyErrors.usage(
                        "--mode delete would also delete the rows that do not meet --delete-where",
                        "Choose the rows with --where, or leave out the mode to upsert the others");
            }
            options.rule(Action.DELETE, given.one(CopySetting.DELETE_WHERE));
            options.mode(options.mode == null && options.increment == null ? Mode.UPSERT : options.mode);
        }
        shape(options);
        return options;
    }

    /** Text is read as the sink's types, so its reader makes the conversions that the zone is for. */
    private Map<String, String> textOptions() {
        Map<String, String> text = pairs(CopySetting.READ);
        ZoneId zone = given.zone(CopySetting.ZONE);
        if (zone != null) {
            text.putIfAbsent("zone", zone.getId());
        }
        return text;
    }

    private void shape(CopyOptions options) {
        pairs(CopySetting.ADD).forEach((name, text) -> options.add(new Mapping(Mapping.Kind.CONSTANT, text, name)));
        Lists.pairs("--add-copy", "NAME=COLUMN", given.all(CopySetting.ADD_COPY))
                .forEach(pair -> options.add(Mapping.column(pair.getValue(), pair.getKey())));
        given.all(CopySetting.ADD_PATH).forEach(name -> options.add(new Mapping(Mapping.Kind.FILE, "", name)));
        for (List<String> item : Lists.items("--columns", given.all(CopySetting.COLUMNS))) {
            if (item.size() > 2) {
                throw GivenSettings.invalid(CopySetting.COLUMNS, String.join("=", item), "COLUMN or COLUMN=NAME");
            }
            options.select(item.get(0), item.get(item.size() - 1));
        }
        Lists.pairs("--map", "SOURCE=SINK", given.all(CopySetting.MAP))
                .forEach(pair -> GivenSettings.putOnce("--map", options.renames, pair.getKey(), pair.getValue()));
        for (String cast : terms(CopySetting.CAST)) {
            int equals = cast.lastIndexOf('=');
            if (equals < 1) {
                throw GivenSettings.invalid(CopySetting.CAST, cast, "COLUMN=TYPE");
            }
            String type = cast.substring(equals + 1).strip();
            if (!type.equalsIgnoreCase("sink")) {
                Types.parse(type);
            }
            GivenSettings.putOnce(
                    "--cast",
                    options.casts,
                    Lists.items("--cast", List.of(cast.substring(0, equals)))
                            .get(0)
                            .get(0),
                    type.toLowerCase(Locale.ROOT));
        }
    }

    private @Nullable Increment increment() {
        Boolean every = given.parsed(
                CopySetting.CHANGES,
                text -> text.matches("(?i)net|all") ? (Boolean) text.equalsIgnoreCase("all") : null,
                "net or all");
        boolean each = every != null && every;
        Increment increment = new Increment(
                given.one(CopySetting.WATERMARK),
                each,
                given.one(CopySetting.SYSTEM_COLUMNS) == null ? each : given.on(CopySetting.SYSTEM_COLUMNS),
                given.on(CopySetting.SKIP_FIRST_LOAD),
                given.one(CopySetting.STREAM));
        if (given.on(CopySetting.INCREMENTAL)) {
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
                        !given.on(CopySetting.NO_RECURSIVE),
                        given.one(CopySetting.FOLDERS),
                        given.one(CopySetting.FILES),
                        given.one(CopySetting.PREFIX),
                        given.parsed(CopySetting.MODIFIED_FROM, time, "a time such as 2026-03-14T15:00:00Z"),
                        given.parsed(CopySetting.MODIFIED_BEFORE, time, "a time such as 2026-03-14T15:00:00Z"),
                        !given.on(CopySetting.NO_PARTITION_DISCOVERY),
                        given.one(CopySetting.PARTITION_ROOT))
                .listing(given.one(CopySetting.FILE_LIST), null);
    }

    private WriteOptions write() {
        Long bytes =
                given.parsed(CopySetting.MAX_FILE_SIZE, CopySettings::bytes, "a size of at least 1KB, such as 256MB");
        return new WriteOptions(
                given.parsed(CopySetting.SINK_FORMAT, text -> text.toLowerCase(Locale.ROOT), ""),
                pairs(CopySetting.WRITE),
                terms(CopySetting.PARTITION_BY).stream()
                        .map(term -> term.matches("\"[^\"]*\"") ? term.substring(1, term.length() - 1) : term)
                        .toList(),
                given.on(CopySetting.MERGE_FILES),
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
        return given.parsed(
                setting,
                text -> Mode.valueOf(text.toUpperCase(Locale.ROOT)),
                setting == CopySetting.FIRST
                        ? "truncate or recreate"
                        : "one of " + Arrays.toString(Mode.values()).replaceAll("[\\[\\]]", ""));
    }

    private List<String> terms(CopySetting setting) {
        return given.all(setting).stream()
                .flatMap(BETWEEN::splitAsStream)
                .map(String::strip)
                .toList();
    }

    private Map<String, String> pairs(CopySetting setting) {
        return given.pairs(setting, setting.label());
    }
}
