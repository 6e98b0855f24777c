package dev.firth.copy.factory;

import dev.firth.copy.pipeline.Node;
import dev.firth.copy.pipeline.Scope;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Splits a data flow's script into its transformations, and their arguments into texts. */
final class FlowScript {
    private static final Pattern HEAD = Pattern.compile("(?s)\\s*+(?:([^(]*?)\\s+)?(\\w+)\\s*\\((.*)\\)\\s*");
    private static final Pattern NAME = Pattern.compile("\\s*+(\\w+)(?:@\\([^)]*\\))?");
    private static final Pattern OPTION = Pattern.compile("(?s)(\\w+)\\s*:(.*)");
    private static final Pattern CALL = Pattern.compile("(?s)(\\w+)\\s*\\((.*)\\)");

    /** The declarations between the braces of {@code parameters}. */
    final List<String> parameters = new ArrayList<>();

    final List<Stage> stages = new ArrayList<>();

    /**
     * One transformation.
     *
     * @param options the text of each {@code name: value}
     * @param calls each {@code name(...)} with the text inside it, in order
     */
    record Stage(
            String name,
            String operation,
            String input,
            Map<String, String> options,
            List<Map.Entry<String, String>> calls,
            Node at) {}

    static FlowScript parse(String script, Node at, Scope scope) {
        FlowScript parsed = new FlowScript();
        String rest = script.strip();
        Matcher declared = Pattern.compile("parameters\\s*\\{").matcher(rest);
        int close = declared.lookingAt() ? find(rest, declared.end(), "}") : -1;
        if (close > 0) {
            parsed.parameters.addAll(split(rest.substring(declared.end(), close)));
            rest = rest.substring(close + 1);
        }
        while (!rest.isBlank()) {
            int arrow = find(rest, 0, "~>");
            Matcher head = HEAD.matcher(arrow < 0 ? "" : rest.substring(0, arrow));
            Matcher name = NAME.matcher(rest).region(Math.min(rest.length(), arrow + 2), rest.length());
            if (!head.matches() || !name.lookingAt()) {
                scope.problem(at, "the script cannot be read after its transformation number " + parsed.stages.size());
                break;
            }
            parsed.add(name.group(1), head, at);
            rest = rest.substring(name.end());
        }
        return parsed;
    }

    /** The items between the commas that lie in no brackets or quotes. */
    static List<String> split(String text) {
        List<String> items = new ArrayList<>();
        for (int start = 0; start < text.length(); ) {
            int comma = find(text, start, ",");
            int end = comma < 0 ? text.length() : comma;
            items.add(text.substring(start, end).strip());
            start = end + 1;
        }
        items.removeIf(String::isEmpty);
        return items;
    }

    /** Where the symbol first stands outside brackets, quotes and comments, or -1. */
    static int find(String text, int from, String symbol) {
        int depth = 0;
        for (int at = from; at < text.length(); at++) {
            char c = text.charAt(at);
            if (depth == 0 && text.startsWith(symbol, at)) {
                return at;
            } else if (c == '\'' || c == '"' || c == '{') {
                for (at++; at < text.length() && text.charAt(at) != (c == '{' ? '}' : c); at++) {
                    at += text.charAt(at) == '\\' ? 1 : 0;
                }
            } else if (text.startsWith("/*", at)) {
                at = Math.max(at, text.indexOf("*/", at) + 1);
            } else {
                depth += c == '(' || c == '[' ? 1 : c == ')' || c == ']' ? -1 : 0;
            }
        }
        return -1;
    }

    /** A column's name, which is in braces if it is not a plain word. */
    static String name(String written) {
        String name = written.strip();
        return name.startsWith("{") && name.endsWith("}") ? name.substring(1, name.length() - 1) : name;
    }

    private void add(String name, Matcher head, Node at) {
        Map<String, String> options = new LinkedHashMap<>();
        List<Map.Entry<String, String>> calls = new ArrayList<>();
        for (String argument : split(head.group(3))) {
            Matcher option = OPTION.matcher(argument);
            Matcher call = CALL.matcher(argument);
            if (option.matches()) {
                options.put(option.group(1), option.group(2).strip());
            } else {
                calls.add(
                        call.matches()
                                ? Map.entry(call.group(1), call.group(2))
                                : Map.entry("an argument with no name", ""));
            }
        }
        String input = Objects.requireNonNullElse(head.group(1), "");
        stages.add(new Stage(
                name, head.group(2), input, options, calls, Node.of(at.place().below("[" + name + "]"), null)));
    }
}
