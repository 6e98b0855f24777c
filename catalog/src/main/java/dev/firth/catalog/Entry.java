package dev.firth.catalog;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;

/**
 * One named thing in the store.
 *
 * @param id stays the same through renames, and is never given twice
 * @param revision grows with each change, for a compare-and-set
 * @param body what its kind needs, as text by key
 */
record Entry(String id, String parent, Kind kind, String name, long revision, Map<String, String> body) {
    /** The parent of the databases. */
    static final String ROOT = "";

    /** The kinds, by the words that are stored. Those of one scope cannot have the same name in one parent. */
    enum Kind {
        DATABASE("database", "database"),
        NAMESPACE("namespace", "namespace"),
        TABLE("table", "relation"),
        MIRROR("mirror", "relation"),
        VIEW("view", "relation");

        final String stored;
        final String scope;

        Kind(String stored, String scope) {
            this.stored = stored;
            this.scope = scope;
        }

        static Kind ofStored(String word) {
            for (Kind kind : values()) {
                if (kind.stored.equals(word)) {
                    return kind;
                }
            }
            throw new IllegalStateException("The store has an entry of the unknown kind " + word);
        }
    }

    Entry {
        body = Collections.unmodifiableMap(new TreeMap<>(body));
    }

    static Entry create(String parent, Kind kind, String name, Map<String, String> body) {
        return new Entry(UUID.randomUUID().toString(), parent, kind, name, 1, body);
    }

    String required(String key) {
        return Objects.requireNonNull(body.get(key), key);
    }

    Entry withBody(Map<String, String> other) {
        return new Entry(id, parent, kind, name, revision, other);
    }

    Entry movedTo(String otherParent, String otherName) {
        return new Entry(id, otherParent, kind, otherName, revision, body);
    }
}
