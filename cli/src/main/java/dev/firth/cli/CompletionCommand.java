package dev.firth.cli;

import dev.firth.formats.Json;
import java.util.List;
import java.util.Locale;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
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
        CommandSpec firth = Firth.commands().getCommandSpec();
        String script = shell == Shell.BASH ? BashCompletion.of(firth) : ZshCompletion.of(firth);
        if (session.json()) {
            session.console().json(Json.object("script", script));
        } else {
            session.console().out.print(script);
        }
        return 0;
    }

    /** Those that a label such as {@code net|all} lists. A value that has none may be a path. */
    static List<String> choices(ArgSpec argument) {
        String label = argument.paramLabel();
        return label.matches("[a-z0-9]+(\\|[a-z0-9]+)+") ? List.of(label.split("\\|")) : List.of();
    }
}
