package dev.firth.server;

import static dev.firth.server.Caller.each;
import static dev.firth.server.Caller.line;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firth.bridge.Lake;
import dev.firth.catalog.store.Store;
import dev.firth.formats.Json;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The table list, and one table's pages. */
@Timeout(120)
class TableApiTest {
    private static final String LIST = "/api/tables";

    @TempDir
    Path folder;

    @Test
    void commitsStandBesideTheirSnapshotsAndTheirLagSurvivesARestart() throws IOException {
        DeltaTable orders = DeltaTable.create(folder.resolve("lake/orders"), "id long, day string", "day");
        orders.append(Row.of("id", 1L, "day", "a"), Row.of("id", 2L, "day", "a"), Row.of("id", 3L, "day", "a"));
        String table;
        List<String> points;
        try (TestServer server = withVolume(TestServer.in(folder))) {
            Caller admin = Caller.admin(server);
            JsonNode made = add(admin, "orders", "orders", false);
            table = LIST + "/" + made.path("id").asText();
            assertThat(line(made, "sql_name", "kind", "health", "state", "delta_version", "lag_seconds"))
                    .isEqualTo("firth.default.orders mirror manual by_statement 1 -");
            orders.deleteByVector(row -> row.getLong("id") == 1);
            orders.deleteByVector(row -> row.getLong("id") == 2);
            orders.append(Row.of("id", 4L, "day", "b"));
            orders.setFileTime(2, Instant.EPOCH);
            assertThat(admin.list(table + "/history?limit=4", "delta_version", "pending", "total_rows"))
                    .containsExactly("4 true -", "3 true -", "2 true -", "1 false 3");
            assertThat(admin.get(table).path("lag_seconds").asDouble()).isStrictlyBetween(0.0, 120.0);

            assertThat(line(admin.call(200, "POST", table + "/refresh", ""), "delta_version"))
                    .isEqualTo("4");

            JsonNode detail = admin.get(table);
            assertThat(line(detail, "rows", "data_files", "partitioning", "lag_seconds", "may_refresh", "may_drop"))
                    .isEqualTo("2 2 [\"day\"] 0.0 true true");
            assertThat(each(detail.path("columns"), "name", "type", "required"))
                    .containsExactly("id long false", "day string false");
            points = each(admin.get(table + "/lag").path("points"), "time", "lag_seconds", "failed");
        }
        try (TestServer server = TestServer.in(folder)) {
            Caller admin = Caller.admin(server);
            JsonNode page = admin.get(table + "/history?limit=3");
            assertThat(each(
                            page.path("items"),
                            "delta_version",
                            "operation",
                            "added_rows",
                            "removed_rows",
                            "total_rows"))
                    .containsExactly("4 WRITE 1 0 2", "3 DELETE 0 1 1", "2 DELETE 0 1 2");
            assertThat(each(page.path("items"), "snapshot_id", "published_at", "lag_seconds"))
                    .allMatch(text -> text.matches("\\d+ \\S+Z [\\d.]+"));
            assertThat(admin.list(
                            table + "/history?page_token="
                                    + page.path("next_page_token").asText(),
                            "delta_version",
                            "snapshot_operation"))
                    .containsExactly("1 append", "0 -");
            JsonNode lag = admin.get(table + "/lag").path("points");
            assertThat(each(lag, "time", "lag_seconds", "failed")).hasSize(3).startsWith(points.get(0), points.get(1));
            assertThat(lag.at("/1/lag_seconds").asDouble()).isStrictlyBetween(0.0, 120.0);

            admin.call(204, "DELETE", table, "");
            admin.call(404, "GET", table, "");
            assertThat(admin.list(LIST)).isEmpty();
        }
    }

    @Test
    void whatIsBrokenComesFirstAndStillAnswers() throws IOException, InterruptedException {
        DeltaTable stuck = lakeTable("stuck");
        lakeTable("a_sound_one");
        Files.writeString(lakeTable("zero").commitFile(1), "{");
        Files.createSymbolicLink(folder.resolve("lake/outside"), Files.createDirectory(folder.resolve("elsewhere")));
        Files.createDirectory(folder.resolve("elsewhere/_delta_log"));
        HookedStore files = new HookedStore();
        try (TestServer server = new TestServer(
                Store.embedded(folder.resolve("catalog.db")),
                files,
                Location.of(folder.resolve("warehouse")),
                Duration.ofHours(1),
                Lake.at(files, Location.of(folder.resolve("lake"))))) {
            Caller admin = Caller.admin(server);
            server.polledOnce();
            Files.writeString(stuck.commitFile(2), "{");
            String table = admin.table("stuck");
            assertThat(admin.refusal(400, "POST", table + "/refresh", "")).contains("CORRUPT_LOG");

            files.lookedAt.clear();
            assertThat(admin.list(LIST, "name", "kind", "health", "delta_version", "error/code"))
                    .containsExactly(
                            "stuck mirror failing 1 CORRUPT_LOG",
                            "zero mirror failing - CORRUPT_LOG",
                            "outside folder failing - OUTSIDE_ROOT",
                            "a_sound_one mirror fresh 1 -");
            assertThat(files.lookedAt).noneMatch(file -> file.toString().matches(".*/(stuck|a_sound_one)/_delta.*"));
            JsonNode fresh = admin.get(LIST + "?health=fresh&kind=mirror");
            assertThat(line(fresh, "total", "counts/failing", "counts/fresh", "items/0/lag_seconds"))
                    .isEqualTo("1 2 1 0.0");
            double lag = admin.get(LIST).at("/items/0/lag_seconds").asDouble();
            await(() -> admin.get(LIST).at("/items/0/lag_seconds").asDouble() > lag);
            assertThat(line(admin.get(table), "rows", "error/code", "may_drop")).isEqualTo("1 CORRUPT_LOG false");
            assertThat(admin.list(table + "/history", "delta_version", "pending"))
                    .containsExactly("2 true", "1 false", "0 false");
            assertThat(each(admin.get(table + "/lag").path("points"), "failed"))
                    .containsExactly("false", "true", "true");
            assertThat(admin.list(admin.table("zero") + "/history", "pending")).containsExactly("true", "true");
            for (String path : List.of(admin.table("zero"), admin.table("outside"))) {
                assertThat(line(admin.get(path), "health", "columns", "rows")).isEqualTo("failing [] -");
                admin.get(path + "/history");
                admin.get(path + "/lag");
            }
            Caller ann = Caller.user(server, "ann", "GRANT SELECT ON DATABASE firth TO USER ann");
            assertThat(ann.list(LIST, "name")).containsExactly("stuck", "zero", "a_sound_one");
            ann.call(404, "GET", admin.table("outside"), "");

            Files.delete(stuck.commitFile(2));
            assertThat(line(admin.call(200, "POST", table + "/refresh", ""), "health", "error"))
                    .isEqualTo("fresh -");
            Files.writeString(stuck.root().resolve("_iceberg/metadata/v2.metadata.json"), "{");
            assertThat(line(admin.get(table), "health", "rows")).isEqualTo("failing -");
            assertThat(admin.list(table + "/history", "delta_version")).containsExactly("1", "0");
        }
    }

    @Test
    void aReaderSeesOnlyWhatIsGrantedAndAtOnce() throws IOException {
        lakeTable("t");
        try (TestServer server = withVolume(TestServer.in(folder))) {
            Caller admin = Caller.admin(server);
            for (String name : List.of("open", "Closed", "operated")) {
                add(admin, name, "t", true);
            }
            server.sql("CREATE DATABASE \"a,b\"; CREATE TABLE plain (id int)");
            Caller ann = Caller.user(
                    server,
                    "ann",
                    "GRANT SELECT ON TABLE open TO USER ann; GRANT OPERATE ON TABLE operated TO USER ann");

            assertThat(admin.list(LIST, "sql_name", "kind"))
                    .containsExactly(
                            "\"a,b\".public.plain native",
                            "firth.default.\"Closed\" mirror",
                            "firth.default.open mirror",
                            "firth.default.operated mirror");
            assertThat(admin.list(LIST + "?database=a,b", "name")).containsExactly("plain");
            assertThat(admin.list(LIST + "?q=DEFAULT.c", "name")).containsExactly("Closed");
            assertThat(line(admin.get(admin.table("plain")), "state", "rows", "columns/0/name", "may_refresh"))
                    .isEqualTo("native 0 id false");
            assertThat(line(ann.get(LIST + "?limit=1"), "total", "counts/fresh"))
                    .isEqualTo("2 2");
            String closed = admin.table("Closed");
            for (String route : List.of("GET ", "GET /history", "GET /lag", "POST /refresh", "DELETE ")) {
                String[] parts = route.split(" ", -1);
                assertThat(ann.call(404, parts[0], closed + parts[1], ""))
                        .isEqualTo(ann.call(404, parts[0], LIST + "/none" + parts[1], ""));
            }
            assertThat(line(ann.get(ann.table("open")), "rows", "may_refresh", "may_drop"))
                    .isEqualTo("1 false false");
            ann.call(403, "POST", ann.table("open") + "/refresh", "");
            ann.call(403, "DELETE", ann.table("open"), "");
            assertThat(line(ann.get(ann.table("operated")), "rows", "columns", "may_select", "may_refresh"))
                    .isEqualTo("- [] false true");
            ann.call(403, "GET", ann.table("operated") + "/history", "");
            ann.call(200, "POST", ann.table("operated") + "/refresh", "");

            server.sql(
                    "REVOKE SELECT ON TABLE open FROM USER ann; ALTER SCHEMA default RENAME TO moved;"
                            + " ALTER TABLE moved.operated RENAME TO renamed; ALTER CATALOG INTEGRATION delta_files SET ENABLED = FALSE");
            assertThat(ann.list(LIST, "sql_name", "health")).containsExactly("firth.moved.renamed manual");
        }
    }

    @Test
    void aRunThatDidNotPassPutsItsTableFirstForThoseWhoSeeIt() throws IOException, InterruptedException {
        lakeTable("t");
        try (TestServer server = withVolume(TestServer.in(folder)).runningJobs(1, folder)) {
            Caller admin = Caller.admin(server);
            add(admin, "a", "t", true);
            add(admin, "b", "t", true);
            Caller ann = Caller.user(server, "ann", "GRANT SELECT ON SCHEMA default TO USER ann");
            Map<String, ?> mapping = Map.of("name", "m", "left", "firth.default.b", "right", folder + "/none.csv");
            admin.call(201, "POST", "/api/mappings", Json.write(mapping));
            assertThat(line(admin.post(200, "/api/checks", "kind", "mapping", "definition", mapping), "status"))
                    .isEqualTo("failed");
            ann.post(404, "/api/checks", "kind", "mapping", "name", "m");

            admin.post(202, "/api/mappings/m/runs");

            await(() -> admin.list(LIST, "name", "health", "last_run/passed")
                    .equals(List.of("b fresh false", "a fresh -")));
            assertThat(line(admin.get(admin.table("b")), "last_run/job")).isEqualTo("m");
            assertThat(ann.list(LIST, "name", "last_run")).containsExactly("a -", "b -");
        }
    }

    @Test
    void everyServerOnAStoreTellsWhatAnyOfThemFound() throws IOException, InterruptedException {
        DeltaTable orders = lakeTable("orders");
        Supplier<Store> stores = TestServer.postgres();
        Lake lake = Lake.at(Storage.local(), Location.of(folder.resolve("lake")));
        // The later of two findings holds, so the other's poll of the old version must not end after the refresh.
        try (TestServer other = TestServer.on(stores.get(), folder, lake).polledOnce();
                TestServer one = TestServer.on(stores.get(), folder, lake)) {
            Caller first = Caller.admin(one);
            Caller second = Caller.admin(other);
            String table = first.table("orders");
            orders.append(Row.of("id", 2L));
            first.call(200, "POST", table + "/refresh", "");
            assertThat(second.list(LIST, "health", "delta_version")).containsExactly("fresh 2");

            Instant before = Instant.now();
            await(() -> one.get("namespaces/default/tables/orders").statusCode() == 200
                    && Instant.parse(second.list(LIST, "checked_at").get(0)).isAfter(before));

            Files.writeString(orders.commitFile(3), "{");
            second.call(400, "POST", table + "/refresh", "");
            assertThat(first.list(LIST, "health", "delta_version", "error/code"))
                    .containsExactly("failing 2 CORRUPT_LOG");
        }
    }

    @Test
    void aNameIsExactAndStaysTextInEverySnippet() throws IOException {
        lakeTable("t");
        String database = "it's */ é\\";
        String name = "a\"b`c'; ${x}";
        try (TestServer server = withVolume(TestServer.in(folder))) {
            Caller admin = Caller.admin(server);
            admin.post(201, "/api/databases", "name", database);
            List<Object> body = new ArrayList<>(List.of(
                    "database", database, "namespace", List.of("Eu", "x y"), "name", name, "table_format", "delta"));
            body.addAll(List.of("options", Map.of("external_volume", "lake", "base_location", "nothing")));
            admin.post(400, LIST, body.toArray());
            assertThat(server.sql("SHOW SCHEMAS IN DATABASE \"" + database + "\""))
                    .hasSize(1);
            body.set(body.size() - 1, Map.of("external_volume", "lake", "base_location", "t"));

            JsonNode made = admin.post(201, LIST, body.toArray());

            admin.post(409, LIST, body.toArray());
            body.set(1, "default");
            assertThat(line(admin.post(404, LIST, body.toArray()), "error/message"))
                    .contains("Database");
            String sql = made.path("sql_name").asText();
            assertThat(server.sql("DESCRIBE TABLE " + sql)).hasSize(1);
            JsonNode snippets = admin.get(LIST + "/" + made.path("id").asText()).path("snippets");
            assertThat(each(snippets, "engine"))
                    .containsExactly("Spark", "PyIceberg", "Trino", "DuckDB", "Snowflake", "firth");
            List<String> texts = each(snippets, "text");
            assertThat(texts).allMatch(text -> text.contains(server.url()) && !text.contains(TestServer.TOKEN));
            assertThat(texts.get(0))
                    .contains(
                            "--conf 'spark.sql.catalog.firth.warehouse=it'\\''s */ é\\' \\\n",
                            "variable.substitute=false",
                            "-e 'SELECT * FROM firth.`Eu`.`x y`.`a\"b``c'\\''; ${x}` LIMIT 10'");
            assertThat(texts.get(1))
                    .contains("warehouse=\"it's */ é\\\\\"", "load_table((\"Eu\", \"x y\", \"a\\\"b`c'; ${x}\"))");
            assertThat(texts.get(2))
                    .contains("warehouse=it's\\u0020\\u002a/\\u0020\\u00e9\\u005c\n", "nested-namespace-enabled")
                    .endsWith("firth.\"Eu.x y\".\"a\"\"b`c'; ${x}\" LIMIT 10;");
            assertThat(texts.get(3)).contains("ATTACH 'it''s */ é\\' AS", "SUPPORT_NESTED_NAMESPACES");
            assertThat(texts.get(4)).contains("CATALOG_NAME = 'it''s */ é\\\\'", "TABLE_NAME = 'a\"b`c''; ${x}'");
            assertThat(texts.get(5)).endsWith("-e 'SELECT * FROM " + sql.replace("'", "'\\''") + " LIMIT 10'");
        }
    }

    private DeltaTable lakeTable(String name) {
        DeltaTable table = DeltaTable.create(folder.resolve("lake").resolve(name), "id long");
        table.append(Row.of("id", 1L));
        return table;
    }

    private TestServer withVolume(TestServer server) {
        Caller.admin(server)
                .post(201, "/api/volumes", "name", "lake", "options", DefinitionApiTest.local(folder.resolve("lake")));
        return server;
    }

    private static JsonNode add(Caller caller, String name, String path, boolean polled) {
        Map<String, ?> options = Json.object("external_volume", "lake", "base_location", path, "auto_refresh", polled);
        return caller.post(201, LIST, "name", name, "table_format", "delta", "options", options);
    }

    private static void await(Supplier<Boolean> condition) throws InterruptedException {
        while (!condition.get()) {
            Thread.sleep(50);
        }
    }
}
