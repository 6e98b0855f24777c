package dev.firth.storage;

import dev.firth.storage.Location.Scheme;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One way to prove who is calling. */
sealed interface Credentials {
    /** S3 keys, or a GCS HMAC key. */
    record KeyPair(String id, Secret secret, @Nullable Secret sessionToken) implements Credentials {}

    /** An Azure account key, with the account it belongs to if that was named. */
    record AccountKey(Secret key, @Nullable String account) implements Credentials {}

    /** An Azure shared access signature, as a query without the question mark. */
    record Sas(Secret query, @Nullable String account) implements Credentials {}

    record BearerToken(Secret token) implements Credentials {}

    /** The path is a secret because people give the key's text in its place. */
    record ServiceAccount(Secret file) implements Credentials {}

    /** The identity of the machine or the user's profile. Never assumed. */
    record Ambient() implements Credentials {}

    record Anonymous() implements Credentials {}

    /** Returns null if the layer names none for this provider. Refuses half a pair, and two ways at once. */
    static @Nullable Credentials declaredIn(SettingsLayer layer, Scheme scheme) {
        Map<Setting, Credentials> ways = new LinkedHashMap<>();
        switch (scheme) {
            case S3 -> {
                keyPair(layer, Setting.S3_ACCESS_KEY_ID, Setting.S3_SECRET_ACCESS_KEY, Setting.S3_SESSION_TOKEN, ways);
                declaration(layer, Setting.S3_CREDENTIALS, ways);
            }
            case GCS -> {
                keyPair(layer, Setting.GCS_ACCESS_KEY_ID, Setting.GCS_SECRET_ACCESS_KEY, null, ways);
                single(layer, Setting.GCS_SERVICE_ACCOUNT_FILE, ServiceAccount::new, ways);
                single(layer, Setting.GCS_TOKEN, BearerToken::new, ways);
                declaration(layer, Setting.GCS_CREDENTIALS, ways);
            }
            case AZURE -> {
                single(layer, Setting.ADLS_ACCOUNT_KEY, key -> accountKey(layer, key), ways);
                single(layer, Setting.ADLS_SAS_TOKEN, query -> sas(layer, query), ways);
                single(
                        layer,
                        Setting.ADLS_CONNECTION_STRING,
                        text -> Objects.requireNonNull(declaredIn(ConnectionString.expand(layer), scheme)),
                        ways);
                declaration(layer, Setting.ADLS_CREDENTIALS, ways);
            }
            case FILE -> {}
        }
        if (ways.size() > 1) {
            throw SettingsErrors.twoCredentials(List.copyOf(ways.keySet()), layer.origin());
        }
        return ways.isEmpty() ? null : ways.values().iterator().next();
    }

    private static void keyPair(
            SettingsLayer layer, Setting id, Setting secret, @Nullable Setting token, Map<Setting, Credentials> ways) {
        String session = token == null ? null : layer.find(token);
        if (layer.has(id) && layer.has(secret)) {
            ways.put(
                    id,
                    new KeyPair(
                            layer.require(id),
                            new Secret(layer.require(secret)),
                            session == null ? null : new Secret(session)));
        } else if (layer.has(id) || layer.has(secret) || session != null) {
            throw SettingsErrors.halfAPair(layer.has(id) ? secret : id, layer.origin());
        }
    }

    private static void declaration(SettingsLayer layer, Setting setting, Map<Setting, Credentials> ways) {
        if (layer.has(setting)) {
            ways.put(setting, layer.require(setting).equals("anonymous") ? new Anonymous() : new Ambient());
        }
    }

    private static void single(
            SettingsLayer layer, Setting setting, Function<Secret, Credentials> way, Map<Setting, Credentials> ways) {
        if (layer.has(setting)) {
            ways.put(setting, way.apply(new Secret(layer.require(setting))));
        }
    }

    private static Credentials accountKey(SettingsLayer layer, Secret key) {
        if (!key.reveal().matches("([A-Za-z0-9+/]{4})*([A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?")) {
            throw SettingsErrors.badCredential(
                    Setting.ADLS_ACCOUNT_KEY, layer.origin(), "is not Base64", "Copy the whole key, with its final ==");
        }
        return new AccountKey(key, layer.find(Setting.ADLS_ACCOUNT_NAME));
    }

    private static Credentials sas(SettingsLayer layer, Secret token) {
        String query = token.reveal().substring(token.reveal().indexOf('?') + 1);
        if (!("&" + query).contains("&sig=")
                || Pattern.compile("%(?!\\p{XDigit}{2})").matcher(query).find()) {
            throw SettingsErrors.badCredential(
                    Setting.ADLS_SAS_TOKEN,
                    layer.origin(),
                    "is not a query with a sig field",
                    "Give the whole token, in quotes so that the shell leaves its ampersands alone");
        }
        return new Sas(new Secret(query), layer.find(Setting.ADLS_ACCOUNT_NAME));
    }
}
