package dev.firth.copy.pipeline;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A value in a pipeline's file, with its place. An object has fields, a list has items, and the rest are scalars. */
public record Node(
        Place place,
        @Nullable Map<String, Node> fields,
        @Nullable List<Node> items,
        @Nullable Object scalar) {
    /**
     * Where a value stands.
     *
     * @param line 0 for a value that is in no text
     * @param start with {@code end}, its characters in the text of a JSON file
     */
    public record Place(Path file, int line, String path, int start, int end) {
        public Place below(String key) {
            return new Place(file, line, path + (key.startsWith("[") ? "" : ".") + key, start, end);
        }

        @Override
        public String toString() {
            return line == 0
                    ? path.replaceFirst("^\\$\\.", "")
                    : file + ", line " + line + (path.equals("$") ? "" : ", " + path);
        }
    }

    /** From plain maps, lists and scalars, which may hold nodes. */
    public static Node of(Place place, @Nullable Object value) {
        if (value instanceof Node node) {
            return node;
        } else if (value instanceof Map<?, ?> map) {
            Map<String, Node> fields = new LinkedHashMap<>();
            map.forEach((key, field) -> fields.put(String.valueOf(key), of(place.below(String.valueOf(key)), field)));
            return new Node(place, fields, null, null);
        } else if (value instanceof List<?> list) {
            List<Node> items = new ArrayList<>();
            list.forEach(item -> items.add(of(place.below("[" + items.size() + "]"), item)));
            return new Node(place, null, items, null);
        }
        return new Node(place, null, null, value);
    }

    /** The field, in any case as Data Factory takes it, or else a null at this place. */
    public Node get(String key) {
        String name = fields == null ? null : Operands.key(fields, key);
        Node found = fields == null || name == null ? null : fields.get(name);
        return found == null ? of(place.below(key), null) : found;
    }

    public Map<String, Node> entries() {
        return fields == null ? Map.of() : fields;
    }

    public List<Node> list() {
        return items == null ? List.of() : items;
    }

    public boolean isNull() {
        return fields == null && items == null && scalar == null;
    }

    /** Empty unless this is a scalar. */
    public String text() {
        return Operands.text(scalar);
    }

    /** As plain maps, lists and scalars. */
    public @Nullable Object plain() {
        if (fields != null) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            fields.forEach((key, field) -> map.put(key, field.plain()));
            return map;
        }
        return items == null ? scalar : items.stream().map(Node::plain).toList();
    }

    /** The value may be a secret. */
    @Override
    public String toString() {
        return place.toString();
    }
}
