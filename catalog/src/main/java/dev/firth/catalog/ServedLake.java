package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.storage.FirthException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/** Gives each Delta table of a lake a name in a database, as tables come and go, and keeps their mirrors fresh. */
final class ServedLake {
    /** The namespace of the tables that lie directly in the root. */
    private static final String TOP = "default";

    private final Lake lake;
    private final SyncOptions options;
    private final Store store;
    private final Tree tree;
    private final Poller poller;
    private final Map<String, ServedMirror> mirrors = new ConcurrentHashMap<>();
    private volatile Map<String, FirthException> problems = Map.of();

    ServedLake(Lake lake, SyncOptions options, Store store, Tree tree, Poller poller) {
        this.lake = lake;
        this.options = options;
        this.store = store;
        this.tree = tree;
        this.poller = poller;
    }

    boolean owns(Entry mirror) {
        return MirrorEntries.lake(mirror).equals(lake.root().toString());
    }

    /** Names the tables that are new, and forgets those that are gone. A folder that cannot be listed loses none. */
    synchronized void discover() {
        try {
            Lake.Contents contents = lake.search();
            Map<String, FirthException> found = new TreeMap<>(contents.unsearched());
            Map<String, Entry> named = new HashMap<>();
            store.read(entries -> entries.all(Entry.Kind.MIRROR)).stream()
                    .filter(this::owns)
                    .forEach(entry -> named.put(MirrorEntries.path(entry), entry));
            List<String> unnamed = new ArrayList<>(contents.tables());
            unnamed.removeIf(path -> named.remove(path) != null);
            // Another server may have named a table that came after the search.
            named.keySet().removeIf(path -> isBelow(path, found.keySet()) || lake.holds(segments(path)));
            if (!named.isEmpty() || !unnamed.isEmpty()) {
                found.putAll(store.write(entries -> update(entries, named.values(), unnamed)));
            }
            Set<String> present = new HashSet<>(contents.tables());
            mirrors.keySet()
                    .removeIf(path -> !present.contains(path)
                            && !isBelow(path, contents.unsearched().keySet()));
            contents.tables().stream().filter(path -> !found.containsKey(path)).forEach(this::mirror);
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

    ServedMirror mirror(String path) {
        boolean[] made = {false};
        ServedMirror mirror = mirrors.computeIfAbsent(path, absent -> {
            made[0] = true;
            return new ServedMirror(lake, path, words(nameOf(path)), options);
        });
        if (made[0]) {
            poller.repeat(mirror::refresh, () -> mirror.equals(mirrors.get(path)));
        }
        return mirror;
    }

    List<RefreshStatus> statuses() {
        List<RefreshStatus> statuses = new ArrayList<>();
        problems.forEach((path, problem) ->
                statuses.add(new RefreshStatus(List.of(), lake.table(path), null, null, null, problem, 1, List.of())));
        new TreeMap<>(mirrors).values().forEach(mirror -> statuses.add(mirror.status()));
        return statuses;
    }

    /** Returns why each table that got no name did not. */
    private Map<String, FirthException> update(Entries entries, Collection<Entry> gone, List<String> arrived)
            throws SQLException {
        for (Entry entry : gone) {
            entries.delete(entry);
        }
        Map<String, FirthException> refused = new TreeMap<>();
        for (String path : arrived) {
            TableIdentifier name = nameOf(path);
            Entry rival = tree.relation(entries, name);
            try {
                if (rival == null) {
                    words(name).forEach(Tree::valid);
                    tree.makeNamespace(entries, name.namespace());
                    tree.addRelation(entries, name, Entry.Kind.MIRROR, MirrorEntries.body(lake, path));
                } else if (!rival.body().equals(MirrorEntries.body(lake, path))) {
                    refused.put(path, CatalogErrors.nameTaken(name));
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
