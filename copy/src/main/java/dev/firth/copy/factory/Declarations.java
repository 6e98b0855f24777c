package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Parameter;
import dev.firth.copy.pipeline.Props;
import dev.firth.copy.pipeline.Reading;
import dev.firth.copy.pipeline.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters that a definition declares, and the values that a reference gives them. */
final class Declarations {
    private Declarations() {}

    /** Of variables, one with no default starts empty. */
    static List<Parameter> read(Node declared, boolean variables, Reading reading) {
        List<Parameter> parameters = new ArrayList<>();
        declared.entries().forEach((name, node) -> {
            Props props = reading.open(node).ignore("metadata", "description");
            Parameter.Type type = switch (props.choice(
                    "type",
                    "String",
                    "Int",
                    "Integer",
                    "Float",
                    "Bool",
                    "Boolean",
                    "Array",
                    "Object",
                    "SecureString")) {
                case "Int", "Integer" -> Parameter.Type.INT;
                case "Float" -> Parameter.Type.FLOAT;
                case "Bool", "Boolean" -> Parameter.Type.BOOL;
                case "Array" -> Parameter.Type.ARRAY;
                case "Object" -> Parameter.Type.OBJECT;
                case "SecureString" -> Parameter.Type.SECRET;
                default -> Parameter.Type.STRING;
            };
            Object fallback = Credentials.unwrapped(props.value("defaultValue"));
            if (fallback == null && variables) {
                fallback = switch (type) {
                    case ARRAY -> List.of();
                    case BOOL -> false;
                    case INT, FLOAT -> 0L;
                    default -> "";
                };
            }
            parameters.add(new Parameter(name, type, fallback, node));
        });
        return parameters;
    }

    static Map<String, @Nullable Object> arguments(Props given) {
        Map<String, @Nullable Object> arguments = new LinkedHashMap<>();
        given.keys().forEach(name -> arguments.put(name, Credentials.unwrapped(given.value(name))));
        return arguments;
    }

    /** The value of {@code dataset()} or {@code linkedService()}. */
    static Map<String, @Nullable Object> bind(Node body, Props given, Scope scope) {
        return Parameter.bind(
                read(body.get("parameters"), false, scope.reading()), arguments(given), given.node(), scope);
    }
}
