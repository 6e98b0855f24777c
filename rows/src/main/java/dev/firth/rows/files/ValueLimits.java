package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.SinkColumn;
import java.util.EnumSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the values that files cannot hold, before they reach an encoder. */
public final class ValueLimits {
    private static final long HIGH_BITS = 0x8080808080808080L;
    private static final String NOT_TEXT = "is not valid Unicode text";

    private ValueLimits() {}

    /** Judges one value at any depth, without looking into it. */
    interface Test {
        @Nullable
        String objection(ColumnType type, Object value);
    }

    /** What {@link ParquetFormat} cannot hold in a column, or no reader would take. Null if the type tells all. */
    public static SinkColumn.@Nullable Limit parquet(ColumnType type) {
        if (type.kind() == Kind.STRING) {
            return ValueLimits::textObjection;
        }
        Set<Kind> doubtful = EnumSet.of(Kind.STRING, Kind.DATE, Kind.TIMESTAMP, Kind.INSTANT, Kind.VARIANT, Kind.MAP);
        SinkColumn.Limit limit = anywhere(type, part -> doubtful.contains(part.kind()), ValueLimits::parquetObjection);
        if (limit == null || StoredNumbers.inNanos(type)) {
            return limit;
        }
        return (values, row) -> values instanceof Vector.Longs ? null : limit.objection(values, row);
    }

    static SinkColumn.@Nullable Limit anywhere(ColumnType type, Predicate<ColumnType> doubtful, Test test) {
        return type.anywhere(doubtful) ? (values, row) -> walk(type, values.get(row), doubtful, test) : null;
    }

    static SinkColumn.Limit both(SinkColumn.@Nullable Limit first, SinkColumn.Limit second) {
        return first == null
                ? second
                : (values, row) -> {
                    String objection = first.objection(values, row);
                    return objection == null ? second.objection(values, row) : objection;
                };
    }

    static @Nullable String textObjection(Vector values, int row) {
        if (values instanceof Vector.Coded coded) {
            return textObjection(coded.dictionary(), coded.codes()[row]);
        } else if (values instanceof Vector.Slices slices
                && isAscii(slices.bytes(), slices.starts()[row], slices.lengths()[row])) {
            return null;
        }
        Object value = values.get(row);
        return value == null ? null : textObjection(value);
    }

    static @Nullable String textObjection(Object value) {
        if (value instanceof byte[] bytes) {
            return Values.ofBytes(ColumnType.STRING, bytes, 0, bytes.length) instanceof String ? null : NOT_TEXT;
        }
        return Values.hasHalfPair((String) value) ? NOT_TEXT : null;
    }

    private static @Nullable String parquetObjection(ColumnType type, Object value) {
        if (value instanceof Variant variant) {
            return VariantBytes.objection(variant);
        } else if (value instanceof List<?> pairs) {
            return pairs.stream().anyMatch(pair -> ((Object[]) pair)[0] == null) ? "has a NULL key" : null;
        } else if (type.kind() == Kind.STRING) {
            return textObjection(value);
        }
        return new StoredNumbers("", type).holds(value) ? null : "is outside what Parquet holds as " + type;
    }

    private static @Nullable String walk(
            ColumnType type, @Nullable Object value, Predicate<ColumnType> doubtful, Test test) {
        String objection = value != null && doubtful.test(type) ? test.objection(type, value) : null;
        if (value instanceof Object[] fields) {
            return objection == null ? walkFields(type, fields, doubtful, test) : objection;
        } else if (value instanceof List<?> items) {
            for (Iterator<?> rest = items.iterator(); objection == null && rest.hasNext(); ) {
                objection = type.kind() == Kind.MAP
                        ? walkFields(type, (Object[]) rest.next(), doubtful, test)
                        : walk(type.child(0), rest.next(), doubtful, test);
            }
        }
        return objection;
    }

    private static @Nullable String walkFields(
            ColumnType type, @Nullable Object[] fields, Predicate<ColumnType> doubtful, Test test) {
        String objection = null;
        for (int i = 0; objection == null && i < fields.length; i++) {
            objection = walk(type.child(i), fields[i], doubtful, test);
        }
        return objection;
    }

    private static boolean isAscii(byte[] bytes, int start, int length) {
        long seen = 0;
        int at = start;
        for (; at + 8 <= start + length; at += 8) {
            seen |= Bytes.longAt(bytes, at);
        }
        for (; at < start + length; at++) {
            seen |= bytes[at];
        }
        return (seen & HIGH_BITS) == 0;
    }
}
