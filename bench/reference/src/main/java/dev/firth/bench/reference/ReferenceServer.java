package dev.firth.bench.reference;

import jakarta.servlet.DispatcherType;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.CatalogUtil;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalogAdapter;
import org.apache.iceberg.rest.RESTCatalogServlet;
import org.eclipse.jetty.ee10.servlet.ServletContextHandler;
import org.eclipse.jetty.ee10.servlet.ServletHolder;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;

/**
 * Iceberg's reference servlet over a JDBC catalog on SQLite, in the folder given. Iceberg's own {@code
 * RESTCatalogServer} joins the same parts, but listens on every interface.
 */
public final class ReferenceServer {
    private ReferenceServer() {}

    /** After the folder may come a file of tables to start with, and the milliseconds to add to each call. */
    public static void main(String[] args) throws Exception {
        Path home = Path.of(args[0]);
        String uri = "jdbc:sqlite:" + home.resolve("catalog.db");
        // In memory, each connection of the catalog's pool would have a database of its own.
        Catalog catalog = CatalogUtil.buildIcebergCatalog(
                "reference",
                Map.of(
                        "catalog-impl", JdbcCatalog.class.getName(),
                        "uri", uri,
                        "jdbc.schema-version", "V1",
                        "warehouse", home.resolve("warehouse").toString()),
                new Configuration());
        ServletContextHandler servlets = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
        servlets.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
        if (args.length > 1) {
            register(uri, catalog.name(), Path.of(args[1]));
            servlets.addFilter(new SlowCalls(Long.parseLong(args[2])), "/*", EnumSet.of(DispatcherType.REQUEST));
        }
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(servlets);
        server.start();
        int port = ((ServerConnector) server.getConnectors()[0]).getLocalPort();
        System.out.println("{\"url\":\"http://127.0.0.1:" + port + "\"}");
        server.join();
    }

    /**
     * Each line has a namespace, a name and a metadata file, with tabs between them. The catalog's own way would take a
     * transaction for each.
     */
    private static void register(String uri, String catalog, Path tables) throws IOException, SQLException {
        try (Connection connection = DriverManager.getConnection(uri);
                PreparedStatement insert = connection.prepareStatement("INSERT INTO iceberg_tables"
                        + " (catalog_name, table_namespace, table_name, metadata_location, iceberg_type)"
                        + " VALUES (?, ?, ?, ?, 'TABLE')")) {
            connection.setAutoCommit(false);
            insert.setString(1, catalog);
            for (String line : Files.readAllLines(tables)) {
                String[] fields = line.split("\t", 3);
                for (int i = 0; i < fields.length; i++) {
                    insert.setString(i + 2, fields[i]);
                }
                insert.executeUpdate();
            }
            connection.commit();
        }
    }
}
