package dev.firth.parity;

import static dev.firth.parity.RandomSql.cast;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.Json;
import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.ErrorCode;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PostgresPushdownTest extends PushdownContract {
    @Override
    Database newDatabase() {
        Database created = PostgresServer.shared().newDatabase();
        created.execute(
                "CREATE COLLATION loose (provider = icu, locale = '@colStrength=primary', deterministic = false)",
                "CREATE COLLATION german (provider = icu, locale = 'de')",
                "CREATE DOMAIN numbers AS int[]",
                "CREATE TYPE tree AS (\"a b\" text COLLATE loose, days date[], doc jsonb)");
        return created;
    }

    @Override
    Set<String> declined() {
        return Set.of("bigint that no double is", "text against JSON", "text that is no JSON", "list of lists");
    }

    @Override
    List<Function<Random, String>> makers() {
        Function<Random, String> json = random -> cast(Json.write(RandomSql.json(random, 3)), "jsonb");
        Function<Random, String> day = random -> "DATE '2000-01-01' + " + random.nextInt(-2_400_000, 100_000_000);
        Function<Random, String> tree = random -> "ROW(%s, %s, %s)::tree"
                .formatted(RandomSql.text(random), RandomSql.array(random, day), json.apply(random));
        List<Function<Random, String>> makers = new ArrayList<>(RandomSql.common());
        makers.addAll(List.of(
                json,
                random -> cast("\\x" + RandomSql.hex(random), "bytea"),
                random -> cast(RandomSql.decimal(random, 0) + "e" + random.nextInt(-1030, 1030), "numeric"),
                random -> cast("-1.5e" + (random.nextBoolean() ? "-" : "") + random.nextInt(999, 1004), "numeric"),
                random -> day.apply(random) + " + "
                        + cast(RandomSql.timestamp(random, 6).substring(11), "time"),
                random -> "TIMESTAMPTZ '294276-12-31 23:59:59." + random.nextInt(1_000_000) + "+00'",
                random -> "ARRAY['{1}'::numbers, '{}', '[5:6]={2,3}']::numbers[]",
                random -> RandomSql.array(random, tree)));
        return makers;
    }

    @Test
    void collationsJoinNoKeys() {
        database.execute(
                "CREATE TABLE collated (a text COLLATE loose, b text COLLATE german)",
                "INSERT INTO collated VALUES ('a', 'x'), ('A', 'x'), ('á', 'x'), ('a', 'x'), (NULL, 'x')");
        try (Source source = database.table("collated")) {
            assertSameAsLocal(source, whole(source, List.of(0, 1)));
            Prover prover = ((Pushdown.Taken) Pushdown.of(source, whole(source, List.of(0)))).prover();
            assertThat(prover.census()).isEqualTo(new KeyCensus(1, 1));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"LATIN9", "SQL_ASCII"})
    void theServersEncodingDoesNotMatter(String encoding) {
        Database other = PostgresServer.shared().newDatabase(encoding);
        other.execute("CREATE TABLE t AS SELECT 'é€' AS s, ARRAY['ÿ'] AS a, '{\"€\": 1, \"ÿ\": 2}'::jsonb AS j");
        try (Source source = other.table("t")) {
            assertThat(Database.rows(source).get(0)[0]).isEqualTo("é€");
            assertSameAsLocal(source, whole(source, List.of(0)));
        }
    }

    @Test
    void aWriterDoesNotMoveTheProof() {
        database.execute("CREATE TABLE busy AS SELECT generate_series(1, 3000) AS id");
        try (Source source = database.table("busy")) {
            database.execute("DELETE FROM busy WHERE id > 5");
            assertThat(assertSameAsLocal(source, whole(source, List.of(0))).rows())
                    .isEqualTo(3000);
        }
    }

    @Test
    void aLateArrayOfMoreDimensionsIsNotFlattened() {
        database.execute(
                "CREATE TABLE ragged AS SELECT ARRAY[1, 2] AS a FROM generate_series(1, 1000)",
                "INSERT INTO ragged VALUES ('{{1},{2}}')");
        try (Source source = database.table("ragged")) {
            Prover prover = ((Pushdown.Taken) Pushdown.of(source, whole(source, List.of()))).prover();
            assertThatThrownBy(prover::prove)
                    .hasMessageContaining("2 dimensions")
                    .extracting("code")
                    .isEqualTo(ErrorCode.UNSUPPORTED_SCHEMA);
        }
    }
}
