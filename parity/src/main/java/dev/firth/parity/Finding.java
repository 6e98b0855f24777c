package dev.firth.parity;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A row that one side lacks, or a pair of rows with the columns in which they differ. */
record Finding(@Nullable KeyedRow left, @Nullable KeyedRow right, List<Integer> columns) {
    static Finding only(boolean onTheLeft, KeyedRow row) {
        return new Finding(onTheLeft ? row : null, onTheLeft ? null : row, List.of());
    }

    /** The left one, if there are two. */
    KeyedRow row() {
        return left == null ? Objects.requireNonNull(right) : left;
    }

    /** Each row and the columns, after their lengths. No row is empty. */
    byte[] toBytes() {
        byte[] one = left == null ? new byte[0] : left.bytes();
        byte[] other = right == null ? new byte[0] : right.bytes();
        ByteBuffer out = ByteBuffer.allocate(one.length + other.length + Integer.BYTES * (3 + columns.size()));
        out.putInt(one.length).put(one).putInt(other.length).put(other).putInt(columns.size());
        columns.forEach(out::putInt);
        return out.array();
    }

    static Finding read(ByteBuffer in) {
        KeyedRow one = readRow(in);
        KeyedRow other = readRow(in);
        List<Integer> columns = new ArrayList<>();
        for (int i = in.getInt(); i > 0; i--) {
            columns.add(in.getInt());
        }
        return new Finding(one, other, columns);
    }

    private static @Nullable KeyedRow readRow(ByteBuffer in) {
        byte[] bytes = new byte[in.getInt()];
        in.get(bytes);
        return bytes.length == 0 ? null : new KeyedRow(bytes);
    }
}
