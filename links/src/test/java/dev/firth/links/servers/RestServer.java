package dev.firth.links.servers;

import dev.firth.storage.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;

/**
 * Iceberg's reference servlet over a JDBC catalog on SQLite, in this JVM. Namespaces nest, and since that catalog joins
 * their levels with dots, a level cannot hold one.
 */
public final class RestServer implements CatalogServer, AutoCloseable {
    private final Path warehouse;
    private final JdbcCatalog backend;
    private final Loopback server;
    private RESTCatalog client;

    public RestServer(Path folder) {
        this(folder, new LocalFiles(), false);
    }

    /**
     * @param files how the server and its client reach metadata files
     * @param overwrites whether to honour the flag of that name on a registration, which the JDBC catalog does not
     */
    public RestServer(Path folder, FileIO files, boolean overwrites) {
        warehouse = folder.resolve("warehouse");
        warehouse.toFile().mkdirs();
        backend = new JdbcCatalog(properties -> files, null, true) {
            @Override
            public synchronized Table registerTable(TableIdentifier name, String location, boolean overwrite) {
                if (overwrite && overwrites) {
                    dropTable(name, false);
                }
                return super.registerTable(name, location, overwrite && !overwrites);
            }
        };
        backend.initialize(
                "reference",
                Map.of(
                        "uri",
                        "jdbc:sqlite:" + folder.resolve("reference.db")
                                + "?journal_mode=WAL&synchronous=OFF&busy_timeout=60000&case_sensitive_like=true",
                        "jdbc.schema-version",
                        "V1",
                        "jdbc.strict-mode",
                        "true",
                        "clients",
                        "64",
                        "warehouse",
                        warehouse.toString()));
        server = new Loopback(new RESTCatalogServlet(new RESTCatalogAdapter(backend)));
    }

    public String uri() {
        return server.uri();
    }

    /** The catalog behind the servlet, which changes tables without HTTP. */
    public JdbcCatalog backend() {
        return backend;
    }

    @Override
    public Map<String, Secret> settings() {
        return Map.of("type", new Secret("rest"), "uri", new Secret(uri()));
    }

    @Override
    public synchronized RESTCatalog client() {
        if (client == null) {
            client = new RESTCatalog();
            client.initialize("judge", Map.of("uri", uri(), "io-impl", LocalFiles.class.getName()));
        }
        return client;
    }

    @Override
    public Path warehouse() {
        return warehouse;
    }

    @Override
    public void close() throws IOException {
        if (client != null) {
            client.close();
        }
        server.close();
        backend.close();
    }
}
