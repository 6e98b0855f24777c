package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Variant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A field at any depth, which takes its values apart into those of its leaves.
 *
 * @param first the position of its first leaf among the file's
 * @param end the position after its last
 * @param definition the level of a value that is not NULL
 * @param repetition the level of each item after the first, in a list or map
 * @param width the bytes of a primitive value, or 0 where they vary
 */
record Node(
        StoredField field,
        String label,
        List<Node> children,
        int first,
        int end,
        int definition,
        int repetition,
        int width) {
    /** The most that a value needs for its length, its levels and its dictionary code. */
    private static final int VALUE_OVERHEAD = 10;

    boolean isPrimitive() {
        return children.isEmpty() && field.type().kind() != ColumnType.Kind.VARIANT;
    }

    void add(Chunk[] chunks, @Nullable Object value, int repeated) {
        if (value == null) {
            if (field.required()) {
                throw FileErrors.required(label);
            }
            addNulls(chunks, repeated, definition - 1);
            return;
        }
        switch (field.type().kind()) {
            case STRUCT -> addFields(chunks, (Object[]) value, repeated);
            case LIST, MAP -> addItems(chunks, (List<?>) value, repeated);
            case VARIANT -> {
                VariantBytes.Encoded encoded = value instanceof byte[] packed
                        ? VariantBytes.unpack(packed)
                        : VariantBytes.of((Variant) value, label);
                chunks[first].add(encoded.metadata(), repeated);
                chunks[first + 1].add(encoded.value(), repeated);
            }
            default -> chunks[first].add(value, repeated);
        }
    }

    /** The most bytes that a value adds to pages. */
    long weigh(@Nullable Object value) {
        long bytes = (long) VALUE_OVERHEAD * (end - first) + width;
        if (width > 0 || value == null) {
            return bytes;
        } else if (value instanceof String text) {
            return bytes + 3L * text.length();
        } else if (value instanceof byte[] binary) {
            return bytes + binary.length;
        } else if (value instanceof Variant variant) {
            return bytes + VariantBytes.bound(variant.json());
        } else if (value instanceof Object[] fields) {
            return weighFields(fields);
        }
        for (Object item : (List<?>) value) {
            bytes += isMap() ? weighFields((Object[]) item) : children.get(0).weigh(item);
        }
        return bytes;
    }

    private boolean isMap() {
        return field.type().kind() == ColumnType.Kind.MAP;
    }

    private long weighFields(@Nullable Object[] values) {
        long bytes = 0;
        for (int i = 0; i < children.size(); i++) {
            bytes += children.get(i).weigh(values[i]);
        }
        return bytes;
    }

    private void addFields(Chunk[] chunks, @Nullable Object[] values, int repeated) {
        for (int i = 0; i < children.size(); i++) {
            children.get(i).add(chunks, values[i], repeated);
        }
    }

    private void addItems(Chunk[] chunks, List<?> items, int repeated) {
        if (items.isEmpty()) {
            addNulls(chunks, repeated, definition);
        }
        int level = repeated;
        for (Object item : items) {
            if (!isMap()) {
                children.get(0).add(chunks, item, level);
            } else if (((Object[]) item)[0] == null) {
                throw FileErrors.misfit(label, field.type(), "a NULL key");
            } else {
                addFields(chunks, (Object[]) item, level);
            }
            level = repetition;
        }
    }

    private void addNulls(Chunk[] chunks, int repeated, int defined) {
        for (int leaf = first; leaf < end; leaf++) {
            chunks[leaf].addNull(repeated, defined);
        }
    }
}
