package dev.firth.storage;

import java.net.URI;
import java.time.Clock;
import java.util.Locale;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.http.SdkHttpRequest;

/** Builds clients for the XML API of GCS, which is the S3 protocol with other headers and other signatures. */
final class GcsClients {
    private GcsClients() {}

    static Bucket connect(BucketSettings settings) {
        String endpoint = settings.find(Setting.GCS_ENDPOINT, "https://storage.googleapis.com");
        if (speaksS3(settings, endpoint)) {
            AwsCredentialsProvider keys = S3Clients.credentials(settings);
            return new S3Bucket(
                    settings,
                    "us-east-1",
                    null,
                    region -> S3Clients.client(S3Clients.http(settings), keys, endpoint, true, region));
        }
        UnaryOperator<SdkHttpRequest> signer = signer(settings);
        return new S3Bucket(
                settings,
                "auto",
                null,
                region -> S3Clients.client(
                        new GcsHttpClient(S3Clients.http(settings), signer),
                        AnonymousCredentialsProvider.create(),
                        endpoint,
                        true,
                        region));
    }

    /** An HMAC key at an endpoint that is not Google's is taken for an S3 server, unless the dialect is set. */
    static boolean speaksS3(BucketSettings settings, String endpoint) {
        boolean hmac = settings.credentials() instanceof Credentials.KeyPair;
        String host = String.valueOf(URI.create(endpoint).getHost()).toLowerCase(Locale.ROOT);
        boolean google = host.endsWith(".googleapis.com");
        boolean s3 = settings.find(Setting.GCS_DIALECT, hmac && !google ? "s3" : "google")
                .equals("s3");
        if (s3 && (google || !hmac)) {
            throw SettingsErrors.badValue(
                    Setting.GCS_DIALECT,
                    "for " + settings.root(),
                    "can be s3 only with an HMAC key and an endpoint that is not Google's",
                    "Leave it out");
        }
        return s3;
    }

    private static UnaryOperator<SdkHttpRequest> signer(BucketSettings settings) {
        if (settings.credentials() instanceof Credentials.KeyPair keys) {
            settings.redactor().guard(keys.secret());
            return new GcsHmacSigner(keys, Clock.systemUTC());
        }
        if (settings.credentials() instanceof Credentials.Anonymous) {
            return UnaryOperator.identity();
        }
        Supplier<Secret> tokens =
                settings.credentials() instanceof Credentials.BearerToken fixed ? fixed::token : GcsTokens.of(settings);
        return request -> request.toBuilder()
                .putHeader("Authorization", "Bearer " + settings.redactor().guard(tokens.get()))
                .build();
    }
}
