package dev.firth.cli;

import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes bash's completion. Picocli's completes no path for an argument that may also be a URI. */
final class BashCompletion {
    /** Where it offers no word, {@code -o default} offers paths. Bash makes a word of the sign in {@code --flag=value}. */
    private static final String SCRIPT = """
            _firth() {
              local at=firth word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD-1]} flags='' words='' i
              if [[ $word == = ]]; then word=''; elif [[ $flag == = ]]; then flag=${COMP_WORDS[COMP_CWORD-2]}; fi
              for ((i = 1; i < COMP_CWORD; i++)); do
                case "$at ${COMP_WORDS[i]}" in %s) at+=" ${COMP_WORDS[i]}" ;; esac
              done
              case $at in
            %s  esac
              if [[ $word == -* ]]; then words=$flags; fi
              COMPREPLY=($(compgen -W "$words" -- "$word"))
            }
            complete -o default -F _firth firth
            """;

    private final List<String> names = new ArrayList<>();
    private final StringBuilder cases = new StringBuilder();

    private BashCompletion() {}

    static String of(CommandSpec firth) {
        BashCompletion script = new BashCompletion();
        script.add(firth);
        return SCRIPT.formatted(String.join(" | ", script.names), script.cases);
    }

    private void add(CommandSpec command) {
        String name = "'" + command.qualifiedName() + "'";
        names.add(name);
        List<String> words = new ArrayList<>(command.subcommands().keySet());
        command.positionalParameters().forEach(parameter -> words.addAll(CompletionCommand.choices(parameter)));
        List<String> flags = new ArrayList<>();
        StringBuilder values = new StringBuilder();
        for (OptionSpec option : command.options()) {
            flags.addAll(Firth.names(option));
            if (!CompletionCommand.choices(option).isEmpty()) {
                values.append("      if [[ $flag == " + option.longestName() + " ]]; then words=" + choices(option)
                        + "; fi\n");
            }
        }
        cases.append("    " + name + ")\n      flags='" + String.join(" ", flags) + "'\n      words='"
                + String.join(" ", words) + "'\n" + values + "      ;;\n");
        command.subcommands().values().forEach(line -> add(line.getCommandSpec()));
    }

    private static String choices(ArgSpec argument) {
        return "'" + String.join(" ", CompletionCommand.choices(argument)) + "'";
    }
}
