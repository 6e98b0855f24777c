package dev.firth.catalog.runner;

import dev.firth.bridge.Mirror;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.CatalogNames;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.formats.Json;
import dev.firth.formats.JsonFields;
import dev.firth.query.child.ForwardedStore;
import dev.firth.query.child.Link;
import dev.firth.query.child.Message;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.address.TableNames;
import dev.firth.rows.address.Tables;
import dev.firth.rows.sink.Sink;
import dev.firth.rows.sink.WriteOptions;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The child's half of {@link Access}: tables, connections, secrets and files, each asked of the parent. */
final class Borrowed implements TableNames {
    private final Link parent;
    private final Order order;
    private final ObjectStore files;
    private final Map<String, Long> roots = new ConcurrentHashMap<>();

    Borrowed(Link parent, Order order) {
        this.parent = parent;
        this.order = order;
        ObjectStore local = Storage.local();
        ObjectStore server = new ForwardedStore(parent, Access.SERVER_FILES);
        Location state = Location.of(stateFile());
        files = Storage.choosing(
                location -> (location.isLocal() && order.administrator()) || location.equals(state) ? local : server);
    }

    /** Where an incremental mapping's state lies during its run. */
    Path stateFile() {
        return parent.folder().resolve("state");
    }

    RunOptions options() {
        return Definitions.options(order.task(), files, this, order.administrator())
                .connections(this::connection)
                .openingWith(this::root)
                .secrets(this::secret)
                .refreshing(table -> Mirror.of(table.store(), table.location()).sync(SyncOptions.defaults()));
    }

    @Override
    public String resolve(String address, Tables tables) {
        if (!CatalogNames.mayBeName(address)) {
            return address;
        }
        Message table = parent.ask(Message.Kind.TABLE, Json.object("address", address));
        return tables.bind(Message.location(table.list("metadata")), new ForwardedStore(parent, table.number("store")));
    }

    @Override
    public @Nullable Sink sink(String address, WriteOptions options) {
        return CatalogNames.mayBeName(address)
                ? ForwardedPointer.sink(parent, address, options.format()).open(options)
                : null;
    }

    private @Nullable Connection connection(String name) {
        Message answer = parent.ask(Message.Kind.CONNECTION, Json.object("name", name));
        if (answer.fields().isEmpty()) {
            return null;
        } else if (answer.fields().get("store") instanceof Long handle) {
            roots.put(answer.text("name"), handle);
        }
        Map<String, Secret> settings = new TreeMap<>();
        new JsonFields(answer.fields())
                .textsByName("settings")
                .forEach((key, value) -> settings.put(key, new Secret(value)));
        return new Connection(answer.text("name"), answer.text("type"), settings);
    }

    private ObjectStore root(Connection connection) {
        Long handle = roots.get(connection.name());
        return handle == null ? Connections.openStore(connection) : new ForwardedStore(parent, handle);
    }

    private @Nullable Secret secret(String name) {
        return parent.ask(Message.Kind.SECRET, Json.object("name", name))
                                .fields()
                                .get("secret")
                        instanceof String text
                ? new Secret(text)
                : null;
    }
}
