package dev.firth.formats.delta;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A node of a Delta schema. An array has one child, {@code element}, and a map has two, {@code key} and {@code value}.
 *
 * @param physicalName the name in files, statistics and partition values
 * @param id the column mapping ID, which elements, keys and values seldom have
 * @param type {@code struct}, {@code array}, {@code map} or the name of a primitive, such as {@code decimal(9,2)}
 * @param formerTypes the narrower types that old files may still hold
 * @param padded whether Spark declared it, or an item of it, as {@code CHAR(n)}
 */
public record DeltaField(
        String name,
        String physicalName,
        @Nullable Integer id,
        String type,
        List<DeltaField> children,
        List<String> formerTypes,
        @Nullable String comment,
        boolean collated,
        boolean padded) {
    public DeltaField {
        children = List.copyOf(children);
        formerTypes = List.copyOf(formerTypes);
    }

    /** The same field under another logical name. */
    public DeltaField renamed(String other) {
        return new DeltaField(other, physicalName, id, type, children, formerTypes, comment, collated, padded);
    }

    /** The type with those of its children, as SQL would spell it. */
    public String describeType() {
        if (children.isEmpty()) {
            return type;
        }
        StringBuilder text = new StringBuilder(type).append('<');
        for (int i = 0; i < children.size(); i++) {
            DeltaField child = children.get(i);
            text.append(i > 0 ? ", " : "")
                    .append(type.equals("struct") ? child.name + ": " : "")
                    .append(child.describeType());
        }
        return text.append('>').toString();
    }
}
