package dev.firth.rows.files;

import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The columns that a load writes, in the order of the sink's files and folders.
 *
 * @param sources for each stored column and then each partition, its position in the load's batches, or -1 for NULL
 */
record FileShape(List<Column> stored, List<Column> partitions, List<Integer> sources) {
    /** @param held what the load appends to, or null if it starts anew */
    static FileShape of(SinkPlace place, List<Column> given, List<String> partitionBy, @Nullable SinkContent held) {
        Map<String, Column> rest = new LinkedHashMap<>();
        for (Column column : given) {
            if (rest.put(column.name(), column) != null) {
                throw FileErrors.unwritable(column.name(), "is there twice");
            }
        }
        List<Column> partitions = partitions(place, rest, partitionBy, held);
        List<Column> stored = new ArrayList<>();
        List<Column> old = held == null ? List.of() : held.stored();
        for (Column column : held != null && held.knowsNames() ? old : List.<Column>of()) {
            Column own = rest.remove(column.name());
            if (own != null && place.format().equals("parquet") && !own.type().equals(column.type())) {
                throw drift(place, "has " + column.name() + " as " + column.type() + ", and not as " + own.type());
            }
            stored.add(own == null ? column : own);
        }
        stored.addAll(rest.values());
        if (place.format().equals("csv") && !old.isEmpty() && stored.size() != old.size()) {
            throw drift(
                    place, "has " + old.size() + " columns, and CSV files cannot be given " + stored.size() + " later");
        } else if (stored.isEmpty()) {
            throw FileErrors.usage("No column is left for the files to hold", "Keep one that is no partition");
        }
        List<String> names = given.stream().map(Column::name).toList();
        return new FileShape(
                stored,
                partitions,
                Stream.concat(stored.stream(), partitions.stream())
                        .map(column -> names.indexOf(column.name()))
                        .toList());
    }

    List<Column> columns() {
        return Stream.concat(stored.stream(), partitions.stream()).toList();
    }

    Batch arrange(Batch batch) {
        List<Vector> vectors = new ArrayList<>(sources.size());
        for (int source : sources) {
            vectors.add(source < 0 ? new Vector.Constant(null) : batch.vectors().get(source));
        }
        return batch.with(vectors);
    }

    List<@Nullable Object> partition(Batch arranged, int row) {
        List<@Nullable Object> values = new ArrayList<>(partitions.size());
        for (int i = 0; i < partitions.size(); i++) {
            values.add(Values.rescaled(partitions.get(i).type(), arranged.get(row, stored.size() + i)));
        }
        return values;
    }

    /** The path of a partition below the sink's folder. */
    String folder(List<@Nullable Object> partition, Set<String> warnings) {
        if (partition.contains("")) {
            warnings.add(
                    "A partition's value is the empty text, for which Spark has no folder name, and which it refuses to read");
        }
        return PartitionFolders.path(partitions, partition);
    }

    private static List<Column> partitions(
            SinkPlace place, Map<String, Column> rest, List<String> partitionBy, @Nullable SinkContent held) {
        List<Column> partitions = new ArrayList<>();
        if (held != null && !held.files().isEmpty()) {
            List<String> names = held.partitions().stream().map(Column::name).toList();
            if (!partitionBy.isEmpty() && !String.join("/", names).equalsIgnoreCase(String.join("/", partitionBy))) {
                throw drift(place, "is partitioned by " + names + ", and not by " + partitionBy);
            }
            held.partitions()
                    .forEach(column -> partitions.add(Objects.requireNonNullElse(rest.remove(column.name()), column)));
        } else {
            for (String asked : partitionBy) {
                List<String> found = rest.containsKey(asked)
                        ? List.of(asked)
                        : rest.keySet().stream().filter(asked::equalsIgnoreCase).toList();
                if (found.size() != 1) {
                    throw FileErrors.usage(
                            "The files cannot be partitioned by " + asked,
                            "Name each column once, from " + String.join(", ", rest.keySet()));
                }
                partitions.add(Objects.requireNonNull(rest.remove(found.get(0))));
            }
        }
        partitions.forEach(PartitionFolders::requireUsable);
        return partitions;
    }

    private static FirthException drift(SinkPlace place, String problem) {
        return new FirthException(
                ErrorCode.SCHEMA_DRIFT,
                place.location() + " " + problem,
                "Write what it has, replace it with --mode overwrite, or write to another place");
    }
}
