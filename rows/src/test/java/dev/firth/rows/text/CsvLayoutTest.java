package dev.firth.rows.text;

import static dev.firth.storage.ErrorCode.AMBIGUOUS_TEXT;
import static dev.firth.storage.ErrorCode.LIMIT_EXCEEDED;
import static dev.firth.storage.ErrorCode.MALFORMED_TEXT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class CsvLayoutTest extends TextFixture {
    private static final String CLEAN = "id,name\n1,Ann\n2,\"B, o\"\n";

    static Stream<String> silentForms() {
        return Stream.of(
                CLEAN,
                "\uFEFF" + CLEAN,
                CLEAN.strip(),
                CLEAN.replace("\n", "\r\n"),
                CLEAN.replace("\n", "\r"),
                "id;name\n1;Ann\n2;B, o\n",
                "id\tname\n1\tAnn\n2\tB, o\n",
                "id|name\n1|Ann\n2|B, o\n",
                "id\u0001name\n1\u0001Ann\n2\u0001B, o\n",
                "sep=^\nid^name\n1^Ann\n2^B, o\n",
                "\"id\";\"name\"\n\"1\";\"Ann\"\n\"2\";\"B, o\"\n",
                " id ,name\u00a0\n1,Ann\n2,\"B, o\"\n");
    }

    static Stream<String> formsWithAWarning() {
        return Stream.of(
                "Staff\n" + CLEAN,
                "Staff,\n,\n" + CLEAN,
                "Staff\nSite:,North,\nDate:,2024-01-31,\n\n" + CLEAN,
                "Staff, March, all sites\n\n" + CLEAN,
                "\"Q1\" staff\nExported 2024-01-05\n" + CLEAN,
                "# Exported: 2024-01-05\n# Source: here, there\n" + CLEAN,
                "id,name\n\n1,Ann\n   \n2,\"B, o\"\n\n\n",
                CLEAN + ",\n,\n",
                CLEAN.replace("\n", ",,\n"),
                "id,name\n1,Ann,\n2,\"B, o\",\n",
                ",id,name\n,1,Ann\n,2,\"B, o\"\n",
                "id, name\n1, Ann\n2, \"B, o\"\n",
                "'id','name'\n1,'Ann'\n2,'B, o'\n");
    }

    @ParameterizedTest
    @MethodSource("silentForms")
    void readsAsTheCleanFile(String content) {
        assertThat(readClean(csv(content)).warnings()).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("formsWithAWarning")
    void readsAsTheCleanFileAndSaysWhatItAssumed(String content) {
        assertThat(readClean(csv(content)).warnings()).isNotEmpty();
    }

    @Test
    void followsOptions() {
        readClean(csv("id||name~1||Ann~2||B, o~", "delimiter=||", "row-delimiter=~"));
        readClean(csv("1,Ann\n2,B\\, o\n", "columns=id,name", "escape=\\", "quote=none"));
        readClean(csv("a,b\nc,d\n\"\n" + CLEAN, "skip-lines=3"));
        readClean(csv("x,x\n1,Ann\n2,\"B, o\"\n", "columns=id,name", "header=true"));
        assertThat(names(csv("1,Ann\n", "header=false"))).containsExactly("column1", "column2");
    }

    @Test
    void anyTextSurvivesQuotingAcrossBufferEnds() {
        Random random = new Random(7);
        String[] pieces = {"a", "\"", ",", ";", "\n", "\r", "\r\n", " ", "\\", "\u00e9", "\uD83D\uDE00", "\t", "|"};
        for (String delimiter : List.of(",", ";", "\t", "|")) {
            StringBuilder content = new StringBuilder("id" + delimiter + "v\r\n");
            List<List<Object>> expected = new ArrayList<>();
            for (int i = 0; i < 20_000; i++) {
                StringBuilder built = new StringBuilder();
                random.ints(random.nextInt(8), 0, pieces.length).forEach(piece -> built.append(pieces[piece]));
                String value = random.nextInt(10) == 0 ? null : built.toString();
                boolean quotes = value != null && (value.matches("(?s)|.*[\"\r\n].*") || value.contains(delimiter));
                String cell = quotes ? '"' + value.replace("\"", "\"\"") + '"' : value == null ? "" : value;
                content.append(i).append(delimiter).append(cell).append("\r\n");
                expected.add(row(Integer.toString(i), value));
            }
            assertThat(texts(csv(content.toString()))).isEqualTo(expected);
        }
    }

    @Test
    void findsBackslashEscapesOnlyWhereDoubledQuotesFail() {
        Source escaped = csv("id,v\n1,\"say \\\"hi\\\", \\\\\"\n2,\\N\n");
        assertThat(texts(escaped)).containsExactly(row("1", "say \"hi\", \\"), row("2", "\\N"));
        assertWarns(escaped, "backslash");
        assertThat(texts(csv("id,v\n1,\"C:\\\\\"\n2,5\" disk\n")))
                .containsExactly(row("1", "C:\\\\"), row("2", "5\" disk"));
    }

    @Test
    void keepsEveryRowOfOneColumn() {
        Source nulls = csv("v\n\nAnn\n\n\"\"\n \n\n");
        assertThat(texts(nulls))
                .containsExactly(
                        row((Object) null), row("Ann"), row((Object) null), row(""), row(" "), row((Object) null));
        assertWarns(nulls, "line 2", "empty-rows=skip");
        assertThat(texts(csv("v\n\nAnn\n\n", "empty-rows=skip"))).containsExactly(row("Ann"));
        assertThat(texts(csv("\nx\n", "columns=v", "delimiter=,"))).containsExactly(row((Object) null), row("x"));
        assertRefused(() -> csv("Report\n\nprice\n1,5\n2\n"), AMBIGUOUS_TEXT, "line 3", "skip-lines=2");
        assertThat(texts(csv("v\n1,5\n2,5\n"))).containsExactly(row("1,5"), row("2,5"));
        assertThat(texts(csv("v\nAnn\nBob\na,b,c\n"))).containsExactly(row("Ann"), row("Bob"), row("a,b,c"));
        assertThat(texts(csv("v\nv\nx\n"))).containsExactly(row("v"), row("x"));
    }

    @Test
    void neverTakesDataForATitle() {
        assertRefused(() -> csv("name\nSmith, John\nDoe, Jane\n"), AMBIGUOUS_TEXT, "line 1", "delimiter=none");
        assertRefused(() -> csv("a,b\n1,2,3\n4,5,6\n"), MALFORMED_TEXT, "line 2", "3 fields where 2");
        assertRefused(() -> csv("a,b\nx,y,z\nu,v,w\n"), MALFORMED_TEXT, "line 2");
        assertRefused(() -> csv("a,b\n1,2\nx,y,z\n1,2,3\n4,5,6\n"), MALFORMED_TEXT, "line 3");
        assertRefused(() -> csv("a,b\nx,y,1\nu,v,2\n"), MALFORMED_TEXT, "line 2");
        assertRefused(() -> csv("1,Ann\n2,Bob\n"), AMBIGUOUS_TEXT, "looks like data", "--left-read header=false");
        assertRefused(() -> csv("a,b\nx,1\n\nc,d,e\n1,2,3\n4,5,6\n"), AMBIGUOUS_TEXT, "line 4", "skip-lines=3");
        assertThat(texts(csv("Sales;;\nSite:;North;\nDay:;2024-01-31;\n;;\na;b;c\n1;2;3\n")))
                .containsExactly(row("1", "2", "3"));
        assertWarns(csv("a b\n1 x\n"), "'delimiter= '");
        Source indexed = csv(",v\n0,x\n1,y\n");
        assertThat(names(indexed)).containsExactly("column1", "v");
        assertThat(texts(indexed)).hasSize(2);
    }

    @Test
    void asksAboutRowsThatMayBeData() {
        String spaced = "a,b\n1,x\n,\n2,y\n";
        assertRefused(() -> csv(spaced), AMBIGUOUS_TEXT, "line 3", "empty-rows=keep");
        assertThat(texts(csv(spaced, "empty-rows=keep")))
                .contains(row(null, null))
                .hasSize(3);
        assertThat(texts(csv(spaced, "empty-rows=skip"))).hasSize(2);
        assertRefused(() -> csv("a,b\n1,\n,y\n,\n"), AMBIGUOUS_TEXT, "line 4");

        String totals = "a,b\nx,1\ny,2\nTotal,3\n";
        assertRefused(() -> csv(totals), AMBIGUOUS_TEXT, "line 4", "totals-row=skip");
        assertThat(texts(csv(totals, "totals-row=skip"))).containsExactly(row("x", "1"), row("y", "2"));
        assertThat(texts(csv(totals, "totals-row=keep"))).hasSize(3);

        String units = "a,b\n,kg\nx,1\ny,2\n";
        assertRefused(() -> csv(units), AMBIGUOUS_TEXT, "line 2", "units-row=skip");
        assertThat(texts(csv(units, "units-row=skip"))).containsExactly(row("x", "1"), row("y", "2"));
        assertRefused(() -> csv("a,b;c\nx,y;z\n"), AMBIGUOUS_TEXT, "--left-read 'delimiter=;'");
    }

    @Test
    void refusesBrokenRowsByLine() {
        assertRefused(() -> csv("a,b\n1,\"x\ny\"\n2\n"), MALFORMED_TEXT, "line 4", "1 field where 2");
        assertRefused(() -> csv("a,b,c\n1,x,y\n2,Smith, John,\n"), MALFORMED_TEXT, "line 3");
        assertRefused(() -> csv("a,b\n1,x\n2,\"open\n3,z\n"), MALFORMED_TEXT, "line 3", "never closed");
        assertRefused(() -> csv("a,b\n1,\"x\"y\n"), MALFORMED_TEXT, "line 2", "quote=none");
        assertRefused(() -> csv("a,b\n1,x\n\uFEFFa,b\n2,y\n"), MALFORMED_TEXT, "line 3", "header appears again");
        assertRefused(() -> csv("a,b,a \n1,2,3\n"), MALFORMED_TEXT, "two columns are named 'a'");
        assertRefused(() -> csv("a, b\n" + "1, x\n".repeat(300) + "2,x\n"), MALFORMED_TEXT, "line 302", "space");
        assertRefused(() -> csv("```csv\n" + CLEAN + "```\n"), MALFORMED_TEXT, "code fence");
    }

    @Test
    void refusesPastItsLimits() {
        assertRefused(() -> csv("a,".repeat(Limits.COLUMNS) + "a\n"), LIMIT_EXCEEDED, "10000 columns");
        assertRefused(() -> csv("a,b\n1,\"" + "x".repeat(Limits.FIELD_CHARS + 1)), LIMIT_EXCEEDED, "line 2", "a field");
    }

    @Test
    void anEmptyFileHasNoRows() {
        for (String content : List.of("", "\uFEFF", "\n\n")) {
            assertThat(csv(content).columns()).isEmpty();
            assertThat(texts(csv(content))).isEmpty();
        }
        assertThat(names(csv("a;b"))).containsExactly("a", "b");
        assertThat(texts(csv("a;b"))).isEmpty();
    }

    private static Source readClean(Source source) {
        assertThat(names(source)).containsExactly("id", "name");
        assertThat(texts(source)).containsExactly(row("1", "Ann"), row("2", "B, o"));
        return source;
    }
}
