package dev.firth.rows.text;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;

/** Turns blocks of bytes into batches, a column at a time. */
final class BlockBatches {
    private BlockBatches() {}

    /** False if the consumer had enough. */
    static boolean read(TextFile file, CsvBytes bytes, Predicate<Batch> consumer) throws IOException {
        CsvBlock block = bytes.block();
        List<Function<RowFaults, Vector>> columns = new ArrayList<>();
        for (Column column : file.wanted()) {
            int position = file.position(column);
            if (position < 0 || position >= bytes.columns()) {
                Vector constant = file.constant(column);
                columns.add(faults -> constant);
            } else {
                columns.add(new ByteColumn(file, column, block)::read);
            }
        }
        Origin origin = file.origin(block.lines);
        while (bytes.next(Cut.END)) {
            RowFaults faults = new RowFaults(block, file.listed().location(), file.options());
            List<Vector> vectors = new ArrayList<>(columns.size());
            columns.forEach(column -> vectors.add(column.apply(faults)));
            faults.reject();
            if (faults.limit() > 0 && !consumer.test(new Batch(faults.limit(), vectors, faults.hidden(), origin))) {
                return false;
            }
            FirthException fatal = faults.fatal();
            if (fatal != null) {
                throw fatal;
            }
        }
        return true;
    }
}
