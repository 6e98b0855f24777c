package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.CatalogServer;
import dev.firth.links.servers.GlueServer;
import dev.firth.links.servers.HiveServer;
import dev.firth.links.servers.RestServer;
import dev.firth.storage.Secret;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Iceberg's own clients find the mirrors in the catalogs, and its reader reads their rows. */
class PublishTest {
    @TempDir
    Path folder;

    private void connect(Map<String, Secret> settings) throws IOException {
        StringBuilder yaml = new StringBuilder("other:\n");
        settings.forEach((key, value) ->
                yaml.append("  " + key + ": '" + value.reveal().replaceFirst("^rest$", "iceberg-rest") + "'\n"));
        Files.writeString(folder.resolve("connections.yaml"), yaml);
    }

    private Invocation sync(Object... arguments) {
        return Invocation.of("sync", List.of(arguments), "--home", folder, "--json");
    }

    private DeltaTable table(String path) {
        DeltaTable table = DeltaTable.builder(folder.resolve(path), "id long, note string")
                .columnMapping("name")
                .create();
        table.append(Row.of("id", 1L, "note", path), Row.of("id", 2L, "note", "b"));
        return table;
    }

    private static List<Row> rows(CatalogServer server, String... name) {
        Table table = server.client().loadTable(TableIdentifier.of(name));
        return IcebergReader.open(((org.apache.iceberg.HasTableOperations) table)
                        .operations()
                        .current()
                        .metadataFileLocation())
                .rows();
    }

    private void followsTheTable(CatalogServer server) throws IOException {
        connect(server.settings());
        DeltaTable table = table("orders");
        Invocation first = sync(table.root(), "--publish", "conn:other/sales.orders");
        assertThat(first.json()).as(first.out()).containsEntry("published_as", "conn:other/sales.orders");
        assertThat(rows(server, "sales", "orders"))
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());

        table.deleteByVector(row -> row.get("id").equals(1L));
        table.renameColumn("note", "remark");
        table.append(Row.of("id", 3L, "remark", "c"));
        for (List<String> more : List.of(List.<String>of(), List.of("--rebuild", "--format-version", "3"))) {
            Invocation next =
                    Invocation.of("sync", table.root(), more, "--publish", "conn:other/sales.orders", "--home", folder);
            assertThat(next.out()).as(next.err()).contains("Published as conn:other/sales.orders");
            assertThat(rows(server, "sales", "orders"))
                    .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        }

        Invocation taken = sync(table("returns").root(), "--publish", "conn:other/sales.orders");
        assertThat(taken.exitCode()).isEqualTo(2);
        assertThat(taken.error()).containsEntry("code", "ALREADY_EXISTS");
        assertThat(rows(server, "sales", "orders"))
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }

    @Test
    void inARestCatalog() throws IOException {
        try (RestServer server = new RestServer(folder)) {
            followsTheTable(server);
            DeltaTable deep = table("lake/EU/orders");
            assertThat(sync("--lake", folder.resolve("lake"), "--publish", "conn:other/a.b")
                            .out())
                    .contains("\"published_as\":\"conn:other/a.b.EU.orders\"");
            assertThat(rows(server, "a", "b", "EU", "orders"))
                    .containsExactlyInAnyOrderElementsOf(deep.latest().rows());
        }
    }

    @Test
    @Tag("engines")
    void inHive() throws IOException {
        followsTheTable(HiveServer.shared());
    }

    @Test
    @Tag("engines")
    void inGlueWhereALakesNamesAreFlatAndNeverMerged() throws IOException {
        followsTheTable(GlueServer.shared());
        DeltaTable first = table("lake/EU/orders");
        table("lake/eu-orders");

        Invocation run = sync("--lake", folder.resolve("lake"), "--publish", "conn:other/Lake");

        assertThat(run.json()).containsEntry("mirrored", 1L).containsEntry("failed", 1L);
        assertThat(rows(GlueServer.shared(), "lake", "eu_orders"))
                .containsExactlyInAnyOrderElementsOf(first.latest().rows());
    }

    @Test
    void aWatchPublishesWhatItMirroredDuringAnOutage() throws Exception {
        try (RestServer server = new RestServer(folder);
                CatalogProxy proxy = new CatalogProxy(server.uri())) {
            connect(server.settingsWith("uri", proxy.uri(), "max-attempts", "1"));
            DeltaTable table = table("orders");
            StringWriter out = new StringWriter();
            StringWriter err = new StringWriter();
            String[] words = Invocation.words(
                            "sync",
                            table.root(),
                            "--watch",
                            "--interval",
                            "10ms",
                            "--home",
                            folder,
                            "--publish",
                            "conn:other/s.t")
                    .toArray(String[]::new);
            Thread watch = new Thread(
                    () -> Firth.run(words, new Console(new PrintWriter(out), new PrintWriter(err), false), Map.of()));
            watch.start();
            try {
                await(out, "Published as");
                proxy.set(CatalogProxy.DOWN);
                long version = table.append(Row.of("id", 3L, "note", "c")).number();
                await(err, "but publishing it failed");
                proxy.set(CatalogProxy.NONE);
                await(out, "Delta version " + version);
            } finally {
                watch.interrupt();
                watch.join();
            }
            assertThat(rows(server, "s", "t"))
                    .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        }
    }

    @Test
    void badAddressesAndConnectionsAreRefusedBeforeAnythingIsWritten() throws IOException {
        Files.writeString(folder.resolve("connections.yaml"), """
                rest: {type: iceberg-rest, uri: 'http://127.0.0.1:1'}
                typo: {type: iceberg-rest, url: 'http://127.0.0.1:1'}
                hive: {type: hive, uri: 'thrift://127.0.0.1:1'}
                files: {type: storage, root: .}
                """);
        Path table = table("orders").root();
        for (String address :
                List.of("a.b", "conn:rest", "conn:rest/t", "conn:rest/a..b", "conn:rest/a.\"b", "conn:hive/a.b.c")) {
            assertThat(sync(table, "--publish", address).error()).as(address).containsEntry("code", "USAGE");
        }
        for (String name : List.of("typo", "files", "absent")) {
            assertThat(sync(table, "--publish", "conn:" + name + "/a.b").error())
                    .containsEntry("code", "INVALID_CONNECTION");
        }
        assertThat(Invocation.of(
                                "sync",
                                "--lake",
                                folder,
                                "--dry-run",
                                "--home",
                                folder,
                                "--publish",
                                "conn:rest/\"a.\"\"b\"")
                        .out())
                .contains("as conn:rest/\"a.\"\"b\".orders");
        assertThat(table.resolve("_iceberg")).doesNotExist();

        Invocation compare = Invocation.of("compare", table, "conn:rest/a.b", "--home", folder);
        assertThat(compare.exitCode()).isEqualTo(2);
        assertThat(compare.err()).contains("is a catalog, and holds no rows");
    }

    static void await(StringWriter output, String text) throws InterruptedException {
        Instant limit = Instant.now().plusSeconds(120);
        while (!output.toString().contains(text) && Instant.now().isBefore(limit)) {
            Thread.sleep(10);
        }
        assertThat(output.toString()).contains(text);
    }
}
