package dev.firth.formats.tree;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;

/**
 * What a table's entries can say. Values are in Iceberg's internal form: {@code Integer} days, {@code Long} microseconds,
 * {@code BigDecimal}, {@code String} and {@code ByteBuffer}.
 *
 * @param columns those that may have statistics
 * @param partition the fields of every partition spec, as one tuple
 */
public record TreeSchema(List<Field> columns, List<PartitionField> partition) {
    private static final int FIRST_WITHOUT_STATS = 999_950;

    /** A primitive column or struct field, by its field ID. */
    public record Field(int id, Type.PrimitiveType type) {}

    /**
     * A field of the partition tuple.
     *
     * @param id from 1000
     * @param sourceId the column whose value it is
     * @param inEverySpec whether every file has it, so that a NULL is the column's value
     */
    public record PartitionField(int id, int sourceId, String name, Type.PrimitiveType type, boolean inEverySpec) {}

    /** Columns whose ID or type can have no statistics are dropped, and partition columns are added. */
    public TreeSchema {
        Map<Integer, Field> kept = new LinkedHashMap<>();
        columns.forEach(field -> kept.put(field.id, field));
        partition.forEach(field -> kept.putIfAbsent(field.sourceId, new Field(field.sourceId, field.type)));
        kept.values().removeIf(field -> field.id >= FIRST_WITHOUT_STATS || StoredValues.typeOf(field.type) == null);
        columns = List.copyOf(kept.values());
        partition = List.copyOf(partition);
    }

    /** About how much memory an entry takes while its leaf is gathered. */
    public long entryBytes() {
        return 600L + 120L * columns.size();
    }

    /** The position of a column among {@link #columns}, or -1. */
    int positionOf(int fieldId) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).id == fieldId) {
                return i;
            }
        }
        return -1;
    }
}
