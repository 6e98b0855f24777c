package dev.firth.cli;

import dev.firth.parity.Status;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import picocli.CommandLine.Model.ArgSpec;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

class ReleasedFlagsTest {
    @Test
    void commandsAndFlags() throws IOException {
        List<String> facts = new ArrayList<>();
        for (CommandSpec command : commands(Firth.commands().getCommandSpec()).toList()) {
            String name = command.qualifiedName();
            facts.add(name + " needs "
                    + command.args().stream()
                            .filter(ArgSpec::required)
                            .map(ArgSpec::paramLabel)
                            .toList());
            command.positionalParameters()
                    .forEach(value -> facts.add(name + " argument " + value.index() + " takes " + value.arity()));
            for (OptionSpec flag : command.options()) {
                for (String spelling : Firth.names(flag)) {
                    facts.add(name + " " + spelling + " takes " + flag.arity()
                            + (flag.isMultiValue() ? ", repeats" : ""));
                }
            }
        }
        Released.check("flags.txt", facts);
    }

    @Test
    void errorCodesAndExitCodes() throws IOException {
        Released.check(
                "codes.txt",
                Stream.concat(
                                Stream.of(ErrorCode.values())
                                        .map(code -> "error " + code + " exits " + code.exitCode()
                                                + (code.retryable() ? ", may pass" : "")),
                                Stream.of(Status.values())
                                        .map(status -> "status " + status + " exits " + status.exitCode()))
                        .toList());
    }

    /** The command and all below it. */
    static Stream<CommandSpec> commands(CommandSpec command) {
        return Stream.concat(
                Stream.of(command),
                command.subcommands().values().stream().flatMap(line -> commands(line.getCommandSpec())));
    }
}
