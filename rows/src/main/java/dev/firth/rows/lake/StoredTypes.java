package dev.firth.rows.lake;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafType;
import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.jspecify.annotations.Nullable;

/** The types that a Parquet file gives its own fields. */
final class StoredTypes {
    private StoredTypes() {}

    static ColumnType of(FileField field) {
        return switch (field.shape()) {
            case PRIMITIVE -> leaf(field);
            case LIST, TWO_LEVEL_LIST, BARE_LIST ->
                ColumnType.list(of(field.children().get(0)));
            case MAP ->
                ColumnType.map(of(field.children().get(0)), of(field.children().get(1)));
            case VARIANT -> ColumnType.VARIANT;
            case STRUCT -> {
                List<Column> fields = new ArrayList<>();
                for (FileField child : field.children()) {
                    fields.add(new Column(child.name(), of(child)));
                }
                yield ColumnType.struct(fields);
            }
        };
    }

    /** The type that holds the values of both, for files of one table. Null if there is none. */
    static @Nullable ColumnType merge(ColumnType one, ColumnType other) {
        if (one.equals(other) || other.kind() == Kind.NULL) {
            return one;
        } else if (one.kind() == Kind.NULL) {
            return other;
        } else if (one.kind() != other.kind()) {
            Set<Kind> kinds = EnumSet.of(one.kind(), other.kind());
            return kinds.equals(EnumSet.of(Kind.FLOAT, Kind.DOUBLE))
                    ? ColumnType.DOUBLE
                    : kinds.equals(EnumSet.of(Kind.INTEGER, Kind.DECIMAL)) ? ColumnType.NUMBER : null;
        } else if (one.kind() == Kind.DECIMAL) {
            int scale = Math.max(one.scale(), other.scale());
            int whole = Math.max(one.precision() - one.scale(), other.precision() - other.scale());
            return one.precision() == 0 || other.precision() == 0
                    ? ColumnType.NUMBER
                    : ColumnType.decimal(whole + scale, scale);
        } else if (!one.isNested()) {
            return one.precision() >= other.precision() ? one : other;
        }
        Map<String, Column> children = new LinkedHashMap<>();
        one.children().forEach(child -> children.put(child.name(), child));
        for (Column child : other.children()) {
            Column known = children.get(child.name());
            ColumnType merged = known == null ? child.type() : merge(known.type(), child.type());
            if (merged == null) {
                return null;
            }
            children.put(child.name(), new Column(child.name(), merged));
        }
        return new ColumnType(one.kind(), 0, 0, List.copyOf(children.values()), null, "");
    }

    static boolean isUuid(FileField leaf) {
        return leaf.type().getLogicalTypeAnnotation() instanceof LogicalTypeAnnotation.UUIDLogicalTypeAnnotation;
    }

    static PrimitiveTypeName physical(FileField leaf) {
        return leaf.type().asPrimitiveType().getPrimitiveTypeName();
    }

    private static ColumnType leaf(FileField leaf) {
        LogicalTypeAnnotation annotation = leaf.type().getLogicalTypeAnnotation();
        if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            return ColumnType.of(
                    timestamp.isAdjustedToUTC() ? Kind.INSTANT : Kind.TIMESTAMP, digits(timestamp.getUnit()));
        } else if (annotation instanceof TimeLogicalTypeAnnotation time) {
            return ColumnType.of(Kind.TIME, digits(time.getUnit()));
        }
        LeafType stored = LeafType.of(leaf);
        return switch (stored.kind()) {
            case BOOLEAN -> ColumnType.BOOLEAN;
            case INT ->
                annotation instanceof IntLogicalTypeAnnotation integer
                        ? ColumnType.of(Kind.INTEGER, integer.getBitWidth() * (integer.isSigned() ? 1 : 2))
                        : ColumnType.INT;
            case UNSIGNED_INT, LONG -> ColumnType.LONG;
            case UNSIGNED_LONG -> ColumnType.decimal(20, 0);
            case FLOAT -> ColumnType.FLOAT;
            case DOUBLE -> ColumnType.DOUBLE;
            case DECIMAL, VARYING_DECIMAL -> ColumnType.decimal(stored.precision(), stored.scale());
            case DATE -> ColumnType.DATE;
            case INT96 -> ColumnType.of(Kind.INSTANT, 9);
            case TEXT -> isText(annotation) ? ColumnType.STRING : ColumnType.BINARY;
            case BYTES -> ColumnType.BINARY;
            case FIXED_BYTES ->
                annotation == null
                        ? ColumnType.BINARY
                        : isUuid(leaf) ? ColumnType.STRING : ColumnType.other(annotation.toString());
            case NULL -> ColumnType.NULL;
            case MILLIS, MICROS, NANOS, OTHER -> ColumnType.other(String.valueOf(annotation));
        };
    }

    private static boolean isText(@Nullable LogicalTypeAnnotation annotation) {
        return annotation instanceof LogicalTypeAnnotation.StringLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.EnumLogicalTypeAnnotation
                || annotation instanceof LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
    }

    private static int digits(LogicalTypeAnnotation.TimeUnit unit) {
        return switch (unit) {
            case MILLIS -> 3;
            case MICROS -> 6;
            case NANOS -> 9;
        };
    }
}
