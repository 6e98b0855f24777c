package dev.firth.cli;

import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.TreeUpkeep;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        description =
                "Experimental: keep a table's files in the adaptive metadata tree, a draft that few engines read.",
        synopsisSubcommandLabel = "ACTION",
        footer = "%n'firth inspect --tree TABLE' draws a tree.",
        subcommands = {
            TreeEnableCommand.class,
            TreeCommand.Disable.class,
            TreeCommand.Compact.class,
            TreeExpireCommand.class
        })
final class TreeCommand implements Subcommand {
    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        throw new FirthException(
                ErrorCode.USAGE,
                "No action was given",
                "Use one of enable, disable, compact, expire. 'firth tree --help' describes them");
    }

    @Command(
            name = "disable",
            description = "Experimental: make a tree table a classic Delta table again, which today's engines read.",
            abbreviateSynopsis = true,
            sortOptions = false)
    static final class Disable implements Subcommand {
        @Mixin
        final TreeFlags flags = new TreeFlags();

        @Override
        public int run(Session session) {
            try (ObjectStore store = flags.storage.openStore(session)) {
                TreeUpkeep.Outcome outcome = flags.open(store).disable();
                Location log = flags.location().resolve("_delta");
                if (outcome.commit() != null && new DeltaLog(store, log).exists()) {
                    outcome = outcome.withWarning("firth sync no longer updates the Delta log at " + log
                            + ". Point its readers at the table itself");
                }
                return flags.report(session, flags.location(), outcome);
            }
        }
    }

    @Command(
            name = "compact",
            description = "Experimental: fold the log into the tree, and rewrite the leaves that are small or have"
                    + " deleted entries or a column update.",
            abbreviateSynopsis = true,
            sortOptions = false)
    static final class Compact implements Subcommand {
        @Mixin
        final TreeFlags flags = new TreeFlags();

        @Override
        public int run(Session session) {
            try (ObjectStore store = flags.storage.openStore(session)) {
                return flags.report(session, flags.location(), flags.open(store).compact());
            }
        }
    }
}
