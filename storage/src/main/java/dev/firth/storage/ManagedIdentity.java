package dev.firth.storage;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.azure.core.http.HttpClient;
import com.azure.core.http.HttpHeaderName;
import com.azure.core.http.HttpMethod;
import com.azure.core.http.HttpRequest;
import com.azure.core.http.HttpResponse;
import com.azure.core.util.Context;
import com.azure.json.JsonProviders;
import com.azure.json.JsonReader;
import dev.firth.storage.Fault.Kind;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Storage tokens for the Azure identity of this process: from App Service or Container Apps, from Kubernetes workload
 * identity, or from a virtual machine's metadata service. Each is one request, for which {@code azure-identity} would
 * bring in MSAL and native libraries.
 */
final class ManagedIdentity implements Supplier<Secret> {
    private static final String RESOURCE = "https://storage.azure.com/";
    private static final Duration RENEW_EARLY = Duration.ofMinutes(5);

    private final BucketSettings settings;
    private final HttpClient http;
    private final Clock clock;
    private @Nullable Secret token;
    private Instant renewAt = Instant.MIN;

    ManagedIdentity(BucketSettings settings, HttpClient http, Clock clock) {
        this.settings = settings;
        this.http = http;
        this.clock = clock;
    }

    @Override
    public synchronized Secret get() {
        if (token == null || !clock.instant().isBefore(renewAt)) {
            token = accept(fetch(request()));
        }
        return token;
    }

    private HttpRequest request() {
        String clientId = settings.find(Setting.ADLS_CLIENT_ID);
        String client = clientId == null ? "" : "&client_id=" + encode(clientId);
        String query = "?resource=" + encode(RESOURCE) + client;
        String endpoint = settings.variable("IDENTITY_ENDPOINT");
        if (endpoint != null) {
            String header = settings.redactor().guard(new Secret(required("IDENTITY_HEADER")));
            return new HttpRequest(HttpMethod.GET, endpoint + query + "&api-version=2019-08-01")
                    .setHeader(HttpHeaderName.fromString("X-IDENTITY-HEADER"), header);
        }
        String tokenFile = settings.variable("AZURE_FEDERATED_TOKEN_FILE");
        if (tokenFile != null) {
            String authority = host("AZURE_AUTHORITY_HOST", "https://login.microsoftonline.com");
            return new HttpRequest(
                            HttpMethod.POST, authority + '/' + required("AZURE_TENANT_ID") + "/oauth2/v2.0/token")
                    .setHeader(HttpHeaderName.CONTENT_TYPE, "application/x-www-form-urlencoded")
                    .setBody("grant_type=client_credentials&scope=" + encode(RESOURCE + ".default") + client
                            + "&client_assertion_type="
                            + encode("urn:ietf:params:oauth:client-assertion-type:jwt-bearer")
                            + "&client_assertion=" + encode(assertion(tokenFile)));
        }
        String metadata = host("AZURE_POD_IDENTITY_AUTHORITY_HOST", "http://169.254.169.254");
        return new HttpRequest(
                        HttpMethod.GET,
                        metadata + "/metadata/identity/oauth2/token" + query + "&api-version=2018-02-01")
                .setHeader(HttpHeaderName.fromString("Metadata"), "true");
    }

    private byte[] fetch(HttpRequest request) {
        int status;
        byte[] body;
        try (HttpResponse reply = http.sendSync(request, Context.NONE)) {
            status = reply.getStatusCode();
            body = reply.getBodyAsBinaryData().toBytes();
        } catch (RuntimeException e) {
            throw new Fault(Kind.BUSY, "the managed identity service did not answer", e);
        }
        if (status != 200) {
            // The metadata service answers 404 and 410 while it is being updated.
            boolean passing = status >= 500 || status == 404 || status == 410 || status == 429;
            throw new Fault(
                    passing ? Kind.BUSY : Kind.NO_IDENTITY, "the managed identity service answered HTTP " + status);
        }
        return body;
    }

    // No cause is kept, because a JSON parser quotes the text that it stumbles on.
    private Secret accept(byte[] body) {
        try (JsonReader reader = JsonProviders.createReader(body)) {
            Map<String, Object> fields = reader.readMap(JsonReader::readUntyped);
            Object lifetime = fields.get("expires_in");
            Instant expiry = lifetime == null
                    ? Instant.ofEpochSecond(Long.parseLong(String.valueOf(fields.get("expires_on"))))
                    : clock.instant().plusSeconds(Long.parseLong(lifetime.toString()));
            Secret fresh = new Secret((String) Objects.requireNonNull(fields.get("access_token")));
            renewAt = expiry.minus(RENEW_EARLY);
            return fresh;
        } catch (IOException | RuntimeException e) {
            throw new Fault(Kind.NO_IDENTITY, "the managed identity service sent no token");
        }
    }

    private String assertion(String file) {
        try {
            return settings.redactor()
                    .guard(new Secret(Files.readString(Path.of(file)).strip()));
        } catch (IOException e) {
            throw new Fault(Kind.NO_IDENTITY, "AZURE_FEDERATED_TOKEN_FILE cannot be read", e);
        }
    }

    private String required(String variable) {
        String value = settings.variable(variable);
        if (value == null) {
            throw new Fault(Kind.NO_IDENTITY, variable + " is not set");
        }
        return value;
    }

    private String host(String variable, String otherwise) {
        return Objects.requireNonNullElse(settings.variable(variable), otherwise)
                .replaceFirst("/+$", "");
    }

    private static String encode(String text) {
        return URLEncoder.encode(text, UTF_8);
    }
}
