package dev.firth.rows.text;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The keys that the rows of a JSON file have had so far. */
final class JsonColumns {
    private final List<String> names = new ArrayList<>();
    private final Map<String, Integer> positions = new HashMap<>();

    List<String> names() {
        return names;
    }

    int size() {
        return names.size();
    }

    /** -1 for a new key. */
    int position(String key) {
        return positions.getOrDefault(key, -1);
    }

    int add(String key) {
        positions.put(key, names.size());
        names.add(key);
        return names.size() - 1;
    }

    /** Forgets the keys that only a bad row had. */
    void truncate(int size) {
        while (names.size() > size) {
            positions.remove(names.remove(names.size() - 1));
        }
    }
}
