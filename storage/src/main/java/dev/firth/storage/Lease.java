package dev.firth.storage;

import java.time.Instant;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Short-lived credentials for some folders.
 *
 * @param prefixes the folders, as an Iceberg client matches them: each ends in a slash
 * @param config by the keys of Iceberg's {@code FileIO}, with the endpoint and the region
 */
public record Lease(List<String> prefixes, Map<String, Secret> config, Instant expires) {
    public Lease {
        prefixes = List.copyOf(prefixes);
        config = Collections.unmodifiableMap(new LinkedHashMap<>(config));
    }
}
