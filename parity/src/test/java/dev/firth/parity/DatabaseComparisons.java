package dev.firth.parity;

import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.nio.file.Path;
import java.time.Instant;

/** Whole comparisons of a table on disk with one in a database. */
final class DatabaseComparisons {
    static final Instant TIME = Instant.parse("2024-01-01T00:00:00.000700Z");

    private DatabaseComparisons() {}

    static DeltaTable orders(Path root) {
        return orders(root, WriteOptions.Timestamps.INT96);
    }

    static DeltaTable orders(Path root, WriteOptions.Timestamps stored) {
        DeltaTable table = DeltaTable.create(root, "id long, note string, price decimal(9,2), at timestamp");
        table.options().timestamps(stored);
        table.append(
                Row.of("id", 1, "note", "é", "price", "1.50", "at", TIME),
                Row.of("id", 2, "note", "", "price", "0.00"),
                Row.of("id", 3));
        return table;
    }

    /** By the key {@code id}. */
    static CompareReport compare(Path left, Database database, String right, CompareOptions options) {
        try (ObjectStore store = Storage.local();
                Tables tables = new Tables(store, name -> database.connection())) {
            return Comparison.run(tables, Side.of(left.toString()), Side.of("conn:db/" + right), options.key("id"));
        }
    }
}
