package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.FaultProxy.FORWARD;
import static dev.firth.storage.FaultProxy.error;
import static dev.firth.storage.FaultProxy.reply;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.servers.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class S3StoreTest extends RemoteStoreContract {
    private final S3Server server = S3Server.shared();

    @Override
    Location newRoot() {
        return server.newBucket();
    }

    @Override
    int serverPort() {
        return server.port();
    }

    @Override
    List<String> settings(int port) {
        return keys(port, secret());
    }

    @Override
    List<String> wrongSettings(int port) {
        return keys(port, "wrong");
    }

    @Override
    String secret() {
        return S3Server.SECRET_KEY;
    }

    @Test
    void aConflictBetweenConditionalPutsIsRetried() {
        proxy.next(error(409, "ConditionalRequestConflict", "Try again"));
        assertThat(flaky.putIfAbsent(object, bytes("mine"))).isEqualTo(new PutOutcome.Created());
        assertThat(proxy.requests())
                .extracting(r -> r.headers().get("if-none-match"))
                .containsExactly("*", "*");
    }

    @Test
    void followsABucketToItsRegionOnce() {
        store.put(object, bytes("x"));
        proxy.next(reply(301, "", "x-amz-bucket-region: eu-west-2"));
        assertThat(flaky.stat(object)).isNotNull();
        assertThat(flaky.read(object)).isEqualTo(bytes("x"));
        proxy.next(reply(301, "", "x-amz-bucket-region: eu-north-1"));
        flaky.put(object, bytes("y"));
        proxy.next(error(400, "AuthorizationHeaderMalformed", "the region is wrong; expecting 'ap-south-1'"));
        assertThat(flaky.list(root, "")).isEmpty();
        assertThat(proxy.requests())
                .extracting(request -> request.headers().get("authorization").split("/")[2])
                .containsExactly(
                        "us-east-1", "eu-west-2", "eu-west-2", "eu-west-2", "eu-north-1", "eu-north-1", "ap-south-1");
    }

    @Test
    void aRegionThatKeepsMovingIsNamed() {
        proxy.next(reply(301, "", "x-amz-bucket-region: eu-west-2"), reply(301, "", "x-amz-bucket-region: eu-west-3"));
        assertThat(assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.read(object)))
                .hasMessageContainingAll("eu-west-3", "s3.region");
    }

    @Test
    void aListingStartsOnTheServerAndAMissCostsOneRequest() {
        assertThat(flaky.list(root.resolve("_delta_log"), "00000000000000000009"))
                .isEmpty();
        assertThat(flaky.stat(object)).isNull();
        assertThat(proxy.requests()).hasSize(2);
        assertThat(proxy.requests().get(0).target()).contains("start-after=_delta_log%2F00000000000000000009");
    }

    @Test
    void listsPageByPageWithoutFolderMarkers() {
        proxy.next(page("<IsTruncated>true</IsTruncated><NextContinuationToken>t1</NextContinuationToken>", "log/"));
        proxy.next(page("<IsTruncated>true</IsTruncated><NextContinuationToken>t2</NextContinuationToken>", "log/a"));
        proxy.next(page("<IsTruncated>false</IsTruncated>", "log/b"));
        assertThat(flaky.list(root.resolve("log"), ""))
                .extracting(o -> o.location().name())
                .containsExactly("a", "b");
        assertThat(proxy.requests().get(2).target()).contains("continuation-token=t2");

        proxy.always(page("<IsTruncated>true</IsTruncated>", "log/a"));
        assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.list(root.resolve("log"), ""));
        proxy.always(page("<IsTruncated>true</IsTruncated><NextContinuationToken>t</NextContinuationToken>", "log/a"));
        assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.list(root.resolve("log"), ""));
    }

    @Test
    void aTreeSkipsMarkersAndRefusesAKeyThatCannotBeRead() {
        proxy.next(page("<IsTruncated>false</IsTruncated>", "log/sub/"));
        assertThat(flaky.listTree(root.resolve("log"))).isEmpty();
        proxy.next(page("<IsTruncated>false</IsTruncated>", "log/../a"));
        assertFails(ErrorCode.INVALID_LOCATION, () -> flaky.listTree(root.resolve("log")));
    }

    @Test
    void anExpiredSessionIsDeniedEvenOnHead() {
        proxy.always(error(400, "ExpiredToken", "The token session-token-1 has expired"));
        try (ObjectStore expired = open(settings(proxy.port()), "s3.session-token=session-token-1")) {
            FirthException denied = assertFails(ErrorCode.ACCESS_DENIED, () -> expired.stat(object));
            assertThat(Failures.everythingIn(denied)).contains("ExpiredToken").doesNotContain("session-token-1");
        }
        assertThat(proxy.requests().get(0).headers()).containsEntry("x-amz-security-token", "session-token-1");
    }

    @Test
    void aFailedUploadIsAborted() {
        proxy.next(FORWARD, FORWARD, error(403, "AccessDenied", "No more"));
        assertFails(ErrorCode.ACCESS_DENIED, () -> flaky.put(object, noise(6 << 20)));
        assertThat(server.client()
                        .listMultipartUploads(r -> r.bucket(root.authority()))
                        .uploads())
                .isEmpty();
        assertThat(store.stat(object)).isNull();
    }

    @Test
    void anAnonymousRequestIsUnsigned() {
        proxy.next(reply(200, "public"));
        try (ObjectStore anonymous = open(List.of("s3.endpoint=" + proxy.endpoint(), "s3.credentials=anonymous"))) {
            assertThat(anonymous.read(object)).isEqualTo(bytes("public"));
        }
        assertThat(proxy.requests().get(0).headers()).doesNotContainKey("authorization");
    }

    @Test
    void eachBucketUsesItsOwnSection() throws IOException {
        Location other = server.newBucket().resolve("object");
        List<String> lines = new ArrayList<>(List.of("[" + root + "]"));
        lines.addAll(settings(proxy.port()));
        Map<String, String> environment = Map.of(
                "AWS_ENDPOINT_URL", server.endpoint(),
                "AWS_ACCESS_KEY_ID", S3Server.ACCESS_KEY,
                "AWS_SECRET_ACCESS_KEY", secret());
        try (ObjectStore both = Storage.open(List.of(), Files.write(scratch.resolve("conf"), lines), environment)) {
            both.put(other, bytes("direct"));
            both.put(object, both.read(other));
        }
        assertThat(store.read(object)).isEqualTo(bytes("direct"));
        assertThat(proxy.requests()).hasSize(1);
    }

    private static FaultProxy.Action page(String state, String key) {
        return reply(
                200,
                "<ListBucketResult>" + state + "<Contents><Key>" + key + "</Key><Size>1</Size>"
                        + "<LastModified>2026-01-01T00:00:00Z</LastModified></Contents></ListBucketResult>");
    }

    private static List<String> keys(int port, String secret) {
        return List.of(
                "s3.endpoint=http://127.0.0.1:" + port,
                "s3.access-key-id=" + S3Server.ACCESS_KEY,
                "s3.secret-access-key=" + secret);
    }
}
