package dev.firth.catalog;

import dev.firth.bridge.Reader;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.storage.FirthException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** The flags of {@code firth sync}, as options of a table. */
final class SyncSettings {
    /** Before their keys in an entry's body. */
    static final String PREFIX = "sync.";

    static final List<String> OPTIONS = List.of(
            "MEND",
            "READER",
            "FORMAT_VERSION",
            "ICEBERG_VERSION",
            "PARTITION_ZONE",
            "CHECK_FOOTERS",
            "KEEP_SNAPSHOTS",
            "GRACE_SECONDS");

    /** Those that hold for one refresh. */
    static final List<String> ONCE = List.of("REBUILD", "AT_VERSION");

    private static final String ZONE = "partition_zone";
    private static final Pattern FLAG =
            Pattern.compile("(?<= |^|\\()--(mend|rebuild|to|at|partition-zone|keep-snapshots|format-version|reader)\\b"
                    + "(?: (\\d+|pyiceberg)\\b)?");

    private SyncSettings() {}

    /** The entry with the options that are given. */
    static Entry assign(Entry table, Options options) {
        Entry changed = table;
        for (String option : OPTIONS) {
            if (options.has(option)) {
                String key = option.equals("ICEBERG_VERSION") ? "FORMAT_VERSION" : option;
                changed = changed.with(PREFIX + key.toLowerCase(Locale.ROOT), value(options, option));
            }
        }
        return changed;
    }

    /** A mirror remembers its settings, so those that only the replaced table had are turned off by name. */
    static Entry replacing(@Nullable Entry old, Entry table) {
        if (old == null
                || table.kind() != Entry.Kind.MIRROR
                || !table.required(Definition.MIRROR).equals(old.optional(Definition.MIRROR))) {
            return table;
        }
        Map<String, String> body = new TreeMap<>(table.body());
        Map.of("mend", "false", "check_footers", "false", "reader", "NONE", ZONE, "UTC")
                .forEach((key, off) -> {
                    if (old.optional(PREFIX + key) != null) {
                        body.putIfAbsent(PREFIX + key, off);
                    }
                });
        return table.withBody(body);
    }

    /** With the zone of a mirror that it took over, which is the one setting that changes values. */
    static Entry withInherited(Entry table, TableMetadata mirror, Principal maker) {
        String zone = mirror.properties().get(MirrorKeys.PARTITION_ZONE);
        if (zone == null || table.optional(PREFIX + ZONE) != null) {
            return table;
        }
        maker.warn(table.name() + " keeps the PARTITION_ZONE of the mirror that was there, which is '" + zone + "'");
        return table.with(PREFIX + ZONE, zone);
    }

    static SyncOptions of(Entry table) {
        SyncOptions sync = SyncOptions.defaults();
        for (Map.Entry<String, String> setting :
                Entry.below(table.body(), PREFIX).entrySet()) {
            String value = setting.getValue();
            sync = switch (setting.getKey()) {
                case "mend" -> sync.mend(Boolean.parseBoolean(value));
                case "check_footers" -> sync.checkFooters(Boolean.parseBoolean(value));
                case "reader" -> sync.reader(Reader.valueOf(value));
                case "format_version" -> sync.formatVersion(Integer.parseInt(value));
                case ZONE -> sync.partitionZone(ZoneId.of(value));
                case "keep_snapshots" -> sync.keepSnapshots(Integer.parseInt(value));
                case "grace_seconds" -> sync.grace(Duration.ofSeconds(Long.parseLong(value)));
                default -> throw new IllegalStateException("The store has the unknown setting " + setting.getKey());
            };
        }
        return sync;
    }

    static UnaryOperator<SyncOptions> once(Options options) {
        boolean rebuild = options.has("REBUILD") && options.truth("REBUILD");
        long at = options.has("AT_VERSION") ? options.number("AT_VERSION", 0, Long.MAX_VALUE) : -1;
        return sync -> at < 0 ? sync.rebuild(rebuild) : sync.rebuild(rebuild).at(at);
    }

    /** The failure, with options where it names flags. */
    static FirthException forStatements(FirthException failure) {
        return new FirthException(
                failure.code(), forStatements(failure.getMessage()), forStatements(failure.hint()), failure.getCause());
    }

    static String forStatements(String text) {
        return FLAG.matcher(text).replaceAll(flag -> {
            String option = switch (flag.group(1)) {
                case "mend" -> "MEND = TRUE";
                case "rebuild" -> "REBUILD = TRUE";
                case "to" -> "MIRROR_LOCATION";
                case "at" -> "AT_VERSION";
                default -> flag.group(1).toUpperCase(Locale.ROOT).replace('-', '_');
            };
            return flag.group(2) == null ? option : option + " = " + flag.group(2);
        });
    }

    private static String value(Options options, String option) {
        return switch (option) {
            case "MEND", "CHECK_FOOTERS" -> Boolean.toString(options.truth(option));
            case "READER" -> options.choice(option, "PYICEBERG", "NONE");
            case "PARTITION_ZONE" -> zone(options, option);
            case "KEEP_SNAPSHOTS" -> Long.toString(options.number(option, 3, 10_000));
            case "GRACE_SECONDS" -> Long.toString(options.number(option, 0, Integer.MAX_VALUE));
            default -> Long.toString(options.number(option, 2, 3));
        };
    }

    private static String zone(Options options, String option) {
        try {
            return ZoneId.of(options.text(option)).getId();
        } catch (DateTimeException e) {
            throw options.error(
                    option, "is no time zone", "Give a region such as 'America/Los_Angeles', an offset, or 'UTC'");
        }
    }
}
