package dev.firth.server;

import dev.firth.server.http.Refusal;
import java.util.List;
import org.apache.iceberg.Schema;
import org.apache.iceberg.expressions.And;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.expressions.NamedReference;
import org.apache.iceberg.expressions.Not;
import org.apache.iceberg.expressions.Or;
import org.apache.iceberg.expressions.UnboundPredicate;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** The columns that a plan request names, and the values that its filter gives them. */
record PlanColumns(Schema schema, boolean caseSensitive) {
    Types.NestedField find(String name) {
        Types.NestedField field = caseSensitive ? schema.findField(name) : schema.caseInsensitiveFindField(name);
        if (field == null) {
            throw Refusal.badRequest("The table has no column " + name + ". For an old name, set use-snapshot-schema");
        }
        return field;
    }

    /** JSON loses the types of a filter's values. This restores those that Iceberg's own conversions cannot. */
    Expression typed(@Nullable Expression filter) {
        if (filter instanceof And and) {
            return Expressions.and(typed(and.left()), typed(and.right()));
        } else if (filter instanceof Or or) {
            return Expressions.or(typed(or.left()), typed(or.right()));
        } else if (filter instanceof Not not) {
            return Expressions.not(typed(not.child()));
        } else if (filter instanceof UnboundPredicate<?> predicate
                && predicate.term() instanceof NamedReference<?> column
                && predicate.literals() != null) {
            Types.NestedField field = find(column.name());
            List<Object> values = predicate.literals().stream()
                    .map(literal -> typed(field, literal.value()))
                    .toList();
            return Expressions.predicate(predicate.op(), Expressions.ref(column.name()), values);
        }
        return filter == null ? Expressions.alwaysTrue() : filter;
    }

    private static Object typed(Types.NestedField field, Object value) {
        Type type = field.type();
        if (type.typeId() == Type.TypeID.TIMESTAMP_NANO && value instanceof Number) {
            // Java's client sends microseconds and nanoseconds alike.
            throw Refusal.badRequest(
                    "A number has no clear unit for " + field.name() + ". Give the time as ISO 8601 text");
        } else if (value instanceof CharSequence text) {
            boolean floating = type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE;
            if (floating && text.toString().matches("-?Infinity")) {
                double infinity = Double.parseDouble(text.toString());
                return type.typeId() == Type.TypeID.FLOAT ? (Object) (float) infinity : (Object) infinity;
            } else if (type.equals(Types.TimestampType.withZone())
                    && text.toString().matches(".*T[\\d:.]+")) {
                // PyIceberg writes an instant in UTC, and leaves the offset out.
                return text + "+00:00";
            }
        }
        return value;
    }
}
