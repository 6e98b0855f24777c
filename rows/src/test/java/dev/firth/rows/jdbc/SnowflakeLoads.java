package dev.firth.rows.jdbc;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.WriteOptions;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Loads rows as the copy engine would. */
final class SnowflakeLoads {
    static final List<SinkColumn> PAIR =
            List.of(SinkColumn.of("K", ColumnType.decimal(9, 0)), SinkColumn.of("V", ColumnType.STRING));

    private SnowflakeLoads() {}

    static Sink sink(Database database, String table, String... settings) {
        Map<String, String> named = new TreeMap<>();
        for (String setting : settings) {
            named.put(setting.split("=", 2)[0], setting.split("=", 2)[1]);
        }
        return SnowflakeSink.open(database.connection(), table, new WriteOptions(null, named, List.of(), false, 0));
    }

    static Object[] pair(Integer key, String value) {
        return new Object[] {key == null ? null : BigDecimal.valueOf(key), value};
    }

    static Loaded load(Sink sink, LoadPlan plan, Map<Action, List<Object[]>> rows, String cursor) {
        try (Load load = sink.begin(plan)) {
            new TreeMap<>(rows).forEach((action, some) -> {
                BatchWriter writer = load.writer(action);
                writer.write(Batch.of(some, plan.columns().size()));
                writer.finish();
            });
            return load.commit(cursor);
        }
    }

    static Loaded append(Sink sink, LoadPlan plan, Object[]... rows) {
        return load(sink, plan, Map.of(Action.APPEND, List.of(rows)), null);
    }

    /** The rows of the table T, by the stand-in's own account. */
    static List<String> pairs(SnowflakeStandIn server) {
        return server.rows("SELECT k, v FROM t").stream()
                .map(row -> row.get(0) + "=" + row.get(1))
                .sorted()
                .toList();
    }
}
