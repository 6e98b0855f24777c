package dev.firth.rows.jdbc;

import dev.firth.rows.Source;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.TrinoServer;
import org.junit.jupiter.api.Tag;

@Tag("trino")
class TrinoFilteringTest extends FilteringContract {
    @Override
    Source filled(String columns, String values) {
        Database database = TrinoServer.shared().newDatabase();
        database.execute(
                "CREATE TABLE t (" + columns.formatted("varchar") + ")",
                "INSERT INTO t VALUES " + values.formatted("TIMESTAMP"));
        return database.table("t");
    }
}
