package dev.firth.rows.lake;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.delta.PartitionText;
import dev.firth.rows.ColumnType;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import java.math.BigDecimal;
import java.net.URLDecoder;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns that folders named {@code column=value} give to the files below them, as Hive and Spark write them. */
public final class FolderPartitions {
    private static final String NULL = "__HIVE_DEFAULT_PARTITION__";

    private FolderPartitions() {}

    /** From the folders between the root and the file, outermost first. With no root there are none. */
    public static Map<String, @Nullable String> of(@Nullable Location root, Location file) {
        Map<String, @Nullable String> values = new LinkedHashMap<>();
        if (root == null) {
            return values;
        }
        List<String> names = new ArrayList<>();
        for (Location folder = file.parent(); folder.key().length() > root.key().length(); folder = folder.parent()) {
            names.add(0, folder.name());
        }
        for (String name : names) {
            int equals = name.indexOf('=');
            if (equals > 0) {
                String value = name.substring(equals + 1);
                values.put(unescape(name.substring(0, equals)), value.equals(NULL) ? null : unescape(value));
            }
        }
        return values;
    }

    /** The type whose values are spelled exactly as these are: whole numbers, dates, booleans, or else text. */
    static ColumnType exactType(List<String> values) {
        if (values.isEmpty()) {
            return ColumnType.STRING;
        } else if (values.stream().allMatch(value -> value.matches("0|-?[1-9][0-9]{0,17}"))) {
            return ColumnType.LONG;
        } else if (values.stream().allMatch(value -> value.matches("true|false"))) {
            return ColumnType.BOOLEAN;
        }
        return values.stream().allMatch(FolderPartitions::isDate) ? ColumnType.DATE : ColumnType.STRING;
    }

    /** The text as a value of any primitive type that a folder's name can hold. */
    static @Nullable Object parse(Location file, TableField field, @Nullable String text, PartitionText parser) {
        if (field.type().kind() == ColumnType.Kind.STRING) {
            // A folder has a name of its own for NULL, so an empty text is one, as it is not in a Delta log.
            return text;
        }
        Type type = switch (field.type().kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INTEGER -> Types.LongType.get();
            case FLOAT -> Types.FloatType.get();
            case DOUBLE -> Types.DoubleType.get();
            case DATE -> Types.DateType.get();
            case TIMESTAMP -> Types.TimestampType.withoutZone();
            case INSTANT -> Types.TimestampType.withZone();
            case BINARY -> Types.BinaryType.get();
            case STRING, DECIMAL -> Types.StringType.get();
            case NULL, TIME, VARIANT, LIST, MAP, STRUCT, OTHER -> Types.UnknownType.get();
        };
        try {
            Object value = IcebergTypes.value(type, parser.parse(field.name(), type, text));
            return value != null && field.type().kind() == ColumnType.Kind.DECIMAL
                    ? new BigDecimal((String) value)
                    : value;
        } catch (IllegalArgumentException e) {
            throw LakeErrors.badPartitionValue(file, field, text, ErrorCode.MALFORMED_TEXT);
        }
    }

    private static boolean isDate(String text) {
        try {
            return text.length() == 10 && LocalDate.parse(text).getYear() > 0;
        } catch (DateTimeException e) {
            return false;
        }
    }

    private static String unescape(String text) {
        return URLDecoder.decode(text.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25"), UTF_8);
    }
}
