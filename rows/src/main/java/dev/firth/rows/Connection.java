package dev.firth.rows;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Secret;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A named way to reach a database, a catalog or a folder. Any value may be a password, so all are held as secrets.
 *
 * @param type one of {@link Connections#TYPES}
 * @param settings by key, in which nested keys are joined by dots, as in {@code properties.sslmode}
 */
public record Connection(String name, String type, Map<String, Secret> settings) {
    public Connection {
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    public @Nullable String optional(String key) {
        Secret value = settings.get(key);
        return value == null ? null : value.reveal();
    }

    public String required(String key) {
        String value = optional(key);
        if (value == null) {
            throw invalid("lacks the setting " + key, "Add it in connections.yaml");
        }
        return value;
    }

    /** The settings below a key, by the rest of their names. */
    public Map<String, Secret> group(String key) {
        Map<String, Secret> group = new TreeMap<>();
        settings.forEach((name, value) -> {
            if (name.startsWith(key + ".")) {
                group.put(name.substring(key.length() + 1), value);
            }
        });
        return group;
    }

    /** Refuses a setting that is neither one of these keys nor below one. */
    public void requireOnly(List<String> keys) {
        for (String key : settings.keySet()) {
            if (!keys.contains(key.split("\\.", 2)[0])) {
                throw invalid("has the unknown setting " + key, "Type " + type + " takes " + String.join(", ", keys));
            }
        }
    }

    public FirthException invalid(String problem, String hint) {
        return new FirthException(ErrorCode.INVALID_CONNECTION, "The connection " + name + " " + problem, hint);
    }
}
