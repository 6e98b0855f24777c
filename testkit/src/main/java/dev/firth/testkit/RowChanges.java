package dev.firth.testkit;

import dev.firth.testkit.WriteOptions.StatsStyle;
import dev.firth.testkit.WriteOptions.VectorStorage;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The commands that read a table's rows in order to change its files. With no update, a matching row is deleted. */
final class RowChanges {
    private final Transaction transaction;
    private final Metadata metadata;
    private final DataWriter data;

    RowChanges(Transaction transaction, DataWriter data) {
        this.transaction = transaction;
        this.metadata = transaction.metadata;
        this.data = data;
    }

    void rewrite(Predicate<Row> condition, @Nullable UnaryOperator<Row> update) {
        feed(condition, update);
        for (AddFile file : transaction.files()) {
            Set<Integer> hits = matches(file, condition);
            if (hits.isEmpty()) {
                continue;
            }
            List<Row> rows = new ArrayList<>();
            for (int position : file.livePositions()) {
                if (!hits.contains(position)) {
                    rows.add(metadata.readWithLineage(file, position));
                } else if (update != null) {
                    rows.add(updated(file, position, update));
                }
            }
            transaction.remove(file);
            data.rewrite(transaction, rows);
        }
    }

    void mask(Path root, VectorStorage storage, Predicate<Row> condition, @Nullable UnaryOperator<Row> update) {
        feed(condition, update);
        transaction.protocol = transaction.protocol.with("deletionVectors");
        List<AddFile> masked = new ArrayList<>();
        List<Set<Integer>> positions = new ArrayList<>();
        List<Row> newRows = new ArrayList<>();
        for (AddFile file : transaction.files()) {
            Set<Integer> hits = matches(file, condition);
            if (hits.isEmpty()) {
                continue;
            }
            if (update != null) {
                hits.forEach(position -> newRows.add(updated(file, position, update)));
            }
            transaction.remove(file);
            hits.addAll(file.deleted());
            if (hits.size() < file.rows().size()) {
                masked.add(file);
                positions.add(hits);
            }
        }
        List<DeletionVector> vectors = DeletionVector.write(root, storage, positions);
        for (int i = 0; i < masked.size(); i++) {
            transaction.add(masked.get(i).withVector(vectors.get(i)));
        }
        data.rewrite(transaction, newRows);
    }

    void compact() {
        List<Row> rows = new ArrayList<>();
        for (AddFile file : transaction.files()) {
            file.livePositions().forEach(position -> rows.add(metadata.readWithLineage(file, position)));
            transaction.remove(file);
        }
        data.rewrite(transaction, rows);
    }

    void measure(StatsStyle style) {
        for (AddFile file : transaction.files()) {
            List<Row> live = file.livePositions().stream()
                    .map(position -> Values.toPhysical(metadata.schema(), metadata.read(file, position)))
                    .toList();
            // A file with a vector must state its row count.
            StatsStyle allowed = style == StatsStyle.NONE && file.vector() != null ? StatsStyle.COUNT_ONLY : style;
            Stats stats = Stats.of(metadata.dataSchema(), live, file.rows().size(), allowed);
            transaction.add(
                    file.withStats(stats == null || file.vector() == null ? stats : stats.withTightBounds(true)));
        }
    }

    private void feed(Predicate<Row> condition, @Nullable UnaryOperator<Row> update) {
        if (metadata.enabled(Metadata.CHANGE_FEED)) {
            List<Row> old = transaction.files().stream()
                    .flatMap(file -> matches(file, condition).stream().map(position -> metadata.read(file, position)))
                    .toList();
            data.writeChanges(
                    transaction,
                    update == null
                            ? Map.of("delete", old)
                            : new TreeMap<>(Map.of(
                                    "update_preimage",
                                    old,
                                    "update_postimage",
                                    old.stream().map(update).toList())));
        }
    }

    private Set<Integer> matches(AddFile file, Predicate<Row> condition) {
        return file.livePositions().stream()
                .filter(position -> condition.test(metadata.read(file, position)))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** An updated row keeps its ID and takes this commit's version. */
    private Row updated(AddFile file, int position, UnaryOperator<Row> update) {
        return update.apply(metadata.read(file, position))
                .with(Row.ROW_ID, metadata.readWithLineage(file, position).get(Row.ROW_ID));
    }
}
