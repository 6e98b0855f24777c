package dev.firth.catalog;

import dev.firth.catalog.access.StoredSettings;
import dev.firth.catalog.access.Vault;
import dev.firth.catalog.store.Entry;
import dev.firth.links.Remote;
import dev.firth.query.Name;
import dev.firth.storage.Secret;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Opens the clients of other catalogs, and keeps each for as long as its settings and secrets stay the same. */
final class Remotes implements AutoCloseable {
    private final Vault vault;
    private final Map<String, Opened> opened = new ConcurrentHashMap<>();
    private final Queue<Remote> replaced = new ConcurrentLinkedQueue<>();

    private record Opened(String digest, RemoteCatalog catalog) {}

    Remotes(Vault vault) {
        this.vault = vault;
    }

    static String origin(Entry integration) {
        return "the integration " + Name.of(integration.name());
    }

    /** It makes no request. */
    RemoteCatalog open(Entry integration) {
        if (!integration.is(Definition.ENABLED)) {
            throw CatalogErrors.disabled(integration);
        }
        String origin = origin(integration);
        Map<String, Secret> settings = StoredSettings.reveal(integration.body(), vault, "T" + origin.substring(1));
        String digest = StoredSettings.digest(origin, settings);
        return opened.compute(integration.id(), (id, old) -> {
                    if (old != null && old.digest.equals(digest)) {
                        return old;
                    }
                    Opened fresh = new Opened(digest, new RemoteCatalog(Remote.open(settings, origin)));
                    if (old != null) {
                        // A call may still be running on it.
                        replaced.add(old.catalog.client());
                    }
                    return fresh;
                })
                .catalog;
    }

    @Override
    public void close() {
        replaced.forEach(Remote::close);
        opened.values().forEach(remote -> remote.catalog.client().close());
    }
}
