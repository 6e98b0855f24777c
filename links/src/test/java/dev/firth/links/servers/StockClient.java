package dev.firth.links.servers;

import java.util.ArrayList;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.CatalogUtil;
import org.apache.hadoop.conf.Configuration;
import java.io.File;
import java.nio.file.Files;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.nio.file.Path;
import org.apache.iceberg.rest.RESTUtil;
import dev.firth.links.Remote;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;

/** Iceberg's own clients of Glue and Hive, from the jars that Firth ships beside its class path. */
final class StockClient {
    private StockClient() {}

    static Catalog open(String bundle, String className, Map<String, String> properties) {
        ClassLoader before = Thread.currentThread().getContextClassLoader();
        try {
            URL own = Remote.class.getProtectionDomain().getCodeSource().getLocation();
            List<URL> jars = new ArrayList<>();
            for (File jar : Path.of(own.toURI()).resolveSibling("bundled/" + bundle).toFile().listFiles()) {
                jars.add(jar.toURI().toURL());
            }
            Thread.currentThread().setContextClassLoader(new URLClassLoader(jars.toArray(URL[]::new), before));
            return CatalogUtil.loadCatalog(
                    className,
                    "judge",
                    RESTUtil.merge(properties, Map.of("io-impl", LocalFiles.class.getName())),
                    new Configuration());
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        } finally {
            Thread.currentThread().setContextClassLoader(before);
        }
    }

    static Path newWarehouse() throws IOException {
        return Files.createTempDirectory(Files.createDirectories(Path.of("target").toAbsolutePath()), "warehouse");
    }
}
