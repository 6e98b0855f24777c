package dev.firth.copy.factory;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.copy.pipeline.Props;
import java.net.URLDecoder;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The settings of a database's connection, from a linked service. */
final class Logins {
    private static final Pattern JDBC_URL =
            Pattern.compile("(?is)jdbc:snowflake://((?:@\\{[^}]*+}|[^/?])++)/?(?:\\?(.*))?");
    private static final Pattern URL_PARAMETER = Pattern.compile("([^=&]++)=((?:@\\{[^}]*+}|[^&])*+)");
    private static final Pattern SETTING =
            Pattern.compile("([^=;]++)=\\s*+(?:\"((?:[^\"]++|\"\")*+)\"|'((?:[^']++|'')*+)'|([^;]*+))");
    private static final String DOMAIN = ".snowflakecomputing.com";
    private static final List<String> SSL_MODES =
            List.of("disable", "allow", "prefer", "require", "verify-ca", "verify-full");
    private static final Map<String, String> URL_NAMES = Map.of(
            "user",
            "user",
            "password",
            "password",
            "db",
            "database",
            "database",
            "database",
            "warehouse",
            "warehouse",
            "role",
            "role",
            "schema",
            "schema");

    private Logins() {}

    /** A legacy connection string as the properties of version 2. Null if it is no JDBC URL of Snowflake's. */
    static @Nullable Map<String, String> fromUrl(String url, Consumer<String> unknown) {
        Matcher parts = JDBC_URL.matcher(url.strip());
        if (!parts.matches()) {
            return null;
        }
        String host = parts.group(1).replaceFirst(":443$", "");
        boolean usual = host.toLowerCase(Locale.ROOT).endsWith(DOMAIN);
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put(
                "accountIdentifier",
                usual
                        ? host.substring(0, host.length() - DOMAIN.length())
                        : host.replaceFirst("\\.snowflakecomputing\\..*|:\\d+$", ""));
        if (!usual) {
            properties.put("host", host);
        }
        URL_PARAMETER
                .matcher(Objects.requireNonNullElse(parts.group(2), ""))
                .results()
                .forEach(parameter -> {
                    String name = URL_NAMES.get(parameter.group(1).toLowerCase(Locale.ROOT));
                    if (name == null) {
                        unknown.accept(parameter.group(1));
                    } else if (!parameter.group(2).isEmpty()) {
                        properties.put(name, decoded(parameter.group(2)));
                    }
                });
        return properties;
    }

    /** {@code Key=value;...}, by keys in lower case and without spaces. */
    static Map<String, String> pairs(String connectionString) {
        Map<String, String> pairs = new LinkedHashMap<>();
        SETTING.matcher(connectionString)
                .results()
                .forEach(pair -> pairs.put(
                        pair.group(1).replaceAll("\\s", "").toLowerCase(Locale.ROOT),
                        pair.group(2) != null
                                ? pair.group(2).replace("\"\"", "\"")
                                : pair.group(3) != null
                                        ? pair.group(3).replace("''", "'")
                                        : pair.group(4).strip()));
        return pairs;
    }

    static Map<String, @Nullable String> snowflake(Credentials given, boolean legacy) {
        Props props = given.props().ignore("useUtcTimestamps");
        Map<String, @Nullable String> settings = new HashMap<>();
        String url = legacy ? given.required("connectionString") : "";
        Map<String, String> found = url.isEmpty()
                ? Map.of()
                : fromUrl(url, name -> given.refuse("connectionString", "the URL's parameter " + name));
        if (found == null) {
            given.refuse("connectionString", "a connection string that does not start with jdbc:snowflake://");
            return settings;
        }
        for (String key : List.of("user", "database", "warehouse", "role", "schema", "host")) {
            settings.put(key, found.containsKey(key) ? found.get(key) : given.text(key));
        }
        settings.put("account", legacy ? found.get("accountIdentifier") : given.required("accountIdentifier"));
        String[] host = Objects.requireNonNullElse(settings.get("host"), "")
                .replaceAll("^https://|/$", "")
                .split(":", 2);
        settings.put("host", host[0]);
        settings.put("port", host.length > 1 ? host[1] : null);
        String way = props.text("authenticationType", "Basic");
        if (way.equalsIgnoreCase("KeyPair")) {
            settings.put("private-key", given.orAsk(given.secret("privateKey"), "the private key"));
            settings.put("passphrase", given.secret("privateKeyPassphrase"));
        } else if (way.equalsIgnoreCase("Basic")) {
            String password = given.secret("password");
            settings.put("password", given.orAsk(password == null ? found.get("password") : password, "the password"));
        } else {
            given.refuse("authenticationType", "the authenticationType " + way);
        }
        String proxy = given.scope().environment("HTTPS_PROXY");
        settings.put("proxy", proxy.isEmpty() ? given.scope().environment("HTTP_PROXY") : proxy);
        settings.put(
                "no-proxy",
                "".equals(settings.get("proxy")) ? null : given.scope().environment("NO_PROXY"));
        return settings;
    }

    static Map<String, @Nullable String> postgres(Credentials given) {
        Props props = given.props()
                .ignore(
                        "commandTimeout",
                        "pooling",
                        "readBufferSize",
                        "logParameters",
                        "encoding",
                        "trustServerCertificate");
        Map<String, @Nullable String> settings = new HashMap<>();
        String text = given.text("connectionString");
        settings.put("host", text == null ? given.required("server") : null);
        settings.put("port", given.text("port"));
        settings.put("database", given.text("database"));
        settings.put("user", given.text("username"));
        settings.put("password", given.secret("password"));
        settings.put("properties.currentSchema", given.text("schema"));
        settings.put("connect-timeout", props.has("timeout") ? given.text("timeout") : given.text("connectionTimeout"));
        settings.put("properties.sslmode", sslMode(given.text("sslMode"), given));
        Map<String, String> pairs = pairs(text == null ? "" : text);
        pairs.forEach((key, value) -> {
            switch (key) {
                case "host", "server" -> settings.put("host", value);
                case "port", "database" -> settings.put(key, value);
                case "uid", "userid", "username", "user" -> settings.put("user", value);
                case "password", "pwd" -> settings.putIfAbsent("password", value.matches("\\**") ? null : value);
                case "timeout" -> settings.put("connect-timeout", value.equals("0") ? null : value);
                case "sslmode" -> settings.put("properties.sslmode", sslMode(value, given));
                case "encryptionmethod", "em" -> {
                    boolean validates = "1".equals(pairs.getOrDefault("validateservercertificate", pairs.get("vsc")));
                    settings.put(
                            "properties.sslmode",
                            value.equals("0")
                                    ? null
                                    : validates ? "verify-full" : value.equals("1") ? "require" : "prefer");
                }
                default -> {
                    if (!key.matches("commandtimeout|pooling|validateservercertificate|vsc|trustservercertificate")) {
                        given.refuse(
                                "connectionString",
                                "the setting "
                                        + (pairs.containsKey("password")
                                                ? "that is number "
                                                        + (List.copyOf(pairs.keySet())
                                                                        .indexOf(key)
                                                                + 1)
                                                : key));
                    }
                }
            }
        });
        if (!props.text("authenticationType", "Basic").equalsIgnoreCase("Basic")) {
            given.refuse("authenticationType", "the authenticationType " + props.text("authenticationType"));
        } else if (given.isEncrypted() || props.has("password") || settings.get("password") != null) {
            settings.put("password", given.orAsk(settings.get("password"), "the password"));
        }
        return settings;
    }

    private static @Nullable String sslMode(@Nullable String written, Credentials given) {
        for (int i = 0; i < SSL_MODES.size(); i++) {
            String mode = SSL_MODES.get(i);
            if (written != null
                    && (written.equals(Integer.toString(i))
                            || written.replace("-", "").equalsIgnoreCase(mode.replace("-", "")))) {
                return mode;
            }
        }
        if (written != null && !written.isEmpty()) {
            given.refuse("sslMode", "this SSL mode");
        }
        return null;
    }

    /** As the driver does, which takes a text with a stray percent sign as it is. */
    private static String decoded(String value) {
        try {
            return value.contains("@{") ? value : URLDecoder.decode(value, UTF_8);
        } catch (IllegalArgumentException e) {
            return value;
        }
    }
}
