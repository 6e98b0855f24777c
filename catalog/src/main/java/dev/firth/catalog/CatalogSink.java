package dev.firth.catalog;

import dev.firth.rows.Pin;
import dev.firth.rows.delta.DeltaSink;
import dev.firth.rows.delta.ViewedSink;
import dev.firth.rows.iceberg.IcebergSink;
import dev.firth.rows.iceberg.TablePointer;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/**
 * A catalog's table as a copy writes it.
 *
 * <p>A tree table is loaded from its Delta side. The commit is the same, and only that side can check the table's
 * constraints, feed its change data feed, and tell from its log that a cursor's rows were rolled back.
 *
 * @param tree the Delta side of a tree table
 * @param view brings a tree table's Iceberg view up to a Delta version, and gives its pin
 */
public record CatalogSink(TablePointer pointer, @Nullable Location tree, LongFunction<Pin> view) {
    public Sink open(WriteOptions options) {
        if (tree == null) {
            return IcebergSink.open(pointer, options);
        }
        pointer.load();
        return ViewedSink.of(DeltaSink.open(pointer.files(), tree, options), view);
    }
}
