package dev.firth.server;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.BaseDeleteLoader;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.io.OutputFile;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.TypeUtil;

/** Changes a table as an engine does, with Iceberg's library alone. A row is its values in the order of the columns. */
record Client(Table table) {
    static List<Object> row(Object... values) {
        return Arrays.asList(values);
    }

    static <T> List<T> all(CloseableIterable<T> items) {
        try (items) {
            List<T> all = new ArrayList<>();
            items.forEach(all::add);
            return all;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<List<Object>> rows() {
        table.refresh();
        return read(table.schema()).stream()
                .map(record -> values(record, table.schema()))
                .toList();
    }

    /** Each row ends with its ID and the sequence number of its last change. */
    List<List<Object>> rowsWithLineage() {
        table.refresh();
        Schema schema = MetadataColumns.schemaWithRowLineage(table.schema());
        return read(schema).stream().map(record -> values(record, schema)).toList();
    }

    List<FileScanTask> tasks() {
        return all(table.newScan().includeColumnStats().planFiles());
    }

    @SafeVarargs
    final void append(List<Object>... rows) {
        var append = table.newAppend();
        write(List.of(rows)).forEach(append::appendFile);
        append.commit();
    }

    /** One file for each partition. */
    List<DataFile> write(List<List<Object>> rows) {
        return write(table.schema(), rows);
    }

    List<DataFile> write(Schema schema, List<List<Object>> rows) {
        Map<PartitionKey, List<Record>> partitions = new LinkedHashMap<>();
        for (List<Object> row : rows) {
            Record record = GenericRecord.create(schema);
            for (int i = 0; i < row.size(); i++) {
                record.set(i, row.get(i));
            }
            PartitionKey key = new PartitionKey(table.spec(), schema);
            key.partition(new InternalRecordWrapper(schema.asStruct()).wrap(record));
            partitions.computeIfAbsent(key, absent -> new ArrayList<>()).add(record);
        }
        List<DataFile> files = new ArrayList<>();
        partitions.forEach((key, records) -> {
            String name = UUID.randomUUID() + ".parquet";
            try {
                DataWriter<Record> writer = Parquet.writeData(table.io()
                                .newOutputFile(
                                        table.spec().isPartitioned()
                                                ? table.locationProvider().newDataLocation(table.spec(), key, name)
                                                : table.locationProvider().newDataLocation(name)))
                        .forTable(table)
                        .schema(schema)
                        .createWriterFunc(GenericParquetWriter::create)
                        .withPartition(table.spec().isPartitioned() ? key : null)
                        .build();
                try (writer) {
                    records.forEach(writer::write);
                }
                files.add(writer.toDataFile());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        });
        return files;
    }

    /** With deletion vectors. It is not committed yet, and then conflicts as a MERGE would. */
    RowDelta deleting(Predicate<List<Object>> test) {
        table.refresh();
        Map<String, FileScanTask> tasks = new HashMap<>();
        tasks().forEach(task -> tasks.put(task.file().location(), task));
        RowDelta delta =
                table.newRowDelta().validateFromSnapshot(table.currentSnapshot().snapshotId());
        BaseDVFileWriter vectors = new BaseDVFileWriter(
                this::newPuffin,
                path -> tasks.get(path).deletes().isEmpty()
                        ? null
                        : new BaseDeleteLoader(table.io()::newInputFile)
                                .loadPositionDeletes(tasks.get(path).deletes(), path));
        try (vectors) {
            for (Record record : read(TypeUtil.join(
                    table.schema(), new Schema(MetadataColumns.FILE_PATH, MetadataColumns.ROW_POSITION)))) {
                if (test.test(values(record, table.schema()))) {
                    DataFile file =
                            tasks.get(record.getField("_file").toString()).file();
                    vectors.delete(file.location(), (Long) record.getField("_pos"), table.spec(), file.partition());
                }
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        vectors.result().deleteFiles().forEach(delta::addDeletes);
        vectors.result().rewrittenDeleteFiles().forEach(delta::removeDeletes);
        return delta.validateDataFilesExist(vectors.result().referencedDataFiles())
                .validateDeletedFiles();
    }

    /** Of some positions, whatever the file has. */
    DeleteFile vector(DataFile file, long... positions) {
        BaseDVFileWriter vectors = new BaseDVFileWriter(this::newPuffin, path -> null);
        try (vectors) {
            for (long position : positions) {
                vectors.delete(file.location(), position, table.spec(), file.partition());
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return vectors.result().deleteFiles().get(0);
    }

    /** Writes the rows that pass into new files, with their lineage. */
    List<DataFile> copy(Predicate<List<Object>> test) {
        return write(
                MetadataColumns.schemaWithRowLineage(table.schema()),
                rowsWithLineage().stream().filter(test).toList());
    }

    RewriteFiles rewriting(List<DataFile> copies) {
        RewriteFiles rewrite = table.newRewrite()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .dataSequenceNumber(table.currentSnapshot().sequenceNumber());
        copies.forEach(rewrite::addFile);
        for (FileScanTask task : tasks()) {
            rewrite.deleteFile(task.file());
            task.deletes().forEach(rewrite::deleteFile);
        }
        return rewrite;
    }

    private OutputFile newPuffin() {
        return table.io().newOutputFile(table.locationProvider().newDataLocation(UUID.randomUUID() + ".puffin"));
    }

    private List<Record> read(Schema schema) {
        return all(IcebergGenerics.read(table).project(schema).build());
    }

    private static List<Object> values(Record record, Schema schema) {
        return Arrays.asList(schema.columns().stream()
                .map(field -> record.getField(field.name()))
                .toArray());
    }
}
