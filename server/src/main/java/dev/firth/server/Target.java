package dev.firth.server;

import dev.firth.catalog.Database;
import dev.firth.server.http.Call;
import dev.firth.server.http.Refusal;
import java.util.Map;
import java.util.Objects;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.CreateViewRequest;
import org.apache.iceberg.rest.requests.RegisterTableRequest;
import org.apache.iceberg.rest.requests.RegisterViewRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** A call of the REST protocol, with the names in its path by their placeholders. */
record Target(Call call, Database database, Map<String, String> names) {
    static Namespace namespaceOf(@Nullable String joined) {
        return joined == null || joined.isEmpty() ? Namespace.empty() : Namespace.of(joined.split("\u001F", -1));
    }

    Namespace namespace() {
        return namespaceOf(names.get("namespace"));
    }

    TableIdentifier relation() {
        return TableIdentifier.of(namespace(), names.getOrDefault("table", names.get("view")));
    }

    <T extends RESTRequest> T read(Class<T> type) {
        T request = Wire.read(call, type);
        if (request instanceof CreateTableRequest create) {
            call.concerns(create.name());
            requireValues(create.properties());
        } else if (request instanceof CreateViewRequest create) {
            call.concerns(create.name());
            requireValues(create.properties());
            if (create.viewVersion().representations().isEmpty()) {
                throw Refusal.badRequest("Malformed request: the view has no representation");
            }
        } else if (request instanceof UpdateNamespacePropertiesRequest update) {
            requireValues(update.updates());
        } else if (request instanceof CreateNamespaceRequest create) {
            call.concerns(create.namespace());
            requireValues(create.properties());
        } else if (request instanceof RegisterTableRequest register) {
            call.concerns(register.name());
        } else if (request instanceof RegisterViewRequest register) {
            call.concerns(register.name());
        } else if (request instanceof RenameTableRequest rename) {
            call.concerns(rename.source() + " to " + rename.destination());
        } else if (request instanceof CommitTransactionRequest transaction) {
            call.concerns(transaction.tableChanges().stream()
                    .map(UpdateTableRequest::identifier)
                    .toList());
        }
        return request;
    }

    private static void requireValues(Map<String, String> properties) {
        if (properties.values().stream().anyMatch(Objects::isNull)) {
            throw Refusal.badRequest("Malformed request: a property is null");
        }
    }
}
