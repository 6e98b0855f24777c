package dev.firth.formats.delta;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.UriPaths;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells partition values for a log and for a folder's name. {@link PartitionText} reads them. */
public final class PartitionValues {
    private static final DateTimeFormatter LOCAL =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);
    private static final DateTimeFormatter UTC = DateTimeFormatter.ofPattern(
                    "uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT)
            .withZone(ZoneOffset.UTC);
    private static final int LONGEST_NAME = 100;

    private PartitionValues() {}

    /** A timestamp with a zone is spelled in UTC, so that no reader's zone moves it. Bytes must be UTF-8. */
    public static @Nullable String text(@Nullable Object value) {
        if (value instanceof BigDecimal number) {
            return number.toPlainString();
        } else if (value instanceof byte[] bytes) {
            return new String(bytes, UTF_8);
        } else if (value instanceof Instant instant) {
            return UTC.format(instant);
        } else if (value instanceof LocalDateTime time) {
            return LOCAL.format(time);
        }
        return value == null ? null : value.toString();
    }

    /** Whether all readers agree on how to spell a date: they do not on years with a sign or a fifth digit. */
    public static boolean isSpelledAlike(LocalDate date) {
        return date.getYear() >= 1 && date.getYear() <= 9999;
    }

    /** The folders of a partition, each with its slash. Readers go by the log, so a long name can be cut. */
    public static String folders(Map<String, @Nullable String> values) {
        StringBuilder path = new StringBuilder();
        values.forEach((name, text) -> path.append(escape(name))
                .append('=')
                .append(text == null ? "__HIVE_DEFAULT_PARTITION__" : escape(text))
                .append('/'));
        return path.toString();
    }

    private static String escape(String text) {
        String escaped = UriPaths.encode(text, "");
        return escaped.length() <= LONGEST_NAME
                ? escaped
                : escaped.substring(0, LONGEST_NAME).replaceFirst("%.?$", "");
    }
}
