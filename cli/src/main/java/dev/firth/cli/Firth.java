package dev.firth.cli;

import dev.firth.formats.Json;
import dev.firth.rows.cluster.Transport;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ParseResult;

/** Parses a command line, runs it, and turns whatever goes wrong into a message and an exit code. */
@Command(
        name = "firth",
        description = "Makes Delta Lake tables readable as Apache Iceberg, without copying a row, and proves it.",
        synopsisSubcommandLabel = "COMMAND",
        footer = "%nStart with 'firth demo'. 'firth COMMAND --help' lists a command's flags.")
final class Firth {
    private static final List<String> COMMANDS = List.of(
            "demo", "sync", "inspect", "compare", "copy", "run", "upgrade", "tree", "sql", "serve", "completion");

    private static final List<String> ON_CLUSTER = List.of("sync", "compare", "copy");

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Option(names = "--version", versionHelp = true, description = "Print Firth's version.")
    boolean version;

    private Firth() {}

    /** Returns the exit code. */
    static int run(String[] arguments, Console console, Map<String, String> environment) {
        return run(arguments, console, environment, null);
    }

    static int run(String[] arguments, Console console, Map<String, String> environment, @Nullable Transport cluster) {
        // Known before parsing, so that a usage error obeys them too.
        List<String> words = Arrays.asList(arguments);
        Session session = new Session(console, environment, words.contains("--json"), cluster);
        try {
            return dispatch(arguments, session);
        } catch (RuntimeException | Error e) {
            FirthException failure = explain(e);
            if (words.contains("--debug")) {
                // The parser's own message quotes the arguments.
                (e instanceof ParameterException ? failure : e).printStackTrace(console.err);
            }
            report(failure, session);
            return failure.code().exitCode();
        } finally {
            console.out.flush();
            console.err.flush();
        }
    }

    private static void report(FirthException failure, Session session) {
        if (session.json()) {
            session.console().json(Json.object("error", failure.fields()));
        } else {
            session.console().error(failure);
        }
    }

    private static int dispatch(String[] arguments, Session session) {
        Firth top = new Firth();
        // Reading a command's annotations takes a while, so the others are left out when one is named.
        boolean named = arguments.length > 0 && COMMANDS.contains(arguments[0]);
        List<String> offered = session.cluster() == null ? COMMANDS : ON_CLUSTER;
        if (named && !offered.contains(arguments[0])) {
            throw notOnCluster();
        } else if (!named && arguments.length > 0 && arguments[0].matches("[a-z][a-z-]{0,19}")) {
            // The parser would go on to a later word that is a command, and find fault with that one's arguments.
            throw noCommand("Unknown command " + arguments[0], offered);
        }
        ParseResult parsed = top.parser(named ? List.of(arguments[0]) : offered).parseArgs(arguments);
        ParseResult chosen = parsed;
        boolean help = parsed.isUsageHelpRequested();
        while (chosen.hasSubcommand()) {
            chosen = chosen.subcommand();
            help |= chosen.isUsageHelpRequested();
        }
        if (help) {
            chosen.commandSpec().commandLine().usage(session.console().out, CommandLine.Help.Ansi.OFF);
        } else if (top.version) {
            String version = Objects.requireNonNullElse(Firth.class.getPackage().getImplementationVersion(), "unknown");
            if (session.json()) {
                session.console().json(Json.object("version", version));
            } else {
                session.console().line("firth " + version);
            }
        } else if (chosen.commandSpec().userObject() instanceof Subcommand command) {
            if (session.cluster() != null && !command.suitsCluster()) {
                throw notOnCluster();
            }
            return command.run(session);
        } else {
            throw noCommand("No command was given", offered);
        }
        return 0;
    }

    /** Every command, with its flags. */
    static CommandLine commands() {
        return new Firth().parser(COMMANDS);
    }

    /** What a flag may be written as, with its negation if it has one. */
    static List<String> names(OptionSpec flag) {
        List<String> names = new ArrayList<>(List.of(flag.names()));
        if (flag.negatable()) {
            names.add(flag.command().negatableOptionTransformer().makeNegative(flag.longestName(), flag.command()));
        }
        return names;
    }

    private CommandLine parser(List<String> commands) {
        CommandLine line = new CommandLine(this);
        for (String name : commands) {
            line.addSubcommand(name, command(name));
        }
        return line.setExpandAtFiles(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setOverwrittenOptionsAllowed(true);
    }

    /** A {@link Subcommand}, or the specification of one. */
    private static Object command(String name) {
        return switch (name) {
            case "demo" -> new DemoCommand();
            case "sync" -> new SyncCommand();
            case "compare" -> new CompareCommand();
            case "copy" -> new CopyCommand().spec();
            case "run" -> new RunCommand();
            case "upgrade" -> new UpgradeCommand();
            case "tree" -> new TreeCommand();
            case "sql" -> new SqlCommand();
            case "serve" -> new ServeCommand();
            case "completion" -> new CompletionCommand();
            default -> new InspectCommand();
        };
    }

    private static FirthException noCommand(String message, List<String> offered) {
        return new FirthException(
                ErrorCode.USAGE,
                message,
                "Use one of " + String.join(", ", offered) + ". 'firth --help' describes them");
    }

    private static FirthException notOnCluster() {
        return new FirthException(
                ErrorCode.USAGE,
                "Only compare, copy and sync --lake run on a cluster",
                "Run this one with firth itself");
    }

    private static FirthException explain(Throwable failure) {
        if (failure instanceof ParameterException usage) {
            return new FirthException(
                    ErrorCode.USAGE,
                    withoutValues(usage),
                    "See '" + usage.getCommandLine().getCommandSpec().qualifiedName() + " --help'");
        }
        return FirthException.of(failure);
    }

    private static String arguments(CommandSpec command) {
        if (!command.subcommands().isEmpty()) {
            return "one of " + String.join(", ", command.subcommands().keySet());
        }
        List<String> labels =
                command.positionalParameters().stream().map(ArgSpec::paramLabel).toList();
        return labels.isEmpty()
                ? "only flags"
                : String.join(" ", labels) + ". A pattern, or a value with spaces, needs quotes";
    }

    /** A mistyped flag leaves its value unmatched, and that value may be a key. */
    private static String withoutValues(ParameterException usage) {
        if (usage instanceof CommandLine.UnmatchedArgumentException unmatched
                && !unmatched.getUnmatched().isEmpty()) {
            String first = unmatched.getUnmatched().get(0);
            if (first.startsWith("-")) {
                return "Unknown flag " + first.split("=", -1)[0];
            }
            return usage.getCommandLine().getParent() == null && first.matches("[a-z-]{1,20}")
                    ? "Unknown command " + first
                    : "There are too many arguments: the command takes "
                            + arguments(usage.getCommandLine().getCommandSpec());
        }
        return String.valueOf(usage.getMessage()).replaceAll("=[^'\\s]+'", "=...'");
    }
}
