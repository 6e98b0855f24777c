package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.Json;
import dev.firth.storage.Location;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;

/** Random operations through a linked database and behind its back, after which both must show the same. */
record Convergence(TestServer server, Catalog remote, List<Namespace> namespaces, Random random) {
    private static final List<String> NAMES = List.of("t", "u", "v");

    /** {@code meddle} may break the way to the other catalog, which {@code mend} restores. */
    void run(int steps, Runnable meddle, Runnable mend) {
        RESTCatalog firth = server.client("warehouse", "d", "rest.client.max-retries", "1");
        int done = 0;
        for (int step = 1; step <= steps; step++) {
            meddle.run();
            boolean through = random.nextBoolean();
            done += operate(through ? firth : remote, through) ? 1 : 0;
            if (random.nextInt(5) == 0) {
                server.call("POST", "/api/statements", Json.write(Map.of("sql", "ALTER DATABASE d REFRESH")));
            }
            if (step % 20 == 0) {
                mend.run();
                server.sql("ALTER DATABASE d REFRESH");
                assertThat(contents(firth, true)).as("step " + step).isEqualTo(contents(remote, false));
            }
        }
        assertThat(done).as("operations that worked").isGreaterThan(steps / 5);
    }

    /** False if the catalog refused, as it often must. */
    private boolean operate(Catalog catalog, boolean flat) {
        TableIdentifier table = table(flat);
        TableIdentifier other = table(flat);
        try {
            switch (random.nextInt(12)) {
                case 0, 1 -> ((SupportsNamespaces) catalog).createNamespace(table.namespace());
                case 2 -> ((SupportsNamespaces) catalog).dropNamespace(table.namespace());
                case 3, 4, 5 -> catalog.createTable(table, LinkTestBase.SCHEMA);
                case 6 ->
                    catalog.buildTable(table, LinkTestBase.SCHEMA)
                            .createTransaction()
                            .commitTransaction();
                case 7 -> catalog.dropTable(table, false);
                case 8, 9 -> catalog.renameTable(table, other);
                default ->
                    catalog.loadTable(table)
                            .updateSchema()
                            .addColumn("c" + random.nextInt(1000), Types.LongType.get())
                            .commit();
            }
            return true;
        } catch (RuntimeException refused) {
            // A bug of the server's fails the test when the server closes.
            return false;
        }
    }

    private TableIdentifier table(boolean flat) {
        Namespace namespace = namespaces.get(random.nextInt(namespaces.size()));
        return TableIdentifier.of(
                flat ? Namespace.of(namespace.toString()) : namespace, NAMES.get(random.nextInt(NAMES.size())));
    }

    /** Each namespace, and each table with its metadata file. */
    private Map<String, String> contents(Catalog catalog, boolean flat) {
        Map<String, String> contents = new TreeMap<>();
        Deque<Namespace> open = new ArrayDeque<>(((SupportsNamespaces) catalog).listNamespaces());
        while (!open.isEmpty()) {
            Namespace namespace = open.remove();
            if (namespaces.stream().noneMatch(own -> own.toString().equals(namespace.toString()))) {
                continue;
            }
            contents.put(namespace.toString(), "");
            for (TableIdentifier table : catalog.listTables(namespace)) {
                contents.put(
                        table + "/",
                        Location.parse(((BaseTable) catalog.loadTable(table))
                                        .operations()
                                        .current()
                                        .metadataFileLocation())
                                .toString());
            }
            if (!flat && namespaces.stream().anyMatch(own -> own.length() > 1)) {
                open.addAll(((SupportsNamespaces) catalog).listNamespaces(namespace));
            }
        }
        return contents;
    }
}
