package dev.firth.rows.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.rows.Pin;
import dev.firth.rows.ReadOptions;
import dev.firth.rows.Source;
import dev.firth.rows.address.Tables;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.Secret;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
    @TempDir
    Path folder;

    private record Scatter(int partitions) implements Work<Integer, Integer> {
        @Override
        public Integer run(Integer task, Attempt attempt) {
            for (int i = 0; i < 1000; i++) {
                attempt.emit(
                        i % partitions, ByteBuffer.allocate(1000).putInt(task).array());
                attempt.progress(1);
            }
            return -task;
        }
    }

    private record Sum() implements Work<String, Long> {
        @Override
        public Long run(String task, Attempt attempt) {
            long[] sum = {0};
            attempt.input(record -> sum[0] += ByteBuffer.wrap(record).getInt());
            return sum[0];
        }
    }

    private record Fail(ErrorCode code) implements Work<Integer, Integer> {
        @Override
        public Integer run(Integer task, Attempt attempt) {
            throw new FirthException(code, "No", "Try another");
        }
    }

    private record Count(SharedParts shared) implements Work<Share, Integer> {
        @Override
        public Integer run(Share share, Attempt attempt) {
            int[] rows = {0};
            share.forEach(shared.parts(attempt), (piece, part) -> piece.read(batch -> (rows[0] += batch.size()) > 0));
            return rows[0];
        }
    }

    @Test
    void recordsAndResultsCountOnceThoughTasksDieAndRepeat() {
        try (InProcessCluster machines = new InProcessCluster(2, 1).unruly()) {
            Integer[] results = new Integer[20];
            List<Long> sums = new ArrayList<>();
            try (Cluster.Shuffle shuffle = machines.tables()
                    .cluster()
                    .shuffle(new Scatter(2), numbers(20), 2, (result, task) -> results[task] = result)) {
                shuffle.run(new Sum(), Map.of(0, "", 1, ""), (sum, partition) -> sums.add(sum));
            }

            assertThat(results)
                    .containsExactlyElementsOf(numbers(20).stream().map(n -> -n).toList());
            assertThat(sums).containsExactly(500L * 190, 500L * 190);
            assertThat(machines.mishaps()).isPositive();
        }
    }

    @Test
    void aFailureKeepsItsCodeAndIsRetriedOnlyIfItMayPass() {
        Map.of(ErrorCode.CORRUPT_FILE, 1, ErrorCode.ACCESS_DENIED, 1, ErrorCode.STORAGE_FAILED, 4)
                .forEach((code, attempts) -> {
                    InProcessCluster machines = new InProcessCluster(1, 1);
                    assertThatThrownBy(() -> machines.tables().cluster().run(new Fail(code), numbers(3), (r, t) -> {}))
                            .isInstanceOfSatisfying(
                                    FirthException.class,
                                    e -> assertThat(e.fields().values()).containsExactly(code, "No", "Try another"));
                    assertThat(machines.attempts()).isEqualTo(attempts);
                });
    }

    @Test
    void theBlocksOfAFailedTaskFailTheirReader() {
        List<byte[]> blocks = new ArrayList<>();
        Host host = new Host();
        host.run(job(new Fail(ErrorCode.MISSING_FILE), 1), Wire.write(0), link(Collections.emptyIterator(), blocks));

        byte[] result = host.run(job(new Sum(), 0), Wire.write(""), link(blocks.iterator(), List.of()));

        assertThat(Wire.read(result, Failure.class).code()).isEqualTo(ErrorCode.MISSING_FILE);
    }

    @Test
    void lostBlocksAreLeftToTheTransport() {
        Iterator<byte[]> lost = Stream.<byte[]>generate(() -> {
                    throw new IllegalArgumentException("lost");
                })
                .iterator();

        assertThatThrownBy(() -> new Host().run(job(new Sum(), 0), Wire.write(""), link(lost, List.of())))
                .hasRootCauseMessage("lost");
    }

    @Test
    void executorsReadTheDriversPartsOrRefuse() throws IOException {
        Path table = Files.createDirectory(folder.resolve("a b%20#"));
        for (int file = 0; file < 3; file++) {
            Files.writeString(table.resolve(file + ".csv"), "id,name\n1,a\n2,b\n");
        }
        Tables tables = new InProcessCluster(2, 1).tables();
        try (Source source = tables.open(table.toString(), ReadOptions.DEFAULTS)) {
            SharedParts.Listing listing = SharedParts.list(tables, source, source.columns(), null, false);
            for (int tasks = 1; tasks < 10; tasks++) {
                assertThat(count(listing, tasks)).isEqualTo(6);
            }

            Files.writeString(table.resolve("3.csv"), "id,name\n3,c\n");
            assertThat(count(listing, 2)).isEqualTo(6);
            Files.move(table, folder.resolve("elsewhere"));
            assertThatThrownBy(() -> count(listing, 2)).hasMessageContaining("does not see the driver's files");
        }
    }

    @Test
    void anotherTableAtTheSamePathAndVersionIsRefused() throws IOException {
        Path root = folder.resolve("table");
        DeltaTable.create(root, "id long").append(Row.of("id", 1L));
        Tables tables = new InProcessCluster(2, 1).tables();
        try (Source source = tables.open(root.toString(), ReadOptions.DEFAULTS)) {
            SharedParts.Listing listing = SharedParts.list(tables, source, source.columns(), null, false);
            Files.move(root, folder.resolve("elsewhere"));
            assertThatThrownBy(() -> count(listing, 2)).hasMessageContaining("does not see the driver's files");

            DeltaTable.create(root, "id long").append(Row.of("id", 1L), Row.of("id", 2L));
            assertThatThrownBy(() -> count(listing, 2)).hasMessageContaining("sees other files than the driver");
        }
    }

    @Test
    void aWitnessIsSeenOnlyWhileItIsThere() {
        Witness witness = Witness.at(Location.parse(folder.resolve("new/table").toString()));
        Witness sent = Wire.read(Wire.write(witness), Witness.class);
        sent.require();
        witness.close();

        assertThatThrownBy(sent::require).hasMessageContaining("does not see the driver's files");
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void valuesArriveEqual() {
        List<Object> values = List.of(
                ReadOptions.DEFAULTS.pinnedAt("3"),
                Location.parse("s3://bucket/a b/%20#?"),
                Map.of("key", Pin.NONE),
                new ArrayList<>(numbers(5)).subList(1, 3));

        assertThat(Wire.read(Wire.write(values), Object.class)).isEqualTo(values);
        assertThat(Wire.read(Wire.write(new Secret("value")), Secret.class).reveal())
                .isEqualTo("value");
    }

    private static int count(SharedParts.Listing listing, int tasks) {
        int[] total = {0};
        try (InProcessCluster machines = new InProcessCluster(2, tasks).unruly()) {
            machines.tables()
                    .cluster()
                    .run(new Count(listing.shared()), listing.shares(tasks), (rows, task) -> total[0] += rows);
        }
        return total[0];
    }

    private static byte[] job(Work<?, ?> work, int partitions) {
        return Wire.write(new Job(UUID.randomUUID(), new InProcessCluster.LocalSite(), Map.of(), work, partitions));
    }

    private static Transport.Link link(Iterator<byte[]> input, List<byte[]> output) {
        return new Transport.Link(input, (block, partition) -> output.add(block), rows -> {}, () -> false, true);
    }

    private static List<Integer> numbers(int count) {
        return IntStream.range(0, count).boxed().toList();
    }
}
