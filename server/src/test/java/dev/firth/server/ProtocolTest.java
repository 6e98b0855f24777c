package dev.firth.server;

import static dev.firth.server.TestServer.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the compatibility kit leaves out: signing in, odd names, paging, tags, transactions, races and bad requests. */
class ProtocolTest {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    private static final Namespace SHOP = Namespace.of("shop");

    @TempDir
    Path folder;

    private TestServer server;
    private RESTCatalog client;

    @BeforeEach
    void start() {
        server = TestServer.in(folder);
        client = server.client();
        client.createNamespace(SHOP);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void theHealthCheckNeedsNoToken() {
        assertThat(server.get("/health", "Authorization", "").statusCode()).isEqualTo(200);
        for (String path : List.of(
                "/other", "/api/other", "/api/session", "/iceberg/v1/config", "namespaces", "/health/../api/tables")) {
            for (String header : List.of(
                    "", "Bearer ", "Bearer wrong", "Bearer firth-99999999999-AAAA", "Basic " + TestServer.TOKEN)) {
                assertThat(server.get(path, "Authorization", header).statusCode())
                        .as(path + header)
                        .isEqualTo(401);
            }
        }
    }

    @Test
    void aClientSignsInWithOAuthAndExchangesItsToken() {
        assertThat(server.client("credential", "admin:" + TestServer.TOKEN).listNamespaces())
                .containsExactly(SHOP);
        assertThatThrownBy(() -> server.client("credential", "admin:hunter2"))
                .isInstanceOf(NotAuthorizedException.class)
                .hasMessageNotContaining("hunter2");

        Object first = json(grant("grant_type=client_credentials&client_secret=" + TestServer.TOKEN))
                .get("access_token");
        String exchange = "grant_type=urn:ietf:params:oauth:grant-type:token-exchange&subject_token=";
        Object second = json(grant(exchange + first)).get("access_token");

        assertThat(first.toString()).doesNotContain(TestServer.TOKEN);
        assertThat(server.get("namespaces", "Authorization", "Bearer " + second).statusCode())
                .isEqualTo(200);
        assertThat(grant(exchange + first + "x").statusCode()).isEqualTo(401);
        assertThat(json(grant("grant_type=password")).get("error")).isEqualTo("unsupported_grant_type");
    }

    @Test
    void namesStayTextAtAnyDepthAndOutOfPaths() {
        Namespace odd = Namespace.of("a b+c", "..", "d/e.f", "100%", "İ日本'; DROP TABLE firth_entries; --");
        TableIdentifier name = TableIdentifier.of(odd, "../../Table?#");
        client.createNamespace(odd);

        Table table = client.createTable(name, SCHEMA);

        assertThat(client.listNamespaces(Namespace.of("a b+c"))).containsExactly(Namespace.of("a b+c", ".."));
        assertThat(client.listTables(odd)).containsExactly(name);
        assertThat(client.tableExists(name)).isTrue();
        assertThat(client.tableExists(TableIdentifier.of(odd, "../../table?#"))).isFalse();
        assertThat(Location.parse(table.location()).isWithin(Location.of(folder.resolve("warehouse"))))
                .isTrue();
        assertThat(server.get("namespaces/a+b%2Bc").statusCode()).isEqualTo(200);
    }

    @Test
    void pagesSkipNothingWhenAnEarlierNameGoes() {
        Stream.of("a", "b", "c").forEach(name -> client.createNamespace(Namespace.of(name)));

        Map<?, ?> first = json(server.get("namespaces?pageToken=&pageSize=2"));
        client.dropNamespace(Namespace.of("a"));
        Map<?, ?> second = json(server.get("namespaces?pageSize=2&pageToken=" + first.get("next-page-token")));

        assertThat(first.get("namespaces")).hasToString("[[a], [b]]");
        assertThat(second.get("namespaces")).hasToString("[[c], [shop]]");
        assertThat(second.get("next-page-token")).isNull();
        assertThat(json(server.get("namespaces?pageSize=1")).get("namespaces")).hasToString("[[b], [c], [shop]]");
    }

    @Test
    void aTagHoldsUntilTheNextCommit() {
        Table table = client.createTable(TableIdentifier.of(SHOP, "t"), SCHEMA);
        String path = "namespaces/shop/tables/t";
        String tag = server.get(path).headers().firstValue("ETag").orElseThrow();

        assertThat(server.get(path, "If-None-Match", tag).statusCode()).isEqualTo(304);
        assertThat(server.get(path + "?snapshots=refs", "If-None-Match", tag).statusCode())
                .isEqualTo(200);
        table.newAppend().appendFile(file(1)).commit();
        assertThat(server.get(path, "If-None-Match", tag).statusCode()).isEqualTo(200);
    }

    @Test
    void aTransactionChangesAllItsTablesOrNone() {
        Table one = client.createTable(TableIdentifier.of(SHOP, "one"), SCHEMA);
        Table two = client.createTable(TableIdentifier.of(SHOP, "two"), SCHEMA);

        assertThat(transaction(change("one", one.uuid(), "x"), change("two", one.uuid(), "x")))
                .isEqualTo(409);
        assertThat(transaction(change("one", one.uuid(), "x"), change("three", one.uuid(), "x")))
                .isEqualTo(404);
        assertThat(transaction(change("one", one.uuid(), "x"), change("one", one.uuid(), "y")))
                .isEqualTo(400);
        assertThat(transaction(change("one", one.uuid(), "z"), change("two", two.uuid(), "z")))
                .isEqualTo(204);

        for (Table table : List.of(one, two)) {
            table.refresh();
            assertThat(table.properties()).containsKey("z").doesNotContainKeys("x", "y");
        }
    }

    @Test
    void racersOnTwoServersLoseNoCommitAndNeverSeeAServerError() throws IOException {
        Supplier<Store> stores = TestServer.postgres();
        try (TestServer one = TestServer.on(stores.get(), folder);
                TestServer other = TestServer.on(stores.get(), folder)) {
            String create = "{\"name\":\"t\",\"schema\":{\"type\":\"struct\",\"fields\":[]}}";
            assertThat(race(
                            8,
                            i -> (i % 2 == 0 ? one : other).call("POST", "namespaces", "{\"namespace\":[\"shop\"]}")))
                    .containsOnly(200, 409)
                    .containsOnlyOnce(200);
            assertThat(race(8, i -> (i % 2 == 0 ? one : other).call("POST", "namespaces/shop/tables", create)))
                    .containsOnly(200, 409)
                    .containsOnlyOnce(200);
            UUID id = one.client().loadTable(TableIdentifier.of(SHOP, "t")).uuid();

            List<Integer> statuses = race(
                    24,
                    i -> (i % 2 == 0 ? one : other)
                            .call("POST", "namespaces/shop/tables/t", change("t", id, "key" + i)));

            Table table = other.client().loadTable(TableIdentifier.of(SHOP, "t"));
            assertThat(statuses).isSubsetOf(200, 409).contains(200);
            for (int i = 0; i < statuses.size(); i++) {
                assertThat(table.properties().containsKey("key" + i)).isEqualTo(statuses.get(i) == 200);
            }
            assertThat(Storage.local().list(Location.parse(table.location()).resolve("metadata"), ""))
                    .hasSize(1 + Collections.frequency(statuses, 200));
        }
    }

    @Test
    void aRefusalReachesAClientThatIsStillSending() {
        String body = " ".repeat(2 << 20);
        for (int i = 0; i < 10; i++) {
            assertThat(List.of(
                            server.call("POST", "/iceberg/v1/oauth/tokens", body),
                            server.call("POST", "namespaces", body, "Authorization", ""),
                            server.call("POST", "/nowhere", body),
                            server.call("PUT", "namespaces", body)))
                    .extracting(HttpResponse::statusCode)
                    .containsExactly(413, 401, 404, 405);
        }
    }

    @Test
    void badRequestsAreRefusedWithTheirCause() {
        client.createTable(TableIdentifier.of(SHOP, "t"), SCHEMA);
        String table = "{\"name\":\"%s\",\"location\":%s,\"schema\":{\"type\":\"struct\",\"fields\":[]}}";
        Map<String, HttpResponse<String>> replies = new LinkedHashMap<>();
        for (String body : List.of(
                "",
                "null",
                "[]",
                "{",
                "{\"namespace\":[]}",
                "{\"namespace\":[\"\"]}",
                "{\"namespace\":[\"n\"],\"properties\":{\"a\":null}}",
                "{\"namespace\":[\"a\\u0000\"]}",
                "[".repeat(100_000))) {
            replies.put("namespace " + replies.size(), server.call("POST", "namespaces", body));
        }
        replies.put(
                "deep",
                server.call("POST", "namespaces", Json.write(Map.of("namespace", Collections.nCopies(33, "a")))));
        replies.put("long", server.call("POST", "namespaces/shop/tables", table.formatted("x".repeat(256), null)));
        replies.put("relative", server.call("POST", "namespaces/shop/tables", table.formatted("u", "\"here\"")));
        replies.put(
                "scheme", server.call("POST", "namespaces/shop/tables", table.formatted("u", "\"ftp://127.0.0.1/t\"")));
        replies.put(
                "action",
                server.call(
                        "POST",
                        "namespaces/shop/tables/t",
                        "{\"requirements\":[],\"updates\":[{\"action\":\"sing\"}]}"));
        replies.put(
                "schema",
                server.call(
                        "POST",
                        "namespaces/shop/tables/t",
                        "{\"requirements\":[],\"updates\":[{\"action\":\"set-current-schema\",\"schema-id\":9}]}"));
        replies.put(
                "nothing",
                server.call(
                        "POST",
                        "namespaces/shop/tables/u",
                        "{\"requirements\":[{\"type\":\"assert-create\"}],\"updates\":[]}"));
        replies.put("page", server.get("namespaces?pageToken=zz"));

        replies.forEach((what, reply) -> assertThat(reply.statusCode() + " " + reply.body())
                .as(what)
                .startsWith("400 {\"error\":{\"message\":"));
        assertThat(server.get("/iceberg/v1/config?warehouse=other").statusCode())
                .isEqualTo(404);
        assertThat(server.call("PUT", "namespaces", "").statusCode()).isEqualTo(405);
        assertThat(server.call("POST", "/iceberg/v1/oauth/tokens", "x".repeat(20_000))
                        .statusCode())
                .isEqualTo(413);
    }

    private HttpResponse<String> grant(String form) {
        return server.call("POST", "/iceberg/v1/oauth/tokens", form, "Authorization", "");
    }

    private int transaction(String... changes) {
        return server.call("POST", "transactions/commit", "{\"table-changes\":[" + String.join(",", changes) + "]}")
                .statusCode();
    }

    private static String change(String table, UUID expected, String property) {
        return Json.write(Json.object(
                "identifier", Json.object("namespace", List.of("shop"), "name", table),
                "requirements", List.of(Json.object("type", "assert-table-uuid", "uuid", expected)),
                "updates", List.of(Json.object("action", "set-properties", "updates", Map.of(property, "on")))));
    }

    private static List<Integer> race(int racers, IntFunction<HttpResponse<String>> call) {
        List<CompletableFuture<HttpResponse<String>>> replies = IntStream.range(0, racers)
                .mapToObj(i -> CompletableFuture.supplyAsync(() -> call.apply(i), job -> new Thread(job).start()))
                .toList();
        return replies.stream().map(reply -> reply.join().statusCode()).toList();
    }

    private static DataFile file(int number) {
        return DataFiles.builder(PartitionSpec.unpartitioned())
                .withPath("/data/" + number + ".parquet")
                .withFileSizeInBytes(1)
                .withRecordCount(1)
                .build();
    }
}
