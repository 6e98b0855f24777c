package dev.firth.cli;

import dev.firth.copy.Durations;
import dev.firth.formats.Json;
import dev.firth.formats.delta.TreeExpiry;
import dev.firth.storage.ObjectStore;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "expire",
        description = "Experimental: delete a tree table's old versions, and the manifests that only they reach.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class TreeExpireCommand implements Subcommand {
    @Option(
            names = "--retain",
            order = 1,
            paramLabel = "DURATION",
            description = "Keep every version that was current within this time. Default: the table's"
                    + " delta.logRetentionDuration, or 30d.")
    @Nullable
    String retain;

    @Option(
            names = "--grace",
            order = 2,
            paramLabel = "DURATION",
            description =
                    "How long a reader or a writer may run. Nothing that was in use since is deleted. Default: 1h.")
    String grace = "1h";

    @Option(
            names = "--data-files",
            order = 3,
            description = "Also delete the data files inside the table that only the expiring versions list.")
    boolean dataFiles;

    @Mixin
    final TreeFlags flags = new TreeFlags();

    @Override
    public int run(Session session) {
        Duration retention = retain == null ? null : Durations.parse("--retain", retain);
        Duration longestRun = Durations.parse("--grace", grace);
        TreeExpiry.Result result;
        try (ObjectStore store = flags.storage.openStore(session)) {
            result = flags.open(store).expire(retention, longestRun, dataFiles, Instant.now());
        }
        Console console = session.console();
        if (session.json()) {
            Map<String, @Nullable Object> json = flags.json(flags.location());
            json.putAll(Json.object(
                    "oldest_version", result.oldestVersion(),
                    "expired_versions", result.expiredVersions(),
                    "retention_seconds", result.retention().toSeconds(),
                    "log_files_deleted", result.logFiles().files(),
                    "manifests_deleted", result.manifests().files(),
                    "data_files_deleted", result.dataFiles().files(),
                    "bytes_deleted",
                            result.logFiles().bytes()
                                    + result.manifests().bytes()
                                    + result.dataFiles().bytes(),
                    "warnings", result.warnings()));
            console.json(json);
            return 0;
        }
        console.line((flags.dryRun ? "Would expire " : "Expired ") + Console.count(result.expiredVersions(), "version")
                + " of " + flags.location() + " (experimental). The oldest left is " + result.oldestVersion());
        console.row("Log", describe(result.logFiles()));
        console.row("Manifests", describe(result.manifests()));
        console.row("Data", dataFiles ? describe(result.dataFiles()) : "kept, without --data-files");
        result.warnings().forEach(console::warning);
        return 0;
    }

    private static String describe(TreeExpiry.Deleted deleted) {
        return Console.count(deleted.files(), "file") + ", " + Console.bytes(deleted.bytes());
    }
}
