package dev.firth.copy.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExpressionTest {
    private final Problems problems = new Problems();

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            @concat('it''s ', 1, true) => it's 1True
            a@b.c @{add(1, 2)} @@{x} => a@b.c 3 @{x}
            @@home => @home
            @substring('hello', 1, 3) => ell
            @div(7, 2) => 3
            @div(float('7'), 2) => 3.5
            @add(int('9007199254740993'), 1) => 9007199254740994
            @toLower('TITLE') => title
            @if(equals(1, 1.0), 'a', int('x')) => a
            @json('{"a":[1,{"B":2}]}').a[1].b => 2
            @coalesce(json('{}')?.a?.b, 'none') => none
            @join(union(split('a,b', ','), createArray('b', 'c')), '-') => a-b-c
            @formatDateTime('2026-03-01T23:30:00.12-02:00') => 2026-03-02T01:30:00.1200000Z
            @formatDateTime('2026-03-01 15:04:05.120', 'yyyy-MM-ddTHH:mm:ss.FFFZ ddd h tt') => 2026-03-01T15:04:05.12Z Sun 3 PM
            @addDays('2026-03-01', -1, 'yyyy/MM/dd') => 2026/02/28
            @convertFromUtc('2026-07-01T12:00:00Z', 'Eastern Standard Time', 'HH:mm') => 08:00
            @ticks('2018-03-15T00:00:00Z') => 636566688000000000
            """)
    void meansWhatDataFactoryMeans(String expression, String value) {
        assertThat(Operands.text(evaluate(expression))).isEqualTo(value);
        assertThat(problems.list()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", quoteCharacter = '`', textBlock = """
            @if(true, 1, xpath('a')) => the function xpath is not supported
            @concat('a' => needs ) at character 12
            @int('1.5') => int needs a whole number
            @substring('abc', 2, 2) => lie within the text
            @activity('x').output => x is not among the steps
            @item() => means nothing in this place
            """)
    void namesWhatIsWrong(String expression, String problem) {
        evaluate(expression);
        assertThat(problems.list()).singleElement().asString().contains(problem);
    }

    @Test
    void quotesForEachDialect() {
        assertThat(SqlQuotes.value("a\\'", "snowflake")).isEqualTo("'a\\\\'''");
        assertThat(SqlQuotes.value("a\\'", "")).isEqualTo("'a\\'''");
        assertThat("1-" + SqlQuotes.value(-1L, "postgresql")).isEqualTo("1- -1");
    }

    private @Nullable Object evaluate(String text) {
        Node node = Node.of(new Node.Place(Path.of("p.json"), 1, "$", 0, 0), text);
        Pipeline pipeline =
                new Pipeline("p", node, true, "f", List.of(), List.of(), Set.of(), Map.of(), List.of(), List.of());
        return Evaluation.of(node, new Scope(new Run(new RunOptions(Storage.local())), pipeline, problems, false));
    }
}
