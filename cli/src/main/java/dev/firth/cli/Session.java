package dev.firth.cli;

import dev.firth.rows.cluster.Transport;
import dev.firth.storage.Secret;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a command is given besides its flags.
 *
 * @param json whether results and errors go to stdout as JSON
 * @param cluster null in a single process
 */
record Session(
        Console console,
        Map<String, String> environment,
        boolean json,
        @Nullable Transport cluster) {

    /** A variable's value, unless it is empty. */
    @Nullable
    Secret secret(String variable) {
        String value = environment.getOrDefault(variable, "");
        return value.isEmpty() ? null : new Secret(value);
    }
}
