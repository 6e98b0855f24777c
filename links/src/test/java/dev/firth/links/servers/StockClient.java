package dev.firth.links.servers;

import dev.firth.links.Remote;
import java.io.File;
import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.rest.RESTUtil;

/** Iceberg's own clients of Glue and Hive, from the jars that Firth ships beside its class path. */
final class StockClient {
    private StockClient() {}

    static Catalog open(String bundle, String className, Map<String, String> properties) {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try {
            URL own = Remote.class.getProtectionDomain().getCodeSource().getLocation();
            List<URL> jars = new ArrayList<>();
            for (File jar : Path.of(own.toURI())
                    .resolveSibling("bundled/" + bundle)
                    .toFile()
                    .listFiles()) {
                jars.add(jar.toURI().toURL());
            }
            Thread.currentThread().setContextClassLoader(new URLClassLoader(jars.toArray(URL[]::new), before));
            Catalog catalog = CatalogUtil.loadCatalog(
                    className,
                    "judge",
                    RESTUtil.merge(
                            properties,
                            Map.of(
                                    "io-impl",
                                    LocalFiles.class.getName(),
                                    "clients",
                                    "1",
                                    "client.pool.cache.eviction-interval-ms",
                                    "86400000")),
                    new Configuration());
            // Hive finds its classes through the thread, so its one connection is made here.
            ((SupportsNamespaces) catalog).listNamespaces();
            return catalog;
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    static Path newWarehouse() throws IOException {
        return Files.createTempDirectory(
                Files.createDirectories(Path.of("target").toAbsolutePath()), "warehouse");
    }
}
