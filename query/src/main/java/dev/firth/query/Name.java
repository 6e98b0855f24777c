package dev.firth.query;

import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One part of a name, as it was typed. An unquoted name is stored in lower case. As in Snowflake, {@code orders} and
 * {@code "ORDERS"} mean the same, and {@code "Orders"} something else.
 */
public record Name(String text, boolean quoted) {
    /** The name that a new object gets. */
    public String stored() {
        return quoted ? text : text.toLowerCase(Locale.ROOT);
    }

    /** The stored names that this one finds, the better first. */
    public List<String> spellings() {
        String upper = text.toUpperCase(Locale.ROOT);
        return quoted && !text.equals(upper)
                ? List.of(text)
                : Stream.of(stored(), upper, text.toLowerCase(Locale.ROOT))
                        .distinct()
                        .toList();
    }

    /** The column that this names: the one so spelled, or else the only one that differs in case. Null if none. */
    public <T> @Nullable T among(List<T> columns, Function<T, String> names) {
        List<T> alike = columns.stream()
                .filter(column -> names.apply(column).equalsIgnoreCase(text))
                .toList();
        return alike.size() == 1
                ? alike.get(0)
                : spellings().stream()
                        .flatMap(spelling -> alike.stream()
                                .filter(column -> names.apply(column).equals(spelling)))
                        .findFirst()
                        .orElse(null);
    }

    /** A stored name, as a statement has to spell it. */
    public static Name of(String stored) {
        return new Name(stored, !stored.matches("[a-z_][a-z0-9_$]*"));
    }

    public static String join(List<Name> parts) {
        return parts.stream().map(Name::toString).collect(Collectors.joining("."));
    }

    @Override
    public String toString() {
        return quoted ? '"' + text.replace("\"", "\"\"") + '"' : text;
    }
}
