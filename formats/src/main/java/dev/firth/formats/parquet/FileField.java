package dev.firth.formats.parquet;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * A field as one Parquet file stores it, with the historical layouts of lists and maps reduced to one shape: a list has
 * one child and a map has two.
 *
 * @param path the Parquet names from the root down to this field
 */
public record FileField(Type type, Shape shape, List<String> path, List<FileField> children) {
    /** How a field is laid out. */
    public enum Shape {
        PRIMITIVE,
        STRUCT,
        /** A group that holds a repeated group that holds the element. */
        LIST,
        /** A group that holds the repeated element itself. */
        TWO_LEVEL_LIST,
        /** A repeated field with no group around it. */
        BARE_LIST,
        MAP,
        /** A shredded or plain variant, which reads as its metadata and its whole value. */
        VARIANT
    }

    static FileField of(MessageType schema) {
        return new FileField(schema, Shape.STRUCT, List.of(), fields(schema, List.of()));
    }

    public String name() {
        return type.getName();
    }

    public @Nullable Integer id() {
        return type.getId() == null ? null : type.getId().intValue();
    }

    public boolean isList() {
        return shape == Shape.LIST || shape == Shape.TWO_LEVEL_LIST || shape == Shape.BARE_LIST;
    }

    /** The position of the child with exactly this name, or -1. */
    public int indexOf(String name) {
        for (int i = 0; i < children.size(); i++) {
            if (children.get(i).name().equals(name)) {
                return i;
            }
        }
        return -1;
    }

    /** As {@link #indexOf}, or failing that of the first whose name differs only in case, as Spark finds a column. */
    public int indexInAnyCase(String name) {
        int position = indexOf(name);
        for (int i = 0; position < 0 && i < children.size(); i++) {
            position = children.get(i).name().equalsIgnoreCase(name) ? i : -1;
        }
        return position;
    }

    /** The position of the child with this ID, or -1. */
    public int indexOfId(int id) {
        for (int i = 0; i < children.size(); i++) {
            if (Objects.equals(children.get(i).id(), id)) {
                return i;
            }
        }
        return -1;
    }

    /** Whether some field below this one has an ID. Iceberg then finds every field by its ID alone. */
    public boolean hasIds() {
        for (FileField child : children) {
            if (child.id() != null || child.hasIds()) {
                return true;
            }
        }
        return false;
    }

    public @Nullable FileField child(String name) {
        int index = indexOf(name);
        return index < 0 ? null : children.get(index);
    }

    /** This struct with only the given children, which may themselves be narrowed. */
    public FileField with(List<FileField> kept) {
        List<Type> types = new ArrayList<>(kept.size());
        for (FileField child : kept) {
            types.add(child.type);
        }
        Type narrowed = type instanceof MessageType
                ? new MessageType(name(), types)
                : type.asGroupType().withNewFields(types);
        return new FileField(narrowed, shape, path, List.copyOf(kept));
    }

    /** This struct with only those of the named children that it has. */
    public FileField select(Collection<String> names) {
        List<FileField> kept = new ArrayList<>();
        for (FileField child : children) {
            if (names.contains(child.name())) {
                kept.add(child);
            }
        }
        return with(kept);
    }

    private static List<FileField> fields(GroupType group, List<String> path) {
        List<FileField> fields = new ArrayList<>(group.getFieldCount());
        for (Type type : group.getFields()) {
            fields.add(field(type, path));
        }
        return fields;
    }

    private static FileField field(Type type, List<String> above) {
        FileField field = single(type, above);
        return type.isRepetition(Type.Repetition.REPEATED)
                ? new FileField(type, Shape.BARE_LIST, field.path, List.of(field))
                : field;
    }

    private static FileField single(Type type, List<String> above) {
        List<String> path = below(above, type);
        if (type.isPrimitive()) {
            return new FileField(type, Shape.PRIMITIVE, path, List.of());
        }
        GroupType group = type.asGroupType();
        LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
        if (annotation != null
                && group.getFieldCount() == 1
                && group.getType(0).isRepetition(Type.Repetition.REPEATED)) {
            Type repeated = group.getType(0);
            if (annotation instanceof LogicalTypeAnnotation.ListLogicalTypeAnnotation) {
                return isElement(repeated, group)
                        ? new FileField(type, Shape.TWO_LEVEL_LIST, path, List.of(single(repeated, path)))
                        : new FileField(type, Shape.LIST, path, fields(repeated.asGroupType(), below(path, repeated)));
            }
            if (!repeated.isPrimitive() && repeated.asGroupType().getFieldCount() == 2) {
                return new FileField(type, Shape.MAP, path, fields(repeated.asGroupType(), below(path, repeated)));
            }
        }
        return new FileField(type, isVariant(group) ? Shape.VARIANT : Shape.STRUCT, path, fields(group, path));
    }

    /** Parquet's rules for reading lists that predate the three-level layout. */
    private static boolean isElement(Type repeated, GroupType list) {
        return repeated.isPrimitive()
                || repeated.asGroupType().getFieldCount() != 1
                || repeated.getName().equals("array")
                || repeated.getName().equals(list.getName() + "_tuple");
    }

    /** Spark 4.0 wrote variants with no annotation. Those that are not shredded read well enough as structs. */
    private static boolean isVariant(GroupType group) {
        return group.getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.VariantLogicalTypeAnnotation
                || (group.containsField("typed_value")
                        && group.containsField("metadata")
                        && group.getType("metadata").isPrimitive()
                        && group.getFieldCount() == (group.containsField("value") ? 3 : 2));
    }

    private static List<String> below(List<String> path, Type type) {
        List<String> longer = new ArrayList<>(path);
        longer.add(type.getName());
        return longer;
    }
}
