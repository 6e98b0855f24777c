package dev.firth.catalog.runner;

import dev.firth.catalog.Catalog;
import dev.firth.catalog.CatalogNames;
import dev.firth.catalog.CatalogSink;
import dev.firth.catalog.access.Principal;
import dev.firth.copy.pipeline.RunOptions;
import dev.firth.copy.pipeline.Secrets;
import dev.firth.formats.Json;
import dev.firth.query.child.Child;
import dev.firth.query.child.Message;
import dev.firth.query.child.StoreCalls;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** All that one run can reach: what its owner may. It answers the child's questions, on any thread. */
final class Access implements AutoCloseable {
    /** The handle of the server's own storage, which only an administrator's run has. */
    static final long SERVER_FILES = 0;

    private final Catalog catalog;
    private final Runner.Settings settings;
    private final Principal owner;
    private final CatalogNames names;
    private final AtomicLong handles = new AtomicLong(SERVER_FILES);
    private final Map<Long, Offer> stores = new ConcurrentHashMap<>();
    private final Map<Long, LentSink> sinks = new ConcurrentHashMap<>();
    private final Map<String, Long> roots = new ConcurrentHashMap<>();

    /** What a child may do with a store. One that is lent may also show its signature, for a warehouse to use. */
    private enum Use {
        READ,
        WRITE,
        LENT
    }

    private record Offer(ObjectStore store, Use use) {}

    Access(Catalog catalog, Runner.Settings settings, Principal owner) {
        this.catalog = catalog;
        this.settings = settings;
        this.owner = owner;
        this.names = new CatalogNames(catalog, owner, Runner.SOURCE);
        if (owner.administrator()) {
            stores.put(SERVER_FILES, new Offer(settings.files(), Use.LENT));
        }
    }

    /** For a check in this process. */
    RunOptions options(Task task) {
        return Definitions.options(task, settings.files(), names, owner.administrator())
                .connections(this::connection)
                .secrets(this::secret);
    }

    Message answer(Message question, Child child) {
        return switch (question.kind()) {
            case STORE -> store(question, child);
            case TABLE -> table(question);
            case DESTINATION -> destination(question);
            case CONNECTION -> connection(question);
            case SECRET -> {
                Secret secret = secret(question.text("name"));
                yield question.reply(Json.object("secret", secret == null ? null : secret.reveal()));
            }
            case LOAD, STAGE, COMMIT, CATCH_UP ->
                Objects.requireNonNull(sinks.get(question.number("sink"))).answer(question);
            default -> throw new IllegalStateException("A child sent " + question.kind());
        };
    }

    @Override
    public void close() {
        roots.values()
                .forEach(root -> Objects.requireNonNull(stores.get(root)).store.close());
    }

    /** The home's connections have no grants, so they are the administrators' alone. */
    private @Nullable Connection connection(String name) {
        Connection stored = names.connectionType(name) == null ? null : catalog.connection(name);
        return owner.administrator()
                ? Connections.load(settings.home().resolve(Connections.FILE), settings.environment())
                        .beside(name, stored)
                : stored;
    }

    private @Nullable Secret secret(String name) {
        return owner.administrator()
                ? Secrets.of(settings.home().resolve(Secrets.FILE), settings.environment())
                        .apply(name)
                : null;
    }

    private Message store(Message question, Child child) {
        Offer offer = stores.get(question.number("store"));
        if (offer == null) {
            throw Definitions.noPaths();
        }
        return switch (offer.use) {
            case READ -> StoreCalls.read(question, offer.store);
            case WRITE -> StoreCalls.write(question, offer.store, child);
            case LENT -> StoreCalls.lend(question, offer.store, child);
        };
    }

    private Message table(Message question) {
        CatalogNames.Found table = names.findConfined(question.text("address"));
        if (table == null) {
            throw noTable(question.text("address"));
        }
        return question.reply(
                Json.object("metadata", Message.of(table.metadata()), "store", offer(table.files(), Use.READ)));
    }

    private Message destination(Message question) {
        CatalogSink sink = names.findSink(
                question.text("address"), (String) question.fields().get("format"));
        if (sink == null) {
            throw noTable(question.text("address"));
        }
        long handle = handles.incrementAndGet();
        sinks.put(handle, new LentSink(sink, files -> offer(files, Use.WRITE)));
        Location tree = sink.tree();
        return question.reply(Json.object(
                "sink", handle, "name", sink.pointer().name(), "tree", tree == null ? null : Message.of(tree)));
    }

    /** A bucket's keys stay here, where an identity from the environment works too. */
    private Message connection(Message question) {
        Connection connection = connection(question.text("name"));
        if (connection == null) {
            return question.reply(Map.of());
        }
        Map<String, String> shown = new TreeMap<>();
        Long root = null;
        if (connection.type().equals("storage")
                && !Connections.resolve(connection, "").isLocal()) {
            shown.put("root", connection.required("root"));
            root = roots.computeIfAbsent(connection.name(), name -> offer(Connections.openStore(connection), Use.LENT));
        } else {
            connection.settings().forEach((key, value) -> shown.put(key, value.reveal()));
        }
        return question.reply(
                Json.object("name", connection.name(), "type", connection.type(), "settings", shown, "store", root));
    }

    private long offer(ObjectStore store, Use use) {
        long handle = handles.incrementAndGet();
        stores.put(handle, new Offer(store, use));
        return handle;
    }

    private static FirthException noTable(String address) {
        return new FirthException(
                ErrorCode.NO_SUCH_OBJECT,
                "Table " + address + " does not exist or is not granted",
                "Check the name, and the grants of the job's owner");
    }
}
