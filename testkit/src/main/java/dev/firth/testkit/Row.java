package dev.firth.testkit;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A row, or the value of a struct, by logical name. Equality ignores the order of columns and tells NaN and
 * {@code -0.0} exactly.
 *
 * <p>Values are {@code Boolean}, {@code Integer} (byte and short too), {@code Long}, {@code Float}, {@code Double},
 * {@code BigDecimal} at the column's scale, {@code String}, {@link Bytes}, {@code LocalDate}, {@code Instant},
 * {@code LocalDateTime} (timestamp_ntz), {@link Variant}, {@code List}, {@code Map} and {@code Row}.
 */
public record Row(Map<String, @Nullable Object> values) {
    /** The names under which row lineage appears, from every reader and from the model. */
    public static final String ROW_ID = "_row_id";

    public static final String LAST_UPDATED = "_last_updated_sequence_number";

    public Row {
        values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /** Takes names and values in turn. */
    public static Row of(@Nullable Object... namesAndValues) {
        if (namesAndValues.length % 2 != 0) {
            throw new IllegalArgumentException("A name has no value: " + Arrays.toString(namesAndValues));
        }
        Map<String, @Nullable Object> values = new LinkedHashMap<>();
        for (int i = 0; i < namesAndValues.length; i += 2) {
            values.put((String) namesAndValues[i], namesAndValues[i + 1]);
        }
        return new Row(values);
    }

    /** The value of a column, or of a dotted path through structs. Null if it or a struct above it is null or absent. */
    public @Nullable Object get(String path) {
        int dot = path.indexOf('.');
        if (dot < 0 || values.containsKey(path)) {
            return values.get(path);
        }
        return values.get(path.substring(0, dot)) instanceof Row struct ? struct.get(path.substring(dot + 1)) : null;
    }

    /** The value of an integer column of any width, which must not be null. */
    public long getLong(String path) {
        return ((Number) requireNonNull(get(path), path)).longValue();
    }

    public Row with(String name, @Nullable Object value) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(values);
        changed.put(name, value);
        return new Row(changed);
    }

    public Row without(Collection<String> names) {
        Map<String, @Nullable Object> changed = new LinkedHashMap<>(values);
        changed.keySet().removeAll(names);
        return new Row(changed);
    }

    @Override
    public String toString() {
        return values.toString();
    }
}
