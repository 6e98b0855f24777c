package dev.firth.storage;

import java.net.URI;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AnonymousCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentials;
import software.amazon.awssdk.auth.credentials.AwsCredentialsProvider;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.DefaultCredentialsProvider;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.defaultsmode.DefaultsMode;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.http.SdkHttpClient;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.profiles.ProfileFile;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;
import software.amazon.awssdk.services.s3.endpoints.S3EndpointProvider;

/** Builds S3 clients from Firth's settings alone: no profile or metadata service is read unless it was declared. */
final class S3Clients {
    private S3Clients() {}

    static Bucket connect(BucketSettings settings, Clock clock) {
        String endpoint = settings.find(Setting.S3_ENDPOINT);
        AwsCredentialsProvider declared = credentials(settings);
        boolean hasRole = settings.find(Setting.S3_ROLE_ARN) != null;
        if (hasRole && settings.credentials() instanceof Credentials.Anonymous) {
            throw SettingsErrors.badCredential(
                    Setting.S3_CREDENTIALS,
                    settings.credentialsOrigin(),
                    "is anonymous, so the role of s3.role-arn cannot be assumed",
                    "Give keys or s3.credentials=chain, or leave the role out");
        }
        Sts sts = new Sts(settings, declared);
        AwsCredentialsProvider credentials = hasRole ? sts.role(clock) : declared;
        return new S3Bucket(
                settings,
                region(settings),
                new Lender(settings, sts, clock),
                region -> client(http(settings), credentials, endpoint, pathStyle(settings), region));
    }

    static String region(BucketSettings settings) {
        return settings.find(Setting.S3_REGION, "us-east-1");
    }

    static boolean pathStyle(BucketSettings settings) {
        boolean hasEndpoint = settings.find(Setting.S3_ENDPOINT) != null;
        return Boolean.parseBoolean(settings.find(Setting.S3_PATH_STYLE, String.valueOf(hasEndpoint)));
    }

    static SdkHttpClient http(BucketSettings settings) {
        return UrlConnectionHttpClient.builder()
                .connectionTimeout(settings.timeout())
                .socketTimeout(settings.timeout())
                .build();
    }

    static S3Client client(
            SdkHttpClient http,
            AwsCredentialsProvider credentials,
            @Nullable String endpoint,
            boolean pathStyle,
            String region) {
        S3ClientBuilder builder = S3Client.builder()
                .httpClient(http)
                .credentialsProvider(credentials)
                .region(Region.of(region))
                .forcePathStyle(pathStyle)
                .defaultsMode(DefaultsMode.STANDARD)
                // GCS and many look-alikes reject checksum trailers and chunked signing.
                .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
                .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
                .serviceConfiguration(service -> service.chunkedEncodingEnabled(false))
                // A retry that RemoteStore does not see would hide that a put may have landed.
                .overrideConfiguration(client -> client.retryStrategy(AwsRetryStrategy.doNotRetry())
                        .defaultProfileFile(ProfileFile.aggregator().build()));
        if (endpoint != null) {
            builder.endpointOverride(URI.create(endpoint));
        } else {
            // The SDK would read AWS_ENDPOINT_URL itself, and send a connection's requests there.
            S3EndpointProvider aws = S3EndpointProvider.defaultProvider();
            builder.endpointProvider(request ->
                    aws.resolveEndpoint(request.toBuilder().endpoint(null).build()));
        }
        return builder.build();
    }

    static AwsCredentialsProvider credentials(BucketSettings settings) {
        Redactor redactor = settings.redactor();
        if (settings.credentials() instanceof Credentials.KeyPair keys) {
            String secret = redactor.guard(keys.secret());
            Secret token = keys.sessionToken();
            return StaticCredentialsProvider.create(
                    token == null
                            ? AwsBasicCredentials.create(keys.id(), secret)
                            : AwsSessionCredentials.create(keys.id(), secret, redactor.guard(token)));
        }
        if (settings.credentials() instanceof Credentials.Ambient) {
            AwsCredentialsProvider chain = DefaultCredentialsProvider.builder().build();
            AtomicBoolean hasWorked = new AtomicBoolean();
            return () -> resolve(chain, hasWorked, redactor);
        }
        return AnonymousCredentialsProvider.create();
    }

    private static AwsCredentials resolve(AwsCredentialsProvider chain, AtomicBoolean hasWorked, Redactor redactor) {
        AwsCredentials found;
        try {
            found = chain.resolveCredentials();
        } catch (RuntimeException e) {
            throw hasWorked.get()
                    ? new Fault(Fault.Kind.BUSY, "the AWS credentials could not be renewed", e)
                    : new Fault(Fault.Kind.NO_IDENTITY, "no link of the AWS credential chain has any", e);
        }
        hasWorked.set(true);
        redactor.guard(new Secret(found.secretAccessKey()));
        if (found instanceof AwsSessionCredentials session) {
            redactor.guard(new Secret(session.sessionToken()));
        }
        return found;
    }
}
