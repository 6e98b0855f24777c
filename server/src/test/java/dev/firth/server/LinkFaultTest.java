package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.Json;
import dev.firth.links.servers.CatalogProxy;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.rest.RESTCatalog;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Links to a catalog that is down, busy or odd, or that changes a table behind their back. */
@Timeout(120)
class LinkFaultTest extends LinkTestBase {
    private static final TableIdentifier T = TableIdentifier.of("a", "t");
    private static final String LOAD = "/iceberg/v1/d/namespaces/a/tables/t";
    private static final String LINK =
            "CREATE ICEBERG TABLE %s CATALOG = i CATALOG_NAMESPACE = 'a.b' CATALOG_TABLE_NAME = 't' %s;";

    @Test
    void readsGoOnFromTheLastStateAlsoAfterARestart() throws IOException, InterruptedException {
        make("a.t");
        link("").loadTable(T).updateProperties().set("last", "yes").commit();
        proxy.set(CatalogProxy.DOWN);
        server.close();
        server = TestServer.in(folder);
        RESTCatalog client = server.client("warehouse", "d");

        assertThat(refusal("ALTER DATABASE d REFRESH")).contains("CATALOG_FAILED");
        assertThat(status()).contains("\"FAILED\"", "\"stale\":true");
        assertThat(client.listTables(T.namespace())).containsExactly(T);
        assertThat(server.get("/iceberg/v1/d/namespaces/a/tables").headers().firstValue("Warning"))
                .isPresent();
        assertThat(client.tableExists(T)).isTrue();
        assertThat(server.get(LOAD).body()).contains("\"firth.stale\"", "\"last\":\"yes\"");
        assertThat(server.call("POST", "/api/statements", Json.write(Map.of("sql", "SELECT count(*) FROM d.a.t")))
                        .body())
                .contains("\"rows\":[[0]]", "is stale");
        assertThat(server.get("/iceberg/v1/d/namespaces/a/tables/unknown").statusCode())
                .isEqualTo(503);
        assertThat(refusal("DROP TABLE d.a.t")).contains("CATALOG_FAILED");
        proxy.set(CatalogProxy.NONE);
        while (server.get(LOAD).headers().firstValue("Warning").isPresent()) {
            Thread.sleep(50);
        }
    }

    @Test
    void noFaultLooksLikeADrop() {
        Stream.of("a.t", "a.u", "b.t").forEach(this::make);
        link("");
        List<String> all = tables();
        CatalogProxy.Fault empty = CatalogProxy.reply(200, "{\"identifiers\":[],\"namespaces\":[]}");

        for (CatalogProxy.Fault fault : List.of(
                CatalogProxy.busy(429, 0),
                CatalogProxy.reply(404, "<html>no such page</html>"),
                CatalogProxy.reply(403, "{}"),
                CatalogProxy.reply(200, "{}"),
                CatalogProxy.when(CatalogProxy.Call::lists, empty),
                CatalogProxy.when(call -> !call.lists(), CatalogProxy.busy(503, 0)),
                CatalogProxy.when(call -> call.target().contains("/a/"), CatalogProxy.reply(500, "")),
                CatalogProxy.paged(offset -> "0"),
                CatalogProxy.paged(offset -> null))) {
            proxy.set(fault);
            server.call("POST", "/api/statements", Json.write(Map.of("sql", "ALTER DATABASE d REFRESH")));
            assertThat(tables()).isEqualTo(all);
            assertThat(server.sql("SHOW SCHEMAS IN DATABASE d")).hasSize(2);
        }
        proxy.set(CatalogProxy.NONE);
        assertThat(refreshed()).isEqualTo(all);
        assertThat(status()).contains("\"RUNNING\"", "\"failureDetails\":[]");
    }

    @Test
    void aNameThatTheCatalogWillNotTalkAboutGetsNoEntry() {
        make("a.t");
        link("");
        proxy.set(CatalogProxy.reply(403, "{}"));

        assertThat(server.get("/iceberg/v1/d/namespaces/a/tables/guess").statusCode())
                .isEqualTo(404);
        assertThat(tables()).containsExactly("a/t");
    }

    @Test
    void anIntegrationSignsAsItIsToldAndRotatesOnlyItsSecrets() {
        String signed =
                "CREATE CATALOG INTEGRATION aws CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG REST_CONFIG ="
                        + " (CATALOG_URI = '" + proxy.uri() + "' CATALOG_API_TYPE = AWS_GLUE)"
                        + " REST_AUTHENTICATION = (TYPE = SIGV4 SIGV4_SIGNING_REGION = 'eu-west-1' %s)";
        assertThat(refusal(signed.formatted("SIGV4_IAM_ROLE = 'arn:aws:iam::1:role/r'")))
                .contains("AWS_CREDENTIALS");
        server.sql(signed.formatted("AWS_KEY_ID = 'the-id' AWS_SECRET_KEY = 'the-key'"));

        assertThat(server.sql("SELECT SYSTEM$VERIFY_CATALOG_INTEGRATION('aws')").toString())
                .contains("\"success\":true");
        assertThat(proxy.takeCalls())
                .isNotEmpty()
                .allMatch(call ->
                        call.headers().get("authorization").matches(".*Credential=the-id/\\d+/eu-west-1/glue/.*"));
        assertThat(refusal("ALTER INTEGRATION i SET REST_AUTHENTICATION = (OAUTH_TOKEN_URI = 'http://127.0.0.1:1')"))
                .contains("does not belong");
        server.sql(
                "ALTER INTEGRATION i SET REST_AUTHENTICATION = (BEARER_TOKEN = 'next'); SELECT SYSTEM$VERIFY_CATALOG_INTEGRATION('i')");
        assertThat(proxy.takeCalls())
                .isNotEmpty()
                .allMatch(call -> call.headers().get("authorization").equals("Bearer next"));
        assertThat(server.sql("DESC INTEGRATION aws").toString()).doesNotContain("the-key");
    }

    @Test
    void aCommitThatTheCatalogDeniesIsNotInDoubt() {
        make("a.t");
        Table table = link("").loadTable(T);
        proxy.set(CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.reply(403, "{}")));

        assertThatThrownBy(() -> table.updateProperties().set("a", "b").commit())
                .isInstanceOf(ForbiddenException.class);
    }

    @Test
    void aCommitWhoseReplyIsLostIsUnknown() {
        make("a.t");
        Table table = link("").loadTable(T);
        proxy.set(CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.LOSE_REPLY));

        assertThatThrownBy(() -> table.updateProperties().set("a", "b").commit())
                .isInstanceOf(CommitStateUnknownException.class)
                .hasMessageContaining("PUBLISH_UNKNOWN");
        assertThat(server.get(LOAD).body()).contains("\"a\":\"b\"");
    }

    @Test
    void aTableLinkIsPolledOrRefreshedByHandAndOnlyUnlinked() throws InterruptedException {
        Table table = make("a.b.t");
        server.sql(LINK.formatted("polled", "EXTERNAL_VOLUME = v AUTO_REFRESH = TRUE REFRESH_ON_LOAD = FALSE")
                + LINK.formatted("manual", "EXTERNAL_VOLUME = v AUTO_REFRESH = FALSE")
                + LINK.formatted("bare", ""));
        table.newAppend().set("step", "two").commit();

        while (!linked("polled").contains("\"step\"")) {
            Thread.sleep(50);
        }
        assertThat(linked("bare")).contains("\"step\"");
        assertThat(refusal("SELECT * FROM bare")).contains("names no volume");
        assertThat(linked("manual")).doesNotContain("\"step\"");
        server.sql("ALTER ICEBERG TABLE manual REFRESH");
        assertThat(linked("manual")).contains("\"step\"");
        assertThat(server.call("POST", "namespaces/default/tables/manual", "{\"requirements\":[],\"updates\":[]}")
                        .statusCode())
                .isEqualTo(403);
        server.sql("DROP ICEBERG TABLE manual PURGE");
        assertThat(proxy.takeCalls()).noneMatch(CatalogProxy.Call::writes);
    }

    @Test
    void aTableLinkNoticesAnotherTableOfTheSameName() {
        make("a.b.t");
        server.sql(LINK.formatted("t", "EXTERNAL_VOLUME = v"));
        remote.dropTable(TableIdentifier.parse("a.b.t"), false);
        assertThat(refusal("ALTER TABLE t REFRESH")).contains("has no table a.b.t");
        Table other = make("a.b.t");

        assertThat(refusal("ALTER TABLE t REFRESH")).contains("TABLE_REPLACED");
        assertThat(linked("t")).contains("TABLE_REPLACED");
        server.sql(LINK.formatted("t", "EXTERNAL_VOLUME = v").replace("CREATE", "CREATE OR REPLACE"));
        assertThat(linked("t")).contains(other.uuid().toString());
    }

    @Test
    void aPublishedMirrorIsKeptCurrentAndAnOutageHoldsUpNoLoad() throws InterruptedException {
        DeltaTable delta = DeltaTable.create(reference.warehouse().resolve("orders"), "id long");
        make("a.taken");
        String create = "CREATE ICEBERG TABLE t CATALOG = delta EXTERNAL_VOLUME = v BASE_LOCATION = 'orders'"
                + " AUTO_REFRESH = TRUE PUBLISH_CATALOG = i PUBLISH_NAMESPACE = 'a' ";
        server.sql("CREATE CATALOG INTEGRATION delta CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA"
                + " REFRESH_INTERVAL_SECONDS = 1");
        assertThat(refusal(create + "PUBLISH_TABLE_NAME = 'taken'")).contains("ALREADY_EXISTS");
        server.sql(create);
        assertThat(remote.tableExists(T)).isTrue();

        proxy.set(CatalogProxy.DOWN);
        delta.append(Row.of("id", 1L));
        assertThat(linked("t")).contains("\"firth.delta-version\":\"1\"").doesNotContain("stale");
        while (!server.sql("SHOW TABLES").toString().contains("is not published")) {
            Thread.sleep(50);
        }
        proxy.set(CatalogProxy.NONE);
        while (server.sql("SHOW TABLES").toString().contains("is not published")) {
            Thread.sleep(50);
        }

        String published =
                ((BaseTable) remote.loadTable(T)).operations().current().metadataFileLocation();
        assertThat(IcebergReader.open(published).rows())
                .isEqualTo(delta.latest().rows());
        Table linkedBack = link("").loadTable(T);
        assertThatThrownBy(() -> linkedBack.updateProperties().set("a", "b").commit())
                .isInstanceOf(ForbiddenException.class);
    }

    private String linked(String name) {
        return server.get("namespaces/default/tables/" + name).body();
    }
}
