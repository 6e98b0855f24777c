package dev.firth.rows.text;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.FileSet;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** One surveyed file, read as the columns that are wanted. */
record TextFile(FileSet files, ObjectInfo listed, Plan plan, List<Column> wanted, TextOptions options, Notes notes)
        implements Part {
    /** A folder's name is written by a program. */
    private static final Conventions FOLDERS = new Conventions(Conventions.Choice.NO, Conventions.Choice.OPEN, false);

    /**
     * What the survey found.
     *
     * @param positions each column's place in a row
     * @param conventions by that place
     * @param partition the columns that folders give and the file lacks
     * @param names the columns of a row, as the file has them
     * @param cuts where its pieces start; none if it is read as characters from its top
     * @param table how to read it as bytes, if it is CSV that can be
     */
    record Plan(
            TextInput input,
            Records.Layout layout,
            Map<String, Integer> positions,
            List<Conventions> conventions,
            ColumnReader.Habits habits,
            Map<String, @Nullable String> partition,
            List<String> names,
            List<Cut> cuts,
            CsvBytes.@Nullable Table table) {}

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
    public String label() {
        return FileSet.describe(listed) + " "
                + plan.cuts().stream().map(Cut::offset).toList();
    }

    @Override
    public ObjectInfo plainFile() {
        return listed;
    }

    @Override
    public void read(Predicate<Batch> consumer) {
        if (!plan.cuts().isEmpty()) {
            read(plan.cuts().get(0), Cut.END, consumer);
            return;
        }
        unchanged(files, listed, () -> {
            // The survey has said all that there is to say of the layout.
            try (Records records = plan.layout().open(plan.input(), options, new Notes())) {
                return new RecordBatches(this, records).read(consumer);
            }
        });
    }

    @Override
    public List<Part> split() {
        Set<Integer> clean = ConcurrentHashMap.newKeySet();
        List<Part> pieces = new ArrayList<>();
        for (int index = 0; index < plan.cuts().size(); index++) {
            pieces.add(new TextPiece(this, index, clean));
        }
        return pieces.size() < 2 ? List.of(this) : pieces;
    }

    /** The rows from a cut to an offset. False if the consumer had enough. */
    boolean read(Cut from, long end, Predicate<Batch> consumer) {
        return unchanged(files, listed, () -> {
            if (plan.layout() instanceof JsonLayout json) {
                try (Records records = json.open(plan.input(), from, end, plan.names(), options)) {
                    return new RecordBatches(this, records).read(consumer);
                }
            }
            CsvBytes.Table table = Objects.requireNonNull(plan.table());
            try (CsvBytes bytes = new CsvBytes(table, from, end, options, new Notes(), CsvBytes.Purpose.READ)) {
                return BlockBatches.read(this, bytes, consumer);
            }
        });
    }

    /** For a read that only looks for errors. */
    TextFile quiet() {
        return new TextFile(files, listed, plan, wanted, options.quiet(), new Notes());
    }

    /** A column's place in a row, or -1 if the file lacks it. */
    int position(Column column) {
        return plan.positions().getOrDefault(column.name(), -1);
    }

    /** For a column that the file has. */
    ColumnReader reader(Column column, LongSupplier line) {
        return new ColumnReader(
                context(column, line), column.type(), plan.conventions().get(position(column)), plan.habits());
    }

    /** For a column that the file lacks. */
    Vector constant(Column column) {
        ColumnReader reader =
                new ColumnReader(context(column, () -> 1), column.type(), FOLDERS, ColumnReader.Habits.CSV);
        return new Vector.Constant(reader.read(plan.partition().get(column.name())));
    }

    Origin origin(long[] lines) {
        return new Origin() {
            @Override
            public Location file() {
                return listed.location();
            }

            @Override
            public long line(int row) {
                return lines[row];
            }
        };
    }

    private CellContext context(Column column, LongSupplier line) {
        return new CellContext(listed.location(), line, column.name(), options, notes);
    }
}
