package dev.firth.rows.lake;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Part;
import dev.firth.rows.SievedPart;
import dev.firth.storage.Location;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A schema that was put back or replaced can be narrower than the files that it removed. Their values must still fit. */
final class NarrowedTypes {
    private NarrowedTypes() {}

    /** The same rows, less none: a value beyond its column's type is refused. */
    static Part checked(Part rows, List<TableField> fields, Location table) {
        int[] bounded = IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().anywhere(NarrowedTypes::isBounded))
                .toArray();
        SievedPart.Sieve check = (batch, row) -> {
            for (int column : bounded) {
                TableField field = fields.get(column);
                if (!fits(field.type(), batch.get(row, column))) {
                    throw ChangeErrors.unavailable(
                            table,
                            "an old value of " + field.name() + " does not fit its present type, " + field.type());
                }
            }
            return true;
        };
        return bounded.length == 0 ? rows : new SievedPart(rows, fields.size(), () -> check, () -> null);
    }

    private static boolean isBounded(ColumnType type) {
        return type.kind() == ColumnType.Kind.DECIMAL
                || (type.kind() == ColumnType.Kind.INTEGER && type.precision() < Long.SIZE);
    }

    private static boolean fits(ColumnType type, @Nullable Object value) {
        if (value instanceof Long whole) {
            return BigInteger.valueOf(whole).bitLength() < type.precision();
        } else if (value instanceof BigDecimal number) {
            return number.stripTrailingZeros().scale() <= type.scale()
                    && number.abs().compareTo(BigDecimal.ONE.scaleByPowerOfTen(type.precision() - type.scale())) < 0;
        } else if (value instanceof Object[] fields) {
            return IntStream.range(0, fields.length).allMatch(i -> fits(type.child(i), fields[i]));
        }
        // A map's pair has the map's own children.
        return !(value instanceof List<?> items)
                || items.stream()
                        .allMatch(item -> fits(type.kind() == ColumnType.Kind.MAP ? type : type.child(0), item));
    }
}
