package dev.firth.rows.text;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.FileSet;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One surveyed file, read as the columns that are wanted. */
record TextFile(FileSet files, ObjectInfo listed, Plan plan, List<Column> wanted, TextOptions options, Notes notes)
        implements Part {
    /** A batch of long values ends early. */
    private static final int BATCH_CHARS = 1 << 20;

    /**
     * What the survey found.
     *
     * @param positions each column's place in a row
     * @param conventions by that place
     */
    record Plan(
            TextInput input,
            Records.Layout layout,
            Map<String, Integer> positions,
            List<Conventions> conventions,
            ColumnReader.Habits habits) {}

    /** A read of a file. */
    interface Pass<T> {
        T run() throws IOException;
    }

    /** Runs a pass. If the file has changed, that is reported in place of whatever the change has broken. */
    static <T> T unchanged(FileSet files, ObjectInfo listed, Pass<T> pass) {
        T result;
        try {
            result = pass.run();
        } catch (IOException e) {
            files.requireUnchanged(listed);
            throw TextErrors.damaged(listed.location(), e);
        } catch (FirthException e) {
            files.requireUnchanged(listed);
            throw e;
        }
        files.requireUnchanged(listed);
        return result;
    }

    @Override
    public void read(Predicate<Batch> consumer) {
        unchanged(files, listed, () -> {
            // The survey has said all that there is to say of the layout.
            try (Records records = plan.layout().open(plan.input(), options, new Notes())) {
                return read(records, consumer);
            }
        });
    }

    private boolean read(Records records, Predicate<Batch> consumer) throws IOException {
        int[] positions = new int[wanted.size()];
        ColumnReader[] readers = new ColumnReader[wanted.size()];
        @Nullable Object[][] values = new Object[wanted.size()][];
        List<Vector> vectors = new ArrayList<>();
        int capacity = Math.max(1, Math.min(Batch.USUAL_SIZE, BATCH_CHARS / Math.max(1, wanted.size())));
        for (int i = 0; i < positions.length; i++) {
            Column column = wanted.get(i);
            positions[i] = plan.positions().getOrDefault(column.name(), Integer.MAX_VALUE);
            values[i] = new Object[capacity];
            vectors.add(new Vector.Plain(values[i]));
            if (positions[i] < plan.conventions().size()) {
                CellContext context = new CellContext(listed.location(), records::line, column.name(), options, notes);
                readers[i] = new ColumnReader(
                        context, column.type(), plan.conventions().get(positions[i]), plan.habits());
            }
        }
        int size = 0;
        int weight = 0;
        for (@Nullable Object[] row = records.next(); row != null; row = records.next()) {
            for (int i = 0; i < positions.length; i++) {
                values[i][size] = positions[i] < row.length ? readers[i].read(row[positions[i]]) : null;
            }
            weight += records.weight();
            if (++size == capacity || weight > BATCH_CHARS) {
                if (!consumer.test(new Batch(size, vectors, null))) {
                    return false;
                }
                // Long values past the end of a shorter batch would pile up.
                for (@Nullable Object[] column : values) {
                    Arrays.fill(column, 0, size, null);
                }
                size = 0;
                weight = 0;
            }
        }
        return size == 0 || consumer.test(new Batch(size, vectors, null));
    }
}
