package dev.firth.formats.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Random edits, held against a plain map at every version. */
class TreeModelTest {
    @TempDir
    Path folder;

    private final ObjectStore store = Storage.local();

    static IntStream seeds() {
        return IntStream.range(0, Boolean.getBoolean("thorough") ? 6 : 3);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAListAtEveryVersion(int seed) {
        Random random = new Random(seed);
        Location table = Location.of(folder.resolve("table"));
        Tree tree = Tree.empty(store, table, RandomTrees.SCHEMA, Dialect.ICEBERG);
        Map<Location, TreeFile> model = new TreeMap<>(Comparator.comparing(Location::toString));
        Map<Tree.Root, Map<Location, TreeFile>> history = new LinkedHashMap<>();
        long[] files = {0};
        for (long version = 1; version <= 25; version++) {
            Dialect dialect = Dialect.values()[random.nextInt(10) == 0 ? random.nextInt(3) : seed % 3];
            TreeEdit edit =
                    tree.edit(new TreePolicy(dialect, table.resolve("metadata"), 4, 40, 3), 1000 + version, version);
            Map<Location, TreeFile> before = new HashMap<>(model);
            change(tree, edit, model, files, version, random);
            Tree next = Tree.read(
                    store,
                    table,
                    RandomTrees.SCHEMA,
                    Dialect.DELTA_RFC,
                    edit.write().root());

            Map<Location, TreeFile> found = contents(next);
            found.forEach((location, file) -> assertThat(file).isEqualTo(model.get(location)));
            assertThat(found).hasSameSizeAs(model);
            assertThat(next.liveFiles()).isEqualTo(model.size());
            assertThat(next.dialect()).isEqualTo(dialect);
            checkDiff(tree, next, before, model);
            checkPlan(next, model, random.nextLong(10 * files[0] + 1));
            history.put(next.root(), new HashMap<>(model));
            tree = next;
        }
        history.forEach((root, expected) -> assertThat(
                        contents(Tree.read(store, table, RandomTrees.SCHEMA, Dialect.ICEBERG, root)))
                .isEqualTo(expected));
    }

    private static void change(
            Tree tree, TreeEdit edit, Map<Location, TreeFile> model, long[] files, long version, Random random) {
        int choice = random.nextInt(20);
        if (choice == 0) {
            edit.removeAll();
            model.clear();
        } else if (choice == 1 && !tree.liveLeaves().isEmpty()) {
            Leaf leaf = tree.liveLeaves().get(random.nextInt(tree.liveLeaves().size()));
            tree.forEachIn(leaf, false, entry -> model.remove(entry.file().location()));
            edit.removeLeaf(leaf);
        } else if (choice < 12) {
            double share = random.nextDouble() / 3;
            Set<Location> chosen = model.keySet().stream()
                    .filter(any -> random.nextDouble() < share)
                    .collect(Collectors.toSet());
            Map<Location, Located> found = tree.locate(chosen);
            assertThat(found.keySet()).isEqualTo(chosen);
            found.forEach((location, entry) -> {
                if (random.nextInt(3) == 0) {
                    edit.remove(entry);
                    model.remove(location);
                } else {
                    FileVector vector = new FileVector(
                            tree.table().resolve("v " + version + ".bin"), 1 + random.nextInt(99), 40, 2);
                    edit.setVector(entry, vector);
                    model.put(location, model.get(location).withVector(vector, 1000 + version));
                }
            });
        }
        for (int count = random.nextInt(5) == 0 ? random.nextInt(100) : random.nextInt(7); count > 0; count--) {
            TreeFile file = RandomTrees.file(tree.table(), files[0]++, version, random);
            edit.add(file);
            model.put(file.location(), plain(file));
        }
        switch (random.nextInt(12)) {
            case 0 -> edit.flush();
            case 1 -> edit.compact();
            default -> {}
        }
    }

    private static void checkDiff(Tree one, Tree other, Map<Location, TreeFile> before, Map<Location, TreeFile> after) {
        Map<Location, TreeFile> replayed = new HashMap<>(before);
        TreeDiff.between(one, other, (old, now) -> {
            Location location = (old == null ? now : old).location();
            assertThat(before.get(location)).isNotEqualTo(after.get(location));
            assertThat(old == null).isEqualTo(!before.containsKey(location));
            replayed.compute(location, (key, any) -> now == null ? null : plain(now));
        });
        assertThat(replayed).isEqualTo(after);
    }

    private static void checkPlan(Tree tree, Map<Location, TreeFile> model, long id) {
        assertThat(tree.plan(
                        new Pruner(RandomTrees.TABLE, RandomTrees.SCHEMA, Expressions.equal("id", id), true), false))
                .map(entry -> entry.file().location())
                .containsExactlyElementsOf(model.values().stream()
                        .filter(file -> file.lineage().firstRowId() == id / 10 * 10)
                        .map(TreeFile::location)
                        .toList());
        assertThat(tree.plan(new Pruner(RandomTrees.TABLE, RandomTrees.SCHEMA, Expressions.isNull("day"), true), false))
                .map(entry -> entry.file().location())
                .containsExactlyInAnyOrderElementsOf(model.values().stream()
                        .filter(file -> file.partition().get(0) == null)
                        .map(TreeFile::location)
                        .toList());
    }

    private static Map<Location, TreeFile> contents(Tree tree) {
        Map<Location, TreeFile> files = new HashMap<>();
        tree.forEach(
                true,
                entry -> assertThat(files.put(entry.file().location(), plain(entry.file())))
                        .isNull());
        return files;
    }

    private static TreeFile plain(TreeFile file) {
        return file.with(file.lineage().as(Lineage.Status.EXISTING));
    }
}
