package dev.firth.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.links.servers.CatalogProxy;
import dev.firth.links.servers.GlueServer;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.Secret;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.junit.jupiter.api.Test;

class GlueRemoteTest extends MetastoreContract {
    @Override
    GlueServer server() throws IOException {
        return GlueServer.shared();
    }

    @Override
    void addTable(String name, Map<String, String> parameters, String location, Map<String, String> serde)
            throws IOException {
        server().addTable(TableIdentifier.of(space, name), parameters, location, serde);
    }

    private static Predicate<CatalogProxy.Call> calling(String operation) {
        return call -> ("AWSGlue." + operation).equals(call.headers().get("x-amz-target"));
    }

    private Remote through(CatalogProxy proxy, String... more) {
        Map<String, Secret> settings = server.settingsWith(more);
        settings.put("endpoint", new Secret(proxy.uri()));
        return Remote.open(settings, "the test catalog");
    }

    @Test
    void listingsSurviveThrottlingAndRefuseOddPages() throws IOException {
        remote.create(space, table("orders").build(), FILES);
        try (CatalogProxy proxy = new CatalogProxy(server().endpoint());
                Remote glue = through(proxy)) {
            proxy.set(CatalogProxy.times(2, CatalogProxy.reply(400, "{\"__type\":\"ThrottlingException\"}")));
            assertThat(glue.tables(space)).hasSize(1);
            assertThat(proxy.takeCalls()).hasSize(3);
            glue.load(orders, null);
            assertThat(proxy.takeCalls()).hasSize(1);

            for (String odd : List.of("{}", "{\"TableList\":[],\"NextToken\":\"again\"}")) {
                proxy.set(CatalogProxy.reply(200, odd));
                assertFails(ErrorCode.CATALOG_FAILED, () -> glue.tables(space));
                assertFails(ErrorCode.CATALOG_FAILED, () -> glue.load(orders, null));
            }
            proxy.set(CatalogProxy.reply(404, "<html>"));
            assertFails(ErrorCode.CATALOG_FAILED, () -> glue.load(orders, null));
            proxy.set(CatalogProxy.reply(
                    400, "{\"__type\":\"AccessDeniedException\",\"message\":\"no " + GlueServer.SECRET_KEY + "\"}"));
            assertThat(assertFails(ErrorCode.ACCESS_DENIED, () -> glue.tables(space)))
                    .hasMessageNotContaining(GlueServer.SECRET_KEY);
        }
    }

    @Test
    void aWriteWithALostReplyIsConfirmedOrUnknown() throws IOException {
        remote.create(space, table("orders").build(), FILES);
        try (CatalogProxy proxy = new CatalogProxy(server().endpoint());
                Remote glue = through(proxy)) {
            proxy.set(CatalogProxy.when(calling("UpdateTable"), CatalogProxy.LOSE_REPLY));
            assertThat(glue.commit(orders, List.of(), set("k", "1"), FILES).metadataFileLocation())
                    .isEqualTo(load(orders).metadataLocation());
            assertThat(proxy.takeCalls()).filteredOn(calling("UpdateTable")).hasSize(1);

            proxy.set(CatalogProxy.when(calling("UpdateTable"), CatalogProxy.reply(500, "{}")));
            assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> glue.commit(orders, List.of(), set("k", "2"), FILES));
            proxy.set(CatalogProxy.when(
                    calling("UpdateTable"),
                    CatalogProxy.reply(400, "{\"__type\":\"ConcurrentModificationException\"}")));
            assertThatThrownBy(() -> glue.commit(orders, List.of(), set("k", "3"), FILES))
                    .isInstanceOf(CommitFailedException.class);
            assertThat(proxy.takeCalls())
                    .filteredOn(calling("UpdateTable"))
                    .allMatch(call -> call.body().contains("\"VersionId\""));

            TableIdentifier sales = TableIdentifier.of(space, "sales");
            proxy.set(CatalogProxy.when(calling("DeleteTable"), CatalogProxy.LOSE_REPLY));
            assertFails(ErrorCode.PUBLISH_UNKNOWN, () -> glue.rename(orders, sales));
            assertThat(load(sales).read(FILES).properties()).containsEntry("k", "1");
        }
    }

    @Test
    void signsWithAnAssumedRole() throws IOException {
        try (CatalogProxy proxy = new CatalogProxy(server().endpoint());
                Remote glue =
                        through(proxy, "role-arn", "arn:aws:iam::123456789012:role/lake", "external-id", "outer")) {
            assertThat(proxy.takeCalls()).isEmpty();
            assertThat(glue.namespaces(Namespace.empty())).contains(space);
            List<CatalogProxy.Call> calls = proxy.takeCalls();
            assertThat(calls.get(0).body()).contains("Action=AssumeRole", "ExternalId=outer");
            assertThat(calls.get(1).headers()).containsKey("x-amz-security-token");
            assertThat(calls.get(1).headers().get("authorization")).doesNotContain(GlueServer.ACCESS_KEY);
        }
    }
}
