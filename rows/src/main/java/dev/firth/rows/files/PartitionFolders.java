package dev.firth.rows.files;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.net.URLDecoder;
import java.time.Instant;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The folders named {@code column=value} in which Hive and Spark keep partitions. */
final class PartitionFolders {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";
    private static final String ESCAPED = "\"#%'*/:=?\\{}[]^<>|\u007F";
    private static final int NAME_BYTES = 255;
    private static final Set<Kind> KINDS = EnumSet.of(
            Kind.BOOLEAN,
            Kind.INTEGER,
            Kind.DECIMAL,
            Kind.FLOAT,
            Kind.DOUBLE,
            Kind.STRING,
            Kind.DATE,
            Kind.TIMESTAMP,
            Kind.INSTANT);

    private PartitionFolders() {}

    static void requireUsable(Column column) {
        if (!KINDS.contains(column.type().kind())) {
            throw new FirthException(
                    ErrorCode.UNSUPPORTED_SCHEMA,
                    "A folder's name cannot hold " + column.name() + ", which has the type " + column.type(),
                    "Partition by another column, or give --cast " + column.name() + "=string");
        }
    }

    /** Empty, or ends in a slash. */
    static String path(List<Column> columns, List<@Nullable Object> values) {
        StringBuilder path = new StringBuilder();
        for (int i = 0; i < columns.size(); i++) {
            path.append(name(columns.get(i), values.get(i))).append('/');
        }
        return path.toString();
    }

    /** The columns of a file's folders, with their values as they are spelled there. NULL is absent. */
    static Map<String, @Nullable String> of(String path) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        String[] names = path.split("/", -1);
        for (int i = 0; i < names.length - 1; i++) {
            String[] parts = names[i].split("=", 2);
            values.put(
                    URLDecoder.decode(parts[0].replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8),
                    parts[1].equals(NULL) ? null : parts[1]);
        }
        return values;
    }

    static SinkColumn.@Nullable Limit limit(Column column) {
        Kind kind = column.type().kind();
        if (kind == Kind.INTEGER || kind == Kind.BOOLEAN) {
            return null;
        }
        return (values, row) -> {
            Object value = Objects.requireNonNull(values.get(row));
            if (kind == Kind.DATE || kind == Kind.TIMESTAMP || kind == Kind.INSTANT) {
                Instant instant = Values.onTimeLine(value);
                long day = Math.floorDiv(instant.getEpochSecond(), 86_400);
                return day < -719_162 || day > 2_932_896 || instant.getNano() % 1000 != 0
                        ? "cannot name a folder, which takes microseconds in the years 1 to 9999"
                        : null;
            }
            String objection = kind == Kind.STRING ? ValueLimits.textObjection(value) : null;
            boolean brief = value instanceof String text
                    && text.length() + column.name().length() < NAME_BYTES / 3;
            return objection == null && !brief && name(column, value).getBytes(UTF_8).length > NAME_BYTES
                    ? "makes a folder's name longer than " + NAME_BYTES + " bytes"
                    : objection;
        };
    }

    private static String name(Column column, @Nullable Object value) {
        if (value == null) {
            return escape(column.name()) + '=' + NULL;
        }
        return escape(column.name())
                + '='
                + escape(value instanceof Instant ? value.toString() : CellText.of(column.type(), value));
    }

    /**
     * Spark undoes the escapes of ASCII alone, so other characters stay. A point at the start hides a folder, and some
     * stores drop one at the end. Text that a reader would take for NULL has its first letter escaped.
     */
    private static String escape(String text) {
        boolean likeNull = text.equals(NULL) || text.equalsIgnoreCase("null");
        StringBuilder escaped = new StringBuilder();
        for (int i = 0; i < text.length(); i++) {
            char next = text.charAt(i);
            boolean edge = (i == 0 || i == text.length() - 1) && (next == '.' || next == ' ');
            if (next < ' ' || ESCAPED.indexOf(next) >= 0 || edge || (likeNull && i == 0)) {
                escaped.append(String.format(Locale.ROOT, "%%%02X", (int) next));
            } else {
                escaped.append(next);
            }
        }
        return escaped.toString();
    }
}
