package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Loads.open;
import static dev.firth.rows.jdbc.Loads.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Source;
import dev.firth.rows.Variant;
import dev.firth.rows.servers.Database;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What the engines behind plain JDBC must do besides. */
abstract class GenericSinkContract extends SinkContract {
    static Database database(String url, String jar) {
        return new Database("jdbc", Map.of("url", url, "driver", "target/drivers/" + jar), url, new Properties());
    }

    /** A type of text that ignores case. */
    abstract String caselessText();

    @Test
    void refusesKeysThatTheTableTakesForOne() {
        Loads.sql(
                database(),
                "CREATE TABLE caseless (k " + caselessText() + ", v bigint)",
                "CREATE TABLE cased (k varchar(9), v bigint)",
                "INSERT INTO caseless VALUES ('a', 0)");
        Object[][] rows = {row("A", 1L), row("a", 2L), row(null, 3L)};
        for (Action action : List.of(Action.UPSERT, Action.UPDATE, Action.INSERT)) {
            Checks.assertFails(
                    ErrorCode.DUPLICATE_KEY,
                    "compares keys",
                    () -> Loads.run(database(), "caseless", Start.KEEP, action, rows));
        }
        assertThat(Loads.sql(database(), "SELECT * FROM caseless")).containsExactly("a|0");
        assertThat(Loads.run(database(), "cased", Start.KEEP, Action.UPSERT, rows)
                        .inserted())
                .isEqualTo(3);
    }

    /** The dates are ones that the Julian calendar and the tests' zone skip. */
    @Test
    void everyKindComesBackAsItWasAndCanBeRemoved() {
        List<ColumnType> types = List.of(
                ColumnType.BOOLEAN,
                ColumnType.LONG,
                ColumnType.decimal(20, 2),
                ColumnType.NUMBER,
                ColumnType.DOUBLE,
                ColumnType.STRING,
                ColumnType.BINARY,
                ColumnType.DATE,
                ColumnType.of(Kind.TIME, 9),
                ColumnType.of(Kind.TIMESTAMP, 9),
                ColumnType.INSTANT,
                ColumnType.VARIANT);
        Object[] full = row(
                true,
                Long.MIN_VALUE,
                new BigDecimal("-1234567890.12"),
                new BigDecimal("9007199254740993"),
                0.1 + 0.2,
                "007 \0😀 ",
                new byte[] {0, -1},
                LocalDate.of(1582, 10, 10),
                LocalTime.of(1, 2, 0, 3),
                LocalDateTime.of(2024, 9, 29, 3, 0, 0, 1),
                Instant.parse("1969-12-31T23:59:59.999999Z"),
                Variant.parse("{\"a\":[1,\"é\",null]}"));
        Object[] empty = new Object[full.length];
        List<SinkColumn> columns;
        try (Sink sink = open(database(), "kinds")) {
            columns = IntStream.range(0, types.size())
                    .mapToObj(i -> sink.define(new Column("c" + i, types.get(i))))
                    .toList();
            Loads.run(sink, LoadPlan.appending(Start.KEEP, columns), null, full, empty);
        }
        try (Source source = database().table("kinds")) {
            assertThat(Database.rows(source)).containsExactly(full, empty);
        }
        assertThat(Loads.run(database(), "kinds", Start.KEEP, Action.REMOVE, full, empty)
                        .deleted())
                .isEqualTo(2);
    }
}
