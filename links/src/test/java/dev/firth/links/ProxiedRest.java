package dev.firth.links;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.RestServer;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** The reference server with a table in a fresh namespace, and a proxy before it. */
abstract class ProxiedRest {
    static RestServer server;
    static CatalogProxy proxy;

    Namespace space;
    TableIdentifier orders;

    @BeforeAll
    static void start(@TempDir Path folder) {
        server = new RestServer(folder);
        proxy = new CatalogProxy(server.uri());
    }

    @AfterAll
    static void stop() throws IOException {
        proxy.close();
        server.close();
    }

    @BeforeEach
    void aTable() {
        space = RemoteContract.newNamespace();
        orders = TableIdentifier.of(space, "orders");
        server.backend().createNamespace(space);
        server.backend().createTable(orders, RemoteContract.SCHEMA);
        proxy.set(CatalogProxy.NONE);
        proxy.takeCalls();
    }

    static Remote open(String... keysAndValues) {
        Map<String, Secret> settings = server.settingsWith(keysAndValues);
        settings.put("uri", new Secret(proxy.uri()));
        return Remote.open(settings, "the test catalog");
    }
}
