package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.RestServer;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A server, Iceberg's reference REST server behind a proxy, and an integration and a volume for that. */
abstract class LinkTestBase {
    static final Schema SCHEMA = new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
    static final String FLATTEN = "NAMESPACE_MODE = FLATTEN_NESTED_NAMESPACE";

    @TempDir
    Path folder;

    TestServer server;
    RestServer reference;
    CatalogProxy proxy;
    JdbcCatalog remote;

    @BeforeEach
    void start() throws IOException {
        reference = new RestServer(Files.createDirectories(folder.resolve("remote")));
        remote = reference.backend();
        proxy = new CatalogProxy(reference.uri());
        server = newServer();
        server.sql("CREATE CATALOG INTEGRATION i CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG"
                + " REST_CONFIG = (CATALOG_URI = '" + proxy.uri() + "') REST_AUTHENTICATION = (TYPE = BEARER"
                + " BEARER_TOKEN = 'their-token') SETTINGS = (MAX_ATTEMPTS = 1) ENABLED = TRUE REFRESH_INTERVAL_SECONDS = 1;"
                + " CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL'"
                + " STORAGE_BASE_URL = '" + reference.warehouse() + "'))");
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
        proxy.close();
        reference.close();
    }

    TestServer newServer() {
        return TestServer.in(folder);
    }

    /** The database {@code d}, which only statements bring up to date unless the options give an interval. */
    RESTCatalog link(String options) {
        String interval = options.contains("SYNC_INTERVAL") ? "" : "SYNC_INTERVAL_SECONDS = 86400 ";
        server.sql(
                "CREATE DATABASE d LINKED_CATALOG = (CATALOG = 'i', " + interval + options + "), EXTERNAL_VOLUME = v");
        return server.client("warehouse", "d");
    }

    /** Makes the namespace too. */
    Table make(String name) {
        TableIdentifier table = TableIdentifier.parse(name);
        if (!remote.namespaceExists(table.namespace())) {
            remote.createNamespace(table.namespace());
        }
        remote.createTable(table, SCHEMA);
        // A table that was just made would read its state only when asked, by when its name may be another's.
        return remote.loadTable(table);
    }

    /** Each as its schema, a slash and its name. */
    List<String> tables() {
        return server.sql("SHOW TABLES IN DATABASE d").stream()
                .map(row -> row.get(3) + "/" + row.get(1))
                .toList();
    }

    List<String> refreshed() {
        server.sql("ALTER DATABASE d REFRESH");
        return tables();
    }

    String status() {
        return (String)
                server.sql("SELECT SYSTEM$CATALOG_LINK_STATUS('d')").get(0).get(0);
    }

    /** The reply to statements that must fail. */
    String refusal(String statements) {
        HttpResponse<String> reply = server.call("POST", "/api/statements", Json.write(Map.of("sql", statements)));
        assertThat(reply.statusCode()).as(reply.body()).isGreaterThanOrEqualTo(400);
        return reply.body();
    }

    /** A new user with these grants. */
    RESTCatalog user(String grants) {
        Object token = server.sql("CREATE USER ann; " + grants + "; ALTER USER ann ADD TOKEN t")
                .get(0)
                .get(1);
        return server.client("warehouse", "d", "token", (String) token);
    }
}
