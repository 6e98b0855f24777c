package dev.firth.rows.jdbc;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The settings of a copy to or from Snowflake.
 *
 * @param integration as SQL has it
 * @param stage as the user wrote it
 * @param offline whether a dry run plans for a new table, without connecting
 * @param copy by their names in upper case, with values as SQL has them
 * @param format the same
 */
public record SnowflakeOptions(
        @Nullable String integration,
        @Nullable String stage,
        @Nullable String staging,
        @Nullable String route,
        boolean offline,
        Map<String, String> copy,
        Map<String, String> format) {
    private static final List<String> KEYS = List.of("storage-integration", "stage", "staging", "route", "offline");
    private static final int MOST_CHARACTERS = 1000;
    private static final String LITERAL = "'(?:[^'\\\\]++|''|\\\\.)*+'";
    private static final Pattern WHOLE = Pattern.compile("(?s)" + LITERAL);
    private static final Pattern LIST =
            Pattern.compile("(?s)\\(\\s*+(?:" + LITERAL + "\\s*+(?:,\\s*+" + LITERAL + "\\s*+)*+)?\\)");

    /** These choose the files, or change the answer by which Firth counts the rows. */
    private static final Set<String> RESERVED = Set.of(("CREDENTIALS DETAILED_OUTPUT ENCRYPTION FILES FILE_FORMAT"
                    + " FORMAT_NAME INCLUDE_METADATA LOAD_MODE PARSE_HEADER PARTITION_BY PATTERN RETURN_FAILED_ONLY"
                    + " STORAGE_INTEGRATION TYPE VALIDATION_MODE")
            .split(" "));

    private static final Set<String> WORDS = Set.of("BINARY_FORMAT", "COMPRESSION", "MATCH_BY_COLUMN_NAME", "ON_ERROR");
    private static final Pattern TEXTS = Pattern.compile("ESCAPE.*|.*_(?:DELIMITER|FORMAT|BY|EXTENSION)|ENCODING");

    public static SnowflakeOptions parse(Map<String, String> settings) {
        Map<String, String> copy = new TreeMap<>();
        Map<String, String> format = new TreeMap<>();
        settings.forEach((key, value) -> {
            if (key.startsWith("copy.") || key.startsWith("format.")) {
                pass(key, value, key.startsWith("copy.") ? copy : format);
            } else if (!KEYS.contains(key)) {
                throw SnowflakeErrors.usage(
                        "Snowflake has no setting " + key,
                        "Use " + String.join(", ", KEYS) + ", copy.NAME or format.NAME");
            }
        });
        String integration = settings.get("storage-integration");
        return new SnowflakeOptions(
                integration == null ? null : integration(integration),
                settings.containsKey("stage") ? settings.get("stage").replaceFirst("^@", "") : null,
                settings.get("staging"),
                choice(settings, "route", "direct", "staged"),
                "true".equals(choice(settings, "offline", "true", "false")),
                Collections.unmodifiableMap(copy),
                Collections.unmodifiableMap(format));
    }

    /** Whether the user has given a copy option this value. */
    public boolean says(String option, boolean value) {
        return Boolean.toString(value).equalsIgnoreCase(copy.get(option));
    }

    /** Whether a load goes on after a row that Snowflake cannot take. */
    public boolean skipsErrors() {
        return !copy.getOrDefault("ON_ERROR", "ABORT_STATEMENT").equals("ABORT_STATEMENT");
    }

    boolean cutsText() {
        return says("TRUNCATECOLUMNS", true) || says("ENFORCE_LENGTH", false);
    }

    boolean losesRows() {
        return skipsErrors() || copy.containsKey("SIZE_LIMIT") || says("FORCE", false);
    }

    public static String literal(String text) {
        return SnowflakeDialect.SYNTAX
                .literal(text)
                .replace("\n", "\\n")
                .replace("\r", "\\r")
                .replace("\t", "\\t")
                .replace("\0", "\\x00");
    }

    /** Firth's own options and the user's, which outrank them, as a statement has them. */
    static String clause(Map<String, String> own, Map<String, String> users) {
        Map<String, String> all = new TreeMap<>(own);
        all.putAll(users);
        String type = all.remove("TYPE");
        StringJoiner clause = new StringJoiner(" ");
        if (type != null) {
            clause.add("TYPE = " + type);
        }
        all.forEach((name, value) -> clause.add(name + " = " + value));
        return clause.toString();
    }

    /** With only some of the options, for files that Firth itself writes or reads. */
    SnowflakeOptions keeping(Predicate<String> copyOptions, Predicate<String> formatOptions, List<String> warnings) {
        return new SnowflakeOptions(
                integration,
                stage,
                staging,
                route,
                offline,
                kept(copy, copyOptions, "copy.", warnings),
                kept(format, formatOptions, "format.", warnings));
    }

    private static Map<String, String> kept(
            Map<String, String> options, Predicate<String> test, String group, List<String> warnings) {
        Map<String, String> kept = new TreeMap<>();
        options.forEach((name, value) -> {
            if (test.test(name)) {
                kept.put(name, value);
            } else {
                warnings.add(
                        group + name + " has no effect on a staged copy, whose files Firth itself reads and writes");
            }
        });
        return kept;
    }

    private static void pass(String key, String value, Map<String, String> options) {
        String name = Syntax.UPPER.apply(key.substring(key.indexOf('.') + 1));
        if (!name.matches("[A-Z][A-Z0-9_]{0,63}") || value.length() > MOST_CHARACTERS) {
            throw SnowflakeErrors.usage(
                    key + " is no name of an option, or its value is too long",
                    "Give a name such as copy.ON_ERROR, and up to " + MOST_CHARACTERS + " characters");
        } else if (RESERVED.contains(name)) {
            throw SnowflakeErrors.usage(
                    key + " cannot be set, because Firth names the files and counts their rows", "Leave it out");
        } else if (options.put(name, sql(name, value)) != null) {
            throw SnowflakeErrors.usage(key + " is given in two spellings", "Keep one of them");
        }
    }

    /** Whatever is not a word, a number, one whole literal or a list of them becomes a literal. */
    private static String sql(String name, String value) {
        String given = value.strip();
        if (given.length() > 2 && given.matches("\"[^\"]*\"")) {
            return sql(name, given.substring(1, given.length() - 1));
        }
        boolean quoted = WHOLE.matcher(given).matches();
        String bare = Syntax.UPPER.apply(quoted ? given.substring(1, given.length() - 1) : given);
        String text = quoted
                ? given
                : literal(value.replace("\\t", "\t").replace("\\n", "\n").replace("\\r", "\r"));
        if (name.equals("NULL_IF")) {
            return LIST.matcher(given).matches() ? given : "(" + text + ")";
        }
        String words = WORDS.contains(name) ? "\\w+" : TEXTS.matcher(name).matches() ? "NONE|AUTO" : "TRUE|FALSE|\\d+";
        return bare.matches(words) ? bare : text;
    }

    private static String integration(String written) {
        TableName name = TableName.parse(written);
        if (name.parts().size() > 1) {
            throw SnowflakeErrors.usage(written + " is not the name of a storage integration", "Give one word");
        }
        return SnowflakeDialect.SYNTAX.name(name.table().folded(SnowflakeDialect.SYNTAX));
    }

    private static @Nullable String choice(Map<String, String> settings, String key, String one, String other) {
        String value = settings.get(key);
        if (value != null && !value.equals(one) && !value.equals(other)) {
            throw SnowflakeErrors.usage(
                    "The Snowflake setting " + key + " cannot be " + value, "Give " + one + " or " + other);
        }
        return value;
    }
}
