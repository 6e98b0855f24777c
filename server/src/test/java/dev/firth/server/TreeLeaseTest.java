package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Lake;
import dev.firth.rows.delta.DeltaSink;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.MinioServer;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the credentials reach that a tree table's writer is given on MinIO. */
@Tag("engines")
class TreeLeaseTest {
    @TempDir
    Path folder;

    @Test
    void aWriterReadsTheTableAndWritesOnlyItsDataAndItsManifests() throws IOException {
        MinioServer minio = MinioServer.shared();
        Location lake = minio.newBucket();
        Location table = lake.resolve("t");
        try (ObjectStore files = Storage.open(minio.settings(), null, Map.of());
                TestServer server = TestServer.in(folder, Lake.at(files, lake))) {
            try (Load load = DeltaSink.open(files, table, TreeTestBase.options(List.of()))
                    .begin(LoadPlan.appending(Start.KEEP, TreeTestBase.COLUMNS))) {
                load.commit(null);
            }
            server.sql("INSERT INTO firth.default.t VALUES (1, 'a', 1), (2, 'b', 2); DELETE FROM t WHERE id = 1");
            assertThat(server.sql("SELECT id FROM t")).containsExactly(List.of(2L));

            Map<?, ?> loaded = TestServer.json(
                    server.get("namespaces/default/tables/t", "X-Iceberg-Access-Delegation", "vended-credentials"));
            assertThat((List<?>) loaded.get("storage-credentials")).hasSize(1);
            Map<?, ?> config = (Map<?, ?>) loaded.get("config");
            assertThat(config.get("s3.endpoint")).isEqualTo(minio.endpoint());
            List<String> settings = Stream.of(
                            "s3.endpoint", "s3.access-key-id", "s3.secret-access-key", "s3.session-token")
                    .map(key -> key + '=' + config.get(key))
                    .toList();
            try (ObjectStore client = Storage.open(settings, null, Map.of())) {
                assertThat(client.read(Location.parse((String) loaded.get("metadata-location"))))
                        .isNotEmpty();
                for (String own : List.of("data/p=1/new", "_iceberg/staged/new")) {
                    client.put(table.resolve(own), new byte[1]);
                    client.delete(table.resolve(own));
                }
                for (String other :
                        List.of("new", "data2/new", "_delta_log/new", "metadata/new", "_iceberg/metadata/new")) {
                    assertThatThrownBy(() -> client.put(table.resolve(other), new byte[1]))
                            .extracting("code")
                            .isEqualTo(ErrorCode.ACCESS_DENIED);
                }
            }
        }
    }
}
