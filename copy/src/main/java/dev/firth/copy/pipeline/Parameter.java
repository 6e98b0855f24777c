package dev.firth.copy.pipeline;

import dev.firth.copy.pipeline.Operands.Unfit;
import dev.firth.storage.Secret;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A declared parameter or variable.
 *
 * @param fallback its default, as written; null if it has none
 */
public record Parameter(String name, Type type, @Nullable Object fallback, Node at) {
    /** What its values are. */
    public enum Type {
        STRING,
        INT,
        FLOAT,
        BOOL,
        DATE,
        TIMESTAMP,
        ARRAY,
        OBJECT,
        SECRET;

        /** The value as this type, or after a problem, unknown. */
        public @Nullable Object convert(@Nullable Object value, Consumer<String> problem) {
            try {
                return value == null || Operands.isUnknown(value) ? value : convert(value);
            } catch (Unfit e) {
                problem.accept(String.valueOf(e.getMessage()));
            } catch (DateTimeException e) {
                problem.accept("needs "
                        + (this == DATE ? "a date such as 2026-01-31" : "a timestamp such as 2026-01-31T12:00:00Z"));
            }
            return Operands.UNKNOWN;
        }

        private Object convert(Object value) {
            return switch (this) {
                case STRING, SECRET -> Operands.text(value);
                case INT -> Operands.whole(value);
                case FLOAT -> Operands.decimal(value);
                case BOOL -> Operands.truth(value);
                case DATE -> LocalDate.parse(Operands.text(value));
                case TIMESTAMP -> {
                    Moment moment = Moment.parse(value);
                    yield moment.utc() ? moment.time().toInstant(ZoneOffset.UTC) : moment.time();
                }
                case ARRAY -> Operands.list(value instanceof String text ? Operands.json(text) : value);
                case OBJECT -> {
                    if ((value instanceof String text ? Operands.json(text) : value) instanceof Map<?, ?> map) {
                        yield map;
                    }
                    throw new Unfit("needs an object");
                }
            };
        }
    }

    /**
     * Each parameter's value: the given one, or its default, or for a secret the one of its name.
     *
     * @param caller where the values were given, if that is in a file
     */
    public static Map<String, @Nullable Object> bind(
            List<Parameter> declared, Map<String, ? extends @Nullable Object> given, Node caller, Scope scope) {
        requireDistinct(declared.stream().map(Parameter::name).toList(), "declared", caller, scope);
        requireDistinct(given.keySet(), "given", caller, scope);
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (Parameter parameter : declared) {
            String key = Operands.key(given, parameter.name);
            Object value = key == null ? parameter.fallback : given.get(key);
            if (key == null && parameter.type == Type.SECRET) {
                Secret secret = scope.run.options.secrets.apply(parameter.name);
                value = secret == null ? value : secret.reveal();
            }
            if (value == null && key == null) {
                if (!scope.run.options.laterParameters) {
                    scope.problem(parameter.at, parameter.unset(caller));
                }
                value = Operands.UNKNOWN;
            }
            value = parameter.type.convert(
                    value, fault -> scope.problem(parameter.at, "the parameter " + parameter.name + " " + fault));
            if (parameter.type == Type.SECRET) {
                scope.conceal(value);
            }
            values.put(parameter.name, value);
        }
        for (String name : given.keySet()) {
            if (Operands.key(values, name) == null) {
                scope.problem(caller, "there is no parameter " + name + " among " + values.keySet());
            }
        }
        return values;
    }

    /** Names match in any case, so one of two values would be dropped. */
    private static void requireDistinct(Collection<String> names, String verb, Node caller, Scope scope) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!seen.add(name)) {
                scope.problem(caller, "the parameter " + name + " is " + verb + " twice, as case does not count");
            }
        }
    }

    private String unset(Node caller) {
        String way = caller.place().path().equals("$") ? "give --param " + name + "=VALUE" : "give it at " + caller;
        return "the parameter " + name + " has no value; " + (type == Type.SECRET ? Secrets.wayToGive(name) : way);
    }
}
