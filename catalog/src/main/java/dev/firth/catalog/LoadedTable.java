package dev.firth.catalog;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.function.Supplier;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/**
 * A table's current metadata file, which is read only if it is asked for.
 *
 * @param version a text that is the same only for the same content
 * @param stale why this is only the last state that was seen, where the table's own catalog does not answer
 */
public record LoadedTable(
        String location,
        String version,
        Supplier<byte[]> json,
        Reach reach,
        @Nullable String stale) {
    /** The key of the reason, among a namespace's properties or in a table's configuration. */
    public static final String STALE = "firth.stale";

    /** Reaches at least the table's files. */
    public ObjectStore files() {
        return reach.files();
    }

    public TableMetadata parse() {
        return TableRoot.parse(Location.parse(location), location, json.get());
    }

    LoadedTable markedStale(String reason) {
        return new LoadedTable(location, version, json, reach, reason);
    }
}
