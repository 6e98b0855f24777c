package dev.firth.bench.reference;

import java.net.InetSocketAddress;
import java.nio.file.Path;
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

    public static void main(String[] args) throws Exception {
        Path home = Path.of(args[0]);
        // In memory, each connection of the catalog's pool would have a database of its own.
        Catalog catalog = CatalogUtil.buildIcebergCatalog(
                "reference",
                Map.of(
                        "catalog-impl", JdbcCatalog.class.getName(),
                        "uri", "jdbc:sqlite:" + home.resolve("catalog.db"),
                        "jdbc.schema-version", "V1",
                        "warehouse", home.resolve("warehouse").toString()),
                new Configuration());
        ServletContextHandler servlets = new ServletContextHandler(ServletContextHandler.NO_SESSIONS);
        servlets.addServlet(new ServletHolder(new RESTCatalogServlet(new RESTCatalogAdapter(catalog))), "/*");
        Server server = new Server(new InetSocketAddress("127.0.0.1", 0));
        server.setHandler(servlets);
        server.start();
        int port = ((ServerConnector) server.getConnectors()[0]).getLocalPort();
        System.out.println("{\"url\":\"http://127.0.0.1:" + port + "\"}");
        server.join();
    }
}
