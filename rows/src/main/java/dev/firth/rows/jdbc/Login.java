package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Connection;
import dev.firth.storage.Redactor;
import dev.firth.storage.Secret;
import java.net.URLDecoder;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.List;
import java.util.Objects;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a driver needs to connect. It is no record, so that it never prints its contents. */
final class Login {
    /** The settings of every type of database. */
    static final List<String> KEYS = List.of("url", "user", "password", "properties", "connect-timeout");

    private static final int USUAL_TIMEOUT_SECONDS = 30;
    private static final String SECRET_WORD = "(?:pass|pwd|secret|token|key|credential)";
    private static final Pattern SECRET_KEY = Pattern.compile("(?i)" + SECRET_WORD);
    private static final List<Pattern> SECRETS_IN_URL = List.of(
            Pattern.compile("(?i)" + SECRET_WORD + "[\\w.-]*=(\\{[^}]*}|[^&;]+)"),
            Pattern.compile("//[^/:@]*:([^?]+)@"),
            Pattern.compile(":\\w+/([^/@]+)@"));
    private static final Pattern HOST = Pattern.compile("[\\w.-]+|\\[[\\p{XDigit}:.]+]");

    private final Driver driver;
    private final String url;
    private final Properties properties = new Properties();

    /** Takes the connection's user, password and properties. */
    Login(Connection connection, Driver driver, String url) {
        this.driver = driver;
        this.url = url;
        connection.group("properties").forEach((key, value) -> set(key, value.reveal()));
        set("user", connection.optional("user"));
        set("password", connection.optional("password"));
    }

    /** Overrides the user's property. A null changes nothing. */
    void set(String key, @Nullable String value) {
        if (value != null) {
            properties.setProperty(key, value);
        }
    }

    /** Gives way to the user's property. */
    void suggest(String key, String value) {
        properties.putIfAbsent(key, value);
    }

    /** Null if the driver does not take the URL. */
    java.sql.@Nullable Connection connect() throws SQLException {
        return driver.acceptsURL(url) ? driver.connect(url, properties) : null;
    }

    /**
     * The connection's URL, or else one made of its host and port.
     *
     * @param prefix such as {@code jdbc:postgresql:}
     */
    static String url(Connection connection, String prefix, int usualPort, String path) {
        String url = connection.optional("url");
        if (url == null) {
            String host = connection.required("host");
            host = host.matches("[\\p{XDigit}.]*:[\\p{XDigit}.]*:[\\p{XDigit}:.]*") ? "[" + host + "]" : host;
            if (!HOST.matcher(host).matches()) {
                throw connection.invalid(
                        "has a host that is no name or address", "Give the port as a setting of its own");
            }
            return prefix + "//" + host + ":" + number(connection, "port", usualPort, 65_535) + path;
        } else if (connection.optional("host") != null || connection.optional("port") != null) {
            throw connection.invalid("has both a url and a host or port", "Keep one of the two");
        } else if (!url.startsWith(prefix)) {
            throw connection.invalid("has a url of another kind", "Start it with " + prefix + "//");
        }
        return url;
    }

    static int timeoutSeconds(Connection connection) {
        return number(connection, "connect-timeout", USUAL_TIMEOUT_SECONDS, 3600);
    }

    /** Hides each setting whose key sounds secret, the URL, and whatever in the URL looks like a password. */
    static Redactor redactor(Connection connection) {
        Redactor redactor = new Redactor();
        connection.settings().forEach((key, value) -> {
            if (key.equals("url") || SECRET_KEY.matcher(key).find()) {
                redactor.guard(value);
            }
        });
        for (Pattern pattern : SECRETS_IN_URL) {
            Matcher secret = pattern.matcher(Objects.toString(connection.optional("url"), ""));
            while (secret.find()) {
                redactor.guard(new Secret(secret.group(1)));
                redactor.guard(new Secret(decoded(secret.group(1))));
            }
        }
        return redactor;
    }

    static String withoutSecrets(String url) {
        String rest = url;
        for (Pattern pattern : SECRETS_IN_URL) {
            rest = pattern.matcher(rest).replaceAll("");
        }
        return rest;
    }

    private static String decoded(String text) {
        try {
            return URLDecoder.decode(text, UTF_8);
        } catch (IllegalArgumentException notEncoded) {
            return text;
        }
    }

    private static int number(Connection connection, String key, int usual, int most) {
        String text = connection.optional(key);
        int number = text == null ? usual : text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : 0;
        if (number < 1 || number > most) {
            throw connection.invalid("has a " + key + " that is out of range", "Give a number from 1 to " + most);
        }
        return number;
    }
}
