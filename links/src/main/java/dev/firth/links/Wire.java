package dev.firth.links;

import dev.firth.links.spi.Backoff;
import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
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
            long start = System.nanoTime();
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
                boolean slow = e instanceof HttpTimeoutException || System.nanoTime() - start >= timeout.toNanos();
                problem = slow ? "no reply within " + timeout.toMillis() + " ms" : LinkErrors.describe(e);
                again = !writes && !slow;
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
                .timeout(timeout)
                .method(
                        request.method().name(),
                        text == null ? HttpRequest.BodyPublishers.noBody() : HttpRequest.BodyPublishers.ofString(text));
        for (HTTPHeaders.HTTPHeader header : request.headers().entries()) {
            // A signature covers the host, which the JDK sends by itself.
            if (!header.name().equalsIgnoreCase("Host")) {
                out.header(header.name(), header.value());
            }
        }
        long deadline = System.nanoTime() + timeout.toNanos();
        try {
            // On two cores or fewer, the asynchronous call would start a thread for each reply.
            HttpResponse<byte[]> response =
                    client().send(out.build(), head -> new BoundedBody(deadline - System.nanoTime()));
            return new Reply(response.statusCode(), response.headers(), response.body());
        } catch (IllegalArgumentException malformedReply) {
            throw new IOException(malformedReply);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("interrupted");
        }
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
