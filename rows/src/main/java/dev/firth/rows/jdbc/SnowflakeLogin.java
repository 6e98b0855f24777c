package dev.firth.rows.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.Connection;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns a connection of type {@code snowflake} into what the driver takes. */
final class SnowflakeLogin {
    static final List<String> KEYS = List.of(
            "account",
            "host",
            "port",
            "token",
            "private-key",
            "private-key-file",
            "passphrase",
            "warehouse",
            "role",
            "database",
            "schema",
            "proxy",
            "proxy-user",
            "proxy-password",
            "no-proxy");

    private static final String PREFIX = "jdbc:snowflake:";
    private static final int MOST_KEY_BYTES = 64 << 10;
    private static final Pattern PEM = Pattern.compile("-----BEGIN (?:RSA |ENCRYPTED )?PRIVATE KEY-----");

    private static final Pattern BLOCK = Pattern.compile("(" + PEM.pattern() + ")([^-]*+)(-----END [A-Z ]+-----)");

    /** What an account or a user may have set otherwise, to the harm of a comparison. */
    private static final Map<String, String> FIXED = Map.ofEntries(
            Map.entry(SnowflakeDriver.NO_DETECTION, "true"),
            Map.entry("CLIENT_TELEMETRY_ENABLED", "false"),
            Map.entry("TIMEZONE", "UTC"),
            // Otherwise a statement outside a load's transaction would open one of its own.
            Map.entry("AUTOCOMMIT", "true"),
            Map.entry("QUOTED_IDENTIFIERS_IGNORE_CASE", "false"),
            Map.entry("ERROR_ON_NONDETERMINISTIC_MERGE", "true"),
            Map.entry("JDBC_TREAT_DECIMAL_AS_INT", "false"),
            // Any other value cuts results short without a word.
            Map.entry("ROWS_PER_RESULTSET", "0"),
            // Arrow needs the JVM's internals opened, in ways that differ between its versions.
            Map.entry("JDBC_QUERY_RESULT_FORMAT", "JSON"),
            Map.entry("DATE_INPUT_FORMAT", "AUTO"),
            Map.entry("TIME_INPUT_FORMAT", "AUTO"),
            Map.entry("TIMESTAMP_INPUT_FORMAT", "AUTO"),
            // These spell the times inside a variant, and would stop at milliseconds.
            Map.entry("DATE_OUTPUT_FORMAT", "YYYY-MM-DD"),
            Map.entry("TIME_OUTPUT_FORMAT", "HH24:MI:SS.FF9"),
            Map.entry("TIMESTAMP_NTZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF9"),
            Map.entry("TIMESTAMP_LTZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM"),
            Map.entry("TIMESTAMP_TZ_OUTPUT_FORMAT", "YYYY-MM-DD HH24:MI:SS.FF9TZH:TZM"));

    private final Connection connection;
    private final DriverSettings settings;

    private SnowflakeLogin(Connection connection, Login login) {
        this.connection = connection;
        this.settings = new DriverSettings(connection, login);
    }

    static Login of(Connection connection) {
        Login login = new Login(connection, SnowflakeDriver.load(connection), url(connection));
        new SnowflakeLogin(connection, login).fill();
        return login;
    }

    static String url(Connection connection) {
        String url = connection.optional("url");
        if (url != null) {
            if (!url.startsWith(PREFIX + "//") || connection.optional("account") != null) {
                throw connection.invalid(
                        "has a url of another kind, or both a url and an account",
                        "Give the account, or a url that starts with " + PREFIX + "//");
            }
            return Login.url(connection, PREFIX, 443, "");
        }
        String account = connection.required("account");
        if (!account.matches("[\\w-]+(?:\\.[\\w-]+){0,3}") || account.contains("snowflakecomputing")) {
            throw connection.invalid(
                    "has an account that is no account's identifier",
                    "Write ORGANIZATION-ACCOUNT, or a locator with its region. A host name goes under host");
        }
        Map<String, Secret> withHost = new TreeMap<>(connection.settings());
        withHost.putIfAbsent("host", new Secret(account.replace('_', '-') + ".snowflakecomputing.com"));
        return Login.url(
                new Connection(connection.name(), connection.type(), withHost),
                PREFIX,
                443,
                "/?account=" + account.split("\\.", 2)[0]);
    }

    private void fill() {
        FIXED.forEach(settings::fix);
        for (String key : List.of("warehouse", "role", "schema")) {
            settings.fix(key, connection.optional(key));
        }
        settings.fix("db", connection.optional("database"));
        settings.suggest("QUERY_TAG", "firth");
        settings.suggest("loginTimeout", Integer.toString(Login.timeoutSeconds(connection)));
        // The session idles while the other side is read.
        settings.suggest("CLIENT_SESSION_KEEP_ALIVE", "true");
        // In megabytes. The driver would hold 1,536 of them.
        settings.suggest("CLIENT_MEMORY_LIMIT", "256");
        settings.suggest("CLIENT_RESULT_CHUNK_SIZE", "48");
        credentials();
        SnowflakeProxy.properties(connection, url(connection), System.getenv()).forEach(settings::fix);
    }

    private void credentials() {
        String way = DriverSettings.oneOf(connection, "password", "token", "private-key", "private-key-file");
        if (way == null) {
            if (settings.usersValue("authenticator") == null) {
                throw connection.invalid("has no way to log in", "Give it a private-key, a token or a password");
            }
        } else if (way.equals("token")) {
            settings.fix("token", connection.required(way).strip());
            settings.suggest("authenticator", "PROGRAMMATIC_ACCESS_TOKEN");
        } else {
            connection.required("user");
            if (!way.equals("password")) {
                key(way.equals("private-key") ? connection.required(way) : read(connection.required(way)));
            }
        }
    }

    private void key(String pem) {
        if (!PEM.matcher(pem).find()) {
            throw connection.invalid(
                    "has a private key that is not an RSA private key in PEM form",
                    "Give the whole text, from the line -----BEGIN PRIVATE KEY----- to the last");
        } else if (pem.contains("Proc-Type:")) {
            throw connection.invalid(
                    "has a private key in OpenSSL's old encrypted form", "Convert it with openssl pkcs8 -topk8");
        }
        boolean encrypted = pem.contains("BEGIN ENCRYPTED");
        String passphrase = Objects.toString(connection.optional("passphrase"), "");
        String base64 = Base64.getEncoder().encodeToString(inLines(pem).getBytes(UTF_8));
        if (encrypted && passphrase.isEmpty()) {
            throw connection.invalid("has an encrypted private key and no passphrase", "Add the setting passphrase");
        } else if (!SnowflakeDriver.canRead(connection, base64, passphrase)) {
            throw connection.invalid(
                    "has a private key that "
                            + (encrypted ? "cannot be opened with its passphrase" : "is damaged, or is not RSA"),
                    "Check it with openssl rsa -check");
        }
        settings.fix("private_key_base64", base64);
        settings.fix("private_key_pwd", encrypted ? passphrase : null);
    }

    /** Vaults and JSON files hold a key on one line, with spaces or with \n written out. */
    private static String inLines(String pem) {
        Matcher parts = BLOCK.matcher(pem.replace("\\r", "").replace("\\n", "\n"));
        return parts.find()
                ? parts.group(1) + "\n" + parts.group(2).replaceAll("\\s", "") + "\n" + parts.group(3) + "\n"
                : pem;
    }

    private String read(String file) {
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            return new String(in.readNBytes(MOST_KEY_BYTES), UTF_8);
        } catch (IOException | InvalidPathException e) {
            // The setting is not quoted, since it may be the key itself.
            throw connection.invalid(
                    "has a private-key-file that cannot be read",
                    "Check the path. A key's text goes under private-key");
        }
    }
}
