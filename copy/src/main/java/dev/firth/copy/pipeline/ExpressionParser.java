package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Expression.Call;
import dev.firth.copy.pipeline.Expression.Literal;
import dev.firth.copy.pipeline.Expression.Member;
import dev.firth.copy.pipeline.Operands.Unfit;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the expressions in a text. */
final class ExpressionParser {
    private static final int MOST_DEPTH = 100;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_$][\\p{L}\\p{M}\\p{N}_$-]*+");
    private static final Pattern NUMBER = Pattern.compile("[+-]?\\d{1,100}(\\.\\d{1,100})?");

    private final String text;
    private final boolean factory;
    private int at;

    private ExpressionParser(String text, boolean factory) {
        this.text = text;
        this.factory = factory;
    }

    /**
     * In Data Factory, a text that starts with {@code @} is one expression, and any with {@code @{...}} is a text. In
     * Firth's YAML only the latter counts, and one that is the whole text keeps its type.
     */
    static Expression parse(String text, boolean factory) {
        ExpressionParser parser = new ExpressionParser(text, factory);
        if (factory && text.length() > 1 && text.charAt(0) == '@' && "@{".indexOf(text.charAt(1)) < 0) {
            parser.at = 1;
            Expression whole = parser.expression(0);
            parser.skipSpace();
            if (parser.at < text.length()) {
                throw parser.expected("its end");
            }
            return whole;
        }
        return parser.template();
    }

    private Expression template() {
        List<Expression> parts = new ArrayList<>();
        StringBuilder plain = new StringBuilder();
        while (at < text.length()) {
            if (text.startsWith("@@{", at) || (factory && at == 0 && text.startsWith("@@"))) {
                plain.append('@');
                at += 2;
            } else if (text.startsWith("@{", at)) {
                parts.add(new Literal(plain.toString()));
                plain.setLength(0);
                at += 2;
                parts.add(expression(0));
                require('}');
            } else {
                plain.append(text.charAt(at++));
            }
        }
        if (parts.isEmpty()) {
            return new Literal(plain.toString());
        } else if (!factory && parts.size() == 2 && text.startsWith("@{") && plain.isEmpty()) {
            return parts.get(1);
        }
        parts.add(new Literal(plain.toString()));
        return new Call("concat", "concat", parts);
    }

    private Expression expression(int depth) {
        Expression value = primary(depth);
        for (int members = depth; members < MOST_DEPTH; members++) {
            boolean optional = take('?');
            if (take('.')) {
                value = new Member(value, new Literal(name()), optional);
            } else if (take('[')) {
                value = new Member(value, expression(members + 1), optional);
                require(']');
            } else if (optional) {
                throw expected(". or [");
            } else {
                return value;
            }
        }
        throw tooDeep();
    }

    private Expression primary(int depth) {
        if (depth >= MOST_DEPTH) {
            throw tooDeep();
        } else if (take('\'')) {
            return new Literal(quoted());
        }
        Matcher number = NUMBER.matcher(text).region(at, text.length());
        if (number.lookingAt()) {
            at = number.end();
            BigDecimal value = new BigDecimal(number.group());
            return new Literal(value.scale() == 0 && value.precision() < 19 ? (Object) value.longValue() : value);
        }
        String written = name();
        String name = written.toLowerCase(Locale.ROOT);
        List<Expression> arguments = new ArrayList<>();
        if (!take('(')) {
            return word(name, written);
        } else if (!take(')')) {
            do {
                arguments.add(expression(depth + 1));
            } while (take(','));
            require(')');
        }
        return new Call(name, written, arguments);
    }

    private Expression word(String name, String written) {
        if (name.equals("true") || name.equals("false") || name.equals("null")) {
            return new Literal(name.equals("null") ? null : name.equals("true"));
        } else if (!factory && name.equals("parameters")) {
            return new Member(new Call("pipeline", written, List.of()), new Literal(name), false);
        } else if (!factory && name.equals("steps")) {
            Expression step = take('.') ? new Literal(name()) : null;
            if (step == null) {
                require('[');
                step = expression(MOST_DEPTH - 2);
                require(']');
            }
            return new Call("activity", written, List.of(step));
        }
        throw expected(factory ? "( after a function's name" : "parameters.NAME, steps.NAME or a function");
    }

    private String quoted() {
        StringBuilder value = new StringBuilder();
        for (; at < text.length(); at++) {
            if (text.charAt(at) == '\'' && !text.startsWith("'", ++at)) {
                return value.toString();
            }
            value.append(text.charAt(at));
        }
        throw expected("a closing quote");
    }

    private String name() {
        skipSpace();
        Matcher name = NAME.matcher(text).region(at, text.length());
        if (!name.lookingAt()) {
            throw expected("a name, a number or a text in single quotes");
        }
        at = name.end();
        return name.group();
    }

    private boolean take(char symbol) {
        skipSpace();
        boolean found = at < text.length() && text.charAt(at) == symbol;
        at += found ? 1 : 0;
        return found;
    }

    private void require(char symbol) {
        if (!take(symbol)) {
            throw expected(String.valueOf(symbol));
        }
    }

    private void skipSpace() {
        while (at < text.length() && (Character.isWhitespace(text.charAt(at)) || text.charAt(at) == '\u00A0')) {
            at++;
        }
    }

    private Unfit expected(String what) {
        return new Unfit("the expression needs " + what + " at character " + (at + 1) + " (a literal @ is @@)");
    }

    private static Unfit tooDeep() {
        return new Unfit("the expression is nested more than " + MOST_DEPTH + " deep");
    }
}
