package dev.firth.parity;

import static dev.firth.parity.DatabaseComparisons.compare;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.rows.servers.Database;
import dev.firth.rows.servers.TrinoServer;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import dev.firth.testkit.WriteOptions;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("trino")
class TrinoComparisonTest {
    private final Database database = TrinoServer.shared().newDatabase();

    @TempDir
    Path folder;

    @Test
    void aDeltaTableOnTrinoIsProvedOnlyToTheMillisecond() {
        Path here = DatabaseComparisons.orders(folder.resolve("here")).root();
        DeltaTable there = DatabaseComparisons.orders(folder.resolve("there"));
        String name = TrinoServer.register(database, "delta", "orders", there.root());

        CompareReport report = compare(here, database, name, new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.REDUCED_FIDELITY);
        assertThat(report.relaxed().rounded()).containsExactly("at");
        assertThat(report.right().inDatabase()).isTrue();
        assertThat(compare(here, database, name, new CompareOptions().exclude("at"))
                        .status())
                .isEqualTo(Status.PASS_CLEAN);

        there.update(row -> "é".equals(row.get("note")), row -> row.with("note", "e"));
        report = compare(here, database, name, new CompareOptions());
        assertThat(report.status()).isEqualTo(Status.FAIL_FIELD);
        assertThat(report.changedColumns()).isEqualTo(Map.of("note", 1L));
    }

    @Test
    void timestampsThatTrinoRoundsAreNoDifferenceWhateverTheSetting() {
        DatabaseComparisons.orders(folder, WriteOptions.Timestamps.MICROS);
        String name = TrinoServer.register(database, "delta", "orders", folder);
        assertThat(compare(folder, database.with("delta-timestamps", "int64"), name, new CompareOptions())
                        .status())
                .isEqualTo(Status.REDUCED_FIDELITY);
        assertThat(compare(folder, database, name, new CompareOptions()).status())
                .isEqualTo(Status.REDUCED_FIDELITY);
        assertThat(compare(folder, database, name, new CompareOptions().tolerate("at", "1ms"))
                        .status())
                .isEqualTo(Status.REDUCED_FIDELITY);
    }

    @Test
    void aMirrorOnTrinoIsCleanUntilItLags() {
        // The Iceberg connector of this Trino cannot read INT96.
        DeltaTable table = DatabaseComparisons.orders(folder, WriteOptions.Timestamps.MICROS);
        Mirror.of(Storage.local(), Location.of(folder)).sync(SyncOptions.defaults());
        String schema = database.settings().get("schema");
        database.execute("CALL iceberg.system.register_table('%s', 'orders', 'file://%s/_iceberg', 'v1.metadata.json')"
                .formatted(schema, folder));
        String name = "iceberg." + schema + ".orders";
        assertThat(compare(folder, database, name, new CompareOptions()).status())
                .isEqualTo(Status.PASS_CLEAN);

        table.append(Row.of("id", 4));
        CompareReport report = compare(folder, database, name, new CompareOptions().waitForMirror(Duration.ZERO));
        assertThat(report.status()).isEqualTo(Status.NOT_READY);
        assertThat(compare(folder, database, name, new CompareOptions().atMirror(true))
                        .status())
                .isEqualTo(Status.PASS_CLEAN);
    }
}
