package dev.firth.rows.servers.snowflake;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code NAME = value} pairs at the end of a statement. */
record Options(Map<String, String> written) {
    private static final Pattern PAIR = Pattern.compile("\\s*(\\w+)\\s*=\\s*");

    static Options parse(String text) {
        Map<String, String> written = new HashMap<>();
        Matcher pair = PAIR.matcher(text);
        for (int at = 0; !text.substring(at).isBlank(); ) {
            if (!pair.region(at, text.length()).lookingAt()) {
                throw Refusal.syntax(text.substring(at));
            }
            at = end(text, pair.end(), ' ');
            if (written.put(pair.group(1), text.substring(pair.end(), at)) != null) {
                throw Refusal.syntax("duplicate property " + pair.group(1));
            }
        }
        return new Options(written);
    }

    /** Where the next such character is, outside quotes and parentheses. */
    static int end(String text, int start, char stop) {
        int depth = 0;
        char quote = 0;
        for (int at = start; at < text.length(); at++) {
            char c = text.charAt(at);
            if (quote != 0) {
                at += c == '\\' && quote == '\'' ? 1 : 0;
                quote = c == quote ? 0 : quote;
            } else if (c == stop && depth == 0) {
                return at;
            } else {
                quote = c == '\'' || c == '"' ? c : 0;
                depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            }
        }
        return text.length();
    }

    static List<String> items(String text) {
        List<String> items = new ArrayList<>();
        for (int at = 0; at < text.length(); at = end(text, at, ',') + 1) {
            items.add(text.substring(at, end(text, at, ',')).strip());
        }
        return items;
    }

    boolean has(String name) {
        return written.containsKey(name);
    }

    String text(String name, String usual) {
        String value = written.getOrDefault(name, usual);
        return has(name) && value.startsWith("'") ? Translator.string(value) : value;
    }

    boolean is(String name, boolean usual) {
        return Boolean.parseBoolean(text(name, Boolean.toString(usual)));
    }

    List<String> list(String name, String... usual) {
        return has(name) ? items(inner(name)).stream().map(Translator::string).toList() : List.of(usual);
    }

    Options group(String name) {
        return parse(has(name) ? inner(name) : "");
    }

    private String inner(String name) {
        return written.get(name).substring(1, written.get(name).length() - 1);
    }
}
