package dev.firth.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.query.syntax.Lexer;
import dev.firth.rows.Batch;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.Variant;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Values that no Delta table has, straight into a database. */
class TransportTest {
    @TempDir
    Path spill;

    @Test
    void timesKeepEveryDigit() throws SQLException {
        ColumnType nanos = ColumnType.of(ColumnType.Kind.TIMESTAMP, 9);
        LocalDateTime time = LocalDateTime.parse("1969-12-31T23:59:59.999999999");
        List<Column> columns = List.of(
                new Column("a", nanos),
                new Column("b", ColumnType.list(nanos)),
                new Column("c", ColumnType.TIME),
                new Column("d", ColumnType.DATE),
                new Column("e", ColumnType.list(ColumnType.VARIANT)));
        assertThat(select(
                        "*",
                        columns,
                        time,
                        List.of(time),
                        LocalTime.parse("23:59:59.000001"),
                        LocalDate.of(-43, 3, 15),
                        List.of(Variant.parse("1.00000000000000000001"))))
                .containsExactly(
                        "1969-12-31 23:59:59.999999999",
                        "[\"1969-12-31 23:59:59.999999999\"]",
                        "23:59:59.000001",
                        "0044-03-15 (BC)",
                        "[1.00000000000000000001]");
    }

    @Test
    void aColumnIsRefusedOnlyWhenItIsTouched() throws SQLException {
        List<Column> columns = List.of(
                new Column("odd", ColumnType.other("geometry")),
                new Column("a", ColumnType.LONG),
                new Column("A", ColumnType.LONG),
                new Column("broken", ColumnType.STRING),
                new Column("id", ColumnType.LONG));
        Object[] row = {null, 1L, 2L, new byte[] {(byte) 0xff}, 7L};
        assertThat(select("count(*), max(id)", columns, row)).containsExactly(1L, 7L);
        Map.of("odd", "geometry", "\"A\"", "only in case", "broken", "not UTF-8")
                .forEach((column, reason) ->
                        assertThatThrownBy(() -> select(column, columns, row)).hasMessageContaining(reason));
    }

    private List<Object> select(String items, List<Column> columns, Object... row) throws SQLException {
        try (Database database = new Database(1 << 28, spill)) {
            String view = database.view("t", new Feed.Input(columns, 1, wanted -> {
                Object[] values = wanted.stream()
                        .map(column -> row[columns.indexOf(column)])
                        .toArray();
                Part part = consumer -> consumer.test(Batch.of(List.<Object[]>of(values), values.length));
                return List.of(part);
            }));
            Sql sql =
                    new Sql(new Syntax(Lexer.statements("select").get(0))).add("SELECT " + items + " FROM " + view, 0);
            return Results.of(database, sql).values().get(0);
        }
    }
}
