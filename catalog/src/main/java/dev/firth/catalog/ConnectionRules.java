package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.sql.Options;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.formats.Json;
import dev.firth.links.Remote;
import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.jdbc.Databases;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A connection, whose options are the settings of {@code connections.yaml}. */
record ConnectionRules(Vault vault) implements Rules {
    private static final String TYPE = "TYPE";
    private static final Pattern ENDPOINT =
            Pattern.compile("host|port|url|.*uri|region|account|root|proxy|driver.*|class|properties\\..*|.*endpoint");
    private static final Pattern LOCAL_FILE = Pattern.compile("root|driver(\\.\\d+)?|private-key-file");

    static boolean isCatalog(String type) {
        return List.of("iceberg-rest", "glue", "hive").contains(type);
    }

    Connection open(Entry entry) {
        Map<String, Secret> settings =
                StoredSettings.reveal(entry.body(), vault, "The connection " + Name.of(entry.name()));
        settings.remove("type");
        return new Connection(entry.name(), entry.required(StoredSettings.PLAIN + "type"), settings);
    }

    @Override
    public @Nullable List<String> keys() {
        return null;
    }

    @Override
    public Entry assign(Entries entries, Entry entry, Options options) {
        Map<String, String> given = new TreeMap<>();
        StoredSettings.putAll(
                given,
                "",
                options.all().stream()
                        .filter(option -> !option.key().is(COMMENT))
                        .toList(),
                vault);
        boolean isNew = entry.optional(StoredSettings.PLAIN + "type") == null;
        Token at = options.all().stream().findFirst().map(Options.Option::key).orElse(null);
        if (isNew || options.has(TYPE)) {
            String[] types = Connections.TYPES.stream()
                    .map(type -> type.toUpperCase(Locale.ROOT))
                    .toArray(String[]::new);
            given.put(StoredSettings.PLAIN + "type", options.choice(TYPE, types).toLowerCase(Locale.ROOT));
        }
        Set<String> keys = StoredSettings.shown(given).keySet();
        Map<String, String> body = new TreeMap<>(entry.body());
        keys.forEach(
                key -> Stream.of(StoredSettings.PLAIN, StoredSettings.SECRET).forEach(kind -> body.remove(kind + key)));
        Set<String> leftSecrets = Entry.below(body, StoredSettings.SECRET).keySet();
        if (at != null
                && !leftSecrets.isEmpty()
                && keys.stream().anyMatch(ENDPOINT.asMatchPredicate().or("type"::equals))) {
            throw at.error(
                    ErrorCode.USAGE,
                    "a secret is bound to its endpoint, which this would change",
                    "Set " + String.join(", ", leftSecrets) + " again in the same statement");
        }
        Entry.below(given, StoredSettings.PLAIN).forEach((key, path) -> {
            if (at != null && LOCAL_FILE.matcher(key).matches() && !path.startsWith("/") && !Location.hasScheme(path)) {
                throw at.error(ErrorCode.USAGE, "the path in " + key + " is not absolute", "Start it with a slash");
            }
        });
        body.putAll(given);
        return checked(entry.withBody(body));
    }

    /** References may be another process's, so values are checked only where there are none. */
    private Entry checked(Entry entry) {
        String type = entry.required(StoredSettings.PLAIN + "type");
        String origin = "the connection " + entry.name();
        boolean isCatalog = isCatalog(type);
        if (!isCatalog && !type.equals("storage")) {
            Map<String, Secret> keys = new TreeMap<>();
            StoredSettings.shown(entry.body()).forEach((key, shown) -> keys.put(key, new Secret(shown)));
            keys.remove("type");
            Databases.requireKnownSettings(new Connection(entry.name(), type, keys));
        } else if (!StoredSettings.hasReferences(entry.body()) && isCatalog) {
            Remote.check(StoredSettings.reveal(entry.body(), vault, origin), origin);
        } else if (!StoredSettings.hasReferences(entry.body())) {
            Connections.openStore(open(entry)).close();
        }
        return entry;
    }

    /** Not those that tell where the secrets go. */
    @Override
    public Map<String, String> removable(Entry entry) {
        Map<String, String> removable = new TreeMap<>();
        for (String kind : List.of(StoredSettings.PLAIN, StoredSettings.SECRET)) {
            for (String key : Entry.below(entry.body(), kind).keySet()) {
                if (!key.equals("type") && !ENDPOINT.matcher(key).matches()) {
                    removable.put(
                            key.contains(".")
                                    ? key
                                    : key.toUpperCase(Locale.ROOT).replace('-', '_'),
                            kind + key);
                }
            }
        }
        return removable;
    }

    @Override
    public List<String> columns() {
        return List.of("type");
    }

    @Override
    public Map<String, @Nullable Object> describe(Entries entries, Entry entry) {
        Map<String, @Nullable Object> described = Json.object("type", null);
        StoredSettings.shown(entry.body()).forEach((key, value) -> described.put(key.replace('-', '_'), value));
        return described;
    }
}
