package dev.firth.formats.delta;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.Tree;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class TreeExpiryTest {
    private static final ObjectStore DISK = Storage.local();

    @TempDir
    Path folder;

    private Location table;
    private final Set<String> live = new TreeSet<>();
    private int serial;

    /** Versions 0 to 4, in which f0 and f1 are removed and the first leaves are rewritten. */
    private void create(TreeSettings.Mode mode) {
        table = Location.of(folder.resolve("t" + serial++));
        live.clear();
        TreeSettings settings = new TreeSettings(mode, Dialect.DELTA_RFC, false);
        TableDefinition definition = settings.define(TableDefinition.empty(0)
                        .withColumns(List.of(SchemaNode.of("id", "long", true, List.of())), List.of())
                        .with(TreeSettings.ROOT_FILES, "0"))
                .mapped(name -> name);
        Transaction first = new Transaction(
                DISK, table, null, settings.raise(table, WriterFeature.lowest(null, null, definition)), definition);
        List.of("f0", "f1", "f2", "../outside").forEach(name -> add(first, name));
        first.commit("WRITE", Map.of(), Map.of());
        write(DISK, "f3", "f0");
        write(DISK, "f4", "outside");
        new TreeUpkeep(DISK, table, false).compact();
        write(DISK, "f5", "f1");
    }

    private void add(Transaction transaction, String name) {
        DISK.put(table.resolve(name), new byte[] {1});
        transaction.add(FileEntry.of(table, table.resolve(name), Map.of(), 1, 0, new FileStats(1).toJson()));
        live.add(table.resolve(name).name());
    }

    private void write(ObjectStore store, String added, String removed) {
        TableHead head = TableHead.latest(store, table);
        Transaction transaction = new Transaction(store, table, head, head.protocol(), head.definition());
        transaction.read(file -> file.location(table).name().equals(removed), transaction::remove);
        add(transaction, added);
        live.remove(removed);
        transaction.commit("WRITE", Map.of(), Map.of());
    }

    private TreeExpiry.Result expireAll(ObjectStore store) {
        return new TreeUpkeep(store, table, false)
                .expire(Duration.ZERO, Duration.ZERO, true, Instant.now().plusSeconds(60));
    }

    private void assertWhole() {
        List<String> listed = new ArrayList<>();
        TableHead.latest(DISK, table).forEachFile(file -> {
            assertThat(file.location(table).toPath()).exists();
            return listed.add(file.location(table).name());
        });
        assertThat(listed).containsExactlyInAnyOrderElementsOf(live);
    }

    private List<Location> filesIn(String name) {
        return DISK.list(table.resolve(name), "").stream()
                .map(ObjectInfo::location)
                .toList();
    }

    /** Runs something once, before the call of this number among those whose names match. */
    private static ObjectStore interrupted(String methods, int call, Runnable rival, boolean[] ran) {
        AtomicInteger calls = new AtomicInteger();
        return (ObjectStore) Proxy.newProxyInstance(
                ObjectStore.class.getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().matches(methods) && calls.getAndIncrement() == call) {
                        ran[0] = true;
                        rival.run();
                    }
                    try {
                        return method.invoke(DISK, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    @ParameterizedTest
    @EnumSource
    void keepsExactlyWhatRetainedVersionsReach(TreeSettings.Mode mode) throws IOException {
        create(mode);
        Path metadata = table.toPath().resolve("metadata");
        Tree.Root root = TableHead.latest(DISK, table).tree().root();
        Files.copy(root.location().toPath(), metadata.resolve("of-a-dead-writer"));
        Path alien = Files.writeString(metadata.resolve("1-abc-0-leaf.parquet"), "not Firth's");
        List<ObjectInfo> before = DISK.listTree(table);

        Instant now = Instant.now();
        new TreeUpkeep(DISK, table, false).expire(null, Duration.ofHours(1), true, now);
        new TreeUpkeep(DISK, table, false).expire(Duration.ZERO, Duration.ofHours(1), true, now);
        TreeExpiry.Result planned =
                new TreeUpkeep(DISK, table, true).expire(Duration.ZERO, Duration.ZERO, true, now.plusSeconds(60));
        assertThat(DISK.listTree(table)).isEqualTo(before);

        Set<Location> reached =
                new HashSet<>(TableHead.latest(DISK, table).tree().tree().manifests());
        assertThat(expireAll(DISK)).isEqualTo(planned);
        reached.addAll(TableHead.latest(DISK, table).tree().tree().manifests());
        reached.add(Location.of(alien));
        assertThat(filesIn("metadata")).containsExactlyInAnyOrderElementsOf(reached);
        assertWhole();

        // In log mode the last version is read from the tree before it, which still lists f1.
        boolean log = mode == TreeSettings.Mode.LOG;
        assertThat(planned.oldestVersion()).isEqualTo(log ? 3 : 4);
        assertThat(filesIn("")).map(Location::name).doesNotContain("f0").hasSize(log ? 5 : 4);
        assertThat(folder.resolve("outside")).exists();
        assertThat(TableHead.at(DISK, table, planned.oldestVersion()).forEachFile(file -> true))
                .isTrue();
        assertThatThrownBy(() -> TableHead.at(DISK, table, 2))
                .isInstanceOfSatisfying(
                        FirthException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PIN_UNAVAILABLE));
    }

    @Test
    void keepsTheVersionThatWasCurrentAtTheHorizonAndAFileThatCameBack() {
        create(TreeSettings.Mode.NATIVE);
        write(DISK, "f0", "f2");
        Instant horizon = Instant.ofEpochMilli(TableHead.at(DISK, table, 3).time());
        TreeExpiry.Result result = new TreeUpkeep(DISK, table, false)
                .expire(Duration.ofDays(1), Duration.ZERO, true, horizon.plus(Duration.ofDays(1)));
        assertThat(result.oldestVersion()).isEqualTo(3);
        assertThat(result.dataFiles().files()).isZero();
        assertWhole();
    }

    @Test
    void aCommitMayLandAtAnyStepOfExpiry() {
        boolean[] ran = {true};
        for (int call = 0; ran[0]; call += 3) {
            create(TreeSettings.Mode.NATIVE);
            ran[0] = false;
            expireAll(interrupted("list|delete", call, () -> write(DISK, "new", "f2"), ran));
            assertWhole();
        }
    }

    @Test
    void expiryMayRunBeforeAnyWriteOfACommit() {
        boolean[] ran = {true};
        for (int call = 0; ran[0]; call++) {
            create(TreeSettings.Mode.NATIVE);
            ran[0] = false;
            Runnable expiry = () -> new TreeUpkeep(DISK, table, false)
                    .expire(Duration.ZERO, Duration.ZERO, false, Instant.now().plusSeconds(60));
            write(interrupted("put.*", call, expiry, ran), "new", "f2");
            assertWhole();
        }
    }

    @Test
    void aWriterThatOutlastsTheGracePeriodIsNotToldThatItCommitted() {
        create(TreeSettings.Mode.NATIVE);
        Runnable others = () -> {
            write(DISK, "a", "f3");
            write(DISK, "b", "f4");
            expireAll(DISK);
        };
        assertThatThrownBy(() -> write(interrupted("putIfAbsent", 0, others, new boolean[1]), "late", ""))
                .isInstanceOfSatisfying(
                        FirthException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.PUBLISH_UNKNOWN));
        live.remove("late");
        assertWhole();
        expireAll(DISK);
        assertThat(DeltaLog.commitFile(table, 5).toPath()).doesNotExist();
        assertWhole();
    }

    @Test
    void aRunThatFailedCanBeRepeated() {
        boolean[] ran = {true};
        for (int call = 1; ran[0]; call += 4) {
            create(TreeSettings.Mode.NATIVE);
            List<Location> reached = TableHead.latest(DISK, table).tree().tree().manifests();
            ran[0] = false;
            Runnable failure = () -> {
                throw new IllegalStateException("killed");
            };
            int fatal = call;
            catchThrowable(() -> expireAll(interrupted("delete", fatal, failure, ran)));
            assertWhole();
            new TreeUpkeep(DISK, table, false)
                    .expire(Duration.ZERO, Duration.ZERO, false, Instant.now().plusSeconds(60));
            assertThat(filesIn("metadata")).hasSameSizeAs(reached);
            assertWhole();
        }
    }
}
