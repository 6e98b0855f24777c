package dev.firth.links;

import dev.firth.links.spi.Backoff;
import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.FirthException;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import javax.net.ssl.SSLHandshakeException;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;

/**
 * Sends the requests that Iceberg's library builds and signs. Its own sender follows redirects, sleeps for as long as
 * Retry-After says, repeats a delete whose reply was lost, and has no limit on a reply that trickles.
 */
final class Wire {
    private static final int LARGEST_REPLY = 256 << 20;

    private final RemoteSettings settings;
    private final LinkErrors errors;
    private final Duration timeout;
    private @Nullable HttpClient client;

    Wire(RemoteSettings settings) {
        this.settings = settings;
        this.errors = settings.errors();
        this.timeout = settings.timeout();
    }

    /**
     * Returns a success, or a refusal that is certain: a status below 500 other than 408 and 429, or 501.
     *
     * @param writes whether the request changes something, so that it is not repeated unless the catalog asks for that
     */
    Reply send(String action, HTTPRequest request, AuthSession login, boolean writes) {
        Backoff backoff = settings.backoff();
        // A 503 may come after the work was done, so whatever follows it, short of success, proves nothing.
        boolean inDoubt = false;
        while (true) {
            String problem;
            String retryAfter = null;
            boolean again;
            try {
                Reply reply = exchange(login.authenticate(request));
                int status = reply.status();
                boolean passing = status == 408 || status == 429 || (status >= 500 && status != 501);
                if (reply.succeeded() || !(passing || inDoubt)) {
                    return reply;
                }
                problem = reply.describe();
                retryAfter = reply.header("Retry-After");
                again = !writes || status == 429 || (status == 503 && retryAfter != null);
                inDoubt |= writes && status != 429;
            } catch (ConnectException | HttpConnectTimeoutException | SSLHandshakeException e) {
                problem = "no connection to " + request.requestUri().getAuthority()
                        + (e.getMessage() == null ? "" : ": " + e.getMessage());
                again = e instanceof ConnectException;
            } catch (IOException e) {
                problem = LinkErrors.describe(e);
                again = !writes && !(e instanceof InterruptedIOException);
                inDoubt |= writes;
            } catch (FirthException e) {
                throw inDoubt ? errors.unknown(action, e.getMessage()) : e;
            }
            if (!again || !backoff.await(retryAfter)) {
                throw inDoubt ? errors.unknown(action, problem) : errors.failed(action, problem);
            }
        }
    }

    private Reply exchange(HTTPRequest request) throws IOException {
        String text = request.encodedBody();
        HttpRequest.Builder out = HttpRequest.newBuilder(request.requestUri())
                .method(
                        request.method().name(),
                        text == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(text));
        for (HTTPHeaders.HTTPHeader header : request.headers().entries()) {
            // A signature covers the host, which the JDK sends by itself.
            if (!header.name().equalsIgnoreCase("Host")) {
                out.header(header.name(), header.value());
            }
        }
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> pending = client().sendAsync(
                        out.build(),
                        HttpResponse.BodyHandlers.ofByteArrayConsumer(
                                chunk -> chunk.ifPresent(bytes -> append(body, bytes))));
        try {
            HttpResponse<Void> response = pending.get(timeout.toMillis(), TimeUnit.MILLISECONDS);
            return new Reply(response.statusCode(), response.headers(), body.toByteArray());
        } catch (ExecutionException e) {
            throw e.getCause() instanceof IOException failure ? failure : new IOException(e);
        } catch (TimeoutException e) {
            pending.cancel(true);
            throw new InterruptedIOException("no reply within " + timeout.toMillis() + " ms");
        } catch (InterruptedException e) {
            pending.cancel(true);
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
    }

    private static void append(ByteArrayOutputStream body, byte[] bytes) {
        if (body.size() + bytes.length > LARGEST_REPLY) {
            throw new IllegalStateException("the reply is larger than " + (LARGEST_REPLY >> 20) + " MB");
        }
        body.writeBytes(bytes);
    }

    /** It keeps a connection for each thread that calls at once. */
    private synchronized HttpClient client() {
        if (client == null) {
            client = HttpClient.newBuilder()
                    .version(HttpClient.Version.HTTP_1_1)
                    // Shorter than the whole request's limit, so that a write that was never sent is known as such.
                    .connectTimeout(timeout.dividedBy(2).plusMillis(1))
                    .build();
        }
        return client;
    }
}
