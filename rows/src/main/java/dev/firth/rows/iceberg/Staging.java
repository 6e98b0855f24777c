package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableMetadata;
import org.jspecify.annotations.Nullable;

/** What one process writes for a load. Each data file is stored as soon as it is full, and deleted unless it is kept. */
final class Staging implements AutoCloseable {
    final NewFiles files;
    final TableWriter rows;
    final @Nullable KeyedChanges keyed;
    final List<DataFile> added = Collections.synchronizedList(new ArrayList<>());
    final LongAdder appended = new LongAdder();
    private final List<String> names;

    /** @param ids name the data files */
    Staging(ObjectStore store, LoadPlan plan, TableMetadata shaped, TableWriter.Choices choices, Supplier<UUID> ids) {
        boolean updates =
                plan.actions().contains(Action.UPDATE) || plan.actions().contains(Action.UPSERT);
        boolean lineage = updates && shaped.formatVersion() >= 3 && shaped.currentSnapshot() != null;
        this.names = plan.columns().stream().map(SinkColumn::name).toList();
        this.files = new NewFiles(store, shaped);
        this.rows = new TableWriter(
                shaped,
                lineage,
                choices,
                file -> added.add(file.entry(shaped.spec(), files.upload(file.file(), ids.get()))));
        this.keyed = plan.onlyAppends() ? null : new KeyedChanges(plan, shaped, store, files);
    }

    /** For new rows, in the load's columns. */
    BatchWriter writer() {
        return rows.writer(names);
    }

    /** As {@link #writer}, and counts its rows as appended. */
    BatchWriter appender() {
        BatchWriter out = writer();
        return new BatchWriter() {
            @Override
            public void write(Batch batch) {
                out.write(batch);
                appended.add(batch.shown());
            }

            @Override
            public void finish() {
                out.finish();
            }
        };
    }

    @Override
    public void close() {
        rows.close();
        if (keyed != null) {
            keyed.close();
        }
        files.discard();
    }
}
