package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static dev.firth.rows.jdbc.Loads.objection;
import static dev.firth.rows.jdbc.Loads.open;
import static dev.firth.rows.jdbc.Loads.plan;
import static dev.firth.rows.jdbc.Loads.row;
import static dev.firth.rows.jdbc.Loads.run;
import static dev.firth.rows.jdbc.Loads.sql;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.servers.Database;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.storage.ErrorCode;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class H2SinkTest extends GenericSinkContract {
    @TempDir
    Path folder;

    @Override
    Database database() {
        return database("jdbc:h2:mem:" + folder.getFileName() + ";DB_CLOSE_DELAY=-1", "h2.jar");
    }

    @Override
    String caselessText() {
        return "varchar_ignorecase(9)";
    }

    @Test
    void tellsWhatWouldBeRoundedOrPadded() {
        sql(
                database(),
                "CREATE TABLE exact (a numeric, b timestamp(2), c float(10), d tinyint, e binary(2), f varchar(2), g decfloat(3), h int AS (1))");
        try (Sink sink = open(database(), "exact")) {
            List<SinkColumn> all = sink.columns();
            assertThat(all.stream().map(column -> column.type().toString()).collect(Collectors.joining(" ")))
                    .isEqualTo("decimal(1000,0) timestamp_ntz(2) float tinyint binary string number");
            assertThat(objection(all.get(4), new byte[1])).contains("padded");
            assertThat(objection(all.get(5), "ab ")).contains("longer");
            assertThat(objection(all.get(6), new BigDecimal("1.234"))).contains("3 digits");
        }
    }

    @Test
    void aRecreationThatFailsLeavesTheOldTable() {
        sql(database(), "CREATE TABLE base AS SELECT 1 AS k", "CREATE VIEW above AS SELECT * FROM base");
        try (Sink sink = open(database(), "base")) {
            assertFails(
                    ErrorCode.UNSUPPORTED_FEATURE,
                    "one commit",
                    () -> sink.describe(plan(Start.RECREATE, sink.columns(), Action.APPEND, null, "s")));
            assertThatThrownBy(() -> run(sink, LoadPlan.appending(Start.RECREATE, sink.columns()), null, row(2L)))
                    .hasMessageContaining("ABOVE");
        }
        assertThat(sql(database(), "SELECT * FROM above, base")).containsExactly("1|1");
        assertThat(sql(database(), "SHOW TABLES")).hasSize(2);
    }

    @Test
    void addingAColumnDoesNotCommitTheScriptOrTheStart() {
        sql(database(), "CREATE TABLE t (k int CHECK (k < 5))", "INSERT INTO t VALUES (1)");
        try (Sink sink = open(database(), "t")) {
            List<SinkColumn> columns = List.of(sink.columns().get(0), sink.define(new Column("v", ColumnType.INT)));
            LoadPlan plan = plan(Start.TRUNCATE, columns, Action.APPEND, "UPDATE t SET k = 2", null);
            assertFails(ErrorCode.BAD_ROW, "refused", () -> run(sink, plan, null, row(9L, 9L)));
        }
        assertThat(sql(database(), "SELECT * FROM t")).containsExactly("1|null");
    }
}
