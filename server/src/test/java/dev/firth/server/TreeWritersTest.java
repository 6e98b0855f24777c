package dev.firth.server;

import static dev.firth.server.Client.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.Loaded;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import java.util.List;
import org.apache.iceberg.expressions.Expressions;
import org.junit.jupiter.api.Test;

/** Firth's own statements and copies write a tree table by its Iceberg names. */
class TreeWritersTest extends TreeTestBase {
    @Test
    void statementsWriteThroughTheView() {
        Client client = tree("t");
        server.sql("INSERT INTO t VALUES (4, 'b', 4); UPDATE t SET n = 20 WHERE id = 2; DELETE FROM t WHERE id = 1;"
                + "MERGE INTO t USING (VALUES (3, 30), (5, 50)) s (id, n) ON t.id = s.id"
                + " WHEN MATCHED THEN UPDATE SET n = s.n WHEN NOT MATCHED THEN INSERT VALUES (s.id, 'c', s.n);"
                + "ALTER TABLE t RENAME COLUMN n TO m");
        assertRows(client, "t", List.of(row(2L, "a", 20), row(3L, "a", 30), row(4L, "b", 4), row(5L, "c", 50)));
        assertThat(client.rowsWithLineage()).contains(row(2L, "a", 20, 1L, 2L));
        assertThat(server.sql("SELECT sum(m)::VARCHAR FROM t")).containsExactly(row("104"));

        server.sql("TRUNCATE TABLE t");
        assertRows(client, "t", List.of());
    }

    @Test
    void aCopyKeepsItsCursorWithItsRowsUntilAnOverwriteTakesThem() {
        Client client = tree("t");
        List<String> addresses = List.of("firth.default.t", "iceberg:" + place("t"));
        Loaded byName =
                load(addresses.get(0), WriteOptions.DEFAULTS, COLUMNS, Action.APPEND, List.of(row(4L, "a", 4)), "one");
        assertThat(client.rows()).hasSize(4);
        assertThat(byName.pin().value())
                .isEqualTo("" + client.table().currentSnapshot().snapshotId());
        assertThat(cursors(addresses)).containsOnly("one");

        load(
                place("t").toString(),
                WriteOptions.DEFAULTS.as("iceberg"),
                COLUMNS,
                Action.UPSERT,
                List.of(row(4L, "b", 4)),
                "two".repeat(999));
        client.append(row(5L, "a", 5));
        client.rewriting(client.copy(each -> true)).commit();
        Mirror.of(store, place("t")).sync(SyncOptions.defaults().rebuild(true));
        assertThat(cursors(addresses)).containsOnly("two".repeat(999));
        assertThat(client.rows()).hasSize(5).contains(row(4L, "b", 4));

        client.table()
                .newOverwrite()
                .overwriteByRowFilter(Expressions.alwaysTrue())
                .addFile(client.write(List.of(row(9L, "a", 9))).get(0))
                .commit();
        assertThat(cursors(addresses)).containsOnly(Sink.REPLACED);
    }

    private List<String> cursors(List<String> addresses) {
        try (Tables tables = server.tables()) {
            return addresses.stream()
                    .map(address -> tables.sink(address, WriteOptions.DEFAULTS).cursor("s"))
                    .toList();
        }
    }
}
