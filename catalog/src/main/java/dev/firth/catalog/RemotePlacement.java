package dev.firth.catalog;

import dev.firth.catalog.store.Store;
import dev.firth.formats.Fingerprint;
import dev.firth.storage.Location;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.MetadataUpdate;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.requests.CreateTableRequest;

/**
 * As {@link Placement}, in a linked database. There the other catalog chooses a table's folder, and only an administrator
 * may choose another.
 */
record RemotePlacement(Store store, Tree tree) {
    /** Glue and Hive are given a folder in the volume, since Firth writes their metadata and reaches nothing else. */
    CreateTableRequest place(Link link, TableIdentifier name, CreateTableRequest request) {
        if (request.location() != null) {
            tree.principal().requireAdministrator("choose the location of a table");
        }
        requireOwnProperties(request.properties());
        Volume volume = link.volume();
        return request.location() == null && volume != null && IntegrationRules.isMetastore(link.integration())
                ? at(Placement.newFolder(volume.root(), tree.database(), name), request)
                : request;
    }

    /** Notes the folder that the other catalog gave a staged table, which its commit then has to name. */
    void staged(TableIdentifier name, String location) {
        if (!tree.principal().administrator()) {
            store.write(entries -> entries.states().put(stagedKey(name, location), Map.of()));
        }
    }

    void created(Database.Change change) {
        store.write(entries -> entries.states().remove(stagedKey(change.table(), locationIn(change))));
    }

    void requireAllowed(Database.Change change) {
        for (MetadataUpdate update : change.updates()) {
            if (update instanceof MetadataUpdate.SetProperties set && !(change.creates() && isStagedAsIs(change))) {
                requireOwnProperties(set.updated());
            } else if (update instanceof MetadataUpdate.SetProperties set) {
                requireInside(set.updated(), locationIn(change));
            } else if (update instanceof MetadataUpdate.SetLocation && !(change.creates() && isStagedAsIs(change))) {
                tree.principal().requireAdministrator("choose the location of a table");
            }
        }
    }

    /** Whether its one location is that which the other catalog gave this principal. */
    private boolean isStagedAsIs(Database.Change change) {
        String key = stagedKey(change.table(), locationIn(change));
        return store.read(entries -> entries.states().has(key));
    }

    private void requireOwnProperties(Map<String, String> properties) {
        Placement.requireNoMirror(properties);
        if (TableFolders.PATH_PROPERTIES.stream().anyMatch(properties::containsKey)) {
            tree.principal().requireAdministrator("choose where a table's files go");
        }
    }

    /** The other catalog may have put such properties into what it staged. */
    private void requireInside(Map<String, String> properties, String location) {
        Map<String, String> outside = new HashMap<>(properties);
        TableFolders.PATH_PROPERTIES.forEach(key -> outside.computeIfPresent(
                key, (same, path) -> Location.parse(path).isWithin(Location.parse(location)) ? null : path));
        requireOwnProperties(outside);
    }

    private String stagedKey(TableIdentifier name, String location) {
        return "staged "
                + Fingerprint.of(List.of(tree.principal().id(), tree.database().id(), name, location));
    }

    /** Empty unless it sets exactly one. */
    private static String locationIn(Database.Change change) {
        List<String> locations = change.updates().stream()
                .filter(MetadataUpdate.SetLocation.class::isInstance)
                .map(update -> ((MetadataUpdate.SetLocation) update).location())
                .distinct()
                .toList();
        return locations.size() == 1 ? locations.get(0) : "";
    }

    private static CreateTableRequest at(Location location, CreateTableRequest request) {
        CreateTableRequest.Builder placed = CreateTableRequest.builder()
                .withName(request.name())
                .withLocation(location.toString())
                .withSchema(request.schema())
                .withPartitionSpec(request.spec())
                .withWriteOrder(request.writeOrder())
                .setProperties(request.properties());
        return (request.stageCreate() ? placed.stageCreate() : placed).build();
    }
}
