package dev.firth.cli;

import dev.firth.copy.factory.Upgrade;
import dev.firth.formats.Json;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        description = "Rewrite a Data Factory's legacy Snowflake definitions as version 2.",
        abbreviateSynopsis = true,
        sortOptions = false)
final class UpgradeCommand implements Subcommand {
    @Parameters(index = "0", paramLabel = "DIR", description = "The factory's folder, or one of its files.")
    Path path = Path.of("");

    @Option(names = "--dry-run", order = 1, description = "Say what would change, and change nothing.")
    boolean dryRun;

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        Upgrade.Report report = Upgrade.run(path, dryRun);
        Console console = session.console();
        if (session.json()) {
            List<?> files = report.files().stream()
                    .map(one -> Json.object("file", one.file(), "changes", one.changes()))
                    .toList();
            console.json(Json.object("dry_run", dryRun, "files", files, "warnings", report.warnings()));
            return 0;
        }
        report.warnings().forEach(console::warning);
        for (Upgrade.Rewritten one : report.files()) {
            console.line(one.file().toString());
            one.changes().forEach(change -> console.line("  " + change));
        }
        console.line((dryRun ? "Would upgrade " : "Upgraded ")
                + Console.count(report.files().size(), "file"));
        return 0;
    }
}
