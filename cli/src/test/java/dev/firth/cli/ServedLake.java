package dev.firth.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.storage.servers.MinioServer;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A copy of the corpus behind a {@code firth serve} process that mends. */
final class ServedLake implements AutoCloseable {
    static final String TOKEN = "a-token-for-the-engine-tests";

    private final Process server;
    private final String uri;

    /** Gets the lake and the warehouse below {@code root}. Mirrors go to their tables unless {@code to} is given. */
    ServedLake(Corpus corpus, Path home, Location root, Location to, String... flags) throws IOException {
        Location lake = root.resolve("lake");
        List<String> settings =
                root.isLocal() ? List.of() : MinioServer.shared().settings();
        try (ObjectStore store = Storage.open(settings, null, Map.of())) {
            corpus.copyTo(store, lake);
        }
        List<String> common = Invocation.words(
                "--home",
                Files.createDirectories(home),
                "--json",
                "--mend",
                List.of(flags),
                settings.stream().map(pair -> "--storage=" + pair).toList());
        corpus.flags()
                .forEach((table, own) -> Invocation.of(
                                "sync",
                                lake.resolve(table),
                                to == null ? List.of() : List.of("--to", to.resolve(table)),
                                common,
                                own)
                        .metadataLocation());
        ProcessBuilder builder = Invocation.process(
                "serve",
                "--port=0",
                "--lake=" + lake,
                "--warehouse=" + root.resolve("warehouse"),
                to == null ? List.of() : List.of("--to", to),
                common);
        builder.environment().put("FIRTH_TOKEN", TOKEN);
        server = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
        Map<String, Object> started = Invocation.parse(server.inputReader(UTF_8).readLine());
        assertThat(started).doesNotContainKey("error");
        uri = (String) started.get("catalog_uri");
    }

    String uri() {
        return uri;
    }

    /** Loads a table as a client that asks for credentials. */
    Map<String, Object> load(String namespace, String table) {
        return ask(HttpRequest.newBuilder(table(namespace, table)));
    }

    /** Plans a whole table as such a client. */
    Map<String, Object> plan(String namespace, String table) {
        return ask(HttpRequest.newBuilder(table(namespace, table + "/plan"))
                .POST(HttpRequest.BodyPublishers.ofString("{}")));
    }

    private URI table(String namespace, String rest) {
        return URI.create(uri + "/v1/firth/namespaces/" + namespace + "/tables/" + rest);
    }

    private static Map<String, Object> ask(HttpRequest.Builder request) {
        HttpResponse<String> reply = HttpClient.newHttpClient()
                .sendAsync(
                        request.header("Authorization", "Bearer " + TOKEN)
                                .header("X-Iceberg-Access-Delegation", "vended-credentials")
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .join();
        assertThat(reply.statusCode()).as(reply.body()).isEqualTo(200);
        assertThat(reply.body()).doesNotContain(MinioServer.SECRET_KEY);
        return Invocation.parse(reply.body());
    }

    @Override
    public void close() {
        server.destroyForcibly().onExit().join();
    }
}
