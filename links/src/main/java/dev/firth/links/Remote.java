package dev.firth.links;

import dev.firth.links.spi.Metastore;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/**
 * Another catalog, safe for use by many threads.
 *
 * <p>Conflicts and things that are missing or exist already are Iceberg's {@code CommitFailedException}, {@code
 * NoSuchTableException}, {@code NoSuchNamespaceException}, {@code AlreadyExistsException} and {@code
 * NamespaceNotEmptyException}. Any other failure is a {@link FirthException}: {@code CATALOG_FAILED} for a catalog that
 * is down, slow, busy or talks nonsense, {@code ACCESS_DENIED}, {@code QUERY_REFUSED} or {@code UNSUPPORTED_FEATURE}.
 * After all of these a write has not happened. After {@code PUBLISH_UNKNOWN} it may have.
 *
 * <p>Glue and Hive hold only a pointer, so their metadata files are read and written through the {@code files} of each
 * call. A REST catalog does that itself, and ignores the argument.
 */
public interface Remote extends AutoCloseable {
    /**
     * Refuses what {@link #open} would refuse, and loads nothing.
     *
     * @param settings {@code type} and the keys that docs/publish.md lists
     * @param origin what the settings belong to, for messages, such as "the connection glue"
     * @throws FirthException {@code INVALID_CONNECTION}
     */
    static void check(Map<String, Secret> settings, String origin) {
        RemoteSettings.parse(settings, origin);
    }

    /** Makes no request. The arguments are those of {@link #check}. */
    static Remote open(Map<String, Secret> settings, String origin) {
        RemoteSettings parsed = RemoteSettings.parse(settings, origin);
        return switch (parsed.type()) {
            case REST -> new RestRemote(parsed);
            case GLUE ->
                new MetastoreRemote(
                        Bundle.create(Metastore.class, "aws", "GlueStore", parsed.errors(), parsed), parsed);
            case HIVE ->
                new MetastoreRemote(
                        Bundle.create(Metastore.class, "hive", "HiveStore", parsed.errors(), parsed), parsed);
        };
    }

    /** All namespaces directly in a parent, each once and by its full name. The empty namespace is the top. */
    List<Namespace> namespaces(Namespace parent);

    Map<String, String> properties(Namespace namespace);

    /** All Iceberg and Delta tables directly in a namespace, each once. */
    List<Listed> tables(Namespace namespace);

    /**
     * Loads a table in one request.
     *
     * @param knownTag that of an earlier answer, to get {@code Unchanged} if it still holds. Such an answer vends no
     *     credentials, so pass null to renew them
     * @return null only if the catalog says that it has no such table, or has one of another format
     */
    @Nullable
    RemoteTable load(TableIdentifier name, @Nullable String knownTag);

    void createNamespace(Namespace namespace, Map<String, String> properties);

    void updateNamespace(Namespace namespace, Map<String, String> set, Set<String> remove);

    /** Drops an empty namespace. */
    void dropNamespace(Namespace namespace);

    /** Creates a table, or stages one for a commit that asserts its creation. The answer always has metadata. */
    RemoteTable.Iceberg create(Namespace namespace, CreateTableRequest request, ObjectStore files);

    /** Returns the new metadata, which knows its file's location. */
    TableMetadata commit(
            TableIdentifier name,
            List<UpdateRequirement> requirements,
            List<MetadataUpdate> updates,
            ObjectStore files);

    /** Commits to several tables or to none. {@code UNSUPPORTED_FEATURE} where the catalog cannot. */
    void commitAll(List<UpdateTableRequest> commits, ObjectStore files);

    void rename(TableIdentifier from, TableIdentifier to);

    /** Gives a metadata file a name that is free. It writes no file. */
    void register(TableIdentifier name, String metadataLocation, ObjectStore files);

    /**
     * Points a name at another metadata file, and writes none.
     *
     * @param from where the name points now. Glue and Hive fail with {@code CommitFailedException} if it does not;
     *     REST has no such condition
     * @return false, with nothing changed, if the catalog cannot do this
     */
    boolean repoint(TableIdentifier name, String from, String to, ObjectStore files);

    /** Drops a table. Its files are deleted only with {@code purge}, which a published mirror refuses as {@code READ_ONLY}. */
    void drop(TableIdentifier name, boolean purge, ObjectStore files);

    @Override
    void close();

    /** A table of a listing, with what {@link #load} would give where the listing tells it. */
    record Listed(TableIdentifier name, @Nullable RemoteTable table) {}
}
