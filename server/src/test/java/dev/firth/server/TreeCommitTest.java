package dev.firth.server;

import static dev.firth.server.Client.row;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.bridge.SyncReport;
import dev.firth.rows.sink.Action;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.PutOutcome;
import dev.firth.testkit.IcebergReader;
import dev.firth.testkit.Seeds;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.UpdateRequirements;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequestParser;
import org.junit.jupiter.api.Test;

/** Iceberg's own client commits to tree tables. */
class TreeCommitTest extends TreeTestBase {
    private static final String DELTA_COMMIT = "\\d{20}\\.json";
    private static final List<List<Object>> FIRST = List.of(row(1L, "a", 1), row(2L, "a", 2), row(3L, "a", 3));

    @Test
    void randomCommitsFromBothSidesAgreeWithAList() {
        int first = Integer.getInteger("firstSeed", 0);
        for (int seed = first; seed < first + Seeds.count(2, 8); seed++) {
            Random random = new Random(seed);
            String name = "t" + seed;
            Map<Long, List<Object>> model = new TreeMap<>();
            FIRST.forEach(each -> model.put((Long) each.get(0), each));
            Client client = tree(
                    name,
                    COLUMNS,
                    options(
                            seed % 4 < 2 ? List.of("part") : List.of(),
                            "tree",
                            seed % 2 == 0 ? "native" : "log",
                            "column-updates",
                            "" + (seed % 3 == 0),
                            "property.firth.tree.rootFiles",
                            "1",
                            "property.firth.tree.leafFiles",
                            "3",
                            "property.delta.checkpointInterval",
                            "4"),
                    FIRST);
            Map<Object, Object> rowIds = new HashMap<>();
            for (int step = 0; step < 18; step++) {
                change(client, name, step < 9 ? step * 2 % 9 : random.nextInt(9), step, random, model, rowIds);
                assertRows(client, name, model.values());
                assertThat(client.table().currentSnapshot().sequenceNumber()).isEqualTo(version(name));
                List<List<Object>> lineage = client.rowsWithLineage();
                assertThat(lineage.stream().map(each -> each.get(3))).doesNotHaveDuplicates();
                for (List<Object> each : lineage) {
                    assertThat(each.get(3))
                            .as("seed %d, step %d", seed, step)
                            .isEqualTo(rowIds.computeIfAbsent(each.get(0), absent -> each.get(3)));
                }
            }
        }
    }

    private void change(
            Client client,
            String name,
            int kind,
            int step,
            Random random,
            Map<Long, List<Object>> model,
            Map<Object, Object> rowIds) {
        Table table = client.table();
        List<List<Object>> fresh = LongStream.range(0, 1 + random.nextInt(6))
                .mapToObj(i -> row(
                        100L * (step + 1) + i,
                        Arrays.asList("a", "b c%", null).get(random.nextInt(3)),
                        random.nextInt(50)))
                .toList();
        int remainder = random.nextInt(4);
        Predicate<List<Object>> doomed = each -> (Integer) each.get(2) % 4 == remainder;
        switch (kind) {
            case 0 -> {
                AppendFiles append = random.nextBoolean() ? table.newFastAppend() : table.newAppend();
                client.write(fresh).forEach(append::appendFile);
                append.commit();
            }
            case 1 -> load(name, Action.APPEND, fresh);
            case 2, 3 -> {
                RowDelta delta = client.deleting(doomed);
                client.write(fresh).forEach(delta::addRows);
                delta.commit();
                model.values().removeIf(doomed);
            }
            case 4 -> {
                load(name, Action.DELETE, model.values().stream().filter(doomed).toList());
                model.values().removeIf(doomed);
                model.replaceAll((id, old) -> id % 2 == 0 ? old : row(id, old.get(1), random.nextInt(50)));
                load(
                        name,
                        Action.UPDATE,
                        model.values().stream()
                                .filter(each -> (Long) each.get(0) % 2 != 0)
                                .toList());
                return;
            }
            case 5 -> {
                OverwriteFiles overwrite = table.newOverwrite();
                client.copy(doomed.negate()).forEach(overwrite::addFile);
                client.tasks().forEach(task -> overwrite.deleteFile(task.file()));
                client.write(fresh).forEach(overwrite::addFile);
                overwrite.commit();
                model.values().removeIf(doomed);
            }
            case 6, 7 -> {
                List<List<Object>> before = client.rowsWithLineage();
                if (kind == 7) {
                    table.rewriteManifests()
                            .clusterBy(file -> file.recordCount() % 2)
                            .commit();
                } else if (!before.isEmpty()) {
                    client.rewriting(client.copy(each -> true)).commit();
                    assertThat(commitText(name)).doesNotContain("\"dataChange\":true");
                }
                assertThat(client.rowsWithLineage()).containsExactlyInAnyOrderElementsOf(before);
                assertThat(before.isEmpty()
                                || table.currentSnapshot().operation().equals("replace"))
                        .isTrue();
                return;
            }
            default -> {
                var replace = table.newReplacePartitions();
                client.write(fresh).forEach(replace::addFile);
                replace.commit();
                model.values()
                        .removeIf(old -> table.spec().isUnpartitioned()
                                || fresh.stream().anyMatch(each -> Objects.equals(each.get(1), old.get(1))));
            }
        }
        fresh.forEach(each -> model.put((Long) each.get(0), each));
    }

    @Test
    void everyMirrorShowsTheClientsOwnSnapshot() {
        Client client = tree("t");
        RowDelta delta = client.deleting(each -> each.get(0).equals(2L)).set("job.checkpoint", "7");
        client.write(List.of(row(4L, "b", 4))).forEach(delta::addRows);
        Snapshot sent = delta.apply();
        List<List<Object>> meant =
                List.of(row(1L, "a", 1, 0L, 0L), row(3L, "a", 3, 2L, 0L), row(4L, "b", 4, sent.firstRowId(), 1L));
        delta.commit();

        Snapshot shown = client.table().currentSnapshot();
        assertThat(List.of(
                        shown.snapshotId(),
                        shown.parentId(),
                        shown.sequenceNumber(),
                        shown.firstRowId(),
                        shown.addedRows()))
                .isEqualTo(List.of(
                        sent.snapshotId(),
                        sent.parentId(),
                        sent.sequenceNumber(),
                        sent.firstRowId(),
                        sent.addedRows()));
        Mirror mirror = Mirror.of(store, place("t"));
        for (SyncReport other : List.of(
                mirror.to(Location.of(folder.resolve("other"))).sync(SyncOptions.defaults()),
                mirror.sync(SyncOptions.defaults().rebuild(true)))) {
            Client reader = new Client(
                    IcebergReader.open(other.metadataLocation().toString()).table());
            assertThat(reader.table().currentSnapshot().snapshotId()).isEqualTo(sent.snapshotId());
            assertThat(reader.table().currentSnapshot().summary()).containsEntry("job.checkpoint", "7");
            assertThat(reader.rowsWithLineage()).containsExactlyInAnyOrderElementsOf(meant);
        }
    }

    @Test
    void aCommitThatLosesToTheDeltaSideIsMadeAgainOrConflicts() {
        Client client = tree("t");
        store.once(DELTA_COMMIT, put -> {
            load("t", Action.APPEND, List.of(row(4L, "a", 4)));
            return put.get();
        });
        client.append(row(5L, "a", 5));
        assertThat(version("t")).isEqualTo(2);

        RowDelta delta = client.deleting(each -> each.get(0).equals(1L));
        store.once(DELTA_COMMIT, put -> {
            load("t", Action.DELETE, List.of(row(2L, "a", 2)));
            return put.get();
        });
        assertThatThrownBy(delta::commit)
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining("concurrently added DV");
        assertRows(client, "t", List.of(row(1L, "a", 1), row(3L, "a", 3), row(4L, "a", 4), row(5L, "a", 5)));
        assertThat(store.list(place("t"), ""))
                .filteredOn(file -> file.location().name().startsWith("deletion_vector"))
                .hasSize(1);
    }

    @Test
    void writersOnBothSidesRaceAndLoseNothing() {
        Client first = tree("t");
        first.table()
                .updateProperties()
                .set("commit.retry.num-retries", "100")
                .set("commit.retry.min-wait-ms", "1")
                .set("commit.retry.max-wait-ms", "50")
                .commit();
        List<Client> clients = List.of(first, client("t"));
        List<List<Object>> expected = new CopyOnWriteArrayList<>(FIRST);
        ExecutorService threads = Executors.newCachedThreadPool();
        CompletableFuture.allOf(IntStream.range(0, 3)
                        .mapToObj(writer -> CompletableFuture.runAsync(
                                () -> {
                                    for (long i = 0; i < 4; i++) {
                                        List<Object> added = row(100 * (writer + 1) + i, "a", writer);
                                        if (writer == 2) {
                                            load("t", Action.APPEND, List.of(added));
                                        } else {
                                            clients.get(writer).append(added);
                                        }
                                        expected.add(added);
                                    }
                                },
                                threads))
                        .toArray(CompletableFuture[]::new))
                .whenComplete((done, failure) -> threads.shutdown())
                .join();
        assertRows(first, "t", expected);
        assertThat(version("t")).isEqualTo(13);
    }

    @Test
    void anOutcomeInDoubtIsSaidToBeAndLosesNothing() {
        Client client = tree("t");
        List<List<Object>> expected = new ArrayList<>(FIRST);

        // The put never lands.
        store.once(DELTA_COMMIT, put -> new PutOutcome.Unknown(HookedStore.outage()));
        assertThatThrownBy(() -> client.append(row(4L, "a", 4))).isInstanceOf(CommitStateUnknownException.class);
        assertRows(client, "t", expected);

        // It lands, and cannot be read back at once. The client finds its snapshot by itself.
        store.once(DELTA_COMMIT, put -> {
            put.get();
            AtomicBoolean failed = new AtomicBoolean();
            store.unreadable = file -> file.name().matches(DELTA_COMMIT) && !failed.getAndSet(true);
            return new PutOutcome.Unknown(HookedStore.outage());
        });
        client.append(row(5L, "a", 5));
        expected.add(row(5L, "a", 5));
        assertRows(client, "t", expected);
    }

    @Test
    void aServerThatFailsBeforeItPublishesTheViewLosesNothing() throws IOException {
        Client client = tree("t");
        AppendFiles append = client.table().newAppend();
        client.write(List.of(row(4L, "a", 4))).forEach(append::appendFile);
        long id = append.apply().snapshotId();
        store.onPut = (file, put) -> {
            if (file.name().endsWith(".metadata.json")) {
                throw new FirthException(ErrorCode.ACCESS_DENIED, "No more", "Ask");
            }
            return put.get();
        };
        assertThatThrownBy(append::commit)
                .isInstanceOf(CommitStateUnknownException.class)
                .hasMessageContaining("is in its Delta log");

        stop();
        store.onPut = (file, put) -> put.get();
        start();
        Client later = client("t");
        assertThat(later.table().currentSnapshot().snapshotId()).isEqualTo(id);
        assertRows(
                later,
                "t",
                Stream.concat(FIRST.stream(), Stream.of(row(4L, "a", 4))).toList());
    }

    @Test
    void aRequestThatIsSentAgainCommitsOnceAndAStaleOneConflicts() {
        Client client = tree("t");
        List<String> requests = Stream.of(4L, 5L)
                .map(id -> {
                    AppendFiles append = client.table().newAppend();
                    client.write(List.of(row(id, "a", 4))).forEach(append::appendFile);
                    TableMetadata base =
                            ((HasTableOperations) client.table()).operations().current();
                    List<MetadataUpdate> updates = TableMetadata.buildFrom(base)
                            .setBranchSnapshot(append.apply(), "main")
                            .build()
                            .changes();
                    return UpdateTableRequestParser.toJson(
                            new UpdateTableRequest(UpdateRequirements.forUpdateTable(base, updates), updates));
                })
                .toList();
        List<Integer> statuses = new ArrayList<>();
        for (int request : List.of(0, 0, 1)) {
            statuses.add(server.call("POST", "namespaces/default/tables/t", requests.get(request))
                    .statusCode());
        }
        load("t", Action.APPEND, List.of(row(6L, "a", 6)));
        statuses.add(server.call("POST", "namespaces/default/tables/t", requests.get(0))
                .statusCode());

        assertThat(statuses).containsExactly(200, 200, 409, 200);
        assertThat(client.rows()).extracting(each -> each.get(0)).containsExactlyInAnyOrder(1L, 2L, 3L, 4L, 6L);
    }

    @Test
    void anAppendReadsNoManifestThatItLeavesAlone() {
        Client client = tree("t");
        client.append(row(4L, "a", 4));
        List<Location> old = client
                .table()
                .currentSnapshot()
                .allManifests(client.table().io())
                .stream()
                .map(manifest -> Location.parse(manifest.path()))
                .toList();
        store.opened.clear();
        client.append(row(5L, "a", 5));
        assertThat(old).hasSize(2);
        assertThat(store.opened).isNotEmpty().doesNotContainAnyElementsOf(old);
    }

    @Test
    void aRemovedVectorBringsItsRowsBackAndARewrittenOneChangesNothing() {
        Client client = tree("t");
        client.deleting(each -> !each.get(0).equals(1L)).commit();
        assertThat(client.table().currentSnapshot().operation()).isEqualTo("delete");
        FileScanTask task = client.tasks().get(0);
        client.table()
                .newRewrite()
                .validateFromSnapshot(client.table().currentSnapshot().snapshotId())
                .deleteFile(task.deletes().get(0))
                .addFile(client.vector(task.file(), 1, 2), task.deletes().get(0).dataSequenceNumber())
                .commit();
        assertThat(commitText("t")).doesNotContain("\"add\"");
        assertRows(client, "t", FIRST.subList(0, 1));

        client.table()
                .newRowDelta()
                .removeDeletes(client.tasks().get(0).deletes().get(0))
                .commit();
        assertRows(client, "t", FIRST);

        DataFile file = client.write(List.of(row(4L, "a", 4), row(5L, "a", 5))).get(0);
        client.table()
                .newRowDelta()
                .validateFromSnapshot(client.table().currentSnapshot().snapshotId())
                .addRows(file)
                .addDeletes(client.vector(file, 0))
                .commit();
        assertRows(
                client,
                "t",
                Stream.concat(FIRST.stream(), Stream.of(row(5L, "a", 5))).toList());
    }

    @Test
    void aPuffinFileGoesOnceAllItsVectorsAreCopied() {
        Client client = tree("t");
        client.append(row(4L, "a", 4), row(5L, "a", 5));
        List<DeleteFile> vectors = new ArrayList<>();
        client.deleting(each -> (Long) each.get(0) % 2 == 0)
                .apply()
                .addedDeleteFiles(client.table().io())
                .forEach(vectors::add);
        Location puffin = Location.parse(vectors.get(0).location());
        assertThat(vectors).extracting(DeleteFile::location).containsExactly(puffin.toString(), puffin.toString());

        for (DeleteFile vector : vectors) {
            client.table()
                    .newRowDelta()
                    .validateFromSnapshot(client.table().currentSnapshot().snapshotId())
                    .addDeletes(vector)
                    .commit();
        }
        client.deleting(each -> each.get(0).equals(1L)).commit();

        assertRows(client, "t", List.of(row(3L, "a", 3), row(5L, "a", 5)));
        assertThat(store.listTree(place("t/data")))
                .extracting(ObjectInfo::location)
                .filteredOn(file -> file.name().endsWith(".puffin"))
                .containsExactly(puffin);
    }

    @Test
    void theViewOfAMirrorInVersionFourTakesCommitsToo() {
        load(place("t").toString(), options(List.of()), COLUMNS, Action.APPEND, FIRST, null);
        Mirror mirror = Mirror.of(store, place("t"));
        mirror.sync(SyncOptions.defaults().formatVersion(4));
        Client client = client("t");
        client.deleting(each -> each.get(0).equals(3L)).commit();

        assertRows(client, "t", FIRST.subList(0, 2));
        Location tree = mirror.sync(SyncOptions.defaults()).metadataLocation();
        assertThat(new String(store.read(tree), UTF_8))
                .contains(
                        "\"format-version\":4",
                        "\"current-snapshot-id\":"
                                + client.table().currentSnapshot().snapshotId());
    }

    @Test
    void manifestsThatAClientLeavesGoOnceTheyAreOld() throws IOException {
        Client client = tree("t");
        Location staged = place("t/_iceberg/staged");
        client.append(row(4L, "a", 4));
        assertThat(store.listTree(staged)).isEmpty();

        Transaction transaction = client.table().newTransaction();
        new Client(transaction.table()).append(row(5L, "a", 5));
        transaction.commitTransaction();
        List<ObjectInfo> left = store.listTree(staged);
        assertThat(left).hasSize(2);
        Files.setLastModifiedTime(
                left.get(0).location().toPath(), FileTime.from(Instant.now().minus(Duration.ofDays(8))));
        Mirror.of(store, place("t")).sync(SyncOptions.defaults().grace(Duration.ZERO));

        assertThat(store.listTree(staged)).containsExactly(left.get(1));
        assertThat(client.rows()).hasSize(5);
    }
}
