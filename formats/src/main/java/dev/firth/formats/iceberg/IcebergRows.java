package dev.firth.formats.iceberg;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.StoreFileIO;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericDeleteFilter;
import org.apache.iceberg.data.IdentityPartitionConverters;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.util.PartitionUtil;
import org.jspecify.annotations.Nullable;

/**
 * Reads a table's current rows with Iceberg's library and by its rules alone. It is put together here because {@code
 * IcebergGenerics} ignores the name mapping, and so returns nulls for Delta's files.
 */
public final class IcebergRows {
    private IcebergRows() {}

    /** Passes each row as its values by column name, in no set order. */
    public static void forEach(ObjectStore store, Location metadata, Consumer<Map<String, @Nullable Object>> action) {
        Table table = new BaseTable(new StaticTableOperations(metadata.toString(), new StoreFileIO(store)), "table");
        try (CloseableIterable<FileScanTask> tasks = table.newScan().planFiles()) {
            for (FileScanTask task : tasks) {
                try (CloseableIterable<Record> records = read(table, task)) {
                    for (Record record : records) {
                        Map<String, @Nullable Object> row = new LinkedHashMap<>();
                        for (Types.NestedField column : table.schema().columns()) {
                            row.put(column.name(), record.getField(column.name()));
                        }
                        action.accept(row);
                    }
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static CloseableIterable<Record> read(Table table, FileScanTask task) {
        GenericDeleteFilter deletes = new GenericDeleteFilter(table.io(), task, table.schema(), table.schema());
        Schema schema = deletes.requiredSchema();
        Map<Integer, ?> constants = PartitionUtil.constantsMap(task, IdentityPartitionConverters::convertConstant);
        Parquet.ReadBuilder reader = Parquet.read(
                        table.io().newInputFile(task.file().location()))
                .project(schema)
                .createReaderFunc(fileSchema -> GenericParquetReaders.buildReader(schema, fileSchema, constants));
        String mapping = table.properties().get(TableProperties.DEFAULT_NAME_MAPPING);
        if (mapping != null) {
            reader.withNameMapping(NameMappingParser.fromJson(mapping));
        }
        return deletes.filter(reader.build());
    }
}
