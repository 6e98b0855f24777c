package dev.firth.copy;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Part;
import dev.firth.rows.Values;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.Batcher;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a sink should have after a load, from those that it had and those that were given. It shares no code
 * with the sinks, so that it can judge them.
 */
final class Expectation implements AutoCloseable {
    private static final String HELD = "";

    private final List<Column> columns;
    private final List<Integer> all;
    private final List<Integer> key;
    private final boolean alreadyLoaded;
    private final Groups groups = new Groups();

    /**
     * Starts with no rows.
     *
     * @param key none to match rows whole
     * @param alreadyLoaded whether the rows that are held are the sink's after the load, which then should change nothing
     */
    Expectation(List<Column> columns, List<Integer> key, boolean alreadyLoaded) {
        this.columns = columns;
        this.all = IntStream.range(0, columns.size()).boxed().toList();
        this.key = key.isEmpty() ? all : key;
        this.alreadyLoaded = alreadyLoaded;
    }

    /** With no action, these are rows that the sink holds. */
    void add(@Nullable Action action, Batch batch) {
        RowCodec codec = new RowCodec();
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                byte[] found = codec.encode(batch, row, key);
                groups.add(
                        found, codec.add(action == null ? HELD : action.name()).encode(batch, row, all));
            }
        }
    }

    List<Part> parts() {
        List<Part> parts = new ArrayList<>();
        for (Groups.Share share : groups.shares()) {
            parts.add(consumer -> {
                boolean[] wanted = {true};
                Batcher batcher = new Batcher(columns, batch -> wanted[0] = wanted[0] && consumer.test(batch));
                share.forEach((found, records) -> after(records).forEach(batcher::add));
                batcher.flush();
            });
        }
        return parts;
    }

    @Override
    public void close() {
        groups.close();
    }

    private List<List<@Nullable Object>> after(List<byte[]> records) {
        List<List<@Nullable Object>> held = new ArrayList<>();
        List<List<@Nullable Object>> appended = new ArrayList<>();
        // The sink's rows were added first.
        for (byte[] record : records) {
            List<@Nullable Object> values = RowCodec.decode(record);
            List<@Nullable Object> row = values.subList(1, values.size());
            if (HELD.equals(values.get(0))) {
                held.add(row);
                continue;
            }
            Action action = Action.valueOf(String.valueOf(values.get(0)));
            switch (action) {
                case APPEND -> appended.add(row);
                case INSERT, UPDATE, UPSERT -> {
                    if (held.isEmpty() && action != Action.UPDATE) {
                        held.add(row);
                    } else if (action != Action.INSERT) {
                        Collections.fill(held, row);
                    }
                }
                case DELETE -> held.clear();
                case REMOVE -> {
                    if (!held.isEmpty() && !alreadyLoaded) {
                        held.remove(held.size() - 1);
                    }
                }
            }
        }
        Map<String, Integer> spare = new HashMap<>();
        if (alreadyLoaded) {
            held.forEach(row -> spare.merge(Values.show(columns, row), 1, Integer::sum));
            appended.removeIf(row -> spare.merge(Values.show(columns, row), -1, Integer::sum) >= 0);
        }
        held.addAll(appended);
        return held;
    }
}
