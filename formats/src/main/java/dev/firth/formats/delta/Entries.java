package dev.firth.formats.delta;

import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Located;
import dev.firth.formats.tree.Tree;
import dev.firth.storage.Location;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds a tree's entries for some paths, and reads leaves only for those whose place is not known. */
final class Entries {
    private final Tree tree;
    private final Map<Location, Leaf> leaves = new HashMap<>();
    private final Map<Location, Located> inRoot = new HashMap<>();
    private final Map<Location, Located> read = new HashMap<>();
    private final Map<Location, BackReference> inLeaves = new HashMap<>();
    private final Set<Location> sought = new HashSet<>();

    Entries(Tree tree) {
        this.tree = tree;
        tree.liveLeaves().forEach(leaf -> leaves.put(leaf.location(), leaf));
        tree.liveInline().forEach(entry -> inRoot.put(entry.file().location(), entry));
    }

    /**
     * Notes a path for {@link #search}. A leaf never changes, so a reference from any tree holds while its row is live.
     *
     * @param certain whether no reference means that no leaf has it
     */
    void want(Location path, @Nullable BackReference reference, boolean certain) {
        Leaf leaf = reference == null ? null : leaves.get(reference.leaf());
        if (reference != null
                && leaf != null
                && reference.row() >= 0
                && reference.row() < leaf.entries()
                && !leaf.dead().contains((int) reference.row())) {
            inLeaves.put(path, reference);
        } else if (!inRoot.containsKey(path) && (reference != null || !certain)) {
            sought.add(path);
        }
    }

    void search() {
        tree.locate(sought).forEach((path, entry) -> {
            read.put(path, entry);
            inLeaves.put(path, Objects.requireNonNull(BackReference.to(entry)));
        });
        sought.clear();
    }

    /** Reads the entries of these paths, from their own leaves alone. */
    void load(Collection<Location> paths) {
        Map<Location, Set<Integer>> rows = new HashMap<>();
        for (Location path : paths) {
            BackReference reference = inLeaves.get(path);
            if (reference != null && !read.containsKey(path)) {
                rows.computeIfAbsent(reference.leaf(), absent -> new HashSet<>())
                        .add((int) reference.row());
            }
        }
        rows.forEach((leaf, own) -> tree.at(Objects.requireNonNull(leaves.get(leaf)), own::contains)
                .forEach(entry -> read.put(entry.file().location(), entry)));
    }

    @Nullable
    BackReference reference(Location path) {
        return inLeaves.get(path);
    }

    /** Null if there is none, or its leaf was not read. */
    @Nullable
    Located entry(Location path) {
        return inRoot.getOrDefault(path, read.get(path));
    }
}
