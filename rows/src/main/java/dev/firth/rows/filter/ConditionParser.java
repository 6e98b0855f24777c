package dev.firth.rows.filter;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Condition;
import dev.firth.rows.Condition.Operator;
import dev.firth.rows.filter.Tokens.Kind;
import dev.firth.rows.filter.Tokens.Token;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;

/** Parses a filter against one side's columns. */
public final class ConditionParser {
    private static final int DEEPEST = 100;

    private final Tokens tokens;
    private final Function<String, Column> columns;
    private int depth;

    private ConditionParser(String text, Function<String, Column> columns) {
        this.tokens = new Tokens(text);
        this.columns = columns;
    }

    /** {@code columns} finds a column by the name that the filter gives it, or throws. */
    public static Condition parse(String text, Function<String, Column> columns) {
        ConditionParser parser = new ConditionParser(text, columns);
        Condition condition = parser.any();
        if (parser.tokens.peek().kind() != Kind.END) {
            throw Tokens.unexpected(parser.tokens.peek(), "AND, OR or the end");
        }
        return condition;
    }

    private Condition any() {
        List<Condition> parts = series("OR", this::all);
        return parts.size() == 1 ? parts.get(0) : new Condition.Or(parts);
    }

    private Condition all() {
        List<Condition> parts = series("AND", this::single);
        return parts.size() == 1 ? parts.get(0) : new Condition.And(parts);
    }

    private List<Condition> series(String separator, Supplier<Condition> part) {
        List<Condition> parts = new ArrayList<>();
        do {
            parts.add(part.get());
        } while (tokens.skip(separator));
        return parts;
    }

    private Condition single() {
        if (++depth > DEEPEST) {
            throw Tokens.problem(tokens.peek().position(), "it is nested more than " + DEEPEST + " deep");
        }
        Condition condition;
        if (tokens.skip("NOT")) {
            condition = new Condition.Not(single());
        } else if (tokens.skip("(")) {
            condition = any();
            tokens.require(")");
        } else {
            Token name = tokens.take();
            if (name.kind() != Kind.WORD && name.kind() != Kind.NAME) {
                throw Tokens.unexpected(name, "a column");
            } else if (tokens.skip("(")) {
                throw Tokens.problem(name.position(), "it cannot call functions such as " + name.value());
            }
            condition = test(columns.apply(name.value()));
        }
        depth--;
        return condition;
    }

    private Condition test(Column column) {
        if (tokens.skip("IS")) {
            boolean negated = tokens.skip("NOT");
            Condition state = state(column);
            return negated ? new Condition.Not(state) : state;
        } else if (tokens.skip("NOT")) {
            return new Condition.Not(membership(column));
        }
        for (Operator operator : Operator.values()) {
            if (tokens.skip(operator.symbol())
                    || (operator == Operator.EQUAL && tokens.skip("=="))
                    || (operator == Operator.NOT_EQUAL && tokens.skip("!="))) {
                return compare(column, operator);
            }
        }
        boolean alone = column.type().kind() == ColumnType.Kind.BOOLEAN
                && !tokens.peek().value().matches("(?i)IN|BETWEEN");
        return alone ? new Condition.Compare(column, Operator.EQUAL, true) : membership(column);
    }

    /** What follows IS, which is never unknown. */
    private Condition state(Column column) {
        Condition isNull = new Condition.IsNull(column);
        for (boolean truth : new boolean[] {true, false}) {
            if (column.type().kind() == ColumnType.Kind.BOOLEAN && tokens.skip(Boolean.toString(truth))) {
                return new Condition.And(
                        List.of(new Condition.Not(isNull), new Condition.Compare(column, Operator.EQUAL, truth)));
            }
        }
        tokens.require("NULL");
        return isNull;
    }

    private Condition membership(Column column) {
        if (tokens.skip("IN")) {
            tokens.require("(");
            List<Condition> choices = series(",", () -> compare(column, Operator.EQUAL));
            tokens.require(")");
            return new Condition.Or(choices);
        } else if (tokens.skip("BETWEEN")) {
            Condition low = compare(column, Operator.GREATER_OR_EQUAL);
            tokens.require("AND");
            return new Condition.And(List.of(low, compare(column, Operator.LESS_OR_EQUAL)));
        } else if (!tokens.skip("LIKE")) {
            throw Tokens.unexpected(tokens.peek(), "a comparison");
        }
        Token pattern = tokens.take();
        if (pattern.kind() != Kind.TEXT || column.type().kind() != ColumnType.Kind.STRING) {
            throw Tokens.problem(pattern.position(), "LIKE takes a text column and a pattern in single quotes");
        }
        return new Condition.Like(column, pattern.value());
    }

    private Condition compare(Column column, Operator operator) {
        boolean typed = tokens.skip("DATE") || tokens.skip("TIMESTAMP") || tokens.skip("TIME");
        Token literal = tokens.take();
        boolean truth = literal.kind() == Kind.WORD && literal.value().matches("(?i)true|false");
        if (literal.kind() != Kind.TEXT && (typed || (literal.kind() != Kind.NUMBER && !truth))) {
            throw Tokens.unexpected(literal, literal.value().equalsIgnoreCase("NULL") ? "IS NULL" : "a literal");
        }
        // Text in digits would be compared as text, which is seldom what an unquoted number means.
        Object value = column.type().kind() == ColumnType.Kind.STRING && literal.kind() != Kind.TEXT
                ? null
                : Literals.parse(column.type(), literal.value());
        if (value == null) {
            throw Tokens.problem(
                    literal.position(),
                    column.name() + " is " + column.type() + ", and " + literal.value() + " is not");
        }
        return new Condition.Compare(column, operator, value);
    }
}
