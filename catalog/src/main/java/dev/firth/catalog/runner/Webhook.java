package dev.firth.catalog.runner;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Posts a notice of a run. The URL is a secret, so nothing that this says repeats any of it. */
public final class Webhook {
    private static final Duration CONNECT_TIME = Duration.ofSeconds(5);
    private static final Duration TIME = Duration.ofSeconds(10);
    private static final int LONGEST_URL = 4096;
    private static final Set<Integer> PASSING = Set.of(408, 425, 429);

    private final URI url;
    private final @Nullable String login;

    /**
     * What is told. It has no message and no summary, since those may quote a row.
     *
     * @param counts of rows
     */
    public record Notice(
            String job,
            String kind,
            String runId,
            String trigger,
            int attempt,
            DisplayStatus status,
            Map<String, Long> counts,
            @Nullable String errorCode) {
        Map<String, @Nullable Object> fields() {
            return Json.object(
                    "text", text(),
                    "job", job,
                    "kind", kind,
                    "run_id", runId,
                    "trigger", trigger,
                    "attempt", attempt,
                    "status", status.status(),
                    "display_status", status,
                    "passed", status.passed(),
                    "counts", counts,
                    "error_code", errorCode);
        }

        /** Chat tools read markup and mentions in a text, but not between backticks. */
        private String text() {
            String name = job.replaceAll("[`\\p{Cc}]", " ")
                    .replace("&", "&amp;")
                    .replace("<", "&lt;")
                    .replace(">", "&gt;");
            String figures = counts.entrySet().stream()
                    .map(count -> count.getKey().replace('_', ' ') + " " + count.getValue())
                    .collect(Collectors.joining(", "));
            return "Firth: the " + kind + " `" + name + "` ended as " + status
                    + (errorCode == null || errorCode.equals(status.name()) ? "" : " (" + errorCode + ")")
                    + (figures.isEmpty() ? "" : ": " + figures) + ". Run " + runId;
        }
    }

    /** One attempt's end. A notice that is sent again may arrive twice, with the same {@code run_id}. */
    public record Delivery(boolean delivered, boolean retryable, String detail) {}

    /** Made on first use, since it starts threads and reads the trust store. */
    private static final class Shared {
        static final HttpClient CLIENT = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(CONNECT_TIME)
                .followRedirects(HttpClient.Redirect.NEVER)
                .build();
    }

    private Webhook(URI url, @Nullable String login) {
        this.url = url;
        this.login = login;
    }

    /** A user and a password in the URL are sent as basic authentication. */
    public static Webhook of(Secret url) {
        try {
            URI parsed = new URI(url.reveal().strip());
            HttpRequest.newBuilder(parsed);
            if (url.reveal().length() <= LONGEST_URL && parsed.getPort() <= 0xffff) {
                return new Webhook(parsed, parsed.getUserInfo());
            }
        } catch (URISyntaxException | IllegalArgumentException e) {
            // Its message repeats the URL.
        }
        throw new FirthException(
                ErrorCode.USAGE,
                "The webhook is no http or https URL of at most " + LONGEST_URL + " characters",
                "Write it as https://HOST/PATH, with spaces and the like percent-encoded");
    }

    /** One attempt. It never throws, and reads nothing of the reply but its status. */
    public Delivery send(Notice notice) {
        return send(notice, TIME);
    }

    Delivery send(Notice notice, Duration time) {
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .timeout(time)
                .header("Content-Type", "application/json")
                .header("User-Agent", "Firth")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(notice.fields())));
        if (login != null) {
            request.header("Authorization", "Basic " + Base64.getEncoder().encodeToString(login.getBytes(UTF_8)));
        }
        try {
            HttpResponse<InputStream> reply =
                    Shared.CLIENT.send(request.build(), HttpResponse.BodyHandlers.ofInputStream());
            reply.body().close();
            int status = reply.statusCode();
            return new Delivery(
                    status / 100 == 2,
                    status / 100 == 5 || PASSING.contains(status),
                    "It answered " + status + (status / 100 == 3 ? ", and redirects are not followed" : ""));
        } catch (HttpTimeoutException e) {
            return new Delivery(false, true, "It did not answer in time");
        } catch (SSLHandshakeException e) {
            boolean untrusted = e.getCause() instanceof GeneralSecurityException;
            return new Delivery(false, !untrusted, untrusted ? "Its certificate is not trusted" : "TLS failed");
        } catch (IOException | IllegalArgumentException e) {
            return new Delivery(
                    false, true, e instanceof ConnectException ? "It could not be reached" : "The connection failed");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Delivery(false, true, "The attempt was interrupted");
        }
    }
}
