package dev.firth.storage;

import static dev.firth.storage.Failures.assertFails;
import static dev.firth.storage.FaultProxy.DROP_REPLY;
import static dev.firth.storage.FaultProxy.DROP_REQUEST;
import static dev.firth.storage.FaultProxy.FORWARD;
import static dev.firth.storage.FaultProxy.STALL;
import static dev.firth.storage.FaultProxy.both;
import static dev.firth.storage.FaultProxy.cutAfter;
import static dev.firth.storage.FaultProxy.error;
import static dev.firth.storage.FaultProxy.reply;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.firth.storage.FaultProxy.Action;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What a cloud store adds to the contract. {@code flaky} reaches the same server as {@code store}, by the proxy. */
abstract class RemoteStoreContract extends ObjectStoreContract {
    static final int ATTEMPTS = 4;
    private static final Action BUSY = error(503, "SlowDown", "Later");
    private static final Action BROKEN = error(500, "InternalError", "Oops");

    FaultProxy proxy;
    ObjectStore flaky;
    Location object;

    abstract int serverPort();

    /** Endpoint and credentials for a server on this loopback port. */
    abstract List<String> settings(int port) throws IOException;

    /** Like {@link #settings}, with credentials that the server does not know. */
    abstract List<String> wrongSettings(int port);

    /** The secret that the client holds when it uses {@link #settings}. */
    abstract String secret();

    @Override
    ObjectStore newStore() throws IOException {
        return open(settings(serverPort()));
    }

    static ObjectStore open(List<String> settings, String... more) {
        List<String> all = new ArrayList<>(settings);
        all.addAll(List.of("io.max-attempts=" + ATTEMPTS, "io.retry-delay-ms=1", "io.part-size-mb=5"));
        all.addAll(List.of(more));
        return Storage.open(all, null, Map.of());
    }

    @BeforeEach
    void startProxy() throws IOException {
        proxy = new FaultProxy(serverPort());
        flaky = open(settings(proxy.port()));
        object = root.resolve("folder/object");
    }

    @AfterEach
    void stopProxy() throws IOException {
        flaky.close();
        proxy.close();
    }

    @Test
    void aMissingBucketIsNeverEmpty() {
        Location nowhere = new Location(root.scheme(), "no-" + root.authority(), "table");
        List<Runnable> calls = List.of(
                () -> store.stat(nowhere),
                () -> store.list(nowhere, ""),
                () -> store.listTree(nowhere),
                () -> store.read(nowhere),
                () -> store.put(nowhere, bytes("x")),
                () -> store.putIfAbsent(nowhere, noise(2 << 20)));
        for (Runnable call : calls) {
            assertThat(assertFails(ErrorCode.INVALID_LOCATION, call)).hasMessageContaining(nowhere.authority());
        }
        assertFails(ErrorCode.INVALID_LOCATION, () -> store.put(root, bytes("x")));
    }

    @Test
    void aRootHasOnlyItsOwnSettings() throws IOException {
        Map<String, Secret> own = new TreeMap<>();
        settings(serverPort()).forEach(pair -> own.put(pair.split("=", 2)[0], new Secret(pair.split("=", 2)[1])));
        // Any of these would stop a run that read it.
        Map<String, String> environment = Map.of("AWS_REGION", "no region", "AZURE_STORAGE_KEY", "no key");
        try (ObjectStore confined = Storage.openRoot(object.parent(), own, "the test", environment)) {
            confined.put(object, bytes("x"));
            assertFails(ErrorCode.OUTSIDE_ROOT, () -> confined.list(root, ""));
        }
        assertThat(store.read(object)).isEqualTo(bytes("x"));

        Map<String, String> keys = Map.of("AWS_ACCESS_KEY_ID", "id", "AWS_SECRET_ACCESS_KEY", "secret");
        assertFails(ErrorCode.INVALID_CREDENTIALS, () -> Storage.openRoot(root, Map.of(), "the test", keys));
    }

    @Test
    void wrongCredentialsAreDenied() {
        try (ObjectStore stranger = open(wrongSettings(serverPort()))) {
            List<Runnable> calls = List.of(
                    () -> stranger.stat(object),
                    () -> stranger.list(object, ""),
                    () -> stranger.read(object),
                    () -> stranger.put(object, bytes("x")),
                    () -> stranger.putIfAbsent(object, bytes("x")),
                    () -> stranger.delete(object));
            for (Runnable call : calls) {
                FirthException denied = assertFails(ErrorCode.ACCESS_DENIED, call);
                assertThat(denied).hasMessageContaining(object.toString());
                assertThat(denied.hint()).contains("--storage", "--to");
            }
        }
    }

    @Test
    void passingFaultsAreRetried() {
        proxy.next(BUSY, BROKEN, DROP_REQUEST);
        flaky.put(object, bytes("content"));
        proxy.next(BUSY, BROKEN, reply(429, ""));
        assertThat(flaky.stat(object).size()).isEqualTo(7);
        proxy.next(BUSY, reply(502, "<html>Bad gateway"), DROP_REPLY);
        assertThat(flaky.read(object)).isEqualTo(bytes("content"));
        proxy.next(BUSY, cutAfter(150), cutAfter(0));
        assertThat(flaky.list(object.parent(), "")).hasSize(1);
        proxy.next(BROKEN, DROP_REPLY);
        flaky.delete(object);
        assertThat(store.stat(object)).isNull();
    }

    @Test
    void retriesAreBounded() {
        proxy.always(BUSY);
        assertThat(assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.read(object)))
                .hasMessageContainingAll(object.toString(), "503");
        assertThat(proxy.requests()).hasSize(ATTEMPTS);
    }

    @Test
    void aPageThatIsNoListingIsNotAnEmptyFolder() {
        for (String body : List.of("", "<html><body>Sign in to the network</body></html>")) {
            proxy.always(reply(200, body, "Content-Type: application/xml"));
            assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.list(root, ""));
        }
    }

    @Test
    void silenceTimesOut() throws IOException {
        byte[] content = noise(50_000);
        // A busy server is silent too, which must not use up the attempts.
        List<String> settings = new ArrayList<>(settings(proxy.port()));
        settings.addAll(List.of("io.timeout-ms=1000", "io.max-attempts=20", "io.retry-delay-ms=1"));
        try (ObjectStore impatient = Storage.open(settings, null, Map.of())) {
            proxy.next(both(DROP_REPLY, STALL));
            assertThat(impatient.putIfAbsent(object, content)).isEqualTo(new PutOutcome.Created());
            proxy.next(both(cutAfter(100), STALL));
            assertThat(impatient.read(object)).isEqualTo(content);
        }
    }

    @Test
    void aReadResumesWhereItBroke() {
        byte[] content = noise(300_000);
        store.put(object, content);
        proxy.always(cutAfter(40_000));

        assertThat(flaky.read(object)).isEqualTo(content);
        assertThat(proxy.requests()).hasSizeGreaterThan(ATTEMPTS);
        assertThat(flaky.read(object, 1000, 100_000)).isEqualTo(Arrays.copyOfRange(content, 1000, 101_000));
    }

    @Test
    void aCutBodyIsNeverTheEnd() {
        store.put(object, noise(1000));
        proxy.next(cutAfter(10));
        proxy.always(cutAfter(0));
        assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.read(object));
    }

    @Test
    void aResumedReadNeverMixesTwoObjects() {
        store.put(object, noise(300_000));
        proxy.next(
                cutAfter(100_000), both((request, upstream, client) -> store.put(object, new byte[300_000]), FORWARD));
        assertThat(assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.read(object)))
                .hasMessageContaining("replaced");
    }

    @Test
    void aServerThatIgnoresRangesIsRefused() {
        proxy.always(reply(200, "0123456789"));
        assertThat(flaky.read(object, 0, 3)).isEqualTo(bytes("012"));
        assertFails(ErrorCode.UNSUPPORTED_STORE, () -> flaky.read(object, 5, 3));
    }

    @Test
    void closingEarlyLeavesTheRestUnread() throws Exception {
        int megabytes = 1024;
        CompletableFuture<Integer> sent = new CompletableFuture<>();
        proxy.next((request, upstream, client) -> {
            int count = 0;
            try {
                OutputStream out = client.getOutputStream();
                out.write(bytes("HTTP/1.1 200 OK\r\nContent-Length: " + (megabytes << 20) + "\r\n\r\n"));
                for (; count < megabytes; count++) {
                    out.write(new byte[1 << 20]);
                }
            } finally {
                sent.complete(count);
            }
        });
        try (InputStream in = flaky.open(object, 0, ObjectStore.TO_END)) {
            assertThat(in.readNBytes(10)).hasSize(10);
        }
        assertThat(sent.get()).isLessThan(megabytes / 8);
    }

    @Test
    void aPutThatLandedUnheardIsCreated() {
        proxy.next(DROP_REPLY);
        assertThat(flaky.putIfAbsent(object, bytes("mine"))).isEqualTo(new PutOutcome.Created());
        assertThat(proxy.requests()).extracting(FaultProxy.Request::method).containsExactly("PUT", "PUT", "GET");

        proxy.next(both(DROP_REPLY, BROKEN), BUSY, BUSY, BUSY);
        assertThat(flaky.putIfAbsent(root.resolve("second"), bytes("mine"))).isEqualTo(new PutOutcome.Created());
    }

    @Test
    void aPutThatARivalOvertookExists() {
        proxy.next((request, upstream, client) -> store.put(object, bytes("theirs")));
        assertThat(flaky.putIfAbsent(object, bytes("mine"))).isEqualTo(new PutOutcome.Exists());
        assertThat(store.read(object)).isEqualTo(bytes("theirs"));
    }

    @Test
    void aPutThatCannotBeReadBackIsUnknown() {
        proxy.next(DROP_REPLY, FORWARD);
        proxy.always(BUSY);
        assertThat(flaky.putIfAbsent(object, bytes("mine"))).isInstanceOf(PutOutcome.Unknown.class);
        assertThat(store.read(object)).isEqualTo(bytes("mine"));
    }

    @Test
    void aPutThatMayStillLandIsUnknown() {
        proxy.next(DROP_REQUEST, error(403, "AccessDenied", "Expired"));
        assertThat(flaky.putIfAbsent(object, bytes("mine"))).isInstanceOf(PutOutcome.Unknown.class);
    }

    @Test
    void aPutThatNeverConnectedFailsPlainly() throws IOException {
        proxy.close();
        assertThat(assertFails(ErrorCode.STORAGE_FAILED, () -> flaky.putIfAbsent(object, bytes("mine"))))
                .hasMessageContaining("no connection");
    }

    @Test
    void aStoreWithoutConditionsIsNotCoveredFor() {
        proxy.next(reply(201, ""), reply(201, ""), error(501, "NotImplemented", "No conditions here"));
        assertThat(flaky.putIfAbsent(object, bytes("one"))).isEqualTo(new PutOutcome.Created());
        assertThat(flaky.putIfAbsent(object, bytes("two"))).isEqualTo(new PutOutcome.Created());
        assertFails(ErrorCode.UNSUPPORTED_STORE, () -> flaky.putIfAbsent(object, bytes("three")));
    }

    @Test
    void anUploadInPartsSurvivesLostReplies() {
        byte[] content = noise((5 << 20) + 100);
        Set<String> seen = ConcurrentHashMap.newKeySet();
        proxy.always((request, upstream, client) -> {
            String step = request.method() + request.body().length;
            (seen.add(step) ? DROP_REPLY : FORWARD).perform(request, upstream, client);
        });
        flaky.put(object, content);
        assertThat(Arrays.mismatch(store.read(object), content)).isEqualTo(-1);
        assertThat(proxy.requests()).allMatch(request -> request.body().length <= 5 << 20);
    }

    @Test
    void anInterruptEndsTheRetries() {
        proxy.always(BUSY);
        Thread.currentThread().interrupt();
        try {
            assertFails(ErrorCode.INTERRUPTED, () -> flaky.read(object));
        } finally {
            assertThat(Thread.interrupted()).isTrue();
        }
    }

    @Test
    void aSecretThatTheServerEchoesReachesNoOutput() {
        String echo = "You sent " + secret() + " or " + URLEncoder.encode(secret(), UTF_8);
        for (Action fault :
                List.of(error(403, "AccessDenied", echo), error(500, "Oops", echo), reply(200, "<" + echo))) {
            proxy.always(fault);
            FirthException failure = catchThrowableOfType(FirthException.class, () -> flaky.list(root, ""));
            assertThat(Failures.everythingIn(failure)).doesNotContain(secret(), URLEncoder.encode(secret(), UTF_8));
        }
    }
}
