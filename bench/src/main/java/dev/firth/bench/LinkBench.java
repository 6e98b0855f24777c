package dev.firth.bench;

import com.fasterxml.jackson.databind.JsonNode;
import dev.firth.bench.LinkReport.Cost;
import dev.firth.bench.LinkReport.Step;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;

/** Measures how {@code firth serve} discovers, and then polls, a slow catalog with many tables. */
final class LinkBench {
    private static final String JVM_FLAGS = "-Xmx512m -XX:+ExitOnOutOfMemoryError";
    private static final String NAMESPACES = "/iceberg/v1/d/namespaces";

    private final Path repository;
    private final int size;
    private final int delayMillis;
    private final int sampleSize;
    private final Path work;
    private final LinkReport report;

    LinkBench(Path repository, List<String> args, Path defaultWork) {
        Map<String, String> given = Options.values(args, List.of("--tables", "--delay", "--sample", "--work"));
        this.repository = repository;
        size = Options.count(given, "--tables", 10_000);
        delayMillis = Options.count(given, "--delay", 20);
        sampleSize = Options.count(given, "--sample", 200);
        work = Options.work(given, defaultWork);
        report = new LinkReport(size, delayMillis);
    }

    LinkReport measure() throws IOException, InterruptedException {
        Path scratch = work.resolve("firth-bench-output");
        String classPath = Contestants.build(repository.resolve("bench/reference"), scratch.resolve("reference-build"));
        RemoteTables tables = RemoteTables.in(work, size);
        try (ServerProcess firth = ServerProcess.firth(
                        repository.resolve("firth"),
                        List.of(),
                        JVM_FLAGS,
                        UUID.randomUUID().toString(),
                        scratch.resolve("link"));
                ServerProcess reference = ServerProcess.reference(
                        classPath,
                        firth,
                        scratch.resolve("link-reference"),
                        tables.index().toString(),
                        Integer.toString(delayMillis))) {
            RestClient ours = firth.client();
            RestClient remote = reference.client();
            ours.sql("CREATE CATALOG INTEGRATION i CATALOG_SOURCE = ICEBERG_REST TABLE_FORMAT = ICEBERG ENABLED = TRUE"
                    + " REST_CONFIG = (CATALOG_URI = '" + remote.url() + "')"
                    + " REST_AUTHENTICATION = (TYPE = BEARER BEARER_TOKEN = 'unchecked');"
                    + " CREATE EXTERNAL VOLUME v STORAGE_LOCATIONS = ((NAME = 'main' STORAGE_PROVIDER = 'LOCAL'"
                    + " STORAGE_BASE_URL = '"
                    + tables.root().toString().replace("\\", "\\\\").replace("'", "''") + "'))");
            // With this interval, no discovery of the server's own adds to the counts.
            String create = "CREATE DATABASE d LINKED_CATALOG = (CATALOG = i SYNC_INTERVAL_SECONDS = 86400)"
                    + " EXTERNAL_VOLUME = v";
            attempt(Step.DISCOVERY, () -> statement(create, ours, remote, tables));
            if (!report.failed(Step.DISCOVERY)) {
                attempt(Step.POLL, () -> statement("ALTER DATABASE d REFRESH", ours, remote, tables));
            }
            attempt(Step.PEER, () -> peer(remote, tables));
        }
        return report;
    }

    private interface Measurement {
        Cost take() throws IOException, InterruptedException;
    }

    private void attempt(Step step, Measurement measurement) throws InterruptedException {
        System.err.println("Measuring " + step.title);
        report.attempt(step, () -> report.add(step, measurement.take()));
    }

    /** A time counts only if Firth then has every table. */
    private Cost statement(String sql, RestClient firth, RestClient remote, RemoteTables tables)
            throws IOException, InterruptedException {
        Cost cost = cost(remote, () -> firth.sql(sql));
        String text =
                firth.sql("SELECT SYSTEM$CATALOG_LINK_STATUS('d')").at("/0/0").asText();
        JsonNode status = RestClient.parse(text.getBytes(StandardCharsets.UTF_8));
        if (!status.path("executionState").asText().equals("RUNNING")
                || status.path("stale").asBoolean()
                || !status.path("failureDetails").isEmpty()) {
            throw new IOException("The link is not in order: " + text);
        }
        // Before any load, since a load would find a table that the discovery missed.
        List<TableIdentifier> listed = new ArrayList<>();
        for (JsonNode levels : RestClient.parse(firth.get(NAMESPACES)).path("namespaces")) {
            String namespace = levels.path(0).asText();
            RestClient.parse(firth.get(NAMESPACES + "/" + namespace + "/tables"))
                    .path("identifiers")
                    .forEach(table -> listed.add(
                            TableIdentifier.of(namespace, table.path("name").asText())));
        }
        checkNames(listed);
        for (int table : tables.sample(sampleSize)) {
            byte[] reply = firth.get(NAMESPACES + "/" + Lake.namespace(table) + "/tables/" + Lake.name(table));
            checkLocation(
                    tables,
                    table,
                    RestClient.parse(reply).path("metadata-location").asText());
        }
        return cost;
    }

    private Cost peer(RestClient remote, RemoteTables tables) throws IOException, InterruptedException {
        try (RESTCatalog catalog = new RESTCatalog()) {
            catalog.initialize("peer", Map.of("uri", remote.url()));
            // A first load starts classes, and that time must not be scaled.
            catalog.loadTable(name(0));
            List<TableIdentifier> listed = new ArrayList<>();
            Cost listing = cost(remote, () -> {
                for (Namespace namespace : catalog.listNamespaces()) {
                    listed.addAll(catalog.listTables(namespace));
                }
            });
            checkNames(listed);
            int[] sample = tables.sample(sampleSize);
            Cost loads = cost(remote, () -> {
                for (int table : sample) {
                    HasTableOperations loaded = (HasTableOperations) catalog.loadTable(name(table));
                    checkLocation(tables, table, loaded.operations().current().metadataFileLocation());
                }
            });
            return listing.plus(loads, size / (double) sample.length);
        }
    }

    private static Cost cost(RestClient remote, Results.Trial timed) throws IOException, InterruptedException {
        // Asking clears the calls so far.
        remote.get("/calls");
        long start = System.nanoTime();
        timed.run();
        double seconds = (System.nanoTime() - start) / 1e9;
        return Cost.of(
                seconds,
                new String(remote.get("/calls"), StandardCharsets.UTF_8).lines().toList());
    }

    private void checkNames(List<TableIdentifier> listed) throws IOException {
        if (listed.size() != size
                || !IntStream.range(0, size).mapToObj(LinkBench::name).allMatch(new HashSet<>(listed)::contains)) {
            throw new IOException("The " + listed.size() + " tables listed are not the " + size + " remote ones");
        }
    }

    private static void checkLocation(RemoteTables tables, int table, String location) throws IOException {
        if (!location.equals(tables.metadata(table).toString())) {
            throw new IOException(name(table) + " was loaded from " + location + ", not " + tables.metadata(table));
        }
    }

    private static TableIdentifier name(int table) {
        return TableIdentifier.of(Lake.namespace(table), Lake.name(table));
    }
}
