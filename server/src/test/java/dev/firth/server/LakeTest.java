package dev.firth.server;

import static dev.firth.server.TestServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Lake;
import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.store.Store;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.StoreFileIO;
import dev.firth.storage.servers.S3Server;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Delta tables through the catalog: found, named, fresh, read-only, and kept inside their root. */
@Timeout(120)
class LakeTest {
    private static final String ORDERS = "namespaces/default/tables/orders";

    @TempDir
    Path folder;

    private Path root;
    private DeltaTable orders;

    @BeforeEach
    void aLakeOfOneTable() {
        root = folder.resolve("lake");
        orders = table("orders");
    }

    @Test
    void aMirrorThatIsATreeIsServedAndPlannedAsVersionThree() throws IOException {
        Mirror.of(Storage.local(), Location.of(orders.root()))
                .sync(SyncOptions.defaults().formatVersion(4));
        orders.append(Row.of("id", 70L), Row.of("id", 71L));
        orders.deleteByVector(row -> row.getLong("id") == 70);
        try (TestServer server = TestServer.in(folder, lake())) {
            assertRows(server.get("namespaces/default/tables/orders"), orders);
            Table table =
                    server.client("scan-planning-mode", "server").loadTable(TableIdentifier.of("default", "orders"));

            assertThat(TableUtil.formatVersion(table)).isEqualTo(3);
            List<Integer> deletes = new ArrayList<>();
            table.newScan()
                    .filter(Expressions.equal("id", 71L))
                    .planFiles()
                    .forEach(task -> deletes.add(task.deletes().size()));
            assertThat(deletes).containsExactly(1);
        }
        assertThat(orders.root().resolve("_iceberg/metadata/version-hint.text")).hasContent("1");
    }

    @Test
    void foldersBecomeNamespaces() throws IOException {
        DeltaTable deep = table("sales/EU north/2026");
        table("_hidden/t");
        table("orders/inside");
        try (TestServer server = TestServer.in(folder, lake())) {
            RESTCatalog client = server.client();

            assertThat(client.listNamespaces()).containsExactly(Namespace.of("default"), Namespace.of("sales"));
            assertThat(client.listTables(Namespace.of("default")))
                    .containsExactly(TableIdentifier.of("default", "orders"));
            assertRows(server.get("namespaces/sales%1FEU%20north/tables/2026"), deep);
            assertThat(server.get("namespaces/_hidden/tables/t").statusCode()).isEqualTo(404);
            assertThat(server.get("namespaces/orders/tables/inside").statusCode())
                    .isEqualTo(404);
            assertThat(server.get("namespaces/sales%1F../tables/orders").statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void aLoadSeesEveryCommitAndTableMadeBeforeIt() throws IOException {
        try (TestServer server = TestServer.in(folder, lake())) {
            for (long id = 2; id < 12; id++) {
                String tag = server.get(ORDERS).headers().firstValue("ETag").orElseThrow();
                assertThat(server.get(ORDERS, "If-None-Match", tag).statusCode())
                        .isEqualTo(304);
                orders.append(Row.of("id", id));
                assertRows(server.get(ORDERS, "If-None-Match", tag), orders);
            }
            DeltaTable late = table("new/late");
            assertRows(server.get("namespaces/new/tables/late"), late);
        }
    }

    @Test
    void withNoLoadTheLakeIsStillFollowed() throws IOException, InterruptedException {
        try (TestServer server = new TestServer(
                Store.embedded(folder.resolve("c.db")),
                Storage.local(),
                Location.of(folder),
                Duration.ofMillis(50),
                lake())) {
            table("later");
            orders.append(Row.of("id", 2L));
            while (!states(server).equals(List.of("later fresh 1", "orders fresh 2"))) {
                Thread.sleep(20);
            }
            Files.move(root.resolve("later"), folder.resolve("moved"));
            while (states(server).size() > 1) {
                Thread.sleep(20);
            }
            assertThat(server.get("namespaces/default/tables/later").statusCode())
                    .isEqualTo(404);
        }
    }

    @Test
    void grantsOutlastAFolderThatIsGoneForAWhile() throws IOException, InterruptedException {
        CompletableFuture<Void> writing = new CompletableFuture<>();
        CompletableFuture<Void> moved = new CompletableFuture<>();
        // The folder goes while the first refresh is about to write into it.
        ObjectStore files = Storage.choosing(file -> {
            if (file.name().endsWith(".avro")) {
                writing.complete(null);
                moved.join();
            }
            return Storage.local();
        });
        try (TestServer server = new TestServer(
                Store.embedded(folder.resolve("c.db")),
                files,
                Location.of(folder),
                Duration.ofMillis(50),
                Lake.at(files, Location.of(root)))) {
            server.sql("CREATE ROLE r; GRANT SELECT ON TABLE orders TO r");
            writing.join();
            Files.move(orders.root(), folder.resolve("away"));
            moved.complete(null);
            while (!server.sql("SHOW TABLES").isEmpty()) {
                Thread.sleep(20);
            }
            Files.move(folder.resolve("away"), orders.root());

            while (server.sql("SHOW TABLES").isEmpty()) {
                Thread.sleep(20);
            }
            assertThat(server.sql("SHOW GRANTS TO ROLE r").toString()).contains("SELECT");
        }
    }

    @Test
    void aBrokenTableSaysWhyAndStallsNoOtherAndIsNeverServedStale() throws IOException, InterruptedException {
        DeltaTable other = table("other");
        try (TestServer server = TestServer.in(folder, lake()).polledOnce()) {
            assertRows(server.get(ORDERS), orders);
            Path commit = Files.writeString(orders.commitFile(2), "{");

            HttpResponse<String> refused = server.get(ORDERS);

            assertThat(refused.statusCode()).isEqualTo(400);
            assertThat(refused.body()).contains("CORRUPT_LOG", "version 2");
            assertRows(server.get("namespaces/default/tables/other"), other);
            assertThat(states(server)).containsExactly("orders failing 1", "other fresh 1");
            Files.delete(commit);
            while (server.get(ORDERS).statusCode() != 200) {
                Thread.sleep(100);
            }
        }
    }

    @Test
    void anotherTableAtThePathIsNotTakenForTheOldOne() throws IOException, InterruptedException {
        try (TestServer server = TestServer.in(folder, lake()).polledOnce()) {
            assertRows(server.get(ORDERS), orders);
            Files.move(orders.root().resolve("_delta_log"), folder.resolve("old"));
            DeltaTable.create(orders.root(), "name string").append(Row.of("name", "x"));

            assertThat(server.get(ORDERS).body()).contains("TABLE_REPLACED");
        }
    }

    @Test
    void aMirrorTakesNoWrite() throws IOException {
        try (TestServer server = TestServer.in(folder, lake())) {
            RESTCatalog client = server.client();
            TableIdentifier name = TableIdentifier.of("default", "orders");
            TableIdentifier other = TableIdentifier.of("default", "other");
            String metadata = (String) json(server.get(ORDERS)).get("metadata-location");

            for (Runnable write : List.<Runnable>of(
                    () -> client.loadTable(name)
                            .updateProperties()
                            .set("a", "b")
                            .commit(),
                    () -> client.dropTable(name, true),
                    () -> client.renameTable(name, other))) {
                assertThatThrownBy(write::run)
                        .isInstanceOf(ForbiddenException.class)
                        .hasMessageContaining("mirrors the Delta table");
            }
            assertThatThrownBy(() -> client.registerTable(other, metadata)).isInstanceOf(ForbiddenException.class);
            assertThatThrownBy(() -> client.createTable(name, new Schema())).isInstanceOf(AlreadyExistsException.class);
        }
        try (TestServer withoutLake = TestServer.in(folder)) {
            assertThat(withoutLake.get(ORDERS).body()).contains("--lake");
            assertThat(withoutLake
                            .call("DELETE", ORDERS + "?purgeRequested=true", "")
                            .statusCode())
                    .isEqualTo(204);
        }
        try (TestServer again = TestServer.in(folder, lake())) {
            assertRows(again.get(ORDERS), orders);
        }
    }

    @Test
    void theRootIsABoundary() throws IOException {
        DeltaTable outside = DeltaTable.create(folder.resolve("outside"), "id long");
        outside.append(Row.of("id", 9L));
        Files.createSymbolicLink(root.resolve("linked"), outside.root());
        Files.createSymbolicLink(root.resolve("loop"), root);
        orders.commitRaw("{\"add\":{\"path\":\"" + outside.root().toUri()
                + "x.parquet\",\"size\":1,\"partitionValues\":{},\"stats\":\"{\\\"numRecords\\\":1}\"}}");
        try (TestServer server = TestServer.in(folder, lake())) {
            assertThat(server.get(ORDERS).body()).contains("OUTSIDE_ROOT");
            assertThat(server.get("namespaces/default/tables/linked").body()).contains("OUTSIDE_ROOT");
            assertThat(states(server)).containsExactly("orders failing null", "linked failing null");
            assertThat(outside.root().resolve("_iceberg")).doesNotExist();
        }
    }

    @Test
    void twoServersOnOnePostgresPublishOneHistory() throws IOException {
        Supplier<Store> stores = TestServer.postgres();
        try (TestServer one = TestServer.on(stores.get(), folder, lake());
                TestServer other = TestServer.on(stores.get(), folder, lake())) {
            for (long id = 2; id < 14; id++) {
                orders.append(Row.of("id", id));
                CompletableFuture<HttpResponse<String>> rival = CompletableFuture.supplyAsync(() -> other.get(ORDERS));
                HttpResponse<String> own = one.get(ORDERS);
                assertThat(own.body()).isEqualTo(rival.join().body());
                assertRows(own, orders);
            }
        }
    }

    @Test
    void twoServersShareThePollingAndOneTakesOverFromTheOther() throws IOException, InterruptedException {
        Supplier<Store> stores = TestServer.postgres();
        List<DeltaTable> tables =
                IntStream.range(0, 24).mapToObj(i -> table("t" + i)).toList();
        Function<ObjectStore, TestServer> servers = files -> new TestServer(
                stores.get(), files, Location.of(folder), Duration.ofMillis(200), Lake.at(files, Location.of(root)));
        HookedStore first = new HookedStore();
        HookedStore second = new HookedStore();
        try (TestServer one = servers.apply(first)) {
            try (TestServer other = servers.apply(second)) {
                do {
                    first.lookedAt.clear();
                    second.lookedAt.clear();
                    while (Stream.concat(polled(first).stream(), polled(second).stream())
                                    .distinct()
                                    .count()
                            <= tables.size()) {
                        Thread.sleep(50);
                    }
                    // One of them may do a whole round before the other has begun.
                } while (polled(first).isEmpty()
                        || polled(second).isEmpty()
                        || !Collections.disjoint(polled(first), polled(second)));
                assertThat(states(other)).hasSize(tables.size() + 1);
            }
            tables.forEach(table -> table.append(Row.of("id", 2L)));

            while (states(one).stream()
                            .filter(state -> state.endsWith("fresh 2"))
                            .count()
                    < tables.size()) {
                Thread.sleep(50);
            }
            assertThat(one.sql("SHOW REFRESH HISTORY FOR t0").stream().map(row -> row.get(3) + " " + row.get(4)))
                    .containsExactly("published 2", "published 1");
        }
    }

    @Test
    void aLakeAndAWarehouseMayBeBuckets() throws IOException {
        S3Server s3 = S3Server.shared();
        Location bucket = s3.newBucket();
        try (ObjectStore files = Storage.open(s3.settings(), null, Map.of())) {
            Storage.local()
                    .listTree(Location.of(root))
                    .forEach(file -> files.upload(
                            bucket.resolve(
                                    "lake/" + root.relativize(file.location().toPath())),
                            file.location().toPath()));
            Lake lake = Lake.at(files, bucket.resolve("lake")).to(s3.newBucket());
            try (TestServer server = new TestServer(
                    Store.embedded(folder.resolve("c.db")),
                    files,
                    bucket.resolve("warehouse"),
                    Duration.ofHours(1),
                    lake)) {
                String metadata = (String) json(server.get(ORDERS)).get("metadata-location");
                String create = "{\"name\":\"t\",\"schema\":{\"type\":\"struct\",\"fields\":[]}}";

                assertThat(IcebergReader.open(metadata, new StoreFileIO(files)).rows())
                        .isEqualTo(orders.latest().rows());
                assertThat(server.call("POST", "namespaces/default/tables", create)
                                .body())
                        .contains(bucket.resolve("warehouse/firth/default/t-").toString());
                assertThat(server.get("namespaces/default/tables/t").statusCode())
                        .isEqualTo(200);
            }
        }
    }

    private Lake lake() {
        return Lake.at(Storage.local(), Location.of(root));
    }

    private DeltaTable table(String path) {
        DeltaTable table = DeltaTable.create(root.resolve(path), "id long");
        table.append(Row.of("id", 1L));
        return table;
    }

    /** The commits that polls have looked for. */
    private static List<Location> polled(HookedStore files) {
        return files.lookedAt.stream()
                .filter(file -> file.name().equals("00000000000000000002.json"))
                .toList();
    }

    private static List<String> states(TestServer server) {
        return ((List<?>) json(server.get("/api/tables")).get("items"))
                .stream()
                        .map(item -> (Map<?, ?>) item)
                        .map(table -> table.get("name") + " " + table.get("health") + " " + table.get("delta_version"))
                        .toList();
    }

    private static void assertRows(HttpResponse<String> loaded, DeltaTable table) {
        assertThat(loaded.statusCode()).as(loaded.body()).isEqualTo(200);
        assertThat(IcebergReader.open((String) json(loaded).get("metadata-location"))
                        .rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }
}
