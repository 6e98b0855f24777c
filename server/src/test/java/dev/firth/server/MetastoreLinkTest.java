package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.links.servers.CatalogServer;
import dev.firth.links.servers.GlueServer;
import dev.firth.links.servers.HiveServer;
import dev.firth.storage.Location;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Linked databases over Hive Metastore, and over moto as Glue. */
@Tag("engines")
@Timeout(900)
class MetastoreLinkTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void bothSidesAgreeAfterAnyOperations(boolean glue) throws IOException {
        try (TestServer server = TestServer.in(folder)) {
            CatalogServer remote = link(server, glue, "'one', 'two'");

            new Convergence(server, remote.client(), List.of(Namespace.of("one"), Namespace.of("two")), new Random(1))
                    .run(80, () -> {}, () -> {});
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aDeltaTableThatItNamesAppearsAsAMirror(boolean glue) throws IOException {
        try (TestServer server = TestServer.in(folder)) {
            CatalogServer remote = link(server, glue, "'lake'");
            server.sql("CREATE SCHEMA d.lake");
            DeltaTable delta = DeltaTable.create(remote.warehouse().resolve("events"), "id long");
            delta.append(Row.of("id", 1L));
            addDelta(remote, "events", delta.root());
            addDelta(
                    remote,
                    "outside",
                    DeltaTable.create(folder.resolve("outside"), "id long").root());

            server.sql(
                    "ALTER DATABASE d REFRESH; CREATE ICEBERG TABLE firth.default.one CATALOG = i EXTERNAL_VOLUME = v"
                            + " CATALOG_NAMESPACE = 'lake' CATALOG_TABLE_NAME = 'events'");
            delta.append(Row.of("id", 2L));

            for (String path :
                    List.of("/iceberg/v1/d/namespaces/lake/tables/events", "namespaces/default/tables/one")) {
                assertThat(IcebergReader.open((String)
                                        TestServer.json(server.get(path)).get("metadata-location"))
                                .rows())
                        .containsExactlyInAnyOrderElementsOf(delta.latest().rows());
            }
            assertThat(server.sql("SELECT SYSTEM$CATALOG_LINK_STATUS('d')").toString())
                    .contains("lake.outside", "OUTSIDE_ROOT")
                    .doesNotContain("lake.events");
            assertThat(server.get("/iceberg/v1/d/namespaces/lake/tables/outside")
                            .body())
                    .contains("OUTSIDE_ROOT");
            assertThat(server.get("/iceberg/v1/d/namespaces/lake/tables/EVENTS").statusCode())
                    .isEqualTo(404);
            assertThat(server.call("DELETE", "/iceberg/v1/d/namespaces/lake/tables/events", "")
                            .statusCode())
                    .isEqualTo(403);
            assertThat(folder.resolve("outside/_iceberg")).doesNotExist();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void statementsWriteRowsThere(boolean glue) throws IOException {
        try (TestServer server = TestServer.in(folder)) {
            CatalogServer remote = link(server, glue, "'written'");
            TableIdentifier name = TableIdentifier.of("written", "t");

            server.sql("CREATE SCHEMA d.written; CREATE TABLE t AS SELECT range AS id FROM range(3);"
                    + " UPDATE t SET id = 7 WHERE id = 1; DELETE FROM t WHERE id = 0");

            String metadata = ((BaseTable) remote.client().loadTable(name))
                    .operations()
                    .current()
                    .metadataFileLocation();
            assertThat(IcebergReader.open(metadata).rows())
                    .containsExactlyInAnyOrder(Row.of("id", 2L), Row.of("id", 7L));
            server.sql("DROP TABLE d.written.t PURGE");
            assertThat(remote.client().tableExists(name)).isFalse();
            assertThat(Location.parse(metadata).toPath()).doesNotExist();
        }
    }

    private static void addDelta(CatalogServer remote, String name, Path root) throws IOException {
        TableIdentifier table = TableIdentifier.of("lake", name);
        Map<String, String> parameters = Map.of("spark.sql.sources.provider", "delta");
        if (remote instanceof GlueServer glue) {
            glue.addTable(table, parameters, "file:" + root, Map.of());
        } else {
            ((HiveServer) remote).addTable(table, parameters, "file:" + root, Map.of());
        }
    }

    private static CatalogServer link(TestServer server, boolean glue, String allowed) throws IOException {
        CatalogServer remote = glue ? GlueServer.shared() : HiveServer.shared();
        String source = remote instanceof GlueServer moto
                ? "GLUE GLUE_ENDPOINT = '" + moto.endpoint() + "' REST_AUTHENTICATION = (TYPE = SIGV4"
                        + " SIGV4_SIGNING_REGION = 'us-east-1' AWS_KEY_ID = '" + GlueServer.ACCESS_KEY
                        + "' AWS_SECRET_KEY = '" + GlueServer.SECRET_KEY + "')"
                : "HIVE CATALOG_URI = '" + remote.settings().get("uri").reveal() + "'";
        server.sql("CREATE CATALOG INTEGRATION i CATALOG_SOURCE = " + source
                + " TABLE_FORMAT = ICEBERG SETTINGS = (TIMEOUT = '2m');"
                + " CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL'"
                + " STORAGE_BASE_URL = '" + remote.warehouse() + "'));"
                + " CREATE DATABASE d LINKED_CATALOG = (CATALOG = i SYNC_INTERVAL_SECONDS = 86400"
                + " ALLOWED_NAMESPACES = (" + allowed + ")) EXTERNAL_VOLUME = v");
        return remote;
    }
}
