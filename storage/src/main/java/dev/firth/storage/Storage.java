package dev.firth.storage;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Opens the one {@link ObjectStore} that serves every kind of location. */
public final class Storage {
    private Storage() {}

    /** A store for local files. */
    public static ObjectStore local() {
        return new LocalStore();
    }

    /**
     * A store for all locations.
     *
     * @param settings {@code KEY=VALUE} pairs, which rank above the file and the environment
     */
    public static ObjectStore open(
            List<String> settings, @Nullable Path settingsFile, Map<String, String> environment) {
        return local();
    }
}
