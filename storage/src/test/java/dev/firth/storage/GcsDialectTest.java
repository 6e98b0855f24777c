package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.FaultProxy.reply;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import software.amazon.awssdk.http.SdkHttpMethod;
import software.amazon.awssdk.http.SdkHttpRequest;

/** What an HMAC key sends to Google's own service. */
class GcsDialectTest {
    private static final Location LAKE = Location.parse("gs://lake");
    private static final List<String> HMAC = List.of("gcs.access-key-id=GOOG1EXAMPLE", "gcs.secret-access-key=secret");

    /** The expected header is what curl 7.88.1 sent with {@code --aws-sigv4 goog:goog:auto:storage}. */
    @Test
    void signsAsCurlDoes() {
        GcsHmacSigner signer = new GcsHmacSigner(
                new Credentials.KeyPair("GOOG1EXAMPLE", new Secret("example/secret+1"), null),
                Clock.fixed(Instant.parse("2026-12-25T06:50:23Z"), ZoneOffset.UTC));
        SdkHttpRequest request = SdkHttpRequest.builder()
                .method(SdkHttpMethod.PUT)
                .uri(URI.create("https://storage.googleapis.com/lake/a%20b/v1.json?uploadId=x%2Fy&partNumber=1"))
                .putHeader("x-goog-if-generation-match", "0")
                .build();
        assertThat(signer.apply(request).firstMatchingHeader("Authorization"))
                .contains("GOOG4-HMAC-SHA256 Credential=GOOG1EXAMPLE/20261225/auto/storage/goog4_request,"
                        + " SignedHeaders=host;x-goog-content-sha256;x-goog-date;x-goog-if-generation-match,"
                        + " Signature=81095bb249d951e6e99d1bdfe4f4ab99bc71062ac8b2944e13176734177edae2");
    }

    @Test
    void aConditionalPutHasGooglesHeadersAlone() throws IOException {
        try (FaultProxy server = new FaultProxy();
                ObjectStore store =
                        RemoteStoreContract.open(HMAC, "gcs.endpoint=" + server.endpoint(), "gcs.dialect=google")) {
            server.next(reply(200, ""));
            assertThat(store.putIfAbsent(LAKE.resolve("v1"), new byte[] {7})).isEqualTo(new PutOutcome.Created());

            FaultProxy.Request put = server.requests().get(0);
            assertThat(put.body()).containsExactly(7);
            assertThat(put.headers())
                    .containsEntry("x-goog-if-generation-match", "0")
                    .containsKey("content-md5")
                    .doesNotContainKeys("if-none-match", "content-encoding");
            assertThat(put.headers().keySet()).noneMatch(name -> name.startsWith("x-amz-"));
            assertThat(put.headers().get("authorization")).startsWith("GOOG4-").contains("x-goog-if-generation-match");
        }
    }

    @Test
    void googlesEndpointsNeverGetTheS3Dialect() {
        BucketSettings settings = Settings.parse(HMAC, null, Map.of()).forBucket(LAKE);
        assertThat(GcsClients.speaksS3(settings, "https://storage.googleapis.com"))
                .isFalse();
        assertThat(GcsClients.speaksS3(settings, "https://storage-private.p.googleapis.com"))
                .isFalse();
        assertThat(GcsClients.speaksS3(settings, "http://127.0.0.1:9000")).isTrue();

        List<String> forced =
                Stream.concat(HMAC.stream(), Stream.of("gcs.dialect=s3")).toList();
        BucketSettings wrong = Settings.parse(forced, null, Map.of()).forBucket(LAKE);
        assertFails(ErrorCode.USAGE, () -> GcsClients.speaksS3(wrong, "https://storage.googleapis.com"));
    }
}
