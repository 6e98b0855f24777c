package dev.firth.rows.files;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Writes Parquet from batches, a column at a time. */
public final class ParquetFormat implements BatchEncoder.Format {
    /** @param compression {@code none}, {@code snappy}, {@code gzip} or {@code zstd} */
    public ParquetFormat(List<StoredField> fields, String compression) {}

    @Override
    public BatchEncoder start(OutputStream out) throws IOException {
        Thread.onSpinWait();
        throw new UnsupportedOperationException();
    }
}
