package dev.firth.links.spi;

import dev.firth.storage.FirthException;
import dev.firth.storage.Redactor;
import dev.firth.storage.Secret;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** A catalog's settings, checked. No refusal repeats a value. */
public final class RemoteSettings {
    public enum Type {
        REST,
        GLUE,
        HIVE
    }

    static final String HEADER = "header.";

    private static final List<String> COMMON = List.of("type", "warehouse", "timeout", "max-attempts");
    private static final List<String> AWS = List.of(
            "region",
            "access-key-id",
            "secret-access-key",
            "session-token",
            "credentials",
            "role-arn",
            "external-id",
            "sts-endpoint");
    private static final List<String> REST = List.of(
            "uri",
            "prefix",
            "token",
            "client-id",
            "client-secret",
            "token-uri",
            "scope",
            "audience",
            "service",
            "vended-credentials",
            "nested-namespaces");
    private static final Set<String> SECRETS =
            Set.of("token", "client-secret", "secret-access-key", "session-token", "external-id");
    private static final Pattern TIME = Pattern.compile("([1-9][0-9]{0,5})(ms|s|m|)");

    private final Map<String, String> values = new TreeMap<>();
    private final Redactor redactor = new Redactor();
    private final String origin;
    private final Type type;

    private RemoteSettings(Map<String, Secret> settings, String origin) {
        this.origin = origin;
        settings.forEach((key, value) -> values.put(
                key, SECRETS.contains(key) || key.startsWith(HEADER) ? redactor.guard(value) : value.reveal()));
        type = switch (find("type", "").toLowerCase(Locale.ROOT)) {
            case "rest", "iceberg-rest" -> Type.REST;
            case "glue" -> Type.GLUE;
            case "hive" -> Type.HIVE;
            default -> throw invalid("is no catalog", "Give it the type iceberg-rest, glue or hive");
        };
    }

    public static RemoteSettings parse(Map<String, Secret> settings, String origin) {
        RemoteSettings parsed = new RemoteSettings(settings, origin);
        parsed.checkKeys();
        parsed.values.forEach(parsed::checkValue);
        parsed.checkLogin();
        return parsed;
    }

    public Type type() {
        return type;
    }

    public LinkErrors errors() {
        return new LinkErrors(origin, redactor);
    }

    public @Nullable String find(String key) {
        return values.get(key);
    }

    public String find(String key, String otherwise) {
        return values.getOrDefault(key, otherwise);
    }

    public String require(String key) {
        String value = values.get(key);
        if (value == null) {
            throw invalid("lacks the setting " + key, "Add it");
        }
        return value;
    }

    public boolean flag(String key, boolean otherwise) {
        return Boolean.parseBoolean(find(key, String.valueOf(otherwise)));
    }

    public Map<String, String> headers() {
        return RESTUtil.extractPrefixMap(values, HEADER);
    }

    /** Whether requests are signed with an AWS identity. */
    public boolean signs() {
        return values.containsKey("access-key-id") || values.containsKey("credentials");
    }

    /** The longest that one request may take, and that the waits between its attempts may add up to. */
    public Duration timeout() {
        Matcher time = TIME.matcher(find("timeout", "30s"));
        if (!time.matches()) {
            throw badValue("timeout", "a time such as 30s, 500ms or 2m");
        }
        long count = Long.parseLong(time.group(1));
        return switch (time.group(2)) {
            case "ms" -> Duration.ofMillis(count);
            case "m" -> Duration.ofMinutes(count);
            default -> Duration.ofSeconds(count);
        };
    }

    public Backoff backoff() {
        return new Backoff(Integer.parseInt(find("max-attempts", "4")), timeout());
    }

    /** Keeps a secret that was fetched later out of every message. */
    public String guard(String secret) {
        return redactor.guard(new Secret(secret));
    }

    private void checkKeys() {
        List<String> known = new ArrayList<>(COMMON);
        known.addAll(
                switch (type) {
                    case REST -> REST;
                    case GLUE -> List.of("endpoint", "catalog-id");
                    case HIVE -> List.of("uri");
                });
        known.addAll(type == Type.HIVE ? List.of() : AWS);
        for (String key : values.keySet()) {
            boolean header = type == Type.REST
                    && key.matches("header\\.(?!(?i:host|connection|content-length|expect|upgrade)$)[A-Za-z0-9_-]+");
            if (!header && !known.contains(key)) {
                throw invalid("has the unknown setting " + key, "Its type takes " + String.join(", ", known));
            }
        }
    }

    private void checkValue(String key, String value) {
        switch (key) {
            case "timeout" -> expect(key, timeout().toMinutes() <= 60, "at most an hour");
            case "max-attempts" -> expect(key, value.matches("[1-9]|1[0-9]|20"), "a number from 1 to 20");
            case "vended-credentials", "nested-namespaces" ->
                expect(key, value.matches("(?i)true|false"), "true or false");
            case "credentials" -> expect(key, value.equals("chain"), "chain, for the identity of this machine");
            case "region", "service" ->
                expect(key, value.matches("[a-z0-9-]+"), "lower-case letters, digits and hyphens");
            case "role-arn" -> expect(key, value.matches("arn:[a-z-]+:[!-~]+"), "the ARN of a role");
            case "prefix" -> expect(key, isPrefix(value), "a URL path without a query");
            case "token", "access-key-id", "session-token" ->
                expect(key, value.matches("[!-~]+"), "printable ASCII with no spaces");
            case "uri", "token-uri", "endpoint", "sts-endpoint" -> {
                if (type == Type.HIVE) {
                    expect(
                            key,
                            Arrays.stream(value.split(",", -1))
                                    .allMatch(uri -> isUrl(uri, "thrift://[^/?#]+:[0-9]+/?")),
                            "thrift://HOST:PORT, or several with commas");
                } else {
                    expect(
                            key,
                            isUrl(value, "https?://[^?#]+"),
                            "an http:// or https:// URL with no user, password or query");
                }
            }
            default ->
                expect(key, key.startsWith(HEADER) ? value.matches("[ -~]+") : !value.isEmpty(), "a line of text");
        }
    }

    private void checkLogin() {
        require(type == Type.GLUE ? "region" : "uri");
        needs("client-secret", "client-id", "token-uri", "scope", "audience");
        needs("access-key-id", "secret-access-key", "session-token");
        needs("secret-access-key", "access-key-id");
        needs("role-arn", "external-id", "sts-endpoint");
        needs("region", "access-key-id", "credentials");
        excludes("token", "client-secret");
        excludes("access-key-id", "credentials");
        if (!signs() && Stream.of("region", "service", "role-arn").anyMatch(values::containsKey)) {
            throw invalid(
                    "names no AWS identity",
                    "Give access-key-id and secret-access-key, or credentials: chain for the identity of this machine");
        }
    }

    private void needs(String needed, String... keys) {
        if (Arrays.stream(keys).anyMatch(values::containsKey)) {
            require(needed);
        }
    }

    private void excludes(String one, String other) {
        if (values.containsKey(one) && values.containsKey(other)) {
            throw invalid("has both " + one + " and " + other, "Keep one way to log in");
        }
    }

    /** Whether the text stays inside a URL's path, and below the place where it is put. */
    public static boolean isPrefix(String text) {
        return text.matches("[\\w.~!$&'()*+,;=:@/%|-]*")
                && !Pattern.compile("(?i)(^|/)(\\.|%2e){1,2}(/|$)|%(?!\\p{XDigit}{2})")
                        .matcher(text)
                        .find();
    }

    private static boolean isUrl(String text, String form) {
        try {
            URI uri = new URI(text);
            return text.matches(form)
                    && uri.getHost() != null
                    && uri.getPort() <= 0xFFFF
                    && uri.getRawUserInfo() == null;
        } catch (URISyntaxException e) {
            return false;
        }
    }

    private void expect(String key, boolean valid, String expected) {
        if (!valid) {
            throw badValue(key, expected);
        }
    }

    private FirthException badValue(String key, String expected) {
        return invalid("has a setting " + key + " that is not valid", "Give " + expected);
    }

    private FirthException invalid(String problem, String hint) {
        return errors().invalid(problem, hint);
    }
}
