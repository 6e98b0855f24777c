package dev.firth.overlay;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.iceberg.expressions.Expressions.alwaysTrue;
import static org.apache.iceberg.expressions.Expressions.equal;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileMetadata;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class OverlayTest {
    private static final Schema SCHEMA = new Schema(
            Types.NestedField.required(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "name", Types.StringType.get()));

    private final List<String> requests = new CopyOnWriteArrayList<>();
    private final ObjectStore store = recording(Storage.local());

    @TempDir
    Path root;

    private Path folder;
    private Overlay overlay;
    private TestTable lake;
    private Table table;
    private long files;

    @BeforeEach
    void createTable() {
        folder = root.resolve("overlay");
        overlay = new Overlay(folder);
        lake = new TestTable(root.resolve("table"), SCHEMA, PartitionSpec.unpartitioned(), 2);
        table = lake.table();
    }

    @Test
    void readsEachManifestOnceAndSurvivesARestart() {
        append(3);
        Snapshot older = append(3);
        overlay.absorb(store, lake.current());
        assertThat(requests).hasSize(3).doesNotHaveDuplicates();

        requests.clear();
        overlay.absorb(store, lake.current());
        Plan plan = plan(new Overlay(folder), equal("id", 42));
        assertThat(names(plan)).containsExactly("4.parquet");
        assertThat(plan.skipped()).isEqualTo(5);
        assertThat(requests).isEmpty();

        Snapshot newer = append(1);
        overlay.absorb(store, lake.current());
        assertThat(plan(overlay, alwaysTrue()).tasks()).hasSize(7);
        assertThat(Plans.whole(overlay, store, lake.current(), older, alwaysTrue())
                        .tasks())
                .hasSize(6);
        assertThat(requests)
                .containsExactly(
                        newer.manifestListLocation(),
                        newer.allManifests(lake).get(0).path());
    }

    @Test
    void plansNothingForATableWithoutASnapshot() {
        overlay.absorb(store, lake.current());
        assertThat(plan(overlay, equal("id", 1))).isEqualTo(new Plan(List.of(), Map.of(), 0, Plan.END));
        assertThat(folder).doesNotExist();
    }

    @Test
    void pagesThroughAManifestOfSeveralBlocks() {
        append(9000);
        Scan scan = Plans.scan(lake.current(), lake.current().currentSnapshot(), Expressions.greaterThan("id", 39_999));
        Plan first = overlay.plan(store, lake.current(), scan, Plan.START, 4200);
        Plan second = new Overlay(root.resolve("other")).plan(store, lake.current(), scan, first.next(), 4200);

        assertThat(names(first)).hasSize(4200).startsWith("4000.parquet").endsWith("8199.parquet");
        assertThat(names(second)).hasSize(800).startsWith("8200.parquet").endsWith("8999.parquet");
        assertThat(List.of(first.skipped(), second.skipped(), second.next())).containsExactly(4000L, 0L, Plan.END);
        assertThat(names(plan(overlay, equal("name", "name-08765")))).containsExactly("8765.parquet");
    }

    @Test
    void makesDamagedFilesAgain() throws IOException {
        append(40);
        Expression filter = Expressions.and(Expressions.greaterThan("id", 15), Expressions.notNull("name"));
        List<String> expected = Plans.describe(table.newScan().filter(filter));
        overlay.absorb(store, lake.current());
        assertThat(kept()).hasSize(2);
        for (Path file : kept()) {
            byte[] whole = Files.readAllBytes(file);
            for (int at = whole.length - 1; at >= 0; at -= whole.length - at < 64 ? 7 : 97) {
                byte[] flipped = whole.clone();
                flipped[at] ^= (byte) 0x90;
                Files.write(file, at % 4 == 0 ? Arrays.copyOf(whole, at) : flipped);
                assertThat(Plans.describe(plan(new Overlay(folder), filter).tasks()))
                        .isEqualTo(expected);
            }
        }
        for (Path file : kept()) {
            Files.delete(file);
        }
        Files.delete(folder);
        assertThat(Plans.describe(plan(overlay, filter).tasks())).isEqualTo(expected);
    }

    @Test
    void staysWithinItsSizeAndStillPlansALargerTable() throws IOException {
        for (int i = 0; i < 12; i++) {
            append(2);
        }
        Path foreign = Files.writeString(Files.createDirectories(folder).resolve("notes.txt"), "mine");
        Overlay small = new Overlay(folder, 100_000);

        assertThat(plan(small, alwaysTrue()).tasks()).hasSize(24);
        assertThat(foreign).exists();
        assertThat(kept()).hasSizeLessThan(14);
    }

    @Test
    void racersShareOneReadOfEachFile() throws Exception {
        for (int i = 0; i < 5; i++) {
            append(10);
        }
        ExecutorService threads = Executors.newFixedThreadPool(6);
        try {
            Callable<Integer> racer = () -> plan(overlay, alwaysTrue()).tasks().size();
            for (Future<Integer> kept : threads.invokeAll(Collections.nCopies(6, racer))) {
                assertThat(kept.get()).isEqualTo(50);
            }
        } finally {
            threads.shutdown();
        }
        assertThat(requests).hasSize(6);
    }

    @Test
    void servesNothingToAStoreThatCouldNotReadIt() {
        Snapshot snapshot = append(2);
        overlay.absorb(store, lake.current());
        for (Location reachable :
                List.of(Location.of(root.resolve("elsewhere")), Location.parse(snapshot.manifestListLocation()))) {
            ObjectStore confined = Storage.confine(Storage.local(), reachable);
            assertRefused(
                    ErrorCode.OUTSIDE_ROOT,
                    () -> Plans.whole(overlay, confined, lake.current(), snapshot, alwaysTrue()));
        }
    }

    @Test
    void keepsScopesAndTablesApart() {
        append(2);
        overlay.scopedTo("one").absorb(store, lake.current());
        overlay.scopedTo("one").absorb(store, lake.current());
        assertThat(requests).hasSize(2);
        overlay.scopedTo("two").absorb(store, lake.current());
        assertThat(requests).hasSize(4);
        overlay.scopedTo("two")
                .absorb(
                        store,
                        TableMetadata.buildFrom(lake.current())
                                .assignUUID(UUID.randomUUID().toString())
                                .build());
        assertThat(requests).hasSize(6);
    }

    @Test
    void refusesMetadataThatIsCutShortOrGoneAndKeepsNoneOfIt() throws IOException {
        Snapshot snapshot = append(2);
        for (String name : List.of(
                snapshot.manifestListLocation(),
                snapshot.allManifests(lake).get(0).path())) {
            Overlay fresh = overlay.scopedTo(name);
            Path file = Path.of(name);
            byte[] whole = Files.readAllBytes(file);
            Files.delete(file);
            assertRefused(ErrorCode.MISSING_FILE, () -> plan(fresh, alwaysTrue()));
            for (byte[] wrong : List.of(Arrays.copyOf(whole, whole.length - 20), new byte[0], new byte[whole.length])) {
                Files.write(file, wrong);
                assertRefused(ErrorCode.CORRUPT_FILE, () -> plan(fresh, alwaysTrue()));
            }
            Files.write(file, whole);
            assertThat(plan(fresh, alwaysTrue()).tasks()).hasSize(2);
        }
    }

    @Test
    void refusesAFilterThatDoesNotFit() {
        append(1);
        assertRefused(ErrorCode.USAGE, () -> plan(overlay, equal("ID", 1)));
        assertRefused(ErrorCode.USAGE, () -> plan(overlay, equal("id", "one")));
    }

    @Test
    void plansASnapshotThatHasNoManifestList() {
        lake = new TestTable(root.resolve("first"), SCHEMA, PartitionSpec.unpartitioned(), 1);
        table = lake.table();
        String manifest = append(3).allManifests(lake).get(0).path();
        TableMetadata old = TableMetadataParser.fromJson(TableMetadataParser.toJson(lake.current())
                .replaceFirst("\"manifest-list\":\"[^\"]*\"", "\"manifests\":[\"" + manifest + "\"]"));

        overlay.absorb(store, old);
        requests.clear();
        assertThat(names(Plans.whole(overlay, store, old, old.currentSnapshot(), equal("id", 11))))
                .containsExactly("1.parquet");
        assertThat(requests).isEmpty();
    }

    @Test
    void keepsAnEqualityDeleteWhoseOtherColumnsMissTheFilter() {
        append(2);
        table.newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                        .ofEqualityDeletes(1)
                        .withPath("upsert.parquet")
                        .withFileSizeInBytes(10)
                        .withMetrics(metrics(10, "renamed"))
                        .build())
                .commit();

        assertThat(plan(overlay, equal("name", "name-00001")).tasks())
                .singleElement()
                .satisfies(task -> assertThat(task.deletes()).hasSize(1));
    }

    @Test
    void keepsAnEqualityDeleteOfAUuidWhateverTheFirstBitOfTheBounds() {
        IntFunction<ByteBuffer> uuid = first -> ByteBuffer.allocate(16).put(0, (byte) first);
        assertDeleteApplies(Types.UUIDType.get(), uuid.apply(0x10), uuid.apply(0x90), uuid.apply(0x20));
    }

    @Test
    void keepsAnEqualityDeleteOfATimestampWhereTheBoundsAreMilliseconds() {
        Type type = Types.TimestampType.withZone();
        ByteBuffer millis = Conversions.toByteBuffer(type, 1_700_000_000_000L);
        assertDeleteApplies(type, millis, millis, Conversions.toByteBuffer(type, 1_700_000_000_000_000L));
    }

    private void assertDeleteApplies(Type type, ByteBuffer lower, ByteBuffer upper, ByteBuffer key) {
        table.updateSchema().addColumn("u", type).commit();
        int id = table.schema().findField("u").fieldId();
        BiFunction<ByteBuffer, ByteBuffer, Metrics> range = (low, high) ->
                new Metrics(1L, null, Map.of(id, 1L), Map.of(id, 0L), null, Map.of(id, low), Map.of(id, high));
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath("data.parquet")
                        .withFileSizeInBytes(10)
                        .withMetrics(range.apply(lower, upper))
                        .build())
                .commit();
        table.newRowDelta()
                .addDeletes(FileMetadata.deleteFileBuilder(table.spec())
                        .ofEqualityDeletes(id)
                        .withPath("keys.parquet")
                        .withFileSizeInBytes(10)
                        .withMetrics(range.apply(key, key))
                        .build())
                .commit();

        assertThat(plan(overlay, Expressions.alwaysTrue()).tasks())
                .singleElement()
                .satisfies(task -> assertThat(task.deletes()).hasSize(1));
    }

    @Test
    void leavesTheWholeFilterWhereIcebergFindsNoResidual() {
        table.updateSpec().addField("name").commit();
        append(1);
        Expression filter = Expressions.notStartsWith("name", "x");

        assertThat(plan(overlay, filter).tasks())
                .extracting(task -> task.residual())
                .containsExactly(filter);
    }

    /** File n holds the IDs 10n to 10n + 9. */
    private Snapshot append(int count) {
        AppendFiles append = table.newFastAppend();
        for (int i = 0; i < count; i++, files++) {
            append.appendFile(DataFiles.builder(table.spec())
                    .withPath(files + ".parquet")
                    .withFileSizeInBytes(100)
                    .withMetrics(metrics(10 * files, String.format(Locale.ROOT, "name-%05d", files)))
                    .build());
        }
        append.commit();
        return table.currentSnapshot();
    }

    private static Metrics metrics(long firstId, String name) {
        Map<Integer, Long> counts = Map.of(1, 10L, 2, 10L);
        return new Metrics(
                10L, null, counts, Map.of(1, 0L, 2, 0L), null, bounds(firstId, name), bounds(firstId + 9, name));
    }

    private static Map<Integer, ByteBuffer> bounds(long id, String name) {
        return Map.of(1, Conversions.toByteBuffer(Types.LongType.get(), id), 2, UTF_8.encode(name));
    }

    private Plan plan(Overlay with, Expression filter) {
        return Plans.whole(with, store, lake.current(), lake.current().currentSnapshot(), filter);
    }

    private static List<String> names(Plan plan) {
        return plan.tasks().stream().map(task -> task.file().location()).toList();
    }

    private List<Path> kept() throws IOException {
        try (Stream<Path> all = Files.list(folder)) {
            return all.toList();
        }
    }

    private static void assertRefused(ErrorCode code, Runnable call) {
        assertThatThrownBy(call::run)
                .isInstanceOfSatisfying(
                        FirthException.class,
                        e -> assertThat(e.code()).as(e.getMessage()).isEqualTo(code));
    }

    private ObjectStore recording(ObjectStore real) {
        return (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (self, method, arguments) -> {
                    if (!method.getName().equals("requireReachable")) {
                        requests.add(((Location) arguments[0]).toPath().toString());
                    }
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
