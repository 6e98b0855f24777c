package dev.firth.catalog;

import dev.firth.bridge.Lake;
import dev.firth.storage.Location;
import java.util.Map;

/** What the entry of a lake's table holds. */
final class MirrorEntries {
    private static final String LAKE = "lake";
    private static final String PATH = "path";

    private MirrorEntries() {}

    static Map<String, String> body(Lake lake, String path) {
        return Map.of(LAKE, lake.root().toString(), PATH, path);
    }

    static String lake(Entry mirror) {
        return mirror.required(LAKE);
    }

    static String path(Entry mirror) {
        return mirror.required(PATH);
    }

    static Location table(Entry mirror) {
        return Location.parse(lake(mirror)).resolve(path(mirror));
    }
}
