package dev.firth.rows.iceberg;

import dev.firth.formats.iceberg.DoubtfulBounds;
import dev.firth.rows.Batch;
import dev.firth.rows.Vector;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The least and the greatest value that a load has in a column of its key, so that other files need not be read. */
final class KeyRange {
    private static final Set<Type.TypeID> ORDERED = EnumSet.of(
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.DECIMAL,
            Type.TypeID.DATE,
            Type.TypeID.TIMESTAMP,
            Type.TypeID.STRING);

    private final Types.NestedField field;
    private final int position;
    private final Comparator<Object> order;
    private @Nullable Object least;
    private @Nullable Object greatest;
    private boolean hasNull;

    /** In Iceberg's internal form. */
    record Bounds(@Nullable Object least, @Nullable Object greatest, boolean hasNull) {}

    /** @param position of the column in the batches */
    KeyRange(Types.NestedField field, int position) {
        this.field = field;
        this.position = position;
        this.order = Comparators.forType(field.type().asPrimitiveType());
    }

    /** Whether all writers bound this type alike, and equal keys are equal to Iceberg too. */
    static boolean suits(Type type) {
        return ORDERED.contains(type.typeId());
    }

    synchronized void add(Batch batch) {
        Vector values = batch.vectors().get(position);
        for (int row = 0; row < batch.size(); row++) {
            if (!batch.shows(row)) {
                continue;
            }
            Object given = values.get(row);
            if (given == null) {
                hasNull = true;
            } else {
                include(InternalValues.of(field.type(), given));
            }
        }
    }

    synchronized Bounds bounds() {
        return new Bounds(least, greatest, hasNull);
    }

    synchronized void adopt(Bounds other) {
        hasNull |= other.hasNull;
        Stream.of(other.least, other.greatest).filter(Objects::nonNull).forEach(this::include);
    }

    private void include(Object value) {
        least = least == null || order.compare(value, least) < 0 ? value : least;
        greatest = greatest == null || order.compare(value, greatest) > 0 ? value : greatest;
    }

    /** True for every row that may have one of the keys. */
    synchronized Expression filter() {
        Expression within = least == null || greatest == null
                ? Expressions.alwaysFalse()
                : Expressions.and(
                        Expressions.greaterThanOrEqual(field.name(), least),
                        Expressions.lessThanOrEqual(field.name(), greatest));
        if (field.type().typeId() == Type.TypeID.TIMESTAMP
                && least instanceof Long low
                && greatest instanceof Long high) {
            within = DoubtfulBounds.orInMillis(within, field.name(), low, high);
        }
        return hasNull ? Expressions.or(within, Expressions.isNull(field.name())) : within;
    }
}
