package dev.firth.storage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens the one {@link ObjectStore} that serves every kind of location. */
public final class Storage {
    private Storage() {}

    /** A store for local files. */
    public static ObjectStore local() {
        return new LocalStore();
    }

    /**
     * A store for all locations. The settings and the file are checked here. A bucket's client is made, and the
     * environment is read for it, when the bucket is first used.
     *
     * @param settings {@code KEY=VALUE} pairs, which rank above the environment and the file, but for a bucket's own
     *     section
     * @throws FirthException {@code USAGE} or {@code INVALID_CREDENTIALS}
     */
    public static ObjectStore open(
            List<String> settings, @Nullable Path settingsFile, Map<String, String> environment) {
        return new RoutingStore(Settings.parse(settings, settingsFile, environment));
    }

    /**
     * A store confined to a root, with these settings and no others. The environment serves only an identity that the
     * settings declare.
     *
     * @param origin where the settings are from, to complete "in ..." in a message
     * @throws FirthException {@code USAGE} or {@code INVALID_CREDENTIALS}
     */
    public static ObjectStore openRoot(
            Location root, Map<String, Secret> settings, String origin, Map<String, String> environment) {
        return confine(new RoutingStore(Settings.forRoot(root, settings, origin, environment)), root);
    }

    /**
     * As {@link #openRoot}, for settings that name neither credentials nor an endpoint: those of {@code base} for the
     * root's bucket are used beneath them. Closing it leaves {@code base} open.
     *
     * @param base from {@link #open} or {@link #local}
     * @throws FirthException {@code USAGE} or {@code INVALID_CREDENTIALS}
     */
    public static ObjectStore borrow(ObjectStore base, Location root, Map<String, Secret> settings, String origin) {
        if (settings.isEmpty() && !root.isLocal() && !(base instanceof LocalStore)) {
            // Shares the base's clients and leases. A mount is never closed.
            return confine(mount(Map.of(root, base)), root);
        }
        Settings lent = base instanceof RoutingStore open ? open.settings() : Settings.parse(List.of(), null, Map.of());
        return confine(new RoutingStore(lent.beneath(root, settings, origin)), root);
    }

    /**
     * A store that hands each call to the mount whose root holds the location, the innermost of several, and refuses
     * any other location with {@code OUTSIDE_ROOT}. Closing it leaves the mounts open. Leases are asked of the mounts.
     */
    public static ObjectStore mount(Map<Location, ObjectStore> mounts) {
        return new MountedStore(mounts);
    }

    /** A store that reads as the given one does and drops every write, so that a dry run takes the path of a real one. */
    public static ObjectStore dryRun(ObjectStore store) {
        return new DryRunStore(store);
    }

    /** A store that answers every call with this failure. */
    public static ObjectStore refusing(FirthException failure) {
        return choosing(location -> {
            throw failure;
        });
    }

    /** A store that hands each call to the one that is chosen for its location. Closing it leaves those open. */
    public static ObjectStore choosing(Function<Location, ObjectStore> choice) {
        return new DispatchingStore() {
            @Override
            public ObjectStore storeOf(Location location) {
                return choice.apply(location);
            }
        };
    }

    /**
     * A store through which nothing outside the root is read, listed or written. Any call that would, and any listing
     * that meets a symbolic link to the outside, fails with {@code OUTSIDE_ROOT} whether or not the place exists. Local
     * paths are judged by where their links lead at the time of each call. Closing it closes the given store.
     *
     * @param annexes other folders that count as part of the root
     */
    public static ObjectStore confine(ObjectStore store, Location root, Location... annexes) {
        return new ConfinedStore(store, new Boundary(root, annexes));
    }
}
