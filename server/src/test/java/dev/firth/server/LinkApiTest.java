package dev.firth.server;

import static dev.firth.server.Caller.line;
import static dev.firth.server.DefinitionApiTest.verdict;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Another catalog's tables in the management API. */
class LinkApiTest extends LinkTestBase {
    @Test
    void aLinkIsTriedMadeListedAndFailsWithItsCatalog() {
        make("a.t").newAppend().commit();
        Caller admin = Caller.admin(server);
        Map<String, ?> link =
                Map.of("catalog", "i", "sync_interval_seconds", 86_400, "allowed_namespaces", List.of("a"));
        Map<String, ?> options = Map.of("linked_catalog", link, "external_volume", "v");
        assertThat(verdict(admin.post(
                        200, "/api/checks", "kind", "database", "definition", Map.of("name", "d", "options", options))))
                .startsWith("passed", "connect passed", "list passed");

        JsonNode made = admin.post(201, "/api/databases", "name", "d", "options", options);

        assertThat(line(
                        made,
                        "options/linked_catalog/catalog",
                        "options/linked_catalog/allowed_namespaces",
                        "warnings"))
                .isEqualTo("i [\"a\"] []");
        assertThat(admin.get("/api/integrations/i").toString()).contains("****").doesNotContain("their-token");
        assertThat(admin.list("/api/tables", "sql_name", "kind", "state", "health"))
                .containsExactly("d.a.t link linked fresh");
        String table = admin.table("t");
        assertThat(line(admin.get(table), "columns/0/name", "rows")).isEqualTo("id 0");
        assertThat(admin.list(table + "/history", "delta_version", "snapshot_operation"))
                .containsExactly("- append");
        assertThat(verdict(admin.post(200, "/api/checks", "kind", "table", "name", "d.a.t")))
                .containsExactly("passed", "table passed");

        proxy.close();
        refusal("ALTER DATABASE d REFRESH");

        assertThat(admin.list("/api/tables", "health", "error/code")).containsExactly("failing CATALOG_FAILED");
        assertThat(line(admin.get(table), "health", "columns/0/name")).isEqualTo("failing id");
        assertThat(verdict(admin.post(200, "/api/checks", "kind", "integration", "name", "i")))
                .containsExactly("failed", "connect failed");
        assertThat(admin.post(201, "/api/databases", "name", "e", "options", options)
                        .path("warnings"))
                .hasSize(1);
    }
}
