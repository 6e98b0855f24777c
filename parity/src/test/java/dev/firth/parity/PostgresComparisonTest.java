package dev.firth.parity;

import static dev.firth.parity.DatabaseComparisons.compare;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.address.Tables;
import dev.firth.rows.cluster.InProcessCluster;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.PostgresServer;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PostgresComparisonTest {
    private final Database database = PostgresServer.shared().newDatabase();

    @TempDir
    Path delta;

    @BeforeEach
    void fill() {
        DatabaseComparisons.orders(delta);
        database.execute("CREATE TABLE orders (at timestamptz, price numeric, note varchar(9), id int)", """
                INSERT INTO orders VALUES
                ('2024-01-01 01:00:00.0007+01', 1.5, 'é', 1), (NULL, 0, '', 2), (NULL, NULL, NULL, 3)""");
    }

    @Test
    void theDatabaseAndFirthGiveTheSameProof() {
        CompareReport pushed = compare(delta, database, "orders", new CompareOptions());
        CompareReport read = compare(
                delta, database, "orders", new CompareOptions().pushdown(false).portableHash(true));
        assertThat(List.of(pushed.status(), read.status())).containsOnly(Status.PASS_CLEAN);
        assertThat(pushed.right().inDatabase()).isTrue();
        assertThat(read.right().inDatabase()).isFalse();
        assertThat(pushed.right().proof()).isEqualTo(read.right().proof());
    }

    @Test
    void aMicrosecondAndANullAreLocated() {
        database.execute("UPDATE orders SET at = at + INTERVAL '1 microsecond', note = nullif(note, '')");
        CompareReport report = compare(delta, database, "public.orders", new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.FAIL_FIELD);
        assertThat(report.changedColumns()).isEqualTo(Map.of("at", 1L, "note", 1L));
        assertThat(compare(delta, database, "orders", new CompareOptions().where("id > 2"))
                        .status())
                .isEqualTo(Status.PASS_CLEAN);
    }

    @Test
    void aLostRowAndADuplicateAreCounted() {
        database.execute("DELETE FROM orders WHERE id = 1", "INSERT INTO orders (id) VALUES (3), (3)");
        CompareReport report = compare(delta, database, "orders", new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.FAIL_COUNT);
        assertThat(report.counts()).isEqualTo(new CompareReport.Counts(3, 4, 1, 2, 0, 0));
        assertThat(report.keys().rightDuplicates()).isEqualTo(2);
    }

    @Test
    void onAClusterTheDatabaseProvesOrTheDriverReads() {
        database.execute("UPDATE orders SET note = 'x' WHERE id = 1", "INSERT INTO orders (id) VALUES (3)");
        for (boolean pushdown : List.of(true, false)) {
            CompareOptions options = new CompareOptions().pushdown(pushdown);
            CompareReport alone = compare(delta, database, "orders", options);
            try (InProcessCluster cluster = new InProcessCluster(2, 1).unruly();
                    Tables tables = new Tables(Storage.local(), name -> database.connection())) {
                tables.on(cluster, InProcessCluster.LocalSite::new);
                CompareReport spread =
                        Comparison.run(tables, Side.of(delta.toString()), Side.of("conn:db/orders"), options);

                assertThat(spread)
                        .usingRecursiveComparison()
                        .ignoringFields("bytesRead", "warnings", "right.pin")
                        .isEqualTo(alone);
                assertThat(spread.warnings().toString().contains("Right: The driver alone read"))
                        .isEqualTo(!pushdown);
                assertThat(cluster.attempts()).isPositive();
            }
        }
    }

    @Test
    void aFallbackNamesItsColumn() {
        database.execute("ALTER TABLE orders ALTER note TYPE json USING to_json(note)");
        CompareReport report = compare(delta, database, "orders", new CompareOptions());
        assertThat(report.right().fallback()).contains("the column note");
        assertThat(report.changedColumns()).isEqualTo(Map.of("note", 2L));
    }
}
