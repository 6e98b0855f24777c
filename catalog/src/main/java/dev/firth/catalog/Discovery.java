package dev.firth.catalog;

import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Trail;
import dev.firth.links.Remote;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Threads;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;

/**
 * One pass over another catalog, after which a linked database has its names. Nothing is removed for being absent from a
 * listing: the catalog has to say, of each table and namespace, that it does not exist.
 */
final class Discovery {
    private static final int CALLS_AT_ONCE = 32;
    private static final int MOST_NAMESPACES = 100_000;

    private final LinkedCatalog linked;
    private final LinkedNames names;
    private final LinkStatus status;
    private final ExecutorService threads =
            Executors.newFixedThreadPool(CALLS_AT_ONCE, Threads.daemons("firth-discovery"));

    private final Set<Namespace> schemas = ConcurrentHashMap.newKeySet();
    private final Map<TableIdentifier, Remote.Listed> listed = new ConcurrentHashMap<>();
    private final Map<TableIdentifier, Sighting.Before> known = new HashMap<>();
    private final List<Trail> knownSchemas = new ArrayList<>();

    private Discovery(LinkedCatalog linked, LinkStatus status) {
        this.linked = linked;
        this.names = linked.names();
        this.status = status;
    }

    /** Returns the entries whose tables are new or have changed. A failure of the whole is recorded, and thrown. */
    static List<Entry> run(Catalog catalog, Entry database) {
        LinkStatus status = new LinkStatus(catalog.store(), database);
        Discovery discovery = null;
        try {
            discovery = new Discovery(LinkedCatalog.open(catalog, database), status);
            List<Entry> changed = discovery.run();
            status.save(null);
            return changed;
        } catch (RuntimeException e) {
            FirthException failure = FirthException.of(e);
            if (failure.code() != ErrorCode.PUBLISH_CONTENDED) {
                status.save(failure);
            }
            throw failure;
        } finally {
            if (discovery != null) {
                discovery.threads.shutdownNow();
            }
        }
    }

    /** Removes what the database's lists no longer let it show. That needs no word from the catalog. */
    static void prune(Entries entries, Entry database) throws SQLException {
        LinkedNames names = new LinkedNames(database);
        for (Trail trail : entries.below(Trail.of(database))) {
            boolean isSchema = trail.last().kind().isContainer();
            Namespace remote = names.remote((isSchema ? trail : trail.parent()).namespace());
            if (isSchema ? !names.hasSchema(remote) : !names.shows(remote)) {
                entries.delete(trail.last());
            }
        }
    }

    private List<Entry> run() {
        // Before the listing, so that what is made through Firth meanwhile is not taken for gone.
        linked.store().read(this::recall);
        List<Namespace> level = linked.client().namespaces(Namespace.empty());
        linked.link().remote().answered();
        for (int seen = level.size(); !level.isEmpty(); seen += level.size()) {
            if (seen > MOST_NAMESPACES) {
                throw new FirthException(
                        ErrorCode.LIMIT_EXCEEDED,
                        "The catalog has more than " + MOST_NAMESPACES + " namespaces",
                        "Narrow the link with ALLOWED_NAMESPACES");
            }
            level = each(level, this::list).stream().flatMap(List::stream).toList();
        }
        reportCaseCollisions();
        Set<TableIdentifier> all = new HashSet<>(listed.keySet());
        all.addAll(known.keySet());
        Set<String> folded = listed.keySet().stream().map(Discovery::folded).collect(Collectors.toSet());
        List<Sighting> sightings = each(all, name -> sight(name, folded));
        // What an outage kept from being read says nothing of the tables.
        FirthException outage = linked.link().remote().isDown()
                ? sightings.stream()
                        .map(Sighting::failure)
                        .filter(Objects::nonNull)
                        .filter(RemoteCatalog::isOutage)
                        .findAny()
                        .orElse(null)
                : null;
        Adoption adoption = new Adoption(linked);
        Set<Namespace> present = knownSchemas.stream()
                .map(trail -> names.remote(trail.namespace()))
                .collect(Collectors.toSet());
        if (!present.containsAll(schemas)) {
            adoption.write(entries -> addSchemas(entries, present));
        }
        // A table that seems gone may be one that was renamed, and then could not be read.
        boolean unsure = outage != null;
        List<Entry> changed = adoption.apply(sightings.stream()
                .filter(sighting -> !unsure || (sighting.failure() == null && !sighting.isGone()))
                .toList());
        if (outage != null) {
            throw outage;
        }
        removeSchemas(adoption);
        return changed;
    }

    private boolean recall(Entries entries) throws SQLException {
        Map<String, Map<String, String>> states = new HashMap<>();
        for (Trail trail : entries.below(Trail.of(linked.database()))) {
            Entry entry = trail.last();
            if (entry.kind().isContainer()) {
                knownSchemas.add(trail);
                states.putAll(entries.states().in(entry.id()));
            } else {
                known.put(
                        Definition.remoteName(entry),
                        new Sighting.Before(entry, states.getOrDefault(entry.id(), Map.of())));
            }
        }
        return true;
    }

    /** Notes a namespace and its tables, and returns the namespaces in it. */
    private List<Namespace> list(Namespace namespace) {
        try {
            if (names.hasSchema(namespace)) {
                names.local(namespace);
                schemas.add(namespace);
            }
            if (names.shows(namespace)) {
                linked.client().tables(namespace).forEach(this::note);
            }
            return names.leadsOn(namespace) ? linked.client().namespaces(namespace) : List.of();
        } catch (NoSuchNamespaceException justDropped) {
            schemas.remove(namespace);
        } catch (FirthException e) {
            status.failed("NAMESPACE", namespace, e);
        }
        return List.of();
    }

    private void note(Remote.Listed table) {
        try {
            names.local(table.name());
            listed.put(table.name(), table);
        } catch (FirthException e) {
            status.failed("TABLE", table.name(), e);
        }
    }

    private Sighting sight(TableIdentifier name, Set<String> folded) {
        Sighting.Before before = known.getOrDefault(name, new Sighting.Before(null, Map.of()));
        Remote.Listed table = listed.get(name);
        // A catalog that ignores case would go on answering to a spelling that it does not list.
        return table == null && folded.contains(folded(name)) && isAlias(name, before)
                ? Sighting.gone(name, before)
                : Sighting.of(linked, name, before, table == null ? null : table.table());
    }

    private boolean isAlias(TableIdentifier name, Sighting.Before before) {
        return known.entrySet().stream()
                .anyMatch(other -> listed.containsKey(other.getKey())
                        && folded(other.getKey()).equals(folded(name))
                        && Objects.equals(other.getValue().identity(), before.identity()));
    }

    /** Both are served, each under its exact name. */
    private void reportCaseCollisions() {
        if (!names.ignoresCase()) {
            return;
        }
        Map<String, Collection<?>> domains = Map.of("NAMESPACE", schemas, "TABLE", listed.keySet());
        domains.forEach((domain, all) -> {
            Map<Object, List<Object>> alike = new HashMap<>();
            all.forEach(name -> alike.computeIfAbsent(siblingKey(name), absent -> new ArrayList<>())
                    .add(name));
            alike.values().stream()
                    .filter(group -> group.size() > 1)
                    .flatMap(List::stream)
                    .forEach(name -> status.failed(
                            domain,
                            name,
                            new FirthException(
                                    ErrorCode.ALREADY_EXISTS,
                                    "The name " + name + " collides with another that differs only in letter case",
                                    "Statements must quote it")));
        });
    }

    private boolean addSchemas(Entries entries, Set<Namespace> present) throws SQLException {
        for (Namespace namespace : schemas) {
            if (!present.contains(namespace)) {
                linked.tree().makeNamespace(entries, names.local(namespace));
            }
        }
        return true;
    }

    private void removeSchemas(Adoption adoption) {
        List<Trail> unlisted = new ArrayList<>(knownSchemas);
        unlisted.removeIf(trail -> schemas.contains(names.remote(trail.namespace())));
        List<Boolean> gone = each(unlisted, trail -> isGone(names.remote(trail.namespace())));
        if (gone.contains(true)) {
            adoption.write(entries -> {
                // The deepest first.
                for (int i = unlisted.size() - 1; i >= 0; i--) {
                    if (gone.get(i)
                            && entries.children(unlisted.get(i).last().id()).isEmpty()) {
                        entries.delete(unlisted.get(i).last());
                    }
                }
                return true;
            });
        }
    }

    private boolean isGone(Namespace namespace) {
        try {
            linked.client().properties(namespace);
        } catch (NoSuchNamespaceException e) {
            return true;
        } catch (FirthException e) {
            status.failed("NAMESPACE", namespace, e);
        }
        return false;
    }

    private <T, R> List<R> each(Collection<T> items, Function<T, R> work) {
        List<CompletableFuture<R>> results = items.stream()
                .map(item -> CompletableFuture.supplyAsync(() -> work.apply(item), threads))
                .toList();
        return results.stream().map(CompletableFuture::join).toList();
    }

    /** The same for names in one parent that differ only in case. */
    private static Object siblingKey(Object name) {
        List<String> levels = new ArrayList<>(
                List.of((name instanceof TableIdentifier table ? table.namespace() : (Namespace) name).levels()));
        String last = name instanceof TableIdentifier table ? table.name() : levels.remove(levels.size() - 1);
        return List.of(levels, last.toLowerCase(Locale.ROOT));
    }

    private static String folded(TableIdentifier name) {
        return name.toString().toLowerCase(Locale.ROOT);
    }
}
