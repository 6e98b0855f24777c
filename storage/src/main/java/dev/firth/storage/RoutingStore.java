package dev.firth.storage;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Hands each call to the store of its location. A bucket's client, and its SDK, are loaded on first use. */
final class RoutingStore implements ObjectStore {
    private final ObjectStore local = new LocalStore();
    private final Map<Location, ObjectStore> remote = new ConcurrentHashMap<>();
    private final Settings settings;

    RoutingStore(Settings settings) {
        this.settings = settings;
    }

    @Override
    public @Nullable ObjectInfo stat(Location location) {
        return storeOf(location).stat(location);
    }

    @Override
    public InputStream open(Location location, long offset, long length) {
        return storeOf(location).open(location, offset, length);
    }

    @Override
    public byte[] read(Location location, long offset, long length) {
        return storeOf(location).read(location, offset, length);
    }

    @Override
    public int read(Location location, long offset, byte[] into, int at, int length) {
        return storeOf(location).read(location, offset, into, at, length);
    }

    @Override
    public List<ObjectInfo> listTree(Location folder) {
        return storeOf(folder).listTree(folder);
    }

    @Override
    public List<ObjectInfo> list(Location folder, String startAfter) {
        return storeOf(folder).list(folder, startAfter);
    }

    @Override
    public List<String> listFolders(Location folder) {
        return storeOf(folder).listFolders(folder);
    }

    @Override
    public void put(Location location, byte[] content) {
        storeOf(location).put(location, content);
    }

    @Override
    public void upload(Location location, Path content) {
        storeOf(location).upload(location, content);
    }

    @Override
    public PutOutcome putIfAbsent(Location location, byte[] content) {
        return storeOf(location).putIfAbsent(location, content);
    }

    @Override
    public void delete(Location location) {
        storeOf(location).delete(location);
    }

    @Override
    public void close() {
        for (ObjectStore store : remote.values()) {
            store.close();
        }
        remote.clear();
    }

    private ObjectStore storeOf(Location location) {
        if (location.isLocal()) {
            return local;
        }
        return remote.computeIfAbsent(new Location(location.scheme(), location.authority(), ""), this::connect);
    }

    private ObjectStore connect(Location root) {
        BucketSettings chosen = settings.forBucket(root);
        try {
            Bucket bucket = switch (root.scheme()) {
                case S3 -> S3Clients.connect(chosen);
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
