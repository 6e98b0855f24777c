package dev.firth.rows.sink;

import dev.firth.rows.Column;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.apache.parquet.io.api.RecordConsumer;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;

/** Parquet with zstd. It holds one row group in memory. */
final class ParquetEncoder implements FileEncoder {
    private static final long ROW_GROUP_BYTES = 32L << 20;
    private static final int STATISTIC_BYTES = 256;

    private final ParquetWriter<Object[]> writer;

    ParquetEncoder(OutputStream out, List<Column> columns) throws IOException {
        writer = new Builder(new Stream(out), new Rows(ParquetField.of("", columns)))
                .withConf(new Configuration(false))
                .withCompressionCodec(CompressionCodecName.ZSTD)
                .withRowGroupSize(ROW_GROUP_BYTES)
                // By default sizes are checked every 100 to 10,000 rows, which large values would outrun.
                .withMinRowCountForPageSizeCheck(1)
                .withMaxRowCountForPageSizeCheck(32)
                .withStatisticsTruncateLength(STATISTIC_BYTES)
                .build();
    }

    @Override
    public void write(@Nullable Object[] row) throws IOException {
        writer.write(row);
    }

    @Override
    public void finish() throws IOException {
        writer.close();
    }

    private static final class Rows extends WriteSupport<Object[]> {
        private final List<ParquetField> fields;

        @SuppressWarnings("NullAway.Init")
        private RecordConsumer consumer;

        Rows(List<ParquetField> fields) {
            this.fields = fields;
        }

        @Override
        public WriteContext init(Configuration unused) {
            return new WriteContext(new MessageType("rows", ParquetField.types(fields)), Map.of());
        }

        @Override
        public void prepareForWrite(RecordConsumer next) {
            consumer = next;
        }

        @Override
        public void write(Object[] row) {
            consumer.startMessage();
            ParquetField.writeAll(consumer, fields, row);
            consumer.endMessage();
        }
    }

    private static final class Builder extends ParquetWriter.Builder<Object[], Builder> {
        private final Rows rows;

        Builder(OutputFile file, Rows rows) {
            super(file);
            this.rows = rows;
        }

        @Override
        protected WriteSupport<Object[]> getWriteSupport(Configuration unused) {
            return rows;
        }

        @Override
        protected Builder self() {
            return this;
        }
    }

    /** The caller's stream, so that an abandoned file can be closed without being finished. */
    private static final class Stream extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Stream(OutputStream out) {
            this.out = out;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] values, int offset, int length) throws IOException {
            out.write(values, offset, length);
            position += length;
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }

        @Override
        public PositionOutputStream create(long blockSize) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSize) {
            return this;
        }
    }
}
