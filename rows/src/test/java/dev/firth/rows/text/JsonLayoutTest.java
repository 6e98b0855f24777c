package dev.firth.rows.text;

import static dev.firth.storage.ErrorCode.AMBIGUOUS_TEXT;
import static dev.firth.storage.ErrorCode.LIMIT_EXCEEDED;
import static dev.firth.storage.ErrorCode.MALFORMED_TEXT;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonLayoutTest extends TextFixture {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "A\nB\n",
                "\uFEFFA\r\n\r\nB",
                "AB",
                "[A,B]",
                "// exported\n[\n A,\n B,\n]",
                "[A]\n[]\n[B]",
                "{\"people\":[A,B]}",
                "{\"count\":2,\"data\":[A,B],\"meta\":{\"tags\":[1]}}"
            })
    void readsEachLayout(String layout) {
        readClean(json(fill(layout)));
    }

    @Test
    void asksWhetherAnObjectIsARowOrAWrapper() {
        String order = fill("{\"order\":7,\"items\":[A,B]}");
        assertRefused(() -> json(order), AMBIGUOUS_TEXT, "records=items", "records=.");
        readClean(json(order, "records=items"));
        assertThat(names(json(order, "records=."))).containsExactly("order", "items");
        assertThat(names(json(order + order))).containsExactly("order", "items");
        assertThat(names(open(".jsonl", order.getBytes(UTF_8)))).containsExactly("order", "items");
        readClean(json(fill("{\"x\":{\"r\":[A],\"n\":[{}]},\"y\":1} {\"x\":{\"r\":B}}"), "records=x.r"));
        assertRefused(() -> json(order, "records=rows"), MALFORMED_TEXT, "no key 'rows'");
        assertWarns(json(fill("{\"count\":2,\"data\":[A,B]}")), "'data'", "'count' is skipped");
    }

    @Test
    void readsJsonUnderACsvName() {
        assertWarns(readClean(csv(fill("A\nB\n"))), "holds JSON");
    }

    @Test
    void refusesBrokenJsonByLine() {
        assertRefused(() -> json("{\"a\":1}\n{\"a\":1,\"a\":2}"), MALFORMED_TEXT, "line 2", "Duplicate", "'a'");
        assertRefused(() -> json("{\"a\":{\"b\":1,\"b\":1}}"), MALFORMED_TEXT, "Duplicate");
        assertRefused(() -> json("[{\"a\":1},\n{\"a\":2}"), MALFORMED_TEXT, "line 2", "end-of-input");
        assertRefused(() -> json("{\"a\":1}\n\n{\"a\":"), MALFORMED_TEXT, "line 3");
        assertRefused(() -> json("[1,2]"), MALFORMED_TEXT, "not an object");
        assertRefused(() -> json("[[\"a\"]]"), MALFORMED_TEXT, "not an object");
        assertRefused(() -> json("{\"a\":\"\\ud800\"}"), MALFORMED_TEXT, "surrogate");
        assertRefused(() -> json(lines("[".repeat(500))), LIMIT_EXCEEDED, "line 1", "200");
        assertRefused(() -> json(lines("1e99999999999")), LIMIT_EXCEEDED, "too large");
        assertRefused(() -> json(lines("9".repeat(5000))), LIMIT_EXCEEDED, "1100");
    }

    @Test
    void noObjectsAreNoRows() {
        for (String content : List.of("", " \n", "[]", "{\"data\":[]}")) {
            assertThat(json(content).columns()).isEmpty();
            assertThat(texts(json(content))).isEmpty();
        }
        assertThat(texts(json("{}\n{}"))).hasSize(2);
    }

    private static String fill(String layout) {
        return layout.replace("A", "{\"id\":1}").replace("B", "{\n\"name\":\"\",\n\"id\":null}");
    }

    private static Source readClean(Source source) {
        assertThat(names(source)).containsExactly("id", "name");
        assertThat(texts(source)).containsExactly(row("1", null), row(null, ""));
        return source;
    }
}
