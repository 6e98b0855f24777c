package dev.firth.catalog;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.firth.formats.Fingerprint;
import dev.firth.formats.iceberg.TableRoot;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.util.List;
import org.apache.iceberg.catalog.TableIdentifier;
import org.jspecify.annotations.Nullable;

/** One database, which is one {@code warehouse} to an Iceberg client. Safe for many threads. */
public final class Database {
    private static final long CACHED_BYTES = 64L << 20;

    private final Publisher publisher;
    private final Tree tree;
    private final List<ServedLake> lakes;
    private final Namespaces namespaces;
    private final Relations relations;
    private final Commits commits;
    private final Cache<String, byte[]> metadata = Caffeine.newBuilder()
            .maximumWeight(CACHED_BYTES)
            .weigher((String version, byte[] json) -> json.length)
            .executor(Runnable::run)
            .build();

    Database(Publisher publisher, Tree tree, Location warehouse, List<ServedLake> lakes) {
        this.publisher = publisher;
        this.tree = tree;
        this.lakes = lakes;
        this.namespaces = new Namespaces(publisher.store(), tree);
        this.relations = new Relations(publisher, tree, warehouse, mirror -> lakeOf(mirror) != null);
        this.commits = new Commits(publisher, tree);
    }

    public String name() {
        return tree.database().name();
    }

    public Namespaces namespaces() {
        return namespaces;
    }

    public Relations relations() {
        return relations;
    }

    public Commits commits() {
        return commits;
    }

    /** Also of a table that has only just arrived in a lake. */
    public boolean hasTable(TableIdentifier name) {
        return table(name) != null;
    }

    /** A mirror is brought up to date first, so it holds every Delta commit made before the call. */
    public LoadedTable load(TableIdentifier name) {
        Entry entry = table(name);
        if (entry == null) {
            throw CatalogErrors.missing(Entry.Kind.TABLE, name);
        } else if (entry.kind() == Entry.Kind.TABLE) {
            String location = Pointer.metadataOf(entry);
            ObjectInfo file = publisher.files().stat(Location.parse(location));
            if (file == null) {
                throw CatalogErrors.noMetadata(location);
            }
            return loaded(location, file, publisher.files());
        }
        ServedLake lake = lakeOf(entry);
        if (lake == null) {
            throw new FirthException(
                    ErrorCode.INVALID_LOCATION,
                    name + " is a table of the lake " + MirrorEntries.lake(entry) + ", which this server was not given",
                    "Start the server with that --lake, or drop the table, which only unlinks it");
        }
        ServedMirror mirror = lake.mirror(MirrorEntries.path(entry));
        ObjectInfo file = mirror.refresh();
        return loaded(file.location().toString(), file, mirror.store());
    }

    /** The file's size and time count too, since a mirror that is deleted and made again has the same names. */
    private LoadedTable loaded(String location, ObjectInfo file, ObjectStore files) {
        String version = Fingerprint.of(file);
        return new LoadedTable(
                location, version, () -> metadata.get(version, absent -> TableRoot.json(files.read(file.location()))));
    }

    private @Nullable Entry table(TableIdentifier name) {
        Entry entry = tree.relation(publisher.store(), name);
        if (entry == null && !lakes.isEmpty()) {
            lakes.forEach(lake -> lake.lookFor(name));
            entry = tree.relation(publisher.store(), name);
        }
        return entry == null || entry.kind() == Entry.Kind.VIEW ? null : entry;
    }

    private @Nullable ServedLake lakeOf(Entry mirror) {
        return lakes.stream().filter(lake -> lake.owns(mirror)).findFirst().orElse(null);
    }
}
