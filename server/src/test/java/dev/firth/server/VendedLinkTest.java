package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.MinioServer;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One server holds a volume on MinIO. Another has no keys, and links the first. */
@Tag("engines")
@Timeout(300)
class VendedLinkTest {
    private static final String ORDERS = "/iceberg/v1/d/namespaces/default/tables/orders";
    private static final String[] ASK = {"X-Iceberg-Access-Delegation", "vended-credentials"};

    @TempDir
    Path folder;

    @Test
    void aLinkReadsWithWhatItsCatalogVendsAndPassesThatToNoReader() throws IOException {
        MinioServer minio = MinioServer.shared();
        Location lake = minio.newBucket();
        DeltaTable orders = DeltaTable.create(folder.resolve("orders"), "id long");
        orders.append(Row.of("id", 7L));
        try (ObjectStore files = Storage.open(minio.settings(), null, Map.of())) {
            for (ObjectInfo file : Storage.local().listTree(Location.of(orders.root()))) {
                Path path = file.location().toPath();
                files.upload(lake.resolve(folder.relativize(path).toString()), path);
            }
        }
        try (TestServer owner = TestServer.in(Files.createDirectory(folder.resolve("owner")));
                TestServer front = TestServer.in(Files.createDirectory(folder.resolve("front")))) {
            String volume = "CREATE EXTERNAL VOLUME %s STORAGE_LOCATIONS = ((NAME = 's' STORAGE_PROVIDER = 'S3COMPAT'"
                    + " STORAGE_BASE_URL = '%s' STORAGE_ENDPOINT = '" + minio.endpoint()
                    + "' CREDENTIALS = (AWS_KEY_ID = '"
                    + MinioServer.ACCESS_KEY + "' AWS_SECRET_KEY = '" + MinioServer.SECRET_KEY + "'))) %s;";
            owner.sql(volume.formatted("meta", minio.newBucket(), "")
                    + volume.formatted("lake", lake, "ALLOW_WRITES = FALSE METADATA_VOLUME = meta")
                    + "CREATE CATALOG INTEGRATION delta CATALOG_SOURCE = OBJECT_STORE TABLE_FORMAT = DELTA;"
                    + " CREATE ICEBERG TABLE orders CATALOG = delta EXTERNAL_VOLUME = lake BASE_LOCATION = 'orders'");
            front.sql(
                    "CREATE CATALOG INTEGRATION i CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG REST_CONFIG = ("
                            + "CATALOG_URI = '" + owner.url() + "/iceberg' ACCESS_DELEGATION_MODE = VENDED_CREDENTIALS)"
                            + " REST_AUTHENTICATION = (TYPE = OAUTH OAUTH_CLIENT_ID = 'admin' OAUTH_CLIENT_SECRET = '"
                            + TestServer.TOKEN + "' OAUTH_ALLOWED_SCOPES = ('a', 'b'));"
                            + " CREATE DATABASE d LINKED_CATALOG = (CATALOG = i)");

            assertThat(front.sql("SELECT id FROM d.default.orders")).containsExactly(List.of(7L));
            assertThat(owner.get("namespaces/default/tables/orders", ASK).body())
                    .contains("s3.session-token")
                    .doesNotContain(MinioServer.SECRET_KEY);
            assertThat(front.get(ORDERS, ASK).body())
                    .contains("metadata-location")
                    .doesNotContain("s3.session-token");

            owner.sql("CREATE SCHEMA made EXTERNAL_VOLUME = meta");
            assertThat(front.sql("CREATE SCHEMA IF NOT EXISTS d.made; CREATE TABLE t AS SELECT * FROM d.default.orders;"
                            + " UPDATE t SET id = id + 1; SELECT * FROM t"))
                    .isEqualTo(owner.sql("SELECT * FROM made.t"))
                    .containsExactly(List.of(8L));
        }
    }
}
