package dev.firth.links;

import static dev.firth.links.RemoteContract.FILES;
import static dev.firth.links.RemoteContract.assertFails;
import static dev.firth.links.RemoteContract.set;
import static dev.firth.links.servers.CatalogProxy.reply;
import static dev.firth.links.servers.CatalogProxy.times;
import static dev.firth.links.servers.CatalogProxy.when;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.firth.formats.iceberg.MetadataFolder;
import dev.firth.formats.iceberg.MirrorKeys;
import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.CatalogProxy.Answer;
import dev.firth.links.servers.CatalogProxy.Call;
import dev.firth.links.servers.CatalogProxy.Fault;
import dev.firth.links.servers.LocalFiles;
import dev.firth.links.servers.RestServer;
import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.Pages;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The reference server behind a proxy that misbehaves. */
class RestFaultsTest extends ProxiedRest {
    @Test
    void followsPagesAndRefusesOnesThatMayBeShort() {
        Stream.of("b", "c", "d")
                .forEach(name -> server.backend().createTable(TableIdentifier.of(space, name), RemoteContract.SCHEMA));
        Remote remote = open("max-attempts", "1");
        proxy.set(CatalogProxy.paged(offset -> offset + 1 + "-é &"));
        assertThat(remote.tables(space)).hasSize(4);

        Fault paged = CatalogProxy.paged(offset -> "" + (offset + 1));
        Predicate<Call> third = call -> call.target().contains("pageToken=2");
        String gone = "{\"error\":{\"type\":\"NoSuchNamespaceException\",\"code\":404,\"message\":\"gone\"}}";
        List<Fault> faults = new ArrayList<>(List.of(
                CatalogProxy.paged(offset -> "1"),
                CatalogProxy.paged(offset -> "" + (offset + 1) % 3),
                CatalogProxy.DOWN,
                reply(204, ""),
                reply(404, "<html>"),
                reply(200, "<html>"),
                reply(200, "{}"),
                reply(200, "{\"identifiers\":[{\"namespace\":[\"space"),
                reply(200, "{\"identifiers\":[null]}"),
                reply(200, "{\"identifiers\":[{\"namespace\":[\"other\"],\"name\":\"t\"}]}")));
        for (Fault midway : List.of(reply(500, ""), reply(404, gone), reply(400, ""), CatalogProxy.DOWN)) {
            faults.add((call, upstream) -> (third.test(call) ? midway : paged).answer(call, upstream));
        }
        for (Fault fault : faults) {
            proxy.set(fault);
            assertFails(ErrorCode.CATALOG_FAILED, () -> remote.tables(space));
        }

        String item = "{\"namespace\":[\"" + space + "\"],\"name\":\"orders\"}";
        proxy.set(reply(200, "{\"identifiers\":[" + item + "," + item + "],\"next-page-token\":\"\"}"));
        assertThat(remote.tables(space)).hasSize(1);
    }

    @Test
    void pagesThatNeverEndAreGivenUp() {
        AtomicInteger tokens = new AtomicInteger();
        LinkErrors errors = RemoteSettings.parse(server.settings(), "it").errors();
        assertFails(
                ErrorCode.CATALOG_FAILED,
                () -> Pages.all(
                        token -> new Pages.Page<>(List.of("a"), "" + tokens.incrementAndGet()),
                        name -> name,
                        errors,
                        "list"));
    }

    @Test
    void tellsAFlatCatalogFromOneThatHasLostItsNesting() {
        Namespace child = Namespace.of(space.level(0), "child");
        server.backend().createNamespace(child);
        Fault ignoresParent = (call, upstream) -> upstream.send(
                new Call(call.method(), call.target().replaceFirst("\\?parent=.*", ""), call.headers(), ""));
        Fault flat =
                when(Call::lists, reply(400, "{\"error\":{\"message\":\"Multipart namespaces are not supported\"}}"));
        Remote remote = open();
        for (Fault fault : List.of(ignoresParent, flat)) {
            proxy.set(fault);
            assertThat(remote.namespaces(space)).isEmpty();
        }
        proxy.set(reply(200, "{\"namespaces\":[[\"child\"]]}"));
        assertFails(ErrorCode.CATALOG_FAILED, () -> remote.namespaces(space));
        proxy.set(reply(200, "{\"namespaces\":[[\"x\"],[\"x\",\"y\",\"z\"],[\"w\"]]}"));
        assertThat(remote.namespaces(Namespace.of("x"))).containsExactly(Namespace.of("x", "y"));

        proxy.set(ignoresParent);
        assertFails(ErrorCode.CATALOG_FAILED, () -> remote.namespaces(space));
        proxy.set(flat);
        assertFails(ErrorCode.QUERY_REFUSED, () -> remote.namespaces(space));
    }

    @Test
    void aLoadIsOneCallAndOnlyAClearAnswerMeansMissing() {
        Remote remote = open("max-attempts", "1");
        String tag = ((RemoteTable.Iceberg) remote.load(orders, null)).tag();
        proxy.takeCalls();
        assertThat(remote.load(orders, tag)).isEqualTo(new RemoteTable.Unchanged());
        assertThat(proxy.takeCalls()).hasSize(1);

        String noFile = "{\"error\":{\"type\":\"NotFoundException\",\"code\":404,\"message\":\"no file\"}}";
        for (Fault fault :
                List.of(reply(404, ""), reply(404, noFile), reply(304, ""), reply(200, "{}"), reply(503, ""))) {
            proxy.set(fault);
            assertFails(ErrorCode.CATALOG_FAILED, () -> remote.load(orders, null));
        }
    }

    @Test
    void waitsForABusyCatalogButNotForEver() {
        Remote remote = open("max-attempts", "3");
        remote.tables(space);
        proxy.set(times(2, CatalogProxy.busy(429, 0)));
        remote.commit(orders, List.of(), set("k", "v"), FILES);
        proxy.set(times(1, CatalogProxy.busy(503, 0)));
        assertThat(remote.tables(space)).hasSize(1);

        proxy.takeCalls();
        proxy.set(CatalogProxy.busy(429, 0));
        assertFails(ErrorCode.CATALOG_FAILED, () -> remote.commit(orders, List.of(), set("k", "w"), FILES));
        assertThat(proxy.takeCalls()).hasSize(3);
        proxy.set(CatalogProxy.busy(429, 86_400));
        assertFails(ErrorCode.CATALOG_FAILED, () -> remote.tables(space));
        assertThat(proxy.takeCalls()).hasSize(1);

        // A proxy of its own, since the request that was given up may arrive after this test has ended.
        try (CatalogProxy silent = new CatalogProxy(server.uri());
                Remote hasty =
                        Remote.open(server.settingsWith("uri", silent.uri(), "timeout", "100ms"), "the test catalog")) {
            silent.set(CatalogProxy.delay(Duration.ofHours(1)));
            assertThat(assertFails(ErrorCode.CATALOG_FAILED, () -> hasty.tables(space)))
                    .hasMessageContaining("through the test catalog");
        }
    }

    @Test
    void aReplyThatStallsAfterItsHeadersTimesOut() throws IOException {
        try (ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Remote remote = Remote.open(
                        server.settingsWith("uri", "http://127.0.0.1:" + listener.getLocalPort(), "timeout", "500ms"),
                        "it")) {
            new Thread(new FutureTask<>(() -> {
                        try (Socket client = listener.accept()) {
                            client.getInputStream().read();
                            client.getOutputStream()
                                    .write("HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{".getBytes(UTF_8));
                            return client.getInputStream().readAllBytes();
                        }
                    }))
                    .start();
            assertFails(ErrorCode.CATALOG_FAILED, () -> remote.tables(space));
        }
    }

    @Test
    void aWriteThatMayHaveLandedIsUnknownAndNotRepeated() throws IOException {
        Remote remote = open();
        remote.tables(space);
        for (Fault fault :
                List.of(CatalogProxy.LOSE_REPLY, reply(500, ""), reply(504, ""), reply(200, "{\"metadata\":{}}"))) {
            proxy.set(fault);
            proxy.takeCalls();
            assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> remote.commit(orders, List.of(), set("k", "v"), FILES));
            assertThat(proxy.takeCalls()).hasSize(1);
        }
        proxy.set(times(1, (call, upstream) -> {
            upstream.send(call);
            return new Answer(503, Map.of("retry-after", "0"), "");
        }));
        assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> remote.drop(orders, false, FILES));

        proxy.set(CatalogProxy.DOWN);
        assertFails(
                ErrorCode.CATALOG_FAILED,
                () -> open("max-attempts", "1").commit(orders, List.of(), set("k", "v"), FILES));
    }

    @Test
    void refusesWhatTheCatalogDoesNotOffer() {
        proxy.set(reply(200, "{\"endpoints\":[\"GET /v1/{prefix}/namespaces\"]}"));
        UpdateTableRequest commit = UpdateTableRequest.create(orders, List.of(), set("k", "v"));
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> open().commitAll(List.of(commit, commit), FILES));
        assertFails(ErrorCode.UNSUPPORTED_FEATURE, () -> open().register(orders, "/v1.metadata.json", FILES));
    }

    @Test
    void publishingSurvivesAFaultAtEachRequest() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        TableIdentifier name = TableIdentifier.of(space, "mirror");
        Publication.publish(open(), name, FILES, mirror.advance());
        for (Fault fault : List.of(CatalogProxy.LOSE_REPLY, CatalogProxy.DOWN, reply(403, ""))) {
            for (int at = 0; at < 8; at++) {
                Location file = mirror.advance();
                AtomicInteger left = new AtomicInteger(at);
                proxy.set(when(call -> left.getAndDecrement() == 0, fault));
                try {
                    Publication.publish(open("max-attempts", "1"), name, FILES, file);
                } catch (FirthException e) {
                    assertThat(server.backend().tableExists(name))
                            .as(e.getMessage())
                            .isTrue();
                    Publication.publish(open(), name, FILES, file);
                }
                assertThat(server.backend().loadTable(name).properties().get(MirrorKeys.DELTA_VERSION))
                        .isEqualTo("" + MetadataFolder.versionOf(file.name()));
            }
        }
        proxy.set(CatalogProxy.NONE);
        Publication.publish(open(), name, FILES, mirror.advance());
        assertThat(server.backend().listTables(space)).containsExactlyInAnyOrder(orders, name);
        assertThat(proxy.takeCalls()).noneMatch(call -> call.target().contains("purgeRequested=true"));
    }

    @Test
    void aTableThatTakesTheNameMeanwhileIsPutBack() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        TableIdentifier name = TableIdentifier.of(space, "mirror");
        Publication.publish(open(), name, FILES, mirror.advance());
        UUID theirs = server.backend().loadTable(orders).uuid();
        proxy.set(when(call -> call.target().endsWith("/rename"), times(1, (call, upstream) -> {
            server.backend().dropTable(name, false);
            server.backend().renameTable(orders, name);
            return upstream.send(call);
        })));

        assertFails(ErrorCode.ALREADY_EXISTS, () -> Publication.publish(open(), name, FILES, mirror.advance()));

        assertThat(server.backend().loadTable(name).uuid()).isEqualTo(theirs);
    }

    @Test
    void aPublisherThatWasOvertakenRepairsItsOverwrite(@TempDir Path folder) throws IOException {
        try (RestServer overwriting = new RestServer(folder, new LocalFiles(), true);
                CatalogProxy slow = new CatalogProxy(overwriting.uri());
                Remote first = Remote.open(overwriting.settingsWith("uri", slow.uri()), "it");
                Remote second = Remote.open(overwriting.settings(), "it")) {
            FakeMirror mirror = new FakeMirror(folder);
            Publication.publish(second, orders, FILES, mirror.advance());
            slow.set(when(Call::writes, times(1, (call, upstream) -> {
                Publication.publish(second, orders, FILES, mirror.advance());
                return upstream.send(call);
            })));

            Publication.publish(first, orders, FILES, mirror.advance());

            assertThat(overwriting.client().loadTable(orders).properties())
                    .containsEntry(MirrorKeys.DELTA_VERSION, "3");
            assertThat(slow.takeCalls())
                    .filteredOn(Call::writes)
                    .allMatch(call -> call.body().contains("\"overwrite\":true"));
        }
    }

    @Test
    void anEnginesOwnSnapshotsAreNotPublishedOver() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        TableIdentifier name = TableIdentifier.of(space, "mirror");
        Publication.publish(open(), name, FILES, mirror.advance());
        server.client().loadTable(name).newFastAppend().commit();

        assertThat(assertFails(
                        ErrorCode.ALREADY_EXISTS, () -> Publication.publish(open(), name, FILES, mirror.advance())))
                .hasMessageContaining("An engine has committed");
        assertThat(server.client().loadTable(name).currentSnapshot()).isNotNull();
    }

    @Test
    void racingPublishersEndAtTheNewestFile() {
        FakeMirror mirror = new FakeMirror(server.warehouse());
        TableIdentifier name = TableIdentifier.of(space, "mirror");
        Runnable publisher = () -> {
            Remote remote = open();
            for (int i = 0; i < 5; i++) {
                Publication.publish(remote, name, FILES, mirror.advance());
            }
        };
        CompletableFuture<Void> other = CompletableFuture.runAsync(publisher, task -> new Thread(task).start());
        publisher.run();
        other.join();
        assertThat(server.backend().loadTable(name).properties()).containsEntry(MirrorKeys.DELTA_VERSION, "10");
    }
}
