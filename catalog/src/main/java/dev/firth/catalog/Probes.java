package dev.firth.catalog;

import dev.firth.bridge.Inspection;
import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.runner.Check;
import dev.firth.catalog.sql.Command;
import dev.firth.catalog.sql.Statement;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Trail;
import dev.firth.links.Remote;
import dev.firth.rows.Connection;
import dev.firth.rows.Connections;
import dev.firth.rows.jdbc.Databases;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.jspecify.annotations.Nullable;

/** Tries definitions against what they name, with clients of its own. It stores nothing. */
record Probes(Catalog catalog, Resolver names) {
    private static final String CONNECT = "connect";
    private static final String TABLE = "table";

    List<Check> draft(Statement.Create create) {
        Statement.Target target = create.target();
        return guarded(() -> {
            Entry blank = Entry.create(
                    Entry.ROOT,
                    Entry.Kind.of(target.type()),
                    Names.valid(target.last().stored()),
                    Map.of());
            Entry entry = catalog.store()
                    .read(entries -> Rules.of(catalog, names, target.type()).create(entries, blank, create.options()));
            return withName(target, stored(entry));
        });
    }

    /** {@code schema} is the deepest of its own that exists. {@code integration} is null where the options name one. */
    List<Check> table(Statement.Create create, Trail schema, @Nullable Entry integration) {
        Statement.Target target = create.target();
        return guarded(() -> {
            TableLinking.requireUnlinked(schema.database(), target);
            Entry table = new TableSources(catalog, names)
                    .draft(schema, target.last().stored(), create.options(), null, integration);
            return withName(target, stored(table));
        });
    }

    List<Check> stored(Entry entry) {
        return guarded(() -> switch (entry.kind()) {
            case VOLUME -> volume(entry);
            case INTEGRATION -> List.of(integration(entry));
            case CONNECTION -> List.of(connection(entry));
            case DATABASE -> database(entry);
            case MIRROR, LINK -> followed(catalog.store().read(entries -> Definition.read(entries, entry)));
            default -> List.of(Check.skipped(TABLE, "A native table has no source to try"));
        });
    }

    /** Lists, writes, reads and deletes, in that order. */
    List<Check> volume(Entry entry) {
        try (Volumes volumes = new Volumes(catalog.origins().own(), catalog.vault())) {
            Volume volume = volumes.open(entry);
            ObjectStore files = volume.files();
            boolean writable = entry.is(Volume.WRITABLE);
            Check list = list("list", files, volume.root(), !writable);
            Location probe = volume.root().resolve("_firth-probe-" + UUID.randomUUID());
            Check write = list.status() == Check.Status.PASSED && writable
                    ? Check.of("write", "Wrote a file of one byte", () -> files.put(probe, new byte[1]))
                    : Check.skipped("write", writable ? "The root cannot be listed" : "The volume allows no writes");
            if (write.status() != Check.Status.PASSED) {
                String reason = "No file was written";
                return List.of(list, write, Check.skipped("read", reason), Check.skipped("delete", reason));
            }
            return List.of(
                    list,
                    write,
                    Check.of("read", "Read it back", () -> files.read(probe)),
                    Check.of("delete", "Deleted it", () -> files.delete(probe)));
        }
    }

    private Check integration(Entry entry) {
        if (!IntegrationRules.isRemote(entry)) {
            return Check.skipped(CONNECT, "An integration with files alone connects to nothing");
        } else if (!entry.is(Definition.ENABLED)) {
            return Check.failed(CONNECT, CatalogErrors.disabled(entry));
        }
        return remote(entry, Remotes.origin(entry));
    }

    private Check connection(Entry entry) {
        Connection connection = new ConnectionRules(catalog.vault()).open(entry);
        if (ConnectionRules.isCatalog(connection.type())) {
            return remote(entry, "the connection " + entry.name());
        } else if (!connection.type().equals("storage")) {
            return Check.of(CONNECT, "Signed in, and the database answered", () -> Databases.ping(connection));
        }
        try (ObjectStore files = Connections.openStore(connection)) {
            return list(CONNECT, files, Connections.resolve(connection, ""), true);
        }
    }

    private Check remote(Entry entry, String origin) {
        return Check.of(CONNECT, "Signed in, and listed the namespaces", () -> {
            Map<String, Secret> settings =
                    StoredSettings.reveal(entry.body(), catalog.vault(), "T" + origin.substring(1));
            try (Remote remote = Remote.open(settings, origin)) {
                remote.namespaces(Namespace.empty());
            }
        });
    }

    /** Of the catalog that it is linked to and of its volume, as far as the caller may use those. */
    private List<Check> database(Entry database) {
        List<Check> checks = new ArrayList<>();
        for (String key : List.of(LinkRules.CATALOG, Entry.VOLUME)) {
            Entry used = catalog.store().find(entries -> {
                Entry entry = entries.withId(database.optional(key));
                return entry != null && names.sees(entries, entry) ? entry : null;
            });
            if (used != null) {
                checks.addAll(stored(used));
            } else if (database.optional(key) != null) {
                checks.add(new Check(
                        key.equals(Entry.VOLUME) ? "list" : CONNECT,
                        Check.Status.WARNING,
                        "Not tried, for want of USAGE on what the database uses",
                        "Ask an administrator"));
            }
        }
        return checks.isEmpty() ? List.of(Check.skipped(CONNECT, "The database names no catalog or volume")) : checks;
    }

    private List<Check> followed(Definition definition) {
        Entry table = definition.table();
        if (!definition.isEnabled()) {
            throw CatalogErrors.disabled(Objects.requireNonNull(definition.integration()));
        }
        Inspection found;
        try {
            found = catalog.followers().draft(definition).origin().inspect();
            if (found == null
                    && catalog.origins().link(definition).remote().client().load(Definition.remoteName(table), null)
                            == null) {
                throw RemoteOrigin.gone(table);
            }
        } catch (FirthException e) {
            return List.of(Check.failed(TABLE, SyncSettings.forStatements(e)));
        }
        if (found == null) {
            return List.of(Check.passed(TABLE, "The other catalog has the table"));
        }
        List<Check> checks = new ArrayList<>(List.of(Check.passed(
                TABLE,
                "Found a table in the format " + found.format() + " at version " + found.version() + ", with "
                        + found.columns().size() + " columns")));
        if (table.kind() == Entry.Kind.MIRROR) {
            found.blockers()
                    .forEach(blocker -> checks.add(Check.failed(
                            "mirror",
                            SyncSettings.forStatements(
                                    new FirthException(blocker.code(), blocker.message(), blocker.hint())))));
            if (found.blockers().isEmpty()) {
                checks.add(Check.passed("mirror", "Nothing in the table would stop a refresh"));
            }
        }
        found.warnings()
                .forEach(text ->
                        checks.add(new Check("readers", Check.Status.WARNING, SyncSettings.forStatements(text), null)));
        return checks;
    }

    private List<Check> withName(Statement.Target target, List<Check> checks) {
        if (catalog.store().find(entries -> names.find(entries, target)) == null) {
            return checks;
        }
        FirthException taken = SqlErrors.exists(target);
        List<Check> all = new ArrayList<>(checks);
        all.add(new Check("name", Check.Status.WARNING, taken.getMessage(), taken.hint()));
        return all;
    }

    /** A local store lists a missing folder as an empty one. */
    private static Check list(String name, ObjectStore files, Location root, boolean mustExist) {
        return Check.of(name, "Listed " + root, () -> {
            if (mustExist && root.isLocal() && !Files.isDirectory(root.toPath())) {
                throw new FirthException(ErrorCode.INVALID_LOCATION, root + " is no folder", "Check the path");
            }
            files.listFolders(root);
        });
    }

    /** A definition that is refused before anything is tried fails as a check. */
    private static List<Check> guarded(Supplier<List<Check>> checks) {
        try {
            return checks.get();
        } catch (RuntimeException e) {
            FirthException refusal = SqlErrors.of(e, Command.NOWHERE);
            if (refusal.code() == ErrorCode.INTERNAL) {
                throw e;
            }
            return List.of(Check.failed("definition", refusal));
        }
    }
}
