package dev.firth.query.syntax;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LexerTest {
    @Test
    void semicolonsInStringsNamesAndCommentsPartNothing() {
        assertThat(Lexer.statements("a ';' \";\" $$;$$ -- ;\n // ;\r /* ; */ b;; c"))
                .extracting(List::size)
                .containsExactly(6, 2);
        assertThat(Lexer.statements(" ; -- nothing")).isEmpty();
    }

    @Test
    void stringsHaveSnowflakesEscapes() {
        assertThat(texts("'it''s' '\\'' '\\\\' '\\t\\0' '\\101\\x42\\u0043' '\\z' $$\\n'$$ \"a\"\"\\n\""))
                .containsExactly("it's", "'", "\\", "\t\0", "ABC", "z", "\\n'", "a\"\\n");
    }

    @Test
    void numbersAndSignsEndWhereTheyShould() {
        assertThat(texts("1.5e-3 .5 1. a.1 x$1::b->>c<>=>"))
                .containsExactly("1.5e-3", ".5", "1.", "a", ".", "1", "x$1", "::", "b", "->>", "c", "<>", "=>");
    }

    @Test
    void placesCountLinesAndCodePoints() {
        assertThat(Lexer.statements("\uFEFF'😀' a\r\n\tb\rc /*\n*/ d").get(0))
                .extracting(token -> token.line() + ":" + token.column())
                .containsExactly("1:1", "1:5", "2:2", "3:1", "4:4", "4:5");
    }

    @Test
    void anErrorNamesItsPlaceAndNoText() {
        Map.of(
                        "a\n 'secret",
                        "Line 2, column 2: this string is never closed",
                        "a /*/",
                        "Line 1, column 3: this comment is never closed",
                        "a ‘b’",
                        "Line 1, column 3: the character U+2018 has no meaning here",
                        "(".repeat(101),
                        "Line 1, column 101: brackets nest more than 100 deep")
                .forEach((script, message) ->
                        assertThatThrownBy(() -> Lexer.statements(script)).hasMessage(message));
        assertThatThrownBy(() -> Lexer.statements(" ".repeat(Lexer.LONGEST_SCRIPT + 1)))
                .hasMessageContaining("longer");
    }

    @Test
    void aScriptIsUnfinishedUntilItsSemicolon() {
        assertThat(List.of("a", "a; b", "a ';", "a; /*", "$$;")).allMatch(Lexer::isUnfinished);
        assertThat(List.of("", "a; -- b", "a ` b")).noneMatch(Lexer::isUnfinished);
    }

    @Test
    void keywordsMatchInAnyCaseAndLocale() {
        List<Token> tokens = Lexer.statements("limit \"LIMIT\" 'LIMIT'").get(0);
        assertThat(tokens).extracting(token -> token.is("LIMIT")).containsExactly(true, false, false, false);
    }

    private static List<String> texts(String script) {
        return Lexer.statements(script).get(0).stream()
                .filter(token -> token.kind() != Token.Kind.END)
                .map(Token::text)
                .toList();
    }
}
