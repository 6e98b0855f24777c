package dev.firth.rows.iceberg;

import dev.firth.rows.Batch;
import dev.firth.rows.Values;
import dev.firth.rows.Vector;
import dev.firth.rows.files.DataFiles;
import dev.firth.rows.lake.IcebergTypes;
import java.time.LocalDate;
import java.time.temporal.ChronoField;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.LongUnaryOperator;
import java.util.function.UnaryOperator;
import org.apache.iceberg.PartitionField;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.UnknownTransform;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** Applies a table's partition transforms to rows. A result that is a count, such as of days, is a {@code Long}. */
final class RowPartitioner implements DataFiles.Partitioner {
    private static final long MICROS_PER_HOUR = Values.MICROS_PER_DAY / 24;

    private final List<Part> parts = new ArrayList<>();

    /** @param columns as the batches have them */
    RowPartitioner(PartitionSpec spec, List<Types.NestedField> columns) {
        for (PartitionField field : spec.fields()) {
            List<Integer> path = new ArrayList<>();
            Type source = field.transform().isVoid() ? null : find(columns, field.sourceId(), path);
            if (!field.transform().isVoid() && (source == null || field.transform() instanceof UnknownTransform)) {
                throw LoadErrors.unwritable("is partitioned by " + field.transform() + " as " + field.name());
            }
            parts.add(source == null ? Part.VOID : Part.of(field, source, path));
        }
    }

    @Override
    public List<@Nullable Object> of(Batch batch, int row) {
        @Nullable Object[] values = new Object[parts.size()];
        for (int i = 0; i < values.length; i++) {
            values[i] = parts.get(i).of(batch, row);
        }
        return Arrays.asList(values);
    }

    /** A result of {@link #of}, in Iceberg's internal form. */
    List<@Nullable Object> internal(List<@Nullable Object> partition) {
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            Object value = partition.get(i);
            values.add(value == null ? null : InternalValues.of(parts.get(i).result, value));
        }
        return values;
    }

    private static @Nullable Type find(List<Types.NestedField> fields, int id, List<Integer> path) {
        for (int i = 0; i < fields.size(); i++) {
            Types.NestedField field = fields.get(i);
            if (field.fieldId() == id) {
                path.add(i);
                return field.type();
            } else if (field.type().isStructType()
                    && TypeUtil.indexById(field.type().asStructType()).containsKey(id)) {
                path.add(i);
                return find(field.type().asStructType().fields(), id, path);
            }
        }
        return null;
    }

    /**
     * One field of the partition.
     *
     * @param path the positions from the batch down to the source; none for a field that is always NULL
     * @param packed the same transform for days or microseconds from 1970 on, where it is plain arithmetic
     */
    private record Part(
            List<Integer> path,
            Type result,
            UnaryOperator<Object> transform,
            @Nullable LongUnaryOperator packed) {
        static final Part VOID = new Part(List.of(), Types.UnknownType.get(), value -> value, null);

        @SuppressWarnings("unchecked")
        static Part of(PartitionField field, Type source, List<Integer> path) {
            if (field.transform().isIdentity()) {
                return new Part(path, source, value -> value, null);
            }
            Type declared = field.transform().getResultType(source);
            Type result = declared instanceof Types.DateType ? Types.IntegerType.get() : declared;
            Function<Object, ?> bound = (Function<Object, ?>) field.transform().bind(source);
            return new Part(
                    path,
                    result,
                    value -> Objects.requireNonNull(
                            IcebergTypes.value(result, bound.apply(InternalValues.of(source, value)))),
                    arithmetic(field.transform().toString(), source));
        }

        private static @Nullable LongUnaryOperator arithmetic(String transform, Type source) {
            if (!(source instanceof Types.DateType || source instanceof Types.TimestampType)) {
                return null;
            }
            long perDay = source instanceof Types.DateType ? 1 : Values.MICROS_PER_DAY;
            return switch (transform) {
                case "hour" -> value -> value / MICROS_PER_HOUR;
                case "day" -> value -> value / perDay;
                case "month" ->
                    value -> LocalDate.ofEpochDay(value / perDay).getLong(ChronoField.PROLEPTIC_MONTH) - 1970 * 12;
                case "year" -> value -> LocalDate.ofEpochDay(value / perDay).getYear() - 1970L;
                default -> null;
            };
        }

        @Nullable
        Object of(Batch batch, int row) {
            Vector vector = path.isEmpty() ? null : batch.vectors().get(path.get(0));
            if (packed != null && vector instanceof Vector.Longs longs && !longs.isNull(row)) {
                long count = longs.values()[row];
                if (count >= 0) {
                    return packed.applyAsLong(count);
                }
            }
            Object value = vector == null ? null : vector.get(row);
            for (int depth = 1; value != null && depth < path.size(); depth++) {
                value = ((Object[]) value)[path.get(depth)];
            }
            return value == null ? null : transform.apply(value);
        }
    }
}
