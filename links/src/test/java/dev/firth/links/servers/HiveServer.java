package dev.firth.links.servers;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Secret;
import dev.firth.storage.servers.ServerProcess;
import java.io.File;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * Apache Hive's metastore on Derby, in a JVM of its own, on loopback. One serves all tests of a JVM, and its users carry
 * the tag {@code engines}.
 */
public final class HiveServer implements CatalogServer {
    private static HiveServer shared;

    private final Path warehouse = StockClient.newWarehouse();
    private final int port;
    private Catalog client;

    private HiveServer() throws IOException {
        port = ServerProcess.start("hive", (free, folder) -> java("serve", "" + free, warehouse.toString()));
    }

    public static synchronized HiveServer shared() throws IOException {
        if (shared == null) {
            shared = new HiveServer();
        }
        return shared;
    }

    public int port() {
        return port;
    }

    @Override
    public Map<String, Secret> settings() {
        return Map.of("type", new Secret("hive"), "uri", new Secret(uri()), "timeout", new Secret("2m"));
    }

    @Override
    public synchronized Catalog client() {
        if (client == null) {
            client = StockClient.open(
                    "hive",
                    "org.apache.iceberg.hive.HiveCatalog",
                    Map.of("uri", uri(), "warehouse", warehouse.toString()));
        }
        return client;
    }

    @Override
    public Path warehouse() {
        return warehouse;
    }

    /** Adds a table that is not Iceberg's, as Spark would. */
    public void addTable(
            TableIdentifier name, Map<String, String> parameters, String location, Map<String, String> serde)
            throws IOException {
        List<String> arguments =
                new ArrayList<>(List.of("add", "" + port, name.namespace().level(0), name.name(), location));
        parameters.forEach((key, value) -> arguments.addAll(List.of("table", key, value)));
        serde.forEach((key, value) -> arguments.addAll(List.of("serde", key, value)));
        Process adding =
                java(arguments.toArray(String[]::new)).redirectErrorStream(true).start();
        String output = new String(adding.getInputStream().readAllBytes(), UTF_8);
        assertThat(adding.onExit().join().exitValue()).as(output).isZero();
    }

    private String uri() {
        return "thrift://127.0.0.1:" + port;
    }

    private static ProcessBuilder java(String... arguments) throws IOException {
        String jars = Files.readString(ServerProcess.install("hive").resolve("classpath"));
        URL own = HiveServer.class.getProtectionDomain().getCodeSource().getLocation();
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx512m",
                "-cp",
                jars.strip() + File.pathSeparator + Path.of(URI.create(own.toString())),
                "dev.firth.links.servers.HiveMain"));
        command.addAll(List.of(arguments));
        return new ProcessBuilder(command);
    }
}
