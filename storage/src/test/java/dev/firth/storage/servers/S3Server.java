package dev.firth.storage.servers;

import dev.firth.storage.Location;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/** S3Proxy on loopback, which checks signatures and honours conditional puts. One serves all tests of a JVM. */
public final class S3Server {
    public static final String ACCESS_KEY = "firth-test-id";
    public static final String SECRET_KEY = "firth/test+secret";

    private static S3Server shared;

    private Path data;
    private final int port = ServerProcess.start("s3proxy", this::command);
    private final AtomicInteger buckets = new AtomicInteger();
    private final S3Client client = stockClient(endpoint(), ACCESS_KEY, SECRET_KEY);

    private S3Server() {}

    public static synchronized S3Server shared() {
        if (shared == null) {
            shared = new S3Server();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    public String endpoint() {
        return "http://127.0.0.1:" + port;
    }

    /** Creates an empty bucket and returns its {@code s3://} root. It also answers to {@code gs://}. */
    public Location newBucket() {
        String name = "bucket-" + buckets.incrementAndGet();
        client.createBucket(request -> request.bucket(name));
        return Location.parse("s3://" + name);
    }

    /** {@code KEY=VALUE} pairs for {@code s3://} locations. */
    public List<String> settings() {
        return List.of(
                "s3.endpoint=" + endpoint(), "s3.access-key-id=" + ACCESS_KEY, "s3.secret-access-key=" + SECRET_KEY);
    }

    /** {@code KEY=VALUE} pairs for {@code gs://} locations. */
    public List<String> gcsSettings() {
        return settings().stream().map(pair -> pair.replaceFirst("s3", "gcs")).toList();
    }

    /** A stock client, to look at the server without Firth's code. */
    public S3Client client() {
        return client;
    }

    /** Gives an object another time of change, which no request can. */
    public void setModified(Location object, Instant time) throws IOException {
        Files.setLastModifiedTime(data.resolve(object.toString().substring("s3://".length())), FileTime.from(time));
    }

    static S3Client stockClient(String endpoint, String id, String secret) {
        return S3Client.builder()
                .httpClient(UrlConnectionHttpClient.create())
                .endpointOverride(URI.create(endpoint))
                .forcePathStyle(true)
                .region(Region.US_EAST_1)
                .credentialsProvider(StaticCredentialsProvider.create(AwsBasicCredentials.create(id, secret)))
                .overrideConfiguration(c -> c.retryStrategy(retry -> retry.maxAttempts(10)))
                .build();
    }

    private ProcessBuilder command(int port, Path folder) throws IOException {
        data = Files.createDirectory(folder.resolve("data"));
        Path properties = Files.write(
                folder.resolve("s3proxy.conf"),
                List.of(
                        "s3proxy.endpoint=http://127.0.0.1:" + port,
                        "s3proxy.authorization=aws-v4",
                        "s3proxy.identity=" + ACCESS_KEY,
                        "s3proxy.credential=" + SECRET_KEY,
                        "jclouds.provider=filesystem",
                        "jclouds.identity=unused",
                        "jclouds.credential=unused",
                        "jclouds.filesystem.basedir=" + data));
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx512m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                ServerProcess.path("s3proxy").toString(),
                "--properties",
                properties.toString());
    }
}
