package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class GcsServiceAccountStoreTest extends RemoteStoreContract {
    private static FakeGcs gcs;

    @BeforeAll
    static void start() throws Exception {
        gcs = new FakeGcs();
    }

    @AfterAll
    static void stop() {
        gcs.close();
    }

    @Override
    Location newRoot() {
        return gcs.newBucket();
    }

    @Override
    int serverPort() {
        return gcs.port();
    }

    @Override
    List<String> settings(int port) throws IOException {
        Path key = gcs.writeKey(scratch.resolve("key.json"), gcs.port());
        return List.of("gcs.service.host=http://127.0.0.1:" + port, "gcs.service-account-file=" + key);
    }

    @Override
    List<String> wrongSettings(int port) {
        return List.of("gcs.endpoint=http://127.0.0.1:" + port, "gcs.oauth2.token=expired");
    }

    @Override
    String secret() {
        return FakeGcs.TOKEN;
    }

    @Test
    void aTokenIsFetchedWithRetriesAndKept() throws IOException {
        proxy.next(FaultProxy.reply(503, ""));
        try (ObjectStore signedIn = withKey(gcs.writeKey(scratch.resolve("other.json"), proxy.port()))) {
            signedIn.put(object, bytes("x"));
            assertThat(signedIn.read(object)).isEqualTo(bytes("x"));
        }
        assertThat(proxy.requests()).hasSize(2);
    }

    @Test
    void aKeyThatGoogleDoesNotKnowIsRefused() throws Exception {
        try (FakeGcs elsewhere = new FakeGcs();
                ObjectStore stranger = withKey(elsewhere.writeKey(scratch.resolve("other.json"), gcs.port()))) {
            assertThat(assertFails(ErrorCode.INVALID_CREDENTIALS, () -> stranger.putIfAbsent(object, bytes("x"))))
                    .hasMessageContaining("refused the key");
        }
    }

    @Test
    void aBrokenKeyFileIsRefusedUnquoted() throws IOException {
        Path broken = Files.writeString(scratch.resolve("broken.json"), "{\"private_key\": hunter2");
        for (Path key : List.of(broken, Path.of("{\"private_key\": \"hunter2\"}"))) {
            try (ObjectStore refused = withKey(key)) {
                FirthException failure = assertFails(ErrorCode.INVALID_CREDENTIALS, () -> refused.stat(object));
                assertThat(Failures.everythingIn(failure))
                        .contains("gcs.service-account-file")
                        .doesNotContain("hunter2");
            }
        }
    }

    private static ObjectStore withKey(Path key) {
        return Storage.open(
                List.of("gcs.endpoint=http://127.0.0.1:" + gcs.port(), "io.retry-delay-ms=1"),
                null,
                Map.of("GOOGLE_APPLICATION_CREDENTIALS", key.toString()));
    }
}
