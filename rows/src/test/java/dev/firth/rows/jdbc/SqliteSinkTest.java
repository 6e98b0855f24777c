package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Loads.objection;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Variant;
import dev.firth.rows.servers.Database;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SqliteSinkTest extends GenericSinkContract {
    @TempDir
    Path folder;

    @Override
    Database database() {
        return database(
                "jdbc:sqlite:" + folder.resolve("test.db") + "?journal_mode=WAL&synchronous=OFF&foreign_keys=true",
                "sqlite.jar");
    }

    @Override
    String caselessText() {
        return "text COLLATE NOCASE";
    }

    @Test
    void tellsWhatAnAffinityWouldChange() {
        Loads.sql(
                database(),
                "CREATE TABLE loose (a integer PRIMARY KEY, b decimal(30,2), c real, d string, e text, f json)");
        try (Sink sink = Loads.open(database(), "loose")) {
            List<SinkColumn> all = sink.columns();
            assertThat(all.get(0).required() && all.get(0).hasDefault()).isTrue();
            assertThat(objection(all.get(1), new BigDecimal("12345678901234567.89")))
                    .contains("digits");
            assertThat(objection(all.get(2), Double.NaN)).contains("NaN");
            assertThat(objection(all.get(3), "007")).contains("number");
            assertThat(objection(all.get(4), "007")).isNull();
            assertThat(objection(all.get(5), Variant.parse("0.12345678901234567")))
                    .contains("digits");
        }
    }

    @Test
    void warnsOfRowsThatAConflictDrops() {
        Loads.sql(
                database(),
                "CREATE TABLE picky (k integer UNIQUE ON CONFLICT IGNORE, v integer UNIQUE ON CONFLICT REPLACE)");
        Object[][] rows = {{1L, 1L}, {1L, 2L}, {3L, 1L}};

        assertThat(Loads.run(database(), "picky", Start.KEEP, Action.APPEND, rows)
                        .warnings())
                .satisfiesExactly(
                        first -> assertThat(first).contains("REPLACE").endsWith(": 1"),
                        second -> assertThat(second).contains("took 2 of 3"));
        assertThat(Loads.sql(database(), "SELECT * FROM picky")).containsExactly("3|1");
    }
}
