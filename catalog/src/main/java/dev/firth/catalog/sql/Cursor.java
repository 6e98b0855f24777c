package dev.firth.catalog.sql;

import dev.firth.query.Name;
import dev.firth.query.syntax.Token;
import dev.firth.storage.FirthException;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A place in a statement's tokens. It remembers what was tried there, for the error. */
final class Cursor {
    private final List<Token> tokens;
    private final Set<String> tried = new LinkedHashSet<>();
    private int at;

    Cursor(List<Token> tokens) {
        this.tokens = tokens;
    }

    Token peek() {
        return ahead(0);
    }

    Token ahead(int count) {
        return tokens.get(Math.min(at + count, tokens.size() - 1));
    }

    Token next() {
        Token token = peek();
        at++;
        tried.clear();
        return token;
    }

    /** Steps to the statement's end, and returns what it passed, with the {@code END}. */
    List<Token> rest() {
        List<Token> rest = tokens.subList(at, tokens.size());
        at = tokens.size() - 1;
        return rest;
    }

    /** Steps over all of these keywords, which spaces part, or over none. */
    boolean accept(String phrase) {
        String[] words = phrase.split(" ", -1);
        for (int i = 0; i < words.length; i++) {
            if (!ahead(i).is(words[i])) {
                tried.add(phrase);
                return false;
            }
        }
        at += words.length;
        tried.clear();
        return true;
    }

    /** The one of the phrases that stands here, or the empty text. */
    String acceptAny(String... phrases) {
        return Stream.of(phrases).filter(this::accept).findFirst().orElse("");
    }

    /** Returns the one that stands here. */
    String expect(String... phrases) {
        String found = acceptAny(phrases);
        if (found.isEmpty()) {
            throw unexpected();
        }
        return found;
    }

    /** Steps over a phrase, after whose first words the rest must follow. */
    boolean begins(String first, String rest) {
        if (!accept(first)) {
            return false;
        }
        Stream.of(rest.split(" ", -1)).forEach(this::expect);
        return true;
    }

    Token string() {
        return take("a string in single quotes", Token.Kind.STRING);
    }

    Token word() {
        return take("a word", Token.Kind.WORD);
    }

    Token key() {
        tried.clear();
        return take("an option's name", Token.Kind.WORD, Token.Kind.QUOTED, Token.Kind.STRING);
    }

    Token number() {
        return take("a number", Token.Kind.NUMBER);
    }

    int count() {
        Token number = number();
        if (!number.text().matches("\\d{1,9}")) {
            throw number.error("expected a whole number", "Give up to 9 digits");
        }
        return Integer.parseInt(number.text());
    }

    Name name() {
        if (peek().kind() == Token.Kind.NUMBER) {
            throw peek().error("a name starts with a digit", "Put it in double quotes");
        }
        tried.clear();
        Token token = take("a name", Token.Kind.WORD, Token.Kind.QUOTED);
        return new Name(token.text(), token.kind() == Token.Kind.QUOTED);
    }

    Statement.Target target(ObjectType type) {
        Token start = peek();

        List<Name> parts = new ArrayList<>(List.of(name()));
        while (type.isInDatabase() && peek().is(".")) {
            next();
            parts.add(name());
        }
        return new Statement.Target(type, List.copyOf(parts), start);
    }

    /** Null if none of these stands here. {@code suffix} is "S" for the plural. */
    @Nullable
    ObjectType acceptType(String suffix, ObjectType... types) {
        for (ObjectType type : types) {
            if (type.spellings().stream().anyMatch(spelling -> accept(spelling + suffix))) {
                return type;
            }
        }
        return null;
    }

    ObjectType type(String suffix, ObjectType... types) {
        ObjectType type = acceptType(suffix, types);
        if (type == null) {
            throw unexpected();
        }
        return type;
    }

    void end() {
        take("the end of the statement", Token.Kind.END);
    }

    /** It does not say what stands here, which may be a key that lost its quotes. */
    FirthException unexpected() {
        List<String> choices = new ArrayList<>(tried);
        String last = choices.remove(choices.size() - 1);
        return peek().error(
                        "expected " + (choices.isEmpty() ? "" : String.join(", ", choices) + " or ") + last,
                        "Correct the statement there. A semicolon parts statements");
    }

    private Token take(String what, Token.Kind... kinds) {
        if (!List.of(kinds).contains(peek().kind())) {
            tried.add(what);
            throw unexpected();
        }
        return next();
    }
}
