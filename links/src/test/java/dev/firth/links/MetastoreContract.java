package dev.firth.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.links.servers.HiveServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What Glue and Hive do alike. */
@Tag("engines")
abstract class MetastoreContract extends RemoteContract {
    abstract void addTable(String name, Map<String, String> parameters, String location, Map<String, String> serde)
            throws IOException;

    @Test
    void listingsTellIcebergAndDeltaTablesAndNoOthers() throws IOException {
        String home = "file:" + server.warehouse();
        String file = remote.create(space, table("orders").build(), FILES).metadataLocation();
        addTable(
                "by_spark",
                Map.of("spark.sql.sources.provider", "DELTA"),
                home + "/by_spark-__PLACEHOLDER__",
                Map.of("path", "s3://lake/a"));
        addTable("crawled", Map.of("table_type", "delta"), home + "/b", Map.of());
        addTable("nowhere", Map.of("spark.sql.sources.provider", "delta"), home + "/c-__PLACEHOLDER__", Map.of());
        addTable("plain", Map.of("spark.sql.sources.provider", "parquet"), home + "/d", Map.of());
        TableIdentifier plain = TableIdentifier.of(space, "plain");
        TableIdentifier crawled = TableIdentifier.of(space, "crawled");

        assertThat(remote.tables(space))
                .containsExactlyInAnyOrder(
                        new Remote.Listed(orders, new RemoteTable.Iceberg(file, null, file, List.of())),
                        new Remote.Listed(TableIdentifier.of(space, "by_spark"), new RemoteTable.Delta("s3://lake/a")),
                        new Remote.Listed(crawled, new RemoteTable.Delta(home + "/b")),
                        new Remote.Listed(TableIdentifier.of(space, "nowhere"), null));
        assertThat(remote.load(crawled, null)).isEqualTo(new RemoteTable.Delta(home + "/b"));
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> remote.load(TableIdentifier.of(space, "nowhere"), null));
        assertThat(remote.load(plain, null)).isNull();
        assertThatThrownBy(() -> remote.drop(plain, false, FILES)).isInstanceOf(NoSuchTableException.class);
        assertThatThrownBy(() -> remote.register(plain, file, FILES)).isInstanceOf(AlreadyExistsException.class);
        FakeMirror mirror = new FakeMirror(server.warehouse());
        for (TableIdentifier taken : List.of(plain, crawled)) {
            assertFails(ErrorCode.ALREADY_EXISTS, () -> Publication.publish(remote, taken, FILES, mirror.advance()));
        }
    }

    @Test
    void refusesWhatAMetastoreCannotHold() {
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> remote.createNamespace(Namespace.of("a", "b"), Map.of()));
        assertFails(
                ErrorCode.UNSUPPORTED_FEATURE,
                () -> remote.create(space, table("Orders").build(), FILES));
        UpdateTableRequest commit = UpdateTableRequest.create(orders, List.of(), set("k", "v"));
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> remote.commitAll(List.of(commit, commit), FILES));
        assertThat(remote.tables(space)).isEmpty();
    }

    @Test
    void touchesFilesOnlyThroughTheGivenStore(@TempDir Path elsewhere) {
        ObjectStore confined = Storage.confine(FILES, Location.of(elsewhere));
        assertFails(
                ErrorCode.OUTSIDE_ROOT,
                () -> remote.create(space, table("orders").build(), confined));
        assertThat(remote.load(orders, null)).isNull();

        remote.create(space, table("orders").build(), FILES);
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> remote.commit(orders, List.of(), set("k", "v"), confined));
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> remote.drop(orders, true, confined));
    }

    @Test
    void repointsOnlyFromTheExpectedFile() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        String first = mirror.advance().toString();
        String second = mirror.advance().toString();
        remote.register(orders, second, FILES);

        assertThatThrownBy(() -> remote.repoint(orders, first, first, FILES)).isInstanceOf(CommitFailedException.class);
        assertFails(ErrorCode.READ_ONLY, () -> remote.commit(orders, List.of(), set("k", "v"), FILES));
        assertThat(load(orders).metadataLocation()).isEqualTo(second);
        assertThat(mirror.files()).containsExactly("v1.metadata.json", "v2.metadata.json");
    }

    @Test
    void aMetastoreThatIsDownIsNotEmptyAndTakesNoWrite() throws IOException {
        int closed;
        try (ServerSocket socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            closed = socket.getLocalPort();
        }
        Map<String, Secret> settings = server instanceof HiveServer
                ? server.settingsWith("uri", "thrift://127.0.0.1:" + closed, "max-attempts", "1")
                : server.settingsWith("endpoint", "http://127.0.0.1:" + closed, "max-attempts", "1");
        try (Remote down = Remote.open(settings, "the test catalog")) {
            assertFails(ErrorCode.CATALOG_FAILED, () -> down.namespaces(Namespace.empty()));
            assertFails(ErrorCode.CATALOG_FAILED, () -> down.tables(space));
            assertFails(ErrorCode.CATALOG_FAILED, () -> down.load(orders, null));
            assertFails(ErrorCode.CATALOG_FAILED, () -> down.createNamespace(space, Map.of()));
            assertFails(ErrorCode.CATALOG_FAILED, () -> down.commit(orders, List.of(), set("k", "v"), FILES));
        }
    }
}
