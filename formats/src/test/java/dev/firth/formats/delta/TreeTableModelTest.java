package dev.firth.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.FileVector;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Random commits to tree tables, held against a plain list at every version. */
class TreeTableModelTest {
    private static final boolean THOROUGH = Boolean.getBoolean("thorough");
    private static final String[] SMALL = {
        TreeSettings.ROOT_FILES + "=3",
        TreeSettings.LEAF_FILES + "=16",
        TreeSettings.LOGGED_FILES + "=8",
        "delta.checkpointInterval=4"
    };

    @TempDir
    Path folder;

    private final List<Map<Location, Live>> history = new ArrayList<>();
    private final Map<Location, Long> rowIds = new HashMap<>();
    private final Map<String, Long> applications = new HashMap<>();
    private TreeTable table;
    private boolean mayHaveLitter;

    /** What must hold of a file. */
    private record Live(long size, Map<String, String> partition, VectorDescriptor vector) {
        static Live of(AddFile file) {
            return new Live(file.size(), file.partitionValues(), file.vector());
        }
    }

    /** A transaction, and what it does to the list. A path with no value goes. */
    private static final class Step {
        Transaction transaction;
        final Map<Location, Live> files = new HashMap<>();
        final Set<Location> read = new HashSet<>();
        boolean clears;
        boolean readsAll;
        boolean changesRows;
        String application;

        Map<Location, Live> apply(Map<Location, Live> before) {
            Map<Location, Live> after = new HashMap<>(clears ? Map.of() : before);
            files.forEach((path, file) -> after.compute(path, (key, old) -> file));
            return after;
        }

        boolean losesTo(Step winner) {
            return (readsAll && winner.changesRows)
                    || (!read.isEmpty() && winner.clears)
                    || !Collections.disjoint(read, winner.files.keySet())
                    || (application != null && application.equals(winner.application));
        }
    }

    static IntStream seeds() {
        return IntStream.range(0, THOROUGH ? 24 : 6);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void agreesWithAListAtEveryVersion(int seed) throws IOException {
        Random random = new Random(seed * 7919L + 3);
        create(seed);
        for (int round = 0; round < (THOROUGH ? 14 : 6); round++) {
            if (random.nextInt(4) == 0) {
                withFault(random);
            } else {
                race(random);
            }
        }
        checkAll(random);
        assertNoLitter();

        disguise(random);
        for (int round = 0; round < 2; round++) {
            race(random);
        }
        checkAll(random);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void threadsCommitInSomeOrder(int seed) throws Exception {
        create(seed);
        Map<Long, Step> landed = new ConcurrentSkipListMap<>();
        ExecutorService pool = Executors.newFixedThreadPool(4);
        try {
            List<Future<?>> writers = new ArrayList<>();
            for (int writer = 0; writer < 4; writer++) {
                Random random = new Random(seed * 31L + writer * 7919L);
                writers.add(pool.submit(() -> {
                    for (int i = 0; i < 5; i++) {
                        Step step = draw(random, TreeTable.STORE);
                        try {
                            landed.put(TreeTable.commit(step.transaction).version(), step);
                        } catch (FirthException e) {
                            assertThat(e.code()).isEqualTo(ErrorCode.SINK_CHANGED);
                        }
                    }
                }));
            }
            for (Future<?> writer : writers) {
                writer.get();
            }
        } finally {
            pool.shutdown();
        }
        landed.forEach(this::note);
        checkAll(new Random(seed));
        assertNoLitter();
    }

    private void create(int seed) {
        TreeSettings settings =
                new TreeSettings(TreeSettings.Mode.values()[seed % 2], Dialect.values()[seed % 3], seed % 4 < 2);
        table = new TreeTable(folder.resolve("a table")).create(settings, 0, SMALL);
        history.add(Map.of());
        Step first = new Step();
        first.transaction = table.begin();
        add(first, 40);
        note(TreeTable.commit(first.transaction).version(), first);
    }

    /** Transactions that all start from one version. Exactly those that should must lose. */
    private void race(Random random) {
        List<Step> steps = Stream.generate(() -> draw(random, TreeTable.STORE))
                .limit(1 + random.nextInt(3))
                .toList();
        List<Step> winners = new ArrayList<>();
        for (Step step : steps) {
            if (winners.stream().anyMatch(step::losesTo)) {
                assertThatThrownBy(() -> TreeTable.commit(step.transaction))
                        .isInstanceOfSatisfying(
                                FirthException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.SINK_CHANGED));
            } else {
                note(TreeTable.commit(step.transaction).version(), step);
                winners.add(step);
            }
        }
    }

    private void withFault(Random random) {
        SpyStore spy = new SpyStore();
        Step step = draw(random, spy.store);
        boolean forGood = random.nextBoolean();
        spy.failAfter(random.nextInt(9), random.nextBoolean(), forGood);
        try {
            note(TreeTable.commit(step.transaction).version(), step);
        } catch (FirthException e) {
            assertThat(step.transaction.mayHaveLanded()).isEqualTo(e.code() == ErrorCode.PUBLISH_UNKNOWN);
            mayHaveLitter |= forGood || step.transaction.mayHaveLanded();
            if (table.head().version() == history.size()) {
                assertThat(e.code()).isEqualTo(ErrorCode.PUBLISH_UNKNOWN);
                note(history.size(), step);
            }
        }
    }

    private Step draw(Random random, ObjectStore store) {
        Step step = new Step();
        TableHead head = TableHead.latest(store, table.location);
        Transaction transaction = new Transaction(store, table.location, head, head.protocol(), head.definition());
        step.transaction = transaction;
        int roll = random.nextInt(20);
        if (roll == 0) {
            transaction.removeAll();
            step.readsAll = true;
            step.clears = true;
            add(step, 1 + random.nextInt(30));
        } else if (roll < 4) {
            transaction.writeTree(Transaction.Upkeep.values()[roll - 1]);
        } else if (roll < 14) {
            List<FileEntry> all = new ArrayList<>();
            head.forEachFile(all::add);
            all.sort(Comparator.comparing(FileEntry::size));
            Collections.shuffle(all, random);
            List<FileEntry> chosen =
                    all.subList(0, Math.min(all.size(), 1 + random.nextInt(random.nextInt(3) == 0 ? 20 : 3)));
            if (random.nextBoolean()) {
                transaction.read(chosen::contains, file -> {});
            }
            chosen.forEach(file -> change(step, file, roll < 8 || random.nextInt(4) == 0 ? null : vector(random)));
            add(step, roll == 4 ? 1 : random.nextInt(3));
            if (roll == 4 && step.files.values().stream().allMatch(file -> file == null || file.vector == null)) {
                transaction.keepsRows();
                step.changesRows = false;
            }
        } else {
            add(step, 1 + random.nextInt(roll == 19 ? 40 : 4));
        }
        if (random.nextInt(4) == 0) {
            step.application = "app" + random.nextInt(3);
            transaction.setTransaction(step.application, 7);
            transaction.setDomain(step.application, "{}");
        }
        return step;
    }

    private VectorDescriptor vector(Random random) {
        return random.nextBoolean()
                ? TreeTable.vector()
                : VectorDescriptor.of(
                        table.location,
                        new FileVector(
                                (random.nextBoolean() ? table.location : table.location.parent())
                                        .resolve("v %" + random.nextInt() + ".puffin"),
                                4,
                                40,
                                1));
    }

    private void change(Step step, FileEntry file, VectorDescriptor vector) {
        step.transaction.remove(file);
        if (vector != null) {
            step.transaction.add(file.withVector(vector, 10));
        }
        step.read.add(file.location(table.location));
        step.files.put(
                file.location(table.location),
                vector == null ? null : new Live(file.size(), file.partitionValues(), vector));
        step.changesRows = true;
    }

    private void add(Step step, int count) {
        for (int i = 0; i < count; i++) {
            FileEntry file = table.newFile();
            step.transaction.add(file);
            step.files.put(file.location(table.location), new Live(file.size(), file.partitionValues(), null));
            step.changesRows = true;
        }
    }

    private void note(long version, Step step) {
        assertThat(version).isEqualTo(history.size());
        history.add(step.apply(history.get(history.size() - 1)));
        if (step.application != null) {
            applications.put(step.application, 7L);
        }
    }

    private void checkAll(Random random) {
        int latest = history.size() - 1;
        for (int version = 0; version <= latest; version++) {
            Map<Location, Live> found = new HashMap<>();
            table.snapshot(version)
                    .forEachFile(file -> assertThat(found.put(file.location(), checked(file)))
                            .isNull());
            assertThat(found).as("version %d", version).isEqualTo(history.get(version));
            if (version > 0) {
                checkCommit(version);
                checkRange(random.nextBoolean() ? version - 1 : Math.max(0, version - 1 - random.nextInt(5)), version);
            }
        }
        assertThat(rowIds.values()).doesNotHaveDuplicates().allMatch(id -> id % 10 == 0);
        TableHead head = table.head();
        assertThat(head.version()).isEqualTo(latest);
        assertThat(head.snapshot().state().rowIdHighWaterMark()).isEqualTo(Collections.max(rowIds.values()) + 9);
        applications.forEach((name, version) -> {
            assertThat(head.transaction(name)).isEqualTo(version);
            assertThat(head.domain(name)).isEqualTo("{}");
        });
    }

    /** A file keeps its row IDs and its bounds for life. */
    private Live checked(AddFile file) {
        assertThat(rowIds.computeIfAbsent(file.location(), absent -> file.baseRowId()))
                .isEqualTo(file.baseRowId());
        Map<?, ?> stats = FileStats.parse(file.statsText());
        long first = 10 * (file.size() - 100);
        assertThat(Arrays.asList(
                        stats.get("numRecords"),
                        stats.get("minValues"),
                        stats.get("maxValues"),
                        stats.get("tightBounds")))
                .isEqualTo(Arrays.asList(
                        10L, Map.of("id", first), Map.of("id", first + 9), file.vector() == null ? null : false));
        return Live.of(file);
    }

    /** As change capture follows a table. */
    private void checkCommit(int version) {
        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);
        CommitFiles commit = CommitFiles.read(log, log.listFrom(version), version);
        Map<Location, Live> files = new HashMap<>(history.get(version - 1));
        commit.removed()
                .forEach(file -> assertThat(files.remove(file.location())).isEqualTo(Live.of(file)));
        commit.added()
                .forEach(file ->
                        assertThat(files.put(file.location(), Live.of(file))).isNull());
        assertThat(files).as("commit %d", version).isEqualTo(history.get(version));

        List<Location> removed = new ArrayList<>();
        log.forEachRemoved(log.listFrom(version), version, removed::add);
        assertThat(removed)
                .containsExactlyElementsOf(
                        commit.removed().stream().map(AddFile::location).toList());
    }

    /** As a mirror follows it. */
    private void checkRange(int from, int to) {
        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);
        CommitRange range = log.commits(log.listFrom(from), from + 1, to);
        Map<Location, Live> files = new HashMap<>(history.get(from));
        files.entrySet().removeIf(file -> {
            FileAction action = range.actions().get(FileKey.of(file.getKey().toString()));
            return action != null && action.find(VectorDescriptor.id(file.getValue().vector)) != null;
        });
        range.forEachAdd(
                file -> assertThat(files.put(file.location(), checked(file))).isNull());
        assertThat(files).as("commits %d to %d", from + 1, to).isEqualTo(history.get(to));
    }

    /** A lost edit leaves nothing behind. */
    private void assertNoLitter() {
        Set<Location> reached = new HashSet<>();
        for (int version = 0; version < history.size(); version++) {
            reached.addAll(table.snapshot(version).tree().tree().manifests());
        }
        List<Location> stored = TreeTable.STORE.list(table.location.resolve("metadata"), "").stream()
                .map(ObjectInfo::location)
                .toList();
        assertThat(stored).containsAll(reached);
        if (!mayHaveLitter) {
            assertThat(stored).hasSameSizeAs(reached);
        }
    }

    /**
     * Makes it the log of a writer that knows only the RFC: no commit says where the last tree is, some checkpoints lag
     * their commits, and some manifest commits log no file.
     */
    private void disguise(Random random) throws IOException {
        List<Map<?, ?>> delayed = List.of();
        for (int version = 0; version < history.size(); version++) {
            List<Map<?, ?>> actions = table.actions(version);
            List<Map<?, ?>> own = actions.stream()
                    .filter(action -> action.containsKey("checkpoint"))
                    .toList();
            if (!delayed.isEmpty()) {
                actions.removeAll(own);
                actions.addAll(delayed);
                delayed = List.of();
            } else if (version + 1 < history.size()
                    && logsFiles(version)
                    && logsFiles(version + 1)
                    && random.nextBoolean()) {
                actions.removeAll(own);
                delayed = own;
            } else if (!own.isEmpty() && random.nextBoolean()) {
                actions.removeIf(action -> action.containsKey("add") || action.containsKey("remove"));
            }
            ((Map<?, ?>) actions.get(0).get("commitInfo"))
                    .keySet()
                    .removeAll(List.of("engineInfo", "tags", "lastManifestCommit"));
            table.write(version, actions);
        }
        if (random.nextBoolean()) {
            TreeTable.STORE.delete(Hint.file(table.location));
        }
    }

    private boolean logsFiles(int version) throws IOException {
        return !Files.readString(table.commitFile(version)).contains(TreeCommit.LOGGED_TAG + "\":\"false");
    }
}
