package dev.firth.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.trino.tpch.LineItem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.iceberg.parquet.ParquetSchemaUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;

/** Writes lineitem as Spark would: in key order, with Snappy and parquet-java's defaults, and with no field IDs. */
final class DeltaCopy {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final MessageType FILE_SCHEMA = fileSchema();

    private final Path root;
    private final LineItems items;
    private final long fileBytes;

    DeltaCopy(Path root, LineItems items, long fileBytes) {
        this.root = root;
        this.items = items;
        this.fileBytes = fileBytes;
    }

    /** Commits the chunks as the given version, and returns how many rows they hold. */
    long commit(int version, List<Integer> chunks) throws IOException {
        Path log = Files.createDirectories(root.resolve("_delta_log"));
        List<String> actions = new ArrayList<>(version == 0 ? header() : List.of());
        long total = 0;
        Iterator<Integer> left = chunks.iterator();
        for (int number = 0; left.hasNext(); number++) {
            String name = String.format(Locale.ROOT, "part-%05d-v%d.snappy.parquet", number, version);
            long rows = write(root.resolve(name), left);
            ObjectNode add = JSON.createObjectNode()
                    .put("path", name)
                    .put("size", Files.size(root.resolve(name)))
                    .put("modificationTime", System.currentTimeMillis())
                    .put("dataChange", true)
                    .put(
                            "stats",
                            JSON.createObjectNode().put("numRecords", rows).toString());
            add.putObject("partitionValues");
            actions.add(action("add", add));
            total += rows;
        }
        Files.write(log.resolve(TableGenerator.logName(version, "json")), actions);
        return total;
    }

    private long write(Path file, Iterator<Integer> chunks) throws IOException {
        long rows = 0;
        try (ParquetWriter<LineItem> writer = new Builder(file)
                .withConf(new Configuration(false))
                .withCompressionCodec(CompressionCodecName.SNAPPY)
                .build()) {
            // Stopping a little short keeps the next chunk from starting a second, tiny row group.
            while (chunks.hasNext() && writer.getDataSize() < fileBytes * 0.97) {
                for (LineItem item : items.chunk(chunks.next())) {
                    writer.write(item);
                    rows++;
                }
            }
        }
        return rows;
    }

    private static List<String> header() {
        ObjectNode schema = JSON.createObjectNode().put("type", "struct");
        for (NestedField field : LineItems.SCHEMA.columns()) {
            String type = field.type().toString().replace(" ", "");
            schema.withArray("fields")
                    .addObject()
                    .put("name", field.name())
                    .put("type", type.equals("int") ? "integer" : type)
                    .put("nullable", true)
                    .putObject("metadata");
        }
        ObjectNode metadata =
                JSON.createObjectNode().put("id", UUID.randomUUID().toString()).put("schemaString", schema.toString());
        metadata.putObject("format").put("provider", "parquet").putObject("options");
        metadata.putArray("partitionColumns");
        metadata.putObject("configuration");
        return List.of(
                action(
                        "protocol",
                        JSON.createObjectNode().put("minReaderVersion", 1).put("minWriterVersion", 2)),
                action("metaData", metadata));
    }

    private static String action(String name, ObjectNode body) {
        return JSON.createObjectNode().set(name, body).toString();
    }

    private static MessageType fileSchema() {
        List<Type> fields = new ArrayList<>();
        for (Type field : ParquetSchemaUtil.convert(LineItems.SCHEMA, "table").getFields()) {
            fields.add(Types.optional(field.asPrimitiveType().getPrimitiveTypeName())
                    .as(field.getLogicalTypeAnnotation())
                    .named(field.getName()));
        }
        return new MessageType("spark_schema", fields);
    }

    private static final class Builder extends ParquetWriter.Builder<LineItem, Builder> {
        Builder(Path file) {
            super(new LocalOutputFile(file));
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        @SuppressWarnings("deprecation") // It is abstract all the same.
        protected WriteSupport<LineItem> getWriteSupport(Configuration unused) {
            return new Support();
        }
    }

    private static final class Support extends WriteSupport<LineItem> {
        private @Nullable RecordConsumer consumer;

        @Override
        @SuppressWarnings("deprecation") // It is abstract all the same.
        public WriteContext init(Configuration unused) {
            return new WriteContext(FILE_SCHEMA, Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer next) {
            consumer = next;
        }

        @Override
        public void write(LineItem item) {
            RecordConsumer out = Objects.requireNonNull(consumer);
            out.startMessage();
            for (int i = 0; i < FILE_SCHEMA.getFieldCount(); i++) {
                out.startField(FILE_SCHEMA.getFieldName(i), i);
                add(out, item, i);
                out.endField(FILE_SCHEMA.getFieldName(i), i);
            }
            out.endMessage();
        }

        private static void add(RecordConsumer out, LineItem item, int column) {
            switch (column) {
                case 0 -> out.addLong(item.getOrderKey());
                case 1 -> out.addLong(item.getPartKey());
                case 2 -> out.addLong(item.getSupplierKey());
                case 3 -> out.addInteger(item.getLineNumber());
                case 4 -> out.addLong(item.getQuantity() * 100);
                case 5 -> out.addLong(item.getExtendedPriceInCents());
                case 6 -> out.addLong(item.getDiscountPercent());
                case 7 -> out.addLong(item.getTaxPercent());
                case 8 -> out.addBinary(text(item.getReturnFlag()));
                case 9 -> out.addBinary(text(item.getStatus()));
                case 10 -> out.addInteger(item.getShipDate());
                case 11 -> out.addInteger(item.getCommitDate());
                case 12 -> out.addInteger(item.getReceiptDate());
                case 13 -> out.addBinary(text(item.getShipInstructions()));
                case 14 -> out.addBinary(text(item.getShipMode()));
                default -> out.addBinary(text(item.getComment()));
            }
        }

        private static Binary text(String value) {
            return Binary.fromConstantByteArray(value.getBytes(UTF_8));
        }
    }
}
