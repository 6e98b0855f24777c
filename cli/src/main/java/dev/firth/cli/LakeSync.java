package dev.firth.cli;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.formats.Json;
import dev.firth.rows.cluster.Cluster;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Syncs every table of a lake, or tells which would sync. One that fails stops no other. */
final class LakeSync {
    private final Lake lake;
    private final SyncOptions options;
    private final boolean dryRun;
    private final @Nullable Publisher publisher;
    private final Session session;
    private final List<Map<String, ?>> results = new ArrayList<>();
    private int failed;
    private int exitCode;

    LakeSync(Lake lake, SyncOptions options, boolean dryRun, @Nullable Publisher publisher, Session session) {
        this.publisher = publisher;
        this.lake = lake;
        this.options = options;
        this.dryRun = dryRun;
        this.session = session;
    }

    /** Returns the worst exit code of any table. A dry run that finds refusals has done its job. */
    int run(@Nullable Cluster cluster) {
        Lake.Contents contents = lake.search();
        if (cluster == null) {
            contents.tables().forEach(path -> take(path, LakeTable.of(lake, path, options, dryRun)));
        } else {
            LakeWork.spread(cluster, lake, contents.tables(), options, dryRun, this::take);
        }
        int mirrored = contents.tables().size() - failed;
        contents.unsearched().forEach(this::fail);
        if (session.json()) {
            session.console()
                    .json(Json.object(
                            "lake",
                            lake.root(),
                            "dry_run",
                            dryRun,
                            "mirrored",
                            mirrored,
                            "failed",
                            failed,
                            "tables",
                            results));
        } else {
            session.console()
                    .line((dryRun ? "Would mirror " : "Mirrored ") + Console.grouped(mirrored) + " of "
                            + Console.count(contents.tables().size(), "Delta table") + " in " + lake.root());
        }
        return dryRun && exitCode == 2 ? 0 : exitCode;
    }

    private void take(String path, LakeTable table) {
        try {
            if (table instanceof LakeTable.Synced synced) {
                synced(path, synced.report());
            } else if (table instanceof LakeTable.Inspected inspection) {
                inspected(path, inspection);
            } else if (table instanceof LakeTable.Failed lost) {
                fail(path, lost.failure().exception());
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            fail(path, FirthException.of(e));
        }
    }

    private void synced(String path, SyncReport report) {
        String publishedAs = publisher == null ? null : publisher.publish(publisher.table(lake, path), report);
        succeed(
                path,
                SyncCommand.describe(report, publishedAs),
                report.warnings(),
                SyncCommand.json(report, publishedAs));
    }

    private void inspected(String path, LakeTable.Inspected inspection) {
        Map<String, @Nullable Object> fields =
                Json.object("delta_version", inspection.version(), "warnings", inspection.warnings());
        String line = "Would mirror Delta version " + inspection.version();
        if (publisher != null) {
            String address = publisher.address(publisher.table(lake, path));
            fields.put("published_as", address);
            line += " as " + address;
        }
        succeed(path, line, inspection.warnings(), fields);
    }

    private void succeed(String path, String line, List<String> warnings, Map<String, ?> fields) {
        Map<String, @Nullable Object> result = Json.object("path", path, "error", null);
        result.putAll(fields);
        results.add(result);
        if (!session.json()) {
            warnings.forEach(warning -> session.console().warning(label(path) + warning));
            session.console().line(label(path) + line);
        }
    }

    private void fail(String path, FirthException failure) {
        failed++;
        exitCode = Math.max(exitCode, failure.code().exitCode());
        results.add(Json.object("path", path, "error", failure.fields()));
        if (!session.json()) {
            session.console().line(label(path) + failure.code() + ". " + failure.getMessage() + ". " + failure.hint());
        }
    }

    private static String label(String path) {
        return (path.isEmpty() ? "." : path) + ": ";
    }
}
