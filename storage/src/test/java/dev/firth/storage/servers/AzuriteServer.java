package dev.firth.storage.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.storage.blob.BlobContainerClient;
import com.azure.storage.blob.BlobServiceClient;
import com.azure.storage.blob.BlobServiceClientBuilder;
import com.azure.storage.blob.sas.BlobContainerSasPermission;
import com.azure.storage.blob.sas.BlobServiceSasSignatureValues;
import com.azure.storage.common.StorageSharedKeyCredential;
import dev.firth.storage.Location;
import java.io.IOException;
import java.nio.file.Path;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Azurite's Blob service on loopback. One serves all tests of a JVM. It needs Node.js and is installed on first use, so
 * its users carry the tag {@code engines}.
 */
public final class AzuriteServer {
    public static final String ACCOUNT = "firthtest";
    public static final String KEY = Base64.getEncoder().encodeToString("a key for Firth's tests only".getBytes(UTF_8));

    private static AzuriteServer shared;

    private final int port = ServerProcess.start("azurite", AzuriteServer::command);
    private final AtomicInteger containers = new AtomicInteger();
    private final BlobServiceClient client = new BlobServiceClientBuilder()
            .endpoint(endpoint())
            .credential(new StorageSharedKeyCredential(ACCOUNT, KEY))
            .buildClient();

    private AzuriteServer() {}

    public static synchronized AzuriteServer shared() {
        if (shared == null) {
            shared = new AzuriteServer();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port + '/' + ACCOUNT;
    }

    /** Creates an empty container and returns its {@code abfss://} root. */
    public Location newContainer() {
        String name = "container-" + containers.incrementAndGet();
        client.createBlobContainer(name);
        return Location.parse("abfss://" + name + '@' + ACCOUNT + ".dfs.core.windows.net");
    }

    /** {@code KEY=VALUE} pairs with the account key. */
    public List<String> settings() {
        return List.of("adls.endpoint=" + endpoint(), "adls.account-key=" + KEY);
    }

    /** A token for one container, with permissions such as {@code rl} or {@code rwdl}. */
    public String sasToken(Location container, String permissions) {
        return client(container)
                .generateSas(new BlobServiceSasSignatureValues(
                        OffsetDateTime.now(ZoneOffset.UTC).plusDays(1), BlobContainerSasPermission.parse(permissions)));
    }

    /** A stock client, to look at the server without Firth's code. */
    public BlobContainerClient client(Location container) {
        return client.getBlobContainerClient(container.authority().replaceFirst("@.*", ""));
    }

    private static ProcessBuilder command(int port, Path folder) throws IOException {
        ProcessBuilder azurite = new ProcessBuilder(
                "node",
                ServerProcess.install("azurite")
                        .resolve("node_modules/.bin/azurite-blob")
                        .toString(),
                "--blobHost",
                "127.0.0.1",
                "--blobPort",
                String.valueOf(port),
                "--disableTelemetry",
                "--inMemoryPersistence",
                "--skipApiVersionCheck",
                "--silent");
        azurite.environment().put("AZURITE_ACCOUNTS", ACCOUNT + ':' + KEY);
        return azurite;
    }
}
