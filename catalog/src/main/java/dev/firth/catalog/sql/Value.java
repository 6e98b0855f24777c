package dev.firth.catalog.sql;

import dev.firth.query.syntax.Token;
import java.util.List;

/** What stands after {@code =}. */
public sealed interface Value {
    Token at();

    /** A string, a number, a word or a quoted name. */
    record Plain(Token at) implements Value {}

    /** {@code ENV('NAME')} or {@code FILE('path')}. */
    record Reference(Token at, String target) implements Value {}

    record Group(Token at, Options options) implements Value {}

    record Items(Token at, List<Value> items) implements Value {}
}
