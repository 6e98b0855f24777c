package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A statement with its words. One that is made of values was never text: its names are exact, and its words serve only
 * the audit log.
 */
public record Command(List<Token> tokens, Statement statement) {
    /** The place of what is in no script. */
    public static final Token NOWHERE = new Token(Token.Kind.END, "", 0, 0);

    public static Statement.Target target(ObjectType type, List<String> names) {
        return new Statement.Target(type, names.stream().map(Command::exact).toList(), NOWHERE);
    }

    /**
     * A key in lower case with underscores stands for a word, and any other for a key in quotes. An object is a group,
     * unless its one key is {@code env} or {@code file}. Null is left out.
     *
     * @param options plain JSON values
     */
    public static Command create(Statement.Target target, Map<?, ?> options) {
        List<Token> tokens = words("CREATE", target);
        return new Command(tokens, new Statement.Create(target, false, false, options(options, tokens)));
    }

    /** {@code mode} is as in {@link Statement.Drop}. */
    public static Command drop(Statement.Target target, String mode) {
        List<Token> tokens = words("DROP", target);
        tokens.add(word(mode));
        return new Command(tokens, new Statement.Drop(target, false, mode));
    }

    public static Command refresh(Statement.Target table) {
        List<Token> tokens = words("ALTER", table);
        tokens.add(word("REFRESH"));
        return new Command(tokens, new Statement.Alter(table, false, new Change.Refresh(null, new Options(NOWHERE))));
    }

    /** With a type in {@code future}, it is about such things that will be made in {@code on}. */
    public static Command grant(
            boolean revoke, String privilege, Statement.Target on, @Nullable ObjectType future, Statement.Target to) {
        Token what = word(privilege.toUpperCase(Locale.ROOT).replace('_', ' '));
        List<Token> tokens = new ArrayList<>(List.of(word(revoke ? "REVOKE" : "GRANT"), what));
        tokens.addAll(words(future == null ? "ON" : "ON FUTURE " + future + "S IN", on));
        tokens.addAll(words(revoke ? "FROM" : "TO", to));
        return new Command(tokens, new Statement.Grant(revoke, List.of(what), on, future, future != null, to));
    }

    @Override
    public String toString() {
        return statement.getClass().getSimpleName();
    }

    private static Name exact(String name) {
        return new Name(name, true);
    }

    private static List<Token> words(String verb, Statement.Target target) {
        String name = Name.join(
                target.name().stream().map(part -> Name.of(part.stored())).toList());
        return new ArrayList<>(Stream.of(verb, target.type().toString(), name)
                .map(Command::word)
                .toList());
    }

    /** It adds their words to {@code tokens}. */
    private static Options options(Map<?, ?> values, List<Token> tokens) {
        Options options = new Options(NOWHERE);
        values.forEach((name, value) -> {
            if (value != null) {
                String text = name.toString();
                Token key = NOWHERE.with(text.matches("[a-z][a-z0-9_]*") ? Token.Kind.WORD : Token.Kind.STRING, text);
                tokens.addAll(List.of(key, symbol("=")));
                options.add(key, value(value, tokens));
            }
        });
        return options;
    }

    private static Value value(@Nullable Object value, List<Token> tokens) {
        if (value instanceof Map<?, ?> object) {
            for (String source : List.of("env", "file")) {
                if (object.size() == 1 && object.get(source) instanceof String target) {
                    Token at = word(source.toUpperCase(Locale.ROOT));
                    tokens.addAll(List.of(at, symbol("("), NOWHERE.with(Token.Kind.STRING, target), symbol(")")));
                    return new Value.Reference(at, target);
                }
            }
            tokens.add(symbol("("));
            Value group = new Value.Group(symbol("("), options(object, tokens));
            tokens.add(symbol(")"));
            return group;
        } else if (value instanceof List<?> list) {
            tokens.add(symbol("("));
            List<Value> items = new ArrayList<>();
            list.forEach(item -> items.add(value(item, tokens)));
            tokens.add(symbol(")"));
            return new Value.Items(symbol("("), items);
        } else if (value == null) {
            throw NOWHERE.error("a list holds null", "Leave it out");
        }
        Token.Kind kind = value instanceof Boolean
                ? Token.Kind.WORD
                : value instanceof Long || value instanceof BigDecimal ? Token.Kind.NUMBER : Token.Kind.STRING;
        Token token = NOWHERE.with(kind, value.toString());
        tokens.add(token);
        return new Value.Plain(token);
    }

    private static Token word(String text) {
        return NOWHERE.with(Token.Kind.WORD, text);
    }

    private static Token symbol(String text) {
        return NOWHERE.with(Token.Kind.SYMBOL, text);
    }
}
