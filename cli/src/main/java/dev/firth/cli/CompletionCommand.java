package dev.firth.cli;

import dev.firth.formats.Json;
import java.util.Locale;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        description = "Print a script that completes commands, flags and paths in a shell.",
        footer = "%nIn ~/.bashrc: source <(firth completion bash)"
                + "%nIn ~/.zshrc, after compinit: source <(firth completion zsh)",
        abbreviateSynopsis = true,
        sortOptions = false)
final class CompletionCommand implements Subcommand {
    /** Those that there is a script for. */
    enum Shell {
        BASH,
        ZSH;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    @Parameters(paramLabel = "bash|zsh", description = "The shell.")
    Shell shell = Shell.BASH;

    @Mixin
    final CommonFlags common = new CommonFlags();

    @Override
    public int run(Session session) {
        CommandLine firth = Firth.commands();
        String script =
                shell == Shell.BASH ? AutoComplete.bash("firth", firth) : ZshCompletion.of(firth.getCommandSpec());
        if (session.json()) {
            session.console().json(Json.object("script", script));
        } else {
            session.console().out.print(script);
        }
        return 0;
    }
}
