package dev.firth.storage;

import dev.firth.storage.Fault.Kind;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsErrorDetails;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.endpoints.StsEndpointProvider;
import software.amazon.awssdk.services.sts.model.AssumeRoleResponse;

/** A bucket's token service. Its client is made at the first request. */
final class Sts implements AutoCloseable {
    /** The longest that every role allows, also to a caller that is itself a role. */
    private static final int LIFE_SECONDS = 3600;

    private static final Duration MARGIN = Duration.ofMinutes(1);

    private final BucketSettings settings;
    private final AwsCredentialsProvider caller;
    private @Nullable StsClient client;

    record Session(String id, Secret secret, Secret token, Instant expires) {}

    Sts(BucketSettings settings, AwsCredentialsProvider caller) {
        this.settings = settings;
        this.caller = caller;
    }

    /** Null for AWS's regional one, which a store with an endpoint of its own never falls back to. */
    static @Nullable String endpoint(BucketSettings settings) {
        String own = settings.find(Setting.S3_STS_ENDPOINT);
        return own == null ? settings.find(Setting.S3_ENDPOINT) : own;
    }

    /** The role's whole rights, for Firth's own requests. */
    AwsCredentialsProvider role(Clock clock) {
        Renewed renewed = new Renewed();
        return () -> {
            Session session = renewed.getOrKeep(clock, this::assumeForFirth, MARGIN);
            return AwsSessionCredentials.create(session.id, session.secret.reveal(), session.token.reveal());
        };
    }

    /** One attempt, which fails with a {@link Fault}. */
    Session assume(@Nullable String policy) {
        String externalId = settings.find(Setting.S3_EXTERNAL_ID);
        try {
            AssumeRoleResponse reply = client().assumeRole(request -> request.roleArn(
                            settings.find(Setting.S3_ROLE_ARN))
                    .roleSessionName(policy == null ? "firth" : "firth-lease")
                    .externalId(externalId == null ? null : settings.redactor().guard(new Secret(externalId)))
                    .durationSeconds(LIFE_SECONDS)
                    .policy(policy));
            var keys = reply.credentials();
            if (keys == null
                    || keys.expiration() == null
                    || Stream.of(keys.accessKeyId(), keys.secretAccessKey(), keys.sessionToken())
                            .anyMatch(text -> text == null || text.isEmpty())
                    || keys.secretAccessKey().equals(caller.resolveCredentials().secretAccessKey())) {
                throw new Fault(Kind.REJECTED, "the reply holds no temporary credentials");
            }
            return new Session(
                    keys.accessKeyId(),
                    new Secret(keys.secretAccessKey()),
                    new Secret(keys.sessionToken()),
                    keys.expiration());
        } catch (AwsServiceException e) {
            AwsErrorDetails details = e.awsErrorDetails();
            throw Fault.ofReply(
                    e.statusCode(),
                    details == null ? null : details.errorCode(),
                    details == null ? null : details.errorMessage(),
                    e.isThrottlingException() ? Kind.BUSY : null,
                    e);
        } catch (RuntimeException e) {
            throw Fault.ofTransport(e);
        }
    }

    @Override
    public synchronized void close() {
        if (client != null) {
            client.close();
        }
    }

    static StsClient client(
            SdkHttpClient http, AwsCredentialsProvider caller, @Nullable String endpoint, String region) {
        StsClientBuilder builder = StsClient.builder()
                .httpClient(http)
                .credentialsProvider(caller)
                .region(Region.of(region))
                .defaultsMode(DefaultsMode.STANDARD)
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()));
        if (endpoint != null) {
            builder.endpointOverride(URI.create(endpoint));
        } else {
            // The SDK would read AWS_ENDPOINT_URL itself.
            StsEndpointProvider aws = StsEndpointProvider.defaultProvider();
            builder.endpointProvider(request ->
                    aws.resolveEndpoint(request.toBuilder().endpoint(null).build()));
        }
        return builder.build();
    }

    private synchronized StsClient client() {
        if (client == null) {
            client = client(S3Clients.http(settings), caller, endpoint(settings), S3Clients.region(settings));
        }
        return client;
    }

    /** The request to S3 was not sent, so no fault here may pass for one of its own, such as a missing object. */
    private Session assumeForFirth() {
        try {
            Session session = assume(null);
            settings.redactor().guard(session.secret);
            settings.redactor().guard(session.token);
            return session;
        } catch (Fault fault) {
            throw new Fault(
                    fault.passing() ? Kind.BUSY : Kind.NO_IDENTITY,
                    "the role of s3.role-arn could not be assumed: " + fault.getMessage(),
                    fault.getCause());
        }
    }
}
