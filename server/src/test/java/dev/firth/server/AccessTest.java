package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users over HTTP: signing in, what their grants let them see and do, and where their tables may lie. */
class AccessTest {
    private static final Schema SCHEMA = new Schema(Types.NestedField.required(1, "id", Types.LongType.get()));
    private static final Namespace SALES = Namespace.of("sales");
    private static final TableIdentifier OPEN = TableIdentifier.of(SALES, "open");
    private static final TableIdentifier CLOSED = TableIdentifier.of(SALES, "closed");
    private static final TableIdentifier MINE = TableIdentifier.of(SALES, "mine");

    @TempDir
    Path folder;

    private TestServer server;
    private RESTCatalog admin;
    private RESTCatalog ann;
    private String token;

    @BeforeEach
    void start() {
        server = TestServer.in(folder);
        server.sql("CREATE DATABASE \"My Shop/1\"; CREATE SCHEMA sales; CREATE USER ann");
        admin = server.client("warehouse", "My Shop/1");
        admin.createTable(OPEN, SCHEMA);
        admin.createTable(CLOSED, SCHEMA);
        token = (String) sql("GRANT SELECT ON TABLE open TO USER ann; ALTER USER ann ADD TOKEN t")
                .get(0)
                .get(1);
        ann = server.client("warehouse", "My Shop/1", "token", token);
    }

    @AfterEach
    void stop() throws IOException {
        server.close();
    }

    @Test
    void aReaderSeesItsTablesAndWritesNone() {
        assertThat(ann.listNamespaces()).containsExactly(SALES);
        assertThat(ann.listTables(SALES)).containsExactly(OPEN);
        assertThat(ann.tableExists(CLOSED)).isFalse();
        assertThat(ann.dropTable(CLOSED)).isFalse();
        assertThatThrownBy(() -> ann.loadTable(CLOSED)).isInstanceOf(NoSuchTableException.class);
        for (Runnable write : List.<Runnable>of(
                () -> ann.loadTable(OPEN).updateProperties().set("a", "b").commit(),
                () -> ann.dropTable(OPEN, true),
                () -> ann.renameTable(OPEN, MINE),
                () -> ann.createTable(MINE, SCHEMA),
                () -> ann.buildTable(MINE, SCHEMA).createTransaction(),
                () -> ann.createNamespace(Namespace.of("sales", "x")),
                () -> ann.setProperties(SALES, Collections.singletonMap("a", "b")),
                () -> ann.dropNamespace(SALES),
                () -> ann.registerTable(MINE, metadataOf(CLOSED)))) {
            assertThatThrownBy(write::run).isInstanceOf(ForbiddenException.class);
        }
        assertThat(server.get("/api/users", "Authorization", "Bearer " + token).statusCode())
                .isEqualTo(403);

        sql("GRANT INSERT, UPDATE, DELETE ON TABLE open TO USER ann");
        ann.loadTable(OPEN).updateProperties().set("a", "b").commit();

        assertThat(sql("SHOW AUDIT LOG LIKE 'ann'").stream().map(row -> row.get(2) + " " + row.get(3)))
                .contains(
                        "POST /iceberg/v1/My Shop/1/namespaces/sales/tables/open ok",
                        "GET /iceberg/v1/My Shop/1/namespaces/sales/tables/open ok",
                        "POST /iceberg/v1/My Shop/1/namespaces/sales/tables mine HTTP 403");
    }

    @Test
    void aWriterKeepsToItsOwnFolder() throws IOException {
        sql("GRANT CREATE TABLE ON SCHEMA sales TO USER ann");
        String foreign = admin.loadTable(CLOSED).location();
        admin.renameTable(CLOSED, TableIdentifier.of(SALES, "moved"));
        Path victim = Files.writeString(Path.of(Location.parse(foreign).toPath().toString(), "rows.parquet"), "rows");

        assertThatThrownBy(() ->
                        ann.buildTable(CLOSED, SCHEMA).withLocation(foreign).create())
                .isInstanceOf(ForbiddenException.class);
        ann.buildTable(MINE, SCHEMA).createTransaction().commitTransaction();
        Table mine = ann.loadTable(MINE);
        for (Runnable write : List.<Runnable>of(
                () -> mine.updateLocation().setLocation(foreign).commit(),
                () -> mine.updateProperties()
                        .set("write.data.path", mine.location() + "/..")
                        .commit(),
                () -> mine.updateProperties()
                        .set("firth.delta-location", foreign)
                        .commit())) {
            assertThatThrownBy(write::run).isInstanceOf(ForbiddenException.class);
        }
        mine.newAppend()
                .appendFile(DataFiles.builder(mine.spec())
                        .withPath(victim.toString())
                        .withFileSizeInBytes(4)
                        .withRecordCount(1)
                        .build())
                .commit();

        assertThat(server.call(
                                "POST",
                                "/api/statements",
                                script("SELECT * FROM mine"),
                                "Authorization",
                                "Bearer " + token)
                        .body())
                .contains("OUTSIDE_ROOT");
        assertThat(ann.dropTable(MINE, true)).isTrue();
        assertThat(victim).exists();
    }

    @Test
    void aMetadataFileThatWasReplacedGivesNoOtherTable() throws IOException {
        Files.copy(
                Location.parse(metadataOf(CLOSED)).toPath(),
                Location.parse(metadataOf(OPEN)).toPath(),
                StandardCopyOption.REPLACE_EXISTING);

        assertThatThrownBy(() -> ann.loadTable(OPEN)).hasMessageContaining("changed since it was committed");
        assertThat(admin.dropTable(OPEN, true)).isTrue();
        assertThat(admin.loadTable(CLOSED).schema().columns()).hasSize(1);
    }

    @Test
    void aDatabasesVolumeHoldsItsNativeTables() {
        sql("CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'l' STORAGE_PROVIDER = 'LOCAL' STORAGE_BASE_URL = '"
                + folder.resolve("v") + "')); ALTER SCHEMA sales SET EXTERNAL_VOLUME = v");

        assertThat(admin.createTable(MINE, SCHEMA).location()).contains("/v/My_Shop_1/sales/mine-");
        assertThat(server.call("POST", "/api/statements", script("DROP SCHEMA sales"))
                        .statusCode())
                .isEqualTo(409);
        sql("ALTER EXTERNAL VOLUME v SET ALLOW_WRITES = FALSE");
        assertThatThrownBy(() ->
                        admin.loadTable(MINE).updateProperties().set("a", "b").commit())
                .isInstanceOf(ForbiddenException.class);
    }

    @Test
    void anAccessTokenEndsWithWhatItWasGivenFor() {
        sql("ALTER USER ann SET PASSWORD = 'first password'");
        String byPassword = signIn("first password");
        String byToken = signIn(token);
        assertThat(signIn("wrong password")).isNull();
        assertThat(Stream.of(byPassword, byToken, token, token + "0", byToken.replace("firth-1", "firth-9"))
                        .map(this::status))
                .containsExactly(200, 200, 200, 401, 401);

        sql("ALTER USER ann SET PASSWORD = 'second password'");
        assertThat(Stream.of(byPassword, byToken).map(this::status)).containsExactly(401, 200);
        sql("ALTER USER ann SET DISABLED = TRUE");
        assertThat(Stream.of(byToken, token).map(this::status)).containsExactly(401, 401);
        sql("ALTER USER ann UNSET DISABLED; ALTER USER ann REMOVE TOKEN t");
        assertThat(Stream.of(byToken, token).map(this::status)).containsExactly(401, 401);
        assertThat(sql("SHOW AUDIT LOG LIKE 'sign in'").stream().map(row -> row.get(1) + " " + row.get(3)))
                .contains("ann ok", " HTTP 401");
    }

    @Test
    void theApiTellsWhatWasDoneBeforeAFailure() {
        HttpResponse<String> reply = server.call(
                "POST", "/api/statements", script("CREATE SCHEMA a;\n  DROP TABLE nothing; CREATE SCHEMA b"));

        assertThat(reply.statusCode()).isEqualTo(404);
        assertThat(reply.body())
                .contains("\"line\":2,\"column\":14", "Schema a successfully created.", "\"schema\":[\"a\"]");
        for (String body :
                List.of("", "[]", "{}", "{\"sql\":1}", "{\"sql\":\"\",\"schema\":[1]}", "{\"sql\":\"\",\"db\":\"\"}")) {
            assertThat(server.call("POST", "/api/statements", body).body()).contains("\"code\":\"USAGE\"");
        }
        assertThat(server.call("POST", "/api/statements", script("SELECT " + "(".repeat(5000)))
                        .body())
                .contains("LIMIT_EXCEEDED");
    }

    private String signIn(String secret) {
        return (String) TestServer.json(server.call(
                        "POST",
                        "/iceberg/v1/oauth/tokens",
                        "grant_type=client_credentials&client_id=ANN&client_secret=" + secret.replace(' ', '+')))
                .get("access_token");
    }

    private int status(String bearer) {
        return server.get("namespaces", "Authorization", "Bearer " + bearer).statusCode();
    }

    private String metadataOf(TableIdentifier name) {
        return ((BaseTable) admin.loadTable(name)).operations().current().metadataFileLocation();
    }

    private List<List<Object>> sql(String statements) {
        return server.sql("USE SCHEMA \"My Shop/1\".sales; " + statements);
    }

    private static String script(String sql) {
        return Json.write(Json.object("sql", sql, "database", "My Shop/1", "schema", "sales"));
    }
}
