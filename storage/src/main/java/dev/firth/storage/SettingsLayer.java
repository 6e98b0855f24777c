package dev.firth.storage;

import dev.firth.storage.Location.Scheme;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The settings from one place: the command line, a part of the file, or the environment. Read-only once built. */
final class SettingsLayer {
    private final String origin;
    private final Map<Setting, String> values = new EnumMap<>(Setting.class);

    /** The origin completes "in ..." in a message. */
    SettingsLayer(String origin) {
        this.origin = origin;
    }

    /** Reads one provider's variables only, so that a stray one of another cannot stop a run. */
    static SettingsLayer ofEnvironment(Map<String, String> environment, Scheme scheme) {
        SettingsLayer layer = new SettingsLayer("the environment");
        for (Setting setting : Setting.values()) {
            for (String variable : setting.variables()) {
                String value = environment.getOrDefault(variable, "").strip();
                if (setting.appliesTo(scheme) && !value.isEmpty() && !layer.has(setting)) {
                    layer.put(setting, value, "the variable " + variable);
                }
            }
        }
        // Shells often hold several of these for one account, so they rank instead of clashing.
        if (layer.has(Setting.ADLS_CONNECTION_STRING) || layer.has(Setting.ADLS_ACCOUNT_KEY)) {
            layer.values.remove(Setting.ADLS_SAS_TOKEN);
        }
        if (layer.has(Setting.ADLS_CONNECTION_STRING)) {
            layer.values.remove(Setting.ADLS_ACCOUNT_KEY);
        }
        return layer;
    }

    /** Finds the setting that {@code KEY=VALUE} names. */
    static Setting keyOf(String pair, String where) {
        int equals = pair.indexOf('=');
        if (equals < 0) {
            throw SettingsErrors.notAPair(where);
        }
        String name = pair.substring(0, equals).strip();
        Setting setting = Setting.named(name);
        if (setting == null) {
            throw SettingsErrors.unknownKey(name, where);
        }
        return setting;
    }

    static String valueOf(String pair) {
        return pair.substring(pair.indexOf('=') + 1).strip();
    }

    void put(Setting setting, String value, String where) {
        if (has(setting)) {
            throw SettingsErrors.repeatedKey(setting, where);
        }
        values.put(setting, setting.check(value, where));
    }

    SettingsLayer without(Set<Setting> settings) {
        SettingsLayer rest = new SettingsLayer(origin);
        rest.values.putAll(values);
        rest.values.keySet().removeAll(settings);
        return rest;
    }

    boolean has(Setting setting) {
        return values.containsKey(setting);
    }

    @Nullable
    String find(Setting setting) {
        return values.get(setting);
    }

    String require(Setting setting) {
        return Objects.requireNonNull(values.get(setting));
    }

    String origin() {
        return origin;
    }
}
