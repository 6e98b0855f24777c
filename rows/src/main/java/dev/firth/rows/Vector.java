package dev.firth.rows;

import org.jspecify.annotations.Nullable;

/** One column of a batch. Its arrays may be longer than the batch, and are reused once the batch has been consumed. */
public sealed interface Vector {
    /** The value in the class that its kind names, which stays valid after the batch. */
    @Nullable
    Object get(int row);

    default boolean isNull(int row) {
        return get(row) == null;
    }

    /** Any values. */
    record Plain(@Nullable Object[] values) implements Vector {
        @Override
        public @Nullable Object get(int row) {
            return values[row];
        }
    }

    /** The same value in every row. */
    record Constant(@Nullable Object value) implements Vector {
        @Override
        public @Nullable Object get(int row) {
            return value;
        }
    }

    /**
     * Values that fit 64 bits: 0 or 1, an integer, a decimal's unscaled digits, the bits of a double (also for a float),
     * days or microseconds.
     *
     * @param nulls absent where no row is null
     */
    record Longs(ColumnType type, long[] values, boolean @Nullable [] nulls) implements Vector {
        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : Values.ofLong(type, values[row]);
        }

        @Override
        public boolean isNull(int row) {
            return nulls != null && nulls[row];
        }
    }

    /** Text or binary values, as ranges of one array. A null has the length -1. */
    record Slices(ColumnType type, byte[] bytes, int[] starts, int[] lengths) implements Vector {
        @Override
        public @Nullable Object get(int row) {
            return isNull(row) ? null : Values.ofBytes(type, bytes, starts[row], lengths[row]);
        }

        @Override
        public boolean isNull(int row) {
            return lengths[row] < 0;
        }
    }

    /**
     * Positions in a dictionary, which may hold a null. Batches that share a dictionary share the object, and it never
     * changes, so work on its entries can be kept.
     */
    record Coded(Vector dictionary, int entries, int[] codes) implements Vector {
        @Override
        public @Nullable Object get(int row) {
            return dictionary.get(codes[row]);
        }

        @Override
        public boolean isNull(int row) {
            return dictionary.isNull(codes[row]);
        }
    }
}
