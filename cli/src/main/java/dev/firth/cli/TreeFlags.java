package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.formats.delta.Transaction;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.formats.delta.TreeUpkeep;
import dev.firth.formats.tree.TreeEdit;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The flags that every action on a tree takes, and the report of those that commit. */
final class TreeFlags {
    @Parameters(paramLabel = "TABLE", description = "A path, or an s3://, gs:// or abfss:// location.")
    String table = "";

    @Option(names = "--dry-run", order = 20, description = "Tell what would happen, and change nothing.")
    boolean dryRun;

    @Mixin
    final StorageFlags storage = new StorageFlags();

    @Mixin
    final CommonFlags common = new CommonFlags();

    Location location() {
        return Location.parse(table);
    }

    TreeUpkeep open(ObjectStore store) {
        return new TreeUpkeep(store, location(), dryRun);
    }

    /** The fields that each action's JSON starts with. */
    Map<String, @Nullable Object> json(Location location) {
        return Json.object("location", location, "experimental", true, "dry_run", dryRun);
    }

    /** Returns the exit code. */
    int report(Session session, Location location, TreeUpkeep.Outcome outcome) {
        Transaction.Report commit = outcome.commit();
        TreeEdit.Written tree = commit == null ? null : commit.tree();
        List<TreeEdit.Manifest> manifests = tree == null ? List.of() : tree.manifests();
        long bytes = manifests.stream().mapToLong(TreeEdit.Manifest::size).sum();
        List<String> gained = without(outcome.features(), outcome.featuresBefore());
        List<String> lost = without(outcome.featuresBefore(), outcome.features());
        Console console = session.console();
        if (session.json()) {
            Map<String, @Nullable Object> json = json(location);
            json.putAll(Json.object(
                    "changed",
                    commit != null,
                    "version",
                    outcome.version(),
                    "tree",
                    TreeDrawing.json(outcome.settings()),
                    "features_added",
                    gained,
                    "features_removed",
                    lost,
                    "data_files",
                    tree == null ? null : (Object) tree.tree().liveFiles(),
                    "manifests_written",
                    manifests.size(),
                    "bytes_written",
                    bytes + (commit == null ? 0 : commit.commitBytes()),
                    "warnings",
                    outcome.warnings()));
            console.json(json);
            return 0;
        }
        TreeSettings settings = outcome.settings();
        console.line(
                (commit == null ? "Nothing to do: version " : dryRun ? "Would commit version " : "Committed version ")
                        + outcome.version() + " of " + location);
        console.row("Tree", settings == null ? "none; a classic Delta table" : TreeDrawing.describe(settings));
        if (tree != null) {
            console.row(
                    "Files",
                    Console.count(tree.tree().liveFiles(), "data file") + ", none rewritten; "
                            + Console.count(manifests.size(), "new manifest") + " of " + Console.bytes(bytes));
        }
        if (!gained.isEmpty()) {
            console.row("Added", String.join(", ", gained));
        }
        if (!lost.isEmpty()) {
            console.row("Removed", String.join(", ", lost));
        }
        outcome.warnings().forEach(console::warning);
        return 0;
    }

    private static List<String> without(Set<String> all, Set<String> others) {
        return all.stream().filter(name -> !others.contains(name)).sorted().toList();
    }
}
