package dev.firth.storage;

import com.google.api.client.http.HttpResponseException;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import dev.firth.storage.Fault.Kind;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Supplier;

/** OAuth tokens for GCS, from a service account's key or the declared default identity, renewed before they expire. */
final class GcsTokens implements Supplier<Secret> {
    private static final String SCOPE = "https://www.googleapis.com/auth/devstorage.read_write";

    private final GoogleCredentials credentials;

    private GcsTokens(GoogleCredentials credentials) {
        this.credentials = credentials.createScoped(SCOPE).createWithCustomRetryStrategy(false);
    }

    static Supplier<Secret> of(BucketSettings settings) {
        if (settings.credentials() instanceof Credentials.ServiceAccount account) {
            return new GcsTokens(readKey(account, settings.credentialsOrigin()));
        }
        try {
            return new GcsTokens(GoogleCredentials.getApplicationDefault());
        } catch (IOException | RuntimeException e) {
            throw StorageErrors.noIdentity(settings.root(), "no usable application default credentials", null);
        }
    }

    @Override
    public Secret get() {
        try {
            credentials.refreshIfExpired();
            return new Secret(
                    Objects.requireNonNull(credentials.getAccessToken()).getTokenValue());
        } catch (IOException e) {
            boolean refused = e.getCause() instanceof HttpResponseException reply
                    && List.of(400, 401, 403, 404).contains(reply.getStatusCode());
            throw new Fault(
                    refused ? Kind.NO_IDENTITY : Kind.BUSY,
                    refused ? "Google's token service refused the key" : "Google's token service did not answer",
                    e);
        }
    }

    // No cause is kept, because a JSON parser quotes the text that it stumbles on.
    private static GoogleCredentials readKey(Credentials.ServiceAccount account, String origin) {
        byte[] key;
        try {
            key = Files.readAllBytes(Path.of(account.file().reveal()));
        } catch (IOException | InvalidPathException e) {
            throw SettingsErrors.badCredential(
                    Setting.GCS_SERVICE_ACCOUNT_FILE,
                    origin,
                    "names no file that can be read",
                    "Give the path of a service account's JSON key");
        }
        try {
            return ServiceAccountCredentials.fromStream(new ByteArrayInputStream(key));
        } catch (IOException | RuntimeException e) {
            throw SettingsErrors.badCredential(
                    Setting.GCS_SERVICE_ACCOUNT_FILE,
                    origin,
                    "is not a service account's JSON key",
                    "For a user's login or workload identity federation, set gcs.credentials=chain");
        }
    }
}
