package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;

/** A catalog in a JVM of its own, on a free loopback port, with an empty store. */
final class ServerProcess implements AutoCloseable {
    private static final Duration START_LIMIT = Duration.ofMinutes(10);

    private final Process process;
    private final Thread stopAtExit;
    private final Path folder;
    private final String url;
    private final RestClient client;

    /** The command prints a line of JSON with its {@code url} once it listens. */
    private ServerProcess(List<String> command, Map<String, String> environment, Path folder, String namespaces)
            throws IOException {
        this.folder = folder;
        Folders.delete(folder);
        process = Run.builder(command, environment, folder).start();
        stopAtExit = new Thread(process::destroyForcibly);
        Runtime.getRuntime().addShutdownHook(stopAtExit);
        String line = process.inputReader(StandardCharsets.UTF_8).readLine();
        if (line == null || !line.contains("\"url\"")) {
            close();
            throw new IOException("The server did not start: " + line + "; its output is in " + folder);
        }
        url = RestClient.parse(line.getBytes(StandardCharsets.UTF_8))
                .path("url")
                .asText();
        client = new RestClient(url, namespaces, environment.get("FIRTH_TOKEN"));
    }

    /** A server of native tables, which may lie in the warehouse already. */
    static ServerProcess firth(Path launcher, Path warehouse, String token, Path folder) throws IOException {
        return firth(launcher, List.of("--warehouse", warehouse.toString()), "-Xmx512m", token, folder);
    }

    static ServerProcess firth(Path launcher, List<String> flags, String jvmFlags, String token, Path folder)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(
                launcher.toString(),
                "serve",
                "--port",
                "0",
                "--home",
                folder.resolve("home").toString(),
                "--json"));
        command.addAll(flags);
        return new ServerProcess(
                command, Map.of("FIRTH_OPTS", jvmFlags, "FIRTH_TOKEN", token), folder, "/iceberg/v1/firth/namespaces");
    }

    /** Returns once Firth has synced every table. */
    static ServerProcess firth(Path launcher, Lake lake, int intervalSeconds, String jvmFlags, Path folder)
            throws IOException, InterruptedException {
        List<String> flags = List.of("--lake", lake.root().toString(), "--interval", intervalSeconds + "s");
        ServerProcess server =
                firth(launcher, flags, jvmFlags, UUID.randomUUID().toString(), folder);
        try {
            Instant limit = Instant.now().plus(START_LIMIT);
            while (server.checkedSince(Instant.EPOCH) < lake.size()) {
                if (Instant.now().isAfter(limit)) {
                    throw new IOException("Not every table was synced in " + START_LIMIT.toMinutes() + " minutes");
                }
                Thread.sleep(1000);
            }
            return server;
        } catch (IOException | InterruptedException e) {
            server.close();
            throw e;
        }
    }

    /** Starts the reference server with the compiler, collector and heap that the launcher gave Firth. */
    static ServerProcess reference(String classPath, ServerProcess firth, Path folder, String... arguments)
            throws IOException {
        List<String> command = new ArrayList<>(List.of(Run.JAVA));
        command.addAll(firth.jvmFlags());
        command.addAll(List.of("-cp", classPath, "dev.firth.bench.reference.ReferenceServer", folder.toString()));
        command.addAll(List.of(arguments));
        return new ServerProcess(command, Map.of(), folder, "/v1/namespaces");
    }

    String url() {
        return url;
    }

    RestClient client() {
        return client;
    }

    /** How many tables Firth has found in order since a time. Throws if one is failing. */
    int checkedSince(Instant time) throws IOException {
        int count = 0;
        for (String token = ""; token != null; ) {
            JsonNode page = RestClient.parse(client.get("/api/tables?limit=1000&page_token=" + token));
            for (JsonNode table : page.path("items")) {
                if (table.path("health").asText().equals("failing")) {
                    throw new IOException("A table is failing: " + table);
                } else if (table.hasNonNull("checked_at")
                        && Instant.parse(table.path("checked_at").asText()).isAfter(time)) {
                    count++;
                }
            }
            token = page.path("next_page_token").textValue();
        }
        return count;
    }

    /** Read from Linux, since the JDK gives no arguments for a long command line. */
    List<String> jvmFlags() throws IOException {
        String line = Files.readString(Path.of("/proc", Long.toString(process.pid()), "cmdline"));
        return Arrays.stream(line.split("\0", -1))
                .filter(word -> word.startsWith("-X"))
                .toList();
    }

    double cpuSeconds() throws IOException {
        return process.info()
                        .totalCpuDuration()
                        .orElseThrow(() -> new IOException("The server has no processor time; see " + folder))
                        .toNanos()
                / 1e9;
    }

    double residentMegabytes() {
        return Run.kilobytes(process, "VmRSS") / 1024d;
    }

    /** Forces a full collection. */
    double liveMegabytes() throws IOException, InterruptedException {
        String jcmd = Path.of(Run.JAVA).resolveSibling("jcmd").toString();
        String histogram = Run.of(
                        List.of(jcmd, Long.toString(process.pid()), "GC.class_histogram"),
                        Map.of(),
                        folder.resolve("jcmd"))
                .output()
                .strip();
        return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1)) / (double) (1 << 20);
    }

    @Override
    public void close() {
        process.destroy();
        process.onExit().completeOnTimeout(process, 30, TimeUnit.SECONDS).join();
        process.destroyForcibly().onExit().join();
        Runtime.getRuntime().removeShutdownHook(stopAtExit);
    }
}
