package dev.firth.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.query.syntax.Lexer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardsTest {
    private static final String ENDLESS = "select current_user(), sum(hash(i)) from range(100000000000000) t(i)";

    private final Lake lake = new Lake();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from read_text('FILE')",
                "select * from table(read_csv('FILE'))",
                "select * from 'FILE'",
                "select (select 1 from range(1), lateral (select * from glob('FILE')))",
                "select * from range((select count(*) from \"READ_TEXT\"('FILE')))",
                "select * from query('select 1')",
                "select * from query_table('t')",
                "select * from firth_rows(0)",
                "select * from duckdb_settings()",
                "select * from system.main.range(1)",
                "select * from (describe select 1)",
                "select * from (show tables)",
                "select 1 order by current_setting('temp_directory')",
                "select ('temp_directory').current_setting()",
                "select pg_get_viewdef(1)",
                "select json_serialize_plan('select 1')",
                "select user",
                "select ?",
                "with t as (select 1) insert into t select 1",
                "with t as (select 1) select * from t at(version => 1)"
            })
    void nothingButTablesIsReached(String sql, @TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("own.csv"), "a\nhidden\n");
        FirthException error = lake.refusal(sql.replace("FILE", file.toString()));
        assertThat(error.code()).as(error.getMessage()).isEqualTo(ErrorCode.QUERY_REFUSED);
        assertThat(lake.asked).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "select * from duckdb_views",
                "select * from information_schema.tables",
                "select * from \"own.csv\"",
                "with duckdb_views as (select * from duckdb_views) select * from duckdb_views",
                "with recursive duckdb_views as (select 1 from duckdb_views union all select 1) select * from duckdb_views",
                "with a as (select * from duckdb_views), duckdb_views as (select 1) select * from a",
                "select * from (with duckdb_views as (select 1) select 1), duckdb_views",
                "(with duckdb_views as (select 1) select 1) union select 1 from duckdb_views",
                "with duckdb_viewſ as (select 1) select * from duckdb_views",
                "with \"Orders\" as (select 1) select * from orders",
                "select * from duckdb_views pivot (count(*) for temporary in (true))"
            })
    void everyOtherNameIsForTheScopeToResolve(String sql) {
        assertThat(lake.refusal(sql).code()).isEqualTo(ErrorCode.NO_SUCH_OBJECT);
    }

    @Test
    void theEngineItselfIsLocked(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("own.csv"), "a\nhidden\n");
        Sql nothing = new Sql(new Syntax(Lexer.statements("select").get(0)));
        try (Database database = new Database(1 << 28, folder.resolve("spill"))) {
            Map.of(
                            "FROM read_text(" + Sql.string(file.toString()) + ")",
                            "disabled",
                            "SET memory_limit = '1TB'",
                            "locked")
                    .forEach((sql, reason) -> assertThatThrownBy(
                                    () -> database.run(sql, nothing, "", statement -> statement.execute()))
                            .hasMessageContaining(reason));
        }
    }

    @Test
    void aQueryPastAStatedSizeIsRefused() {
        for (String sql : List.of(
                "select " + "greatest(1, ".repeat(60) + "1" + ")".repeat(60),
                "select 1" + " + 1".repeat(5000),
                "select " + "not ".repeat(50_000) + "true",
                "select 1" + ", 1".repeat(Syntax.MOST_TOKENS / 2),
                "select repeat('x', 1000000) from range(70)")) {
            FirthException error = lake.refusal(sql);
            assertThat(error.code()).as(error.getMessage()).isEqualTo(ErrorCode.LIMIT_EXCEEDED);
        }
        assertThat(lake.text("select 1")).isEqualTo("1");
    }

    @Test
    void aQueryPastItsMemoryHarmsNoOther() {
        try (Queries queries = new Queries(new Queries.Limits(32 << 20, Duration.ofMinutes(2)))) {
            assertThatThrownBy(() -> lake.run(queries, "select len(list(i)) from range(1000000000) t(i)"))
                    .hasMessageContaining("more memory than its limit of 32 MiB");
            assertThat(lake.run(queries, "select 1").values()).containsExactly(List.of(1L));
            assertThatThrownBy(() -> lake.run(queries, "select repeat('x', 1000000) || i from range(4000) t(i)"))
                    .hasMessageContaining("more memory than its limit of 32 MiB");
        }
    }

    @Test
    void aQueryPastItsTimeEndsWithItsProcess() {
        List<ProcessHandle> before = children();
        try (Queries queries = new Queries(new Queries.Limits(1 << 28, Duration.ofMillis(100)))) {
            assertThatThrownBy(() -> lake.run(queries, ENDLESS)).hasMessageContaining("longer than its limit of 0.1 s");
            assertThat(children()).isSubsetOf(before);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anInterruptOrClosingCancels(boolean interrupt) throws Exception {
        List<ProcessHandle> before = children();
        CompletableFuture<FirthException> outcome = new CompletableFuture<>();
        Queries queries = new Queries(Queries.Limits.DEFAULTS);
        Thread caller = new Thread(
                () -> outcome.complete(catchThrowableOfType(FirthException.class, () -> lake.run(queries, ENDLESS))));
        caller.start();
        while (caller.isAlive() && caller.getState() != Thread.State.TIMED_WAITING) {
            Thread.sleep(1);
        }
        (interrupt ? (Runnable) caller::interrupt : (Runnable) queries::close).run();
        assertThat(outcome.get(1, TimeUnit.MINUTES).code()).isEqualTo(ErrorCode.INTERRUPTED);
        assertThat(children()).isSubsetOf(before);
    }

    @Test
    void queriesSideBySideKeepTheirOwnAnswers() {
        List<CompletableFuture<String>> answers = IntStream.range(0, 3)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> new Lake().text("select upper(system$f(" + i + "))"), task -> new Thread(task).start()))
                .toList();
        IntStream.range(0, 3).forEach(i -> assertThat(answers.get(i).join()).isEqualTo("SYSTEM$F[" + i + "]"));
    }

    @Test
    void callsAloneNeedNoProcess() {
        Queries closed = new Queries(Queries.Limits.DEFAULTS);
        closed.close();
        Rows rows = lake.run(closed, "select System$F('a'), current_role as r");
        assertThat(rows.columns()).extracting(Rows.Heading::name).containsExactly("System$F('a')", "r");
        assertThat(rows.values()).containsExactly(List.of("SYSTEM$F[a]", "CURRENT_ROLE[]"));
    }

    /** Among them are other tests' warm processes, which may expire at any time. */
    private static List<ProcessHandle> children() {
        return ProcessHandle.current().children().toList();
    }
}
