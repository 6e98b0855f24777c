package dev.firth.copy.pipeline;

import static dev.firth.copy.pipeline.Operands.UNKNOWN;

import dev.firth.copy.pipeline.Operands.Unfit;
import dev.firth.rows.Variant;
import java.util.Arrays;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * An object's properties, with their expressions worked out. Nothing here throws: a fault is noted, and the caller
 * goes on with a stand-in, as it does for a value that is not known yet.
 */
public final class Props {
    private static final String STAND_IN = "unknown";

    private final Node node;
    private final Reading reading;
    private final @Nullable Scope scope;
    private final Set<String> read = new HashSet<>();

    Props(Node node, Reading reading, @Nullable Scope scope) {
        this.node = node;
        this.reading = reading;
        this.scope = scope;
    }

    public Node node() {
        return node;
    }

    public Set<String> keys() {
        return node.entries().keySet();
    }

    /** Whether it is there, and not empty. */
    public boolean has(String key) {
        Node found = node.get(key);
        return !found.isNull() && !"".equals(found.scalar());
    }

    /** As written. */
    public Node raw(String key) {
        String name = Operands.key(node.entries(), key);
        if (name != null) {
            read.add(name);
        }
        return node.get(key);
    }

    /** Accepts properties that make no difference. */
    public Props ignore(String... keys) {
        Arrays.stream(keys).forEach(this::raw);
        return this;
    }

    /** Accepts the rest, where the object as a whole was refused. */
    public void abandon() {
        read.addAll(keys());
    }

    public void problem(String key, String problem) {
        reading.problems.add(raw(key), problem);
    }

    /** Names a switch as unsupported if it is on. */
    public void refuseIfOn(String... keys) {
        for (String key : keys) {
            if (flag(key, false)) {
                problem(key, key + " is not supported");
            }
        }
    }

    /** It may be {@link Operands#UNKNOWN}. */
    public @Nullable Object value(String key) {
        return value(key, scope);
    }

    /** In a scope of its own, as for each item of a list. */
    public @Nullable Object value(String key, @Nullable Scope in) {
        Object value = evaluate(raw(key), in);
        reading.pending |= Operands.isUnknown(value);
        return value;
    }

    /** Null if it is absent or not known yet. */
    public @Nullable String text(String key) {
        return converted(key, null, value -> {
            if (value instanceof Map || value instanceof List) {
                throw new Unfit("needs a text, and got " + Operands.kind(value));
            }
            return Operands.text(value);
        });
    }

    public String text(String key, String otherwise) {
        return Objects.requireNonNullElse(text(key), otherwise);
    }

    /** Null also if it is empty. */
    public @Nullable String filled(String key) {
        String text = text(key);
        return text == null || text.isEmpty() ? null : text;
    }

    public String required(String key) {
        String text = filled(key);
        if (text == null && !Operands.isUnknown(value(key))) {
            problem(key, key + " is missing or empty");
        }
        return text == null ? STAND_IN : text;
    }

    public boolean flag(String key, boolean otherwise) {
        return Objects.requireNonNullElse(converted(key, otherwise, Operands::truth), otherwise);
    }

    /** A count, which is not negative. */
    public int count(String key, int otherwise) {
        Integer count = converted(key, otherwise, value -> {
            long whole = Operands.whole(value);
            if (whole < 0 || whole > Integer.MAX_VALUE) {
                throw new Unfit("needs a number from 0 to " + Integer.MAX_VALUE);
            }
            return (int) whole;
        });
        return Objects.requireNonNullElse(count, otherwise);
    }

    /** One of the options as it is spelt there, in whatever case it was written. The first is the default. */
    public String choice(String key, String... options) {
        String text = filled(key);
        for (String option : options) {
            if (text == null || option.equalsIgnoreCase(text)) {
                return option;
            }
        }
        problem(key, key + " " + text + " is not supported; Firth has " + String.join(", ", options));
        return options[0];
    }

    /** A list of texts, or a single one. */
    public List<String> texts(String key) {
        Object value = value(key);
        if (value == null || Operands.isUnknown(value)) {
            return List.of();
        }
        List<?> items = value instanceof List<?> list ? list : List.of(value);
        if (items.stream().anyMatch(item -> item == null || item instanceof Map || item instanceof List)) {
            problem(key, key + " needs a text or a list of texts");
        }
        return items.stream().map(Operands::text).toList();
    }

    /** An absent object is an empty one. An expression may give the object, or its JSON. */
    public Props child(String key) {
        return open(raw(key));
    }

    public List<Props> children(String key) {
        Node found = raw(key);
        boolean computed = isComputed(found);
        Node list = computed ? compute(found) : found;
        if (list.items() == null && !list.isNull()) {
            problem(key, key + " needs a list");
        }
        return list.list().stream()
                .map(item -> computed ? reading.open(item) : open(item))
                .toList();
    }

    void nameUnread() {
        node.entries().forEach((key, field) -> {
            if (!read.contains(key) && !field.isNull()) {
                reading.problems.add(field, "the property " + key + " is not supported here");
            }
        });
    }

    private Props open(Node found) {
        return isComputed(found) ? reading.open(compute(found)) : reading.open(found, scope);
    }

    private boolean isComputed(Node found) {
        return scope != null && (isWrapped(found) || found.text().startsWith("@"));
    }

    private Node compute(Node found) {
        Object value = evaluate(found, scope);
        reading.pending |= Operands.isUnknown(value);
        Variant parsed = value instanceof String text ? Variant.parse(text) : null;
        boolean absent = Operands.isUnknown(value) || "".equals(value);
        return Node.of(found.place(), absent ? null : parsed == null ? value : parsed.json());
    }

    private static boolean isWrapped(Node found) {
        return found.get("type").text().equalsIgnoreCase("Expression")
                && found.entries().size() == 2;
    }

    private static @Nullable Object evaluate(Node found, @Nullable Scope in) {
        if (in == null) {
            return found.plain();
        } else if (isWrapped(found)) {
            return evaluate(found.get("value"), in);
        } else if (found.fields() != null) {
            Map<String, @Nullable Object> map = new LinkedHashMap<>();
            found.entries().forEach((key, field) -> map.put(key, evaluate(field, in)));
            return map.containsValue(UNKNOWN) ? UNKNOWN : map;
        } else if (found.items() != null) {
            List<?> list = found.list().stream().map(item -> evaluate(item, in)).toList();
            return list.contains(UNKNOWN) ? UNKNOWN : list;
        }
        return found.scalar() instanceof String text && text.contains("@") ? Evaluation.of(found, in) : found.scalar();
    }

    private <T> @Nullable T converted(String key, @Nullable T otherwise, Function<Object, T> conversion) {
        Object value = value(key);
        try {
            return value == null || Operands.isUnknown(value) ? otherwise : conversion.apply(value);
        } catch (Unfit e) {
            problem(key, key + " " + e.getMessage());
            return otherwise;
        }
    }
}
