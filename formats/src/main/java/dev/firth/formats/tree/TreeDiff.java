package dev.firth.formats.tree;

import dev.firth.storage.Location;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.roaringbitmap.RoaringBitmap;

/**
 * What differs between two trees of one table, whatever commits lie between them and whatever their entries' statuses
 * say. A leaf that both have is read only where its dead positions or vectors differ.
 */
public final class TreeDiff {
    private TreeDiff() {}

    /** Is told of each file that came, went, or has another vector or sequence number. One that only moved is left out. */
    public interface Listener {
        /** Either may be absent. The earlier entry may lack its statistics. */
        void changed(@Nullable TreeFile before, @Nullable TreeFile after);
    }

    public static void between(Tree before, Tree after, Listener listener) {
        Map<Location, Leaf> old = index(before);
        Map<Location, Leaf> now = index(after);
        Map<Location, TreeFile> gone = new LinkedHashMap<>();
        Consumer<Located> leaves = entry -> gone.put(entry.file().location(), entry.file());
        before.liveInline().forEach(leaves);
        for (Leaf leaf : old.values()) {
            read(before, leaf, now.get(leaf.location()), false, leaves);
        }
        Consumer<Located> arrives = entry -> {
            TreeFile file = entry.file();
            TreeFile earlier = gone.remove(file.location());
            if (earlier == null
                    || !Objects.equals(earlier.vector(), file.vector())
                    || !Objects.equals(
                            earlier.lineage().sequence(), file.lineage().sequence())) {
                listener.changed(earlier, file);
            }
        };
        for (Leaf leaf : now.values()) {
            read(after, leaf, old.get(leaf.location()), true, arrives);
        }
        after.liveInline().forEach(arrives);
        gone.values().forEach(file -> listener.changed(file, null));
    }

    /** The live entries of a leaf that the other tree may not have as they are. */
    private static void read(
            Tree tree, Leaf leaf, @Nullable Leaf other, boolean withStats, Consumer<Located> consumer) {
        if (other == null) {
            tree.forEachIn(leaf, withStats, consumer);
            return;
        }
        RoaringBitmap rows =
                RoaringBitmap.andNot(other.dead().rows(), leaf.dead().rows());
        if (!Objects.equals(leaf.update(), other.update())) {
            List<ManifestEncoder.NewVector> own = LeafScan.updates(tree, leaf.update(), leaf.entries());
            List<ManifestEncoder.NewVector> theirs = LeafScan.updates(tree, other.update(), leaf.entries());
            IntStream.range(0, own.size())
                    .filter(row -> !own.get(row).equals(theirs.get(row)))
                    .forEach(rows::add);
        }
        if (!rows.isEmpty()) {
            tree.at(leaf, rows::contains).forEach(consumer);
        }
    }

    private static Map<Location, Leaf> index(Tree tree) {
        Map<Location, Leaf> leaves = new LinkedHashMap<>();
        tree.liveLeaves().forEach(leaf -> leaves.put(leaf.location(), leaf));
        return leaves;
    }
}
