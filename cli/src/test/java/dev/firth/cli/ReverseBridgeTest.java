package dev.firth.cli;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncReport;
import dev.firth.bridge.reverse.ReverseBridge;
import dev.firth.formats.delta.Commit;
import dev.firth.formats.delta.DeltaLog;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.delta.TableHead;
import dev.firth.rows.lake.IcebergTable;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import dev.firth.testkit.DeltaTable;
import dev.firth.testkit.KernelReader;
import dev.firth.testkit.Row;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.expressions.Literal;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReverseBridgeTest {
    @TempDir
    Path folder;

    private Path root;
    private Path log;
    private IcebergTable lake;
    private Table table;

    @BeforeEach
    void create() {
        root = folder.resolve("t");
        log = root.resolve("_delta");
        lake = new IcebergTable(
                root,
                3,
                new Schema(optional(1, "id", Types.LongType.get()), optional(2, "v", Types.IntegerType.get())));
        table = lake.table;
    }

    @Test
    void theCommandSyncsInspectsAndProves() {
        DataFile file = append(1, 2, 3);
        assertThat(Invocation.of("inspect", root).out()).contains("Delta log none", "nothing stops it");
        assertThat(log).doesNotExist();
        assertThat(Invocation.of("sync", root, "--json").json())
                .containsAllEntriesOf(Map.of(
                        "metadata_location", Location.of(log).toString(),
                        "delta_version", 0L,
                        "format_version", 3L,
                        "commits", 1L,
                        "data_files", 1L,
                        "delete_files", 0L,
                        "mended_files", 0L,
                        "warnings", List.of()));
        lake.commit(lake.positions(Map.of(file, List.of(1L))));
        table.manageSnapshots()
                .createTag("two", table.currentSnapshot().snapshotId())
                .commit();
        append(4);
        assertThat(Invocation.object(
                        Invocation.of("inspect", root, "--json").json().get("delta_log")))
                .containsEntry("lag_commits", 2L);
        assertThat(Invocation.of("sync", "iceberg:" + root, "--at", "two").out())
                .contains("Wrote Delta version 1: 1 data file, 1 deletion vector");
        assertThat(ids()).containsExactly(1L, 3L);
        assertThat(Invocation.of("compare", root, log, "--home", folder).exitCode())
                .isEqualTo(1);
        assertThat(Invocation.of("sync", EvolvingTable.metadataFile(table)).exitCode())
                .isZero();
        assertThat(Invocation.of("compare", root, log, "--home", folder).exitCode())
                .isZero();
        assertThat(KernelReader.open(log).time().toEpochMilli())
                .isGreaterThanOrEqualTo(table.currentSnapshot().timestampMillis());
        assertThat(Lake.at(Storage.local(), Location.of(folder)).search().tables())
                .isEmpty();

        assertRefused("USAGE", "--format-version, --mend", root, "--mend", "--format-version=2");
        assertRefused("USAGE", "never changes", EvolvingTable.metadataFile(table), "--watch");
        assertRefused("PIN_UNAVAILABLE", "already past", root, "--at", "two");
        assertRefused("PIN_UNAVAILABLE", "already past", root.resolve("metadata/v2.metadata.json"));
        assertRefused("PIN_UNAVAILABLE", "no snapshot 7", root, "--at", 7);
        assertRefused("INVALID_LOCATION", "would hold the table", root, "--to", folder);
        assertRefused("INVALID_LOCATION", "own cleanup", root, "--to", root.resolve("delta"));
        assertRefused("WRONG_FORMAT", "Delta log that firth sync keeps", log);
        assertThat(Invocation.of("copy", root, log, "--mode=append", "--home", folder)
                        .err())
                .contains(ReverseBridge.FEATURE);
    }

    @Test
    void otherTablesAreNeitherOverwrittenNorSyncedBack() {
        Path delta = folder.resolve("delta");
        DeltaTable.builder(delta, "id long").create();
        assertRefused("NOT_A_MIRROR", "did not write", root, "--to", delta, "--rebuild");
        Invocation.of("sync", delta);
        assertRefused("WRONG_FORMAT", "is a mirror", delta.resolve("_iceberg"));
        IcebergTable.ofIds(folder.resolve("other"), 2);
        assertRefused("INVALID_LOCATION", "holds other files", root, "--to", folder.resolve("other"));
    }

    @Test
    void theProtocolRisesOnlyAsTheFilesDemand() {
        DataFile file = append(1, 2);
        table.updateSchema().addColumn("later", Types.StringType.get()).commit();
        table.updateSchema().renameColumn("later", "unused").commit();
        assertNeeds(1, "");
        table.updateSchema().renameColumn("v", "w").commit();
        assertNeeds(2, "name");
        lake.append(List.of(Row.of("id", 3L, "w", 30)));
        assertThat(sync().warnings()).singleElement().asString().contains("delta-rs");
        assertNeeds(2, "id");
        lake.commit(lake.positions(Map.of(file, List.of(0L))));
        assertNeeds(3, "id", "columnMapping", "deletionVectors");
        table.updateSchema().updateColumn("w", Types.LongType.get()).commit();
        assertNeeds(3, "id", "columnMapping", "deletionVectors", "typeWidening");
        table.newDelete().deleteFile(file).commit();
        bridge(Storage.local()).sync(null, true);
        assertNeeds(3, "", "typeWidening");
    }

    @Test
    void filesWithoutIdsAndValuesOnlyInPartitionsAreReadOrRefused() throws IOException {
        Path plain = folder.resolve("plain.parquet");
        Path source = folder.resolve("source");
        DeltaTable.builder(source, "id long").create().append(List.of(Row.of("id", 1L)));
        Files.copy(KernelReader.open(source).files().get(0).path(), plain);
        table.updateSpec().addField("v").commit();
        table.newAppend()
                .appendFile(DataFiles.builder(table.spec())
                        .withPath(plain.toString())
                        .withPartitionPath("v=7")
                        .withFileSizeInBytes(Files.size(plain))
                        .withRecordCount(1)
                        .build())
                .commit();
        assertRefused("UNSUPPORTED_FEATURE", "no name mapping", root);
        table.updateProperties()
                .set(TableProperties.DEFAULT_NAME_MAPPING, NameMappingParser.toJson(MappingUtil.create(table.schema())))
                .commit();
        append(2);
        table.updateSchema().renameColumn("id", "key").commit();
        sync();
        assertThat(KernelReader.open(log).rows())
                .containsExactlyInAnyOrder(Row.of("key", 1L, "v", 7), Row.of("key", 2L, "v", 20));

        DataFile renamed = lake.append(List.of(Row.of("key", 3L, "v", 30)));
        assertRefused("UNSUPPORTED_SCHEMA", "The column key was renamed", root);
        table.newDelete().deleteFile(renamed).commit();
        assertThat(sync().warnings()).singleElement().asString().contains("no Delta version of their own");
        table.updateSchema().renameColumn("key", "id").commit();
        table.updateSpec().removeField("v").commit();
        append(4);
        assertRefused("UNSUPPORTED_SCHEMA", "only in their partition", root);
        assertThat(KernelReader.open(log).rows()).hasSize(2);
    }

    @Test
    void whatDeltaCannotExpressIsRefusedByName() {
        DataFile file = append(1);
        for (Type type : List.of(
                Types.TimeType.get(),
                Types.TimestampNanoType.withZone(),
                Types.UnknownType.get(),
                Types.GeometryType.crs84())) {
            table.updateSchema().addColumn("odd", type).commit();
            assertRefused("UNSUPPORTED_SCHEMA", "The column odd has the type " + type, root);
            table.updateSchema().deleteColumn("odd").commit();
        }
        table.updateSchema().addColumn("V", Types.IntegerType.get()).commit();
        assertRefused("UNSUPPORTED_SCHEMA", "only in case", root);
        table.updateSchema()
                .deleteColumn("V")
                .addColumn("d", Types.IntegerType.get(), Literal.of(5))
                .commit();
        assertRefused("UNSUPPORTED_SCHEMA", "The column d has an initial default", root);
        assertThat(Invocation.of("inspect", root).out()).contains("Refused   The column d");
        assertThat(log).doesNotExist();
        table.newDelete().deleteFile(file).commit();
        DataFile whole = append(2);
        sync();
        assertThat(ids()).containsExactly(2L);
        table.newFastAppend().appendFile(whole).commit();
        assertRefused("UNSUPPORTED_FEATURE", "twice", root);
        table.newDelete().deleteFile(whole).commit();
        lake.format = FileFormat.AVRO;
        append(3);
        assertRefused("UNSUPPORTED_FEATURE", "is AVRO", root);
    }

    @Test
    void aSmallCommitReadsOnlyItsOwnManifestsAndFiles() {
        DataFile first = append(1, 2, 3);
        DataFile second = append(4, 5);
        append(6);
        lake.commit(lake.positions(Map.of(second, List.of(0L))));
        sync();
        assertThat(reads()).isEmpty();
        DataFile added = append(7);
        assertThat(reads())
                .hasSize(2)
                .contains(Path.of(added.location()).getFileName().toString());
        List<DeleteFile> vector = lake.positions(Map.of(first, List.of(0L)));
        lake.commit(vector);
        assertThat(reads())
                .hasSize(2)
                .contains(Path.of(vector.get(0).location()).getFileName().toString());
        assertThat(ids()).containsExactly(2L, 3L, 5L, 6L, 7L);
    }

    @Test
    void aWatchFollowsAppendsAndDeletes() throws InterruptedException {
        DataFile file = append(1, 2);
        StringWriter out = new StringWriter();
        Console console = new Console(new PrintWriter(out), new PrintWriter(out), false);
        String[] words = {"sync", root.toString(), "--watch", "--interval", "10ms"};
        Thread watch = new Thread(() -> Firth.run(words, console, Map.of()));
        watch.start();
        try {
            PublishTest.await(out, "Wrote Delta version 0");
            append(3);
            lake.commit(lake.positions(Map.of(file, List.of(0L))));
            PublishTest.await(out, "Wrote Delta version 2");
        } finally {
            watch.interrupt();
            watch.join();
        }
        assertThat(ids()).containsExactly(2L, 3L);
        assertThat(out.toString()).doesNotContain("Already at");
    }

    @Test
    void aUuidKeyIsFoundWhateverItsFirstBit() {
        table.updateSchema().addColumn("u", Types.UUIDType.get()).commit();
        table.updateSpec().addField("v").commit();
        IntFunction<List<Row>> rows = part -> Stream.of(1, 2, 3, 9)
                .map(id -> Row.of("id", 10L * part + id, "v", part, "u", id + "0000000-0000-4000-8000-000000000000"))
                .toList();
        DataFile first = lake.append(rows.apply(0));
        lake.append(rows.apply(1));
        lake.commit(List.of(
                lake.equalities(null, List.of("u"), rows.apply(0).subList(1, 2)),
                lake.equalities(first, List.of("u"), rows.apply(0).subList(2, 3))));
        lake.append(rows.apply(2));

        sync();

        assertThat(ids()).containsExactly(1L, 9L, 11L, 13L, 19L, 21L, 22L, 23L, 29L);
        assertThat(Invocation.of("compare", root, log, "--exclude=u", "--home", folder)
                        .exitCode())
                .isZero();
    }

    @Test
    void boundsInMillisecondsNeitherSpareADeletedRowNorReachTheLog() throws IOException {
        table.updateSchema().addColumn("at", Types.TimestampType.withZone()).commit();
        List<Row> rows = LongStream.of(1, 2, 3)
                .mapToObj(id -> Row.of("id", id, "at", Instant.parse("202" + id + "-01-01T00:00:00Z")))
                .toList();
        lake.importMillis(rows);
        lake.commit(List.of(lake.equalities(null, List.of("at"), rows.subList(1, 2))));

        sync();

        assertThat(ids()).containsExactly(1L, 3L);
        assertThat(Files.readString(commit(0))).contains("minValues").doesNotContain("1970-");
    }

    @Test
    void anEqualityDeleteOutlivesItsPartitionColumn() {
        table.updateSpec().addField("v").commit();
        DataFile first = lake.append(List.of(Row.of("id", 1L, "v", 1), Row.of("id", 2L, "v", 1)));
        lake.append(List.of(Row.of("id", 1L, "v", 2), Row.of("id", 3L, "v", 2)));
        lake.commit(List.of(
                lake.equalities(first, List.of("id"), List.of(Row.of("id", 1L))),
                lake.equalities(first, List.of("id", "v"), List.of(Row.of("id", 2L, "v", 1)))));
        table.updateSpec().removeField("v").commit();
        table.updateSchema().deleteColumn("v").commit();

        sync();

        assertThat(ids()).containsExactly(1L, 3L);
    }

    @Test
    void aCompactionChangesNoData() throws IOException {
        DataFile file = append(1);
        sync();
        table.newRewrite()
                .deleteFile(file)
                .addFile(lake.write(List.of(Row.of("id", 1L, "v", 10))))
                .commit();
        append(2);
        assertThat(sync().commits()).isEqualTo(2);
        assertThat(Files.readString(commit(1)))
                .contains("\"add\"", "\"remove\"")
                .doesNotContain("\"dataChange\":true");
        assertThat(Files.readString(commit(2))).contains("\"dataChange\":true");
    }

    @Test
    void strangeHistoriesAreNoticed() throws IOException {
        append(1);
        long first = table.currentSnapshot().snapshotId();
        append(2);
        sync();
        table.manageSnapshots().rollbackTo(first).commit();
        assertThat(sync().warnings()).singleElement().asString().contains("rolled back");
        assertThat(ids()).containsExactly(1L);
        append(3);
        table.expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(sync().warnings()).singleElement().asString().contains("all files were compared");
        assertThat(ids()).containsExactly(1L, 3L);

        TableHead head = TableHead.latest(Storage.local(), Location.of(log));
        long later = head.time() + 60_000;
        Commit foreign = new Commit("DELETE", later, Map.of("inCommitTimestamp", later));
        head.forEachFile(file -> foreign.add("remove", file.toRemove(1, true)) == null);
        foreign.put(Storage.local(), head.table(), head.version() + 1);
        assertRefused("MIRROR_DAMAGED", "another program's commit", root);
        assertThat(bridge(Storage.local()).sync(null, true).dataFiles()).isEqualTo(2);
        assertThat(KernelReader.open(log).time().toEpochMilli()).isGreaterThan(later);
        assertThat(ids()).containsExactly(1L, 3L);

        Files.move(root.resolve("metadata"), folder.resolve("old metadata"));
        Files.move(root.resolve("data"), folder.resolve("old data"));
        IcebergTable.ofIds(root, 1).append(List.of(Row.of("id", 9L)));
        assertRefused("TABLE_REPLACED", "another table", root);
        bridge(Storage.local()).sync(null, true);
        assertThat(KernelReader.open(log).rows()).containsExactly(Row.of("id", 9L));
    }

    @Test
    void ofTwoRacersOneCommitsAndAKillLeavesAWholeLog() throws IOException {
        DataFile file = append(1, 2, 3);
        sync();
        lake.commit(lake.positions(Map.of(file, List.of(0L))));
        ObjectStore overtaken = watched((method, location) -> {
            if (method.equals("putIfAbsent")) {
                assertThat(sync().commits()).isEqualTo(1);
            }
        });
        assertThat(bridge(overtaken).sync(null, false).commits()).isZero();
        assertThat(Storage.local().list(Location.of(log), "")).hasSize(1);

        lake.commit(List.of(lake.equalities(null, List.of("id"), List.of(Row.of("id", 2L)))));
        append(4);
        for (int allowed = 0; KernelReader.open(log).version() < 3; allowed++) {
            AtomicInteger left = new AtomicInteger(allowed);
            ObjectStore dying = watched((method, location) -> {
                if (method.matches("put.*|upload.*|delete") && left.decrementAndGet() < 0) {
                    throw new AssertionError("killed");
                }
            });
            catchThrowable(() -> bridge(dying).sync(null, false));
            assertThat(ids())
                    .isEqualTo(List.of(List.of(2L, 3L), List.of(3L), List.of(3L, 4L))
                            .get((int) KernelReader.open(log).version() - 1));
        }
    }

    @Test
    void progressAndLiveVectorsOutliveTheLogsCleanup() throws IOException {
        DataFile kept = append(1, 2);
        DataFile dropped = append(3, 4);
        sync();
        lake.commit(lake.positions(Map.of(kept, List.of(0L))));
        lake.commit(lake.positions(Map.of(dropped, List.of(0L))));
        table.newDelete().deleteFile(dropped).commit();
        LongStream.range(10, 17).forEach(this::append);
        assertThat(sync().deltaVersion()).isEqualTo(10);
        for (ObjectInfo file : Storage.local().listTree(Location.of(log))) {
            long days = file.location().name().endsWith(".bin") ? 50 : 40;
            Files.setLastModifiedTime(
                    file.location().toPath(), FileTime.from(Instant.now().minus(Duration.ofDays(days))));
        }
        LongStream.range(17, 27).forEach(this::append);
        sync();
        assertThat(commit(9)).doesNotExist();
        assertThat(Storage.local().list(Location.of(log), "")).hasSize(1);
        assertThat(KernelReader.open(log, 10).rows()).hasSize(8);
        for (int version = 10; version < 20; version++) {
            Files.delete(commit(version));
        }
        append(27);
        assertThat(reads()).hasSize(2);
        assertThat(ids()).hasSize(19).startsWith(2L, 10L);
    }

    /** All the files are one on disk. {@code -Dfiles=1000000} tries the memory. */
    @Test
    void aLargeTableIsSpooledAndCheckpointed() throws IOException {
        int count = Integer.getInteger("files", 10_050);
        DataFile model = lake.write(List.of(Row.of("id", 1L, "v", 1), Row.of("id", 2L, "v", 2)));
        IntFunction<DataFile> alias = number -> DataFiles.builder(table.spec())
                .copy(model)
                .withPath(model.location() + "." + number)
                .build();
        for (int first = 0; first < count; first += 20_000) {
            AppendFiles append = table.newFastAppend();
            IntStream.range(first, Math.min(count, first + 20_000))
                    .mapToObj(alias)
                    .forEach(append::appendFile);
            append.commit();
        }
        ReverseBridge bridge = bridge(rerouted((method, location) ->
                location.name().startsWith("file-0.") ? Location.parse(model.location()) : location));
        assertThat(bridge.sync(null, false).dataFiles()).isEqualTo(count);
        assertThat(log.resolve("_delta_log/_last_checkpoint")).exists();
        table.newDelete().deleteFile(alias.apply(7)).commit();
        lake.commit(lake.positions(Map.of(alias.apply(8), List.of(0L))));
        table.expireSnapshots()
                .expireOlderThan(Long.MAX_VALUE)
                .deleteWith(path -> {})
                .commit();
        assertThat(bridge.sync(null, false).deleteFiles()).isEqualTo(1);
        assertThat(Files.readAllLines(commit(1)))
                .filteredOn(line -> line.contains("\"path\""))
                .hasSize(3);
        table.newRowDelta()
                .validateFromSnapshot(table.currentSnapshot().snapshotId())
                .addDeletes(lake.positions(Map.of(alias.apply(9), List.of(0L))).get(0))
                .commit();
        SyncReport report = bridge.sync(null, false);
        assertThat(List.of(report.dataFiles(), report.deleteFiles())).containsExactly(count - 1L, 2L);
        if (count < 100_000) {
            assertThat(KernelReader.open(log).files()).hasSize(count - 1);
        }
    }

    private DataFile append(long... ids) {
        return lake.append(LongStream.of(ids)
                .mapToObj(id -> Row.of("id", id, "v", (int) id * 10))
                .toList());
    }

    private ReverseBridge bridge(ObjectStore store) {
        return ReverseBridge.ofIceberg(store, Location.of(root));
    }

    private SyncReport sync() {
        return bridge(Storage.local()).sync(null, false);
    }

    private List<Long> ids() {
        return KernelReader.open(log).rows().stream()
                .map(row -> row.getLong("id"))
                .sorted()
                .toList();
    }

    private Path commit(long version) {
        return DeltaLog.commitFile(Location.of(log), version).toPath();
    }

    /** The manifests, data files and delete files that a sync reads. */
    private Set<String> reads() {
        Set<String> names = ConcurrentHashMap.newKeySet();
        bridge(watched((method, location) -> {
                    if (method.matches("read|open") && location.name().matches(".*-m\\d+\\.avro|file-.*")) {
                        names.add(location.name());
                    }
                }))
                .sync(null, false);
        return names;
    }

    private void assertNeeds(int reader, String mapping, String... features) {
        sync();
        TableHead head = TableHead.latest(Storage.local(), Location.of(log));
        assertThat(head.protocol().readerVersion()).isEqualTo(reader);
        assertThat(head.protocol().readerFeatures()).containsExactly(features);
        assertThat(head.definition().property(TableDefinition.MAPPING_MODE)).isEqualTo(mapping);
        assertThat(KernelReader.open(log).rows()).containsExactlyInAnyOrderElementsOf(EvolvingTable.rows(table));
    }

    private static void assertRefused(String code, String cause, Object... arguments) {
        Invocation run = Invocation.of("sync", List.of(arguments), "--json");
        assertThat(run.exitCode()).as(run.out()).isEqualTo(2);
        assertThat(run.error()).containsEntry("code", code);
        assertThat(run.error().get("message")).asString().contains(cause);
    }

    /** The local store, which tells the hook of each call first. */
    private static ObjectStore watched(BiConsumer<String, Location> hook) {
        return rerouted((method, location) -> {
            hook.accept(method, location);
            return location;
        });
    }

    private static ObjectStore rerouted(BiFunction<String, Location, Location> route) {
        ObjectStore store = Storage.local();
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("neverMaking")) {
                        return proxy;
                    }
                    arguments[0] = route.apply(method.getName(), (Location) arguments[0]);
                    try {
                        return method.invoke(store, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }
}
