package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Times the lists of the management API on a server that polls a large lake meanwhile. */
final class ApiBench {
    private static final String JVM_FLAGS = "-Xmx512m";
    private static final int PAUSE_MILLIS = 100;

    private final Path launcher;
    private final Path scratch;
    private final ApiEstate estate;
    private final int calls;
    private final ApiReport report;
    private final String token = UUID.randomUUID().toString();

    ApiBench(Path repository, List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(args, List.of("--tables", "--stored-runs", "--calls", "--work"));
        Path work = Options.work(given, defaultWork);
        launcher = repository.resolve("firth");
        scratch = work.resolve("firth-bench-output/api");
        estate = new ApiEstate(
                work.resolve("firth-bench-api"),
                Options.count(given, "--tables", 10_000),
                Options.count(given, "--stored-runs", 100_000));
        if (estate.tables() % 200 != 0 || estate.runs() % estate.tables() != 0) {
            throw new IllegalArgumentException("--tables must be a multiple of 200, and --stored-runs one of --tables");
        }
        calls = Options.count(given, "--calls", 40);
        report = new ApiReport(estate.tables(), estate.runs());
    }

    ApiReport measure() throws IOException, InterruptedException {
        System.err.println("Mirroring " + estate.tables() + " tables");
        estate.writeLake();
        String reader;
        try (ServerProcess server = start()) {
            reader = estate.define(server.client());
        }
        estate.addRuns();
        measure("administrator", token, estate.tables(), estate.runs());
        measure("reader", reader, estate.readable(), estate.runs() / 2);
        return report;
    }

    /** On a new process, so that each caller has a first call. */
    private void measure(String caller, String bearer, int tables, int runs) throws IOException, InterruptedException {
        System.err.println("Measuring as the " + caller);
        try (ServerProcess server = start()) {
            Timer timer = new Timer(caller, new RestClient(server.url(), "", bearer), server.client());
            Predicate<JsonNode> whole = page -> page.path("total").asInt() == tables
                    && page.at("/counts/fresh").asInt() == tables
                    && page.at("/items/0/last_run/display_status").asText().equals("reduced_fidelity");
            timer.time("Tables", "/api/tables", null, whole);
            timer.time("Tables, after a write", "/api/tables", ApiBench::write, whole);
            timer.time("Tables, by name", "/api/tables?q=schema_0.&health=fresh", null, total(100));
            timer.time("Runs", "/api/runs", null, total(runs));
            timer.time(
                    "Runs, by status",
                    "/api/runs?display_status=reduced_fidelity",
                    null,
                    page -> !page.path("items").isEmpty());
            timer.time("Runs, by job", "/api/runs?job=m0", null, total(10 * estate.runs() / estate.tables()));
        }
    }

    private ServerProcess start() throws IOException, InterruptedException {
        Instant started = Instant.now();
        ServerProcess server = ServerProcess.firth(launcher, estate.flags(), JVM_FLAGS, token, scratch);
        try {
            estate.awaitPolls(started);
            return server;
        } catch (IOException | InterruptedException e) {
            server.close();
            throw e;
        }
    }

    /** In turn to a table, to a schema and to a grant. */
    private static String write(int call) {
        return switch (call % 3) {
            case 0 -> "COMMENT ON TABLE " + ApiEstate.name(0) + " IS '" + call + "'";
            case 1 -> "COMMENT ON SCHEMA " + Lake.namespace(0) + " IS '" + call + "'";
            default ->
                (call % 2 == 0
                                ? "GRANT OPERATE ON TABLE %s TO USER reader"
                                : "REVOKE OPERATE ON TABLE %s FROM USER reader")
                        .formatted(ApiEstate.name(0));
        };
    }

    private static Predicate<JsonNode> total(int expected) {
        return page -> page.path("total").asInt() == expected;
    }

    private final class Timer {
        private final String caller;
        private final RestClient client;
        private final RestClient admin;

        Timer(String caller, RestClient client, RestClient admin) throws IOException {
            this.caller = caller;
            this.client = client;
            this.admin = admin;
            // As the dashboard does first. It also opens the connection.
            client.get("/api/session");
        }

        /** A time counts only if the answer is right. */
        void time(String title, String path, @Nullable IntFunction<String> before, Predicate<JsonNode> isRight)
                throws InterruptedException {
            ApiReport.Entry entry = new ApiReport.Entry(title, caller, path.startsWith("/api/tables"));
            report.attempt(entry, () -> {
                for (int call = 0; call < calls; call++) {
                    if (before != null) {
                        admin.sql(before.apply(call));
                    }
                    long start = System.nanoTime();
                    byte[] reply = client.get(path);
                    report.add(entry, (System.nanoTime() - start) / 1e6);
                    JsonNode page = RestClient.parse(reply);
                    if (!isRight.test(page)) {
                        throw new IOException(path + " gave a wrong page, of " + page.path("total") + " in all");
                    }
                    Thread.sleep(PAUSE_MILLIS);
                }
            });
        }
    }
}
