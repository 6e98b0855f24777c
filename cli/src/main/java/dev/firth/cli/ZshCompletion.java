package dev.firth.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes zsh's completion, which may be sourced or found on {@code fpath}. */
final class ZshCompletion {
    private ZshCompletion() {}

    static String of(CommandSpec firth) {
        return "#compdef firth\n\n" + function(firth)
                + "if [[ $funcstack[1] == _firth ]]; then _firth \"$@\"; else compdef _firth firth; fi\n";
    }

    private static String function(CommandSpec command) {
        List<String> arguments = new ArrayList<>();
        for (OptionSpec option : command.options()) {
            Firth.names(option).forEach(name -> arguments.add(flag(name, option)));
        }
        command.positionalParameters().forEach(parameter -> arguments.add(value(parameter)));
        StringBuilder text = new StringBuilder();
        String name = "_" + command.qualifiedName("_");
        String dispatch = "";
        if (!command.subcommands().isEmpty()) {
            arguments.addAll(List.of(": :->command", "*:: :->rest"));
            List<String> described = new ArrayList<>();
            command.subcommands().forEach((word, line) -> {
                text.append(function(line.getCommandSpec()));
                described.add(
                        word + ":" + plain(line.getCommandSpec().usageMessage().description()));
            });
            dispatch = """
                      local -a choices=(%s)
                      case $state in
                        command) _describe command choices ;;
                        rest) (( $+functions[%s_$words[1]] )) && %2$s_$words[1] ;;
                      esac
                    """.formatted(quoted(described), name);
        }
        return text + name + "() {\n  local context state state_descr line\n  local -A opt_args\n  _arguments "
                + quoted(arguments) + (dispatch.isEmpty() ? "\n" : " && return\n") + dispatch + "}\n\n";
    }

    private static String flag(String name, OptionSpec option) {
        boolean takesValue = option.arity().min() > 0;
        return (option.isMultiValue() ? "*" : "") + name + (takesValue ? "=" : "") + "["
                + plain(option.description()).replaceAll("[\\[\\]\\\\]", "\\\\$0") + "]"
                + (takesValue ? value(option) : "");
    }

    private static String value(ArgSpec argument) {
        List<String> choices = CompletionCommand.choices(argument);
        return ":" + argument.paramLabel().replace(":", "\\:") + ":"
                + (choices.isEmpty() ? "_files" : "(" + String.join(" ", choices) + ")");
    }

    private static String plain(String[] description) {
        return String.join(" ", description).replace("%%", "%").replaceAll("%n|\\R", " ");
    }

    private static String quoted(List<String> words) {
        return words.stream()
                .map(word -> "\\\n    '" + word.replace("'", "'\\''") + "'")
                .collect(Collectors.joining(" "));
    }
}
