package dev.firth.rows.lake;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.ParquetFile;
import dev.firth.formats.parquet.WriterCalendar;
import dev.firth.rows.Vector;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/** A data file as its table's format has it read. */
interface DataFile {
    Location location();

    /** The size on record. */
    long size();

    /** As {@link Part#plainFile}. */
    default @Nullable ObjectInfo listed() {
        return null;
    }

    /** The value that a field has in every row, whatever the file holds. Null if the file decides. */
    Vector.@Nullable Constant constant(TableField field);

    /** Checks the file against what the table says of it, and tells how to read it. */
    Rules rules(ParquetFile opened);

    /** Checks the number of rows, the deleted among them, against what the table says. */
    default void requireRows(long rows) {}

    /** The value of a field that the file lacks. */
    default @Nullable Object absent(TableField field, boolean topLevel) {
        return field.initial();
    }

    /** The positions of the deleted among so many rows, or null. */
    default @Nullable BitSet deleted(long rows) {
        return null;
    }

    /** The error for a file that is gone. */
    FirthException missing(FirthException cause);

    /** Called after each read, also one that found the file damaged. */
    default void finish() {}

    /** How fields are found. */
    interface Finder {
        /** The position among a struct's fields, or -1. */
        int find(TableField field, FileField struct);
    }

    /**
     * How to read one file.
     *
     * @param strict whether only Iceberg's few promotions lead from a stored type to a column's
     */
    record Rules(Finder finder, WriterCalendar calendar, boolean strict) {}

    /** Marks a position, and refuses one that no real file has. */
    static void mark(BitSet deleted, long position, Location file) {
        if (position < 0 || position >= Integer.MAX_VALUE) {
            throw LakeErrors.positionTooHigh(file, position);
        }
        deleted.set((int) position);
    }
}
