package dev.firth.copy;

import dev.firth.parity.BinaryMode;
import dev.firth.parity.CompareOptions;
import dev.firth.parity.Side;
import dev.firth.rows.ReadOptions;
import dev.firth.storage.Location;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Makes the options and the sides of a comparison from settings as users type them, by the names of the flags. */
public final class CompareSettings {
    public static final List<String> NAMES = List.of(
            "key",
            "columns",
            "exclude",
            "map",
            "where",
            "tolerance",
            "binary",
            "diff",
            "show",
            "check-keys",
            "wait",
            "at-mirror",
            "state",
            "watermark",
            "recheck",
            "no-pushdown",
            "md5",
            "read",
            "left-at",
            "left-query",
            "left-read",
            "right-at",
            "right-query",
            "right-read");

    private final GivenSettings<String> given;

    /** A switch has the value {@code true} or {@code false}. */
    public CompareSettings(Map<String, List<String>> given) {
        this.given = new GivenSettings<>(given);
    }

    public CompareOptions options() {
        CompareOptions options = new CompareOptions()
                .key(given.names("key"))
                .only(given.names("columns"))
                .exclude(given.names("exclude"))
                .checkAllKeys(given.on("check-keys"))
                .atMirror(given.on("at-mirror"))
                .pushdown(!given.on("no-pushdown"))
                .portableHash(given.on("md5"));
        Lists.pairs("--map", "LEFT=RIGHT", given.all("map"))
                .forEach(pair -> options.map(pair.getKey(), pair.getValue()));
        Lists.pairs("--tolerance", "COLUMN=AMOUNT", given.all("tolerance"))
                .forEach(pair -> options.tolerate(pair.getKey(), pair.getValue()));
        for (List<String> item : Lists.items("--binary", given.all("binary"))) {
            int columnWords = Math.min(1, item.size() - 1);
            String mode = String.join("=", item.subList(columnWords, item.size()));
            options.binary(columnWords == 0 ? null : item.get(0), mode(mode));
        }
        set(given.one("where"), options::where);
        set(given.one("diff"), file -> options.diffTo(Location.parse(file)));
        set(given.number("show"), options::show);
        set(given.duration("wait"), options::waitForMirror);
        set(given.one("state"), file -> options.state(Location.parse(file)));
        set(given.one("watermark"), options::watermark);
        set(given.duration("recheck"), options::recheckAfter);
        return options;
    }

    /**
     * One of the tables, with the settings that are its own.
     *
     * @param side {@code left} or {@code right}
     * @param partitionZone as in {@link ReadOptions}
     */
    public Side side(String side, String address, @Nullable ZoneId partitionZone) {
        Map<String, String> text = given.pairs("read", "KEY=VALUE");
        Map<String, String> own = given.pairs(side + "-read", "KEY=VALUE");
        String flag = own.isEmpty() && !text.isEmpty() ? "--read" : "--" + side + "-read";
        text.putAll(own);
        return new Side(
                address,
                new ReadOptions(given.one(side + "-at"), given.one(side + "-query"), partitionZone, text, flag));
    }

    private static <T> void set(@Nullable T value, Consumer<T> setter) {
        if (value != null) {
            setter.accept(value);
        }
    }

    private static BinaryMode mode(String name) {
        try {
            return BinaryMode.valueOf(name.toUpperCase(Locale.ROOT));
        } catch (IllegalArgumentException e) {
            throw CopyErrors.usage("--binary has no mode '" + name + "'", "Use bytes, hash, length or skip");
        }
    }
}
