package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.files.ParquetFormat;
import dev.firth.rows.files.StoredField;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Stages rows as Parquet while they come. The table is not touched before the commit. */
final class SnowflakeLoad implements Load {
    private static final long FILE_BYTES = 128L << 20;

    private final SnowflakeStage stage;
    private final SnowflakeCommit commit;
    private final LoadPlan plan;
    private final List<String> warnings;
    private final Pile appended;
    private final Pile keyed;

    SnowflakeLoad(SnowflakeStage stage, SnowflakeCommit commit, LoadPlan plan, long fileBytes, List<String> warnings) {
        this.stage = stage;
        this.commit = commit;
        this.plan = plan;
        this.warnings = warnings;
        this.appended = new Pile(false, fileBytes == 0 ? FILE_BYTES : fileBytes);
        this.keyed = new Pile(true, fileBytes == 0 ? FILE_BYTES : fileBytes);
    }

    @Override
    public BatchWriter writer(Action action) {
        BatchWriter files = (action.needsKey() ? keyed : appended).files.writer();
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                files.write(staged(batch, action));
            }

            @Override
            public void finish() {
                files.finish();
            }
        };
    }

    private Batch staged(Batch batch, Action action) {
        List<Vector> vectors = new ArrayList<>();
        for (int i = 0; i < plan.columns().size(); i++) {
            vectors.add(
                    action == Action.DELETE && !plan.key().contains(i)
                            ? new Vector.Constant(null)
                            : SnowflakeValues.stage(
                                    plan.columns().get(i).type(),
                                    batch,
                                    batch.vectors().get(i)));
        }
        if (action.needsKey()) {
            vectors.add(new Vector.Constant(action.name()));
        }
        return batch.with(vectors);
    }

    /** For a dry run: one file of each kind stands for all. */
    void rehearse() {
        for (Pile pile : List.of(appended, keyed)) {
            if (plan.actions().stream().anyMatch(action -> action.needsKey() == pile.hasAction)) {
                pile.names.add(stage.put(Path.of("/tmp/firth/each-file.parquet")));
            }
        }
    }

    @Override
    public Loaded commit(@Nullable String cursor) {
        SnowflakeFiles plain = appended.finish();
        SnowflakeFiles merged = keyed.finish();
        Loaded loaded = commit.run(
                new SnowflakeCommit.Rows(stage.at(""), plain, merged.names().isEmpty() ? null : merged), cursor);
        return new Loaded(
                loaded.inserted(),
                loaded.updated(),
                loaded.deleted(),
                loaded.files(),
                loaded.pin(),
                Stream.concat(warnings.stream(), loaded.warnings().stream()).toList());
    }

    @Override
    public void close() {
        appended.files.close();
        keyed.files.close();
        if (commit.isSettled()) {
            stage.close();
        } else {
            stage.abandon();
        }
    }

    /** Files of one layout. Their columns go by their positions, since Snowflake reads a name as a path. */
    private final class Pile {
        private final boolean hasAction;
        private final List<String> values = new ArrayList<>();
        private final List<String> names = new CopyOnWriteArrayList<>();
        private final LongAdder rows = new LongAdder();
        private final DataFiles files;

        Pile(boolean hasAction, long fileBytes) {
            this.hasAction = hasAction;
            List<SnowflakeColumn> loaded = new ArrayList<>(commit.columns());
            if (hasAction) {
                loaded.add(SnowflakeColumn.define(new Column("action", ColumnType.STRING)));
            }
            List<Column> columns = new ArrayList<>();
            for (SnowflakeColumn column : loaded) {
                String name = "c" + columns.size();
                columns.add(new Column(name, SnowflakeValues.staged(column.type())));
                values.add(SnowflakeValues.restore(column, "$1:\"" + name + "\""));
            }
            ParquetFormat format =
                    new ParquetFormat(columns.stream().map(StoredField::of).toList(), "snappy");
            this.files = new DataFiles(
                    new DataFiles.Layout(format, columns, columns.size(), null, fileBytes, false), written -> {
                        names.add(stage.put(written.file()));
                        rows.add(written.facts().rows());
                    });
        }

        SnowflakeFiles finish() {
            files.finish();
            return new SnowflakeFiles(List.copyOf(names), rows.sum(), values, SnowflakeFiles.PARQUET);
        }
    }
}
