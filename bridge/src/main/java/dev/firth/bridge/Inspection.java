package dev.firth.bridge;

import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A table at one version.
 *
 * @param format {@code delta} or {@code iceberg}
 * @param version Delta's version, or Iceberg's sequence number
 * @param protocol Delta's reader and writer versions, or Iceberg's format version, in words
 * @param size null if the table's files cannot be listed
 * @param mirror of a Delta table its mirror, and of a mirror itself; null if there is none
 * @param blockers what would stop a sync
 * @param warnings what would trouble a reader
 */
public record Inspection(
        String format,
        Location location,
        String tableId,
        long version,
        String protocol,
        List<String> features,
        List<Field> columns,
        List<String> partitionColumns,
        @Nullable Size size,
        @Nullable MirrorStatus mirror,
        List<Blocker> blockers,
        List<String> warnings) {
    /** A top-level column, with its type as its own format spells it. */
    public record Field(String name, String type) {}

    /**
     * The live files.
     *
     * @param rows without the deleted ones
     * @param filesToMend those that fail a check, of the footers read
     */
    public record Size(long files, long rows, long bytes, long deletedRows, long filesToMend) {}

    /**
     * A published mirror.
     *
     * @param lagCommits how many versions the Delta table is ahead; null if that cannot be told
     */
    public record MirrorStatus(
            Location metadataLocation,
            Location source,
            int formatVersion,
            long deltaVersion,
            @Nullable Long lagCommits,
            int snapshots,
            long mendedFiles) {}

    /** A refusal that a sync would meet. */
    public record Blocker(ErrorCode code, String message, String hint) {}

    public Inspection {
        features = List.copyOf(features);
        columns = List.copyOf(columns);
        partitionColumns = List.copyOf(partitionColumns);
        blockers = List.copyOf(blockers);
        warnings = List.copyOf(warnings);
    }

    /** Describes the Iceberg table at a root or in a metadata file, also where a Delta table shares the folder. */
    public static Inspection ofIceberg(ObjectStore store, Location address) {
        Inspection table = IcebergInspector.inspect(store, address);
        if (table == null && !TableRoot.isMetadataName(address.name())) {
            // The address of a Delta table stands for its mirror, where that is in the usual place.
            table = IcebergInspector.inspect(store, address.resolve("_iceberg"));
        }
        if (table == null) {
            throw BridgeErrors.notIceberg(address);
        }
        return table;
    }
}
