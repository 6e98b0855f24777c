package dev.firth.links;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import java.net.URI;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.HTTPHeaders;
import org.apache.iceberg.rest.HTTPRequest;
import org.apache.iceberg.rest.HTTPRequest.HTTPMethod;
import org.apache.iceberg.rest.ImmutableHTTPRequest;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.auth.AuthSession;
import org.jspecify.annotations.Nullable;

/** The requests to one REST catalog: its login, its paths, and what its refusals mean. */
final class RestSession implements AutoCloseable {
    private static final String SEPARATOR = "namespace-separator";
    private static final Pattern NO_TABLE = Pattern.compile("NoSuch(Iceberg)?Table|TableNotFound");
    private static final Pattern NO_NAMESPACE = Pattern.compile("NoSuchNamespace|NamespaceNotFound");

    private final RemoteSettings settings;
    private final LinkErrors errors;
    private final Wire wire;
    private final URI base;
    private final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    private final AuthSession bearer;
    private final AuthSession login;
    private volatile @Nullable Layout layout;

    /** All that is taken from the catalog's configuration. With no endpoints listed, any may exist. */
    record Layout(ResourcePaths paths, String separator, List<?> endpoints) {
        boolean lacks(Endpoint endpoint) {
            return !endpoints.isEmpty() && !endpoints.contains(endpoint.toString());
        }
    }

    RestSession(RemoteSettings settings) {
        this.settings = settings;
        errors = settings.errors();
        wire = new Wire(settings);
        base = URI.create(settings.require("uri"));
        headers.putAll(Map.of("Accept", "application/json", "Content-Type", "application/json"));
        if (settings.flag("vended-credentials", false)) {
            headers.put("X-Iceberg-Access-Delegation", "vended-credentials");
        }
        headers.putAll(settings.headers());
        String token = settings.find("token");
        if (token != null) {
            bearer = ClientLogin.bearer(token);
        } else {
            bearer = settings.find("client-secret") == null ? AuthSession.EMPTY : new ClientLogin(settings, wire);
        }
        login = settings.signs()
                ? Bundle.create(AuthSession.class, "aws", "SignedLogin", errors, settings, bearer)
                : bearer;
    }

    /** Threads that start together each ask, so that none waits on another's timeout. */
    Layout layout() {
        Layout known = layout;
        if (known == null) {
            known = configure();
            layout = known;
        }
        return known;
    }

    Reply read(String action, String path, Map<String, String> query, Map<String, String> extraHeaders) {
        return send(
                action,
                request(HTTPMethod.GET, path, extraHeaders)
                        .queryParameters(query)
                        .build());
    }

    Reply post(String action, String path, Object body) {
        return send(action, request(HTTPMethod.POST, path, Map.of()).body(body).build());
    }

    Reply delete(String action, String path, Map<String, String> query) {
        return send(
                action,
                request(HTTPMethod.DELETE, path, Map.of())
                        .queryParameters(query)
                        .build());
    }

    /** A bare 404 could come from a gateway, or be about a metadata file. */
    static boolean saysNoTable(Reply reply) {
        return reply.status() == 404
                && (NO_TABLE.matcher(reply.errorType()).find()
                        || NO_NAMESPACE.matcher(reply.errorType()).find());
    }

    /** Returns a success, and throws what any other reply means. */
    Reply require(String action, Reply reply) {
        return require(action, reply, said -> new AlreadyExistsException("%s", said));
    }

    /** @param conflict what a 409 means for this request */
    Reply require(String action, Reply reply, Function<String, RuntimeException> conflict) {
        if (reply.succeeded()) {
            return reply;
        }
        String type = reply.errorType();
        String said = errors.clean(reply.describe());
        int status = reply.status();
        if (saysNoTable(reply)) {
            throw NO_TABLE.matcher(type).find()
                    ? new NoSuchTableException("%s", said)
                    : new NoSuchNamespaceException("%s", said);
        } else if (type.contains("NamespaceNotEmpty")) {
            throw new NamespaceNotEmptyException("%s", said);
        } else if (status == 409) {
            throw conflict.apply(said);
        }
        throw switch (status) {
            case 401, 403, 419 -> errors.denied(action, said);
            case 405, 406, 501 -> errors.unsupported(action, said, "Do it with the catalog's own tools");
            case 400, 413, 422 -> errors.refused(action, said);
            default -> errors.failed(action, said);
        };
    }

    @Override
    public void close() {
        login.close();
    }

    private ImmutableHTTPRequest.Builder request(HTTPMethod method, String path, Map<String, String> extraHeaders) {
        if (!RemoteSettings.isPrefix(path)) {
            throw errors.refused("name a namespace or table", "'.' and '..' cannot stand in a URL");
        }
        return ImmutableHTTPRequest.builder()
                .baseUri(base)
                .method(method)
                .path(path)
                .headers(HTTPHeaders.of(RESTUtil.merge(headers, extraHeaders)));
    }

    private Reply send(String action, HTTPRequest request) {
        boolean writes = request.method() != HTTPMethod.GET;
        Reply reply = wire.send(action, request, login, writes);
        if ((reply.status() == 401 || reply.status() == 419) && bearer instanceof ClientLogin) {
            bearer.close();
            return wire.send(action, request, login, writes);
        }
        return reply;
    }

    private Layout configure() {
        String action = "read the catalog's configuration";
        String warehouse = settings.find("warehouse");
        Reply reply = read(
                action,
                ResourcePaths.config(),
                warehouse == null ? Map.of() : Map.of("warehouse", warehouse),
                Map.of());
        if (reply.status() == 404) {
            throw errors.failed(action, reply.describe() + ", so the uri or the warehouse is wrong");
        }
        Map<?, ?> config = require(action, reply).fields();
        String prefix = choose(config, "prefix", "").replaceAll("^/+|/+$", "").replace("|", "%7C");
        String separator = choose(config, SEPARATOR, "%1F");
        if (!reply.text().strip().startsWith("{")
                || !RemoteSettings.isPrefix(prefix)
                || !separator.matches("(%\\p{XDigit}{2}|[\\w.~:-]){1,8}")) {
            throw errors.failed(action, "the reply is no configuration, or its prefix or separator is not valid");
        }
        Map<String, String> chosen = new HashMap<>(Map.of(SEPARATOR, separator));
        if (!prefix.isEmpty()) {
            chosen.put("prefix", prefix);
        }
        return new Layout(
                ResourcePaths.forCatalogProperties(chosen),
                URLDecoder.decode(separator, UTF_8),
                config.get("endpoints") instanceof List<?> listed ? listed : List.of());
    }

    private String choose(Map<?, ?> config, String key, String otherwise) {
        if (config.get("overrides") instanceof Map<?, ?> overrides && overrides.get(key) instanceof String value) {
            return value;
        }
        return settings.find(
                key,
                config.get("defaults") instanceof Map<?, ?> defaults && defaults.get(key) instanceof String value
                        ? value
                        : otherwise);
    }
}
