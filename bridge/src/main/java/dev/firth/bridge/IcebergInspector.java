package dev.firth.bridge;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.LogListing;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Describes an Iceberg table from its metadata file alone, and if it is a mirror, how far behind it is. */
final class IcebergInspector {
    private IcebergInspector() {}

    /** Takes a table's root or a metadata file, and returns null if it is neither. */
    static @Nullable Inspection inspect(ObjectStore store, Location address) {
        TableRoot.Newest newest = TableRoot.isMetadataName(address.name())
                ? new TableRoot.Newest(address, true)
                : TableRoot.newest(store, address);
        if (newest == null || store.stat(newest.file()) == null) {
            return null;
        }
        Location file = newest.file();
        byte[] json = store.read(file);
        TableMetadata table = TableRoot.parseEvenTree(file, json);
        List<Inspection.Field> columns = new ArrayList<>();
        for (Types.NestedField field : table.schema().columns()) {
            columns.add(new Inspection.Field(field.name(), field.type().toString()));
        }
        List<String> partitionColumns = new ArrayList<>();
        for (PartitionField field : table.spec().fields()) {
            String column = table.schema().findColumnName(field.sourceId());
            partitionColumns.add(field.transform().isIdentity() ? column : field.transform() + "(" + column + ")");
        }
        List<String> warnings = new ArrayList<>();
        return new Inspection(
                "iceberg",
                address,
                String.valueOf(table.uuid()),
                table.lastSequenceNumber(),
                "format version " + table.formatVersion()
                        + (TreeMirror.base(table.formatVersion(), table.properties()) == null
                                ? ""
                                : " (experimental tree, " + TreeMirror.DIALECT + ")"),
                List.of(),
                columns,
                partitionColumns,
                size(table.currentSnapshot()),
                table.properties().containsKey(Published.TRANSLATOR_VERSION)
                        ? mirror(store, file, Published.parse(file, json), warnings)
                        : null,
                List.of(),
                warnings);
    }

    private static Inspection.MirrorStatus mirror(
            ObjectStore store, Location file, Published mirror, List<String> warnings) {
        Location folder = file.parent();
        if (folder.name().equals(MirrorFiles.METADATA)
                && !folder.parent().real().equals(mirror.metadata().location().real())) {
            warnings.add(Inspector.MOVED);
            return Inspector.status(file, mirror, null);
        }
        DeltaLog log = new DeltaLog(store, mirror.table().table());
        try {
            LogListing listing = log.listFrom(mirror.table().version());
            Identity.requireSameLog(log, listing, mirror, mirror.metadata().location());
            return Inspector.status(
                    file, mirror, listing.latest() - mirror.table().version());
        } catch (FirthException e) {
            warnings.add("The mirror's lag is unknown: " + e.getMessage());
            return Inspector.status(file, mirror, null);
        }
    }

    /** Null where the summary does not tell, as with equality deletes. */
    private static Inspection.@Nullable Size size(@Nullable Snapshot snapshot) {
        if (snapshot == null) {
            return new Inspection.Size(0, 0, 0, 0, 0);
        }
        Map<String, String> summary = snapshot.summary() == null ? Map.of() : snapshot.summary();
        try {
            long deleted = Long.parseLong(summary.getOrDefault(Summary.DELETED_ROWS, "0"));
            return !summary.getOrDefault("total-equality-deletes", "0").equals("0")
                    ? null
                    : new Inspection.Size(
                            Long.parseLong(summary.getOrDefault(Summary.DATA_FILES, "")),
                            Long.parseLong(summary.getOrDefault(Summary.ROWS, "")) - deleted,
                            Long.parseLong(summary.getOrDefault(Summary.SIZE, "")),
                            deleted,
                            0);
        } catch (NumberFormatException e) {
            return null;
        }
    }
}
