package dev.firth.rows.address;

import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a table is, as {@code [FORMAT:]PATH} or {@code [FORMAT:]conn:NAME[/PATH]}.
 *
 * @param format the one that the user named, or null to detect it
 */
record Address(@Nullable String format, @Nullable String connection, String path) {
    static final List<String> FORMATS = List.of("delta", "iceberg", "parquet", "csv", "json");
    private static final String CONNECTION = "conn:";
    private static final Pattern DATABASE_URL = Pattern.compile("(?i)jdbc:|(postgres(ql)?|mysql|snowflake|trino)://");

    static Address parse(String text) {
        int colon = text.indexOf(':');
        String format = colon > 0 && FORMATS.contains(text.substring(0, colon)) ? text.substring(0, colon) : null;
        String rest = format == null ? text : text.substring(colon + 1);
        if (DATABASE_URL.matcher(rest).lookingAt()) {
            throw AddressErrors.databaseUrl();
        } else if (!rest.startsWith(CONNECTION)) {
            return new Address(format, null, rest);
        }
        String[] parts = rest.substring(CONNECTION.length()).split("/", 2);
        return new Address(format, parts[0], parts.length == 2 ? parts[1] : "");
    }
}
