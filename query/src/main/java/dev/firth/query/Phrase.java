package dev.firth.query;

import dev.firth.query.syntax.Token;
import java.util.ArrayList;
import java.util.List;

/** Tokens for a statement that Firth makes from parts of a user's. Each new one takes the place of the one before it. */
final class Phrase {
    private final List<Token> tokens = new ArrayList<>();
    private Token place;

    Phrase(Token start) {
        this.place = start;
    }

    /** Words, whole numbers and signs, which blanks part. */
    Phrase add(String words) {
        for (String word : words.split(" ", -1)) {
            char first = word.charAt(0);
            add(
                    Character.isLetter(first)
                            ? Token.Kind.WORD
                            : Character.isDigit(first) ? Token.Kind.NUMBER : Token.Kind.SYMBOL,
                    word);
        }
        return this;
    }

    Phrase add(Token.Kind kind, String text) {
        tokens.add(new Token(kind, text, place.line(), place.column()));
        return this;
    }

    Phrase add(List<Token> given) {
        tokens.addAll(given);
        place = given.get(given.size() - 1);
        return this;
    }

    Phrase name(String name) {
        return add(Token.Kind.QUOTED, name);
    }

    Phrase inBrackets(List<Token> given) {
        place = given.get(0);
        return add("(").add(given).add(")");
    }

    int size() {
        return tokens.size();
    }

    /** Without an {@code END}. */
    List<Token> part() {
        return tokens;
    }

    List<Token> tokens() {
        return add(Token.Kind.END, "").tokens;
    }
}
