package dev.firth.storage;

import static dev.firth.storage.FaultProxy.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.servers.S3Server;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What shows only in a new JVM: the classes it loads, and chains that read the real environment. */
@Timeout(120)
class FreshProcessTest {
    @TempDir
    Path home;

    /** Writes and reads the location in the first argument, with the rest as settings. */
    static final class RoundTrip {
        public static void main(String[] arguments) {
            List<String> settings = List.of(arguments).subList(1, arguments.length);
            try (ObjectStore store = Storage.open(settings, null, System.getenv())) {
                Location location = Location.parse(arguments[0]);
                store.putIfAbsent(location, new byte[3]);
                System.out.println("read " + store.read(location).length + " bytes");
            } catch (FirthException e) {
                System.out.println(e.code());
                e.printStackTrace(System.out);
            }
        }
    }

    @Test
    void aLocalRunLoadsNoCloudCode() throws IOException {
        assertThat(run(
                        Map.of("AWS_ACCESS_KEY_ID", "half"),
                        "-verbose:class",
                        home.resolve("file").toString()))
                .contains("read 3 bytes", "dev.firth.storage.LocalStore")
                .doesNotContain("software.amazon", "com.azure", "com.google", "RemoteStore", "storage.Setting ");
    }

    @Test
    void theAwsChainIsUsedOnlyWhenDeclared() throws IOException {
        S3Server server = S3Server.shared();
        String object = server.newBucket().resolve("object").toString();
        String endpoint = "s3.endpoint=" + server.endpoint();
        try (FaultProxy container = new FaultProxy()) {
            container.always(reply(
                    200,
                    "{\"AccessKeyId\": \"%s\", \"SecretAccessKey\": \"%s\", \"Expiration\": \"2999-01-01T00:00:00Z\"}"
                            .formatted(S3Server.ACCESS_KEY, S3Server.SECRET_KEY)));
            Map<String, String> environment = Map.of("AWS_CONTAINER_CREDENTIALS_FULL_URI", container.endpoint());

            assertThat(run(environment, "-ea", object, endpoint)).contains("INVALID_CREDENTIALS");
            assertThat(container.requests()).isEmpty();
            assertThat(run(environment, "-ea", object, endpoint, "s3.credentials=chain"))
                    .contains("read 3 bytes");
        }
        assertThat(run(Map.of(), "-ea", object, endpoint, "s3.credentials=chain"))
                .contains("INVALID_CREDENTIALS", "no link of the AWS credential chain");
    }

    @Test
    void googlesDefaultIdentityIsUsedWhenDeclared() throws Exception {
        try (FakeGcs gcs = new FakeGcs()) {
            gcs.writeKey(home.resolve("application_default_credentials.json"), gcs.port());
            String host = "127.0.0.1:" + gcs.port();
            assertThat(run(
                            Map.of("CLOUDSDK_CONFIG", home.toString(), "GCE_METADATA_HOST", host),
                            "-ea",
                            gcs.newBucket().resolve("object").toString(),
                            "gcs.endpoint=http://" + host,
                            "gcs.credentials=chain"))
                    .contains("read 3 bytes");
        }
    }

    /** The child has an empty home, only the given variables, and metadata services switched off. */
    private String run(Map<String, String> environment, String option, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                option,
                "-XX:TieredStopAtLevel=1",
                "-Duser.home=" + home,
                "-cp",
                System.getProperty("java.class.path"),
                RoundTrip.class.getName()));
        command.addAll(List.of(arguments));
        ProcessBuilder child = new ProcessBuilder(command).redirectErrorStream(true);
        child.environment().clear();
        child.environment().putAll(Map.of("AWS_EC2_METADATA_DISABLED", "true", "NO_GCE_CHECK", "true"));
        child.environment().putAll(environment);
        try (InputStream output = child.start().getInputStream()) {
            return new String(output.readAllBytes(), UTF_8);
        }
    }
}
