package dev.firth.rows;

import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A table at the pin that was taken when it was opened. Every read uses that pin. */
public interface Source extends AutoCloseable {
    /** In lower case, such as {@code delta}, {@code csv} or {@code postgresql}. */
    String format();

    Pin pin();

    List<Column> columns();

    /** The columns in types that hold every value exactly, for a new table. For text, this may read all of it. */
    default List<Column> exactColumns() {
        return columns();
    }

    /**
     * All rows, in no set order.
     *
     * @param wanted some of {@link #columns()}, in the order that batches have them; none, to count rows
     */
    List<Part> parts(List<Column> wanted);

    /** Whether a column is stored as text with no type, so that {@link #parts} reads it as the type asked for. */
    default boolean takesAnyType(String column) {
        return this instanceof Untyped;
    }

    /** A text that changes when the same stored rows would be read as other values, as after a change of schema. */
    default String definition() {
        return columns().toString();
    }

    /** For showing progress: the rows in its files, deleted or not. -1 unless its metadata tells that cheaply. */
    default long storedRows() {
        return -1;
    }

    /** What a user should know about how the rows were read. Complete once they have been. */
    default List<String> warnings() {
        return List.of();
    }

    /** The same, by what each is about. Where several processes have read, one warning stands for its topic. */
    default Map<String, String> warningsByTopic() {
        Map<String, String> byTopic = new LinkedHashMap<>();
        warnings().forEach(warning -> byTopic.put(warning, warning));
        return byTopic;
    }

    /** Whether the reader met a variant with a number that it may have rounded. Known once the rows have been read. */
    default boolean roundedVariants() {
        return false;
    }

    /** A text from which {@link #isUnchangedSince} can tell, in a later run. Null where the source keeps no history. */
    default @Nullable String mark() {
        return null;
    }

    /** True only if it is certain that no row was written or deleted since the mark. */
    default boolean isUnchangedSince(String mark) {
        return mark.equals(mark());
    }

    /** The Delta table and version that this source reads, if it is a Delta table. */
    default @Nullable DeltaPoint delta() {
        return null;
    }

    /** The Delta table and version that this source claims to hold, if it is a mirror. */
    default @Nullable DeltaPoint mirrored() {
        return null;
    }

    /** The zone in which a mirror read its table's timestamp partition values, if it was told one. */
    default @Nullable ZoneId mirroredZone() {
        return null;
    }

    @Override
    default void close() {}

    /** A table whose list of files has statistics. */
    interface Pruning extends Source {
        /** As {@link #parts}, less the files that are said to hold no row for which the filter is true. */
        List<Part> candidates(List<Column> wanted, Condition filter);
    }

    /** A source that can choose rows itself, as a database does. */
    interface Filtering extends Source {
        /** The rows for which the condition is true, or null if it cannot be run here with exactly Firth's meaning. */
        @Nullable
        List<Part> parts(List<Column> wanted, Condition filter);

        /** The highest value among the rows that pass the filter, or null if it cannot be found here. */
        @Nullable
        Latest latest(Column column, @Nullable Condition filter);
    }

    /**
     * Text, whose {@link #columns()} have types that were only inferred. {@link #parts} takes a column with any type,
     * and reads its values as that type or refuses them. It never rounds: a number keeps digits beyond the type's
     * scale, and a column of integers or floats gives a {@code BigDecimal} for a value that it cannot hold.
     */
    interface Untyped extends Source {
        /** One of {@link #exactColumns}, with no warning about the types of the others. */
        Column exactColumn(String name);

        /** The type in which to read a column of this source and one of another, to compare the two. */
        ColumnType commonType(String column, Untyped other, String otherColumn);
    }
}
