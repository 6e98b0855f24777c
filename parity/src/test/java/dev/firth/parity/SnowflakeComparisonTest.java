package dev.firth.parity;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.rows.ReadOptions;
import dev.firth.rows.address.Tables;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.snowflake.SnowflakeStandIn;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A Delta table against Snowflake's stand-in, from end to end. */
class SnowflakeComparisonTest {
    private final SnowflakeStandIn server = new SnowflakeStandIn();
    private final Database database = server.database();

    @TempDir
    Path folder;

    private DeltaTable delta;

    @BeforeEach
    void fill() {
        delta = DeltaTable.create(folder.resolve("orders"), "id long, price double, seen timestamp, note string");
        delta.append(
                Row.of(
                        "id",
                        1L,
                        "price",
                        0.1 + 0.2,
                        "seen",
                        Instant.parse("2024-01-01T00:00:00.000001Z"),
                        "note",
                        "[1.0]"),
                Row.of("id", 2L, "price", null, "seen", null, "note", null));
        database.execute("CREATE TABLE orders (id int, price float, seen timestamp_tz, note varchar)", """
                INSERT INTO orders VALUES (2, NULL, NULL, NULL),
                (1, CAST('0.30000000000000004' AS float), TIMESTAMP_TZ '2024-01-01 01:00:00.000001 +01:00', '[1.0]')""");
    }

    @AfterEach
    void stop() throws SQLException {
        server.close();
    }

    private CompareReport compare(String table, CompareOptions options) {
        try (Tables tables = new Tables(Storage.local(), name -> database.connection())) {
            return Comparison.run(
                    tables,
                    new Side(delta.root().toString(), ReadOptions.DEFAULTS),
                    new Side("conn:db/" + table, ReadOptions.DEFAULTS),
                    options.key("id"));
        }
    }

    @Test
    void aFloatInAVariantLeavesAPassUnproven() {
        database.execute(
                "CREATE VIEW floats AS SELECT id, price, seen, CASE WHEN id = 1 THEN PARSE_JSON('[1.000000000000000e+00]') END AS note FROM orders");

        CompareReport report = compare("floats", new CompareOptions());

        assertThat(report.status()).isEqualTo(Status.REDUCED_FIDELITY);
        assertThat(report.relaxed().rounded()).containsExactly("note");
    }

    @Test
    void equalTablesPassThoughAWriterIsBusy() {
        server.before("count(*)", () -> database.execute("DELETE FROM orders"));
        CompareReport report = compare("orders", new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(report.right().inDatabase()).isTrue();
        assertThat(report.right().pin().kind()).isEqualTo("timestamp");
        assertThat(server.statements())
                .filteredOn(sql -> sql.contains("FROM \"SALES\""))
                .allMatch(sql -> sql.contains(" AT("));
        assertThat(compare("orders", new CompareOptions()).status()).isEqualTo(Status.FAIL_COUNT);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aNanosecondAndALastBitAreLocated(boolean pushdown) {
        database.execute(
                "UPDATE orders SET price = 0.3, seen = TIMESTAMP_TZ '2024-01-01 00:00:00.000001001' WHERE id = 1");
        CompareReport report = compare("orders", new CompareOptions().pushdown(pushdown));
        assertThat(report.status()).isEqualTo(Status.FAIL_FIELD);
        assertThat(report.changedColumns()).isEqualTo(Map.of("price", 1L, "seen", 1L));
        assertThat(report.differences()).singleElement().satisfies(difference -> {
            assertThat(difference.key()).hasToString("{id=1}");
            assertThat(difference.right().get("seen")).asString().contains(".000001001");
        });
    }

    @Test
    void withoutACommitNothingIsRead() {
        Supplier<Status> check =
                () -> compare("orders", new CompareOptions().state(Location.of(folder.resolve("state.json"))))
                        .status();
        assertThat(check.get()).isEqualTo(Status.PASS_CLEAN);
        server.statements().clear();
        assertThat(check.get()).isEqualTo(Status.NO_NEW_DATA);
        assertThat(server.statements()).noneMatch(sql -> sql.contains("MD5"));
        database.execute("INSERT INTO orders VALUES (3, NULL, NULL, NULL)");
        assertThat(check.get()).isEqualTo(Status.FAIL_COUNT);
    }

    @Test
    void aVariantIsReadAndTheReportSaysSo() {
        database.execute("CREATE TABLE docs AS SELECT id, price, seen, PARSE_JSON(note) AS note FROM orders");
        CompareReport report = compare("docs", new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.PASS_CLEAN);
        assertThat(report.right().inDatabase()).isFalse();
        assertThat(report.right().fallback()).contains("VARIANT", "NOTE");
    }
}
