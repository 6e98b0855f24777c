package dev.firth.catalog;

import dev.firth.catalog.store.Entry;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * An external volume, opened.
 *
 * @param files reaches nothing outside the root, and writes only if the volume allows it
 */
record Volume(String name, Location root, ObjectStore files) {
    static final String WRITABLE = "allow-writes";
    /** The keys of one storage location. */
    static final String NAME = "name";

    static final String PROVIDER = "provider";
    static final String ROOT = "root";

    private static final String LOCATION = "location.";

    /** A volume's storage locations, of which Firth uses the first. */
    static List<Map<String, String>> locations(Entry volume) {
        List<Map<String, String>> locations = new ArrayList<>();
        while (volume.optional(LOCATION + locations.size() + "." + NAME) != null) {
            locations.add(Entry.below(volume.body(), LOCATION + locations.size() + "."));
        }
        return locations;
    }

    static Entry withLocations(Entry volume, List<Map<String, String>> locations) {
        Map<String, String> body = new TreeMap<>(volume.body());
        body.keySet().removeIf(key -> key.startsWith(LOCATION));
        for (int i = 0; i < locations.size(); i++) {
            String prefix = LOCATION + i + ".";
            locations.get(i).forEach((key, value) -> body.put(prefix + key, value));
        }
        return volume.withBody(body);
    }

    static Location root(Entry volume) {
        return Location.parse(volume.required(LOCATION + "0." + ROOT));
    }

    /** A literal path below the root. Symbolic links are the business of {@link #files}. */
    Location resolve(String path) {
        if (Location.hasScheme(path) || path.startsWith("/") || !root.contains(path)) {
            throw new FirthException(
                    ErrorCode.OUTSIDE_ROOT,
                    "A path must lie below the root of the volume " + name,
                    "Give it from there, with no slash at its start and no .. that leads out");
        }
        files.requireReachable(root.resolve(path));
        return root.resolve(path);
    }
}
