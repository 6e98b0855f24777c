package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.Catalog;
import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.access.Principal;
import dev.firth.catalog.jobs.Jobs;
import dev.firth.catalog.runner.Runner;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.overlay.Overlay;
import dev.firth.query.Queries;
import dev.firth.query.Rows;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.server.api.SqlJson;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.rest.RESTCatalog;

/** A server on loopback, and ways to call it. Closing it fails if it met a bug. */
final class TestServer implements AutoCloseable {
    static final String TOKEN = "a-token-for-tests";
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final Path overlay = Path.of("target", "overlay-" + UUID.randomUUID());
    private final Store store;
    private final Catalog catalog;
    private final Server server;
    private final List<Throwable> bugs = new CopyOnWriteArrayList<>();
    private final List<RESTCatalog> clients = new ArrayList<>();

    TestServer(Store store, ObjectStore files, Location warehouse, Duration interval, Lake... lakes) {
        this.store = store;
        this.catalog = new Catalog(
                store,
                files,
                new Catalog.Settings(
                        warehouse,
                        () -> new Secret("a key for tests"),
                        Map.of(),
                        Queries.Limits.DEFAULTS,
                        new Overlay(overlay)));
        catalog.serve(List.of(lakes), SyncOptions.defaults(), interval);
        this.server = new Server(catalog, new Server.Settings("127.0.0.1", 0, new Secret(TOKEN), null, bugs::add));
    }

    /** Addresses as a command on this server's store would take them. */
    Tables tables() {
        return new Tables(Storage.local()).knowing(new CatalogNames(catalog, Principal.ADMIN, "local"));
    }

    /** On SQLite, polling so seldom that only loads refresh. */
    static TestServer in(Path folder, Lake... lakes) {
        return on(Store.embedded(folder.resolve("catalog.db")), folder, lakes);
    }

    static TestServer on(Store store, Path folder, Lake... lakes) {
        return new TestServer(
                store, Storage.local(), Location.of(folder.resolve("warehouse")), Duration.ofHours(1), lakes);
    }

    /** Each call opens the same new database. */
    static Supplier<Store> postgres() {
        Database database = PostgresServer.shared().newDatabase();
        return () -> Store.open(
                new Secret(database.url() + "?user=" + PostgresServer.USER), new Secret(PostgresServer.PASSWORD));
    }

    /** Waits for the first poll of each table, which otherwise runs beside whatever the test does next. */
    TestServer polledOnce() throws InterruptedException {
        while (catalog.overview().tables(Principal.ADMIN).stream()
                .anyMatch(table -> table.health() == Health.STARTING)) {
            Thread.sleep(10);
        }
        return this;
    }

    /** Starts to schedule jobs, and to run so many at a time. */
    TestServer runningJobs(int slots, Path home) {
        Duration lease = Duration.ofMinutes(5);
        catalog.jobs()
                .serve(new Jobs.Settings(
                        new Runner.Settings(Storage.local(), home, Map.of(), Runner.MEMORY, Runner.DISK, lease),
                        url(),
                        slots,
                        Duration.ofMinutes(10),
                        lease,
                        Duration.ofMillis(300),
                        bugs::add));
        return this;
    }

    Catalog catalog() {
        return catalog;
    }

    String url() {
        return server.url();
    }

    /** Iceberg's own client, signed in with the token unless the properties name a credential. */
    RESTCatalog client(String... properties) {
        Map<String, String> all =
                new HashMap<>(Map.of("uri", url() + "/iceberg", "io-impl", "org.apache.iceberg.hadoop.HadoopFileIO"));
        for (int i = 0; i < properties.length; i += 2) {
            all.put(properties[i], properties[i + 1]);
        }
        if (!all.containsKey("credential")) {
            all.putIfAbsent("token", TOKEN);
        }
        RESTCatalog client = new RESTCatalog();
        client.setConf(new Configuration());
        client.initialize("test", all);
        clients.add(client);
        return client;
    }

    /** A path that starts with no slash is below the database's prefix. */
    HttpResponse<String> call(String method, String path, String body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(
                        URI.create(url() + (path.startsWith("/") ? "" : "/iceberg/v1/firth/") + path))
                .method(method, HttpRequest.BodyPublishers.ofString(body))
                .header("Authorization", "Bearer " + TOKEN);
        for (int i = 0; i < headers.length; i += 2) {
            request.setHeader(headers[i], headers[i + 1]);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    /** The rows of the last statement, all of which must work. */
    List<List<Object>> sql(String statements) {
        HttpResponse<String> reply = call("POST", "/api/statements", Json.write(Map.of("sql", statements)));
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        List<Rows> results = SqlJson.resultsOf(json(reply));
        return results.get(results.size() - 1).values();
    }

    HttpResponse<String> get(String path, String... headers) {
        return call("GET", path, "", headers);
    }

    static Map<?, ?> json(HttpResponse<String> response) {
        try {
            return Json.parseObject(response.body());
        } catch (IOException e) {
            throw new UncheckedIOException(response.body(), e);
        }
    }

    @Override
    public void close() throws IOException {
        for (RESTCatalog client : clients) {
            client.close();
        }
        server.close();
        catalog.close();
        store.close();
        org.assertj.core.util.Files.delete(overlay.toFile());
        assertThat(bugs).isEmpty();
    }
}
