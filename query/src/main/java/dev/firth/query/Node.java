package dev.firth.query;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of the tree in which DuckDB's parser gives a statement. What is absent reads as empty. */
record Node(Map<?, ?> fields) {
    String text(String key) {
        return fields.get(key) instanceof String text ? text : "";
    }

    String type() {
        return text("type");
    }

    boolean has(String key) {
        return fields.get(key) != null && !(fields.get(key) instanceof List<?> list && list.isEmpty());
    }

    Node get(String key) {
        return new Node(fields.get(key) instanceof Map<?, ?> map ? map : Map.of());
    }

    List<Node> list(String key) {
        return within(fields.get(key)).toList();
    }

    /** The nodes directly below this one. */
    Stream<Node> children() {
        return fields.values().stream().flatMap(Node::within);
    }

    /** This node and all below it, each before its children. */
    Stream<Node> all() {
        List<Node> all = new ArrayList<>(List.of(this));
        for (int i = 0; i < all.size(); i++) {
            all.get(i).children().forEach(all::add);
        }
        return all.stream();
    }

    /** The offset in the text, or -1 where the parser kept none. */
    long location() {
        return fields.get("query_location") instanceof Long offset ? offset : -1;
    }

    private static Stream<Node> within(@Nullable Object value) {
        return value instanceof Map<?, ?> map
                ? Stream.of(new Node(map))
                : value instanceof List<?> list ? list.stream().flatMap(Node::within) : Stream.empty();
    }
}
