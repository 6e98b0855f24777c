package dev.firth.overlay;

import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import org.apache.iceberg.ContentFile;
import org.jspecify.annotations.Nullable;

/** A file's six maps of statistics by column ID. Iceberg tells a map that is missing from one that is empty. */
record Statistics(
        @Nullable Map<Integer, Long> sizes,
        @Nullable Map<Integer, Long> values,
        @Nullable Map<Integer, Long> nulls,
        @Nullable Map<Integer, Long> nans,
        @Nullable Map<Integer, ByteBuffer> lower,
        @Nullable Map<Integer, ByteBuffer> upper) {
    static final Statistics NONE = new Statistics(null, null, null, null, null, null);

    static void write(ContentFile<?> file, Encoder out) {
        write(file.columnSizes(), out);
        write(file.valueCounts(), out);
        write(file.nullValueCounts(), out);
        write(file.nanValueCounts(), out);
        write(file.lowerBounds(), out);
        write(file.upperBounds(), out);
    }

    static Statistics read(ByteBuffer in, IntPredicate wanted) {
        return new Statistics(
                counts(in, wanted),
                counts(in, wanted),
                counts(in, wanted),
                counts(in, wanted),
                bounds(in, wanted),
                bounds(in, wanted));
    }

    Statistics only(Set<Integer> ids) {
        return new Statistics(
                only(sizes, ids),
                only(values, ids),
                only(nulls, ids),
                only(nans, ids),
                only(lower, ids),
                only(upper, ids));
    }

    private static <V> @Nullable Map<Integer, V> only(@Nullable Map<Integer, V> all, Set<Integer> ids) {
        if (all == null) {
            return null;
        }
        Map<Integer, V> kept = new HashMap<>(all);
        kept.keySet().retainAll(ids);
        return kept;
    }

    private static void write(@Nullable Map<Integer, ?> map, Encoder out) {
        out.number(map == null ? 0 : map.size() + 1);
        if (map != null) {
            map.forEach((id, value) -> {
                out.number(id);
                if (value instanceof ByteBuffer bound) {
                    out.bytes(bound);
                } else {
                    out.number((Long) value);
                }
            });
        }
    }

    private static @Nullable Map<Integer, Long> counts(ByteBuffer in, IntPredicate wanted) {
        int size = Encoder.readInt(in) - 1;
        Map<Integer, Long> counts = new HashMap<>();
        for (int i = 0; i < size; i++) {
            int id = Encoder.readInt(in);
            long count = Encoder.readNumber(in);
            if (wanted.test(id)) {
                counts.put(id, count);
            }
        }
        return size < 0 ? null : counts;
    }

    private static @Nullable Map<Integer, ByteBuffer> bounds(ByteBuffer in, IntPredicate wanted) {
        int size = Encoder.readInt(in) - 1;
        Map<Integer, ByteBuffer> bounds = new HashMap<>();
        for (int i = 0; i < size; i++) {
            int id = Encoder.readInt(in);
            if (wanted.test(id)) {
                bounds.put(id, ByteBuffer.wrap(Encoder.readBytes(in)));
            } else {
                Encoder.skipBytes(in);
            }
        }
        return size < 0 ? null : bounds;
    }
}
