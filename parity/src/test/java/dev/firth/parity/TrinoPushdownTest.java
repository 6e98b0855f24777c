package dev.firth.parity;

import static dev.firth.parity.RandomSql.cast;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.TrinoServer;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.function.Function;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("trino")
class TrinoPushdownTest extends PushdownContract {
    @Override
    Database newDatabase() {
        return TrinoServer.shared().newDatabase();
    }

    @Override
    Set<String> declined() {
        return Set.of(
                "bigint that no double is",
                "text against JSON",
                "text that is no JSON",
                "JSON null is no SQL NULL",
                "JSON keys are sorted by bytes",
                "JSON numbers are by value",
                "JSON escapes");
    }

    @Override
    List<Function<Random, String>> makers() {
        Function<Random, String> bytes = random -> "X'" + RandomSql.hex(random) + "'";
        Function<Random, String> map = random -> "MAP(ARRAY['a' || %s, 'é' || %s], ARRAY[%s, NULL])"
                .formatted(RandomSql.text(random), RandomSql.text(random), RandomSql.array(random, RandomSql::instant));
        List<Function<Random, String>> makers = new ArrayList<>(RandomSql.common());
        makers.addAll(List.of(
                bytes,
                map,
                random -> cast(RandomSql.timestamp(random, 9), "timestamp(9)"),
                random -> cast(RandomSql.timestamp(random, 9) + "999 Europe/Berlin", "timestamp(12) with time zone"),
                random -> cast(RandomSql.timestamp(random, 0) + " Europe/Berlin", "timestamp(0) with time zone"),
                random -> cast(RandomSql.timestamp(random, 2).substring(11), "time(2)"),
                random -> "date_add('day', " + random.nextInt(-9_000_000, 9_000_000) + ", DATE '1970-01-01')",
                random -> RandomSql.array(
                        random, inner -> "ROW(" + bytes.apply(inner) + ", " + map.apply(inner) + ", REAL '0.1')")));
        return makers;
    }

    @Test
    void aRowMayBeLargerThanTrinosConcatAllows() {
        try (Source source = database.query("""
                SELECT s, ARRAY[s, s] a, to_utf8(s) b, MAP(ARRAY[s], ARRAY[s]) m
                FROM (SELECT array_join(transform(sequence(1, 600), i -> rpad('', 1000, 'é')), '') s)""")) {
            assertSameAsLocal(source, whole(source, List.of(0)));
        }
    }

    @Test
    void aStructTooWideToCompileIsLeftToFirth() {
        String fields = String.join(", ", Collections.nCopies(200, "'x'"));
        try (Source source = database.query("SELECT ROW(" + fields + ") AS wide")) {
            assertThat(((Pushdown.Declined) Pushdown.of(source, whole(source, List.of()))).reason())
                    .contains("the column wide");
            assertThat((Object[]) Database.rows(source).get(0)[0]).hasSize(200).containsOnly("x");
        }
    }

    @Test
    void aDeltaTableIsProvedWithoutItsDeletedRows(@TempDir Path folder) {
        DeltaTable table = DeltaTable.create(folder, "id long, s string");
        table.append(Row.of("id", 1, "s", "a"), Row.of("id", 2, "s", "b"), Row.of("id", 3));
        table.deleteByVector(row -> "b".equals(row.get("s")));
        try (Source source = database.table(TrinoServer.register(database, "delta", "t", folder))) {
            assertThat(assertSameAsLocal(source, whole(source, List.of(0))).rows())
                    .isEqualTo(2);
        }
    }
}
