package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.bridge.SyncOptions;
import dev.firth.catalog.store.Entry;
import dev.firth.catalog.store.Store;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Storage;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens the origin that a definition describes. */
record Origins(Store store, ObjectStore own, Volumes volumes, Remotes remotes, MetadataCache cache) {
    Publications publications() {
        return new Publications(store, remotes);
    }

    /** Of a native table in this volume, or in none. */
    ObjectStore files(@Nullable Entry volume) {
        return volume == null ? own : volumes.open(volume).files();
    }

    Link link(Definition definition) {
        Entry integration = Objects.requireNonNull(definition.integration());
        Entry volume = definition.volume();
        return new Link(integration, remotes.open(integration), volume == null ? null : volumes.open(volume), cache);
    }

    /** Of a table that a statement made, or of a lake's table as its entry tells. */
    Origin open(Definition definition) {
        Entry table = definition.table();
        if (definition.lake() != null) {
            Lake lake = Lake.at(own, Location.parse(table.required(Definition.LAKE)));
            String mirrors = table.optional(Definition.MIRRORS);
            return open(definition, mirrors == null ? lake : lake.to(Location.parse(mirrors)), SyncOptions.defaults());
        }
        if (definition.isRemote() && table.kind() == Entry.Kind.LINK) {
            return new RemoteOrigin(link(definition), table, store);
        }
        Volume volume = volumes.open(Objects.requireNonNull(definition.volume()));
        if (table.kind() == Entry.Kind.LINK) {
            return new FilesOrigin(volume.files(), table, cache);
        }
        Location mirror = Location.parse(table.required(Definition.MIRROR));
        ObjectStore files = volume.files();
        if (!table.required(Entry.VOLUME).equals(table.optional(Entry.METADATA_VOLUME))) {
            Entry other = definition.metadataVolume();
            Map<Location, ObjectStore> mounts = new HashMap<>();
            // A log may spell its own folder either way.
            mounts.put(volume.root().real(), files);
            mounts.put(volume.root(), files);
            mounts.put(
                    mirror,
                    Storage.confine(other == null ? own : volumes.open(other).files(), mirror));
            files = Storage.mount(mounts);
        }
        Origin origin = new DeltaOrigin(files, definition, mirror, SyncSettings.of(table), cache);
        // A linked database's discovery watches the name.
        return definition.isRemote() && !table.is(Definition.IS_DISCOVERED)
                ? new RemoteDeltaOrigin(link(definition), table, origin)
                : origin;
    }

    Origin open(Definition definition, Lake lake, SyncOptions options) {
        Location mirror = ServedLake.mirrorOf(lake, definition.table().required(Definition.PATH));
        return new DeltaOrigin(lake.store(), definition, mirror, options, cache);
    }
}
