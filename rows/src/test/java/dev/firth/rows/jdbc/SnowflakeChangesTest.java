package dev.firth.rows.jdbc;

import static dev.firth.rows.jdbc.Checks.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Changing;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.ErrorCode;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SnowflakeChangesTest {
    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();

    @BeforeEach
    void fill() {
        database.execute(
                "CREATE TABLE t (k INT, v VARCHAR)",
                "INSERT INTO t VALUES (1, 'a'), (2, 'b'), (3, 'c')",
                "ALTER TABLE t SET CHANGE_TRACKING = TRUE");
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private String position(String at) {
        try (Changing source = (Changing) database.table("t", at)) {
            return source.position();
        }
    }

    private List<String> changes(String since, String at, boolean staged) {
        try (SnowflakeSource source = (SnowflakeSource) database.table("t", at)) {
            List<Changing.Change> changes = source.changes(since, source.columns(), false);
            if (staged) {
                source.stage(SnowflakeOptions.parse(Map.of("route", "staged")), null, source.columns(), null);
            }
            List<String> all = new ArrayList<>();
            changes.forEach(change -> Database.rows(List.of(change.rows()))
                    .forEach(row -> all.add(change.kind() + " " + row[0] + row[1])));
            return all;
        }
    }

    @Test
    void netChangesComeByTheirKinds() {
        String since = position(null);
        database.execute(
                "UPDATE t SET v = 'x' WHERE k = 1",
                "UPDATE t SET v = 'y' WHERE k = 1",
                "INSERT INTO t VALUES (4, 'd'), (5, 'e')",
                "DELETE FROM t WHERE k IN (2, 5)");
        for (boolean staged : List.of(false, true)) {
            assertThat(changes(since, null, staged))
                    .containsExactly("DELETE 2b", "UPDATE_PREIMAGE 1a", "UPDATE_POSTIMAGE 1y", "INSERT 4d");
        }
    }

    @Test
    void aCommitAtTheEdgeComesOnce() {
        String first = position(null);
        database.execute("INSERT INTO t VALUES (4, 'd')");
        String edge = server.now().toString();
        database.execute("INSERT INTO t VALUES (5, 'e')");
        assertThat(changes(first, edge, false)).containsExactly("INSERT 4d");
        assertThat(changes(position(edge), edge, false)).isEmpty();
        assertThat(changes(position(edge), null, false)).containsExactly("INSERT 5e");
        assertFails(ErrorCode.CHANGES_UNAVAILABLE, "after this pin", () -> changes(position(null), edge, false));
    }

    @Test
    void changesThatAreNotKeptAreAnError() {
        String since = position(null);
        try (Changing source = (Changing) database.table("t");
                Changing query = (Changing) database.query("SELECT 1 AS k")) {
            assertThat(source.keepsEveryChange()).isFalse();
            assertFails(ErrorCode.CHANGES_UNAVAILABLE, "only the net", () -> source.changes(since, List.of(), true));
            assertFails(
                    ErrorCode.STATE_UNUSABLE, "version 2", () -> source.changes("{\"version\":2}", List.of(), false));
            assertFails(ErrorCode.CHANGES_UNAVAILABLE, "no table with time travel", query::position);
        }
        database.execute("ALTER TABLE t SET CHANGE_TRACKING = FALSE");
        assertThat(assertFails(ErrorCode.CHANGES_UNAVAILABLE, "tracking is off", () -> position(null)))
                .contains("SET CHANGE_TRACKING = TRUE");
        database.execute("ALTER TABLE t SET CHANGE_TRACKING = TRUE");
        assertFails(ErrorCode.CHANGES_UNAVAILABLE, "off for a time", () -> changes(since, null, false));
        String later = position(null);
        server.advance(Duration.ofDays(2));
        assertThat(assertFails(ErrorCode.CHANGES_UNAVAILABLE, "RETENTION", () -> changes(later, null, false)))
                .contains("--mode overwrite");
        String last = position(null);
        database.execute("CREATE OR REPLACE TABLE t (k INT, v VARCHAR)", "ALTER TABLE t SET CHANGE_TRACKING = TRUE");
        assertFails(ErrorCode.CHANGES_UNAVAILABLE, "replaced since", () -> changes(last, null, false));
    }
}
