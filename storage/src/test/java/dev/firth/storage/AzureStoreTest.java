package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.util.BinaryData;
import com.azure.storage.blob.BlobClient;
import dev.firth.storage.servers.AzuriteServer;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("engines")
class AzureStoreTest extends RemoteStoreContract {
    private final AzuriteServer server = AzuriteServer.shared();

    @Override
    Location newRoot() {
        return server.newContainer();
    }

    @Override
    int serverPort() {
        return server.port();
    }

    @Override
    List<String> settings(int port) {
        return List.of(endpoint(port), "adls.account-key=" + secret());
    }

    @Override
    List<String> wrongSettings(int port) {
        return List.of(endpoint(port), "adls.account-key=d3Jvbmc=");
    }

    @Override
    String secret() {
        return AzuriteServer.KEY;
    }

    @Test
    void aSasTokenAllowsWhatItNames() {
        try (ObjectStore writer =
                        open(List.of(endpoint(server.port()), "adls.sas-token=?" + server.sasToken(root, "rwdl")));
                ObjectStore reader =
                        open(List.of(endpoint(server.port()), "adls.sas-token=" + server.sasToken(root, "rl")))) {
            assertThat(writer.putIfAbsent(object, bytes("x"))).isEqualTo(new PutOutcome.Created());
            assertThat(writer.putIfAbsent(object, bytes("y"))).isEqualTo(new PutOutcome.Exists());
            assertThat(reader.read(object)).isEqualTo(bytes("x"));
            assertThat(reader.list(object.parent(), "")).hasSize(1);
            assertFails(ErrorCode.ACCESS_DENIED, () -> reader.put(object, bytes("z")));
        }
    }

    @Test
    void aConnectionStringNamesEndpointAndKey() {
        String text = "DefaultEndpointsProtocol=http;AccountName=" + AzuriteServer.ACCOUNT + ";AccountKey=" + secret()
                + ";BlobEndpoint=" + server.endpoint() + ";";
        Settings settings = Settings.parse(List.of(), null, Map.of("AZURE_STORAGE_CONNECTION_STRING", text));
        assertThat(AzureClients.endpoint(settings.forBucket(root))).isEqualTo(server.endpoint());
        try (ObjectStore configured = new RoutingStore(settings)) {
            configured.put(object, bytes("x"));
        }
        assertThat(store.read(object)).isEqualTo(bytes("x"));
    }

    @Test
    void aFolderOfAHierarchicalAccountIsNoObject() {
        BlobClient marker = server.client(root).getBlobClient("folder");
        marker.getBlockBlobClient().upload(BinaryData.fromBytes(new byte[0]));
        marker.setMetadata(Map.of("hdi_isfolder", "true"));
        store.put(object, bytes("x"));

        assertThat(store.stat(object.parent())).isNull();
        assertThat(names(root, "")).isEmpty();
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(object.parent()));
    }

    private static String endpoint(int port) {
        return "adls.endpoint=http://127.0.0.1:" + port + '/' + AzuriteServer.ACCOUNT;
    }
}
