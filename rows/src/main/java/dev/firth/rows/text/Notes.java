package dev.firth.rows.text;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Warnings, of which each topic keeps its first, so that a folder of like files says a thing once. For any thread. */
final class Notes {
    private final Map<String, String> byTopic = new LinkedHashMap<>();

    synchronized void add(String topic, String warning) {
        byTopic.putIfAbsent(topic, warning);
    }

    void addAll(Notes other) {
        other.snapshot().forEach(this::add);
    }

    boolean coversTopicsOf(Notes other) {
        return snapshot().keySet().containsAll(other.snapshot().keySet());
    }

    List<String> list() {
        return new ArrayList<>(snapshot().values());
    }

    private synchronized Map<String, String> snapshot() {
        return new LinkedHashMap<>(byTopic);
    }
}
