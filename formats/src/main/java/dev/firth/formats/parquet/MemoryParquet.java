package dev.firth.formats.parquet;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.conf.PlainParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;

/** Writes a file of metadata in memory, with parquet-java and zstd, and without starting Hadoop. */
public final class MemoryParquet {
    private MemoryParquet() {}

    /**
     * The whole file.
     *
     * @param fields writes the fields of one row
     * @param rows passes every row to its argument
     */
    public static <T> byte[] encode(
            MessageType schema,
            Map<String, String> properties,
            Consumer<ParquetWriter.Builder<T, ?>> settings,
            BiConsumer<T, RecordConsumer> fields,
            Consumer<Consumer<T>> rows) {
        InMemory file = new InMemory();
        Builder<T> builder = new Builder<>(file, new Rows<>(new WriteSupport.WriteContext(schema, properties), fields))
                .withConf(new PlainParquetConfiguration())
                .withCodecFactory(new ZstdPages())
                .withCompressionCodec(CompressionCodecName.ZSTD);
        settings.accept(builder);
        try (ParquetWriter<T> writer = builder.build()) {
            rows.accept(row -> {
                try {
                    writer.write(row);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return file.bytes.toByteArray();
    }

    private static final class Rows<T> extends WriteSupport<T> {
        private final WriteContext context;
        private final BiConsumer<T, RecordConsumer> fields;

        @SuppressWarnings("NullAway.Init")
        private RecordConsumer out;

        Rows(WriteContext context, BiConsumer<T, RecordConsumer> fields) {
            this.context = context;
            this.fields = fields;
        }

        @Override
        public WriteContext init(Configuration unused) {
            return context;
        }

        @Override
        public WriteContext init(ParquetConfiguration unused) {
            return context;
        }

        @Override
        public void prepareForWrite(RecordConsumer consumer) {
            out = consumer;
        }

        @Override
        public void write(T row) {
            out.startMessage();
            fields.accept(row, out);
            out.endMessage();
        }
    }

    private static final class Builder<T> extends ParquetWriter.Builder<T, Builder<T>> {
        private final Rows<T> rows;

        Builder(OutputFile file, Rows<T> rows) {
            super(file);
            this.rows = rows;
        }

        @Override
        protected Builder<T> self() {
            return this;
        }

        @Override
        protected WriteSupport<T> getWriteSupport(Configuration unused) {
            return rows;
        }

        @Override
        protected WriteSupport<T> getWriteSupport(ParquetConfiguration unused) {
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
