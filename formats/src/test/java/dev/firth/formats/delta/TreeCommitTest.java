package dev.firth.formats.delta;

import static dev.firth.formats.delta.TreeSettings.Mode.LOG;
import static dev.firth.formats.delta.TreeSettings.Mode.NATIVE;
import static dev.firth.formats.delta.TreeTable.change;
import static dev.firth.formats.delta.TreeTable.commit;
import static dev.firth.formats.delta.TreeTable.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.formats.tree.Dialect;
import dev.firth.formats.tree.FileVector;
import dev.firth.formats.tree.Lineage;
import dev.firth.formats.tree.Tree;
import dev.firth.formats.tree.TreeEdit.Manifest;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import io.delta.kernel.internal.deletionvectors.Base85Codec;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.roaringbitmap.RoaringBitmap;

/** What a commit to a tree table stores, and what it costs. */
class TreeCommitTest {
    private static final String[] LEAVES = {TreeSettings.ROOT_FILES + "=20", TreeSettings.LEAF_FILES + "=50"};

    @TempDir
    Path folder;

    private TreeTable create(TreeSettings settings) {
        return new TreeTable(folder).create(settings, 200, LEAVES);
    }

    @Test
    void aSmallNativeAppendWritesOneManifestAndReadsNoLeaf() {
        TreeTable table = create(settings(NATIVE));
        for (int i = 0; i < 12; i++) {
            table.append(table.begin(), 1);
        }
        SpyStore spy = new SpyStore();

        Transaction.Report report = table.append(table.begin(spy.store), 1);

        assertThat(report.tree().manifests()).map(Manifest::kind).containsExactly(Manifest.Kind.ROOT);
        assertThat(spy.objects("put", "")).isOne();
        assertThat(spy.objects("read", "leaf.parquet")).isZero();
        assertThat(spy.objects("read", "root.parquet")).isOne();
        assertThat(spy.objects("read", "\\d.json")).isOne();
        assertThat(spy.calls).hasSizeLessThan(12);
    }

    @Test
    void smallCommitsGoToTheLogUntilOneFoldsItWithoutALeaf() throws IOException {
        TreeTable table = create(settings(LOG));
        Location leaf = table.head().tree().tree().leaves().get(1).location();
        assertThat(commit(change(table.begin(), null, number -> number == 57)).tree())
                .isNull();
        commit(change(table.begin(), TreeTable.vector(), number -> number == 58));

        Map<?, ?> removal = table.actions(1, "remove").get(0);
        assertThat(removal.get("backReference")).isEqualTo(Map.of("manifest", "metadata/" + leaf.name(), "pos", 7L));
        assertThat(removal.get("stats")).asString().contains("\"numRecords\":10", "570");
        assertThat(removal.get("extendedFileMetadata")).isEqualTo(true);
        assertThat(removal.get("deletionTimestamp")).isNull();
        assertThat(table.actions(2, "add").get(0).get("backReference")).isNull();
        assertThat(table.actions(2, "commitInfo").get(0).get("lastManifestCommit"))
                .isEqualTo(Map.of("version", 0L, "contentRootVersion", 0L));

        SpyStore spy = new SpyStore();
        for (int version = 3; version < 10; version++) {
            assertThat(table.append(table.begin(spy.store), 1).tree()).isNull();
        }
        assertThat(spy.objects("\\w+", ".parquet")).isZero();
        assertThat(table.head().tree().logFiles()).hasSize(9);
        Tree folded = table.append(table.begin(spy.store), 1).tree().tree();
        assertThat(spy.objects("\\w+", "leaf.parquet")).isZero();
        assertThat(folded.liveFiles()).isEqualTo(207);
        assertThat(folded.inlineFiles())
                .filteredOn(file -> file.lineage().status() == Lineage.Status.ADDED)
                .hasSize(1);
        assertThat(CheckpointWriter.writeIfDue(
                        TreeTable.STORE, table.location, 10, table.head().definition()))
                .isFalse();
    }

    @Test
    void aBigCommitLogsNoFileAndAnOverwriteReadsNoLeaf() throws IOException {
        TreeTable table = create(settings(LOG));
        assertThat(table.append(table.begin(), 300).logsFiles()).isFalse();
        assertThat(table.actions(1, "add")).isEmpty();
        SpyStore spy = new SpyStore();
        Transaction overwrite = table.begin(spy.store);
        overwrite.removeAll();

        table.append(overwrite, 1);

        assertThat(spy.objects("\\w+", "leaf.parquet")).isZero();
        assertThat(table.numbers(2)).containsExactly(500L);
    }

    @Test
    void manyVectorsGoToAColumnUpdateOnlyWhereTheTableAllowsIt() {
        TreeTable table = create(new TreeSettings(NATIVE, Dialect.DELTA_RFC, true));
        assertThat(table.head().protocol().readerFeatures())
                .contains("firthColumnUpdates")
                .doesNotContain("firthNativeTree");
        assertThat(table.head().protocol().writerFeatures()).contains("firthColumnUpdates", "firthNativeTree");
        for (int again = 0; again < 2; again++) {
            assertThat(commit(change(table.begin(), TreeTable.vector(), number -> number < 40))
                            .tree()
                            .manifests())
                    .map(Manifest::kind)
                    .containsExactly(Manifest.Kind.COLUMN_UPDATE, Manifest.Kind.ROOT);
        }

        assertThat(commit(settings(LOG).enable(TreeTable.STORE, table.head()))
                        .tree()
                        .tree()
                        .liveLeaves())
                .allMatch(leaf -> leaf.update() == null);
        assertThat(table.head().protocol().features()).noneMatch(name -> name.startsWith("firth"));
        assertThat(commit(change(table.begin(), TreeTable.vector(), number -> true))
                        .tree()
                        .manifests())
                .noneMatch(file -> file.kind() == Manifest.Kind.COLUMN_UPDATE);
    }

    /** The rival commits between the loser's last look at the log and its put. */
    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void aLoserGoesOnFromTheWinner(boolean winnerWritesTree, boolean loserWritesTree) throws IOException {
        TreeTable table = create(settings(LOG));
        Transaction winner = change(table.begin(), null, number -> number == 3);
        if (winnerWritesTree) {
            winner.writeTree(Transaction.Upkeep.COMPACT);
        }
        SpyStore spy = new SpyStore();
        ObjectStore racing = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    if (method.getName().equals("putIfAbsent") && !winner.mayHaveLanded()) {
                        commit(winner);
                    }
                    return Proxy.getInvocationHandler(spy.store).invoke(proxy, method, arguments);
                });
        Transaction loser = change(table.begin(racing), null, number -> number == 7);
        if (loserWritesTree) {
            loser.writeTree(Transaction.Upkeep.FOLD);
        }

        assertThat(commit(loser).version()).isEqualTo(2);

        assertThat(table.numbers(2)).hasSize(198).doesNotContain(3L, 7L);
        assertThat(table.head().tree().treeVersion()).isEqualTo(loserWritesTree ? 2 : winnerWritesTree ? 1 : 0);
        assertThat(spy.objects("delete", "root.parquet")).isEqualTo(loserWritesTree ? 1 : 0);
        assertThat(((Map<?, ?>) table.actions(2, "remove").get(0).get("backReference")).get("pos"))
                .isEqualTo(winnerWritesTree ? 6L : 7L);
    }

    @ParameterizedTest
    @EnumSource(TreeSettings.Mode.class)
    void aFaultAtAnyCallLeavesOneVersionOrTheNext(TreeSettings.Mode mode) {
        TreeTable table = new TreeTable(folder).create(settings(mode), 6, TreeSettings.ROOT_FILES + "=0");
        int doubts = 0;
        for (int call = 0; call < 10; call++) {
            SpyStore spy = new SpyStore();
            Transaction transaction = table.begin(spy.store);
            transaction.writeTree(Transaction.Upkeep.FOLD);
            long before = table.head().version();
            spy.failAfter(call, true, true);
            try {
                table.append(transaction, 1);
            } catch (FirthException e) {
                if (e.code() == ErrorCode.PUBLISH_UNKNOWN) {
                    doubts++;
                    assertThat(spy.objects("delete", "")).isZero();
                }
            }
            long after = table.head().version();
            assertThat(after).isEqualTo(before + (transaction.mayHaveLanded() ? 1 : 0));
            assertThat(table.numbers(after)).hasSize(6 + (int) after);
        }
        assertThat(doubts).isOne();
    }

    @Test
    void aCallerChoosesTheVersionTheSnapshotAndWhatTheCommitSays() throws IOException {
        TreeTable table = create(settings(NATIVE));
        Transaction late = table.begin();
        late.requireNextVersion();
        Transaction first = change(table.begin(), null, number -> number == 0);
        first.requireNextVersion();
        first.setSnapshotId(-42);
        first.setInfo("origin", Map.of("side", "iceberg"));
        first.keepsRows();

        assertThat(table.append(first, 1)
                        .tree()
                        .tree()
                        .liveInline()
                        .get(0)
                        .file()
                        .lineage())
                .isEqualTo(Lineage.added(-42, 1, 2000L));
        assertThatThrownBy(() -> table.append(late, 1))
                .hasMessageContaining("version 1 was committed by another writer");
        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);
        CommitRange range = log.commits(log.listLatest(), 1, 1);
        assertThat(range.changesData()).isFalse();
        assertThat(range.info().snapshotId()).isEqualTo(-42);
        assertThat(range.info().fields().get("origin")).isEqualTo(Map.of("side", "iceberg"));
        assertThat(table.actions(1, "commitInfo").get(0).get("dataChange")).isEqualTo(false);
    }

    @Test
    void enablingNumbersTheRowsAndMovesInlineVectorsToAFile() {
        TreeTable table = new TreeTable(folder);
        TableDefinition definition = TreeTable.definition("delta.enableDeletionVectors=true");
        Transaction classic = new Transaction(
                TreeTable.STORE, table.location, null, WriterFeature.lowest(null, null, definition), definition);
        byte[] framed = DeletionVector.of(RoaringBitmap.bitmapOf(1, 5)).toFramedBytes();
        byte[] bare = Arrays.copyOfRange(framed, 4, framed.length - 4);
        classic.add(table.newFile()
                .withVector(new VectorDescriptor("i", Base85Codec.encodeBytes(bare), -1, bare.length, 2), 10));
        table.append(classic, 2);

        commit(settings(LOG).enable(TreeTable.STORE, table.head()));

        List<AddFile> files = new ArrayList<>();
        table.snapshot(1).forEachFile(files::add);
        assertThat(files).map(AddFile::baseRowId).containsExactly(0L, 10L, 20L);
        assertThat(table.snapshot(1).state().rowIdHighWaterMark()).isEqualTo(29);
        assertThat(files.get(0).vector().storageType()).isEqualTo("u");
        assertThat(DeletionVector.load(
                                TreeTable.STORE,
                                table.location,
                                files.get(0).vector(),
                                files.get(0).location(),
                                1)
                        .toFramedBytes())
                .isEqualTo(framed);
        DeltaLog log = new DeltaLog(TreeTable.STORE, table.location);
        CommitFiles commit = CommitFiles.read(log, log.listLatest(), 1);
        assertThat(commit.changesData()).isFalse();
        assertThat(commit.added())
                .map(AddFile::vector)
                .containsExactly(files.get(0).vector(), null, null);
        assertThat(settings(LOG).enable(TreeTable.STORE, table.head()).isEmpty())
                .isTrue();
    }

    @Test
    void disablingLeavesNoRelativeVectorAndLosesToAnyRival() {
        TreeTable table = create(settings(LOG));
        Location puffin = table.location.resolve("data/a b.puffin");
        commit(change(
                table.begin(),
                VectorDescriptor.of(table.location, new FileVector(puffin, 4, 40, 1)),
                number -> number == 1));
        Transaction late = TreeSettings.disable(TreeTable.STORE, table.head());
        table.append(table.begin(), 1);
        assertThatThrownBy(() -> commit(late)).hasMessageContaining("another writer");
        assertThat(folder.resolve("_delta_log")).isDirectoryNotContaining("glob:**.parquet");

        commit(TreeSettings.disable(TreeTable.STORE, table.head()));

        List<VectorDescriptor> vectors = new ArrayList<>();
        table.snapshot(3).forEachFile(file -> Stream.ofNullable(file.vector()).forEach(vectors::add));
        assertThat(vectors)
                .containsExactly(new VectorDescriptor("p", puffin.toString().replace(" ", "%20"), 4, 32, 1));
        assertThat(table.snapshot(3).tree()).isNull();
        assertThat(table.numbers(3)).hasSize(201);
        assertThat(table.numbers(1)).hasSize(200);
    }
}
