package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Predicate;

/** A list of {@code KEY = value}. A value of the wrong kind is a syntax error at its place. */
public final class Options {
    /** The one option with no value. */
    public static final String COPY_GRANTS = "COPY GRANTS";

    private final Token start;
    private final Map<String, Option> options = new LinkedHashMap<>();

    /** A key in quotes keeps its case. */
    public record Option(Token key, Value value) {}

    Options(Token start) {
        this.start = start;
    }

    /** Reads up to the statement's end or a closing bracket. Commas between options may be left out. */
    static Options parse(Cursor cursor) {
        return parse(cursor, place -> false);
    }

    static Options parse(Cursor cursor, Predicate<Cursor> ends) {
        return new Options(cursor.peek()).addAll(cursor, ends);
    }

    Options addAll(Cursor cursor, Predicate<Cursor> ends) {
        while (cursor.peek().kind() != Token.Kind.END && !cursor.peek().is(")") && !ends.test(cursor)) {
            Token first = cursor.peek();
            if (cursor.accept(COPY_GRANTS)) {
                Token both = first.with(Token.Kind.WORD, COPY_GRANTS);
                options.put(COPY_GRANTS, new Option(both, new Value.Plain(both)));
                continue;
            }
            Token key = cursor.key();
            cursor.expect("=");
            add(key, value(cursor));
            cursor.accept(",");
        }
        return this;
    }

    void add(Token key, Value value) {
        if (options.put(keyOf(key), new Option(key, value)) != null) {
            throw key.error("this option is given twice", "Keep one");
        }
    }

    /** The options of {@code COMMENT ON}. */
    static Options comment(Token text) {
        Options options = new Options(text);
        Token key = text.with(Token.Kind.WORD, "COMMENT");
        options.options.put(key.text(), new Option(key, new Value.Plain(text)));
        return options;
    }

    public static String keyOf(Token key) {
        return key.kind() == Token.Kind.WORD ? key.upper() : key.text();
    }

    public Collection<Option> all() {
        return options.values();
    }

    /** Refuses any other key. */
    public Options only(List<String> keys) {
        all().forEach(option -> requireAmong(option.key, keys));
        return this;
    }

    public Options only(String... keys) {
        return only(List.of(keys));
    }

    public static void requireAmong(Token key, List<String> keys) {
        if (!keys.contains(keyOf(key))) {
            throw key.error(
                    "the option " + (key.kind() == Token.Kind.WORD || !key.isInScript() ? key.text() + " " : "")
                            + "does not belong here",
                    keys.isEmpty() ? "Leave it out" : "Use " + String.join(", ", keys));
        }
    }

    /** Refuses these keys. {@code reason} follows the key in the message. */
    public void forbid(String reason, String... keys) {
        for (String key : keys) {
            if (has(key)) {
                throw error(key, reason, "Leave it out");
            }
        }
    }

    public boolean has(String key) {
        return options.containsKey(key);
    }

    /** Refuses the options if the key is missing. */
    public Value value(String key) {
        Option option = options.get(key);
        if (option == null) {
            throw start.error("the option " + key + " is missing", "Add " + key + " = ...");
        }
        return option.value;
    }

    public FirthException error(String key, String problem, String hint) {
        return value(key).at().error(key + " " + problem, hint);
    }

    public String text(String key) {
        if (value(key) instanceof Value.Plain plain && plain.at().kind() == Token.Kind.STRING) {
            return plain.at().text();
        }
        throw error(key, "takes a string", "Put it in single quotes");
    }

    /** A list of strings, or one. */
    public List<String> texts(String key) {
        List<Value> items = value(key) instanceof Value.Items list ? list.items() : List.of(value(key));
        if (!items.stream()
                .allMatch(item -> item instanceof Value.Plain && item.at().kind() == Token.Kind.STRING)) {
            throw error(key, "takes strings", "Write ('a', 'b')");
        }
        return items.stream().map(item -> item.at().text()).toList();
    }

    public boolean truth(String key) {
        return choice(key, "TRUE", "FALSE").equals("TRUE");
    }

    /** One of some words, in any case, in quotes or not. */
    public String choice(String key, String... choices) {
        if (value(key) instanceof Value.Plain plain
                && List.of(choices).contains(plain.at().upper())) {
            return plain.at().upper();
        }
        throw error(key, "has a value that Firth does not know", "Use " + String.join(" or ", choices));
    }

    public long number(String key, long least, long most) {
        String digits = value(key) instanceof Value.Plain plain ? plain.at().text() : "";
        if (!digits.matches("\\d{1,18}") || Long.parseLong(digits) < least || Long.parseLong(digits) > most) {
            throw error(key, "is out of range", "Give a whole number from " + least + " to " + most);
        }
        return Long.parseLong(digits);
    }

    /** The name of another object, bare or inside a string. */
    public Statement.Target target(String key, ObjectType type) {
        if (!(value(key) instanceof Value.Plain plain) || plain.at().kind() == Token.Kind.NUMBER) {
            throw error(key, "takes a name", "Name the " + type.noun().toLowerCase(Locale.ROOT));
        }
        Token at = plain.at();
        return at.kind() == Token.Kind.STRING && at.isInScript()
                ? Parser.target(type, at.text(), at)
                : new Statement.Target(type, List.of(new Name(at.text(), at.kind() != Token.Kind.WORD)), at);
    }

    public Options group(String key) {
        return group(key, value(key));
    }

    /** One group, or a list of them. */
    public List<Options> groups(String key) {
        return value(key) instanceof Value.Items list
                ? list.items().stream().map(item -> group(key, item)).toList()
                : List.of(group(key));
    }

    private static Options group(String key, Value value) {
        if (value instanceof Value.Group group) {
            return group.options();
        }
        throw value.at().error(key + " takes options in brackets", "Write " + key + " = (KEY = value ...)");
    }

    private static Value value(Cursor cursor) {
        Token at = cursor.peek();
        if (cursor.accept("(")) {
            Value value = cursor.ahead(1).is("=") ? new Value.Group(at, parse(cursor)) : items(at, cursor);
            cursor.expect(")");
            return value;
        } else if (cursor.accept("ENV (") || cursor.accept("FILE (")) {
            Value reference = new Value.Reference(at, cursor.string().text());
            cursor.expect(")");
            return reference;
        } else if (at.kind() == Token.Kind.SYMBOL || at.kind() == Token.Kind.END) {
            throw at.error("expected a value", "Give a string in single quotes, a number or a name");
        }
        return new Value.Plain(cursor.next());
    }

    private static Value items(Token at, Cursor cursor) {
        List<Value> items = new ArrayList<>();
        while (!cursor.peek().is(")")) {
            items.add(value(cursor));
            cursor.accept(",");
        }
        return new Value.Items(at, items);
    }
}
