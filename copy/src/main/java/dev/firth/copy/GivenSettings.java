package dev.firth.copy;

import dev.firth.storage.FirthException;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Settings as users type them. A getter gives null, false or nothing for one that is not given.
 *
 * @param <K> a setting, which prints as its flag without the dashes
 */
public record GivenSettings<K>(Map<K, List<String>> given) {
    public List<String> all(K setting) {
        return given.getOrDefault(setting, List.of());
    }

    public @Nullable String one(K setting) {
        List<String> values = all(setting);
        if (values.size() > 1) {
            throw CopyErrors.usage("--" + setting + " is given " + values.size() + " times", "Give it once");
        }
        return values.isEmpty() ? null : values.get(0);
    }

    /** The parser returns null, or throws, for text that is not what is expected. */
    public <T> @Nullable T parsed(K setting, Function<String, @Nullable T> parser, String expected) {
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

    public boolean on(K setting) {
        return Objects.equals(
                parsed(
                        setting,
                        text -> text.matches("(?i)true|yes|on")
                                ? (Boolean) true
                                : text.matches("(?i)false|no|off") ? (Boolean) false : null,
                        "true or false"),
                true);
    }

    public @Nullable Integer number(K setting) {
        return parsed(setting, Integer::valueOf, "a whole number");
    }

    public @Nullable ZoneId zone(K setting) {
        return parsed(setting, ZoneId::of, "a region such as Europe/Paris, an offset, or UTC");
    }

    public @Nullable Duration duration(K setting) {
        String text = one(setting);
        return text == null ? null : Durations.parse("--" + setting, text);
    }

    String[] names(K setting) {
        return Lists.items("--" + setting, all(setting)).stream()
                .map(words -> String.join("=", words))
                .toArray(String[]::new);
    }

    /** A value may be a secret, so no error repeats one. */
    Map<String, String> pairs(K setting, String shape) {
        Map<String, String> pairs = new LinkedHashMap<>();
        for (String pair : all(setting)) {
            int equals = pair.indexOf('=');
            if (equals < 1) {
                throw CopyErrors.usage("--" + setting + " has an item with no name or no value", "Write " + shape);
            }
            putOnce("--" + setting, pairs, pair.substring(0, equals), pair.substring(equals + 1));
        }
        return pairs;
    }

    /** Refuses a second value for a name, since one of the two would be dropped. */
    static void putOnce(String flag, Map<String, String> values, String name, String value) {
        String earlier = values.put(name, value);
        if (earlier != null && !earlier.equals(value)) {
            throw CopyErrors.usage(flag + " has two values for " + name, "Give it one");
        }
    }

    static FirthException invalid(Object setting, String text, String expected) {
        return CopyErrors.usage("--" + setting + " cannot take '" + text + "'", "Give " + expected);
    }
}
