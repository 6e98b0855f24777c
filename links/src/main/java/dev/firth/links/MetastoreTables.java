package dev.firth.links;

import dev.firth.links.spi.Metastore;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells from a metastore's entry which format a table has, and where it is. */
final class MetastoreTables {
    /** Spark's end for the location of a table whose true place is in the parameter {@code path}. */
    private static final String PLACEHOLDER = "__PLACEHOLDER__";

    private MetastoreTables() {}

    static boolean isIceberg(Metastore.Entry entry) {
        return "iceberg".equalsIgnoreCase(find(entry.parameters(), "table_type"));
    }

    static boolean isDelta(Metastore.Entry entry) {
        return Stream.of("spark.sql.sources.provider", "table_type")
                .anyMatch(key -> "delta".equalsIgnoreCase(find(entry.parameters(), key)));
    }

    /** Returns null for an Iceberg or Delta table whose entry does not say where it is. */
    static @Nullable RemoteTable describe(Metastore.Entry entry) {
        if (isIceberg(entry)) {
            String file = find(entry.parameters(), "metadata_location");
            return file == null ? null : new RemoteTable.Iceberg(file, null, file, List.of());
        }
        return Stream.of(find(entry.serdeParameters(), "path"), entry.location(), find(entry.parameters(), "path"))
                .filter(place -> place != null && !place.isBlank() && !place.contains(PLACEHOLDER))
                .findFirst()
                .map(RemoteTable.Delta::new)
                .orElse(null);
    }

    private static @Nullable String find(Map<String, String> parameters, String key) {
        for (Map.Entry<String, String> parameter : parameters.entrySet()) {
            String value = parameter.getValue();
            if (key.equalsIgnoreCase(parameter.getKey()) && value != null && !value.isBlank()) {
                return value;
            }
        }
        return null;
    }
}
