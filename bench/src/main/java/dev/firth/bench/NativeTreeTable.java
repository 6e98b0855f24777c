package dev.firth.bench;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.Protocol;
import dev.firth.formats.delta.SchemaNode;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.TreeVersion;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Pruner;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.expressions.Expression;

/** A Delta table in native mode, where every commit writes a tree, through the transactions that Firth's own loads use. */
record NativeTreeTable(Path root) implements ListedTable {
    private static final ObjectStore STORE = Storage.local();
    private static final TreeSettings SETTINGS = new TreeSettings(TreeSettings.Mode.NATIVE, Dialect.DELTA_RFC, false);

    @Override
    public List<Path> folders() {
        return List.of(root.resolve("_delta_log"), root.resolve("metadata"));
    }

    @Override
    public void create() {
        List<SchemaNode> columns = OrderFile.COLUMNS.stream()
                .map(column -> SchemaNode.of(column.get(0), column.get(1), true, List.of()))
                .toList();
        TableDefinition definition = SETTINGS.define(TableDefinition.empty(System.currentTimeMillis())
                        .withColumns(columns, List.of(OrderFile.PARTITION)))
                .mapped(name -> name);
        Protocol protocol = SETTINGS.raise(table(), WriterFeature.lowest(null, null, definition));
        new Transaction(STORE, table(), null, protocol, definition).commit("CREATE TABLE", Map.of(), Map.of());
    }

    @Override
    public void append(List<OrderFile> files) {
        Transaction transaction = begin();
        files.forEach(file -> transaction.add(describe(file)));
        transaction.commit("WRITE", Map.of(), Map.of());
    }

    @Override
    public void delete(List<OrderFile> files) {
        Transaction transaction = begin();
        files.forEach(file -> transaction.remove(describe(file)));
        transaction.commit("DELETE", Map.of(), Map.of());
    }

    @Override
    public List<String> plan(Expression filter) {
        TreeVersion version = Objects.requireNonNull(head().tree());
        if (!version.pendingPaths().isEmpty()) {
            throw new IllegalStateException("A table in native mode has files in its log");
        }
        return version.tree().plan(new Pruner(OrderFile.SCHEMA, version.tree().schema(), filter, true), false).stream()
                .map(entry -> entry.file().location().toString())
                .toList();
    }

    @Override
    public boolean isManifest(String name) {
        return name.endsWith(".parquet");
    }

    private Location table() {
        return Location.of(root);
    }

    private TableHead head() {
        return Objects.requireNonNull(TableHead.latest(STORE, table()));
    }

    private Transaction begin() {
        TableHead head = head();
        WriterFeature.requireWritable(head);
        return new Transaction(STORE, table(), head, head.protocol(), head.definition());
    }

    private FileEntry describe(OrderFile file) {
        FileStats stats = new FileStats(OrderFile.ROWS);
        for (int i = 0; i < OrderFile.COLUMNS.size(); i++) {
            String name = OrderFile.COLUMNS.get(i).get(0);
            if (!name.equals(OrderFile.PARTITION)) {
                stats.add(
                        List.of(name),
                        0,
                        false,
                        file.bounds().get(i).get(0),
                        file.bounds().get(i).get(1));
            }
        }
        Location table = table();
        return FileEntry.of(
                table,
                table.resolve(file.path()),
                Map.of(OrderFile.PARTITION, file.day().toString()),
                file.size(),
                0,
                stats.toJson());
    }
}
