package dev.firth.links;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.firth.links.servers.CatalogServer;
import dev.firth.links.servers.RestServer;
import dev.firth.storage.ErrorCode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestRemoteTest extends RemoteContract {
    private static RestServer reference;

    @BeforeAll
    static void start(@TempDir Path folder) {
        reference = new RestServer(folder);
    }

    @AfterAll
    static void stop() throws IOException {
        reference.close();
    }

    @Override
    CatalogServer server() {
        return reference;
    }

    @Test
    void nestsAndKeepsOddNames() {
        Namespace child = Namespace.of(space.level(0), "a b+é");
        Namespace grandchild = Namespace.of(space.level(0), "a b+é", "x/y");
        remote.createNamespace(child, Map.of());
        remote.createNamespace(grandchild, Map.of());
        remote.create(grandchild, table("t?#& 1").build(), FILES);

        assertThat(remote.namespaces(space)).containsExactly(child);
        assertThat(remote.namespaces(child)).containsExactly(grandchild);
        TableIdentifier name = TableIdentifier.of(grandchild, "t?#& 1");
        assertThat(remote.tables(grandchild)).containsExactly(new Remote.Listed(name, null));
        assertThat(load(name)).isNotNull();
        assertFails(ErrorCode.QUERY_REFUSED, () -> remote.drop(TableIdentifier.of(space, ".."), false, FILES));
    }

    @Test
    void commitsToSeveralTablesOrToNone() {
        TableIdentifier lines = TableIdentifier.of(space, "lines");
        remote.create(space, table("orders").build(), FILES);
        remote.create(space, table("lines").build(), FILES);
        UpdateTableRequest first = UpdateTableRequest.create(orders, List.of(), set("k", "v"));
        List<UpdateRequirement> wrong = List.of(new UpdateRequirement.AssertCurrentSchemaID(7));

        assertThatThrownBy(() ->
                        remote.commitAll(List.of(first, UpdateTableRequest.create(lines, wrong, set("k", "v"))), FILES))
                .isInstanceOf(CommitFailedException.class);
        assertThat(load(orders).read(FILES).properties()).doesNotContainKey("k");
        remote.commitAll(List.of(first, UpdateTableRequest.create(lines, List.of(), set("k", "v"))), FILES);
        assertThat(server.client().loadTable(lines).properties()).containsEntry("k", "v");
    }
}
