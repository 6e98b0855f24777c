package dev.firth.copy.factory;

import dev.firth.copy.CopyOptions;
import dev.firth.copy.Mapping;
import dev.firth.copy.Mode;
import dev.firth.copy.pipeline.CopyWork;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.FileChoice;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.WriteOptions;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A copy while its settings are being read. */
final class Draft {
    final Dataset from;
    final Dataset to;
    final Map<String, String> read;
    final Map<String, String> write;
    final Map<String, String> snowflake = new HashMap<>();
    final List<Mapping> added = new ArrayList<>();
    final List<Consumer<CopyOptions>> changes = new ArrayList<>();
    final List<Fitting> fittings = new ArrayList<>();
    String source = "";
    FileChoice files = FileChoice.ALL;
    boolean merge;
    /** Whether the columns to write have been chosen. */
    boolean mapped;

    /** Whether a JSON document is the value of a Snowflake table's only column, where that is a variant. */
    boolean documents;

    @Nullable
    String query;

    /** A change that depends on the source's columns. */
    interface Fitting {
        void apply(CopyOptions options, List<String> columns, Tables tables);
    }

    Draft(Dataset from, Dataset to) {
        this.from = from;
        this.to = to;
        read = FileFormats.reading(from);
        write = FileFormats.writing(to);
    }

    boolean isHeaderless() {
        return "false".equals(read.get("header"));
    }

    ReadOptions reading() {
        return new ReadOptions(null, query, null, read, "--read").choosing(files);
    }

    CopyWork.Job job(String sink, @Nullable Mode mode) {
        return job(source, files, null, sink, mode, Map.of());
    }

    /** A path is that of the one file that is read, from the folder that the user named. {@code more} are settings of the sink. */
    CopyWork.Job job(
            String address,
            FileChoice choice,
            @Nullable String path,
            String sink,
            @Nullable Mode mode,
            Map<String, String> more) {
        return new CopyWork.Job(address, sink, tables -> {
            Map<String, String> text = new HashMap<>(read);
            Map<String, String> settings = new HashMap<>(write);
            settings.putAll(more);
            String document = documents ? onlyVariant(tables, address, sink) : null;
            if (document != null) {
                (to.isTable() ? text : settings).put("document", document);
            }
            ReadOptions reading = new ReadOptions(null, query, null, text, "--read").choosing(choice);
            if (to.isText() || to.format().equals("parquet")) {
                // Only a named file is overwritten, and a folder of that name must not be taken for it.
                settings.put("single", Boolean.toString(mode == Mode.OVERWRITE && !settings.containsKey("max-rows")));
            }
            CopyOptions options = new CopyOptions()
                    .mode(mode)
                    .reading(reading)
                    .writing(new WriteOptions(null, settings, List.of(), merge, 0))
                    .snowflake(snowflake)
                    .allowMissing(true);
            // Data Factory takes a timestamp with no zone as UTC. Snowflake's COPY INTO is left to do its own
            // converting.
            if (mapped
                    || from.isTable() == to.isTable()
                    || !(from.service().isSnowflake() || to.service().isSnowflake())) {
                options.zone(ZoneOffset.UTC);
            }
            if (to.isTable()) {
                options.cast("*", "sink");
            }
            for (Mapping column : added) {
                boolean known = path != null && column.kind() == Mapping.Kind.FILE;
                options.add(path != null && known ? new Mapping(Mapping.Kind.CONSTANT, path, column.to()) : column);
            }
            changes.forEach(change -> change.accept(options));
            if (!fittings.isEmpty()) {
                try (Source rows = tables.open(address, reading.rejectingTo(bad -> {}))) {
                    List<String> columns =
                            rows.columns().stream().map(Column::name).toList();
                    fittings.forEach(fitting -> fitting.apply(options, columns, tables));
                }
            }
            return options;
        });
    }

    private @Nullable String onlyVariant(Tables tables, String address, String sink) {
        List<Column> columns;
        if (to.isTable()) {
            try (Sink table = tables.sink(sink, WriteOptions.DEFAULTS)) {
                columns = SinkColumn.columns(Objects.requireNonNullElse(table.columns(), List.of()));
            }
        } else {
            try (Source table = tables.open(address, reading())) {
                columns = table.columns();
            }
        }
        return columns.size() == 1 && columns.get(0).type().kind() == ColumnType.Kind.VARIANT
                ? columns.get(0).name()
                : null;
    }
}
