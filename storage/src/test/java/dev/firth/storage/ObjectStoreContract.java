package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What every {@link ObjectStore} promises. Each test has an empty root. */
@Timeout(120)
abstract class ObjectStoreContract {
    ObjectStore store;
    Location root;

    @TempDir
    Path scratch;

    abstract Location newRoot() throws Exception;

    abstract ObjectStore newStore() throws Exception;

    @BeforeEach
    void openStore() throws Exception {
        root = newRoot();
        store = newStore();
    }

    @AfterEach
    void closeStore() {
        store.close();
    }

    @Test
    void putReplacesAndDeleteRemoves() {
        Location object = root.resolve("a/b/c");
        store.put(object, bytes("first"));
        store.put(object, bytes("second"));

        assertThat(store.read(object)).isEqualTo(bytes("second"));
        ObjectInfo info = store.stat(object);
        assertThat(info.location()).isEqualTo(object);
        assertThat(info.size()).isEqualTo(6);
        assertThat(Instant.ofEpochMilli(info.modifiedMillis())).isAfter("2020-01-01T00:00:00Z");

        store.delete(object);
        store.delete(object);
        assertThat(store.stat(object)).isNull();
    }

    @Test
    void aMissingObjectIsNotFound() {
        Location missing = root.resolve("no/such");
        assertThat(store.stat(missing)).isNull();
        assertThat(assertFails(ErrorCode.NOT_FOUND, () -> store.open(missing, 0, ObjectStore.TO_END)))
                .hasMessageContaining(missing.toString());
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(missing, 5, 0));
        assertThat(store.list(missing, "")).isEmpty();
    }

    @Test
    void aFolderIsNoObject() {
        store.put(root.resolve("folder/object"), bytes("x"));
        assertThat(store.stat(root.resolve("folder"))).isNull();
        assertThat(store.stat(root)).isNull();
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(root.resolve("folder")));
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(root));
        store.delete(root);
        assertThat(store.read(root.resolve("folder/object"))).isEqualTo(bytes("x"));
    }

    @Test
    void rangesAreCutAtTheEnd() throws IOException {
        Location digits = root.resolve("digits");
        store.put(digits, bytes("0123456789"));

        assertThat(store.read(digits, 2, 3)).isEqualTo(bytes("234"));
        assertThat(store.read(digits, 7, ObjectStore.TO_END)).isEqualTo(bytes("789"));
        assertThat(store.read(digits, 7, 100)).isEqualTo(bytes("789"));
        assertThat(store.read(digits, 7, Long.MAX_VALUE)).isEqualTo(bytes("789"));
        assertThat(store.read(digits, 3, 0)).isEmpty();
        assertThat(store.read(digits, 10, 1)).isEmpty();
        assertThat(store.read(digits, 99, ObjectStore.TO_END)).isEmpty();
        try (InputStream in = store.open(digits, 9, 5)) {
            assertThat(List.of(in.read(), in.read(), in.read())).containsExactly((int) '9', -1, -1);
        }
    }

    @Test
    void anEmptyObjectExists() {
        Location empty = root.resolve("empty");
        store.put(empty, new byte[0]);
        assertThat(store.stat(empty).size()).isZero();
        assertThat(store.read(empty)).isEmpty();
        assertThat(names(root, "")).containsExactly("empty");
    }

    @Test
    void listsDirectChildrenAfterANameInOrder() {
        for (String key : List.of("log/3", "log/1", "log/20", "log/2", "log/4", "log/sub/5", "log2/6", "log.7")) {
            store.put(root.resolve(key), bytes(key));
        }
        Location log = root.resolve("log");
        assertThat(names(log, "")).containsExactly("1", "2", "20", "3", "4");
        assertThat(names(log, "2")).containsExactly("20", "3", "4");
        assertThat(names(log, "25")).containsExactly("3", "4");
        assertThat(names(log, "4")).isEmpty();
        assertThat(names(root, "")).containsExactly("log.7");
        assertThat(store.list(log, "2").get(0))
                .extracting(ObjectInfo::location, ObjectInfo::size)
                .containsExactly(root.resolve("log/20"), 6L);
    }

    @Test
    void listsATreeInOrderOfKey() {
        List<String> inside = List.of("t/a-b", "t/a.b", "t/a/b/c/d", "t/a/z", "t/a0", "t/k=a b%2F+/😀", "t/k=é/x");
        Stream.concat(Stream.of("t2/x", "t.x", "s"), inside.stream())
                .forEach(key -> store.put(root.resolve(key), bytes(key)));

        assertThat(tree(root.resolve("t"))).isEqualTo(inside);
        assertThat(tree(root)).hasSize(inside.size() + 3).isSorted();
        assertThat(store.listTree(root.resolve("t/a/b")))
                .extracting(ObjectInfo::size)
                .containsExactly(9L);
        assertThat(store.listFolders(root)).containsExactly("t", "t2");
        assertThat(store.listFolders(root.resolve("t"))).containsExactly("a", "k=a b%2F+", "k=é");
        assertThat(store.listFolders(root.resolve("s"))).isEmpty();
        assertThat(tree(root.resolve("missing"))).isEmpty();
        assertThat(tree(root.resolve("s"))).isEmpty();
    }

    @Test
    void readsIntoTheCallersArray() {
        Location file = root.resolve("file");
        byte[] content = noise(700_000);
        store.put(file, content);
        byte[] into = new byte[content.length];

        assertThat(store.read(file, 5, into, 3, 600_000)).isEqualTo(600_000);
        assertThat(Arrays.mismatch(into, 3, 600_003, content, 5, 600_005)).isEqualTo(-1);
        assertThat(List.of(into[2], into[600_003])).containsOnly((byte) 0);
        assertThat(store.read(file, content.length - 2, into, 0, 10)).isEqualTo(2);
        assertThat(store.read(file, content.length + 9, into, 0, 10)).isZero();
        assertThat(store.read(file, 0, into, 0, 0)).isZero();
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(root.resolve("missing"), 0, into, 0, 1));
    }

    @Test
    void aConfinedStoreReachesOnlyItsRoot() {
        ObjectStore confined = Storage.confine(store, root.resolve("lake"));
        Location inside = root.resolve("lake/k=a%2Fb/x");
        confined.put(inside, bytes("in"));
        store.put(root.resolve("lake2/x"), bytes("out"));

        assertThat(confined.read(inside)).isEqualTo(bytes("in"));
        assertThat(confined.listTree(root.resolve("lake")))
                .extracting(ObjectInfo::location)
                .containsExactly(inside);
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> confined.read(root.resolve("lake//../lake2/x")));
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> confined.listTree(root));
    }

    @Test
    void oddNamesStayApart() {
        List<String> odd = Stream.of(
                        "a b", "a+b", "a%20b", "a%2Fb", "100%", "k=v", "a&b<c>", "a?b#c", "12:30", "'(x)'*~", "żółć",
                        "日本", "😀", "\uFF21")
                .sorted()
                .toList();
        Location folder = root.resolve("city=São Paulo+%3A");
        odd.forEach(name -> store.put(folder.resolve(name), bytes(name)));

        assertThat(names(folder, "")).isEqualTo(odd);
        for (int i = 0; i < odd.size(); i++) {
            String name = odd.get(i);
            assertThat(store.read(folder.resolve(name))).as(name).isEqualTo(bytes(name));
            assertThat(store.stat(folder.resolve(name)).size()).isEqualTo(bytes(name).length);
            assertThat(names(folder, name)).as("after " + name).isEqualTo(odd.subList(i + 1, odd.size()));
        }
    }

    @Test
    void uploadsFilesOfAnySize() throws IOException {
        for (int size : new int[] {0, 1000, (10 << 20) + 17}) {
            byte[] content = noise(size);
            store.upload(root.resolve("big"), Files.write(scratch.resolve("source"), content));
            assertThat(Arrays.mismatch(store.read(root.resolve("big")), content))
                    .isEqualTo(-1);
        }
        assertThat(names(root, "")).containsExactly("big");
    }

    @Test
    void aFailedUploadLeavesNothing() {
        assertFails(ErrorCode.STORAGE_FAILED, () -> store.upload(root.resolve("x"), scratch.resolve("absent")));
        assertThat(names(root, "")).isEmpty();
    }

    @Test
    void putIfAbsentKeepsTheFirstBytes() {
        Location object = root.resolve("metadata/v1");
        assertThat(store.putIfAbsent(object, bytes("first"))).isEqualTo(new PutOutcome.Created());
        assertThat(store.putIfAbsent(object, bytes("other"))).isEqualTo(new PutOutcome.Exists());
        assertThat(store.putIfAbsent(object, bytes("firs"))).isEqualTo(new PutOutcome.Exists());
        assertThat(store.putIfAbsent(object, noise(2 << 20))).isEqualTo(new PutOutcome.Exists());
        assertThat(store.read(object)).isEqualTo(bytes("first"));
        assertThat(names(object.parent(), "")).containsExactly("v1");
    }

    @Test
    void eachRaceHasOneWinner() throws Exception {
        int racers = 6;
        ExecutorService threads = Executors.newFixedThreadPool(racers);
        try {
            for (int round = 0; round < 10; round++) {
                Location object = root.resolve("race/" + round);
                CyclicBarrier start = new CyclicBarrier(racers);
                List<Future<PutOutcome>> entries = new ArrayList<>();
                for (int racer = 0; racer < racers; racer++) {
                    byte[] content = bytes(String.valueOf(racer));
                    entries.add(threads.submit(() -> {
                        start.await();
                        return store.putIfAbsent(object, content);
                    }));
                }
                List<PutOutcome> outcomes = new ArrayList<>();
                for (Future<PutOutcome> entry : entries) {
                    outcomes.add(entry.get());
                }
                int winner = Integer.parseInt(new String(store.read(object), UTF_8));
                assertThat(outcomes.remove(winner)).isEqualTo(new PutOutcome.Created());
                assertThat(outcomes).containsOnly(new PutOutcome.Exists());
            }
        } finally {
            threads.shutdownNow();
        }
    }

    List<String> names(Location folder, String startAfter) {
        return store.list(folder, startAfter).stream()
                .map(object -> object.location().name())
                .toList();
    }

    /** The keys below a folder, from the root. */
    List<String> tree(Location folder) {
        int skipped = root.key().isEmpty() ? 0 : root.key().length() + 1;
        return store.listTree(folder).stream()
                .map(object -> object.location().key().substring(skipped))
                .toList();
    }

    static byte[] bytes(String text) {
        return text.getBytes(UTF_8);
    }

    static byte[] noise(int size) {
        byte[] content = new byte[size];
        new Random(size).nextBytes(content);
        return content;
    }
}
