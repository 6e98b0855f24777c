package dev.firth.cli;

import dev.firth.bridge.Inspection;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.Json;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What sync and inspect print of a Delta log that follows an Iceberg table or a tree table. */
final class ReverseOutput {
    private ReverseOutput() {}

    static String describe(SyncReport report) {
        return (report.published() ? "Wrote" : "Already at") + " Delta version " + report.deltaVersion() + ": "
                + Console.count(report.dataFiles(), "data file")
                + (report.deleteFiles() > 0 ? ", " + Console.count(report.deleteFiles(), "deletion vector") : "")
                + (report.commits() > 1 ? ", after " + Console.count(report.commits(), "commit") : "");
    }

    /** Null if there is no log. */
    static @Nullable Map<String, ?> json(ReverseBridge.@Nullable Status log) {
        return log == null || log.version() == null
                ? null
                : Json.object(
                        "metadata_location",
                        log.root(),
                        "delta_version",
                        log.version(),
                        "lag_commits",
                        log.lagCommits());
    }

    static String describe(ReverseBridge.Status log) {
        Long lag = log.lagCommits();
        return log.version() == null
                ? "none"
                : "version " + log.version()
                        + (lag == null
                                ? ""
                                : lag == 0 ? ", up to date" : ", " + Console.count(lag, "commit") + " behind")
                        + ", at " + log.root();
    }

    /** The table with what would stop this sync, in place of what would stop a mirror. */
    static Inspection merge(Inspection table, ReverseBridge.Status log) {
        return new Inspection(
                table.format(),
                table.location(),
                table.tableId(),
                table.version(),
                table.protocol(),
                table.features(),
                table.columns(),
                table.partitionColumns(),
                table.size(),
                table.mirror(),
                log.blockers(),
                Stream.concat(table.warnings().stream(), log.warnings().stream())
                        .toList());
    }
}
