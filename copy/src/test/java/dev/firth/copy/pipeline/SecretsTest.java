package dev.firth.copy.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SecretsTest {
    @Test
    void theKeyOfTheStoreIsNoPipelinesSecret(@TempDir Path home) throws IOException {
        Path file = Files.writeString(home.resolve(Secrets.FILE), "key: mine\napi-key: older\n");
        var secrets = Secrets.of(file, Map.of("FIRTH_SECRET_KEY", "the store's", "FIRTH_SECRET_API_KEY", "newer"));

        assertThat(secrets.apply("key").reveal()).isEqualTo("mine");
        assertThat(secrets.apply("api-key").reveal()).isEqualTo("newer");
        assertThat(Secrets.wayToGive("key")).isEqualTo("add key to secrets.yaml");
    }

    @Test
    void aSecretStaysHiddenOnceADatabaseHasFoldedIt() {
        Masks masks = new Masks();
        masks.add("TopSecret");

        assertThat(masks.hide("TopSecret topsecret TOPSECRET")).isEqualTo("**** **** ****");
    }
}
