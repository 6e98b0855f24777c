package dev.firth.server;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import java.util.List;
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

    private List<Row> rows(String name) {
        BaseTable table = (BaseTable) remote.loadTable(TableIdentifier.parse(name));
        return IcebergReader.open(table.operations().current().metadataFileLocation(), table.io())
                .rows();
    }
}
