package dev.firth.storage.servers;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.firth.storage.Location;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * MinIO on loopback, which has a token service and enforces session policies. One serves all tests of a JVM. It is
 * installed on first use, so its users carry the tag {@code engines}.
 */
public final class MinioServer {
    public static final String ACCESS_KEY = "firth-minio-id";
    public static final String SECRET_KEY = "firth-minio-secret";

    private static MinioServer shared;

    private final String endpoint;
    private final S3Client client;
    private final AtomicInteger buckets = new AtomicInteger();

    private MinioServer(Path program) throws IOException {
        endpoint = "http://127.0.0.1:" + ServerProcess.start("minio", (port, folder) -> command(program, port, folder));
        client = S3Server.stockClient(endpoint, ACCESS_KEY, SECRET_KEY);
        // The port opens before the storage is ready, and the token service comes later still.
        Instant limit = Instant.now().plusSeconds(300);
        while (!isReady()) {
            if (Instant.now().isAfter(limit)) {
                throw new IOException("MinIO did not become ready");
            }
            LockSupport.parkNanos(50_000_000);
        }
    }

    /** Skips the calling test where MinIO cannot be installed. */
    public static synchronized MinioServer shared() throws IOException {
        if (shared == null) {
            Path program = ServerProcess.install("minio").resolve("bin/minio");
            assumeTrue(Files.exists(program), "MinIO is not installed, which takes micromamba");
            shared = new MinioServer(program);
        }
        return shared;
    }

    public String endpoint() {
        return endpoint;
    }

    /** Creates an empty bucket and returns its root. */
    public Location newBucket() {
        String name = "bucket-" + buckets.incrementAndGet();
        client.createBucket(request -> request.bucket(name));
        return Location.parse("s3://" + name);
    }

    /** {@code KEY=VALUE} pairs with the administrator's keys. */
    public List<String> settings() {
        return List.of(
                "s3.endpoint=" + endpoint, "s3.access-key-id=" + ACCESS_KEY, "s3.secret-access-key=" + SECRET_KEY);
    }

    private boolean isReady() throws IOException {
        HttpURLConnection health = (HttpURLConnection)
                URI.create(endpoint + "/minio/health/cluster").toURL().openConnection();
        try {
            return health.getResponseCode() == 200;
        } finally {
            health.disconnect();
        }
    }

    private static ProcessBuilder command(Path program, int port, Path folder) {
        ProcessBuilder minio = new ProcessBuilder(
                program.toString(),
                "server",
                "--quiet",
                "--address",
                "127.0.0.1:" + port,
                "--certs-dir",
                "certs",
                "data");
        minio.environment().clear();
        minio.environment()
                .putAll(Map.of(
                        "HOME", folder.toString(),
                        "MINIO_ROOT_USER", ACCESS_KEY,
                        "MINIO_ROOT_PASSWORD", SECRET_KEY,
                        "MINIO_UPDATE", "off",
                        "MINIO_BROWSER", "off",
                        "MINIO_CALLHOME_ENABLE", "off",
                        // Lets the folder lie on the root drive, and spares memory.
                        "MINIO_CI_CD", "on"));
        return minio;
    }
}
