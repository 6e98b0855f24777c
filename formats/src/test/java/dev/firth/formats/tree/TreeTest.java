package dev.firth.formats.tree;

import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.tree.TreeEdit.Manifest.Kind;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What edits and scans ask of the store, and trees that have moved, changed their schema or been damaged. */
class TreeTest {
    @TempDir
    Path folder;

    private final List<String> requests = new CopyOnWriteArrayList<>();

    /** A bucket that is really the folder, and notes each request with the kind of its manifest. */
    private GrownTree inBucket() {
        ObjectStore disk = Storage.local();
        ObjectStore store = (ObjectStore) Proxy.newProxyInstance(
                getClass().getClassLoader(), new Class<?>[] {ObjectStore.class}, (proxy, method, arguments) -> {
                    Location location = (Location) arguments[0];
                    requests.add(method.getName() + " " + location.name().replaceAll(".*-|\\.parquet", ""));
                    arguments[0] = Location.of(folder.resolve(location.key()));
                    return method.invoke(disk, arguments);
                });
        return new GrownTree(store, Location.parse("s3://bucket/lake/table"), Dialect.DELTA_RFC);
    }

    /** The last request of an edit is the test's own reading of the new root. */
    private void assertRequests(Runnable step, String... expected) {
        requests.clear();
        step.run();
        assertThat(requests).containsExactly(expected);
    }

    @Test
    void aCommitWritesAboutWhatItChanges() {
        GrownTree grown = inBucket();
        grown.append(200);
        assertRequests(() -> grown.append(2), "put root", "read root");

        List<Located> scattered = grown.find(1, 50, 90, 130, 199, 200);
        assertRequests(() -> grown.remove(scattered), "put root", "read root");
        List<Located> few = grown.find(2, 51);
        assertRequests(() -> grown.deleteRows(few), "put root", "read root");
        List<Located> many = grown.find(IntStream.range(10, 40).toArray());
        assertRequests(() -> grown.deleteRows(many), "put vectors", "put root", "read root");
        List<Located> more = grown.find(IntStream.range(5, 15).toArray());
        assertRequests(() -> grown.deleteRows(more), "read vectors", "put vectors", "put root", "read root");
        assertThat(GrownTree.filesOf(grown.tree))
                .allSatisfy(file -> assertThat(file.vector())
                        .isEqualTo(grown.model.get(file.location()).vector()));

        Leaf last = grown.tree.liveLeaves().get(4);
        assertRequests(() -> grown.commit(edit -> edit.removeLeaf(last)), "put root", "read root");
        assertThat(grown.tree.liveFiles()).isEqualTo(196 - 39);
        assertRequests(() -> grown.commit(TreeEdit::removeAll), "put root", "read root");
        assertThat(grown.tree.liveFiles()).isZero();
    }

    @Test
    void aScanTakesOneRequestForEachLeafThatMayMatch() {
        GrownTree grown = inBucket();
        grown.policy = new TreePolicy(Dialect.DELTA_RFC, grown.policy.folder(), 4, 9000, 0);
        assertThat(grown.append(9100).manifests())
                .filteredOn(manifest -> manifest.size() > 128 << 10)
                .map(TreeEdit.Manifest::kind)
                .containsExactly(Kind.LEAF);
        Pruner pruner = new Pruner(RandomTrees.TABLE, RandomTrees.SCHEMA, Expressions.in("id", 5L, 89_995L), true);
        assertRequests(() -> assertThat(grown.tree.plan(pruner, true)).hasSize(2), "read leaf");
    }

    @ParameterizedTest
    @EnumSource
    void aMovedTreeOpens(Dialect dialect) throws IOException {
        GrownTree grown = new GrownTree(Storage.local(), Location.of(folder.resolve("old")), dialect);
        grown.append(50);
        grown.deleteRows(grown.find(1, 2, 3, 45));
        Location moved = Location.of(Files.move(folder.resolve("old"), folder.resolve("new place")));
        Tree.Root root = grown.tree.root();
        List<TreeFile> files = GrownTree.filesOf(Tree.read(
                grown.store,
                moved,
                RandomTrees.SCHEMA,
                dialect,
                new Tree.Root(moved.resolve("metadata/" + root.location().name()), root.size())));

        // A first name with a colon would pass for a scheme, so that path is absolute.
        assertThat(files)
                .map(file -> file.location().toString())
                .containsExactlyInAnyOrderElementsOf(grown.model.keySet().stream()
                        .map(old -> old.toString().replaceFirst("/old/(?!x:y)", "/new place/"))
                        .toList());
        assertThat(files)
                .filteredOn(file -> file.vector() != null)
                .hasSize(4)
                .allMatch(file ->
                        file.vector().location().isWithin(dialect == Dialect.DELTA_SPARK ? grown.table : moved));
    }

    @Test
    void deltaSparksDialectHasAPartitionStructAndNoEndedLeaf() {
        Location table = Location.of(folder);
        TreePolicy policy = new TreePolicy(Dialect.DELTA_SPARK, table, 0, 10, 0);
        TreeSchema bare = new TreeSchema(List.of(), List.of());
        TreeEdit edit =
                Tree.empty(Storage.local(), table, bare, Dialect.DELTA_SPARK).edit(policy, 1, 1);
        edit.add(new TreeFile(
                Lineage.added(1, 1, 0L), table.resolve("f"), 1, 1, 0, List.of(), List.of(), null, null, List.of()));
        Tree tree = edit.write().tree();
        ParquetFile leaf =
                ParquetFile.open(Storage.local(), tree.leaves().get(0).location(), 0);
        List<Object> partitions = new ArrayList<>();
        leaf.forEachRecord(leaf.root().select(List.of("partition")), record -> partitions.add(record[0]));
        assertThat(partitions).containsExactly((Object) new Object[] {null});

        edit = tree.edit(policy, 2, 2);
        edit.removeAll();
        assertThat(edit.write().tree().leaves()).isEmpty();
    }

    @Test
    void columnsMayBeWidenedDroppedAndAdded() {
        Location table = Location.of(folder);
        TreePolicy policy = new TreePolicy(Dialect.ICEBERG, table, 0, 10, 0);
        TreeSchema before = schema(columns("1 int", "2 float", "3 date", "4 decimal(5,1)", "5 int", "6 string"));
        List<Object> values = List.of(7, 0.1f, 2, new BigDecimal("-1.5"), 3, "x");
        TreeEdit edit =
                Tree.empty(Storage.local(), table, before, Dialect.ICEBERG).edit(policy, 1, 1);
        edit.add(new TreeFile(
                Lineage.added(1, 1, 0L),
                table.resolve("f"),
                1,
                1,
                0,
                List.of(7),
                values.stream()
                        .map(value -> new Stats(value, value, true, 1, 0, -1))
                        .toList(),
                null,
                null,
                List.of()));
        Tree.Root root = edit.write().root();

        Schema wide = columns("1 long", "2 double", "3 timestamp", "4 decimal(22,3)", "5 decimal(12,2)", "7 string");
        for (int round = 0; round < 2; round++) {
            Tree tree = Tree.read(Storage.local(), table, schema(wide), Dialect.ICEBERG, root);
            List<Located> found = tree.plan(
                    new Pruner(
                            wide,
                            tree.schema(),
                            Expressions.and(Expressions.equal("c1", 7L), Expressions.isNull("c7")),
                            true),
                    true);
            assertThat(found.get(0).file().partition()).containsExactly(7L);
            assertThat(found.get(0).file().stats())
                    .map(stats -> stats == null ? null : stats.upper())
                    .containsExactly(
                            7L,
                            (double) 0.1f,
                            172_800_000_000L,
                            new BigDecimal("-1.500"),
                            new BigDecimal("3.00"),
                            null);
            TreeEdit rewrite = tree.edit(policy, 2, 2);
            rewrite.replace(found.get(0), found.get(0).file());
            root = rewrite.write().root();
        }
    }

    private static Schema columns(String... columns) {
        return new Schema(Stream.of(columns)
                .map(column -> Types.NestedField.optional(
                        column.charAt(0) - '0', "c" + column.charAt(0), Types.fromPrimitiveString(column.substring(2))))
                .toList());
    }

    private static TreeSchema schema(Schema table) {
        return new TreeSchema(
                table.columns().stream()
                        .map(field -> new TreeSchema.Field(
                                field.fieldId(), field.type().asPrimitiveType()))
                        .toList(),
                List.of(new TreeSchema.PartitionField(
                        1000, 1, "c1", table.findType(1).asPrimitiveType(), true)));
    }

    @Test
    void aFlippedBitInAPageIsRefusedOrHarmless() throws IOException {
        GrownTree grown = new GrownTree(Storage.local(), Location.of(folder), Dialect.ICEBERG);
        grown.append(40);
        List<TreeFile> expected = GrownTree.filesOf(grown.tree);
        Path leaf = grown.tree.leaves().get(0).location().toPath();
        byte[] sound = Files.readAllBytes(leaf);
        int footer = ByteBuffer.wrap(sound).order(ByteOrder.LITTLE_ENDIAN).getInt(sound.length - 8);
        Random random = new Random(1);
        int refused = 0;
        for (int round = 0; round < 100; round++) {
            byte[] damaged = sound.clone();
            damaged[random.nextInt(sound.length - 8 - footer)] ^= (byte) (1 << random.nextInt(8));
            Files.write(leaf, round == 0 ? Arrays.copyOf(sound, sound.length / 2) : damaged);
            try {
                assertThat(GrownTree.filesOf(grown.tree)).isEqualTo(expected);
            } catch (FirthException e) {
                assertThat(e.code().isRefusal()).isTrue();
                refused++;
            }
        }
        assertThat(refused).isGreaterThan(50);
    }
}
