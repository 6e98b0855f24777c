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

    void addAll(Map<String, String> others) {
        others.forEach(this::add);
    }

    boolean coversTopicsOf(Map<String, String> others) {
        return snapshot().keySet().containsAll(others.keySet());
    }

    List<String> list() {
        return new ArrayList<>(snapshot().values());
    }

    /** By topic. */
    synchronized Map<String, String> snapshot() {
        return new LinkedHashMap<>(byTopic);
    }
}
