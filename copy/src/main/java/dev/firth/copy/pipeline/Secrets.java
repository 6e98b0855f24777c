package dev.firth.copy.pipeline;

import dev.firth.rows.Connections;
import dev.firth.storage.Secret;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Firth's secrets by name: the variable {@code FIRTH_SECRET_NAME}, or else an entry of a secrets file. */
public final class Secrets {
    /** The file's name in a home. */
    public static final String FILE = "secrets.yaml";

    /** The variable of the key that encrypts the store's secrets, which a secret named "key" must not get. */
    private static final String STORE_KEY = "FIRTH_SECRET_KEY";

    private Secrets() {}

    /** The file is read only once a secret is asked of it, and need not exist. */
    public static Function<String, @Nullable Secret> of(Path file, Map<String, String> environment) {
        return name -> {
            String variable = variable(name);
            String value = variable.equals(STORE_KEY) ? "" : environment.getOrDefault(variable, "");
            return value.isEmpty() ? Connections.secret(file, name, environment) : new Secret(value);
        };
    }

    static String wayToGive(String name) {
        String variable = variable(name);
        return (variable.equals(STORE_KEY) ? "" : "set " + variable + ", or ") + "add " + name + " to secrets.yaml";
    }

    private static String variable(String name) {
        return "FIRTH_SECRET_" + name.toUpperCase(Locale.ROOT).replaceAll("[^A-Z0-9]", "_");
    }
}
