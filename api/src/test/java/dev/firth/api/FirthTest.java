package dev.firth.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FirthTest {
    private final Firth firth = Firth.builder().environment(Map.of()).build();

    @TempDir
    Path folder;

    private DeltaTable table;
    private String orders;

    @BeforeEach
    void writeTable() {
        table = DeltaTable.builder(folder.resolve("orders"), "id long, item string")
                .create(Row.of("id", 1, "item", "rope"));
        table.append(Row.of("id", 2, "item", null));
        orders = table.root().toString();
    }

    @AfterEach
    void close() {
        Thread.interrupted();
        firth.close();
    }

    @Test
    void aMirrorTakesItsOptionsAndRemembersThem() {
        String root = folder.resolve("mirror").toString();
        Options options = Options.builder()
                .add("to", root)
                .add("at", "0")
                .add("format-version", "3")
                .add("reader", "pyiceberg")
                .add("keep-snapshots", "7")
                .add("grace", "2h")
                .add("partition-zone", "Europe/Paris")
                .set("mend", true)
                .set("check-footers", true)
                .build();
        assertThat(IcebergReader.open(firth.sync(orders, options).metadataLocation())
                        .rows())
                .isEqualTo(table.version(0).rows());

        SyncResult next = firth.sync(
                orders, Options.builder().add("to", root).set("mend", false).build());

        IcebergReader mirror = IcebergReader.open(next.metadataLocation());
        assertThat(mirror.rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        assertThat(next.formatVersion()).isEqualTo(3);
        assertThat(mirror.table().properties())
                .containsAllEntriesOf(Map.of(
                        "firth.reader", "pyiceberg",
                        "firth.keep-snapshots", "7",
                        "firth.grace-ms", "7200000",
                        "firth.partition-zone", "Europe/Paris",
                        "firth.mend", "false",
                        "firth.check-footers", "true"));
    }

    @Test
    void anIcebergTableGetsADeltaLog() {
        String iceberg = folder.resolve("iceberg").toString();
        firth.copy(
                orders, iceberg, Options.builder().add("sink-format", "iceberg").build());

        assertThat(failure(() ->
                        firth.sync(iceberg, Options.builder().set("mend", true).build())))
                .hasMessageContaining("only an Iceberg mirror takes --mend");
        assertThat(firth.sync(iceberg, Options.none()).published()).isTrue();

        assertThat(KernelReader.open(Path.of(iceberg, "_delta")).rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
    }

    @Test
    void aComparisonTellsEqualFromDifferentFromUnproven() throws IOException {
        CompareResult older = firth.compare(
                orders,
                orders,
                Options.builder().add("left-at", "0").add("key", "id").build());
        assertThat(older.isDifferent()).isTrue();
        assertThat(older.onlyRight()).hasValue(1);
        assertThat(older.differences().get(0).left()).isEmpty();
        assertThat(older.differences().get(0).right())
                .containsEntry("item", null)
                .isUnmodifiable();
        assertThat(older.toJson()).contains("\"status\":\"fail_count\"");

        String other = Files.writeString(folder.resolve("other.csv"), "id\n1\n").toString();
        assertThat(firth.compare(orders, other, Options.none()).leftRows()).isEmpty();

        String mirror = folder.resolve("mirror").toString();
        firth.sync(orders, Options.builder().add("to", mirror).add("at", "0").build());
        CompareResult lagging =
                firth.compare(orders, mirror, Options.builder().add("wait", "0").build());
        assertThat(lagging.status()).isEqualTo("not_ready");
        assertThat(lagging.isEqual() || lagging.isDifferent()).isFalse();
    }

    @Test
    void badOptionsAreRefusedBeforeAnythingIsWritten() {
        Path sink = folder.resolve("out.csv");
        FirthException unknown = failure(() -> firth.copy(
                orders,
                sink.toString(),
                Options.builder().set("token=hunter2", true).build()));
        assertThat(unknown).hasMessage("copy has no option 'token=...'");
        assertThat(unknown.code()).isEqualTo("USAGE");
        assertThat(unknown.isRefusal()).isTrue();
        assertThat(unknown.hint()).contains("sink-format");
        assertThat(failure(() -> firth.sync(
                        orders, Options.builder().add("format-version", "two").build())))
                .hasMessage("--format-version cannot take 'two'");
        assertThat(failure(() -> firth.compare(
                        orders,
                        orders,
                        Options.builder().add("show", "1").add("show", "2").build())))
                .hasMessage("--show is given 2 times");
        assertThat(sink).doesNotExist();
        assertThat(table.root().resolve("_iceberg")).doesNotExist();
    }

    @Test
    void connectionsComeFromTheBuilderAndItsEnvironmentAlone() throws IOException {
        Path file = Files.writeString(folder.resolve("connections.yaml"), "lake: {type: storage, root: {env: LAKE}}\n");
        Firth.Builder builder =
                Firth.builder().environment(Map.of("LAKE", folder.toString())).connectionsFile(file);
        try (Firth connected = builder.build()) {
            assertThat(connected
                            .compare("conn:lake/orders", orders, Options.none())
                            .isEqual())
                    .isTrue();
        }

        assertThat(failure(() -> firth.compare("conn:lake/orders", orders, Options.none()))
                        .code())
                .isEqualTo("INVALID_CONNECTION");
        assertThat(failure(builder.connection("lake", "storage", Map.of())::build))
                .hasMessageContaining("by the builder");
        assertThat(failure(Firth.builder().connection("db", "oracle", Map.of())::build))
                .hasMessageContaining("unknown type");
        assertThat(failure(Firth.builder().connectionsFile(folder.resolve("none"))::build))
                .hasMessageContaining("does not exist");
        assertThat(failure(Firth.builder().storage("s3.regoin", "x")::build).code())
                .isEqualTo("USAGE");
    }

    @Test
    void anInterruptCancelsACopyAndLeavesTheSinkAndTheInstanceSound() throws IOException {
        String csv = Files.writeString(folder.resolve("more.csv"), "id,item\n" + "3,chart\n".repeat(300_000))
                .toString();
        Thread caller = Thread.currentThread();
        Options interrupting = Options.builder()
                .add("mode", "append")
                .onProgress(rows -> {
                    caller.interrupt();
                    // So that the copy cannot end before the caller has noticed.
                    while (caller.isInterrupted() && !Thread.currentThread().isInterrupted()) {
                        LockSupport.parkNanos(1_000_000);
                    }
                })
                .build();

        assertThat(failure(() -> firth.copy(csv, orders, interrupting)).code()).isEqualTo("INTERRUPTED");
        assertThat(failure(() -> firth.sync(orders, Options.none())).code()).isEqualTo("INTERRUPTED");

        assertThat(Thread.interrupted()).isTrue();
        assertThat(KernelReader.open(table.root()).version()).isEqualTo(1);
        assertThat(firth.sync(orders, Options.none()).deltaVersion()).isEqualTo(1);
    }

    @Test
    void aClosedInstanceRefusesCalls() {
        firth.close();
        assertThatThrownBy(() -> firth.sync(orders, Options.none())).isInstanceOf(IllegalStateException.class);
    }

    private static FirthException failure(Runnable call) {
        return catchThrowableOfType(FirthException.class, call::run);
    }
}
