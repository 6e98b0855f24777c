package dev.firth.copy.pipeline;

import static dev.firth.copy.pipeline.Operands.UNKNOWN;

import dev.firth.copy.pipeline.Expression.Call;
import dev.firth.copy.pipeline.Expression.Literal;
import dev.firth.copy.pipeline.Expression.Member;
import dev.firth.copy.pipeline.Operands.Unfit;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Works out one text's expressions. Whatever is made from a secret becomes one. */
final class Evaluation {
    private static final Map<String, Integer> REFERENCES =
            Map.of("pipeline", 0, "dataset", 0, "linkedservice", 0, "item", 0, "activity", 1, "variables", 1);

    private final Scope scope;
    private final Node at;
    private int secretsRead;

    private Evaluation(Scope scope, Node at) {
        this.scope = scope;
        this.at = at;
    }

    /** After a problem, which the scope is told of, the value is unknown. */
    static @Nullable Object of(Node at, Scope scope) {
        Evaluation evaluation = new Evaluation(scope, at);
        Expression parsed;
        try {
            parsed = ExpressionParser.parse(at.text(), scope.pipeline.factory());
        } catch (Unfit e) {
            return evaluation.wrong(e.getMessage());
        }
        try {
            Object value = evaluation.isSound(parsed) ? evaluation.value(parsed) : UNKNOWN;
            if (evaluation.secretsRead > 0) {
                scope.run.masks.add(value);
            }
            return value;
        } catch (Unfit e) {
            // A branch that is not taken may well be one that cannot be worked out.
            return scope.checking && scope.branch ? UNKNOWN : evaluation.wrong(e.getMessage());
        }
    }

    private Object wrong(@Nullable String problem) {
        scope.reading.problems.add(at, String.valueOf(problem));
        return UNKNOWN;
    }

    /** Names every unknown function, also those that a condition would pass over. */
    private boolean isSound(Expression expression) {
        List<Expression> parts = List.of();
        String problem = null;
        if (expression instanceof Member member) {
            parts = List.of(member.of(), member.key());
        } else if (expression instanceof Call call) {
            parts = call.arguments();
            Integer exact = REFERENCES.get(call.name());
            Functions.Function function = Functions.find(call.name(), scope.pipeline.factory());
            if (exact == null && function == null) {
                problem = "the function " + call.written() + " is not supported";
            } else if (function == null ? !Objects.equals(exact, parts.size()) : !function.takes(parts.size())) {
                problem = "the function " + call.written() + " cannot take " + parts.size() + " arguments";
            }
        }
        if (problem != null) {
            wrong(problem);
        }
        return parts.stream().map(this::isSound).reduce(problem == null, Boolean::logicalAnd);
    }

    private @Nullable Object value(Expression expression) {
        if (expression instanceof Literal literal) {
            return literal.value();
        }
        int before = secretsRead;
        Object value = expression instanceof Call call ? call(call) : member((Member) expression);
        if (scope.run.masks.has(value)) {
            secretsRead++;
        } else if (secretsRead > before && !(value instanceof Map) && !(value instanceof List)) {
            scope.run.masks.add(value);
        }
        return value;
    }

    private @Nullable Object call(Call call) {
        List<@Nullable Object> arguments = new ArrayList<>();
        for (Expression argument : call.arguments()) {
            arguments.add(value(argument));
            Object first = arguments.get(0);
            if (call.name().equals("if") && first instanceof Boolean chosen) {
                return value(call.arguments().get(chosen ? 1 : 2));
            } else if (call.name().equals("if") && Operands.isUnknown(first)) {
                return UNKNOWN;
            } else if (Boolean.valueOf(call.name().equals("or")).equals(first)
                    && call.name().matches("and|or")) {
                return first;
            }
        }
        if (arguments.contains(UNKNOWN)) {
            return UNKNOWN;
        }
        Functions.Function function = Functions.find(call.name(), scope.pipeline.factory());
        try {
            return function == null
                    ? reference(call, arguments.isEmpty() ? "" : Operands.text(arguments.get(0)))
                    : function.body().apply(new Functions.Arguments(arguments, scope));
        } catch (Unfit e) {
            throw new Unfit(call.written() + " " + e.getMessage());
        } catch (ArithmeticException | DateTimeException | IllegalArgumentException e) {
            throw new Unfit(call.written() + " got a value that is malformed or out of range");
        }
    }

    private @Nullable Object reference(Call call, String name) {
        return switch (call.name()) {
            case "pipeline" -> scope.describe();
            case "activity" -> step(name);
            case "variables" -> {
                String key = Operands.key(scope.variables, name);
                yield key == null ? wrong("there is no variable " + name) : scope.variables.get(key);
            }
            default ->
                scope.locals.containsKey(call.name())
                        ? scope.locals.get(call.name())
                        : wrong(call.written() + "() means nothing in this place");
        };
    }

    private Object step(String name) {
        if (!scope.visible.contains(name)) {
            return wrong(name + " is not among the steps that this one depends on");
        } else if (scope.checking) {
            return UNKNOWN;
        }
        Scope.Result result = scope.result(name);
        if (result == null) {
            throw new Unfit("needs the step " + name + ", which has not run");
        }
        secretsRead += result.secure() ? 1 : 0;
        return result.fields();
    }

    private @Nullable Object member(Member member) {
        Object whole = value(member.of());
        Object key = value(member.key());
        if (Operands.isUnknown(whole) || Operands.isUnknown(key)) {
            return UNKNOWN;
        } else if (whole instanceof Map<?, ?> map) {
            String name = Operands.key(map, Operands.text(key));
            if (name != null || member.optional()) {
                return name == null ? null : map.get(name);
            }
            throw new Unfit("there is no " + Operands.text(key) + " among " + map.keySet());
        } else if (whole instanceof List<?> list && key instanceof Long position) {
            boolean within = position >= 0 && position < list.size();
            if (within || member.optional()) {
                return within ? list.get(position.intValue()) : null;
            }
            throw new Unfit("there is no item " + position + " in an array of " + list.size());
        } else if (whole == null && member.optional()) {
            return null;
        }
        throw new Unfit(Operands.text(key) + " cannot be taken from " + Operands.kind(whole));
    }
}
