package dev.firth.catalog;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;

/**
 * A table's current metadata file, which is read only if it is asked for.
 *
 * @param version a text that is the same only for the same content
 * @param files reaches at least the table's files
 */
public record LoadedTable(String location, String version, Supplier<byte[]> json, ObjectStore files) {
    public TableMetadata parse() {
        return TableRoot.parse(Location.parse(location), location, json.get());
    }
}
