package dev.firth.storage;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The settings that hold for one bucket or container. Not a record, whose text would show the environment. */
final class BucketSettings {
    private final Location root;
    private final List<SettingsLayer> layers;
    private final Credentials credentials;
    private final String credentialsOrigin;
    private final Map<String, String> environment;
    private final Redactor redactor = new Redactor();

    BucketSettings(
            Location root,
            List<SettingsLayer> layers,
            Credentials credentials,
            String credentialsOrigin,
            Map<String, String> environment) {
        this.root = root;
        this.layers = List.copyOf(layers);
        this.credentials = credentials;
        this.credentialsOrigin = credentialsOrigin;
        this.environment = environment;
    }

    Location root() {
        return root;
    }

    Credentials credentials() {
        return credentials;
    }

    String credentialsOrigin() {
        return credentialsOrigin;
    }

    Redactor redactor() {
        return redactor;
    }

    @Nullable
    String find(Setting setting) {
        for (SettingsLayer layer : layers) {
            if (layer.has(setting)) {
                return layer.find(setting);
            }
        }
        return null;
    }

    String find(Setting setting, String otherwise) {
        return Objects.requireNonNullElse(find(setting), otherwise);
    }

    /** An environment variable, or null if it is unset or blank. */
    @Nullable
    String variable(String name) {
        String value = environment.getOrDefault(name, "").strip();
        return value.isEmpty() ? null : value;
    }

    Retry retry() {
        return new Retry(number(Setting.MAX_ATTEMPTS, 8), number(Setting.RETRY_DELAY_MS, 100));
    }

    /** How long a connection may stay silent. */
    Duration timeout() {
        return Duration.ofMillis(number(Setting.TIMEOUT_MS, 30_000));
    }

    /** How long sending a body and hearing back may take: the timeout, and a second for each 128 KiB. */
    Duration timeout(long bodyBytes) {
        return timeout().plusSeconds(bodyBytes >> 17);
    }

    int partSize() {
        return number(Setting.PART_SIZE_MB, 16) << 20;
    }

    private int number(Setting setting, int otherwise) {
        String value = find(setting);
        return value == null ? otherwise : Integer.parseInt(value);
    }
}
