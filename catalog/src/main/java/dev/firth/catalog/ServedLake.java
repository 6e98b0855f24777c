package dev.firth.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.bridge.Lake;
import dev.firth.catalog.access.Grants;
import dev.firth.catalog.status.Freshness;
import dev.firth.catalog.status.Health;
import dev.firth.catalog.status.Problem;
import dev.firth.catalog.status.TableLabel;
import dev.firth.catalog.status.TableStatus;
import dev.firth.catalog.store.Entries;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Names;
import dev.firth.catalog.store.Store;
import dev.firth.catalog.store.Trail;
import dev.firth.formats.Fingerprint;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** Gives each Delta table of a lake a name in a database, as tables come and go. */
final class ServedLake {
    /** The namespace of the tables that lie directly in the root. */
    static final String TOP = "default";

    private final Lake lake;
    private final Store store;
    private final Tree tree;
    private volatile Map<String, FirthException> problems = Map.of();
    private Map<String, Entry> byPath = Map.of();
    private long generation = -1;

    ServedLake(Lake lake, Store store, Tree tree) {
        this.lake = lake;
        this.store = store;
        this.tree = tree;
    }

    static Location mirrorOf(Lake lake, String path) {
        Location mirrors = lake.mirrors();
        return mirrors == null ? lake.table(path).resolve("_iceberg") : mirrors.resolve(path);
    }

    Lake lake() {
        return lake;
    }

    /**
     * Names the tables that are new, and forgets those that are gone. A folder that cannot be listed loses none.
     *
     * @param isHealthy tells the tables whose polls show that they are still there
     */
    synchronized void discover(Predicate<Entry> isHealthy) {
        try {
            Map<String, Entry> named = new HashMap<>(named());
            Lake.Contents contents = lake.search(path -> named.containsKey(path) && isHealthy.test(named.get(path)));
            Map<String, FirthException> found = new TreeMap<>(contents.unsearched());
            List<String> unnamed = new ArrayList<>(contents.tables());
            unnamed.removeIf(path -> isSettled(named.remove(path)));
            // It may have come back since the search.
            named.keySet().removeIf(path -> isBelow(path, found.keySet()) || lake.holds(segments(path)));
            if (!named.isEmpty() || !unnamed.isEmpty()) {
                found.putAll(store.write(entries -> update(entries, named.values(), unnamed)));
            }
            problems = found;
        } catch (FirthException e) {
            problems = Map.of("", e);
            throw e;
        }
    }

    /** Looks for one table that no search has met yet, and names it if it is there. */
    void lookFor(TableIdentifier name) {
        List<String> whole = new ArrayList<>(List.of(name.namespace().levels()));
        whole.add(name.name());
        for (List<String> candidate : List.of(List.of(name.name()), whole)) {
            String path = String.join("/", candidate);
            if (nameOf(path).equals(name) && lake.holds(candidate)) {
                store.write(entries -> update(entries, List.of(), List.of(path)));
                return;
            }
        }
    }

    /** The folders that could not be searched, and the tables that got no name. */
    List<TableStatus> problems() {
        List<TableStatus> statuses = new ArrayList<>();
        problems.forEach((path, problem) -> {
            String location = lake.table(path).toString();
            String id = UUID.nameUUIDFromBytes(location.getBytes(UTF_8)).toString();
            String name = path.isEmpty() ? location : path;
            TableLabel label = new TableLabel(
                    id,
                    Catalog.DATABASE,
                    List.of(),
                    name,
                    null,
                    TableLabel.Kind.FOLDER,
                    TableLabel.Upkeep.POLLED,
                    location,
                    TableLabel.orderOf(List.of(Catalog.DATABASE, name), id));
            statuses.add(
                    new TableStatus(label, Freshness.UNKNOWN.behind(null, Problem.of(problem)), Health.FAILING, null));
        });
        return statuses;
    }

    /** Where a table's grants wait while its folder is gone, as it is while a disk is not mounted. */
    private String keptGrants(String path) {
        return "lake " + Fingerprint.of(lake.table(path));
    }

    /** By their paths. */
    private Map<String, Entry> named() {
        long present = store.read(Entries::generation);
        if (present != generation) {
            byPath = store.read(entries -> entries.all(Entry.Kind.MIRROR)).stream()
                    .filter(this::owns)
                    .collect(Collectors.toMap(
                            entry -> entry.required(Definition.PATH), entry -> entry, (one, same) -> one));
            generation = present;
        }
        return byPath;
    }

    private boolean owns(Entry mirror) {
        return lake.root().toString().equals(mirror.optional(Definition.LAKE));
    }

    /** Whether it is there, and tells where this server keeps its mirror. */
    private boolean isSettled(@Nullable Entry mirror) {
        return mirror != null
                && Objects.equals(mirror.optional(Definition.MIRRORS), Objects.toString(lake.mirrors(), null));
    }

    private Map<String, String> body(String path) {
        Map<String, String> body = new TreeMap<>();
        body.put(Definition.LAKE, lake.root().toString());
        body.put(Definition.PATH, path);
        body.put(Definition.LOCATION, lake.table(path).toString());
        body.put(Definition.MIRROR, mirrorOf(lake, path).toString());
        body.compute(Definition.MIRRORS, (key, absent) -> Objects.toString(lake.mirrors(), null));
        return body;
    }

    /** Returns why each table that got no name did not. */
    private Map<String, FirthException> update(Entries entries, Collection<Entry> gone, List<String> arrived)
            throws SQLException {
        for (Entry entry : gone) {
            Grants.of(entries).move(entry.id(), keptGrants(entry.required(Definition.PATH)));
            entries.delete(entry);
        }
        Map<String, FirthException> refused = new TreeMap<>();
        for (String path : arrived) {
            TableIdentifier name = nameOf(path);
            Entry rival = tree.occupant(entries, name);
            try {
                if (rival == null) {
                    words(name).forEach(Names::valid);
                    tree.makeNamespace(entries, name.namespace());
                    Trail made = tree.addRelation(entries, name, Entry.Kind.MIRROR, body(path));
                    Grants.of(entries).move(keptGrants(path), made.last().id());
                } else if (!owns(rival) || !path.equals(rival.optional(Definition.PATH))) {
                    refused.put(path, CatalogErrors.nameTaken(name));
                } else if (!isSettled(rival)) {
                    entries.replace(rival.withBody(body(path)).with(Entry.CREATED, rival.optional(Entry.CREATED)));
                }
            } catch (FirthException e) {
                refused.put(path, e);
            }
        }
        return refused;
    }

    private TableIdentifier nameOf(String path) {
        List<String> names = path.isEmpty()
                ? List.of(lake.root().name().isEmpty() ? "lake" : lake.root().name())
                : segments(path);
        List<String> levels = names.size() == 1 ? List.of(TOP) : names.subList(0, names.size() - 1);
        return TableIdentifier.of(Namespace.of(levels.toArray(String[]::new)), names.get(names.size() - 1));
    }

    private static List<String> words(TableIdentifier name) {
        return Stream.concat(Stream.of(name.namespace().levels()), Stream.of(name.name()))
                .toList();
    }

    private static List<String> segments(String path) {
        return path.isEmpty() ? List.of() : List.of(path.split("/", -1));
    }

    private static boolean isBelow(String path, Set<String> folders) {
        return folders.stream().anyMatch(folder -> (path + "/").startsWith(folder + "/"));
    }
}
