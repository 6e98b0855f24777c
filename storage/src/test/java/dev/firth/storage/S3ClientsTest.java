package dev.firth.storage;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.sts.StsClient;

class S3ClientsTest {
    /** Sends nothing, and tells where the request would have gone. */
    private static final class Unplugged implements SdkHttpClient {
        @Override
        public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
            throw new IllegalStateException(request.httpRequest().host());
        }

        @Override
        public void close() {}
    }

    /** The SDK treats this property as it does {@code AWS_ENDPOINT_URL}, which a test cannot set. */
    @Test
    void anEndpointThatTheSdkFindsByItselfIsIgnored() {
        System.setProperty("aws.endpointUrl", "http://127.0.0.1:1");
        try (S3Client client =
                S3Clients.client(new Unplugged(), AnonymousCredentialsProvider.create(), null, false, "eu-west-1")) {
            assertThatThrownBy(() -> client.headBucket(request -> request.bucket("lake")))
                    .hasMessage("lake.s3.eu-west-1.amazonaws.com");
            try (StsClient sts =
                    Sts.client(new Unplugged(), AnonymousCredentialsProvider.create(), null, "eu-west-1")) {
                assertThatThrownBy(sts::getCallerIdentity).hasMessage("sts.eu-west-1.amazonaws.com");
            }
        } finally {
            System.clearProperty("aws.endpointUrl");
        }
    }
}
