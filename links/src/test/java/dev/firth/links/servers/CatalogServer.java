package dev.firth.links.servers;

import dev.firth.storage.Secret;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.catalog.Catalog;

/** A catalog that others wrote, on loopback. Its tables lie in a local folder. */
public interface CatalogServer {
    /** For {@code Remote.open}. */
    Map<String, Secret> settings();

    /** Iceberg's own client of it, which also {@code SupportsNamespaces}. */
    Catalog client();

    /** The folder under which tables are made by default. */
    Path warehouse();

    /** The settings, with more from alternating keys and values. */
    default Map<String, Secret> settingsWith(String... keysAndValues) {
        Map<String, Secret> settings = new TreeMap<>(settings());
        for (int i = 0; i < keysAndValues.length; i += 2) {
            settings.put(keysAndValues[i], new Secret(keysAndValues[i + 1]));
        }
        return settings;
    }
}
