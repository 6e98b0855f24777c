package dev.firth.formats;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A JSON object, read by key and type. Null counts as absent. No refusal quotes a value, which may be a secret. */
public final class JsonFields {
    private static final int LONGEST_KEY = 80;

    private final String prefix;
    private final Map<?, ?> object;

    /** Its values are as {@link Json#read} gives them. */
    public JsonFields(Map<?, ?> object) {
        this("", object);
    }

    private JsonFields(String prefix, Map<?, ?> object) {
        this.prefix = prefix;
        this.object = object;
    }

    /** Of a text that Firth wrote itself. */
    public static JsonFields parse(String stored) {
        try {
            return new JsonFields(Json.parseObject(stored));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Refuses any other key. */
    public JsonFields only(Collection<String> known) {
        for (String key : copy().keySet()) {
            if (!known.contains(key)) {
                String shown = key.length() > LONGEST_KEY ? key.substring(0, LONGEST_KEY) + "…" : key;
                throw new FirthException(
                        ErrorCode.USAGE,
                        "There is no key '" + prefix + shown + "' here",
                        known.isEmpty() ? "Leave it out" : "Use one of " + String.join(", ", known));
            }
        }
        return this;
    }

    public JsonFields only(String... known) {
        return only(List.of(known));
    }

    public boolean has(String key) {
        return object.get(key) != null;
    }

    public @Nullable Object value(String key) {
        return object.get(key);
    }

    public String text(String key) {
        String text = optionalText(key);
        if (text == null) {
            throw new FirthException(ErrorCode.USAGE, "There is no " + prefix + key, "Add it");
        }
        return text;
    }

    public @Nullable String optionalText(String key) {
        return optional(key, String.class, "text");
    }

    /** A text that must be one of these. */
    public String choice(String key, List<String> allowed) {
        if (!allowed.contains(text(key))) {
            throw mustBe(key, "one of " + String.join(", ", allowed));
        }
        return text(key);
    }

    public boolean flag(String key, boolean usual) {
        Boolean flag = optional(key, Boolean.class, "true or false");
        return flag == null ? usual : flag;
    }

    public @Nullable Long number(String key, long least, long most) {
        String what = "a whole number from " + least + " to " + most;
        Long number = optional(key, Long.class, what);
        if (number != null && (number < least || number > most)) {
            throw mustBe(key, what);
        }
        return number;
    }

    /** Empty where it is absent. */
    public List<String> texts(String key) {
        List<?> items = optional(key, List.class, "a list of texts");
        if (items != null && !items.stream().allMatch(String.class::isInstance)) {
            throw mustBe(key, "a list of texts");
        }
        return items == null ? List.of() : items.stream().map(String::valueOf).toList();
    }

    /** Empty where it is absent. */
    public JsonFields object(String key) {
        Map<?, ?> inner = optional(key, Map.class, "an object");
        return new JsonFields(prefix + key + ".", inner == null ? Map.of() : inner);
    }

    /** An object, with each of its values as text. */
    public Map<String, String> textsByName(String key) {
        Map<String, String> texts = new TreeMap<>();
        object(key).copy().forEach((name, value) -> texts.put(name, String.valueOf(value)));
        return texts;
    }

    /** All of it, in its order, for the caller to change. */
    public Map<String, @Nullable Object> copy() {
        Map<String, @Nullable Object> copy = new LinkedHashMap<>();
        object.forEach((key, value) -> copy.put(String.valueOf(key), value));
        return copy;
    }

    private <T> @Nullable T optional(String key, Class<T> type, String what) {
        Object value = object.get(key);
        if (value != null && !type.isInstance(value)) {
            throw mustBe(key, what);
        }
        return type.cast(value);
    }

    private FirthException mustBe(String key, String what) {
        return new FirthException(ErrorCode.USAGE, prefix + key + " must be " + what, "Correct it");
    }
}
