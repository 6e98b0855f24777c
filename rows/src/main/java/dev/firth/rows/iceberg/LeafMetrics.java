package dev.firth.rows.iceberg;

import dev.firth.rows.files.FileFacts;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.TreeMap;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.MetricsModes;
import org.apache.iceberg.MetricsUtil;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.BinaryUtil;
import org.apache.iceberg.util.UnicodeUtil;
import org.jspecify.annotations.Nullable;

/** A file's statistics as a manifest has them, by the table's metrics modes. */
record LeafMetrics(Schema schema, MetricsConfig modes) {
    Metrics of(FileFacts facts) {
        Map<Integer, Long> sizes = new TreeMap<>();
        Map<Integer, Long> values = new TreeMap<>();
        Map<Integer, Long> nulls = new TreeMap<>();
        Map<Integer, Long> nans = new TreeMap<>();
        Map<Integer, ByteBuffer> lower = new TreeMap<>();
        Map<Integer, ByteBuffer> upper = new TreeMap<>();
        for (FileFacts.Leaf leaf : facts.leaves()) {
            int id = leaf.path().get(leaf.path().size() - 1).id();
            Type type = schema.findType(id);
            MetricsModes.MetricsMode mode = MetricsUtil.metricsMode(schema, modes, id);
            if (mode instanceof MetricsModes.None) {
                continue;
            }
            sizes.put(id, leaf.bytes());
            values.put(id, facts.rows());
            nulls.put(id, leaf.nulls());
            if (type.typeId() == Type.TypeID.FLOAT || type.typeId() == Type.TypeID.DOUBLE) {
                nans.put(id, leaf.nans());
            }
            // Engines disagree on the order of UUIDs, so any bounds would make one of them skip rows.
            if (!(mode instanceof MetricsModes.Counts) && type.typeId() != Type.TypeID.UUID) {
                int length = mode instanceof MetricsModes.Truncate cut ? cut.length() : Integer.MAX_VALUE;
                lower.compute(id, (same, none) -> bound(type, leaf.min(), length, false));
                upper.compute(id, (same, none) -> bound(type, leaf.max(), length, true));
            }
        }
        return new Metrics(facts.rows(), sizes, values, nulls, nans, lower, upper);
    }

    private static @Nullable ByteBuffer bound(Type type, @Nullable Object value, int length, boolean upper) {
        if (value == null || (type.typeId() == Type.TypeID.STRING && value instanceof byte[])) {
            return null;
        }
        Object bound = InternalValues.of(type, value);
        if (bound instanceof String text) {
            bound = upper ? UnicodeUtil.truncateStringMax(text, length) : UnicodeUtil.truncateStringMin(text, length);
        } else if (bound instanceof ByteBuffer bytes && type.typeId() == Type.TypeID.BINARY) {
            bound = upper ? BinaryUtil.truncateBinaryMax(bytes, length) : BinaryUtil.truncateBinaryMin(bytes, length);
        }
        return Conversions.toByteBuffer(type, bound);
    }
}
