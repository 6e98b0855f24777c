package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A whole catalog through a linked database: its names, its writes and Firth's grants on it. */
@Timeout(120)
class LinkedDatabaseTest extends LinkTestBase {
    private static final TableIdentifier T = TableIdentifier.of("a", "t");
    private static final TableIdentifier U = TableIdentifier.of("a", "u");

    /** The other tests of links run on SQLite. */
    @Override
    TestServer newServer() {
        return TestServer.on(TestServer.postgres().get(), folder);
    }

    @Test
    void eachModeNamesNestedNamespacesItsOwnWay() {
        Stream.of("a.t", "a.b.t", "a.b.c.t").forEach(this::make);

        link("");
        assertThat(tables()).containsExactly("a/t");
        server.sql("DROP DATABASE d");
        assertThat(link(FLATTEN).listTables(Namespace.of("a.b.c"))).containsExactly(TableIdentifier.of("a.b.c", "t"));
        assertThat(server.sql("DESC TABLE d.A.B.C.t")).isEqualTo(server.sql("DESC TABLE d.\"a.b.c\".t"));
        server.sql("CREATE SCHEMA d.\"a.b.new\"; DROP DATABASE d");
        assertThat(link("NAMESPACE_MODE = PRESERVE_NESTED_NAMESPACE").listNamespaces(Namespace.of("a", "b")))
                .containsExactly(Namespace.of("a", "b", "c"), Namespace.of("a", "b", "new"));
        assertThat(remote.tableExists(T))
                .as("a table of a database that was dropped")
                .isTrue();
    }

    @Test
    void namesThatCollideAreReportedAndNeverMerged() {
        Table nested = make("a.b.t");
        make("a-b.t");
        Table upper = make("c.T");
        make("c.t");

        RESTCatalog client = link(FLATTEN + " NAMESPACE_FLATTEN_DELIMITER = '-'");

        assertThat(tables()).containsExactly("a-b/t", "c/T", "c/t");
        assertThat(client.loadTable(TableIdentifier.of("a-b", "t")).uuid()).isEqualTo(nested.uuid());
        assertThat(client.loadTable(TableIdentifier.of("c", "T")).uuid()).isEqualTo(upper.uuid());
        assertThat(status())
                .contains("\"qualifiedEntityName\":\"a-b\"", "has the delimiter", "c.T collides", "c.t collides");
        assertThat(refusal("DROP TABLE d.c.t")).contains("double quotes");
        server.sql("DROP TABLE d.c.\"T\"");
        assertThat(remote.listTables(Namespace.of("c"))).containsExactly(TableIdentifier.of("c", "t"));
    }

    @Test
    void theListsDecideWhatIsShownAndWritten() {
        Stream.of("a.t", "a.b.t", "a.b.secret.t", "z.t").forEach(this::make);
        RESTCatalog client = link(FLATTEN + " ALLOWED_NAMESPACES = ('A.b') BLOCKED_NAMESPACES = ('a.b.secret')");

        assertThat(tables()).containsExactly("a.b/t");
        assertThat(client.tableExists(TableIdentifier.of("a.b.secret", "t"))).isFalse();
        assertThatThrownBy(() -> client.createNamespace(Namespace.of("y"))).isInstanceOf(ForbiddenException.class);
        server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG ADD ('z') TO ALLOWED_NAMESPACES");
        assertThat(tables()).containsExactly("a.b/t", "z/t");
        proxy.set(CatalogProxy.DOWN);
        server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG REMOVE ('z', 'A.b') FROM ALLOWED_NAMESPACES");
        assertThat(tables()).isEmpty();
        proxy.set(CatalogProxy.NONE);
        server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG UNSET ALLOWED_NAMESPACES");
        assertThat(tables()).containsExactly("a/t", "a.b/t", "z/t");
    }

    @Test
    void aServerDiscoversByItselfUntilItIsSuspended() throws InterruptedException {
        RESTCatalog client = link("SYNC_INTERVAL_SECONDS = 1");
        make("a.t");
        while (tables().isEmpty()) {
            Thread.sleep(50);
        }

        server.sql("ALTER DATABASE d SUSPEND DISCOVERY");
        make("a.u");
        assertThat(client.tableExists(U)).isFalse();
        assertThat(status()).contains("SUSPENDED");
        server.sql("ALTER DATABASE d RESUME DISCOVERY");
        assertThat(tables()).containsExactly("a/t", "a/u");
    }

    @Test
    void aLoadSeesWhatHappenedThereBeforeIt() {
        Table table = make("a.t");
        RESTCatalog client = link("");

        remote.loadTable(T)
                .updateSchema()
                .addColumn("note", Types.StringType.get())
                .commit();
        assertThat(client.loadTable(T).schema().columns()).hasSize(2);
        remote.renameTable(T, U);
        assertThatThrownBy(() -> client.loadTable(T)).isInstanceOf(NoSuchTableException.class);
        assertThat(client.loadTable(U).uuid()).isEqualTo(table.uuid());
        assertThat(tables()).containsExactly("a/u");
        remote.dropTable(U, false);
        assertThat(make("a.u").uuid()).isEqualTo(client.loadTable(U).uuid());
    }

    @Test
    void anIdleDiscoveryAsksOnceAboutEachTable() {
        Stream.of("a.t", "a.u", "b.t").forEach(this::make);
        link("");
        proxy.takeCalls();

        refreshed();

        assertThat(proxy.takeCalls())
                .allMatch(call -> "Bearer their-token".equals(call.headers().get("authorization")))
                .filteredOn(call -> !call.lists())
                .extracting(
                        call -> call.target().replaceFirst(".*namespaces/", "").replaceFirst("\\?.*", ""))
                .containsExactlyInAnyOrder("a/tables/t", "a/tables/u", "b/tables/t");
    }

    @Test
    void grantsFollowATableAndNotItsName() {
        Table granted = make("a.t");
        make("a.u");
        link("");
        RESTCatalog ann = user("GRANT SELECT, WRITE, OWNERSHIP ON TABLE d.a.t TO USER ann");
        TableIdentifier aside = TableIdentifier.of("a", "aside");
        remote.renameTable(T, aside);
        remote.renameTable(U, T);
        remote.renameTable(aside, U);
        String commit = "{\"requirements\":[],\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"a\":\"b\"}}]}";

        assertThat(server.call(
                                "POST",
                                "/iceberg/v1/d/namespaces/a/tables/t",
                                commit,
                                "Authorization",
                                "Bearer " + ann.properties().get("token"))
                        .statusCode())
                .isEqualTo(409);
        refreshed();

        assertThat(ann.listTables(T.namespace())).containsExactly(U);
        assertThat(ann.loadTable(U).uuid()).isEqualTo(granted.uuid());
        remote.dropTable(U, false);
        make("a.u");
        assertThat(ann.dropTable(U)).isFalse();
        assertThat(remote.tableExists(U)).isTrue();
    }

    @Test
    void aUserWritesThroughWithinItsGrants() {
        Table other = make("a.u");
        link("");
        RESTCatalog ann = user("GRANT CREATE TABLE ON SCHEMA d.a TO USER ann");

        assertThatThrownBy(() ->
                        ann.buildTable(T, SCHEMA).withLocation(other.location()).create())
                .isInstanceOf(ForbiddenException.class);
        assertThatThrownBy(() -> ann.createNamespace(Namespace.of("b"))).isInstanceOf(ForbiddenException.class);
        ann.buildTable(T, SCHEMA).createTransaction().commitTransaction();
        ann.loadTable(T).updateProperties().set("by", "ann").commit();
        assertThatThrownBy(() -> ann.loadTable(T)
                        .updateLocation()
                        .setLocation(other.location())
                        .commit())
                .isInstanceOf(ForbiddenException.class);

        assertThat(remote.loadTable(T).properties()).containsEntry("by", "ann");
        assertThat(ann.listTables(T.namespace())).containsExactly(T);
        assertThat(ann.dropTable(T, false)).isTrue();
        assertThat(remote.listTables(T.namespace())).containsExactly(U);
    }

    @Test
    void statementsRunAgainstTheOtherCatalog() {
        Table table = make("a.t");
        link("");

        server.sql("CREATE SCHEMA d.b COMMENT = 'new'; ALTER TABLE d.a.t RENAME TO d.b.u;"
                + " ALTER TABLE d.b.u SET COMMENT = 'moved'; ALTER SCHEMA d.b RENAME TO c; DROP SCHEMA d.a");

        assertThat(remote.listNamespaces()).containsExactly(Namespace.of("c"));
        assertThat(remote.loadNamespaceMetadata(Namespace.of("c"))).containsEntry("comment", "new");
        assertThat(remote.loadTable(TableIdentifier.of("c", "u")).properties()).containsEntry("comment", "moved");
        assertThat(tables()).containsExactly("c/u");
        assertThat(refusal("DROP SCHEMA d.c")).contains("IN_USE");
        assertThat(refusal("ALTER TABLE d.c.u RENAME TO firth.default.u")).contains("out of a linked database");
        server.sql("DROP SCHEMA d.c CASCADE");
        assertThat(remote.listNamespaces()).isEmpty();
        assertThat(Path.of(table.location(), "metadata")).isNotEmptyDirectory();
    }

    @Test
    void statementsFindWhatIsNewerThanTheLastDiscovery() {
        link("");
        Stream.of("a.t", "a.u", "b.t", "c.t").forEach(this::make);

        server.sql("DROP TABLE IF EXISTS d.a.t; DESC TABLE d.a.u; DROP SCHEMA IF EXISTS d.b CASCADE");

        assertThat(refreshed()).containsExactly("a/u", "c/t");
    }

    @Test
    void rowsAreWrittenThere() {
        link("");

        server.sql("CREATE SCHEMA d.a; CREATE TABLE d.a.t AS SELECT range AS id, 'old' AS note FROM range(4);"
                + " INSERT INTO d.a.t VALUES (9, 'new'); UPDATE d.a.t SET note = 'changed' WHERE id = 1;"
                + " DELETE FROM d.a.t WHERE id = 0; MERGE INTO d.a.t t USING (SELECT 2 AS id UNION ALL SELECT 7) s"
                + " ON t.id = s.id WHEN MATCHED THEN DELETE WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'merged');"
                + " ALTER TABLE d.a.t RENAME COLUMN note TO text");

        String metadata =
                ((BaseTable) remote.loadTable(T)).operations().current().metadataFileLocation();
        assertThat(IcebergReader.open(metadata).rows())
                .containsExactlyInAnyOrder(
                        Row.of("id", 1L, "text", "changed"),
                        Row.of("id", 3L, "text", "old"),
                        Row.of("id", 7L, "text", "merged"),
                        Row.of("id", 9L, "text", "new"));
    }

    @Test
    void afterARefreshAQueryReadsNoManifest() throws IOException {
        link("");
        server.sql("CREATE SCHEMA d.a; CREATE TABLE d.a.t AS SELECT 1 AS id; INSERT INTO d.a.t VALUES (2);"
                + " CREATE ICEBERG TABLE firth.default.one CATALOG = i EXTERNAL_VOLUME = v CATALOG_NAMESPACE = 'a'"
                + " CATALOG_TABLE_NAME = 't'");
        try (Stream<Path> files = Files.walk(reference.warehouse())) {
            List<Path> manifests =
                    files.filter(file -> file.toString().endsWith(".avro")).toList();
            assertThat(manifests).isNotEmpty().allMatch(file -> file.toFile().delete());
        }

        assertThat(server.sql("SELECT id FROM firth.default.one WHERE id > 1")).containsExactly(List.of(2L));
    }

    @Test
    void aReadOnlyLinkSendsNoWrite() {
        make("a.t");
        RESTCatalog client = link("ALLOWED_WRITE_OPERATIONS = NONE");

        for (Runnable write : List.<Runnable>of(
                () -> client.loadTable(T).updateProperties().set("a", "b").commit(),
                () -> client.createTable(U, SCHEMA),
                () -> client.dropTable(T),
                () -> client.renameTable(T, U),
                () -> client.createNamespace(Namespace.of("b")),
                () -> client.dropNamespace(T.namespace()))) {
            assertThatThrownBy(write::run)
                    .isInstanceOf(ForbiddenException.class)
                    .hasMessageContaining("allows no writes");
        }
        assertThat(refusal("DROP SCHEMA d.a CASCADE")).contains("READ_ONLY");
        assertThat(refusal("INSERT INTO d.a.t VALUES (1)")).contains("READ_ONLY");
        assertThat(proxy.takeCalls()).noneMatch(CatalogProxy.Call::writes);
    }

    @Test
    void aTableOutsideTheVolumeIsReportedAndNotRead() {
        make("a.t");
        remote.buildTable(U, SCHEMA)
                .withLocation(folder.resolve("elsewhere").toString())
                .create();
        link("");

        assertThat(status())
                .contains("\"RUNNING\"", "\"qualifiedEntityName\":\"a.u\"", "OUTSIDE_ROOT")
                .doesNotContain("a.t");
        assertThat(refusal("SELECT * FROM d.a.u")).contains("OUTSIDE_ROOT");
        remote.dropTable(U, false);
        refreshed();
        assertThat(status()).contains("\"failureDetails\":[]");
    }
}
