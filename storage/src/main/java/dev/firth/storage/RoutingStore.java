package dev.firth.storage;

import java.time.Clock;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Hands each call to the store of its location. A bucket's client, and its SDK, are loaded on first use. */
final class RoutingStore extends DispatchingStore {
    private final ObjectStore local = new LocalStore();
    private final Map<Location, ObjectStore> remote = new ConcurrentHashMap<>();
    private final Settings settings;

    RoutingStore(Settings settings) {
        this.settings = settings;
    }

    Settings settings() {
        return settings;
    }

    /** Connects to nothing. */
    @Override
    public void requireReachable(Location location) {}

    @Override
    public void close() {
        for (ObjectStore store : remote.values()) {
            store.close();
        }
        remote.clear();
    }

    @Override
    public ObjectStore storeOf(Location location) {
        if (location.isLocal()) {
            return local;
        }
        return remote.computeIfAbsent(new Location(location.scheme(), location.authority(), ""), this::connect);
    }

    private ObjectStore connect(Location root) {
        BucketSettings chosen = settings.forBucket(root);
        try {
            Bucket bucket = switch (root.scheme()) {
                case S3 -> S3Clients.connect(chosen, Clock.systemUTC());
                case GCS -> GcsClients.connect(chosen);
                case AZURE -> AzureClients.connect(chosen);
                case FILE -> throw new IllegalArgumentException(root + " is local");
            };
            return new RemoteStore(bucket, chosen);
        } catch (FirthException e) {
            throw e;
        } catch (RuntimeException e) {
            throw Fault.of(Fault.Kind.REJECTED, e).explain("connect to", root, chosen);
        }
    }
}
