package dev.firth.storage;

import java.io.InputStream;
import java.util.Locale;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.SdkHttpRequest;

/**
 * Turns unsigned S3 requests into Google's. GCS ignores {@code If-None-Match} on a put and wants {@code
 * x-goog-if-generation-match: 0}, and it rejects a request that has both {@code x-goog} and {@code x-amz} headers.
 */
final class GcsHttpClient implements SdkHttpClient {
    private final SdkHttpClient transport;
    private final UnaryOperator<SdkHttpRequest> signer;

    GcsHttpClient(SdkHttpClient transport, UnaryOperator<SdkHttpRequest> signer) {
        this.transport = transport;
        this.signer = signer;
    }

    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest call) {
        SdkHttpRequest original = call.httpRequest();
        SdkHttpRequest.Builder request = original.toBuilder();
        for (String header : original.headers().keySet()) {
            if (header.toLowerCase(Locale.ROOT).startsWith("x-amz-")) {
                request.removeHeader(header);
            } else if (header.equalsIgnoreCase("If-None-Match")) {
                request.removeHeader(header).putHeader("x-goog-if-generation-match", "0");
            }
        }
        // GCS wants Content-Length on every POST, and the JDK sends it only with a body.
        boolean emptyPost = original.method().name().equals("POST")
                && call.contentStreamProvider().isEmpty();
        if (emptyPost) {
            request.putHeader("Content-Length", "0");
        }
        return transport.prepareRequest(HttpExecuteRequest.builder()
                .request(signer.apply(request.build()))
                .contentStreamProvider(
                        emptyPost
                                ? InputStream::nullInputStream
                                : call.contentStreamProvider().orElse(null))
                .build());
    }

    @Override
    public void close() {
        transport.close();
    }
}
