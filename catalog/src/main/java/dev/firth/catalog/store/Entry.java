package dev.firth.catalog.store;

import com.fasterxml.jackson.core.JsonParser;
import dev.firth.catalog.sql.ObjectType;
import dev.firth.formats.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One named thing in the store.
 *
 * @param id stays the same through renames, and is never given twice
 * @param revision grows with each change, for a compare-and-set
 * @param body what its kind needs, as text by key
 */
public record Entry(String id, String parent, Kind kind, String name, long revision, Map<String, String> body) {
    /** The parent of all that is in no database. */
    public static final String ROOT = "";

    /** Before the keys whose values others must be able to look up, such as the id of a volume that is in use. */
    public static final String USES = "uses.";

    public static final String VOLUME = USES + "volume";
    public static final String METADATA_VOLUME = USES + "metadata-volume";
    public static final String INTEGRATION = USES + "integration";
    public static final String COMMENT = "comment";
    public static final String CREATED = "created";

    /** The kinds, by the words that are stored. Those of one scope cannot have the same name in one parent. */
    public enum Kind {
        DATABASE("database", "database", ObjectType.DATABASE),
        NAMESPACE("namespace", "namespace", ObjectType.SCHEMA),
        TABLE("table", "relation", ObjectType.TABLE),
        MIRROR("mirror", "relation", ObjectType.TABLE),
        LINK("link", "relation", ObjectType.TABLE),
        VIEW("view", "relation", ObjectType.VIEW),
        VOLUME("volume", "volume", ObjectType.VOLUME),
        INTEGRATION("integration", "integration", ObjectType.INTEGRATION),
        CONNECTION("connection", "connection", ObjectType.CONNECTION),
        MAPPING("mapping", "mapping", ObjectType.MAPPING),
        PIPELINE("pipeline", "pipeline", ObjectType.PIPELINE),
        USER("user", "user", ObjectType.USER),
        ROLE("role", "role", ObjectType.ROLE),
        TOKEN("token", "token", ObjectType.USER);

        final String stored;
        final String scope;
        public final ObjectType type;

        Kind(String stored, String scope, ObjectType type) {
            this.stored = stored;
            this.scope = scope;
            this.type = type;
        }

        /** The first of that type. */
        public static Kind of(ObjectType type) {
            return Stream.of(values())
                    .filter(kind -> kind.type == type)
                    .findFirst()
                    .orElseThrow();
        }

        static Kind ofStored(String word) {
            for (Kind kind : values()) {
                if (kind.stored.equals(word)) {
                    return kind;
                }
            }
            throw new IllegalStateException("The store has an entry of the unknown kind " + word);
        }

        /** Whether it is a table whose truth lies elsewhere. */
        public boolean isFollowed() {
            return this == MIRROR || this == LINK;
        }

        public boolean isContainer() {
            return this == DATABASE || this == NAMESPACE;
        }
    }

    public Entry {
        body = Collections.unmodifiableMap(new TreeMap<>(body));
    }

    public static Entry create(String parent, Kind kind, String name, Map<String, String> body) {
        return new Entry(UUID.randomUUID().toString(), parent, kind, name, 1, body)
                .with(CREATED, Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
    }

    /** The values whose keys have a prefix, by the rest of their keys. */
    public static Map<String, String> below(Map<String, String> body, String prefix) {
        Map<String, String> below = new TreeMap<>();
        body.forEach((key, value) -> {
            if (key.startsWith(prefix)) {
                below.put(key.substring(prefix.length()), value);
            }
        });
        return below;
    }

    /** A value that is a JSON list of texts. */
    public static List<String> items(String json) {
        return parseList(json).stream().map(String::valueOf).toList();
    }

    public static List<?> parseList(String json) {
        try (JsonParser parser = Json.FACTORY.createParser(json)) {
            parser.nextToken();
            return Json.read(parser) instanceof List<?> items ? items : List.of();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public @Nullable String optional(String key) {
        return body.get(key);
    }

    public String required(String key) {
        return Objects.requireNonNull(body.get(key), key);
    }

    public boolean is(String key) {
        return Boolean.parseBoolean(body.get(key));
    }

    /** Null removes the key. */
    public Entry with(String key, @Nullable String value) {
        Map<String, String> other = new TreeMap<>(body);
        other.compute(key, (same, old) -> value);
        return withBody(other);
    }

    public Entry withBody(Map<String, String> other) {
        return new Entry(id, parent, kind, name, revision, other);
    }

    /** For one that is not stored yet. */
    public Entry as(Kind other) {
        return new Entry(id, parent, other, name, revision, body);
    }

    public Entry movedTo(String otherParent, String otherName) {
        return new Entry(id, otherParent, kind, otherName, revision, body);
    }
}
