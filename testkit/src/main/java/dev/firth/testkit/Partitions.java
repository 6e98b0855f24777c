package dev.firth.testkit;

import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Spells partition values for the log and for folder names, and paths for the log. */
final class Partitions {
    private static final DateTimeFormatter WALL_TIME =
            DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss.SSSSSS", Locale.ROOT);

    private Partitions() {}

    /** The text of a value in {@code partitionValues}. An empty value turns into null, as it does in Spark. */
    static @Nullable String text(@Nullable Object value, boolean zoneless) {
        if (value == null) {
            return null;
        }
        String text = value.toString();
        if (value instanceof Bytes bytes) {
            text = new String(bytes.toArray(), StandardCharsets.UTF_8);
        } else if (value instanceof Instant instant) {
            String wallTime = WALL_TIME.format(instant.atOffset(ZoneOffset.UTC));
            text = zoneless ? wallTime.replace(".000000", "") : wallTime.replace(' ', 'T') + "Z";
        } else if (value instanceof LocalDateTime local) {
            text = WALL_TIME.format(local).replace(".000000", "");
        }
        return text.isEmpty() ? null : text;
    }

    /** Hive's folders, each with its closing slash. */
    static String folders(Map<String, @Nullable String> values) {
        StringBuilder path = new StringBuilder();
        values.forEach((name, value) -> path.append(escapeFolder(name))
                .append('=')
                .append(value == null ? "__HIVE_DEFAULT_PARTITION__" : escapeFolder(value))
                .append('/'));
        return path.toString();
    }

    /** Makes a URI of a path. As in Spark, a plus sign and non-ASCII letters stay as they are. */
    static String encodePath(String path) {
        return escape(path, " \"#%<>?[\\]^`{|}");
    }

    private static String escapeFolder(String name) {
        return escape(name, "\"#%'*/:=?\\{[]^");
    }

    private static String escape(String text, String reserved) {
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            if (next < ' ' || next == 0x7f || reserved.indexOf(next) >= 0) {
                escaped.append('%').append(HexFormat.of().withUpperCase().toHexDigits((byte) next));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }
}
