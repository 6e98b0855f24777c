package dev.firth.bridge;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.delta.StatsChoice;
import dev.firth.formats.delta.TableDefinition;
import dev.firth.formats.parquet.ChunkBounds;
import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafStatistics;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.RowGroupReader;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * Delta's statistics of a file, from its footer. A client's manifest would not do: the view tells its writers to keep
 * only counts for most types, and nothing vouches for its bounds.
 */
final class FooterStats {
    private final Layout layout;
    private final StatsChoice choice;

    FooterStats(Layout layout, TableDefinition definition) {
        this.layout = layout;
        this.choice = new StatsChoice(layout.state(), definition);
    }

    /** @param nans counts by field ID, where the writer gives them */
    String of(ParquetFile file, Map<Integer, Long> nans) {
        FileStats stats = new FileStats(file.rowCount());
        add(stats, file, nans, layout.columns(), file.root(), List.of());
        return stats.toJson();
    }

    private void add(
            FileStats stats,
            ParquetFile file,
            Map<Integer, Long> nans,
            List<Column> columns,
            FileField struct,
            List<String> above) {
        for (Column column : columns) {
            int position = struct.indexOfId(column.id());
            if (position < 0) {
                continue;
            }
            FileField field = struct.children().get(position);
            List<String> path = Stream.concat(above.stream(), Stream.of(column.physicalName()))
                    .toList();
            if (column.type().isStructType() && field.shape() == FileField.Shape.STRUCT) {
                add(stats, file, nans, column.children(), field, path);
            } else if (column.type().isPrimitiveType()
                    && field.shape() == FileField.Shape.PRIMITIVE
                    && choice.wants(path)) {
                addLeaf(stats, file, field, column.type(), path, Objects.equals(nans.get(column.id()), 0L));
            }
        }
    }

    private static void addLeaf(
            FileStats stats, ParquetFile file, FileField field, Type type, List<String> path, boolean hasNoNaN) {
        LeafType stored = LeafType.of(field);
        boolean bounded = LeafConversions.readsAsItIs(stored, type);
        long nulls = 0;
        Object low = null;
        Object high = null;
        for (RowGroupReader group : file.rowGroups()) {
            ChunkBounds chunk = ChunkBounds.of(group, field);
            nulls = nulls < 0 || chunk.nulls() < 0 ? -1 : nulls + chunk.nulls();
            Object least = chunk.low();
            Object most = chunk.high();
            if (least != null && most != null) {
                low = low == null || compare(least, low) < 0 ? least : low;
                high = high == null || compare(most, high) > 0 ? most : high;
            } else {
                bounded &= chunk.nulls() == group.getRowCount();
            }
        }
        if (stored.kind() == LeafType.Kind.FLOAT || stored.kind() == LeafType.Kind.DOUBLE) {
            LeafStatistics leaf = file.statistics(field);
            stats.add(
                    path, nulls, !hasNoNaN && !leaf.rulesOutNaN(), leaf.floatingBound(false), leaf.floatingBound(true));
        } else if (bounded && low != null && high != null) {
            stats.add(path, nulls, false, bound(type, stored, low), bound(type, stored, high));
        } else {
            stats.add(path, nulls, false, null, null);
        }
    }

    private static int compare(Object one, Object other) {
        return one instanceof Binary text
                ? Arrays.compareUnsigned(text.getBytes(), ((Binary) other).getBytes())
                : Long.compare(((Number) one).longValue(), ((Number) other).longValue());
    }

    /** A writer that cuts a bound short may cut a character in two, and that bound is left out. */
    private static @Nullable Object bound(Type type, LeafType stored, Object value) {
        if (value instanceof Binary bytes) {
            String text = bytes.toStringUsingUTF8();
            return type.typeId() == Type.TypeID.STRING && Arrays.equals(text.getBytes(UTF_8), bytes.getBytes())
                    ? text
                    : null;
        }
        return type.typeId() == Type.TypeID.DECIMAL ? stored.decimal(value) : PrimitiveTypes.plain(type, value);
    }
}
