package dev.firth.copy.pipeline;

import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The secret texts of a run, which are starred out of all that it reports. Safe for many threads. */
final class Masks {
    static final String STARS = "****";
    /** A shorter text is hidden only as a whole word, or it would take pieces out of every message. */
    private static final int SHORT = 4;

    private final Set<String> secrets = new ConcurrentSkipListSet<>(
            Comparator.comparingInt(String::length).reversed().thenComparing(Comparator.naturalOrder()));

    /** The value, or each one in it. */
    void add(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            map.values().forEach(this::add);
        } else if (value instanceof List<?> list) {
            list.forEach(this::add);
        } else if (!(value instanceof Boolean)
                && !Operands.isUnknown(value)
                && !Operands.text(value).isBlank()) {
            secrets.add(Operands.text(value));
        }
    }

    boolean has(@Nullable Object value) {
        return value instanceof String text && secrets.contains(text);
    }

    String hide(String text) {
        String hidden = text;
        for (String secret : secrets) {
            if (secret.length() >= SHORT) {
                // A database folds the case of what it takes for a name.
                hidden = hidden.replace(secret, STARS)
                        .replace(secret.toLowerCase(Locale.ROOT), STARS)
                        .replace(secret.toUpperCase(Locale.ROOT), STARS);
            } else if (hidden.contains(secret)) {
                hidden = hidden.replaceAll("(?<!\\w)" + Pattern.quote(secret) + "(?!\\w)", STARS);
            }
        }
        return hidden;
    }

    List<String> hide(List<String> lines) {
        return lines.stream().map(this::hide).toList();
    }

    /** An output as JSON can hold it. */
    @Nullable
    Object hideIn(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            Map<String, @Nullable Object> hidden = new LinkedHashMap<>();
            map.forEach((key, field) -> hidden.put(hide(String.valueOf(key)), hideIn(field)));
            return hidden;
        } else if (value instanceof List<?> list) {
            return list.stream().map(this::hideIn).toList();
        } else if (value instanceof Number) {
            String digits = Operands.text(value);
            return digits.length() >= SHORT && has(digits) ? STARS : value;
        }
        return value == null || value instanceof Boolean ? value : hide(Operands.text(value));
    }
}
