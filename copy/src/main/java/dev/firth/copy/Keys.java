package dev.firth.copy;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Origin;
import dev.firth.rows.Values;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.Groups;
import dev.firth.rows.spool.RowCodec;
import dev.firth.rows.spool.Workers;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Notices two rows with one key among those that a load matches by it. Safe for many threads. */
final class Keys implements AutoCloseable {
    private final List<Integer> key;
    private final List<Column> columns;
    private final Groups groups = new Groups();
    private final Map<Location, Long> numbers = new HashMap<>();
    private final List<Origin> files = new ArrayList<>();

    Keys(Schemas schemas) {
        this.key = schemas.key;
        this.columns = key.stream()
                .map(position -> schemas.lanes.get(position).column().column())
                .toList();
    }

    void add(Action action, Batch batch) {
        RowCodec codec = new RowCodec();
        Origin origin = batch.origin();
        Long file = origin == null ? null : number(origin);
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                byte[] found = codec.encode(batch, row, key);
                groups.add(
                        found,
                        codec.add(action == Action.DELETE)
                                .add(file)
                                .add(origin == null ? 0 : origin.line(row))
                                .take());
            }
        }
    }

    /** To delete a row twice does no harm. */
    void requireDistinct() {
        Workers.run(
                groups.shares(),
                () -> (share, goOn) -> share.forEach((found, rows) -> {
                    if (rows.size() > 1
                            && rows.stream()
                                    .anyMatch(row ->
                                            Objects.equals(RowCodec.decode(row).get(0), false))) {
                        throw CopyErrors.duplicateKey(
                                Values.show(columns, RowCodec.decode(found)),
                                rows.size(),
                                rows.stream()
                                        .limit(2)
                                        .map(this::place)
                                        .filter(place -> !place.isEmpty())
                                        .sorted()
                                        .toList());
                    }
                }));
    }

    @Override
    public void close() {
        groups.close();
    }

    private synchronized Long number(Origin origin) {
        return numbers.computeIfAbsent(origin.file(), file -> {
            files.add(origin);
            return files.size() - 1L;
        });
    }

    private synchronized String place(byte[] row) {
        List<@Nullable Object> values = RowCodec.decode(row);
        return values.get(1) instanceof Long file && values.get(2) instanceof Long line
                ? CopyErrors.where(
                        files.get(file.intValue()).file(),
                        files.get(file.intValue()).hasLines(),
                        line)
                : "";
    }
}
