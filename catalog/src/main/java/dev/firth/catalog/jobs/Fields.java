package dev.firth.catalog.jobs;

import dev.firth.formats.Json;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JSON object of a caller or of the store. Null is the same as absent, and a wrong type is refused by name. */
record Fields(Map<?, ?> values) {
    static Fields parse(String stored) {
        try {
            return new Fields(Json.parseObject(stored));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Nullable
    String text(String key) {
        return typed(key, String.class, "a text");
    }

    String required(String key) {
        String text = text(key);
        if (text == null || text.isBlank()) {
            throw new FirthException(ErrorCode.USAGE, key + " is missing", "Add it");
        }
        return text;
    }

    boolean truth(String key, boolean usual) {
        Boolean truth = typed(key, Boolean.class, "true or false");
        return truth == null ? usual : truth;
    }

    @Nullable
    Long number(String key, long least, long most) {
        String expected = "a whole number from " + least + " to " + most;
        Long number = typed(key, Long.class, expected);
        if (number != null && (number < least || number > most)) {
            throw wrong(key, expected);
        }
        return number;
    }

    List<String> texts(String key) {
        List<?> items = typed(key, List.class, "a list of texts");
        if (items != null && !items.stream().allMatch(String.class::isInstance)) {
            throw wrong(key, "a list of texts");
        }
        return items == null ? List.of() : items.stream().map(String::valueOf).toList();
    }

    Map<String, @Nullable Object> object(String key) {
        Map<?, ?> found = typed(key, Map.class, "an object");
        return found == null ? new LinkedHashMap<>() : new Fields(found).copy();
    }

    /** An object whose values are texts. */
    Map<String, String> textsByName(String key) {
        Map<String, String> texts = new TreeMap<>();
        object(key).forEach((name, value) -> texts.put(name, String.valueOf(value)));
        return texts;
    }

    Map<String, @Nullable Object> copy() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        values.forEach((name, value) -> copy.put(String.valueOf(name), value));
        return copy;
    }

    private <T> @Nullable T typed(String key, Class<T> type, String expected) {
        Object value = values.get(key);
        if (value != null && !type.isInstance(value)) {
            throw wrong(key, expected);
        }
        return type.cast(value);
    }

    private static FirthException wrong(String key, String expected) {
        return new FirthException(ErrorCode.USAGE, key + " has a wrong value", "Give " + expected);
    }
}
