package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.FaultProxy.error;
import static dev.firth.storage.FaultProxy.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.azure.core.http.HttpClient;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What Azurite cannot show, against scripted servers. Every identity address is on loopback. */
@Timeout(120)
class AzureScriptedTest {
    private static final Location BOX = Location.parse("abfss://box@acct.dfs.core.windows.net");
    private static final Location OBJECT = BOX.resolve("object");
    private static final FaultProxy.Action TOKEN = reply(200, "{\"access_token\": \"hunter2\", \"expires_in\": 3600}");

    private final Map<String, String> environment = new HashMap<>();
    private FaultProxy blobs;
    private FaultProxy identity;

    @BeforeEach
    void start() throws IOException {
        blobs = new FaultProxy();
        blobs.always(reply(200, "content"));
        identity = new FaultProxy();
        environment.put("AZURE_POD_IDENTITY_AUTHORITY_HOST", identity.endpoint());
        environment.put("AZURE_AUTHORITY_HOST", identity.endpoint());
    }

    @AfterEach
    void stop() throws IOException {
        blobs.close();
        identity.close();
    }

    @Test
    void aMachinesTokenIsFetchedWithRetriesAndKept() {
        identity.next(reply(429, ""), TOKEN);
        ObjectStore store = open("adls.credentials=managed-identity", "adls.client-id=app-1");
        store.read(OBJECT);
        blobs.next(reply(201, ""));
        store.put(OBJECT, new byte[1]);

        assertThat(identity.requests()).hasSize(2);
        assertThat(identity.requests().get(1).headers()).containsEntry("metadata", "true");
        assertThat(identity.requests().get(1).target())
                .startsWith("/metadata/identity/oauth2/token?resource=https%3A%2F%2Fstorage.azure.com")
                .contains("client_id=app-1");
        assertThat(blobs.requests())
                .extracting(request -> request.headers().get("authorization"))
                .containsExactly("Bearer hunter2", "Bearer hunter2");
    }

    @Test
    void anAppServiceTokenIsRenewedBeforeItExpires() {
        environment.putAll(Map.of("IDENTITY_ENDPOINT", identity.endpoint() + "/msi", "IDENTITY_HEADER", "proof"));
        identity.next(
                reply(200, "{\"access_token\": \"old\", \"expires_on\": \"60\"}"),
                reply(200, "{\"access_token\": \"new\", \"expires_on\": \"3600\"}"));
        ManagedIdentity tokens = new ManagedIdentity(
                settings(BOX, "adls.credentials=managed-identity"),
                HttpClient.createDefault(),
                Clock.fixed(Instant.EPOCH, ZoneOffset.UTC));

        assertThat(Stream.generate(tokens).limit(3).map(Secret::reveal)).containsExactly("old", "new", "new");
        assertThat(identity.requests().get(0).headers()).containsEntry("x-identity-header", "proof");
    }

    @Test
    void aWorkloadTradesItsTokenFile(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("token"), "pod-token\n");
        environment.putAll(Map.of(
                "AZURE_FEDERATED_TOKEN_FILE", file.toString(), "AZURE_TENANT_ID", "t1", "AZURE_CLIENT_ID", "app-1"));
        identity.next(TOKEN);

        assertThat(open("adls.credentials=managed-identity").read(OBJECT))
                .asString()
                .isEqualTo("content");
        assertThat(identity.requests().get(0).target()).isEqualTo("/t1/oauth2/v2.0/token");
        assertThat(identity.requests().get(0).body())
                .asString()
                .contains("client_id=app-1")
                .endsWith("client_assertion=pod-token");
    }

    @Test
    void anIdentityWithoutATokenIsRefused() {
        identity.next(reply(400, "{}"), reply(200, "{\"access_token\": hunter2"));
        ObjectStore store = open("adls.credentials=managed-identity");
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> store.putIfAbsent(OBJECT, new byte[1]));
        assertThat(Failures.everythingIn(assertFails(ErrorCode.INVALID_CREDENTIALS, () -> store.read(OBJECT))))
                .doesNotContain("hunter2");
        assertThat(blobs.requests()).isEmpty();
    }

    @Test
    void aSignatureReachesTheServerAndNoOutput() {
        blobs.always(error(403, "AuthenticationFailed", "Not hunter2+x= nor hunter2%2Bx%3D"));
        ObjectStore store = open("adls.sas-token=sv=2021-12-02&sig=hunter2%2Bx%3D&sp=r");
        assertThat(Failures.everythingIn(assertFails(ErrorCode.ACCESS_DENIED, () -> store.list(BOX, ""))))
                .contains("AuthenticationFailed")
                .doesNotContain("hunter2");
        assertThat(blobs.requests().get(0).target()).contains("sig=hunter2%2Bx%3D");
    }

    @Test
    void thePublicCloudListsFromAKeyPageByPage() {
        BucketSettings settings = settings(BOX, "adls.credentials=anonymous");
        ObjectStore store = new RemoteStore(AzureClients.connect(settings, blobs.endpoint() + "/acct", true), settings);
        blobs.next(page("log/5", "m1"), page("log/6", ""));

        assertThat(store.list(BOX.resolve("log"), "5"))
                .extracting(o -> o.location().name())
                .containsExactly("6");
        assertThat(URLDecoder.decode(blobs.requests().get(0).target(), UTF_8)).contains("startFrom=log/5");
        assertThat(blobs.requests().get(1).target()).contains("marker=m1");
    }

    @Test
    void anEndpointMayBeAnyHostWithAnyPath() {
        for (String path : List.of("", "/acct", "/gateway/acct")) {
            for (String host : List.of("127.0.0.1", "localhost")) {
                String endpoint = "adls.endpoint=http://" + host + ':' + blobs.port() + path;
                RemoteStoreContract.open(List.of(endpoint, "adls.account-key=a2V5"))
                        .read(OBJECT);
                assertThat(blobs.requests().remove(0).target()).as(endpoint).isEqualTo(path + "/box/object");
            }
        }
    }

    @Test
    void credentialsGoOnlyToTheirAccount() {
        assertThat(AzureClients.endpoint(settings(BOX, "adls.account-key=a2V5")))
                .isEqualTo("https://acct.blob.core.windows.net");
        BucketSettings foreign =
                settings(Location.parse("abfss://box@acct.dfs.example.invalid"), "adls.sas-token=sig=x");
        assertFails(ErrorCode.INVALID_LOCATION, () -> AzureClients.endpoint(foreign));
        BucketSettings crossed =
                settings(BOX, "adls.account-key=a2V5", "adls.endpoint=https://other.blob.core.windows.net");
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> AzureClients.endpoint(crossed));
        assertFails(
                ErrorCode.INVALID_CREDENTIALS,
                () -> open("adls.connection-string=AccountName=other;AccountKey=a2V5")
                        .read(OBJECT));
        assertThat(blobs.requests()).isEmpty();
    }

    private ObjectStore open(String... pairs) {
        List<String> all = new ArrayList<>(List.of(pairs));
        all.addAll(List.of("adls.endpoint=" + blobs.endpoint() + "/acct", "io.retry-delay-ms=1"));
        return Storage.open(all, null, environment);
    }

    private BucketSettings settings(Location root, String... pairs) {
        return Settings.parse(List.of(pairs), null, environment).forBucket(root);
    }

    private static FaultProxy.Action page(String name, String next) {
        return reply(
                200,
                "<EnumerationResults><Blobs><Blob><Name>" + name + "</Name><Properties>"
                        + "<Last-Modified>Thu, 01 Jan 2026 00:00:00 GMT</Last-Modified><Content-Length>1</Content-Length>"
                        + "</Properties></Blob></Blobs><NextMarker>" + next + "</NextMarker></EnumerationResults>",
                "Content-Type: application/xml");
    }
}
