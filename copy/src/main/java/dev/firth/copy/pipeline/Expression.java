package dev.firth.copy.pipeline;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A parsed expression of Data Factory's language, which Firth's YAML shares. */
sealed interface Expression {
    record Literal(@Nullable Object value) implements Expression {}

    /** The function's name is in lower case. */
    record Call(String name, String written, List<Expression> arguments) implements Expression {}

    /** With {@code optional}, what is not there is null. */
    record Member(Expression of, Expression key, boolean optional) implements Expression {}
}
