package dev.firth.formats.delta;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fields of one action or schema node, from JSON or from a checkpoint, read with their types checked. */
record Fields(String owner, Map<?, ?> values) {
    static Fields of(String owner, @Nullable Object value) {
        if (value instanceof Map<?, ?> values) {
            return new Fields(owner, values);
        }
        throw new MalformedAction(owner + " is not an object");
    }

    boolean has(String name) {
        return values.get(name) != null;
    }

    @Nullable
    Object get(String name) {
        return values.get(name);
    }

    String text(String name) {
        if (values.get(name) instanceof String text) {
            return text;
        }
        throw malformed(name, "text");
    }

    String text(String name, String absent) {
        return values.get(name) instanceof String text ? text : absent;
    }

    long number(String name) {
        Object value = values.get(name);
        if (value instanceof Long || value instanceof Integer) {
            return ((Number) value).longValue();
        }
        throw malformed(name, "an integer");
    }

    long number(String name, long absent) {
        return has(name) ? number(name) : absent;
    }

    boolean flag(String name, boolean absent) {
        return values.get(name) instanceof Boolean flag ? flag : absent;
    }

    /** An absent object is empty. */
    Fields object(String name) {
        return has(name) ? of(owner + "." + name, values.get(name)) : new Fields(name, Map.of());
    }

    /** An absent list is empty. */
    List<?> list(String name) {
        if (values.get(name) instanceof List<?> list) {
            return list;
        } else if (has(name)) {
            throw malformed(name, "a list");
        }
        return List.of();
    }

    List<String> texts(String name) {
        List<String> texts = new ArrayList<>();
        for (Object item : list(name)) {
            texts.add(String.valueOf(item));
        }
        return texts;
    }

    private MalformedAction malformed(String name, String expected) {
        return new MalformedAction(owner + "." + name + (has(name) ? " is not " + expected : " is missing"));
    }
}
