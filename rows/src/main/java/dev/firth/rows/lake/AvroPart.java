package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.avro.Avro;
import org.apache.iceberg.data.avro.PlannedDataReader;
import org.apache.iceberg.io.CloseableIterable;
import org.jspecify.annotations.Nullable;

/** The live rows of one Avro file of an Iceberg table, which Iceberg's library reads a row at a time. */
record AvroPart(
        DataFile file,
        List<TableField> wanted,
        IcebergFields fields,
        IcebergFaults faults,
        Supplier<@Nullable String> naming)
        implements Part {

    @Override
    public @Nullable String identity() {
        return naming.get();
    }

    @Override
    public void read(Predicate<Batch> consumer) {
        BitSet deleted = file.deleted(Long.MAX_VALUE);
        Schema schema = fields.schemaOf(wanted);
        List<TableField> stored = IcebergTypes.fields(schema.columns(), null);
        try (CloseableIterable<StructLike> records = faults.guard(() -> open(schema))) {
            Iterator<StructLike> remaining = faults.guard(records::iterator);
            int position = 0;
            while (faults.guard(remaining::hasNext)) {
                List<@Nullable Object[]> rows = new ArrayList<>();
                boolean[] hidden = new boolean[Batch.USUAL_SIZE];
                for (; rows.size() < Batch.USUAL_SIZE && faults.guard(remaining::hasNext); position++) {
                    Object record = IcebergTypes.value(schema.asStruct(), faults.guard(remaining::next));
                    hidden[rows.size()] = deleted != null && deleted.get(position);
                    rows.add(narrow(wanted, stored, (Object[]) Objects.requireNonNull(record)));
                }
                List<Vector> vectors = Batch.of(rows, wanted.size()).vectors();
                Origin origin = new Origin.Rows(file.location(), position - rows.size());
                if (!consumer.test(new Batch(rows.size(), vectors, deleted == null ? null : hidden, origin))) {
                    return;
                }
            }
            file.requireRows(position);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private CloseableIterable<StructLike> open(Schema schema) {
        return Avro.read(fields.table().io().newInputFile(file.location().toString(), file.size()))
                .project(schema)
                .withNameMapping(fields.names())
                .createResolvingReader(PlannedDataReader::create)
                .build();
    }

    /** The library reads each column once, and an equality delete may ask again for one field of a struct. */
    private @Nullable Object[] narrow(List<TableField> some, List<TableField> all, @Nullable Object[] record) {
        @Nullable Object[] values = new Object[some.size()];
        for (int i = 0; i < values.length; i++) {
            TableField field = some.get(i);
            int position = 0;
            while (!Objects.equals(all.get(position).id(), field.id())) {
                position++;
            }
            Vector.Constant constant = file.constant(field);
            values[i] = constant != null
                    ? constant.value()
                    : record[position] instanceof Object[] struct
                            ? narrow(field.children(), all.get(position).children(), struct)
                            : record[position];
        }
        return values;
    }
}
