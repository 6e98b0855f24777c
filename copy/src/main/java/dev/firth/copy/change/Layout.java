package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Condition;
import dev.firth.rows.Part;
import dev.firth.rows.Source;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Filters;
import dev.firth.rows.sink.Action;
import dev.firth.rows.spool.RowCodec;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Parts the columns that a request wants into the source's own, which are called stored, and the system's. */
final class Layout {
    private final Feed.Request request;
    private final List<Column> stored = new ArrayList<>();
    /** For each wanted column, its position among the stored ones followed by {@link SystemColumns#ALL}. */
    private final int[] positions;

    private final List<Integer> key = new ArrayList<>();
    private final List<Integer> all = new ArrayList<>();
    private final Set<Column> system = new HashSet<>();

    Layout(Feed.Request request) {
        this.request = request;
        Set<String> own = new HashSet<>();
        request.source().columns().forEach(column -> own.add(column.name()));
        for (Column column : request.wanted()) {
            boolean special = SystemColumns.ALL.contains(column);
            if (special && !own.contains(column.name())) {
                system.add(column);
            } else if (special && request.increment().systemColumns()) {
                throw FeedErrors.nameTaken(column);
            } else if (!stored.contains(column)) {
                all.add(stored.size());
                stored.add(column);
            }
        }
        positions = request.wanted().stream()
                .mapToInt(column -> system.contains(column)
                        ? stored.size() + SystemColumns.ALL.indexOf(column)
                        : stored.indexOf(column))
                .toArray();
        for (int position : request.key()) {
            if (positions[position] >= stored.size()) {
                throw FeedErrors.systemKey(request.wanted().get(position));
            }
            key.add(positions[position]);
        }
    }

    Feed.Request request() {
        return request;
    }

    Source source() {
        return request.source();
    }

    List<Column> stored() {
        return stored;
    }

    /** The positions of the stored columns, as {@link RowCodec} takes them. */
    List<Integer> all() {
        return all;
    }

    /** Positions among the stored columns. */
    List<Integer> key() {
        return key;
    }

    List<Column> keyColumns() {
        return key.stream().map(stored::get).toList();
    }

    /** Whether rows are applied to the sink by their key. */
    boolean matches() {
        return !key.isEmpty() && !request.appends();
    }

    /** For a row that the source did not have before. */
    Action adding() {
        return matches() ? Action.INSERT : Action.APPEND;
    }

    boolean tells(Column systemColumn) {
        return system.contains(systemColumn);
    }

    boolean tellsAny() {
        return !system.isEmpty();
    }

    /** All the source's rows that pass the filter, with the stored columns. */
    List<Part> everything() {
        return Filters.pruned(source(), stored, request.filter());
    }

    /** The request's filter and another condition. */
    Condition filteredAnd(Condition other) {
        return request.filter() == null ? other : new Condition.And(List.of(request.filter(), other));
    }

    String showKey(byte[] encoded) {
        return Values.show(keyColumns(), RowCodec.decode(encoded));
    }

    /** The wanted values, from the stored ones followed by those of a {@link Stamp}. */
    List<@Nullable Object> arrange(List<@Nullable Object> values) {
        List<@Nullable Object> row = new ArrayList<>(positions.length);
        for (int position : positions) {
            row.add(values.get(position));
        }
        return row;
    }

    /** The wanted columns, from a part that starts with the stored ones. */
    Part dress(Part rows, Stamp stamp) {
        return new Part() {
            @Override
            public void read(Predicate<Batch> consumer) {
                List<@Nullable Object> constants = stamp.values();
                rows.read(batch -> {
                    List<Vector> vectors = new ArrayList<>(positions.length);
                    for (int position : positions) {
                        vectors.add(
                                position < stored.size()
                                        ? batch.vectors().get(position)
                                        : new Vector.Constant(constants.get(position - stored.size())));
                    }
                    return consumer.test(batch.with(vectors));
                });
            }

            @Override
            public @Nullable String label() {
                String own = rows.label();
                return own == null ? null : own + " " + stamp;
            }

            @Override
            public List<Part> split() {
                return rows.split().stream().map(piece -> dress(piece, stamp)).toList();
            }
        };
    }
}
