package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class LocalStoreTest extends ObjectStoreContract {
    @Override
    Location newRoot() throws IOException {
        return Location.of(Files.createDirectory(scratch.resolve("root")));
    }

    @Override
    ObjectStore newStore() {
        return Storage.open(List.of(), null, Map.of());
    }

    @Test
    void nothingLiesBelowAFile() {
        store.put(root.resolve("file"), bytes("x"));
        Location below = root.resolve("file/below");
        assertThat(store.stat(below)).isNull();
        assertThat(store.list(root.resolve("file"), "")).isEmpty();
        assertFails(ErrorCode.NOT_FOUND, () -> store.read(below));
        store.delete(below);
        assertThat(assertFails(ErrorCode.STORAGE_FAILED, () -> store.put(below, bytes("y"))))
                .hasMessageContaining("not a folder");
    }

    @Test
    void aFolderThatIsNeverMadeTakesWritesOnlyWhileItIsThere() throws IOException {
        Location table = root.resolve("table");
        Location file = table.resolve("a/b/file");
        Path content = Files.write(scratch.resolve("content"), bytes("x"));
        ObjectStore careful =
                Storage.confine(Storage.mount(Map.of(root, store)), root).neverMaking(table);

        assertFails(ErrorCode.NOT_FOUND, () -> careful.put(file, bytes("x")));
        assertFails(ErrorCode.NOT_FOUND, () -> careful.putIfAbsent(file, bytes("x")));
        assertFails(ErrorCode.NOT_FOUND, () -> careful.upload(file, content));
        assertFails(ErrorCode.NOT_FOUND, () -> careful.uploadIfAbsent(table.resolve("file"), content));
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> careful.put(Location.of(content), bytes("y")));
        careful.put(root.resolve("table2/a/file"), bytes("x"));
        assertThat(table.toPath()).doesNotExist();

        Files.createDirectory(table.toPath());
        Storage.dryRun(store).neverMaking(table).put(table.resolve("dropped"), bytes("x"));
        careful.put(file, bytes("x"));
        assertThat(tree(root)).containsExactly("table/a/b/file", "table2/a/file");
    }

    @Test
    void aTreeFollowsLinksWithoutLooping() throws IOException {
        store.put(root.resolve("t/a/file"), bytes("x"));
        store.put(root.resolve("other/far"), bytes("xyz"));
        Path table = root.resolve("t").toPath();
        Files.createSymbolicLink(table.resolve("a/back"), table);
        Files.createSymbolicLink(table.resolve("folder"), Path.of("../other"));
        Files.createSymbolicLink(table.resolve("linked"), Path.of("../other/far"));
        Files.createSymbolicLink(table.resolve("nowhere"), Path.of("missing"));
        Files.createSymbolicLink(table.resolve("self"), Path.of("self"));

        assertThat(tree(root.resolve("t"))).containsExactly("t/a/file", "t/folder/far", "t/linked");
        assertThat(store.listTree(root.resolve("t")))
                .extracting(ObjectInfo::size)
                .containsExactly(1L, 3L, 3L);
    }

    @Test
    void aFileThatShrinksUnderAReaderFails() throws IOException {
        Location file = root.resolve("file");
        store.put(file, noise(100));
        try (InputStream in = store.open(file, 0, ObjectStore.TO_END)) {
            Files.write(file.toPath(), noise(10));
            assertThatThrownBy(in::readAllBytes)
                    .isInstanceOf(FirthException.class)
                    .hasMessageContaining("shrank");
        }
    }

    @Test
    void aReaderKeepsItsBytesWhenTheObjectIsReplaced() throws IOException {
        Location file = root.resolve("file");
        store.put(file, bytes("old"));
        try (InputStream in = store.open(file, 0, ObjectStore.TO_END)) {
            store.put(file, bytes("newer"));
            assertThat(in.readAllBytes()).isEqualTo(bytes("old"));
        }
    }
}
