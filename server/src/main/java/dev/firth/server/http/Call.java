package dev.firth.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.catalog.access.Principal;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.eclipse.jetty.http.HttpURI;
import org.eclipse.jetty.io.Content;
import org.eclipse.jetty.server.Request;
import org.jspecify.annotations.Nullable;

/** One request. */
public final class Call {
    public static final int LARGEST_BODY = 16 << 20;
    private static final int LARGEST_FORM = 16 << 10;

    private final Request request;
    private final List<String> segments = new ArrayList<>();
    private final Map<String, String> query;
    private @Nullable Principal principal;
    private String subject = "";
    private @Nullable String route;

    public Call(Request request) {
        this.request = request;
        // Split before decoding, since a name may hold a slash.
        for (String segment : request.getHttpURI().getPath().split("/", -1)) {
            if (!segment.isEmpty()) {
                segments.add(decode(segment));
            }
        }
        this.query = pairs(request.getHttpURI().getQuery());
    }

    public String method() {
        return request.getMethod();
    }

    public boolean reads() {
        return method().equals("GET") || method().equals("HEAD");
    }

    public boolean isBelow(String first) {
        return !segments.isEmpty() && segments.get(0).equals(first);
    }

    public void signIn(Principal caller) {
        principal = caller;
    }

    public boolean isSignedIn() {
        return principal != null;
    }

    public Principal principal() {
        return Objects.requireNonNull(principal);
    }

    /** The client's address. */
    public String source() {
        return Request.getRemoteAddr(request);
    }

    /** The scheme, host and port that the client called. */
    public String origin() {
        return HttpURI.from(
                        request.getHttpURI().getScheme(),
                        Request.getServerName(request),
                        Request.getServerPort(request),
                        null)
                .asString();
    }

    public void routeTo(String template) {
        route = template;
    }

    /** The template of the path, such as {@code /api/tables/{id}}, or null if it matched none. */
    public @Nullable String route() {
        return route;
    }

    /** Notes the names that the body has and the path has not. */
    public void concerns(Object names) {
        subject = " " + names;
    }

    /** For the audit log. */
    public String action() {
        return method() + " /" + String.join("/", segments).replace('\u001F', '.') + subject;
    }

    public List<String> segments() {
        return segments;
    }

    /** The path's names by the placeholders of a template such as {@code /api/tables/{id}}, or null if it is another. */
    public @Nullable Map<String, String> match(String template) {
        String[] pattern = template.substring(1).split("/", -1);
        if (pattern.length != segments.size()) {
            return null;
        }
        Map<String, String> names = new HashMap<>();
        for (int i = 0; i < pattern.length; i++) {
            if (pattern[i].startsWith("{")) {
                names.put(pattern[i].substring(1, pattern[i].length() - 1), segments.get(i));
            } else if (!pattern[i].equals(segments.get(i))) {
                return null;
            }
        }
        return names;
    }

    public @Nullable String query(String name) {
        return query.get(name);
    }

    /** Each as often as it was given. */
    public List<String> queryNames() {
        return Stream.of(Objects.requireNonNullElse(request.getHttpURI().getQuery(), "")
                        .split("&", -1))
                .filter(pair -> !pair.isEmpty())
                .map(pair -> decode(pair.split("=", 2)[0]))
                .toList();
    }

    public @Nullable String header(String name) {
        return request.getHeaders().get(name);
    }

    public byte[] body() {
        return body(LARGEST_BODY);
    }

    public Map<String, String> form() {
        return pairs(new String(body(LARGEST_FORM), UTF_8));
    }

    public byte[] body(int limit) {
        try {
            // Closing the stream early would fail the rest of the body, which is still to be drained.
            byte[] body = request.getLength() > limit
                    ? null
                    : Content.Source.asInputStream(request).readNBytes(limit + 1);
            if (body == null || body.length > limit) {
                throw new Refusal(413, "BadRequestException", "The request is larger than " + limit + " bytes");
            }
            return body;
        } catch (IOException e) {
            throw Refusal.badRequest("The request ended before its body did");
        }
    }

    private static Map<String, String> pairs(@Nullable String text) {
        Map<String, String> pairs = new HashMap<>();
        for (String pair : Objects.requireNonNullElse(text, "").split("&", -1)) {
            String[] parts = pair.split("=", 2);
            pairs.put(decode(parts[0]), parts.length > 1 ? decode(parts[1]) : "");
        }
        return pairs;
    }

    /** A plus is a space also in a path: Java clients before 1.12 send one so, and every client escapes a real plus. */
    private static String decode(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException e) {
            throw Refusal.badRequest("The request has a broken percent escape");
        }
    }
}
