package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.storage.ErrorCode;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Where rows are, and what becomes of bad ones. */
class RejectsTest extends TextFixture {
    private static final List<Column> WANTED = List.of(new Column("v", ColumnType.LONG));

    private final List<String> rejected = new ArrayList<>();

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16"})
    void csvLosesOnlyItsBadRows(String encoding) {
        String content =
                "id,v\r\n1,1,\r\n\"two\r\nlines\",2\r\n3\r\n\"4\",\"x\"\"\"\r\n\"5\"5,5\r\n\r\nid,v\r\nsix,6\r\n7,7";
        Source source = rejecting(".csv", content.getBytes(Charset.forName(encoding)));
        assertThat(rejected).isEmpty();
        assertThat(read(source)).containsExactly("3: 2", "10: 6", "11: 7");
        assertThat(rejected)
                .containsExactly(
                        "2 null null [1,1,] the row '1,1,' has 3 fields where 2 are expected",
                        "5 null null [3] the row '3' has 1 field where 2 are expected",
                        "6 v x\" [\"4\",\"x\"\"\"] 'x\"' in column 'v' is not a value of the type bigint",
                        "7 null null [\"5\"5,5] text follows the quote that closes '5'",
                        "9 null null [id,v] the header appears again, as it does where files were joined");
        read(source);
        assertThat(rejected).hasSize(10);
    }

    @Test
    void bytesThatDoNotDecodeSpoilTheirRow() {
        String good = "\u00c3\u00a9";
        assertThat(read(rejecting(".csv", ("id,v\n" + good + ",1\n\u00ff,2\nx,3\n").getBytes(ISO_8859_1))))
                .containsExactly("2: 1", "4: 3");
        String json = "[{\"" + good + "\":1,\"v\":1},\n{\"k\":[\"\u00ff\"],\"v\":2},\n{\"v\":3}]";
        Source array = rejecting(".json", json.getBytes(ISO_8859_1));
        assertThat(read(array)).containsExactly("1: 1", "3: 3");
        assertThat(names(array)).containsExactly("\u00e9", "v");
        assertThat(rejected)
                .containsExactly(
                        "3 null null [\\xff,2] some bytes are not text in the encoding UTF-8",
                        "2 null null [{\"k\":[\"\\xff\"],\"v\":2}] some bytes are not text in the encoding UTF-8");
    }

    @Test
    void aBrokenJsonLineSpoilsNoOther() {
        Source source =
                rejecting(".jsonl", "{\"v\":1}\n{\"lost\":1,\"v\":\n{\"v\": \"x\"}\n\n{\"v\":4}\n7".getBytes(UTF_8));
        assertThat(read(source)).containsExactly("1: 1", "5: 4");
        assertThat(names(source)).containsExactly("v");
        assertThat(rejected)
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("2 null null [{\"lost\":1,\"v\":] the JSON is broken"),
                        row -> assertThat(row).startsWith("3 v x [{\"v\": \"x\"}]"),
                        row -> assertThat(row).startsWith("6 null null [7]"));
    }

    @Test
    void aRowOfALongArrayKeepsItsOwnText() {
        String good = "{\"v\": 1},\n".repeat(20_000);
        String bad = "{\"v\" : \"" + "x".repeat(200_000) + "\",}";
        assertThat(read(rejecting(".json", ("[" + good + bad + ",\n" + good + "[1]]").getBytes(UTF_8))))
                .hasSize(40_000);
        assertThat(rejected)
                .satisfiesExactly(
                        row -> assertThat(row).startsWith("20001 v ").contains("[" + bad + "]"),
                        row -> assertThat(row).startsWith("40002 null null [[1]]"));
    }

    @Test
    void whatIsNotOneRowsFaultStillStops() {
        assertRefused(
                () -> rejecting(".csv", "id,v\n1,1\n\"2,2\n3,3\n".getBytes(UTF_8)),
                ErrorCode.MALFORMED_TEXT,
                "line 3",
                "never closed");
        assertRefused(
                () -> rejecting(".csv", "id,v\n1,1\n\"2,2\n\"3\",3\n".getBytes(UTF_8)),
                ErrorCode.MALFORMED_TEXT,
                "line 3");
        assertRefused(
                () -> rejecting(".json", "[{\"v\":1},\n{\"v\":,\n{\"v\":1}]".getBytes(UTF_8)),
                ErrorCode.MALFORMED_TEXT,
                "line 2");
        assertRefused(
                () -> read(rejecting(".csv", "id;v\n1;1,234\n".getBytes(UTF_8))), ErrorCode.AMBIGUOUS_TEXT, "decimal=");
        assertThat(rejected).isEmpty();
    }

    private Source rejecting(String extension, byte[] content) {
        ReadOptions options = ReadOptions.DEFAULTS.rejectingTo(row -> rejected.add(
                row.line() + " " + row.column() + " " + row.value() + " [" + row.row() + "] " + row.reason()));
        return TextFiles.open(STORE, TextFiles.formatOf(extension), null, List.of(write(extension, content)), options);
    }

    private static List<String> read(Source source) {
        List<String> rows = new ArrayList<>();
        source.parts(WANTED).get(0).read(batch -> {
            assertThat(batch.origin().file().name()).startsWith("file");
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row)) {
                    rows.add(batch.origin().line(row) + ": " + batch.get(row, 0));
                }
            }
            return true;
        });
        return rows;
    }
}
