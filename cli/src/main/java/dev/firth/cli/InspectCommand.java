package dev.firth.cli;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.Json;
import dev.firth.formats.delta.TableHead;
import dev.firth.formats.delta.TableState;
import dev.firth.formats.delta.TreeSettings;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Describe a table and its mirror, and tell what would stop a sync or trouble a reader.",
        footer = "%nThe flags are those of a sync that it should try out. It writes nothing.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class InspectCommand implements Subcommand {
    @Mixin
    final MirrorFlags flags = new MirrorFlags();

    @Option(
            names = "--tree",
            order = 0,
            description =
                    "Experimental: draw the metadata tree of a tree table or a v4 mirror, and what the version wrote.")
    boolean tree;

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        try (ObjectStore store = flags.settings.storage.openStore(session)) {
            if (tree) {
                TreeDrawing drawing = new TreeDrawing(TreeOutline.of(store, flags));
                if (session.json()) {
                    session.console().json(drawing.json());
                } else {
                    drawing.print(session.console());
                }
                return 0;
            }
            ReverseBridge bridge = flags.reverse(store, session);
            Inspection table = bridge != null && !bridge.isOfTree()
                    ? Inspection.ofIceberg(store, flags.location())
                    : flags.mirror(store, session).inspect(flags.options());
            // A mirror is never synced back.
            ReverseBridge.Status log =
                    bridge == null || (!bridge.isOfTree() && table.mirror() != null) ? null : bridge.inspect(flags.at);
            table = log == null ? table : ReverseOutput.merge(table, log);
            TreeSettings settings = treeOf(store, table);
            if (session.json()) {
                session.console().json(toJson(table, log, settings));
            } else {
                print(table, log, settings, session.console());
            }
        } catch (FirthException e) {
            throw flags.explain(e);
        }
        return 0;
    }

    /** Null also for a tree that is refused, which the blockers then tell. */
    private static @Nullable TreeSettings treeOf(ObjectStore store, Inspection table) {
        if (!TreeDrawing.hasTree(table.features())) {
            return null;
        }
        TableState state =
                TableHead.at(store, table.location(), table.version()).state();
        try {
            return TreeSettings.of(state);
        } catch (FirthException unknown) {
            return null;
        }
    }

    private static Map<String, ?> toJson(
            Inspection table, ReverseBridge.@Nullable Status log, @Nullable TreeSettings tree) {
        Inspection.Size size = table.size();
        Inspection.MirrorStatus mirror = table.mirror();
        return Json.object(
                "format", table.format(),
                "location", table.location(),
                "table_id", table.tableId(),
                "version", table.version(),
                "protocol", table.protocol(),
                "features", table.features(),
                "tree", TreeDrawing.json(tree),
                "schema",
                        table.columns().stream()
                                .map(field -> Json.object("name", field.name(), "type", field.type()))
                                .toList(),
                "partition_columns", table.partitionColumns(),
                "data_files", size == null ? null : size.files(),
                "rows", size == null ? null : size.rows(),
                "deleted_rows", size == null ? null : size.deletedRows(),
                "bytes", size == null ? null : size.bytes(),
                "files_to_mend", size == null ? null : size.filesToMend(),
                "mirror", mirror == null ? null : toJson(mirror),
                "delta_log", ReverseOutput.json(log),
                "blockers",
                        table.blockers().stream().map(InspectCommand::toJson).toList(),
                "warnings", table.warnings());
    }

    private static Map<String, ?> toJson(Inspection.MirrorStatus mirror) {
        return Json.object(
                "metadata_location", mirror.metadataLocation(),
                "source", mirror.source(),
                "format_version", mirror.formatVersion(),
                "delta_version", mirror.deltaVersion(),
                "lag_commits", mirror.lagCommits(),
                "snapshots", mirror.snapshots(),
                "mended_files", mirror.mendedFiles());
    }

    private static Map<String, ?> toJson(Inspection.Blocker blocker) {
        return Json.object("code", blocker.code(), "message", blocker.message(), "hint", blocker.hint());
    }

    private static void print(
            Inspection table, ReverseBridge.@Nullable Status log, @Nullable TreeSettings tree, Console console) {
        boolean delta = table.format().equals("delta");
        console.row("Table", table.location().toString());
        console.row("Format", (delta ? "Delta, " : "Iceberg, ") + table.protocol());
        console.row("Version", Long.toString(table.version()));
        if (!table.features().isEmpty()) {
            console.row("Features", String.join(", ", table.features()));
        }
        if (tree != null) {
            console.row("Tree", TreeDrawing.describe(tree));
        }
        Inspection.Size size = table.size();
        if (size != null) {
            console.row(
                    "Size",
                    Console.count(size.rows(), "row") + " in " + Console.count(size.files(), "file") + ", "
                            + Console.bytes(size.bytes())
                            + (size.deletedRows() > 0
                                    ? ", besides " + Console.count(size.deletedRows(), "deleted row")
                                    : ""));
        }
        String label = "Columns";
        for (Inspection.Field field : table.columns()) {
            boolean partition = table.partitionColumns().contains(field.name());
            console.row(label, field.name() + " " + field.type() + (partition ? " (partition)" : ""));
            label = "";
        }
        Inspection.MirrorStatus mirror = table.mirror();
        if (mirror != null) {
            Long lag = mirror.lagCommits();
            console.row(
                    "Mirror",
                    "Iceberg v" + mirror.formatVersion() + " at Delta version " + mirror.deltaVersion()
                            + (lag == null
                                    ? ""
                                    : lag == 0 ? ", up to date" : ", " + Console.count(lag, "commit") + " behind"));
            console.row("", delta ? mirror.metadataLocation().toString() : "of " + mirror.source());
        } else if (delta) {
            console.row("Mirror", "none");
        }
        if (log != null) {
            console.row("Delta log", ReverseOutput.describe(log));
        }
        if ((delta || log != null) && table.blockers().isEmpty()) {
            console.row("Sync", "nothing stops it");
        }
        for (Inspection.Blocker blocker : table.blockers()) {
            console.row("Refused", blocker.message());
            console.row("", blocker.hint());
        }
        if (size != null && size.filesToMend() > 0) {
            console.row("To mend", Console.count(size.filesToMend(), "file"));
        }
        table.warnings().forEach(warning -> console.row("Warning", warning));
    }
}
