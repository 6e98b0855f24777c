package dev.firth.rows.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.parquet.format.CompressionCodec;

/** Writes Parquet from batches, a column at a time. Vectors beyond the fields are passed over. */
public final class ParquetFormat implements BatchEncoder.Format {
    private final ParquetSchema schema;
    private final CompressionCodec codec;

    /** @param compression {@code none}, {@code snappy}, {@code gzip} or {@code zstd} */
    public ParquetFormat(List<StoredField> fields, String compression) {
        this.codec = PageCodec.named(compression);
        this.schema = new ParquetSchema(fields);
    }

    @Override
    public BatchEncoder start(OutputStream out) throws IOException {
        return new ParquetEncoder(schema, codec, out);
    }
}
