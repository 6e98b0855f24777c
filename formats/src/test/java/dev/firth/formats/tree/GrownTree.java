package dev.firth.formats.tree;

import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A tree in a folder that a test edits, with a list of what it should hold. */
final class GrownTree {
    final ObjectStore store;
    final Location table;
    final Map<Location, TreeFile> model = new LinkedHashMap<>();
    Tree tree;
    TreePolicy policy;
    private final Random random = new Random(7);
    private long version;
    private long files;

    /** Its root holds 4 files and a leaf 40, and 3 vectors make a column update. */
    GrownTree(ObjectStore store, Location table, Dialect dialect) {
        this.store = store;
        this.table = table;
        this.tree = Tree.empty(store, table, RandomTrees.SCHEMA, dialect);
        this.policy = new TreePolicy(dialect, table.resolve("metadata"), 4, 40, 3);
    }

    TreeEdit.Written commit(Consumer<TreeEdit> changes) {
        TreeEdit edit = tree.edit(policy, 1000 + ++version, version);
        changes.accept(edit);
        TreeEdit.Written written = edit.write();
        tree = Tree.read(store, table, RandomTrees.SCHEMA, policy.dialect(), written.root());
        return written;
    }

    TreeEdit.Written append(int count) {
        return commit(edit -> {
            for (int i = 0; i < count; i++) {
                TreeFile file = RandomTrees.file(table, files++, version, random);
                model.put(file.location(), file);
                edit.add(file);
            }
        });
    }

    /** The files of these numbers. */
    List<Located> find(int... numbers) {
        Set<Long> ids = IntStream.of(numbers).mapToObj(number -> 10L * number).collect(Collectors.toSet());
        return List.copyOf(tree.locate(model.values().stream()
                        .filter(file -> ids.contains(file.lineage().firstRowId()))
                        .map(TreeFile::location)
                        .collect(Collectors.toSet()))
                .values());
    }

    TreeEdit.Written remove(List<Located> entries) {
        entries.forEach(entry -> model.remove(entry.file().location()));
        return commit(edit -> entries.forEach(edit::remove));
    }

    TreeEdit.Written deleteRows(List<Located> entries) {
        return commit(edit -> entries.forEach(entry -> {
            FileVector vector = new FileVector(
                    table.resolve("v " + version + ".bin"), 1 + entry.file().size(), 40, 2);
            model.put(entry.file().location(), entry.file().withVector(vector, 1000 + version));
            edit.setVector(entry, vector);
        }));
    }

    static List<TreeFile> filesOf(Tree tree) {
        List<TreeFile> all = new ArrayList<>();
        tree.forEach(true, entry -> all.add(entry.file()));
        return all;
    }
}
