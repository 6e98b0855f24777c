package dev.firth.rows.text;

import dev.firth.rows.BadRow;
import java.nio.charset.Charset;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A user's options, checked before any file is read. Those of the other format are accepted, and have no effect. */
final class TextOptions {
    static final String NONE = "none";

    private static final Pattern PLAIN_WORD = Pattern.compile("[\\w.,=/:%+-]*");
    private static final Pattern CODE_POINT = Pattern.compile("\\\\[ux]\\p{XDigit}{2,4}");

    private final Map<Option, String> general = new EnumMap<>(Option.class);
    private final Map<String, Map<Option, String>> byColumn = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final Set<String> textColumns = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    private final List<String> nullMarkers;
    private final String flag;

    private final @Nullable Consumer<BadRow> rejects;

    TextOptions(Map<String, String> given, String flag, @Nullable Consumer<BadRow> rejects) {
        this.flag = flag;
        this.rejects = rejects;
        given.forEach((key, value) -> {
            String[] parts = key.split("\\.", 2);
            Option option = named(parts[0]);
            if (parts.length == 1) {
                general.put(option, checked(option, value));
            } else if (option.byColumn()) {
                byColumn.computeIfAbsent(parts[1], column -> new EnumMap<>(Option.class))
                        .put(option, checked(option, value));
            } else {
                throw TextErrors.usage(
                        "The option " + option + " cannot be set for one column", "Write " + hint(option, value));
            }
        });
        textColumns.addAll(names(Option.TEXT));
        String markers = general.get(Option.NULL);
        nullMarkers = markers == null ? List.of() : List.of(markers.split("\\|", -1));
    }

    private TextOptions(TextOptions other, @Nullable Consumer<BadRow> rejects) {
        this.general.putAll(other.general);
        this.byColumn.putAll(other.byColumn);
        this.textColumns.addAll(other.textColumns);
        this.nullMarkers = other.nullMarkers;
        this.flag = other.flag;
        this.rejects = rejects;
    }

    TextOptions rejectingTo(@Nullable Consumer<BadRow> consumer) {
        return new TextOptions(this, consumer);
    }

    /** For a pass that must leave out the same rows as a read does, and tell nobody. */
    TextOptions quiet() {
        return rejects == null ? this : rejectingTo(row -> {});
    }

    /** Whether a row that cannot be read is left out, and is no error. */
    boolean rejects() {
        return rejects != null;
    }

    void reject(BadRow row) {
        Objects.requireNonNull(rejects).accept(row);
    }

    @Nullable
    String own(Option option, String column) {
        return byColumn.getOrDefault(column, Map.of()).get(option);
    }

    @Nullable
    String get(Option option) {
        return general.get(option);
    }

    /** The column's own setting, or else the general one. */
    @Nullable
    String get(Option option, String column) {
        String own = own(option, column);
        return own != null ? own : general.get(option);
    }

    boolean has(Option option) {
        return general.containsKey(option);
    }

    boolean is(Option option, String value) {
        return value.equals(general.get(option));
    }

    /** The items of a list with commas between them. */
    List<String> names(Option option) {
        String value = general.get(option);
        return value == null
                ? List.of()
                : Arrays.stream(value.split(",", -1)).map(String::strip).toList();
    }

    List<String> nullMarkers() {
        return nullMarkers;
    }

    boolean isText(String column) {
        return textColumns.contains(column) || textColumns.contains("*");
    }

    /** The columns that options name, and that are none of these. */
    Set<String> unknownColumns(Collection<String> columns) {
        Set<String> unknown = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        unknown.addAll(byColumn.keySet());
        unknown.addAll(textColumns);
        unknown.remove("*");
        columns.forEach(unknown::remove);
        return unknown;
    }

    /** The words to type in a shell. */
    String hint(Option option, String value) {
        return words(option + "=" + value);
    }

    String hint(Option option, String column, String value) {
        return words(option + "." + column + "=" + value);
    }

    /** For an option with two ways out. */
    String either(Option option, String first, String second) {
        return hint(option, first) + " or " + hint(option, second);
    }

    private String words(String setting) {
        return flag + " "
                + (PLAIN_WORD.matcher(setting).matches() ? setting : "'" + setting.replace("'", "'\\''") + "'");
    }

    private Option named(String name) {
        List<String> known = new ArrayList<>();
        for (Option option : Option.values()) {
            if (option.toString().equals(name)) {
                return option;
            }
            known.add(option.toString());
        }
        throw TextErrors.usage(
                flag + " has no option " + TextErrors.show(name), "The options are " + String.join(", ", known));
    }

    private String checked(Option option, String value) {
        if (!option.choices().isEmpty()) {
            String choice = value.toLowerCase(Locale.ROOT);
            require(option.choices().contains(choice), option, value, "one of " + String.join(" ", option.choices()));
            return choice;
        }
        return switch (option) {
            case DELIMITER -> {
                String delimiter = characters(value);
                require(delimiter.matches("[^\r\n]{1,16}"), option, value, "a few characters, tab or none");
                yield delimiter;
            }
            case ROW_DELIMITER, QUOTE, ESCAPE -> {
                String single = characters(value);
                require(single.length() == 1 || single.equals(NONE), option, value, "one character, or none");
                yield single;
            }
            case DOCUMENT -> {
                require(!value.isBlank(), option, value, "a column's name");
                yield value;
            }
            case SKIP_LINES -> {
                require(value.matches("[0-9]{1,9}"), option, value, "a count of lines");
                yield value;
            }
            case ENCODING ->
                parsed(option, value, "a name such as utf-8 or windows-1252", () -> Charset.forName(value));
            case ZONE -> parsed(option, value, "a zone such as UTC or Europe/Paris", () -> ZoneId.of(value));
            case DATE_FORMAT, TIME_FORMAT, TIMESTAMP_FORMAT ->
                parsed(
                        option,
                        value,
                        "a pattern such as dd/MM/yy HH:mm, or one of " + TimeFormat.COUNTS,
                        () -> TimeFormat.of(value));
            default -> value;
        };
    }

    private String parsed(Option option, String value, String expected, Runnable parse) {
        try {
            parse.run();
            return value;
        } catch (IllegalArgumentException | DateTimeException e) {
            throw invalid(option, value, expected);
        }
    }

    private void require(boolean holds, Option option, String value, String expected) {
        if (!holds) {
            throw invalid(option, value, expected);
        }
    }

    private RuntimeException invalid(Option option, String value, String expected) {
        return TextErrors.usage(flag + " " + option + " cannot be " + TextErrors.show(value), "Give " + expected);
    }

    /** Names for what is hard to type. */
    private static String characters(String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "tab", "\\t" -> "\t";
            case "comma" -> ",";
            case "semicolon" -> ";";
            case "pipe" -> "|";
            case "space" -> " ";
            case "double" -> "\"";
            case "single" -> "'";
            case "backslash", "\\\\" -> "\\";
            case "lf", "\\n" -> "\n";
            case "cr", "\\r" -> "\r";
            case "", NONE, "crlf", "\\r\\n", "\r\n" -> NONE;
            default ->
                CODE_POINT.matcher(value).matches()
                        ? Character.toString(Integer.parseInt(value.substring(2), 16))
                        : value;
        };
    }
}
