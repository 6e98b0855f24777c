package dev.firth.server;

import static dev.firth.server.Caller.each;
import static dev.firth.server.Caller.line;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firth.formats.Json;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Definitions, grants and checks over HTTP. */
class DefinitionApiTest {
    private static final String CHECKS = "/api/checks";

    @TempDir
    static Path folder;

    private static TestServer server;
    private static Caller admin;

    @BeforeAll
    static void start() {
        server = TestServer.in(folder);
        admin = Caller.admin(server);
        DeltaTable.create(folder.resolve("lake/t"), "id long").append(Row.of("id", 1L));
        admin.post(201, "/api/volumes", "name", "lake", "options", local(folder.resolve("lake")));
    }

    @AfterAll
    static void stop() throws IOException {
        server.close();
    }

    /** The options of a volume. */
    static Map<String, Object> local(Path root) {
        return Json.object(
                "storage_locations",
                List.of(Map.of("name", "main", "storage_provider", "LOCAL", "storage_base_url", root.toString())));
    }

    @Test
    void aSecretReachesNoReplyAndNoLog() {
        String name = "My/S3 + \"x\"; --";
        Map<String, ?> location = Json.object(
                "name", "main",
                "storage_provider", "S3COMPAT",
                "storage_base_url", "s3://bucket/x",
                "storage_endpoint", server.url(),
                "credentials", Map.of("aws_key_id", Map.of("env", "KEY_ID"), "aws_secret_key", "hunter2"));
        Map<String, ?> options = Json.object("storage_locations", List.of(location), "allow_writes", false);

        JsonNode made = admin.post(201, "/api/volumes", "name", name, "comment", "it's", "options", options);

        String path = "/api/volumes/" + Caller.escaped(name);
        assertThat(line(admin.get(path), "name", "comment", "options/allow_writes"))
                .isEqualTo(name + " it's false");
        assertThat(line(made.at("/options/storage_locations/0/settings"), "s3.access-key-id", "s3.secret-access-key"))
                .isEqualTo("ENV('KEY_ID') ****");
        admin.post(409, "/api/volumes", "name", name, "options", options);
        Map<String, ?> connection = Json.object("type", "postgresql", "host", "127.0.0.1", "password", 73_519_246);
        assertThat(line(admin.post(201, "/api/connections", "name", "pg", "options", connection), "options/password"))
                .isEqualTo("****");
        admin.call(204, "DELETE", path, "");
        admin.call(404, "GET", path, "");
        assertThat(server.sql("SHOW AUDIT LOG").toString())
                .contains(
                        "CREATE EXTERNAL VOLUME \"My/S3 + \"\"x\"\"; --\" storage_locations = ((name = '****'",
                        "ALREADY_EXISTS",
                        "DROP EXTERNAL VOLUME \"My/S3")
                .doesNotContain("hunter2", "73519246");
    }

    @Test
    void aNameInAnOptionIsExact() {
        admin.post(201, "/api/volumes", "name", "Lake", "options", local(folder.resolve("other")));

        JsonNode made = admin.post(201, "/api/databases", "name", "d", "options", Map.of("external_volume", "Lake"));

        assertThat(line(made, "options/external_volume")).isEqualTo("Lake");
        assertThat(admin.refusal(409, "DELETE", "/api/volumes/Lake", "")).contains("IN_USE");
        admin.call(204, "DELETE", "/api/databases/d", "");
        admin.call(204, "DELETE", "/api/volumes/Lake", "");
        assertThat(admin.list("/api/volumes", "name")).contains("lake");
    }

    @Test
    void grantsHoldAsInSql() {
        Caller ann = Caller.user(server, "ann", "CREATE ROLE makers; CREATE DATABASE shop");
        Map<String, ?> makers = Map.of("type", "role", "name", "makers");
        Object[] table = {"database", "shop", "name", "t", "table_format", "delta", "options", inLake("t")};
        assertThat(ann.list("/api/volumes")).isEmpty();
        assertThat(ann.list("/api/databases", "name")).containsExactly("firth");
        ann.call(404, "GET", "/api/volumes/lake", "");
        ann.post(404, CHECKS, "kind", "volume", "name", "lake");
        ann.post(403, CHECKS, "kind", "volume", "definition", Map.of("name", "v", "options", local(folder)));
        ann.post(404, CHECKS, "kind", "table", "definition", Json.object(table));
        ann.post(403, "/api/volumes", "name", "v", "options", local(folder));
        ann.call(403, "DELETE", "/api/volumes/lake", "");
        ann.call(403, "GET", "/api/roles", "");
        ann.post(404, "/api/tables", table);

        grant("usage", makers, Map.of("type", "user", "name", "ann"));
        grant("create_table", Map.of("type", "schema", "name", "shop.public"), makers);
        grant("usage", Map.of("type", "volume", "name", "lake"), makers);
        assertThat(line(ann.post(403, "/api/tables", table), "error/message")).contains("catalog integrations");
        Map<String, ?> files = Map.of("catalog_source", "object_store", "table_format", "delta");
        admin.post(201, "/api/integrations", "name", "deltas", "options", files);
        grant("usage", Map.of("type", "integration", "name", "deltas"), makers);
        Map<String, ?> shop = Map.of("type", "database", "name", "shop");
        admin.post(200, "/api/grants", "privilege", "select", "on", shop, "future", "table", "to", makers);
        String id = ann.post(201, "/api/tables", table).path("id").asText();

        assertThat(admin.list("/api/users", "name", "roles", "disabled")).contains("ann [\"makers\"] false");
        String grants = "/api/grants?on=table&id=" + id;
        assertThat(ann.list(grants, "privilege", "on/name", "future", "to/name"))
                .contains("ownership shop.public.t - ann", "select shop.public.t - makers", "select shop table makers");
        JsonNode ownership = ann.get("/api/grants?to=user&name=ann").at("/items/1");
        ann.call(200, "POST", "/api/revocations", ownership.toString());
        ann.call(403, "GET", grants, "");
        ann.call(403, "POST", "/api/grants", ownership.toString());
        admin.post(400, "/api/grants", "privilege", "insert", "on", makers, "to", makers);
        assertThat(server.sql("SHOW AUDIT LOG LIKE 'ann'").stream().map(row -> row.get(2) + " " + row.get(3)))
                .contains(
                        "REVOKE OWNERSHIP ON TABLE shop.public.t FROM USER ann ok",
                        "GRANT OWNERSHIP ON TABLE shop.public.t TO USER ann NOT_GRANTED");
    }

    @Test
    void aCheckOfAVolumeTouchesItAndStoresNothing() throws IOException {
        Path root = Files.createDirectory(folder.resolve("empty"));
        Map<String, Object> options = local(root);
        assertThat(check("volume", "v", options))
                .containsExactly("passed", "list passed", "write passed", "read passed", "delete passed");
        assertThat(root).isEmptyDirectory();
        options.put("allow_writes", false);
        assertThat(check("volume", "v", options))
                .containsExactly("passed", "list passed", "write skipped", "read skipped", "delete skipped");
        assertThat(check("volume", "lake", options)).startsWith("warning").endsWith("name warning");
        Files.delete(root);
        assertThat(check("volume", "v", options)).startsWith("failed", "list failed");
        assertThat(check("volume", "v", Map.of())).containsExactly("failed", "definition failed");
        assertThat(check("integration", "i", Map.of("catalog_source", "OBJECT_STORE", "table_format", "DELTA")))
                .containsExactly("warning", "connect skipped");
        assertThat(verdict(admin.post(200, CHECKS, "kind", "volume", "name", "lake")))
                .startsWith("passed");
        admin.post(400, CHECKS, "kind", "volume");
        admin.call(404, "GET", "/api/volumes/v", "");
    }

    @Test
    void aCheckOfAConnectionSignsIn() {
        URI database = URI.create(PostgresServer.shared().newDatabase().url().substring("jdbc:".length()));
        Map<String, Object> options = Json.object(
                "type",
                "postgresql",
                "host",
                database.getHost(),
                "port",
                database.getPort(),
                "database",
                database.getPath().substring(1),
                "user",
                PostgresServer.USER,
                "password",
                PostgresServer.PASSWORD);
        assertThat(check("connection", "c", options)).containsExactly("passed", "connect passed");
        options.put("password", "hunter2");

        JsonNode refused =
                admin.post(200, CHECKS, "kind", "connection", "definition", Map.of("name", "c", "options", options));

        assertThat(verdict(refused)).containsExactly("failed", "connect failed");
        assertThat(refused.toString()).doesNotContain("hunter2");
        assertThat(check("connection", "c", Map.of("type", "storage", "root", folder.toString())))
                .containsExactly("passed", "connect passed");
    }

    @Test
    void aCheckOfATableInspectsItAndWritesNothing() {
        DeltaTable sound = DeltaTable.create(folder.resolve("lake/sound"), "id long");
        DeltaTable.create(folder.resolve("lake/odd"), "id long")
                .commitRaw("{\"protocol\":{\"minReaderVersion\":3,\"minWriterVersion\":7,"
                        + "\"readerFeatures\":[\"odd\"],\"writerFeatures\":[\"odd\"]}}");
        List<String> integrations = admin.list("/api/integrations", "name");

        assertThat(checkTable("sound", "delta")).containsExactly("passed", "table passed", "mirror passed");
        assertThat(checkTable("odd", "delta")).containsExactly("failed", "table passed", "mirror failed");
        assertThat(checkTable("nothing", "delta")).containsExactly("failed", "table failed");
        assertThat(checkTable("sound", "iceberg")).containsExactly("failed", "table failed");
        assertThat(checkTable("../..", "delta")).containsExactly("failed", "definition failed");
        assertThat(sound.root().resolve("_iceberg")).doesNotExist();
        assertThat(admin.list("/api/integrations", "name")).isEqualTo(integrations);
    }

    private static Map<String, ?> inLake(String path) {
        return Map.of("external_volume", "lake", "base_location", path);
    }

    private static void grant(String privilege, Map<String, ?> on, Map<String, ?> to) {
        assertThat(admin.post(200, "/api/grants", "privilege", privilege, "on", on, "to", to)
                        .path("warnings"))
                .isEmpty();
    }

    private static List<String> checkTable(String path, String format) {
        Map<String, ?> table =
                Map.of("namespace", List.of("new"), "name", "x", "table_format", format, "options", inLake(path));
        return verdict(admin.post(200, CHECKS, "kind", "table", "definition", table));
    }

    private static List<String> check(String kind, String name, Map<String, ?> options) {
        return verdict(admin.post(200, CHECKS, "kind", kind, "definition", Map.of("name", name, "options", options)));
    }

    /** The whole, and then each check. */
    static List<String> verdict(JsonNode report) {
        List<String> lines = new ArrayList<>(List.of(report.path("status").asText()));
        lines.addAll(each(report.path("checks"), "name", "status"));
        return lines;
    }
}
