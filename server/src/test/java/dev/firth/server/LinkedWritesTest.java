package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Action;
import dev.firth.rows.sink.BatchWriter;
import dev.firth.rows.sink.Load;
import dev.firth.rows.sink.LoadPlan;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.SinkColumn;
import dev.firth.rows.sink.Start;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.ErrorCode;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.TableIdentifier;
import org.junit.jupiter.api.Test;

/** Statements that write rows, against Iceberg's reference REST server. */
class LinkedWritesTest extends LinkTestBase {
    @Test
    void statementsCommitToTheOtherCatalog() {
        make("a.first");
        link("");
        server.sql("""
                INSERT INTO d.a.first VALUES (1), (2), (3);
                CREATE TABLE d.a.copy PARTITION BY (BUCKET(2, id)) AS SELECT id, id * 10 AS n FROM d.a.first;
                UPDATE d.a.copy SET n = 0 WHERE id = 1;
                DELETE FROM d.a.first WHERE id < 3;
                MERGE INTO d.a.copy c USING d.a.first f ON c.id = f.id WHEN MATCHED THEN DELETE;
                ALTER TABLE d.a.copy RENAME COLUMN n TO m;
                CREATE OR REPLACE TABLE d.a.first AS SELECT m FROM d.a.copy""");
        assertThat(rows("a.copy")).containsExactlyInAnyOrder(Row.of("id", 1L, "m", 0L), Row.of("id", 2L, "m", 20L));
        assertThat(rows("a.first")).containsExactlyInAnyOrder(Row.of("m", 0L), Row.of("m", 20L));

        proxy.set(CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.LOSE_REPLY));
        assertThat(refusal("INSERT INTO d.a.first VALUES (7)")).contains("PUBLISH_UNKNOWN");
        assertThat(rows("a.first")).hasSize(3).contains(Row.of("m", 7L));

        proxy.set(CatalogProxy.NONE);
        server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG SET ALLOWED_WRITE_OPERATIONS = NONE");
        assertThat(refusal("DELETE FROM d.a.first WHERE FALSE")).contains("READ_ONLY", "allows no writes");
        server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG SET ALLOWED_WRITE_OPERATIONS = ALL");
        proxy.set(CatalogProxy.DOWN);
        assertThat(refusal("DELETE FROM d.a.first WHERE FALSE")).contains("CATALOG_FAILED");
    }

    @Test
    void aLoadCommitsToTheOtherCatalogWithItsCursor() {
        make("a.first");
        link("");
        try (Tables tables = server.tables()) {
            for (String name : List.of("a.first", "a.made")) {
                load(tables.sink("d." + name, WriteOptions.DEFAULTS), 1);
                Sink stale = tables.sink("d." + name, WriteOptions.DEFAULTS);
                proxy.set(CatalogProxy.when(CatalogProxy.Call::writes, CatalogProxy.LOSE_REPLY));
                load(tables.sink("d." + name, WriteOptions.DEFAULTS), 2);
                proxy.set(CatalogProxy.NONE);

                assertThatThrownBy(() -> load(stale, 3)).extracting("code").isEqualTo(ErrorCode.SINK_CHANGED);
                assertThat(rows(name)).containsExactlyInAnyOrder(Row.of("id", 1L), Row.of("id", 2L));
                assertThat(tables.sink("d." + name, WriteOptions.DEFAULTS).cursor("s"))
                        .isEqualTo("2");
            }
            server.sql("ALTER DATABASE d UPDATE LINKED_CATALOG SET ALLOWED_WRITE_OPERATIONS = NONE");
            for (String name : List.of("d.a.first", "d.a.absent")) {
                assertThatThrownBy(() -> tables.sink(name, WriteOptions.DEFAULTS))
                        .hasMessageContaining("allows no writes");
            }
        }
    }

    private static void load(Sink sink, long id) {
        List<SinkColumn> columns = List.of(SinkColumn.of("id", ColumnType.LONG));
        try (Load load = sink.begin(new LoadPlan(Start.KEEP, columns, List.of(0), Set.of(Action.UPSERT), null, "s"))) {
            BatchWriter writer = load.writer(Action.UPSERT);
            writer.write(Batch.of(List.<Object[]>of(new Object[] {id}), 1));
            writer.finish();
            load.commit(Long.toString(id));
        }
    }

    private List<Row> rows(String name) {
        BaseTable table = (BaseTable) remote.loadTable(TableIdentifier.parse(name));
        return IcebergReader.open(table.operations().current().metadataFileLocation(), table.io())
                .rows();
    }
}
