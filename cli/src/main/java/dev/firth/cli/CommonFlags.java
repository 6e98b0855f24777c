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
            description = "The folder of connections.yaml and a server's files. Also FIRTH_HOME. Default: ~/.firth.")
    @Nullable
    Path home;

    @Option(
            names = {"-h", "--help"},
            order = 93,
            usageHelp = true,
            description = "Print this help.")
    boolean help;

    /** The home that the flag or the environment names, if either does. */
    @Nullable
    Path home(Session session) {
        String variable = session.environment().getOrDefault("FIRTH_HOME", "");
        return home != null || variable.isEmpty() ? home : Path.of(variable);
    }
}
