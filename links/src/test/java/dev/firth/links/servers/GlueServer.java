package dev.firth.links.servers;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.formats.Json;
import dev.firth.storage.Secret;
import dev.firth.storage.servers.ServerProcess;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;

/**
 * Moto as Glue and STS, on loopback. One serves all tests of a JVM, and its users carry the tag {@code engines}. It
 * checks no signature, and ignores the version that an update of a table expects.
 */
public final class GlueServer implements CatalogServer {
    public static final String ACCESS_KEY = "firth-moto-id";
    public static final String SECRET_KEY = "firth-moto-secret";

    private static GlueServer shared;

    private final Path warehouse = StockClient.newWarehouse();
    private final String endpoint;
    private Catalog client;

    /** For Iceberg's client, which takes keys only from a class. */
    public static final class Keys implements AwsCredentialsProvider {
        public static AwsCredentialsProvider create() {
            return new Keys();
        }

        @Override
        public AwsCredentials resolveCredentials() {
            return AwsBasicCredentials.create(ACCESS_KEY, SECRET_KEY);
        }
    }

    private GlueServer(Path program) throws IOException {
        endpoint = "http://127.0.0.1:"
                + ServerProcess.start("moto", (port, folder) -> {
                    ProcessBuilder moto = new ProcessBuilder(program.toString(), "-H", "127.0.0.1", "-p", "" + port);
                    moto.environment().clear();
                    moto.environment().putAll(Map.of("HOME", folder.toString(), "AWS_EC2_METADATA_DISABLED", "true"));
                    return moto;
                });
    }

    /** Skips the calling test where moto cannot be installed. */
    public static synchronized GlueServer shared() throws IOException {
        if (shared == null) {
            Path program = ServerProcess.install("moto").resolve("bin/moto_server");
            assumeTrue(Files.exists(program), "moto is not installed, which takes micromamba");
            shared = new GlueServer(program);
        }
        return shared;
    }

    public String endpoint() {
        return endpoint;
    }

    @Override
    public Map<String, Secret> settings() {
        return Map.of(
                "type", new Secret("glue"),
                "endpoint", new Secret(endpoint),
                "region", new Secret("us-east-1"),
                "access-key-id", new Secret(ACCESS_KEY),
                "secret-access-key", new Secret(SECRET_KEY),
                "timeout", new Secret("2m"),
                "warehouse", new Secret(warehouse.toString()));
    }

    @Override
    public synchronized Catalog client() {
        if (client == null) {
            client = StockClient.open(
                    "aws",
                    "org.apache.iceberg.aws.glue.GlueCatalog",
                    Map.of(
                            "glue.endpoint",
                            endpoint,
                            "client.region",
                            "us-east-1",
                            "client.credentials-provider",
                            Keys.class.getName(),
                            "http-client.type",
                            "urlconnection",
                            "warehouse",
                            warehouse.toString()));
        }
        return client;
    }

    @Override
    public Path warehouse() {
        return warehouse;
    }

    /** Adds a table that is not Iceberg's, as Spark or a crawler would. */
    public void addTable(
            TableIdentifier name, Map<String, String> parameters, String location, Map<String, String> serde) {
        Map<String, Object> storage = Map.of("Location", location, "SerdeInfo", Map.of("Parameters", serde));
        String body = Json.write(Map.of(
                "DatabaseName",
                name.namespace().level(0),
                "TableInput",
                Map.of("Name", name.name(), "Parameters", parameters, "StorageDescriptor", storage)));
        HttpRequest request = HttpRequest.newBuilder(URI.create(endpoint))
                .header("X-Amz-Target", "AWSGlue.CreateTable")
                .header("Content-Type", "application/x-amz-json-1.1")
                .header(
                        "Authorization",
                        "AWS4-HMAC-SHA256 Credential=" + ACCESS_KEY
                                + "/20260101/us-east-1/glue/aws4_request, Signature=0")
                .POST(HttpRequest.BodyPublishers.ofString(body))
                .version(HttpClient.Version.HTTP_1_1)
                .build();
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .sendAsync(request, HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
    }
}
