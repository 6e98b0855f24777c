package dev.firth.overlay;

import java.io.File;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.LocationProviders;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.io.FileIO;
import org.apache.iceberg.io.InputFile;
import org.apache.iceberg.io.LocationProvider;
import org.apache.iceberg.io.OutputFile;

/** A table that Iceberg's library writes: its metadata in memory, and its manifests in a folder. */
final class TestTable implements TableOperations, FileIO {
    private static final long serialVersionUID = 1L;

    private TableMetadata metadata;

    TestTable(Path root, Schema schema, PartitionSpec spec, int version) {
        metadata =
                TableMetadata.newTableMetadata(schema, spec, root.toString(), Map.of("format-version", "" + version));
    }

    Table table() {
        return new BaseTable(this, "test", report -> {});
    }

    @Override
    public TableMetadata current() {
        return metadata;
    }

    @Override
    public TableMetadata refresh() {
        return metadata;
    }

    /** Through JSON, so that the table is as a catalog would load it. */
    @Override
    public void commit(TableMetadata base, TableMetadata next) {
        metadata = TableMetadataParser.fromJson(TableMetadataParser.toJson(next));
    }

    @Override
    public FileIO io() {
        return this;
    }

    @Override
    public String metadataFileLocation(String name) {
        return metadata.location() + "/metadata/" + name;
    }

    @Override
    public LocationProvider locationProvider() {
        return LocationProviders.locationsFor(metadata.location(), Map.of());
    }

    @Override
    public InputFile newInputFile(String path) {
        return org.apache.iceberg.Files.localInput(new File(path));
    }

    @Override
    public OutputFile newOutputFile(String path) {
        return org.apache.iceberg.Files.localOutput(new File(path));
    }

    @Override
    public void deleteFile(String path) {
        new File(path).delete();
    }
}
