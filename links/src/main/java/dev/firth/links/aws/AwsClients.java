package dev.firth.links.aws;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import java.net.URI;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.client.builder.AwsClientBuilder;
import software.amazon.awssdk.awscore.client.builder.AwsSyncClientBuilder;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.exception.AwsServiceException;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.glue.GlueClient;
import software.amazon.awssdk.services.glue.GlueClientBuilder;
import software.amazon.awssdk.services.glue.endpoints.GlueEndpointProvider;
import software.amazon.awssdk.services.sts.StsClient;
import software.amazon.awssdk.services.sts.StsClientBuilder;
import software.amazon.awssdk.services.sts.auth.StsAssumeRoleCredentialsProvider;
import software.amazon.awssdk.services.sts.endpoints.StsEndpointProvider;

/** Builds AWS clients from a catalog's settings alone: no profile or metadata service is read unless declared. */
final class AwsClients {
    private AwsClients() {}

    /** Makes its first request when it is first asked. */
    static AwsCredentialsProvider identity(RemoteSettings settings) {
        AwsCredentialsProvider declared = declared(settings);
        AwsCredentialsProvider source = settings.find("role-arn") == null ? declared : role(settings, declared);
        return () -> {
            AwsCredentials found;
            try {
                found = source.resolveCredentials();
            } catch (RuntimeException e) {
                boolean denied = e instanceof AwsServiceException reply
                        ? reply.statusCode() < 500 && !reply.isThrottlingException()
                        : source == declared;
                throw denied
                        ? settings.errors().denied("get AWS credentials", LinkErrors.describe(e))
                        : settings.errors().failed("get AWS credentials", LinkErrors.describe(e));
            }
            settings.guard(found.secretAccessKey());
            if (found instanceof AwsSessionCredentials session) {
                settings.guard(session.sessionToken());
            }
            return found;
        };
    }

    static GlueClient glue(RemoteSettings settings) {
        GlueClientBuilder builder = configure(GlueClient.builder(), settings, identity(settings), "endpoint");
        if (settings.find("endpoint") == null) {
            // The SDK would read AWS_ENDPOINT_URL itself.
            builder.endpointProvider(request -> GlueEndpointProvider.defaultProvider()
                    .resolveEndpoint(request.toBuilder().endpoint(null).build()));
        }
        return builder.build();
    }

    private static AwsCredentialsProvider declared(RemoteSettings settings) {
        String id = settings.find("access-key-id");
        if (id == null) {
            return DefaultCredentialsProvider.builder().build();
        }
        String secret = settings.require("secret-access-key");
        String token = settings.find("session-token");
        return StaticCredentialsProvider.create(
                token == null
                        ? AwsBasicCredentials.create(id, secret)
                        : AwsSessionCredentials.create(id, secret, token));
    }

    private static AwsCredentialsProvider role(RemoteSettings settings, AwsCredentialsProvider caller) {
        // As for S3, a Glue with an endpoint of its own never falls back to AWS's token service.
        String key = settings.find("sts-endpoint") == null ? "endpoint" : "sts-endpoint";
        StsClientBuilder builder = configure(StsClient.builder(), settings, caller, key);
        if (settings.find(key) == null) {
            builder.endpointProvider(request -> StsEndpointProvider.defaultProvider()
                    .resolveEndpoint(request.toBuilder().endpoint(null).build()));
        }
        return StsAssumeRoleCredentialsProvider.builder()
                .stsClient(builder.build())
                .refreshRequest(request -> request.roleArn(settings.require("role-arn"))
                        .roleSessionName("firth")
                        .externalId(settings.find("external-id")))
                .build();
    }

    private static <B extends AwsClientBuilder<B, ?> & AwsSyncClientBuilder<B, ?>> B configure(
            B builder, RemoteSettings settings, AwsCredentialsProvider identity, String endpointKey) {
        String endpoint = settings.find(endpointKey);
        if (endpoint != null) {
            builder.endpointOverride(URI.create(endpoint));
        }
        return builder.httpClient(UrlConnectionHttpClient.builder()
                        .connectionTimeout(settings.timeout().dividedBy(2).plusMillis(1))
                        .socketTimeout(settings.timeout())
                        .build())
                .credentialsProvider(identity)
                .region(Region.of(settings.require("region")))
                .defaultsMode(DefaultsMode.STANDARD)
                // A retry inside the SDK would hide that a write may have landed.
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .apiCallTimeout(settings.timeout())
                        .defaultProfileFile(ProfileFile.aggregator().build()));
    }
}
