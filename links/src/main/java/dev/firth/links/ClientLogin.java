package dev.firth.links;

import dev.firth.links.spi.RemoteSettings;
import java.net.URI;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.ReentrantLock;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.HTTPRequest.HTTPMethod;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthSession;
import org.apache.iceberg.rest.auth.DefaultAuthSession;
import org.apache.iceberg.rest.auth.OAuth2Util;
import org.jspecify.annotations.Nullable;

/**
 * OAuth2's client credentials. A token is fetched when one is needed: Iceberg's manager renews in the background, and
 * gives up for good after an outage.
 */
final class ClientLogin implements AuthSession {
    private static final String ACTION = "log in";

    private final RemoteSettings settings;
    private final Wire wire;
    private final ReentrantLock fetching = new ReentrantLock();
    private volatile @Nullable Token token;

    private record Token(AuthSession session, Instant renewal) {}

    ClientLogin(RemoteSettings settings, Wire wire) {
        this.settings = settings;
        this.wire = wire;
    }

    static AuthSession bearer(String token) {
        return DefaultAuthSession.of(HTTPHeaders.of(OAuth2Util.authHeaders(token)));
    }

    @Override
    public HTTPRequest authenticate(HTTPRequest request) {
        Token current = usable();
        return (current == null ? renew() : current).session.authenticate(request);
    }

    /** Forgets the token, which the catalog may revoke at any time. */
    @Override
    public void close() {
        token = null;
    }

    private @Nullable Token usable() {
        Token current = token;
        return current != null && Instant.now().isBefore(current.renewal) ? current : null;
    }

    private Token renew() {
        try {
            if (!fetching.tryLock(settings.timeout().toMillis(), TimeUnit.MILLISECONDS)) {
                throw settings.errors().failed(ACTION, "the token service does not answer");
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw settings.errors().failed(ACTION, "interrupted");
        }
        try {
            Token current = usable();
            if (current == null) {
                current = fetch();
                token = current;
            }
            return current;
        } finally {
            fetching.unlock();
        }
    }

    private Token fetch() {
        Map<String, String> form = new TreeMap<>(Map.of("grant_type", "client_credentials", "scope", "catalog"));
        for (String key : List.of("client-id", "client-secret", "scope", "audience")) {
            if (settings.find(key) != null) {
                form.put(key.replace('-', '_'), settings.require(key));
            }
        }
        Instant start = Instant.now();
        HTTPRequest request = ImmutableHTTPRequest.builder()
                .baseUri(URI.create(settings.require("uri")))
                .method(HTTPMethod.POST)
                .path(settings.find("token-uri", ResourcePaths.tokens()))
                .headers(HTTPHeaders.of(RESTUtil.merge(
                        settings.find("token-uri") == null ? settings.headers() : Map.of(),
                        Map.of("Content-Type", "application/x-www-form-urlencoded"))))
                .body(form)
                .build();
        Reply reply = wire.send(ACTION, request, AuthSession.EMPTY, false);
        Map<?, ?> fields = reply.fields();
        if (!reply.succeeded()) {
            throw settings.errors().denied(ACTION, reply.describe());
        } else if (fields.get("access_token") instanceof String text && text.matches("[!-~]+")) {
            String seconds = String.valueOf(fields.get("expires_in"));
            long lifeMillis = 1000 * (seconds.matches("[0-9]{1,9}") ? Long.parseLong(seconds) : 3600);
            return new Token(bearer(settings.guard(text)), start.plusMillis(lifeMillis * 4 / 5));
        }
        throw settings.errors().failed(ACTION, "the reply holds no token");
    }
}
