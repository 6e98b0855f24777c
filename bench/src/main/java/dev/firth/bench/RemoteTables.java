package dev.firth.bench;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Types;

/** Iceberg tables, named as those of a {@link Lake}. Each has its own metadata file over the snapshot of one template. */
record RemoteTables(Path root, int size) {
    private static final int COLUMNS = 12;

    /** Generates the tables unless an earlier run has. */
    static RemoteTables in(Path work, int size) throws IOException {
        RemoteTables tables = new RemoteTables(work.resolve("firth-bench-remote-" + size), size);
        if (!Files.exists(tables.index())) {
            System.err.println("Generating " + size + " tables in " + tables.root);
            Folders.delete(tables.root);
            tables.generate();
        }
        return tables;
    }

    /** The file from which the reference server takes its tables. It is written last. */
    Path index() {
        return root.resolve("tables.tsv");
    }

    Path metadata(int table) {
        return folder(table).resolve("metadata/v1.metadata.json");
    }

    /** At most this many tables, evenly spread. */
    int[] sample(int most) {
        int count = Math.min(most, size);
        return IntStream.range(0, count)
                .map(i -> (int) ((long) i * size / count))
                .toArray();
    }

    private Path folder(int table) {
        return root.resolve(Lake.namespace(table)).resolve(Lake.name(table));
    }

    private void generate() throws IOException {
        ObjectNode metadata = writeTemplate(root.resolve("template"));
        metadata.putArray("metadata-log");
        List<String> lines = new ArrayList<>();
        for (int table = 0; table < size; table++) {
            metadata.put("table-uuid", UUID.randomUUID().toString());
            metadata.put("location", folder(table).toString());
            Files.createDirectories(metadata(table).getParent());
            Files.writeString(metadata(table), metadata.toString());
            lines.add(Lake.namespace(table) + "\t" + Lake.name(table) + "\t" + metadata(table));
        }
        Files.move(Files.write(root.resolve("draft.tsv"), lines), index(), StandardCopyOption.ATOMIC_MOVE);
    }

    private static ObjectNode writeTemplate(Path folder) throws IOException {
        Schema schema = new Schema(IntStream.range(0, COLUMNS)
                .mapToObj(i -> Types.NestedField.optional(
                        i + 1, "column_" + i, i % 2 == 0 ? Types.LongType.get() : Types.StringType.get()))
                .toList());
        Table table = new HadoopTables(new Configuration()).create(schema, folder.toString());
        Record row = GenericRecord.create(schema);
        for (int i = 0; i < COLUMNS; i += 2) {
            row.set(i, (long) i);
            row.set(i + 1, "text-" + i);
        }
        DataWriter<Record> writer = Parquet.writeData(table.io().newOutputFile(folder + "/data/0.parquet"))
                .forTable(table)
                .createWriterFunc(GenericParquetWriter::create)
                .build();
        try (writer) {
            writer.write(row);
        }
        table.newAppend().appendFile(writer.toDataFile()).commit();
        String json = TableMetadataParser.toJson(
                ((HasTableOperations) table).operations().current());
        return (ObjectNode) RestClient.parse(json.getBytes(StandardCharsets.UTF_8));
    }
}
