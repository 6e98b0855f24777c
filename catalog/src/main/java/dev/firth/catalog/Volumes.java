package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Entry;
import dev.firth.query.Name;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import dev.firth.storage.Secret;
import dev.firth.storage.Storage;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** Opens volumes, and keeps each one's clients for as long as its settings and secrets stay the same. */
final class Volumes implements AutoCloseable {
    private final ObjectStore own;
    private final Vault vault;
    private final Map<String, Opened> opened = new ConcurrentHashMap<>();

    private record Opened(String digest, ObjectStore files) {}

    /** A volume that names neither credentials nor an endpoint borrows those of {@code own}. */
    Volumes(ObjectStore own, Vault vault) {
        this.own = own;
        this.vault = vault;
    }

    /** It follows references anew, so that a key which was rotated is found. It makes no request. */
    Volume open(Entry volume) {
        Map<String, String> location = Volume.locations(volume).get(0);
        Location root = Volume.root(volume);
        String name = Name.of(volume.name()).toString();
        Map<String, Secret> settings = StoredSettings.reveal(location, vault, "The volume " + name);
        String digest = StoredSettings.digest(root, settings);
        // The store that is replaced may still be in use, and holds nothing that must be closed.
        ObjectStore files = opened.compute(
                        volume.id(),
                        (id, old) -> old != null && old.digest.equals(digest)
                                ? old
                                : new Opened(digest, connect(root, settings, name)))
                .files;
        return new Volume(name, root, volume.is(Volume.WRITABLE) ? files : new ReadOnlyStore(files, name));
    }

    /** Refuses a storage location's settings as opening it would, unless it has references, which may be a server's. */
    void check(Map<String, String> location, String name) {
        if (!StoredSettings.hasReferences(location)) {
            Location root = Location.parse(Objects.requireNonNull(location.get(Volume.ROOT)));
            connect(root, StoredSettings.reveal(location, vault, "The volume " + name), name)
                    .close();
        }
    }

    @Override
    public void close() {
        opened.values().forEach(volume -> volume.files.close());
    }

    private ObjectStore connect(Location root, Map<String, Secret> settings, String name) {
        boolean borrows =
                settings.keySet().stream().allMatch(key -> key.matches("io\\..*|s3\\.(role-arn|external-id|region)"));
        return borrows
                ? Storage.borrow(own, root, settings, "the volume " + name)
                : Storage.openRoot(root, settings, "the volume " + name, vault.environment());
    }
}
