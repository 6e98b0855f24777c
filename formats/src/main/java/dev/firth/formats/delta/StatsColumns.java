package dev.firth.formats.delta;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/**
 * The columns that can have statistics, numbered as slots, and the tree of physical names that leads to them. They are
 * the primitives outside lists and maps that are not partition columns.
 */
public final class StatsColumns {
    /** A double holds any decimal of this many digits. Some writers pass all decimal bounds through one. */
    static final int SAFE_DIGITS = 15;

    /** How a slot's bounds are read. */
    public enum Kind {
        BOOLEAN,
        INT,
        LONG,
        FLOAT,
        DOUBLE,
        /** Old bounds of it are the shortest text of a float. */
        DOUBLE_ONCE_FLOAT,
        DECIMAL,
        DATE,
        TIMESTAMP,
        TIMESTAMP_NTZ,
        STRING,
        COUNTS_ONLY
    }

    /** A column or a struct's field, with the ID and the type that Iceberg has for it. */
    public interface Field {
        int id();

        DeltaField delta();

        Type type();

        List<? extends Field> children();
    }

    /** A column with statistics. */
    public record Slot(int id, Kind kind, int precision, int scale, boolean exact) {}

    /** A struct: for each of its fields the name in UTF-8, and a slot, a nested struct or neither. */
    static final class Node {
        final byte[][] names;
        final int[] slots;
        final @Nullable Node[] structs;
        final Map<String, Integer> positions = new HashMap<>();

        private Node(int fields) {
            names = new byte[fields][];
            slots = new int[fields];
            structs = new Node[fields];
        }
    }

    final Node root;
    final Slot[] slots;
    private final Map<Integer, Integer> slotsById = new HashMap<>();

    public StatsColumns(List<? extends Field> columns, Predicate<Field> isPartition) {
        List<Slot> found = new ArrayList<>();
        this.root = node(columns, isPartition, found);
        this.slots = found.toArray(new Slot[0]);
    }

    public List<Slot> slots() {
        return List.of(slots);
    }

    /**
     * Whether the bounds of this type are always true minima and maxima. The others are padded, cut or widened to be
     * safe, so an engine may prune by them but must not return them.
     */
    public static boolean hasExactBounds(Type type) {
        return switch (type.typeId()) {
            case BOOLEAN, INTEGER, LONG, DATE -> true;
            case DECIMAL -> ((Types.DecimalType) type).precision() <= SAFE_DIGITS;
            default -> false;
        };
    }

    /** The column's slot, or -1. */
    int slotOf(Field column) {
        return slotsById.getOrDefault(column.id(), -1);
    }

    private Node node(List<? extends Field> fields, Predicate<Field> isPartition, List<Slot> found) {
        Node node = new Node(fields.size());
        for (int i = 0; i < fields.size(); i++) {
            Field column = fields.get(i);
            Type type = column.type();
            node.names[i] = column.delta().physicalName().getBytes(StandardCharsets.UTF_8);
            node.positions.put(column.delta().physicalName(), i);
            node.slots[i] = -1;
            if (type.isStructType()) {
                node.structs[i] = node(column.children(), isPartition, found);
            } else if (type.isPrimitiveType() && type.typeId() != Type.TypeID.UNKNOWN && !isPartition.test(column)) {
                node.slots[i] = found.size();
                slotsById.put(column.id(), found.size());
                found.add(
                        type instanceof Types.DecimalType decimal
                                ? new Slot(
                                        column.id(),
                                        Kind.DECIMAL,
                                        decimal.precision(),
                                        decimal.scale(),
                                        hasExactBounds(type))
                                : new Slot(column.id(), kind(column), 0, 0, hasExactBounds(type)));
            }
        }
        return node;
    }

    private static Kind kind(Field column) {
        return switch (column.type().typeId()) {
            case BOOLEAN -> Kind.BOOLEAN;
            case INTEGER -> Kind.INT;
            case LONG -> Kind.LONG;
            case FLOAT -> Kind.FLOAT;
            case DOUBLE -> column.delta().formerTypes().contains("float") ? Kind.DOUBLE_ONCE_FLOAT : Kind.DOUBLE;
            case DATE -> Kind.DATE;
            case TIMESTAMP ->
                ((Types.TimestampType) column.type()).shouldAdjustToUTC() ? Kind.TIMESTAMP : Kind.TIMESTAMP_NTZ;
            case STRING -> Kind.STRING;
            default -> Kind.COUNTS_ONLY;
        };
    }
}
