package dev.firth.rows.lake;

import dev.firth.formats.parquet.ChunkBounds;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.RowGroupReader;
import dev.firth.rows.Condition;
import dev.firth.rows.Vector;
import dev.firth.rows.filter.Range;
import java.time.DateTimeException;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Tells, for one file, which of its row groups a filter rules out. */
record Skipper(Condition filter, DataFile file, List<TableField> fields) {
    /** By its partition values, with no request. */
    boolean skipsFile() {
        return !mayPass(field -> Range.ANY);
    }

    boolean skips(RowGroupReader group, FileField root, FieldBinder binder, DataFile.Rules rules) {
        return !mayPass(field -> {
            int position = binder.locate(field, root);
            if (position < 0) {
                return Range.exactly(file.absent(field, true));
            }
            FileField stored = root.children().get(position);
            return stored.shape() != FileField.Shape.PRIMITIVE || FieldBinder.holdsOnlyNulls(stored)
                    ? Range.ANY
                    : range(field, stored, group, binder, rules);
        });
    }

    private boolean mayPass(Function<TableField, Range> stored) {
        return Range.mayPass(filter, column -> {
            for (TableField field : fields) {
                if (field.name().equals(column.name()) && field.type().equals(column.type())) {
                    Vector.Constant constant = file.constant(field);
                    return constant == null ? stored.apply(field) : Range.exactly(constant.value());
                }
            }
            return Range.ANY;
        });
    }

    private static Range range(
            TableField field, FileField stored, RowGroupReader group, FieldBinder binder, DataFile.Rules rules) {
        ChunkBounds bounds = ChunkBounds.of(group, stored);
        LeafType leaf = LeafType.of(stored);
        // Recounting the Julian calendar does not keep the order.
        boolean ordered = !(rules.calendar().hybrid() && (leaf.isTimestamp() || leaf.kind() == LeafType.Kind.DATE));
        LeafConversion conversion = binder.leaf(field, stored, field.name());
        return new Range(
                ordered ? convert(conversion, bounds.low()) : null,
                ordered ? convert(conversion, bounds.high()) : null,
                bounds.nulls() != 0,
                bounds.nulls() != group.getRowCount());
    }

    private static @Nullable Object convert(LeafConversion conversion, @Nullable Object bound) {
        try {
            return bound == null ? null : conversion.convert(bound);
        } catch (ArithmeticException | DateTimeException beyondItsType) {
            return null;
        }
    }
}
