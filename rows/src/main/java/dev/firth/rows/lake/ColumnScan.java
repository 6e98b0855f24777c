package dev.firth.rows.lake;

import dev.firth.formats.parquet.LeafReader;
import dev.firth.formats.parquet.LeafValues;
import dev.firth.rows.Vector;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** One column of one row group, a batch at a time. */
sealed interface ColumnScan {
    /** The most rows that the next batch may have. */
    default int available() {
        return Integer.MAX_VALUE;
    }

    Vector next(int count);

    /** A column that the file does not decide. */
    record Fixed(Vector.Constant value) implements ColumnScan {
        @Override
        public Vector next(int count) {
            return value;
        }
    }

    /** A nested column, put together record by record. */
    record Nested(Supplier<Object[]> records, FieldBinder.Converter converter) implements ColumnScan {
        /** Such values may be large, and all of a batch's are in memory at once. */
        private static final int MOST = 256;

        @Override
        public int available() {
            return MOST;
        }

        @Override
        public Vector next(int count) {
            @Nullable Object[] values = new Object[count];
            for (int row = 0; row < count; row++) {
                values[row] = converter.convertOrNull(records.get()[0]);
            }
            return new Vector.Plain(values);
        }
    }

    /** A primitive column, in bulk. */
    final class Flat implements ColumnScan {
        private final LeafReader reader;
        private final LeafConversion conversion;
        private final long[] room;
        private @Nullable Vector dictionary;

        Flat(LeafReader reader, LeafConversion conversion, int capacity) {
            this.reader = reader;
            this.conversion = conversion;
            this.room = room(capacity);
        }

        @Override
        public int available() {
            return reader.available();
        }

        @Override
        public Vector next(int count) {
            reader.read(count);
            LeafValues stored = reader.dictionary();
            if (stored == null) {
                return conversion.convert(reader.values(), reader.nulls(), count, room);
            }
            int entries = reader.entries();
            if (dictionary == null) {
                boolean[] nulls = new boolean[entries];
                nulls[entries - 1] = true;
                dictionary = conversion.convert(stored, nulls, entries, room(entries));
            }
            return new Vector.Coded(dictionary, entries, reader.codes());
        }

        private long[] room(int size) {
            return new long[conversion instanceof LeafConversion.Same ? 0 : size];
        }
    }
}
