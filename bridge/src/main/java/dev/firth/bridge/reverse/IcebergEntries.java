package dev.firth.bridge.reverse;

import dev.firth.formats.delta.FileEntry;
import dev.firth.formats.delta.FileStats;
import dev.firth.formats.delta.PartitionValues;
import dev.firth.formats.delta.PrimitiveTypes;
import dev.firth.formats.iceberg.DoubtfulBounds;
import dev.firth.formats.iceberg.Partition;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.storage.Location;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.jspecify.annotations.Nullable;

/** A manifest's entry as a log's. */
final class IcebergEntries {
    private IcebergEntries() {}

    static FileEntry entry(Location root, IcebergLayout layout, DataFile file, PartitionSpec spec, long time) {
        Map<Integer, @Nullable Object> identities = Partition.identities(file, spec);
        Map<String, @Nullable String> partition = new LinkedHashMap<>();
        for (Types.NestedField column : layout.partitions()) {
            partition.put(
                    layout.physicalName(column),
                    PartitionValues.text(plain(column.type(), identities.get(column.fieldId()))));
        }
        FileStats stats = new FileStats(file.recordCount());
        for (IcebergLayout.Leaf leaf : layout.leaves()) {
            Type.TypeID type = leaf.type().typeId();
            // Some writers count neither the values nor the nulls of a field whose struct is null.
            boolean counted = leaf.path().size() == 1 || count(file.valueCounts(), leaf.id()) == file.recordCount();
            boolean bounded = !DoubtfulBounds.mayHaveAnotherUnit(file, leaf.id(), leaf.type());
            stats.add(
                    leaf.path(),
                    counted ? count(file.nullValueCounts(), leaf.id()) : -1,
                    (type == Type.TypeID.FLOAT || type == Type.TypeID.DOUBLE)
                            && count(file.nanValueCounts(), leaf.id()) != 0,
                    bounded ? plain(leaf.type(), bound(file.lowerBounds(), leaf.id(), leaf.type())) : null,
                    bounded ? plain(leaf.type(), bound(file.upperBounds(), leaf.id(), leaf.type())) : null);
        }
        return FileEntry.of(
                root, Location.parse(file.location()), partition, file.fileSizeInBytes(), time, stats.toJson());
    }

    /** Whether all of Delta's readers get a partition value back from its text. */
    static boolean isSpelled(Type type, @Nullable Object stored) {
        Object value = plain(type, stored);
        if (value instanceof String text) {
            return !text.isEmpty() && !text.equals("__HIVE_DEFAULT_PARTITION__");
        } else if (value instanceof Double number) {
            return Double.isFinite(number) && !number.equals(-0.0);
        } else if (value instanceof LocalDate date) {
            return isOrdinary(date);
        } else if (value instanceof Instant instant) {
            return isOrdinary(LocalDate.ofInstant(instant, ZoneOffset.UTC));
        }
        return !(value instanceof LocalDateTime time) || isOrdinary(time.toLocalDate());
    }

    /** -1 if it is not known. */
    static long count(@Nullable Map<Integer, Long> counts, int id) {
        Long count = counts == null ? null : counts.get(id);
        return count == null ? -1 : count;
    }

    /** Null if there is none, or it does not decode, as a text that was cut inside a character. */
    static @Nullable Object bound(@Nullable Map<Integer, ByteBuffer> bounds, int id, Type type) {
        try {
            return bounds == null ? null : Conversions.fromByteBuffer(type, bounds.get(id));
        } catch (RuntimeException e) {
            return null;
        }
    }

    /** Delta Kernel parses earlier dates in the Julian calendar. */
    private static boolean isOrdinary(LocalDate date) {
        return PartitionValues.isSpelledAlike(date) && date.toEpochDay() > WriterCalendar.FIRST_COMMON_DAY;
    }

    private static @Nullable Object plain(Type type, @Nullable Object value) {
        if (value instanceof CharSequence text) {
            return text.toString();
        } else if (value instanceof Float number) {
            // Spelled as its double, it stays right when the column is promoted.
            return number.doubleValue();
        }
        return PrimitiveTypes.plain(type, value);
    }
}
