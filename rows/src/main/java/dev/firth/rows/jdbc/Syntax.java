package dev.firth.rows.jdbc;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * How an engine reads names, literals and comments.
 *
 * @param quote the character around a name
 * @param fold what the engine makes of a name that has no quotes
 */
record Syntax(char quote, UnaryOperator<String> fold, Set<Feature> features) {
    static final UnaryOperator<String> LOWER = name -> name.toLowerCase(Locale.ROOT);
    static final UnaryOperator<String> UPPER = name -> name.toUpperCase(Locale.ROOT);

    /** Departures from the standard. */
    enum Feature {
        /** A backslash escapes the next character of any literal. */
        BACKSLASH_ESCAPES,
        /** It does so in {@code E'...'}. */
        ESCAPE_PREFIX,
        /** {@code $$...$$} and {@code $tag$...$tag$} are literals. */
        DOLLAR_QUOTES,
        NESTED_COMMENTS,
        /** Two slashes start a comment. */
        SLASH_COMMENTS,
        /** So does a number sign. */
        HASH_COMMENTS,
        /** {@code [...]} and {@code `...`} are names. */
        BRACKET_NAMES,
        /** Only {@code BEGIN ATOMIC} opens a block of statements. */
        ATOMIC_BLOCKS,
        /** A script goes to the server whole, up to each line that says {@code GO}. */
        BATCHES
    }

    boolean has(Feature feature) {
        return features.contains(feature);
    }

    String name(String name) {
        String mark = String.valueOf(quote);
        return mark + name.replace(mark, mark + mark) + mark;
    }

    String name(List<String> parts) {
        return parts.stream().map(this::name).collect(Collectors.joining("."));
    }

    String literal(String text) {
        return "'"
                + (has(Feature.BACKSLASH_ESCAPES)
                        ? text.replace("\\", "\\\\").replace("'", "\\'")
                        : text.replace("'", "''"))
                + "'";
    }
}
