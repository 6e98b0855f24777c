package dev.firth.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.storage.Location;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Row;
import dev.firth.testkit.Seeds;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Real processes: killed, racing, and watching. */
@Timeout(value = 900, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class ProcessTest {
    private final List<Process> started = new ArrayList<>();

    @TempDir
    Path folder;

    @AfterEach
    void endProcesses() throws InterruptedException {
        for (Process process : started) {
            process.destroyForcibly().waitFor();
        }
    }

    @Test
    void aProcessKilledWhileItWritesLeavesAWholeMirror() throws Exception {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        Path metadata = table.root().resolve("_iceberg/metadata");
        Invocation.of("sync", table.root(), "--json").metadataLocation();
        Random random = new Random(1);
        for (int round = 0; round < Seeds.count(3, 8); round++) {
            commit(table, 2);
            long files = count(metadata) + 1 + random.nextInt(14);
            Process sync = start("sync", table.root());
            while (sync.isAlive() && count(metadata) < files) {
                // The sync may have no other core to run on.
                Thread.yield();
            }
            sync.destroyForcibly().waitFor();

            MetadataFolder versions = new MetadataFolder(Storage.local(), Location.of(metadata.getParent()));
            assertWhole(table, versions.file(versions.head().version()).toString());
        }
        Invocation last = Invocation.of("sync", table.root(), "--json");
        assertThat(last.json()).containsEntry("delta_version", table.latest().number());
        assertWhole(table, last.metadataLocation());
    }

    @Test
    void processesThatRaceAllSucceedAndOnlyOnePublishes() throws Exception {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        for (int round = 1; round <= Seeds.count(2, 3); round++) {
            commit(table, 2);
            List<Process> racers =
                    List.of(start("sync", table.root(), "--json"), start("sync", table.root(), "--json"));
            List<Map<String, Object>> replies = new ArrayList<>();
            for (Process racer : racers) {
                String reply = new String(racer.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
                assertThat(racer.waitFor()).as(reply).isZero();
                replies.add(Invocation.parse(reply));
            }

            assertThat(replies).extracting(reply -> reply.get("published")).containsExactlyInAnyOrder(true, false);
            assertThat(replies)
                    .extracting(reply -> reply.get("delta_version"))
                    .containsOnly(table.latest().number());
            assertThat(replies.get(0).get("metadata_location").toString()).endsWith("/v" + round + ".metadata.json");
            assertWhole(table, replies.get(0).get("metadata_location").toString());
        }
    }

    @Test
    void watchKeepsUpAndStopsOnARefusal() throws Exception {
        DeltaTable table = DeltaTable.create(folder.resolve("table"), "id long");
        Process watch = start("sync", table.root(), "--watch", "--interval", "50ms", "--json");
        BufferedReader replies = watch.inputReader(StandardCharsets.UTF_8);
        Map<String, Object> reply = Invocation.parse(replies.readLine());

        commit(table, 10);
        while (!reply.get("delta_version").equals(table.latest().number())) {
            reply = Invocation.parse(replies.readLine());
        }
        IcebergReader mirror = IcebergReader.open(reply.get("metadata_location").toString());
        assertThat(mirror.rows())
                .containsExactlyInAnyOrderElementsOf(table.latest().rows());
        assertThat(mirror.table().snapshots()).hasSize(table.versions().size());

        table.commitRaw("{\"protocol\":{\"minReaderVersion\":9,\"minWriterVersion\":9}}");
        assertThat(replies.readLine()).contains("UNSUPPORTED_FEATURE");
        assertThat(watch.waitFor()).isEqualTo(2);
    }

    private static void commit(DeltaTable table, int pairs) {
        for (int i = 0; i < pairs; i++) {
            long id = 10 * table.latest().number();
            table.append(Row.of("id", id), Row.of("id", id + 1));
            table.deleteByVector(row -> row.getLong("id") == id);
        }
    }

    private static void assertWhole(DeltaTable table, String metadata) {
        IcebergReader mirror = IcebergReader.open(metadata);
        long version = Long.parseLong(mirror.table().currentSnapshot().summary().get("firth.delta-version"));
        assertThat(mirror.rows())
                .containsExactlyInAnyOrderElementsOf(table.version(version).rows());
    }

    private static long count(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.count();
        }
    }

    private Process start(Object... arguments) throws IOException {
        Process process = Invocation.process(arguments)
                .redirectError(folder.resolve("stderr-" + started.size()).toFile())
                .start();
        started.add(process);
        return process;
    }
}
