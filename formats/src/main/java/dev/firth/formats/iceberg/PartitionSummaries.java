package dev.firth.formats.iceberg;

import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Set;
import org.apache.iceberg.types.Comparators;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.iceberg.util.NaNUtil;
import org.jspecify.annotations.Nullable;

/** The range of each partition field in one manifest, by which a reader skips the manifest. */
final class PartitionSummaries {
    private final IdentitySpec spec;
    private final Set<Partition> partitions = Collections.newSetFromMap(new IdentityHashMap<>());

    PartitionSummaries(IdentitySpec spec) {
        this.spec = spec;
    }

    void add(Partition partition) {
        partitions.add(partition);
    }

    /** The manifest list's {@code partitions} field. */
    byte[] encode() {
        AvroBuffer out = new AvroBuffer(64);
        out.writePresent();
        if (!spec.fields().isEmpty()) {
            out.writeLong(spec.fields().size());
        }
        for (int i = 0; i < spec.fields().size(); i++) {
            Type type = spec.fields().get(i).type();
            Comparator<Object> order = Comparators.forType(type.asPrimitiveType());
            boolean hasNull = false;
            Object lower = null;
            Object upper = null;
            for (Partition partition : partitions) {
                Object value = partition.get(i);
                if (value == null) {
                    hasNull = true;
                } else if (NaNUtil.isNaN(value)) {
                    // Engines order NaN above every number, but no bound may be NaN. So this manifest is never skipped.
                    return new byte[] {0};
                } else {
                    lower = lower == null || order.compare(value, lower) < 0 ? value : lower;
                    upper = upper == null || order.compare(value, upper) > 0 ? value : upper;
                }
            }
            out.writeLittleEndian(hasNull ? 1 : 0, 1);
            out.writePresent();
            out.writeLittleEndian(0, 1);
            out.writeOptionalBytes(bound(type, lower));
            out.writeOptionalBytes(bound(type, upper));
        }
        out.writeLong(0);
        return out.toArray();
    }

    /** Reads the field as it is, to be written again. */
    static byte[] copy(AvroCursor in) {
        int start = in.position;
        if (in.isPresent()) {
            long count = in.readLong();
            for (long i = 0; i < count; i++) {
                in.skip(1);
                in.skip(in.isPresent() ? 1 : 0);
                in.skip(in.isPresent() ? in.readInt() : 0);
                in.skip(in.isPresent() ? in.readInt() : 0);
            }
            in.skip(count > 0 ? 1 : 0);
        }
        int length = in.position - start;
        in.position = start;
        return in.readFixed(length);
    }

    private static byte @Nullable [] bound(Type type, @Nullable Object value) {
        return value == null ? null : ByteBuffers.toByteArray(Conversions.toByteBuffer(type, value));
    }
}
