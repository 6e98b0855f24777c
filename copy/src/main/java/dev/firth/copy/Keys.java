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
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Notices two rows with one key among those that a load matches by it. Safe for many threads. */
final class Keys implements AutoCloseable {
    private final List<Integer> key;
    private final List<Column> columns;
    private final Groups groups = new Groups();
    private final Map<Place, Long> numbers = new HashMap<>();
    private final List<Place> files = new ArrayList<>();

    private record Place(String file, boolean hasLines) {}

    Keys(Schemas schemas) {
        this.key = schemas.key;
        this.columns = key.stream()
                .map(position -> schemas.lanes.get(position).column().column())
                .toList();
    }

    void add(Action action, Batch batch) {
        Origin origin = batch.origin();
        Long file = origin == null ? null : number(new Place(origin.file().toString(), origin.hasLines()));
        encode(key, action, batch, file, groups::add);
    }

    /** In place of {@link #add}, for another process to {@link #take}. */
    static void records(List<Integer> key, Action action, Batch batch, BiConsumer<byte[], byte[]> out) {
        Origin origin = batch.origin();
        encode(key, action, batch, origin == null ? null : List.of(origin.file().toString(), origin.hasLines()), out);
    }

    void take(byte[] found, byte[] record) {
        List<@Nullable Object> values = RowCodec.decode(record);
        Long file = values.get(1) instanceof List<?> place
                ? number(new Place((String) place.get(0), (Boolean) place.get(1)))
                : null;
        groups.add(
                found,
                new RowCodec().add(values.get(0)).add(file).add(values.get(2)).take());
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

    private static void encode(
            List<Integer> key, Action action, Batch batch, @Nullable Object file, BiConsumer<byte[], byte[]> out) {
        RowCodec codec = new RowCodec();
        Origin origin = batch.origin();
        for (int row = 0; row < batch.size(); row++) {
            if (batch.shows(row)) {
                byte[] found = codec.encode(batch, row, key);
                out.accept(
                        found,
                        codec.add(action == Action.DELETE)
                                .add(file)
                                .add(origin == null ? 0 : origin.line(row))
                                .take());
            }
        }
    }

    private synchronized Long number(Place place) {
        return numbers.computeIfAbsent(place, first -> {
            files.add(place);
            return files.size() - 1L;
        });
    }

    private synchronized String place(byte[] row) {
        List<@Nullable Object> values = RowCodec.decode(row);
        return values.get(1) instanceof Long file && values.get(2) instanceof Long line
                ? CopyErrors.where(
                        Location.parse(files.get(file.intValue()).file()),
                        files.get(file.intValue()).hasLines(),
                        line)
                : "";
    }
}
