package dev.firth.server;

import dev.firth.catalog.Database;
import java.util.Map;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTRequest;
import org.jspecify.annotations.Nullable;

/** A call of the REST protocol, with the names in its path by their placeholders. */
record Target(Call call, Database database, Map<String, String> names) {
    static Namespace namespaceOf(@Nullable String joined) {
        return joined == null || joined.isEmpty() ? Namespace.empty() : Namespace.of(joined.split("\u001F", -1));
    }

    Namespace namespace() {
        return namespaceOf(names.get("{namespace}"));
    }

    TableIdentifier relation() {
        return TableIdentifier.of(namespace(), names.getOrDefault("{table}", names.get("{view}")));
    }

    <T extends RESTRequest> T read(Class<T> type) {
        return Wire.read(call, type);
    }
}
