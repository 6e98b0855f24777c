package dev.firth.catalog;

import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.Statement;
import dev.firth.query.syntax.Token;
import java.util.stream.Stream;

/** A statement as the audit log has it: without its strings, and any other value that may be a secret. */
final class AuditText {
    private AuditText() {}

    /** A statement that failed may hold a key that lost its quotes, and so ends at its first equals sign. */
    static String of(Command step, boolean failed) {
        StringBuilder text = new StringBuilder();
        Token before = step.tokens().get(step.tokens().size() - 1);
        // Wherever options may be secrets, a number or a name may be one too.
        boolean masks = step.statement() instanceof Statement.Create create
                ? !create.target().type().isInDatabase()
                : step.statement() instanceof Statement.Alter alter
                        ? !alter.target().type().isInDatabase()
                        : step.statement() instanceof Statement.Execute;
        boolean inValues = false;
        for (Token token : step.tokens()) {
            inValues |= masks && before.is("=");
            boolean isValue = token.kind() == Token.Kind.WORD
                    ? before.is("=")
                            && Stream.of("TRUE", "FALSE", "ENV", "FILE").noneMatch(token::is)
                    : token.kind() == Token.Kind.NUMBER || token.kind() == Token.Kind.QUOTED;
            if (before.is("=")
                    && failed
                    && !(step.statement() instanceof Statement.Query || step.statement() instanceof Statement.Modify)) {
                text.append(" ...");
                break;
            }
            boolean joined = before.is(".") || before.is("(") || token.is(".") || token.is(")") || token.is(",");
            text.append(joined ? "" : " ").append(inValues && isValue ? "****" : token);
            before = token;
        }
        return text.toString().strip();
    }
}
