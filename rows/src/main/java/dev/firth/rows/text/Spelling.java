package dev.firth.rows.text;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How the values of one column are spelled, as far as the user has said. The survey and the reads share it. */
final class Spelling {
    private final List<TimeFormat> formats = new ArrayList<>();
    private final List<String> nullMarkers;
    private final @Nullable String unit;
    private final @Nullable String decimal;
    private final boolean trims;

    Spelling(TextOptions options, String column) {
        for (Option option : List.of(Option.TIMESTAMP_FORMAT, Option.DATE_FORMAT, Option.TIME_FORMAT)) {
            String format = options.get(option, column);
            if (format != null) {
                formats.add(TimeFormat.of(format));
            }
        }
        nullMarkers = options.nullMarkers();
        unit = options.get(Option.UNIT, column);
        decimal = options.get(Option.DECIMAL, column);
        trims = "true".equals(options.get(Option.TRIM, column));
    }

    /** A value of a text column. */
    String text(String cell) {
        return trims ? strip(cell) : cell;
    }

    /** Less the unit before or after it. */
    String number(String text) {
        if (unit == null) {
            return text;
        } else if (text.endsWith(unit)) {
            return strip(text.substring(0, text.length() - unit.length()));
        }
        String sign = text.startsWith("-" + unit) ? "-" : "";
        return text.startsWith(unit, sign.length())
                ? sign + strip(text.substring(sign.length() + unit.length()))
                : text;
    }

    /** A named format takes the place of the spellings that it might contradict. */
    @Nullable
    Moment moment(String text, boolean counts) {
        Moment moment = formatted(text, counts);
        if (moment != null) {
            return moment;
        }
        moment = TimeText.parse(text);
        boolean ordered = moment != null && moment.hasDate() && (moment.date() == null || moment.dayFirst() == null);
        return ordered && !formats.stream().allMatch(TimeFormat::isCount) ? null : moment;
    }

    /** By the named formats alone. */
    @Nullable
    Moment formatted(String text, boolean counts) {
        for (TimeFormat format : formats) {
            Moment moment = counts || !format.isCount() ? format.parse(text) : null;
            if (moment != null) {
                return moment;
            }
        }
        return null;
    }

    /** As the user has said, or else as the values suggest. */
    boolean hasDecimalComma(boolean suggested) {
        return decimal == null ? suggested : decimal.equals("comma") || decimal.equals(",");
    }

    /** Whether numbers and dates have only the spellings that need no option. */
    boolean isUsual() {
        return !hasFormat() && !hasUnit();
    }

    boolean hasUnit() {
        return unit != null;
    }

    boolean trims() {
        return trims;
    }

    boolean hasFormat() {
        return !formats.isEmpty();
    }

    boolean isNullMarker(String text) {
        return !nullMarkers.isEmpty() && nullMarkers.contains(text);
    }

    /** What databases write for NULL, and nobody for a number, date or boolean. N/A may mean other things. */
    static boolean isNullWord(String text) {
        return text.equals("\\N") || text.equalsIgnoreCase("null");
    }

    /** Null if the text is no boolean. */
    static @Nullable Boolean truth(String text) {
        if (text.length() > 5) {
            return null;
        }
        return switch (text.toLowerCase(Locale.ROOT)) {
            case "true", "t", "yes", "y", "1", "1.0" -> true;
            case "false", "f", "no", "n", "0", "0.0" -> false;
            default -> null;
        };
    }

    /** Without surrounding space, of which the no-break one is a kind. */
    static String strip(String text) {
        int start = 0;
        int end = text.length();
        while (start < end && isSpace(text.charAt(start))) {
            start++;
        }
        while (start < end && isSpace(text.charAt(end - 1))) {
            end--;
        }
        return text.substring(start, end);
    }

    private static boolean isSpace(char character) {
        return character == ' ' || character == '\t' || character == '\u00a0';
    }
}
