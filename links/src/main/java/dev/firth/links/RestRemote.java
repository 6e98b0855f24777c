package dev.firth.links;

import dev.firth.links.spi.LinkErrors;
import dev.firth.links.spi.RemoteSettings;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.UpdateRequirement;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NamespaceNotEmptyException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.ResourcePaths;
import org.apache.iceberg.rest.requests.CommitTransactionRequest;
import org.apache.iceberg.rest.requests.CreateNamespaceRequest;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.ImmutableRegisterTableRequest;
import org.apache.iceberg.rest.requests.RenameTableRequest;
import org.apache.iceberg.rest.requests.UpdateNamespacePropertiesRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.jspecify.annotations.Nullable;

/** A catalog that speaks Iceberg's REST protocol. */
final class RestRemote implements Remote {
    private static final String NO_TABLE = "the reply holds no table";

    private final RestSession session;
    private final RestListing listing;
    private final LinkErrors errors;
    private final boolean vended;
    private volatile boolean overwrites = true;

    RestRemote(RemoteSettings settings) {
        session = new RestSession(settings);
        listing = new RestListing(session, settings);
        errors = settings.errors();
        vended = settings.flag("vended-credentials", false);
    }

    @Override
    public List<Namespace> namespaces(Namespace parent) {
        return listing.namespaces(parent);
    }

    @Override
    public Map<String, String> properties(Namespace namespace) {
        String action = "read the namespace " + namespace;
        Map<?, ?> fields = session.require(
                        action, session.read(action, paths(namespace).namespace(namespace), Map.of(), Map.of()))
                .fields();
        if (!fields.containsKey("namespace")) {
            throw errors.failed(action, "the reply holds no namespace");
        }
        Map<String, String> properties = new TreeMap<>();
        if (fields.get("properties") instanceof Map<?, ?> sent) {
            sent.forEach((key, value) -> properties.put(key.toString(), value == null ? "" : value.toString()));
        }
        return properties;
    }

    @Override
    public List<Listed> tables(Namespace namespace) {
        return namespace.isEmpty()
                ? List.of()
                : listing.tables(namespace, paths(namespace).tables(namespace));
    }

    @Override
    public @Nullable RemoteTable load(TableIdentifier name, @Nullable String knownTag) {
        String action = "load the table " + name;
        Reply reply = session.read(
                action, path(name), Map.of(), knownTag == null ? Map.of() : Map.of("If-None-Match", knownTag));
        if (reply.status() == 304 && knownTag != null) {
            return new RemoteTable.Unchanged();
        } else if (RestSession.saysNoTable(reply)) {
            return null;
        }
        RemoteTable.Iceberg table = TableReply.parse(session.require(action, reply), vended);
        if (table == null || table.metadataLocation() == null) {
            throw errors.failed(action, NO_TABLE);
        }
        return table;
    }

    @Override
    public void createNamespace(Namespace namespace, Map<String, String> properties) {
        post(
                "create the namespace " + namespace,
                paths(namespace).namespaces(),
                CreateNamespaceRequest.builder()
                        .withNamespace(namespace)
                        .setProperties(new LinkedHashMap<>(properties))
                        .build());
    }

    @Override
    public void updateNamespace(Namespace namespace, Map<String, String> set, Set<String> remove) {
        post(
                "change the namespace " + namespace,
                paths(namespace).namespaceProperties(namespace),
                UpdateNamespacePropertiesRequest.builder()
                        .updateAll(new LinkedHashMap<>(set))
                        .removeAll(new LinkedHashSet<>(remove))
                        .build());
    }

    @Override
    public void dropNamespace(Namespace namespace) {
        String action = "drop the namespace " + namespace;
        Reply reply = session.delete(action, paths(namespace).namespace(namespace), Map.of());
        session.require(action, reply, said -> new NamespaceNotEmptyException("%s", said));
    }

    @Override
    public RemoteTable.Iceberg create(Namespace namespace, CreateTableRequest request, ObjectStore files) {
        String action = "create the table " + namespace + "." + request.name();
        return written(action, post(action, paths(namespace).tables(namespace), request));
    }

    @Override
    public TableMetadata commit(
            TableIdentifier name,
            List<UpdateRequirement> requirements,
            List<MetadataUpdate> updates,
            ObjectStore files) {
        String action = "commit to the table " + name;
        Reply reply = session.post(action, path(name), UpdateTableRequest.create(name, requirements, updates));
        RemoteTable.Iceberg table = written(action, session.require(action, reply, RestRemote::conflict));
        try {
            return table.read(files);
        } catch (FirthException e) {
            throw errors.unknown(action, e.getMessage());
        }
    }

    @Override
    public void commitAll(List<UpdateTableRequest> commits, ObjectStore files) {
        if (commits.size() < 2) {
            commits.forEach(one -> commit(one.identifier(), one.requirements(), one.updates(), files));
            return;
        }
        String action = "commit to " + commits.size() + " tables";
        RestSession.Layout layout = session.layout();
        if (layout.lacks(Endpoint.V1_COMMIT_TRANSACTION)) {
            throw errors.noTransactions();
        }
        Reply reply = session.post(action, layout.paths().commitTransaction(), new CommitTransactionRequest(commits));
        if (reply.status() == 404 && !RestSession.saysNoTable(reply)) {
            throw errors.noTransactions();
        }
        session.require(action, reply, RestRemote::conflict);
    }

    @Override
    public void rename(TableIdentifier from, TableIdentifier to) {
        String action = "rename the table " + from + " to " + to;
        requireEndpoint(action, Endpoint.V1_RENAME_TABLE);
        post(
                action,
                paths(to.namespace()).rename(),
                RenameTableRequest.builder()
                        .withSource(from)
                        .withDestination(to)
                        .build());
    }

    @Override
    public void register(TableIdentifier name, String metadataLocation, ObjectStore files) {
        String action = "register the table " + name;
        session.require(action, register(action, name, metadataLocation, false));
    }

    @Override
    public boolean repoint(TableIdentifier name, String from, String to, ObjectStore files) {
        if (!overwrites) {
            return false;
        }
        String action = "register the table " + name + " anew";
        Reply reply = register(action, name, to, true);
        // A catalog that does not know the flag finds the name taken, and one that does may reject it.
        if (Set.of(400, 406, 409, 501).contains(reply.status())
                && !reply.errorType().contains("CommitFailed")) {
            overwrites = reply.status() == 400;
            return false;
        }
        session.require(action, reply, RestRemote::conflict);
        return true;
    }

    @Override
    public void drop(TableIdentifier name, boolean purge, ObjectStore files) {
        String action = "drop the table " + name;
        if (purge && load(name, null) instanceof RemoteTable.Iceberg table) {
            errors.requireNoMirror(action + " with its files", table.read(files));
        }
        session.require(action, session.delete(action, path(name), Map.of("purgeRequested", String.valueOf(purge))));
    }

    @Override
    public void close() {
        session.close();
    }

    private Reply register(String action, TableIdentifier name, String location, boolean overwrite) {
        requireEndpoint(action, Endpoint.V1_REGISTER_TABLE);
        return session.post(
                action,
                paths(name.namespace()).register(name.namespace()),
                ImmutableRegisterTableRequest.builder()
                        .name(name.name())
                        .metadataLocation(location)
                        .overwrite(overwrite)
                        .build());
    }

    private void requireEndpoint(String action, Endpoint endpoint) {
        if (session.layout().lacks(endpoint)) {
            throw errors.unsupported(action, "the catalog does not offer " + endpoint, "Use a catalog that does");
        }
    }

    private Reply post(String action, String path, Object body) {
        return session.require(action, session.post(action, path, body));
    }

    private RemoteTable.Iceberg written(String action, Reply reply) {
        RemoteTable.Iceberg table = TableReply.parse(reply, vended);
        if (table == null) {
            throw errors.unknown(action, NO_TABLE);
        }
        return table;
    }

    private static RuntimeException conflict(String said) {
        return new CommitFailedException("%s", said);
    }

    private String path(TableIdentifier name) {
        return paths(name.namespace()).table(name);
    }

    /** Refuses a namespace whose path would be another's. */
    private ResourcePaths paths(Namespace namespace) {
        if (namespace.isEmpty()
                || Arrays.stream(namespace.levels()).anyMatch(level -> level.isEmpty() || level.indexOf(0x1F) >= 0)) {
            throw errors.refused("name the namespace '" + namespace + "'", "a level is empty or holds a separator");
        }
        return session.layout().paths();
    }
}
