package dev.firth.cli;

import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The flags that every command takes. */
final class CommonFlags {
    @Option(names = "--json", order = 90, description = "Print the result, or the error, as one JSON object.")
    boolean json;

    @Option(names = "--debug", order = 91, description = "Print the stack trace of a failure.")
    boolean debug;

    @Option(
            names = "--home",
            order = 92,
            paramLabel = "DIR",
            description = "Where Firth keeps files of its own. Also FIRTH_HOME. Mirrors need none.")
    @Nullable
    Path home;

    @Option(
            names = {"-h", "--help"},
            order = 93,
            usageHelp = true,
            description = "Print this help.")
    boolean help;
}
