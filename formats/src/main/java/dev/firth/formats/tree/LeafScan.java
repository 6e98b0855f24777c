package dev.firth.formats.tree;

import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.formats.tree.ManifestEncoder.NewVector;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Reads the live entries of one leaf, less its dead positions and joined with its column update. */
final class LeafScan {
    private LeafScan() {}

    /** Chooses entries before they are built. */
    interface Choice {
        Choice ALL = (manifest, entries, row, position) -> true;

        /** {@code row} counts in the row group, and {@code position} in the leaf. */
        boolean takes(OpenManifest manifest, EntryDecoder entries, int row, int position);
    }

    static void read(Tree tree, Leaf leaf, Choice choice, BitSet stats, Consumer<Located> consumer) {
        OpenManifest manifest = tree.open(leaf.location(), leaf.size()).requireEntries();
        if (manifest.parquet.rowCount() != leaf.entries()) {
            throw manifest.corrupt(
                    "has " + manifest.parquet.rowCount() + " entries, and the root counts " + leaf.entries());
        } else if (leaf.dead().count() > 0
                && Integer.toUnsignedLong(leaf.dead().rows().last()) >= manifest.parquet.rowCount()) {
            throw manifest.corrupt("has fewer entries than the root's bitmap for it names");
        }
        List<NewVector> updates = null;
        Long nextRowId = leaf.lineage().firstRowId();
        for (RowGroupReader group : manifest.parquet.rowGroups()) {
            EntryDecoder entries = new EntryDecoder(manifest, group, tree.schema());
            Cells firstRows = entries.column(Ids.FIRST_ROW);
            for (int row = 0; row < entries.size(); row++) {
                int position = Math.toIntExact(group.firstRow() + row);
                Long inherited = nextRowId;
                // A dead position has used up its row IDs too.
                if (nextRowId != null
                        && !firstRows.has(row)
                        && entries.status(row).isLive()) {
                    nextRowId += entries.rows(row);
                }
                if (leaf.dead().contains(position)
                        || !choice.takes(manifest, entries, row, position)
                        || !entries.status(row).isLive()) {
                    continue;
                } else if (!entries.isFile(row)) {
                    throw manifest.corrupt("is a leaf, and lists another manifest");
                }
                TreeFile file = entries.file(row, leaf.lineage(), inherited, stats);
                if (leaf.update() != null) {
                    updates = updates == null ? updates(tree, leaf.update(), manifest.parquet.rowCount()) : updates;
                    NewVector update = updates.get(position);
                    file = update.vector() == null ? file : file.withVector(update.vector(), update.snapshotId());
                }
                consumer.accept(new Located(file, leaf.location(), position));
            }
        }
    }

    /** A leaf's entry with the counts that its own file gives. */
    static Leaf counted(Leaf leaf, OpenManifest manifest, TreeSchema schema) {
        Map<Lineage.Status, Leaf.Tally> tallies = new EnumMap<>(Lineage.Status.class);
        long least = Long.MAX_VALUE;
        for (RowGroupReader group : manifest.requireEntries().parquet.rowGroups()) {
            EntryDecoder entries = new EntryDecoder(manifest, group, schema);
            for (int row = 0; row < entries.size(); row++) {
                Lineage.Status status = entries.status(row);
                tallies.merge(
                        status == Lineage.Status.MODIFIED ? Lineage.Status.EXISTING : status,
                        new Leaf.Tally(1, entries.rows(row)),
                        (sum, one) -> new Leaf.Tally(sum.files() + 1, sum.rows() + one.rows()));
                least = Math.min(least, entries.column(Ids.SEQUENCE).number(row, 0));
            }
        }
        Function<Lineage.Status, Leaf.Tally> tally = status -> tallies.getOrDefault(status, new Leaf.Tally(0, 0));
        return new Leaf(
                leaf.lineage(),
                leaf.location(),
                manifest.parquet.rowCount(),
                leaf.size(),
                leaf.specId(),
                new Leaf.Counts(
                        tally.apply(Lineage.Status.ADDED),
                        tally.apply(Lineage.Status.EXISTING),
                        tally.apply(Lineage.Status.DELETED),
                        tally.apply(Lineage.Status.REPLACED),
                        tallies.isEmpty() ? 0 : least),
                leaf.stats(),
                leaf.dead(),
                leaf.deleted(),
                leaf.replaced(),
                leaf.update());
    }

    /** One for each of the leaf's entries, in a list that may be changed. */
    static List<NewVector> updates(Tree tree, Leaf.@Nullable ColumnUpdate update, long entries) {
        if (update == null) {
            return new ArrayList<>(Collections.nCopies(Math.toIntExact(entries), NewVector.NONE));
        }
        OpenManifest file = tree.open(update.location(), update.size());
        if (file.parquet.rowCount() != entries) {
            throw file.corrupt("has " + file.parquet.rowCount() + " rows, and its leaf has " + entries);
        }
        List<NewVector> rows = new ArrayList<>();
        for (RowGroupReader group : file.parquet.rowGroups()) {
            IntFunction<Cells> columns = file.columns(group);
            for (int row = 0; row < group.getRowCount(); row++) {
                FileVector vector = file.vector(columns, row);
                rows.add(
                        vector == null
                                ? NewVector.NONE
                                : new NewVector(
                                        vector,
                                        columns.apply(Ids.VECTOR_SNAPSHOT).boxed(row)));
            }
        }
        long vectors = rows.stream().filter(row -> row.vector() != null).count();
        if (vectors != update.vectors()) {
            throw file.corrupt("has " + vectors + " vectors, and the root counts " + update.vectors());
        }
        return rows;
    }
}
