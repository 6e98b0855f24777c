package dev.firth.rows.jdbc;

import dev.firth.rows.Connection;
import java.net.URI;
import java.net.URISyntaxException;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The driver's properties for a proxy, by the connection's settings or else by the environment. */
final class SnowflakeProxy {
    private static final Pattern LOOPBACK =
            Pattern.compile("(?i)[^/]*//(?:localhost|127(?:\\.\\d+){3}|\\[::1])(?:[:/?].*)?");

    private SnowflakeProxy() {}

    /** None where there is no proxy. */
    static Map<String, String> properties(Connection connection, String url, Map<String, String> environment) {
        String text = connection.optional("proxy");
        String direct = connection.optional("no-proxy");
        Map<String, String> own = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        connection.group("properties").forEach((key, value) -> own.put(key, value.reveal()));
        boolean inherited = text == null
                && !own.containsKey("useProxy")
                && !LOOPBACK.matcher(url).matches();
        if (inherited) {
            text = first(environment, "HTTPS_PROXY", "https_proxy", "HTTP_PROXY", "http_proxy");
            direct = direct == null ? first(environment, "NO_PROXY", "no_proxy") : direct;
        }
        if (text == null || text.equals("none") || "*".equals(direct)) {
            return Map.of();
        }
        URI proxy = parse(text);
        if (proxy == null) {
            throw inherited
                    ? connection.invalid(
                            "would use the environment's proxy, which is no address",
                            "Set HTTPS_PROXY to http://HOST:PORT, or give the connection proxy: none")
                    : connection.invalid("has a proxy that is no address", "Write http://HOST:PORT");
        }
        String user = connection.optional("proxy-user");
        String password = connection.optional("proxy-password");
        if (user == null && proxy.getUserInfo() != null) {
            String[] parts = proxy.getUserInfo().split(":", 2);
            user = parts[0];
            password = parts.length > 1 ? parts[1] : password;
        }
        Map<String, String> properties = new TreeMap<>();
        properties.put("useProxy", "true");
        properties.put("proxyProtocol", proxy.getScheme());
        properties.put("proxyHost", proxy.getHost());
        int usualPort = proxy.getScheme().equals("https") ? 443 : 80;
        properties.put("proxyPort", Integer.toString(proxy.getPort() < 0 ? usualPort : proxy.getPort()));
        if (user != null) {
            properties.put("proxyUser", user);
        }
        if (password != null) {
            properties.put("proxyPassword", password);
        }
        if (direct != null) {
            properties.put("nonProxyHosts", hosts(direct));
        }
        return properties;
    }

    /** As for curl, a name also stands for those below it. */
    private static String hosts(String list) {
        return Arrays.stream(list.strip().split("\\s*,\\s*"))
                .map(host -> host.replaceFirst("^\\*?\\.", ""))
                .filter(host -> !host.isEmpty())
                .flatMap(host -> Stream.of(host, "*." + host))
                .collect(Collectors.joining("|"));
    }

    private static @Nullable URI parse(String text) {
        try {
            URI proxy = new URI(text.contains("://") ? text : "http://" + text).parseServerAuthority();
            return proxy.getHost() != null
                            && proxy.getPort() != 0
                            && proxy.getScheme().matches("https?")
                    ? proxy
                    : null;
        } catch (URISyntaxException e) {
            return null;
        }
    }

    private static @Nullable String first(Map<String, String> environment, String... names) {
        return Stream.of(names)
                .map(name -> environment.getOrDefault(name, "").strip())
                .filter(value -> !value.isEmpty())
                .findFirst()
                .orElse(null);
    }
}
