package dev.firth.formats.iceberg;

import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.parquet.ZstdPages;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Types;

/**
 * Encodes a position delete file. Iceberg's own writer builds a Hadoop configuration for each file, which costs more
 * than a small file does, and a table can have a vector on every data file.
 */
final class PositionDeletes {
    static final int PATH_ID = 2147483546;
    private static final int POSITION_ID = 2147483545;

    private static final MessageType SCHEMA = new MessageType(
            "table",
            Types.required(PrimitiveTypeName.BINARY)
                    .as(LogicalTypeAnnotation.stringType())
                    .id(PATH_ID)
                    .named("file_path"),
            Types.required(PrimitiveTypeName.INT64).id(POSITION_ID).named("pos"));

    private PositionDeletes() {}

    static byte[] encode(String dataFile, DeletionVector vector) throws IOException {
        InMemory file = new InMemory();
        try (ParquetWriter<Long> writer = new Builder(file, new Rows(dataFile))
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new ZstdPages())
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withDictionaryEncoding("pos", false)
                .withRowGroupSize(16L << 20)
                .build()) {
            vector.forEach(position -> {
                try {
                    writer.write(position);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        }
        return file.bytes.toByteArray();
    }

    private static final class Rows extends WriteSupport<Long> {
        private final Binary dataFile;

        @SuppressWarnings("NullAway.Init")
        private RecordConsumer out;

        Rows(String dataFile) {
            this.dataFile = Binary.fromString(dataFile);
        }

        @Override
        public WriteContext init(Configuration unused) {
            return new WriteContext(SCHEMA, Map.of("delete-type", "position"));
        }

        @Override
        public WriteContext init(ParquetConfiguration unused) {
            return new WriteContext(SCHEMA, Map.of("delete-type", "position"));
        }

        @Override
        public void prepareForWrite(RecordConsumer consumer) {
            out = consumer;
        }

        @Override
        public void write(Long position) {
            out.startMessage();
            out.startField("file_path", 0);
            out.addBinary(dataFile);
            out.endField("file_path", 0);
            out.startField("pos", 1);
            out.addLong(position);
            out.endField("pos", 1);
            out.endMessage();
        }
    }

    private static final class Builder extends ParquetWriter.Builder<Long, Builder> {
        private final Rows rows;

        Builder(OutputFile file, Rows rows) {
            super(file);
            this.rows = rows;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<Long> getWriteSupport(Configuration unused) {
            return rows;
        }

        @Override
        protected WriteSupport<Long> getWriteSupport(ParquetConfiguration unused) {
            return rows;
        }
    }

    private static final class InMemory extends PositionOutputStream implements OutputFile {
        private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

        @Override
        public long getPos() {
            return bytes.size();
        }

        @Override
        public void write(int value) {
            bytes.write(value);
        }

        @Override
        public void write(byte[] values, int offset, int length) {
            bytes.write(values, offset, length);
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
