package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/** {@code firth serve} on a thread of the test's JVM. */
final class ServerThread implements AutoCloseable {
    static final String TOKEN = "a-token-for-tests";

    private final HttpClient http =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
    private final Thread thread;
    private final Map<String, Object> announced;

    ServerThread(Map<String, String> variables, Object... flags) throws InterruptedException {
        Map<String, String> environment = new HashMap<>(variables);
        environment.put(Home.TOKEN_VARIABLE, TOKEN);
        StringWriter out = new StringWriter();
        String[] words = Invocation.words("serve", "--port=0", "--json", Invocation.words(flags))
                .toArray(String[]::new);
        thread = new Thread(() ->
                Firth.run(words, new Console(new PrintWriter(out), new PrintWriter(System.err), false), environment));
        thread.start();
        while (thread.isAlive() && !out.toString().endsWith("\n")) {
            thread.join(10);
        }
        announced = Invocation.parse(out.toString());
        assertThat(announced).containsKey("url");
    }

    /** What the command printed. */
    Map<String, Object> announced() {
        return announced;
    }

    /** The body of a reply that must be a success, as are the others'. */
    String get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    Map<String, Object> post(String path, Map<String, ?> body) throws IOException, InterruptedException {
        return Invocation.parse(send(request(path)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(body)))));
    }

    /** Runs a job, such as {@code mappings/nightly}, and returns the run once it has ended. */
    Map<String, Object> run(String job) throws IOException, InterruptedException {
        return await(post("/api/" + job + "/runs", Map.of()).get("id"));
    }

    /** The run of this id, once it has ended. */
    Map<String, Object> await(Object id) throws IOException, InterruptedException {
        Map<String, Object> run = Invocation.parse(get("/api/runs/" + id));
        for (Instant deadline = Instant.now().plusSeconds(600); run.get("ended_at") == null; thread.join(50)) {
            assertThat(Instant.now()).as("the end of %s", run).isBefore(deadline);
            run = Invocation.parse(get("/api/runs/" + id));
        }
        return run;
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(announced.get("url") + path))
                .header("Authorization", "Bearer " + TOKEN);
    }

    private String send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> reply = http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        assertThat(reply.statusCode()).as("%s: %s", reply.uri(), reply.body()).isBetween(200, 299);
        return reply.body();
    }

    @Override
    public void close() throws InterruptedException {
        thread.interrupt();
        thread.join();
    }
}
