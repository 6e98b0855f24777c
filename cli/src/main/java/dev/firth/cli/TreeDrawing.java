package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.formats.delta.TableFeature;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.iceberg.TreeMirror;
import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Leaf;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeFile;
import dev.firth.storage.Location;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A tree as text and as JSON. */
record TreeDrawing(TreeOutline outline) {
    /** Of the root's own entries, the text shows so many. JSON has all. */
    private static final int SHOWN_FILES = 10;

    static boolean hasTree(Collection<String> features) {
        return !Collections.disjoint(features, TableFeature.ADAPTIVE_METADATA.names());
    }

    static String describe(TreeSettings settings) {
        return "mode " + settings.mode() + ", dialect " + settings.dialect()
                + (settings.columnUpdates() ? ", column updates" : "") + " (experimental)";
    }

    static @Nullable Map<String, ?> json(@Nullable TreeSettings settings) {
        return settings == null
                ? null
                : Json.object(
                        "mode", settings.mode().toString(),
                        "dialect", settings.dialect().toString(),
                        "revision", Dialect.REVISION,
                        "column_updates", settings.columnUpdates());
    }

    Map<String, ?> json() {
        Tree tree = outline.tree();
        return Json.object(
                "format", outline.mirror() ? "iceberg" : "delta",
                "location", outline.table(),
                "experimental", true,
                "version", outline.version(),
                "operation", outline.operation(),
                "tree", json(outline.settings()),
                "root",
                        Json.object(
                                "location", root().location(),
                                "bytes", root().size(),
                                "version", outline.treeVersion(),
                                "live_files", tree.liveFiles()),
                "leaves", tree.leaves().stream().map(TreeDrawing::json).toList(),
                "root_files",
                        tree.inlineFiles().stream()
                                .map(file -> Json.object(
                                        "location", file.location(),
                                        "status", status(file.lineage()),
                                        "rows", file.rows(),
                                        "deleted_rows",
                                                file.vector() == null
                                                        ? 0
                                                        : file.vector().cardinality()))
                                .toList(),
                "pending",
                        Json.object(
                                "log_files", outline.logFiles(),
                                "files", outline.pendingFiles(),
                                "removed_files", outline.pendingRemovals()),
                "written",
                        outline.written().entrySet().stream()
                                .map(file -> Json.object("location", file.getKey(), "bytes", file.getValue()))
                                .toList());
    }

    private static Map<String, ?> json(Leaf leaf) {
        Leaf.ColumnUpdate update = leaf.update();
        return Json.object(
                "location", leaf.location(),
                "status", status(leaf.lineage()),
                "bytes", leaf.size(),
                "entries", leaf.entries(),
                "live_entries", live(leaf),
                "deleted_entries", leaf.entries() - live(leaf),
                "deleted_by_root", leaf.deleted().count(),
                "replaced_by_root", leaf.replaced().count(),
                "column_update",
                        update == null
                                ? null
                                : Json.object(
                                        "location",
                                        update.location(),
                                        "bytes",
                                        update.size(),
                                        "vectors",
                                        update.vectors()));
    }

    void print(Console console) {
        console.row("Table", outline.table() + (outline.mirror() ? ", as an Iceberg v4 mirror" : ""));
        console.row("Version", outline.version() + (outline.operation().isEmpty() ? "" : ", " + outline.operation()));
        // A mirror has no log, and so no mode.
        console.row("Tree", describe(outline.settings()).replaceFirst(outline.mirror() ? "mode \\w+, " : "^", ""));
        console.line("");
        console.line("root " + file(root().location(), root().size()) + ": version " + outline.treeVersion() + ", "
                + Console.count(outline.tree().liveFiles(), "live file"));
        List<List<String>> branches = branches();
        for (int i = 0; i < branches.size(); i++) {
            boolean last = i == branches.size() - 1;
            console.line((last ? "`- " : "|- ") + branches.get(i).get(0));
            branches.get(i).stream().skip(1).forEach(below -> console.line((last ? "   " : "|  ") + "`- " + below));
        }
        console.line("");
        if (!outline.logFiles().isEmpty()) {
            console.row(
                    "Pending",
                    Console.count(outline.logFiles().size(), "log commit") + " since the root: "
                            + Console.count(outline.pendingFiles(), "file") + " added or changed, "
                            + Console.grouped(outline.pendingRemovals()) + " removed");
            outline.logFiles().forEach(file -> console.row("", name(file)));
        }
        long bytes = outline.written().values().stream().mapToLong(size -> size).sum();
        console.row("Wrote", Console.count(outline.written().size(), "metadata file") + ", " + Console.bytes(bytes));
        outline.written().forEach((file, size) -> console.row("", file(file, size)));
    }

    /** Each is a line, and those below it. */
    private List<List<String>> branches() {
        List<List<String>> branches = new ArrayList<>();
        for (Leaf leaf : outline.tree().leaves()) {
            String line = "leaf " + file(leaf.location(), leaf.size()) + ": " + status(leaf.lineage()) + ", "
                    + Console.grouped(live(leaf)) + " live, " + Console.grouped(leaf.entries() - live(leaf))
                    + " deleted";
            long ended = leaf.deleted().count() + leaf.replaced().count();
            line += ended == 0 ? "" : " (" + Console.grouped(ended) + " by this root)";
            Leaf.ColumnUpdate update = leaf.update();
            branches.add(
                    update == null
                            ? List.of(line)
                            : List.of(
                                    line,
                                    "column update " + file(update.location(), update.size()) + ": "
                                            + Console.count(update.vectors(), "vector")));
        }
        // What the root's commit changed comes first.
        List<TreeFile> files = outline.tree().inlineFiles().stream()
                .sorted(Comparator.comparing(file -> file.lineage().status() == Lineage.Status.EXISTING))
                .toList();
        for (TreeFile file : files.subList(0, Math.min(SHOWN_FILES, files.size()))) {
            branches.add(List.of("file " + name(file.location()) + ": " + status(file.lineage()) + ", "
                    + Console.count(file.rows(), "row")
                    + (file.vector() == null
                            ? ""
                            : ", " + Console.grouped(file.vector().cardinality()) + " deleted by a vector")));
        }
        if (files.size() > SHOWN_FILES) {
            long live = files.stream()
                    .skip(SHOWN_FILES)
                    .filter(file -> file.lineage().status().isLive())
                    .count();
            branches.add(List.of(Console.count(files.size() - SHOWN_FILES, "more file") + ": " + Console.grouped(live)
                    + " live, " + Console.grouped(files.size() - SHOWN_FILES - live) + " deleted"));
        }
        return branches;
    }

    private Tree.Root root() {
        return Objects.requireNonNull(outline.tree().root());
    }

    private String file(Location file, long bytes) {
        return name(file) + " (" + Console.bytes(bytes) + ")";
    }

    private String name(Location file) {
        return TreeMirror.relative(outline.table(), file.toString());
    }

    private static long live(Leaf leaf) {
        return leaf.lineage().status().isLive() ? leaf.liveFiles() : 0;
    }

    private static String status(Lineage lineage) {
        return lineage.status().name().toLowerCase(Locale.ROOT);
    }
}
