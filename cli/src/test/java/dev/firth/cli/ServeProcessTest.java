package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.security.KeyStore;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** {@code firth serve} as a real process. {@code -Dkills=N} kills it more often. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ServeProcessTest {
    private static final Path JAVA = Path.of(System.getProperty("java.home"), "bin");
    private static final String PASSWORD = "a-password-for-tests";

    @TempDir
    Path folder;

    private HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private Process server;
    private volatile String base;
    private String token;

    @AfterEach
    void kill() throws InterruptedException {
        if (server != null) {
            server.destroyForcibly().waitFor();
        }
    }

    @Test
    void aKilledServerLosesNoCommitThatItAcknowledged() throws Exception {
        DeltaTable delta = DeltaTable.create(folder.resolve("lake/orders"), "id long");
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        AtomicInteger keys = new AtomicInteger();
        Random random = new Random(1);
        start("--lake", folder.resolve("lake"));
        assertThat(call("namespaces/default/tables", "{\"name\":\"t\",\"schema\":{\"type\":\"struct\",\"fields\":[]}}")
                        .statusCode())
                .isEqualTo(200);
        for (int round = 0; round < Integer.getInteger("kills", 3); round++) {
            int enough = acknowledged.size() + 2 + random.nextInt(8);
            Runnable commit = () -> {
                String key = "key" + keys.incrementAndGet();
                String body = "{\"requirements\":[],\"updates\":[{\"action\":\"set-properties\",\"updates\":{\"" + key
                        + "\":\"\"}}]}";
                if (call("namespaces/default/tables/t", body).statusCode() == 200) {
                    acknowledged.add(key);
                }
            };
            Runnable refresh = () -> {
                delta.append(Row.of("id", delta.latest().number()));
                call("namespaces/default/tables/orders", null);
            };
            List<Thread> clients = Stream.of(commit, commit, refresh)
                    .map(ServeProcessTest::untilTheServerIsGone)
                    .toList();
            while (acknowledged.size() < enough) {
                assertThat(clients).as("clients of a server that is up").allMatch(Thread::isAlive);
                Thread.sleep(1);
            }
            kill();
            for (Thread client : clients) {
                client.join();
            }

            start("--lake", folder.resolve("lake"));
            Map<String, Object> table = Invocation.object(
                    Invocation.parse(call("namespaces/default/tables/t", null).body())
                            .get("metadata"));
            String mirror = (String) Invocation.parse(
                            call("namespaces/default/tables/orders", null).body())
                    .get("metadata-location");
            assertThat(Invocation.object(table.get("properties")).keySet()).containsAll(acknowledged);
            assertThat(IcebergReader.open(mirror).rows())
                    .containsExactlyInAnyOrderElementsOf(delta.latest().rows());
        }
    }

    @Test
    void itServesTlsWithATokenThatOnlyItsOwnerCanReadAndStopsOnASignal() throws Exception {
        Path keys = folder.resolve("keys.p12");
        assertThat(new ProcessBuilder(Invocation.words(
                                JAVA.resolve("keytool"),
                                "-genkeypair",
                                "-keyalg",
                                "EC",
                                "-keystore",
                                keys,
                                "-storepass",
                                PASSWORD,
                                "-dname",
                                "CN=test",
                                "-ext",
                                "SAN=IP:127.0.0.1"))
                        .start()
                        .waitFor())
                .isZero();
        TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        trust.init(KeyStore.getInstance(keys.toFile(), PASSWORD.toCharArray()));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        http = HttpClient.newBuilder().sslContext(context).build();

        start("--tls", keys);

        assertThat(base).startsWith("https://127.0.0.1:");
        assertThat(call("namespaces", null).statusCode()).isEqualTo(200);
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(folder.resolve("home/token"))))
                .isEqualTo("rw-------");
        server.destroy();
        server.waitFor();
        assertThat(folder.resolve("stderr")).isEmptyFile();
        assertThat(folder.resolve("home/catalog.db-wal"))
                .as("a store that was closed")
                .doesNotExist();
    }

    @Test
    @Tag("engines")
    void itStopsInOrderEvenAsItAnnouncesItself() throws Exception {
        ProcessBuilder builder = Invocation.process("serve", "--port", 0, "--home", folder.resolve("home"), "--json");
        builder.command().replaceAll(word -> word.equals(Main.class.getName()) ? StoppedAtOnce.class.getName() : word);
        server = builder.redirectError(folder.resolve("stderr").toFile()).start();

        assertThat(server.waitFor()).isEqualTo(StoppedAtOnce.STATUS);
        assertThat(folder.resolve("stderr")).isEmptyFile();
        assertThat(folder.resolve("home/catalog.db")).exists();
        assertThat(folder.resolve("home/catalog.db-wal")).doesNotExist();
    }

    /** A command whose JVM starts to exit, as on a signal, during its first output. */
    static final class StoppedAtOnce {
        static final int STATUS = 143;

        public static void main(String[] arguments) {
            System.setProperty("slf4j.internal.verbosity", "ERROR");
            CompletableFuture<Void> exiting = new CompletableFuture<>();
            Runtime.getRuntime().addShutdownHook(new Thread(() -> exiting.complete(null)));
            StringWriter out = new StringWriter() {
                @Override
                public void flush() {
                    new Thread(() -> System.exit(STATUS)).start();
                    exiting.join();
                }
            };
            Firth.run(arguments, new Console(new PrintWriter(out), new PrintWriter(System.err), false), Map.of());
        }
    }

    private void start(Object... flags) throws IOException {
        ProcessBuilder builder =
                Invocation.process("serve", "--port", 0, "--home", folder.resolve("home"), "--json", List.of(flags));
        builder.environment().remove("FIRTH_TOKEN");
        builder.environment().put("FIRTH_TLS_PASSWORD", PASSWORD);
        server = builder.redirectError(folder.resolve("stderr").toFile()).start();
        Map<String, Object> started = Invocation.parse(server.inputReader(UTF_8).readLine());
        assertThat(started).doesNotContainKey("error");
        token = Files.readString(Path.of((String) started.get("token_file"))).strip();
        base = started.get("catalog_uri") + "/v1/firth/";
    }

    private HttpResponse<String> call(String path, String body) {
        HttpRequest.Builder request =
                HttpRequest.newBuilder(URI.create(base + path)).header("Authorization", "Bearer " + token);
        if (body != null) {
            request.POST(HttpRequest.BodyPublishers.ofString(body));
        }
        return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .join();
    }

    private static Thread untilTheServerIsGone(Runnable step) {
        Thread thread = new Thread(() -> {
            try {
                while (true) {
                    step.run();
                }
            } catch (CompletionException e) {
                // The connection broke.
            }
        });
        thread.start();
        return thread;
    }
}
