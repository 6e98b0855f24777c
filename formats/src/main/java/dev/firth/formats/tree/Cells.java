package dev.firth.formats.tree;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.FileField;
import dev.firth.formats.parquet.LeafReader;
import dev.firth.formats.parquet.LeafType;
import dev.firth.formats.parquet.LeafValues;
import dev.firth.formats.parquet.RowGroupReader;
import java.util.Arrays;
import org.apache.iceberg.types.Type;
import org.jspecify.annotations.Nullable;

/** One column of one row group, decoded whole and with no object for a value. */
final class Cells {
    static final Cells ABSENT = new Cells();

    private static final int BATCH = 4096;

    private final LeafType type;
    private final boolean[] present;
    /** The value, or where its bytes start in {@link #arena} above their length. */
    private final long[] numbers;

    private byte @Nullable [] arena;
    private int used;

    private Cells() {
        this.type = new LeafType(LeafType.Kind.NULL, 0, 0);
        this.present = new boolean[0];
        this.numbers = new long[0];
    }

    Cells(RowGroupReader group, FileField field) {
        int rows = Math.toIntExact(group.getRowCount());
        this.type = LeafType.of(field);
        this.present = new boolean[rows];
        this.numbers = new long[rows];
        LeafReader reader = group.leaf(field, Math.min(rows, BATCH));
        long[] entries = null;
        for (int done = 0; done < rows; ) {
            int count = Math.min(Math.min(BATCH, rows - done), reader.available());
            reader.read(count);
            LeafValues dictionary = reader.dictionary();
            if (dictionary == null) {
                pack(reader.values(), count, numbers, done);
            } else {
                if (entries == null) {
                    entries = new long[reader.entries()];
                    pack(dictionary, entries.length, entries, 0);
                }
                for (int i = 0; i < count; i++) {
                    numbers[done + i] = entries[reader.codes()[i]];
                }
            }
            boolean[] nulls = reader.nulls();
            for (int i = 0; i < count; i++) {
                present[done + i] = nulls == null || !nulls[i];
            }
            done += count;
        }
    }

    boolean has(int row) {
        return row < present.length && present[row];
    }

    long number(int row, long otherwise) {
        return has(row) ? numbers[row] : otherwise;
    }

    @Nullable
    Long boxed(int row) {
        return has(row) ? (Long) numbers[row] : null;
    }

    byte @Nullable [] bytes(int row) {
        return arena == null || !has(row)
                ? null
                : Arrays.copyOfRange(arena, start(row), start(row) + (int) numbers[row]);
    }

    @Nullable
    String text(int row) {
        return arena == null || !has(row) ? null : new String(arena, start(row), (int) numbers[row], UTF_8);
    }

    /** Null also where the stored type does not widen to this one. */
    @Nullable
    Object value(int row, Type.PrimitiveType to) {
        return has(row) ? StoredValues.read(type, numbers[row], bytes(row), to) : null;
    }

    private int start(int row) {
        return (int) (numbers[row] >>> Integer.SIZE);
    }

    private void pack(LeafValues values, int count, long[] into, int at) {
        if (values.longs().length > 0) {
            System.arraycopy(values.longs(), 0, into, at, count);
            return;
        }
        byte[] room = arena == null ? new byte[256] : arena;
        for (int i = 0; i < count; i++) {
            int length = Math.max(0, values.lengths()[i]);
            if (room.length - used < length) {
                room = Arrays.copyOf(room, Math.max(used + length, room.length * 2));
            }
            if (length > 0) {
                System.arraycopy(values.bytes(), values.starts()[i], room, used, length);
            }
            into[at + i] = (long) used << Integer.SIZE | length;
            used += length;
        }
        arena = room;
    }
}
