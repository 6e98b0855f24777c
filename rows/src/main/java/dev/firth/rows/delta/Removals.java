package dev.firth.rows.delta;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.delta.VectorFiles;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Objects;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/** Takes rows out of files: by a vector where the table has them on, and else by writing the other rows again. */
final class Removals {

    private final ObjectStore store;
    private final Table table;
    private final Transaction transaction;
    private final VectorFiles vectors;

    Removals(ObjectStore store, Table table, Transaction transaction, Uploads uploads) {
        this.store = store;
        this.table = table;
        this.transaction = transaction;
        this.vectors = new VectorFiles(table.location(), uploads::put);
    }

    /** @param columns all that a row keeps when it is written again */
    void apply(List<TouchedFile> files, List<Column> columns, Outputs outputs) {
        FileOutput data = table.has(WriterFeature.DELETION_VECTORS) ? null : outputs.data(columns);
        FileOutput feed = outputs.feed(columns);
        Workers.run(files.stream().filter(file -> !file.gone().isEmpty()).toList(), () -> new Workers.Worker<>() {
            private final @Nullable BatchWriter dataOut = data == null ? null : data.writer();
            private final @Nullable BatchWriter feedOut = feed == null ? null : feed.writer();

            @Override
            public void run(TouchedFile file, BooleanSupplier goOn) {
                transaction.remove(file.entry());
                if (dataOut == null) {
                    addVector(file);
                }
                if (dataOut != null || feedOut != null) {
                    file.rows(columns).read(batch -> {
                        split(file, batch, dataOut, feedOut);
                        return goOn.getAsBoolean();
                    });
                }
            }

            @Override
            public void finish() {
                Stream.of(dataOut, feedOut).filter(Objects::nonNull).forEach(BatchWriter::finish);
            }
        });
        vectors.flush();
    }

    private void split(TouchedFile file, Batch batch, @Nullable BatchWriter data, @Nullable BatchWriter feed) {
        if (data != null) {
            write(data, batch, position -> !file.gone().contains(position));
        }
        if (feed != null) {
            int width = table.fields().size();
            write(feed, FileOutput.marked(batch, width, "update_preimage"), file.updated()::contains);
            write(
                    feed,
                    FileOutput.marked(batch, width, "delete"),
                    position ->
                            file.gone().contains(position) && !file.updated().contains(position));
        }
    }

    private static void write(BatchWriter out, Batch batch, IntPredicate positions) {
        Origin origin = Objects.requireNonNull(batch.origin());
        boolean[] hidden = new boolean[batch.size()];
        for (int row = 0; row < hidden.length; row++) {
            hidden[row] = !batch.shows(row) || !positions.test((int) (origin.line(row) - 1));
        }
        Batch chosen = batch.hiding(hidden);
        if (chosen.shown() > 0) {
            out.write(chosen);
        }
    }

    private void addVector(TouchedFile touched) {
        AddFile file = touched.file();
        RoaringBitmap positions = touched.gone().clone();
        VectorDescriptor earlier = file.deletes();
        if (earlier != null) {
            DeletionVector.load(store, table.location(), earlier, file.location(), file.version())
                    .forEach(position -> positions.add(Math.toIntExact(position)));
        }
        long rows = ParquetFile.open(store, file.location(), file.size()).rowCount();
        if (positions.getLongCardinality() < rows) {
            transaction.add(touched.entry().withVector(keep(DeletionVector.of(positions)), rows));
        }
    }

    private synchronized VectorDescriptor keep(DeletionVector vector) {
        return vectors.add(vector);
    }
}
