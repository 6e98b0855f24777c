package dev.firth.rows.iceberg;

import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.rows.sink.WriteOptions;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.TableProperties;
import org.jspecify.annotations.Nullable;

/**
 * What a user asked of an Iceberg sink.
 *
 * @param compression as {@code ParquetFormat} names it; null for the table's own
 * @param formatVersion 0 where none was asked for
 */
record SinkSettings(@Nullable String compression, int formatVersion, Map<String, String> properties) {
    private static final String PROPERTY = "property.";
    private static final List<String> CODECS = List.of("none", "snappy", "gzip", "zstd");

    static SinkSettings of(WriteOptions options) {
        String compression = null;
        int version = 0;
        Map<String, String> properties = new TreeMap<>();
        for (Map.Entry<String, String> setting : options.settings().entrySet()) {
            String name = setting.getKey();
            String value = setting.getValue();
            if (name.equals("compression")) {
                compression = codec(value);
                if (compression == null) {
                    throw LoadErrors.usage(
                            "An Iceberg table has no compression " + value, "Use one of " + String.join(", ", CODECS));
                }
            } else if (name.equals(TableProperties.FORMAT_VERSION)) {
                if (!value.matches("[123]")) {
                    throw LoadErrors.usage("Firth writes no Iceberg format version " + value, "Give 1, 2 or 3");
                }
                version = Integer.parseInt(value);
            } else if (name.startsWith(PROPERTY) && name.length() > PROPERTY.length()) {
                properties.put(requireFree(name.substring(PROPERTY.length())), value);
            } else {
                throw LoadErrors.usage(
                        "An Iceberg table has no setting " + name,
                        "Its settings are compression, format-version and property.NAME");
            }
        }
        return new SinkSettings(compression, version, properties);
    }

    /** From a user's or a table's spelling. Null for one that Firth does not write. */
    static @Nullable String codec(String name) {
        String plain = name.toLowerCase(Locale.ROOT).replace("uncompressed", "none");
        return CODECS.contains(plain) ? plain : null;
    }

    private static String requireFree(String property) {
        if (TableProperties.RESERVED_PROPERTIES.contains(property)
                || property.startsWith("firth.")
                || property.startsWith("encryption.")
                || property.equals(MirrorKeys.UNIFORM_VERSION)) {
            throw LoadErrors.usage(
                    "The table property " + property + " is reserved",
                    property.equals(TableProperties.FORMAT_VERSION)
                            ? "Give the setting format-version"
                            : "Leave it out");
        }
        return property;
    }
}
