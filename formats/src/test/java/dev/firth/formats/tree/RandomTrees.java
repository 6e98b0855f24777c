package dev.firth.formats.tree;

import dev.firth.storage.Location;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** Files with known values in every type that has statistics. */
public final class RandomTrees {
    public static final Schema TABLE = new Schema(
            Types.NestedField.optional(1, "id", Types.LongType.get()),
            Types.NestedField.optional(2, "name", Types.StringType.get()),
            Types.NestedField.optional(3, "price", Types.DecimalType.of(30, 2)),
            Types.NestedField.optional(4, "ratio", Types.DoubleType.get()),
            Types.NestedField.optional(5, "at", Types.TimestampType.withZone()),
            Types.NestedField.optional(6, "day", Types.DateType.get()));
    public static final TreeSchema SCHEMA = new TreeSchema(
            TABLE.columns().stream()
                    .map(field ->
                            new TreeSchema.Field(field.fieldId(), field.type().asPrimitiveType()))
                    .toList(),
            List.of(new TreeSchema.PartitionField(1000, 6, "day", Types.DateType.get(), true)));
    private static final List<String> FOLDERS = List.of("data", "a b%20c", "x:y", "é+");

    private RandomTrees() {}

    /** Its IDs are the ten from {@code 10 * number}. */
    public static TreeFile file(Location table, long number, long sequence, Random random) {
        Integer day = random.nextInt(8) == 0 ? null : (int) (number / 7);
        long id = 10 * number;
        return new TreeFile(
                Lineage.added(1000 + sequence, sequence, id),
                (random.nextInt(10) == 0 ? table.parent() : table)
                        .resolve(FOLDERS.get(random.nextInt(FOLDERS.size())) + "/" + number + ".parquet"),
                10,
                100 + number,
                0,
                Collections.singletonList(day),
                Arrays.asList(
                        new Stats(id, id + 9, true, 10, 0, Stats.UNKNOWN),
                        random.nextBoolean()
                                ? null
                                : new Stats("a" + number, "\uD83D\uDE00", false, 10, 1, Stats.UNKNOWN),
                        new Stats(
                                BigDecimal.valueOf(-id - 1, 2),
                                BigDecimal.valueOf(id, 2),
                                true,
                                Stats.UNKNOWN,
                                0,
                                Stats.UNKNOWN),
                        new Stats(-0.0, 1.5, true, 10, 0, random.nextInt(2)),
                        random.nextBoolean()
                                ? new Stats(null, null, true, 10, 10, Stats.UNKNOWN)
                                : new Stats(-id, id, false, 10, 0, Stats.UNKNOWN),
                        Stats.ofConstant(day, 10)),
                null,
                null,
                random.nextInt(4) == 0 ? List.of(4L, 50L) : List.of());
    }
}
