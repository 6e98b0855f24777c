package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Operands.Unfit;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** .NET's formats of dates and times, in which letters that mean nothing stand for themselves. */
public final class DotNetFormats {
    private static final Pattern TOKEN =
            Pattern.compile("(?s)'([^']*)'|\"([^\"]*)\"|\\\\(.)|%|(\\.?F{1,7}|K|([yMdHhmsftz])\\5{0,8})|(.)");

    private DotNetFormats() {}

    /**
     * The same as a pattern of {@link DateTimeFormatter}.
     *
     * @return null if there is none, as for writing a fraction whose length varies
     */
    public static @Nullable String toJava(String format, boolean writing) {
        String custom = custom(format);
        if (custom == null || (writing && TOKEN.matcher(custom).results().anyMatch(DotNetFormats::varies))) {
            return null;
        }
        StringBuilder pattern = new StringBuilder();
        StringBuilder literal = new StringBuilder();
        for (MatchResult token : TOKEN.matcher(custom).results().toList()) {
            if (token.group(4) == null) {
                literal.append(literal(token));
            } else {
                pattern.append(quoted(literal.toString())).append(field(token.group(4)));
                literal.setLength(0);
            }
        }
        return pattern + quoted(literal.toString());
    }

    static String format(Moment moment, String format, Locale locale) {
        String custom = custom(format);
        if (custom == null) {
            throw new Unfit("has no format " + format + "; for that one field, write %" + format);
        }
        OffsetDateTime time = moment.time().atOffset(ZoneOffset.UTC);
        return TOKEN.matcher(custom).replaceAll(token -> {
            String field = token.group(4);
            if (field == null) {
                return Matcher.quoteReplacement(literal(token));
            } else if (field.equals("K")) {
                return moment.utc() ? "Z" : "";
            } else if (varies(token)) {
                return DateTimeFormatter.ofPattern(field.replace('F', 'S'), locale)
                        .format(time)
                        .replaceFirst("\\.?0*$", "");
            }
            String text = DateTimeFormatter.ofPattern(field(field), locale).format(time);
            return field.equals("t") ? text.substring(0, 1) : text;
        });
    }

    private static boolean varies(MatchResult token) {
        return token.group(4) != null && token.group(4).endsWith("F");
    }

    /** A single letter names one of the standard formats, here those of the United States. */
    private static @Nullable String custom(String format) {
        return switch (format) {
            case "o", "O", "" -> "yyyy-MM-ddTHH:mm:ss.fffffffK";
            case "s" -> "yyyy-MM-ddTHH:mm:ss";
            case "u" -> "yyyy-MM-dd HH:mm:ssZ";
            case "r", "R" -> "ddd, dd MMM yyyy HH:mm:ss 'GMT'";
            case "d" -> "M/d/yyyy";
            case "D" -> "dddd, MMMM d, yyyy";
            case "t" -> "h:mm tt";
            case "T" -> "h:mm:ss tt";
            case "g" -> "M/d/yyyy h:mm tt";
            case "G" -> "M/d/yyyy h:mm:ss tt";
            case "f" -> "dddd, MMMM d, yyyy h:mm tt";
            case "F", "U" -> "dddd, MMMM d, yyyy h:mm:ss tt";
            case "m", "M" -> "MMMM d";
            case "y", "Y" -> "MMMM yyyy";
            default -> format.length() == 1 ? null : format;
        };
    }

    private static String field(String letters) {
        int count = letters.length();
        return switch (letters.charAt(0)) {
            case 'y' -> count <= 2 ? "uu" : "uuuu";
            case 'M' -> "M".repeat(Math.min(count, 4));
            case 'd' -> count <= 2 ? letters : "E".repeat(Math.min(count, 4));
            case 'f' -> "S".repeat(count);
            case 'F' -> fractions(count);
            case '.' -> "[." + fractions(count - 1) + "]";
            case 't' -> "a";
            case 'z' -> count < 3 ? "x" : "xxx";
            case 'K' -> "[XXX]";
            default -> letters.substring(0, Math.min(count, 2));
        };
    }

    private static String fractions(int most) {
        return most == 0 ? "" : "[" + "S".repeat(most) + "]" + fractions(most - 1);
    }

    private static String literal(MatchResult token) {
        return Stream.of(token.group(1), token.group(2), token.group(3), token.group(6))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    private static String quoted(String literal) {
        String doubled = literal.replace("'", "''");
        return literal.matches("[-/:., ']*") ? doubled : "'" + doubled + "'";
    }
}
