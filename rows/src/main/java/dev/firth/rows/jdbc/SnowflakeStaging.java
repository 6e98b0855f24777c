package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Part;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.lake.ParquetSource;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads rows by way of Parquet files in a stage, which several threads can read at once. */
final class SnowflakeStaging implements AutoCloseable {
    private static final Map<String, String> FORMAT = Map.of("TYPE", "PARQUET", "COMPRESSION", "SNAPPY");
    private static final Map<String, String> COPY = Map.of("HEADER", "TRUE", "MAX_FILE_SIZE", "67108864");

    private final SnowflakeRunner runner;
    private final SnowflakeDialect dialect;
    private final SnowflakeReach reach;
    private final SnowflakeOptions options;
    private final Map<String, List<Part>> unloaded = new HashMap<>();
    private @Nullable SnowflakeStage stage;
    private int folders;

    SnowflakeStaging(SnowflakeRunner runner, SnowflakeDialect dialect, SnowflakeReach reach, SnowflakeOptions options) {
        this.runner = runner;
        this.dialect = dialect;
        this.reach = reach;
        this.options = options;
    }

    /** Unloads the rows, once however often it is asked. */
    synchronized List<Part> parts(SqlSource source, List<Column> wanted, String rows) {
        StringJoiner values = new StringJoiner(", ");
        for (int i = 0; i < wanted.size(); i++) {
            values.add(select(
                            source.reference(wanted.get(i)),
                            source.typeOf(wanted.get(i)).kind()) + " AS \"c" + i + '"');
        }
        String query = "SELECT " + values + " FROM " + rows;
        if (!unloaded.containsKey(query)) {
            stage = stage == null ? SnowflakeStage.open(runner, reach) : stage;
            SnowflakeStage open = stage;
            List<ColumnType> types =
                    wanted.stream().map(column -> source.typeOf(column).type()).toList();
            List<Part> parts = new ArrayList<>();
            String folder = folders++ + "/";
            for (SnowflakeUnload.File file :
                    new SnowflakeUnload(query, FORMAT, COPY).run(runner, open, folder, options)) {
                parts.add(consumer ->
                        open.read(file.name(), (store, place) -> read(store, place, file, types, consumer)));
            }
            if (runner.isDry()) {
                open.read(folder + "each-file.parquet", (store, place) -> {});
            }
            unloaded.put(query, parts);
        }
        return unloaded.get(query);
    }

    /** Parquet has floats whole. Times would be cut to milliseconds, or refused for their zone, so they are counts. */
    private static String select(String value, Kind kind) {
        return switch (kind) {
            case TIME, TIMESTAMP, INSTANT, VARIANT -> SnowflakeTypes.select(value, kind);
            default -> value;
        };
    }

    private void read(
            ObjectStore store,
            Location place,
            SnowflakeUnload.File file,
            List<ColumnType> types,
            Predicate<Batch> consumer) {
        ObjectInfo found = store.stat(place);
        if (found == null) {
            throw SnowflakeErrors.miscounted("The unloaded file " + place + " is missing");
        }
        Source parquet = new ParquetSource(store, place.parent(), List.of(found), ReadOptions.DEFAULTS);
        List<Column> stored = parquet.columns();
        if (stored.size() != types.size()) {
            throw SnowflakeErrors.miscounted("The unloaded file " + place + " has other columns than were asked for");
        }
        long[] rows = {0};
        boolean[] going = {true};
        parquet.parts(stored).get(0).read(batch -> {
            List<Vector> vectors = new ArrayList<>();
            for (int i = 0; i < types.size(); i++) {
                Vector vector = batch.vectors().get(i);
                vectors.add(
                        stored.get(i).type().equals(types.get(i))
                                ? vector
                                : restore(vector, batch.size(), types.get(i)));
            }
            rows[0] += batch.size();
            going[0] = consumer.test(new Batch(batch.size(), vectors, null));
            return going[0];
        });
        if (going[0] && rows[0] != file.rows()) {
            throw SnowflakeErrors.miscounted(
                    "Snowflake unloaded " + file.rows() + " rows to " + place + ", which holds " + rows[0]);
        }
    }

    /** Snowflake stores the numbers of each file in the narrowest type that holds them. */
    private Vector restore(Vector stored, int size, ColumnType type) {
        @Nullable Object[] values = new Object[size];
        for (int row = 0; row < size; row++) {
            Object value = stored.get(row);
            values[row] = value == null
                    ? null
                    : switch (type.kind()) {
                        case DECIMAL -> Values.decimal(value).setScale(type.scale());
                        case TIME, TIMESTAMP, INSTANT ->
                            dialect.parse(Values.decimal(value).toPlainString(), type.kind());
                        case VARIANT -> dialect.parse((String) value, type.kind());
                        default ->
                            throw SnowflakeErrors.miscounted("Snowflake unloaded a " + type + " as another type");
                    };
        }
        return new Vector.Plain(values);
    }

    @Override
    public synchronized void close() {
        if (stage != null) {
            stage.close();
        }
    }
}
