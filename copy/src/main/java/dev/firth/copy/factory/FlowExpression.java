package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Operands;
import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The part of the data flow language that settings and row conditions need. */
final class FlowExpression {
    private static final int MOST_DEPTH = 50;
    private static final Pattern TOKEN = Pattern.compile(
            "(?s)\\s*+('(?:[^'\\\\]++|\\\\.)*+'|\"(?:[^\"\\\\]++|\\\\.)*+\"|\\{[^}]*+}|-?\\d++(?:\\.\\d++)?|\\$?[\\p{L}_][\\p{L}\\p{N}_]*+|[=!<>]=|&&|\\|\\||\\S)");
    private static final Map<String, String> COMPARISONS = Map.ofEntries(
            Map.entry("==", "="),
            Map.entry("!=", "<>"),
            Map.entry("<", "<"),
            Map.entry("<=", "<="),
            Map.entry(">", ">"),
            Map.entry(">=", ">="),
            Map.entry("equals", "="),
            Map.entry("notEquals", "<>"),
            Map.entry("lesser", "<"),
            Map.entry("lesserOrEqual", "<="),
            Map.entry("greater", ">"),
            Map.entry("greaterOrEqual", ">="));

    private final Deque<String> tokens = new ArrayDeque<>();
    private final Map<String, String> parameters;
    private int depth;

    /** What depends on the row, as Firth's filters spell it. */
    record Sql(String text, boolean column) {}

    /** Names what is not supported. */
    static final class Refusal extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Refusal(String what) {
            super(what + " is not supported", null, false, false);
        }
    }

    private FlowExpression(String text, Map<String, String> parameters, int depth) {
        TOKEN.matcher(text).results().forEach(token -> tokens.add(token.group(1)));
        this.parameters = parameters;
        this.depth = depth;
    }

    /** A text, number, boolean or list, or {@link Sql}. The parameters are expressions too. */
    static Object value(String text, Map<String, String> parameters) {
        return new FlowExpression(text, parameters, 0).whole();
    }

    static String quoted(String text) {
        return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'";
    }

    /** As a filter. */
    static String condition(Object value) {
        if (value instanceof Sql sql) {
            return sql.column ? sql.text + " = TRUE" : "(" + sql.text + ")";
        }
        throw new Refusal("a condition that mixes constants and columns in this way");
    }

    private Object whole() {
        Object value = either();
        if (!tokens.isEmpty()) {
            throw new Refusal("the operator " + tokens.peek().charAt(0));
        }
        return value;
    }

    private Object either() {
        Object value = both();
        while (take("||")) {
            value = logic("OR", value, both());
        }
        return value;
    }

    private Object both() {
        Object value = comparison();
        while (take("&&")) {
            value = logic("AND", value, comparison());
        }
        return value;
    }

    private Object comparison() {
        Object left = sum();
        String operator = tokens.isEmpty() ? null : COMPARISONS.get(tokens.peek());
        if (operator == null) {
            return left;
        }
        tokens.pop();
        return compare(operator, left, sum());
    }

    private Object sum() {
        Object value = primary();
        while (take("+")) {
            Object next = primary();
            if (!(value instanceof String)) {
                throw new Refusal("arithmetic");
            }
            value = text(value) + text(next);
        }
        return value;
    }

    private Object primary() {
        if (tokens.isEmpty() || ++depth > MOST_DEPTH) {
            throw new Refusal("an expression that is cut short or nested this deep");
        }
        String token = tokens.pop();
        Object value = switch (token.charAt(0)) {
            case '!' -> not(primary());
            case '(' -> call("", until(")"));
            case '[' -> until("]");
            case '\'', '"' -> string(token);
            case '$' -> parameter(token.substring(1));
            default -> word(token);
        };
        depth--;
        return value;
    }

    private Object word(String token) {
        if (token.matches("-?\\d.*")) {
            return new BigDecimal(token);
        } else if (!token.matches("(?s)[\\p{L}_].*|\\{.*}")) {
            throw new Refusal("the operator " + token);
        } else if (take("(")) {
            return call(token, until(")"));
        }
        return token.matches("true|false")
                ? (Object) token.equals("true")
                : new Sql('"' + FlowScript.name(token).replace("\"", "\"\"") + '"', true);
    }

    private Object call(String name, List<Object> arguments) {
        String operator = COMPARISONS.get(name);
        if (name.equals("concat")) {
            return arguments.stream().map(FlowExpression::text).collect(Collectors.joining());
        } else if (operator != null && arguments.size() == 2) {
            return compare(operator, arguments.get(0), arguments.get(1));
        }
        return switch (name + "/" + arguments.size()) {
            case "/1" -> arguments.get(0);
            case "true/0", "false/0" -> name.equals("true");
            case "toString/1" -> text(arguments.get(0));
            case "not/1" -> not(arguments.get(0));
            case "and/2", "or/2" -> logic(name.toUpperCase(Locale.ROOT), arguments.get(0), arguments.get(1));
            case "isNull/1" ->
                arguments.get(0) instanceof Sql sql && sql.column
                        ? new Sql(sql.text + " IS NULL", false)
                        : constant(arguments.get(0), false);
            case "in/2" ->
                arguments.get(0) instanceof List<?> items
                        ? items.stream()
                                .map(item -> compare("=", arguments.get(1), item))
                                .reduce(false, (one, other) -> logic("OR", one, other))
                        : constant(arguments.get(0), false);
            default -> throw new Refusal("the function " + name);
        };
    }

    private List<Object> until(String close) {
        List<Object> items = new ArrayList<>();
        while (!take(close)) {
            if (!items.isEmpty() && !take(",")) {
                throw new Refusal(
                        tokens.isEmpty()
                                ? "an open bracket"
                                : "the operator " + tokens.peek().charAt(0));
            }
            items.add(either());
        }
        return items;
    }

    private Object parameter(String name) {
        String text = parameters.get(name);
        if (text == null) {
            throw new Refusal("the parameter " + name + " with no value");
        }
        return new FlowExpression(text, parameters, depth).whole();
    }

    /** In double quotes, braces hold expressions. */
    private String string(String token) {
        if (token.length() < 2) {
            throw new Refusal("an open quote");
        }
        Pattern special = Pattern.compile(token.startsWith("\"") ? "(?s)\\\\(.)|\\{([^}]*)}" : "(?s)\\\\(.)");
        return special.matcher(token.substring(1, token.length() - 1)).replaceAll(part -> {
            int escape = part.group(1) == null ? -1 : "nrt".indexOf(part.group(1));
            return Matcher.quoteReplacement(
                    part.group(1) == null
                            ? text(new FlowExpression(part.group(2), parameters, depth).whole())
                            : escape < 0 ? part.group(1) : "\n\r\t".substring(escape, escape + 1));
        });
    }

    private static Object compare(String operator, Object left, Object right) {
        if (left instanceof Sql || right instanceof Sql) {
            return new Sql(operand(left) + " " + operator + " " + operand(right), false);
        }
        int order = left instanceof BigDecimal one && right instanceof BigDecimal other
                ? one.compareTo(other)
                : text(left).compareTo(text(right));
        return operator.contains(order == 0 ? "=" : order < 0 ? "<" : ">");
    }

    private static String operand(Object value) {
        if (value instanceof Sql sql && sql.column) {
            return sql.text;
        }
        return value instanceof String text ? "'" + text.replace("'", "''") + "'" : text(value);
    }

    private static Object logic(String operator, Object left, Object right) {
        if (left instanceof Boolean truth) {
            return truth == operator.equals("OR") ? left : right;
        }
        return right instanceof Boolean
                ? logic(operator, right, left)
                : new Sql(condition(left) + " " + operator + " " + condition(right), false);
    }

    private static Object not(Object value) {
        return value instanceof Boolean truth ? (Object) !truth : new Sql("NOT " + condition(value), false);
    }

    private static String text(Object value) {
        return Operands.text(constant(value, value));
    }

    private static Object constant(Object value, Object result) {
        if (value instanceof Sql) {
            throw new Refusal("computing with a column");
        }
        return result;
    }

    private boolean take(String token) {
        return token.equals(tokens.peek()) && tokens.poll() != null;
    }
}
