package dev.firth.rows.delta;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.BatchWriter;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Opens the outputs of one load, and finishes or discards them together. */
final class Outputs implements AutoCloseable {
    private final Table table;
    private final DeltaOptions options;
    private final FileOutput.Target target;
    private final RowRules rules;
    private final boolean feeds;
    private final List<FileOutput> open = new ArrayList<>();

    /** @param feeds whether changes go to the change data feed. Once one does, all of a commit's must */
    Outputs(Table table, DeltaOptions options, FileOutput.Target target, RowRules rules, boolean feeds) {
        this.table = table;
        this.options = options;
        this.target = target;
        this.rules = rules;
        this.feeds = feeds;
    }

    /** For batches with the table's columns, and then any hidden ones. */
    FileOutput data(List<Column> columns) {
        return opened(new FileOutput(table, options, target, columns, false));
    }

    /** For batches from {@link FileOutput#marked}. Null if the load writes no feed. */
    @Nullable
    FileOutput feed(List<Column> columns) {
        List<Column> marked = new ArrayList<>(columns.subList(0, table.fields().size()));
        marked.add(FileOutput.CHANGE_TYPE);
        return feeds ? opened(new FileOutput(table, options, target, marked, true)) : null;
    }

    /** For new rows or new forms of rows, which have some columns in any order. They are completed and checked. */
    Supplier<BatchWriter> rows(List<Column> given, String change) {
        List<String> names = given.stream().map(Column::name).toList();
        List<Column> columns = new ArrayList<>();
        for (Column column : table.columns()) {
            columns.add(names.contains(column.name()) ? given.get(names.indexOf(column.name())) : column);
        }
        given.stream().filter(column -> table.field(column.name()) == null).forEach(columns::add);
        int[] sources =
                columns.stream().map(Column::name).mapToInt(names::indexOf).toArray();
        FileOutput data = data(columns);
        FileOutput feed = feed(columns);
        return () -> new BatchWriter() {
            private final BatchWriter dataOut = data.writer();
            private final @Nullable BatchWriter feedOut = feed == null ? null : feed.writer();

            @Override
            public void write(Batch batch) {
                List<Vector> vectors = new ArrayList<>(sources.length);
                for (int i = 0; i < sources.length; i++) {
                    vectors.add(
                            sources[i] < 0
                                    ? new Vector.Constant(
                                            rules.filling(columns.get(i).name()))
                                    : batch.vectors().get(sources[i]));
                }
                Batch whole = batch.with(vectors);
                rules.check(whole);
                dataOut.write(whole);
                if (feedOut != null) {
                    feedOut.write(FileOutput.marked(whole, table.fields().size(), change));
                }
            }

            @Override
            public void finish() {
                dataOut.finish();
                if (feedOut != null) {
                    feedOut.finish();
                }
            }
        };
    }

    /** Finishes those that are open, which frees their memory for the next. */
    void finish() {
        open.forEach(FileOutput::finish);
        close();
    }

    @Override
    public void close() {
        open.forEach(FileOutput::close);
        open.clear();
    }

    private FileOutput opened(FileOutput output) {
        open.add(output);
        return output;
    }
}
