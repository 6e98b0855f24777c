package dev.firth.catalog;

import java.util.List;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.CreateTableRequest;

/** Who decides what a database holds: the store, or another catalog. Each call checks the principal's grants. */
interface Authority {
    SupportsNamespaces namespaces();

    /** Looks for a table that has no entry yet, and names it if it is there. False if there is nowhere to look. */
    boolean lookFor(TableIdentifier name);

    Database.Made create(Namespace namespace, CreateTableRequest request);

    List<TableMetadata> commit(List<Database.Change> changes);

    /** False if there is no such table. */
    boolean drop(TableIdentifier name, boolean purge);

    void rename(TableIdentifier from, TableIdentifier to);

    void register(TableIdentifier name, String metadata, boolean overwrite);
}
