package dev.firth.rows.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;

class PostgresFilteringTest extends FilteringContract {
    @Override
    Source filled(String columns, String values) {
        Database database = PostgresServer.shared().newDatabase();
        database.execute(
                "CREATE COLLATION loose (provider = icu, locale = '@colStrength=primary', deterministic = false)",
                "CREATE TABLE t (" + columns.formatted("text COLLATE loose") + ")",
                "INSERT INTO t VALUES " + values.formatted("TIMESTAMPTZ"));
        assertThat(Checks.firsts(database.query("SELECT id FROM t WHERE s = 'a'")))
                .as("the collation ignores case")
                .contains(1L, 2L);
        return database.with("properties.options", "-c standard_conforming_strings=off")
                .table("t");
    }
}
