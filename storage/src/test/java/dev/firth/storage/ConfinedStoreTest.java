package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.ObjectStoreContract.bytes;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ConfinedStoreTest {
    private final ObjectStore plain = Storage.local();
    private ObjectStore store;
    private Location top;

    @TempDir
    Path scratch;

    @BeforeEach
    void makeFolders() {
        top = Location.of(scratch);
        plain.put(top.resolve("lake/t/file"), bytes("in"));
        plain.put(top.resolve("lake2/secret"), bytes("out"));
        store = Storage.confine(plain, top.resolve("lake"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"lake2/secret", "lake2/missing", "lake/../lake2/secret", "lake//t//..//../lake2", ""})
    void refusesNamesOutside(String path) {
        assertAllRefused(store, top.resolve(path));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../../lake2/secret",
                "../../lake2/missing",
                "../../lake2",
                "../..",
                "link",
                "../../lake2/../lake/t/file",
                "../../missing/../lake/t/file"
            })
    void refusesLinksThatLeaveWhetherOrNotTheirTargetExists(String target) throws IOException {
        Location link = link("lake/t/link", target);

        assertAllRefused(store, link);
        assertAllRefused(store, link.resolve("secret"));
        assertThat(assertFails(ErrorCode.OUTSIDE_ROOT, () -> store.stat(link.resolve("a/b"))))
                .hasMessageStartingWith(link + " leads");
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> store.list(top.resolve("lake/t"), ""));
        assertThat(assertFails(ErrorCode.OUTSIDE_ROOT, () -> store.listTree(top.resolve("lake"))))
                .hasMessage(link + " leads outside the root " + top.resolve("lake"));
    }

    @Test
    void aLinkCannotHideBehindAnotherLinksSlashes() throws Exception {
        link("lake/out", "../lake2");
        // Java would drop the slashes from the link's text.
        Process ln = new ProcessBuilder(
                        "ln", "-s", "..//out/", scratch.resolve("lake/t/link").toString())
                .start();
        assertThat(ln.waitFor()).isZero();
        assertAllRefused(store, top.resolve("lake/t/link/secret"));
    }

    @Test
    void followsLinksThatStayInsideAndARootThatIsALink() throws IOException {
        Location alias = link("alias", "lake");
        link("lake/relative", "../lake/t");
        link("lake/absolute", scratch.resolve("alias/t/file").toString());
        ObjectStore byAlias = Storage.confine(plain, alias);

        for (String path : List.of("alias/relative/file", "alias/absolute", "lake/t/file")) {
            assertThat(byAlias.read(top.resolve(path))).isEqualTo(bytes("in"));
        }
        assertThat(byAlias.listTree(alias)).hasSize(3);
        assertThat(byAlias.list(alias, "")).hasSize(1);
        assertThat(byAlias.stat(alias.resolve("no/such"))).isNull();
        assertAllRefused(byAlias, top.resolve("lake2/secret"));
    }

    @Test
    void aLinkMadeAfterAFirstReadIsSeen() throws IOException {
        Location file = top.resolve("lake/t/file");
        assertThat(store.read(file)).isEqualTo(bytes("in"));
        store.delete(file);
        assertAllRefused(store, link("lake/t/file", "../../lake2/secret"));
    }

    @Test
    void anOutsideLinkToTheInsideIsNotReplaced() throws IOException {
        Location link = link("lake2/link", "../lake/t/file");
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> store.put(link, bytes("x")));
        assertFails(ErrorCode.OUTSIDE_ROOT, () -> store.delete(link));
        assertThat(link.toPath()).isSymbolicLink();
    }

    @Test
    void aRootIsMadeByTheFirstWrite() {
        Location file = top.resolve("new/root/a/file");
        Storage.confine(plain, top.resolve("new/root")).put(file, bytes("x"));
        assertThat(plain.read(file)).isEqualTo(bytes("x"));
    }

    /** The store below is local, so a location that passed the check would fail in another way. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "s3://other/lake/x",
                "gs://bucket/lake/x",
                "s3://bucket/lake2/x",
                "s3://bucket/lake/../x",
                "s3://bucket/lake/%2E%2e/x",
                "s3://bucket/lake/..%2Fx",
                "s3://bucket/lake/..%252fx",
                "s3://bucket/lake/a\\..\\..\\x",
                "s3://bucket/lake%2Fx"
            })
    void refusesOtherBucketsAndEncodedWaysOut(String location) {
        ObjectStore bucket = Storage.confine(plain, Location.parse("s3://bucket/lake"));
        assertAllRefused(bucket, Location.parse(location));
        assertAllRefused(bucket, top.resolve("lake/t/file"));
        assertAllRefused(store, Location.parse(location));
    }

    private Location link(String path, String target) throws IOException {
        return Location.of(Files.createSymbolicLink(scratch.resolve(path), Path.of(target)));
    }

    private void assertAllRefused(ObjectStore confined, Location location) {
        List<Runnable> calls = List.of(
                () -> confined.stat(location),
                () -> confined.open(location, 0, 1),
                () -> confined.read(location),
                () -> confined.read(location, 0, new byte[1], 0, 1),
                () -> confined.list(location, ""),
                () -> confined.listTree(location),
                () -> confined.put(location, bytes("x")),
                () -> confined.putIfAbsent(location, bytes("x")),
                () -> confined.upload(location, scratch.resolve("lake/t/file")),
                () -> confined.delete(location));
        for (Runnable call : calls) {
            assertThat(assertFails(ErrorCode.OUTSIDE_ROOT, call)).hasNoCause();
        }
        assertThat(plain.read(top.resolve("lake2/secret"))).isEqualTo(bytes("out"));
    }
}
