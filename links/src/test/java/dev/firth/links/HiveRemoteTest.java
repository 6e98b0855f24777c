package dev.firth.links;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.links.servers.HiveServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

class HiveRemoteTest extends MetastoreContract {
    @Override
    HiveServer server() throws IOException {
        return HiveServer.shared();
    }

    @Override
    void addTable(String name, Map<String, String> parameters, String location, Map<String, String> serde)
            throws IOException {
        server().addTable(TableIdentifier.of(space, name), parameters, location, serde);
    }

    @Test
    void racingCommitsAreAllKeptOrRefused() {
        remote.create(space, table("orders").build(), FILES);
        List<CompletableFuture<TableMetadata>> commits = Stream.of("a", "b", "c")
                .map(key -> CompletableFuture.supplyAsync(
                        () -> remote.commit(orders, List.of(), set(key, "v"), FILES), task -> new Thread(task).start()))
                .toList();
        commits.forEach(CompletableFuture::join);
        assertThat(server.client().loadTable(orders).properties()).containsKeys("a", "b", "c");
    }

    @Test
    void aBrokenConnectionRepeatsAReadAndNoWrite() throws IOException {
        remote.create(space, table("orders").build(), FILES);
        try (ThriftProxy proxy = new ThriftProxy(server().port());
                Remote hive = Remote.open(server.settingsWith("uri", proxy.uri()), "the test catalog")) {
            proxy.cutOnce("get_all_tables", true);
            assertThat(hive.tables(space)).hasSize(1);

            proxy.cutOnce("alter_table", true);
            try {
                hive.commit(orders, List.of(), set("k", "1"), FILES);
            } catch (FirthException e) {
                // The look that follows may come before the server has done the work.
                assertThat(e.code()).isEqualTo(ErrorCode.PUBLISH_UNKNOWN);
            }
            assertThat(load(orders).read(FILES).properties()).containsEntry("k", "1");

            proxy.cutOnce("alter_table", false);
            assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> hive.commit(orders, List.of(), set("k", "2"), FILES));
            assertThat(load(orders).read(FILES).properties()).containsEntry("k", "1");
            proxy.cutOnce("drop_table", true);
            assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> hive.drop(orders, false, FILES));
            assertThat(hive.load(orders, null)).isNull();
        }
    }

    @Test
    void aSilentServerTimesOut() throws IOException {
        try (ServerSocket silent = new ServerSocket(0, 10, InetAddress.getLoopbackAddress());
                Remote hive = Remote.open(
                        server.settingsWith("uri", "thrift://127.0.0.1:" + silent.getLocalPort(), "timeout", "200ms"),
                        "the test catalog")) {
            assertFails(ErrorCode.CATALOG_FAILED, () -> hive.tables(space));
        }
    }
}
