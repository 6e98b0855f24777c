package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What an {@code ALTER} does. */
public sealed interface Change {
    record Rename(Statement.Target to) implements Change {}

    record Assign(Options options) implements Change {}

    record Unset(List<Token> keys) implements Change {}

    /** {@code path} is that of an Iceberg metadata file. */
    record Refresh(@Nullable Token path, Options options) implements Change {}

    /** Resumes or suspends that of a linked database. */
    record Discovery(boolean on) implements Change {}

    record AssignLink(Options options) implements Change {}

    /** {@code verb} is {@code ADD}, {@code REMOVE} or {@code UNSET}. */
    record EditList(String verb, Token list, List<String> items) implements Change {}

    record AddLocation(Options location) implements Change {}

    record UpdateLocation(Token name, Options options) implements Change {}

    record RemoveLocation(Token name) implements Change {}

    record AddToken(Name name, Options options) implements Change {}

    record RemoveToken(Name name) implements Change {}
}
