package dev.firth.rows.delta;

import dev.firth.formats.delta.AddFile;
import dev.firth.formats.delta.DeletionVector;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.VectorDescriptor;
import dev.firth.formats.delta.VectorFiles;
import dev.firth.formats.delta.WriterFeature;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.ObjectStore;
import java.util.List;
import org.roaringbitmap.RoaringBitmap;

/** Takes rows out of files: by a vector where the table has them on, and else whole, in favour of their {@link Survivors}. */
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

    void apply(List<TouchedFile> losers) {
        Workers.run(losers, () -> (file, goOn) -> {
            transaction.remove(file.entry());
            if (table.has(WriterFeature.DELETION_VECTORS)) {
                addVector(file);
            }
        });
        vectors.flush();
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
