package dev.firth.catalog.jobs;

import dev.firth.catalog.access.Vault;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/**
 * A pipeline's parameters, as they are stored.
 *
 * @param secret each in the vault's form
 */
record Parameters(Map<String, String> plain, Map<String, String> secret) {
    static final Parameters NONE = new Parameters(Map.of(), Map.of());

    /**
     * A caller's, of which only references are secret until {@link #sealing} tells more. A value that is what was shown
     * of an old secret keeps that secret.
     */
    static Parameters given(Map<String, ?> values, Parameters old, JobDoor door) {
        Map<String, String> plain = new TreeMap<>();
        Map<String, String> secret = new TreeMap<>();
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        values.forEach((name, value) -> {
            String kept = inAnyCase(old.secret).get(name);
            if (!seen.add(name)) {
                throw new FirthException(
                        ErrorCode.USAGE,
                        "The parameter " + name + " is given twice, as case does not count",
                        "Keep one");
            } else if (kept != null && Vault.shown(kept).equals(value)) {
                secret.put(name, kept);
            } else if (value instanceof Map<?, ?> map
                    && map.size() == 1
                    && (map.containsKey("env") || map.containsKey("file"))) {
                secret.put(name, door.keep("The parameter " + name, map));
            } else if (value != null) {
                plain.put(name, value instanceof String text ? text : Json.write(value));
            }
        });
        return new Parameters(plain, secret);
    }

    static Parameters stored(JsonFields fields) {
        return new Parameters(fields.textsByName("plain"), fields.textsByName("secret"));
    }

    Map<String, ?> stored() {
        return Json.object("plain", plain, "secret", secret);
    }

    boolean isEmpty() {
        return plain.isEmpty() && secret.isEmpty();
    }

    Parameters sealing(Set<String> secrets, JobDoor door) {
        Map<String, String> open = new TreeMap<>();
        Map<String, String> sealed = new TreeMap<>(secret);
        plain.forEach((name, value) -> {
            if (secrets.contains(name)) {
                sealed.put(name, door.keep("The parameter " + name, value));
            } else {
                open.put(name, value);
            }
        });
        return new Parameters(open, sealed);
    }

    /** These, and of the others those that these lack. */
    Parameters over(Parameters others) {
        Map<String, String> open = inAnyCase(others.plain);
        Map<String, String> sealed = inAnyCase(others.secret);
        secret.keySet().forEach(open::remove);
        plain.keySet().forEach(sealed::remove);
        open.putAll(plain);
        sealed.putAll(secret);
        return new Parameters(open, sealed);
    }

    Map<String, String> shown() {
        Map<String, String> shown = new TreeMap<>(plain);
        secret.forEach((name, stored) -> shown.put(name, Vault.shown(stored)));
        return shown;
    }

    Map<String, String> revealed(JobDoor door) {
        Map<String, String> values = new TreeMap<>(plain);
        secret.forEach((name, stored) ->
                values.put(name, door.reveal(stored, "The parameter " + name).reveal()));
        return values;
    }

    /** As a pipeline takes their names. */
    private static Map<String, String> inAnyCase(Map<String, String> values) {
        Map<String, String> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(values);
        return copy;
    }
}
