package dev.firth.catalog.access;

import dev.firth.catalog.sql.Options;
import dev.firth.catalog.sql.Value;
import dev.firth.catalog.store.Entry;
import dev.firth.query.syntax.Token;
import dev.firth.storage.Secret;
import java.util.Collection;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** Settings by dotted keys, as a body holds them: plain where the key is known to be harmless, and else as secrets. */
public final class StoredSettings {
    public static final String PLAIN = "setting.";
    public static final String SECRET = "secret.";

    private static final Pattern HARMLESS = Pattern.compile("type|host|port|database|schema|catalog|user|account|role"
            + "|warehouse|root|class|driver(\\.\\d+)?|http-path|client-id|connect-timeout|delta-timestamps|no-proxy"
            + "|uri|prefix|token-uri|scope|audience|service|region|endpoint|sts-endpoint|catalog-id|role-arn|credentials"
            + "|timeout|max-attempts|vended-credentials|nested-namespaces"
            + "|proxy-user|private-key-file|io\\..*|(s3|adls|gcs)\\.(sts-endpoint|endpoint|region|credentials|dialect"
            + "|role-arn|path-style-access|account-name|client-id|vend)");

    private StoredSettings() {}

    /** An unquoted key is in lower case, with hyphens. A group's keys come after its own and a dot. */
    public static void putAll(
            Map<String, String> body, String prefix, Collection<Options.Option> options, Vault vault) {
        for (Options.Option option : options) {
            put(body, prefix + keyOf(option.key()), option.value(), vault);
        }
    }

    public static void put(Map<String, String> body, String key, Value value, Vault vault) {
        if (value instanceof Value.Group group) {
            putAll(body, key + ".", group.options().all(), vault);
        } else if (value instanceof Value.Items list) {
            for (int i = 0; i < list.items().size(); i++) {
                put(body, key + "." + i, list.items().get(i), vault);
            }
        } else {
            body.remove(PLAIN + key);
            body.remove(SECRET + key);
            if (value instanceof Value.Reference) {
                body.put(SECRET + key, vault.keep(value));
            } else if (!HARMLESS.matcher(key).matches()
                    || hidesSecret(key, value.at().text())) {
                boolean bare = value.at().kind() == Token.Kind.NUMBER
                        || value.at().is("TRUE")
                        || value.at().is("FALSE");
                body.put(SECRET + key, bare ? vault.seal(text(value)) : vault.keep(value));
            } else {
                body.put(PLAIN + key, text(value));
            }
        }
    }

    /** {@code owner} starts the message where a secret cannot be had. */
    public static Map<String, Secret> reveal(Map<String, String> body, Vault vault, String owner) {
        Map<String, Secret> settings = new TreeMap<>();
        Entry.below(body, PLAIN).forEach((key, value) -> settings.put(key, new Secret(value)));
        Entry.below(body, SECRET).forEach((key, value) -> settings.put(key, vault.reveal(value, owner)));
        return settings;
    }

    public static boolean hasReferences(Map<String, String> body) {
        return Entry.below(body, SECRET).values().stream().anyMatch(Vault::isReference);
    }

    /** The same only for the same settings of the same thing. */
    public static String digest(Object owner, Map<String, Secret> settings) {
        StringBuilder text = new StringBuilder(owner.toString());
        settings.forEach(
                (key, value) -> text.append('\0').append(key).append('\0').append(value.reveal()));
        return Vault.digest(text.toString());
    }

    public static Map<String, String> shown(Map<String, String> body) {
        Map<String, String> shown = Entry.below(body, PLAIN);
        Entry.below(body, SECRET).forEach((key, value) -> shown.put(key, Vault.shown(value)));
        return shown;
    }

    public static String keyOf(Token key) {
        return key.kind() == Token.Kind.WORD
                ? key.text().toLowerCase(Locale.ROOT).replace('_', '-')
                : key.text();
    }

    /** Whether a harmless key was given a login, a query, or a key in place of its keyword. */
    private static boolean hidesSecret(String key, String text) {
        return key.endsWith("credentials")
                ? !text.matches("(?i)chain|anonymous|managed-identity")
                : text.contains("?")
                        || (text.contains("@") && !key.endsWith("user") && !text.matches("(abfs|wasb)s?://[^:]*"));
    }

    private static String text(Value value) {
        Token token = value.at();
        return token.is("TRUE") || token.is("FALSE") ? token.text().toLowerCase(Locale.ROOT) : token.text();
    }
}
