package dev.firth.bench;

import io.trino.tpch.LineItem;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Files;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Table;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.hadoop.HadoopTables;
import org.apache.iceberg.io.DataWriter;
import org.apache.iceberg.parquet.Parquet;
import org.jspecify.annotations.Nullable;

/** Writes lineitem with Iceberg's own writer and its defaults, zstd among them. */
final class IcebergCopy {
    private static final GenericRecord EMPTY = GenericRecord.create(LineItems.SCHEMA);

    private final Path root;
    private final long fileBytes;
    private final Table table;
    private AppendFiles append;
    private @Nullable DataWriter<Record> writer;
    private int files;

    IcebergCopy(Path root, long fileBytes) {
        this.root = root;
        this.fileBytes = fileBytes;
        this.table = new HadoopTables(new Configuration())
                .create(LineItems.SCHEMA, PartitionSpec.unpartitioned(), Map.of(), root.toString());
        this.append = table.newAppend();
    }

    static Record record(LineItem item) {
        Object[] values = {
            item.getOrderKey(),
            item.getPartKey(),
            item.getSupplierKey(),
            item.getLineNumber(),
            BigDecimal.valueOf(item.getQuantity() * 100, 2),
            BigDecimal.valueOf(item.getExtendedPriceInCents(), 2),
            BigDecimal.valueOf(item.getDiscountPercent(), 2),
            BigDecimal.valueOf(item.getTaxPercent(), 2),
            item.getReturnFlag(),
            item.getStatus(),
            LocalDate.ofEpochDay(item.getShipDate()),
            LocalDate.ofEpochDay(item.getCommitDate()),
            LocalDate.ofEpochDay(item.getReceiptDate()),
            item.getShipInstructions(),
            item.getShipMode(),
            item.getComment()
        };
        Record record = EMPTY.copy();
        for (int i = 0; i < values.length; i++) {
            record.set(i, values[i]);
        }
        return record;
    }

    /** Writes the rows to one file. */
    void write(List<Record> rows) throws IOException {
        DataWriter<Record> current = writer;
        if (current == null) {
            current = Parquet.writeData(Files.localOutput(
                            root.resolve("data/" + files++ + ".parquet").toFile()))
                    .forTable(table)
                    .createWriterFunc(GenericParquetWriter::create)
                    .build();
            writer = current;
        }
        current.write(rows);
        if (current.length() >= fileBytes) {
            finishFile();
        }
    }

    /** Commits what was written since the last commit, and returns the snapshot's ID. */
    long commit() throws IOException {
        finishFile();
        append.commit();
        append = table.newAppend();
        return table.currentSnapshot().snapshotId();
    }

    private void finishFile() throws IOException {
        if (writer != null) {
            writer.close();
            append.appendFile(writer.toDataFile());
            writer = null;
        }
    }
}
