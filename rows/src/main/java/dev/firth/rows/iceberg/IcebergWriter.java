package dev.firth.rows.iceberg;

import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.spool.Batcher;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Takes a statement's rows one at a time, and refuses a value that its column cannot hold. For one thread. */
public final class IcebergWriter implements AutoCloseable {
    private final List<Types.NestedField> fields;
    private final TableWriter files;
    private final BatchWriter out;
    private final Batcher rows;

    /**
     * With {@code lineage}, a row ends with its ID and the sequence number of its last change, each null if new. The
     * consumer is called from any thread.
     */
    public IcebergWriter(TableMetadata table, boolean lineage, Consumer<TableWriter.Written> consumer) {
        Schema schema = lineage ? MetadataColumns.schemaWithRowLineage(table.schema()) : table.schema();
        this.fields = schema.columns();
        this.files = new TableWriter(table, lineage, TableWriter.Choices.OF_TABLE, consumer);
        this.out = files.writer(fields.stream().map(Types.NestedField::name).toList());
        this.rows = new Batcher(TableWriter.columns(fields), out::write);
    }

    public void write(@Nullable Object[] row) {
        for (int i = 0; i < fields.size(); i++) {
            String objection = ValueLimits.objection(fields.get(i), row[i]);
            if (objection != null) {
                throw LoadErrors.misfit(fields.get(i).name(), objection);
            }
        }
        rows.add(Arrays.asList(row));
    }

    /** Hands over the last files. */
    public void finish() {
        rows.flush();
        out.finish();
        files.finish();
    }

    @Override
    public void close() {
        files.close();
    }
}
