package dev.firth.copy.convert;

import dev.firth.rows.Batch;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Vector;
import dev.firth.rows.sink.SinkColumn;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Converts one column of batch after batch, for one thread. Packed values that already fit are not unpacked. */
public final class VectorConversion {
    private final Conversion conversion;
    private final ColumnType to;
    private final SinkColumn.@Nullable Limit limit;
    private final boolean required;
    private @Nullable Vector dictionary;
    /** The last dictionary's entries, converted; absent if one of them does not fit. */
    private @Nullable Vector entries;

    /** Is told of each row that does not fit. What the vector then holds for that row means nothing. */
    public interface Misfits {
        void add(int row, String reason);
    }

    public VectorConversion(Conversion conversion, SinkColumn.@Nullable Limit limit, boolean required) {
        this.conversion = conversion;
        this.to = conversion.to();
        this.limit = limit;
        this.required = required;
    }

    public Vector apply(Vector given, Batch batch, Misfits misfits) {
        if (given instanceof Vector.Constant) {
            Vector one = whole(given, 1);
            if (one != null) {
                return new Vector.Constant(one.get(0));
            }
        } else if (given instanceof Vector.Coded coded) {
            Vector converted = entriesOf(coded);
            if (converted != null) {
                return checked(new Vector.Coded(converted, coded.entries(), coded.codes()), batch, null, misfits);
            }
        }
        Vector packed = relabeled(given, batch.size());
        return checked(packed == null ? unpacked(given, batch, misfits) : packed, batch, limit, misfits);
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Vector entriesOf(Vector.Coded coded) {
        if (coded.dictionary() != dictionary) {
            dictionary = coded.dictionary();
            entries = new VectorConversion(conversion, limit, false).whole(coded.dictionary(), coded.entries());
        }
        return entries;
    }

    /** Null unless every value fits. */
    private @Nullable Vector whole(Vector given, int size) {
        Batch batch = new Batch(size, List.of(given), null);
        boolean[] fits = {true};
        Misfits any = (row, reason) -> fits[0] = false;
        Vector packed = relabeled(given, size);
        Vector converted = checked(packed == null ? unpacked(given, batch, any) : packed, batch, limit, any);
        return fits[0] ? converted : null;
    }

    private Vector unpacked(Vector given, Batch batch, Misfits misfits) {
        @Nullable Object[] values = new Object[batch.size()];
        for (int row = 0; row < values.length; row++) {
            try {
                values[row] = batch.shows(row) ? conversion.apply(given.get(row)) : null;
            } catch (Misfit misfit) {
                misfits.add(row, String.valueOf(misfit.getMessage()));
            }
        }
        return new Vector.Plain(values);
    }

    private Vector checked(Vector values, Batch batch, SinkColumn.@Nullable Limit test, Misfits misfits) {
        for (int row = 0; (required || test != null) && row < batch.size(); row++) {
            String objection = !batch.shows(row)
                    ? null
                    : values.isNull(row)
                            ? required ? "is not allowed there" : null
                            : test == null ? null : test.objection(values, row);
            if (objection != null) {
                misfits.add(row, objection);
            }
        }
        return values;
    }

    /** The same arrays under the new type, or null if some value may not fit it. */
    private @Nullable Vector relabeled(Vector given, int size) {
        if (given instanceof Vector.Slices slices && slices.type().kind() == to.kind()) {
            return new Vector.Slices(to, slices.bytes(), slices.starts(), slices.lengths());
        }
        if (!(given instanceof Vector.Longs longs) || longs.type().kind() != to.kind()) {
            return null;
        }
        boolean fits = switch (to.kind()) {
            case INTEGER ->
                to.precision() >= Long.SIZE
                        || within(longs, size, -1L << (to.precision() - 1), ~(-1L << (to.precision() - 1)));
            case DECIMAL -> {
                long most = to.precision() > 18
                        ? Long.MAX_VALUE
                        : BigInteger.TEN.pow(to.precision()).longValue() - 1;
                yield to.precision() > 0 && longs.type().scale() == to.scale() && within(longs, size, -most, most);
            }
            case TIME, TIMESTAMP, INSTANT -> to.precision() >= 6;
            default -> to.kind() != Kind.OTHER;
        };
        return fits ? new Vector.Longs(to, longs.values(), longs.nulls()) : null;
    }

    private static boolean within(Vector.Longs longs, int size, long least, long most) {
        long[] values = longs.values();
        for (int row = 0; row < size; row++) {
            if ((values[row] < least || values[row] > most) && !longs.isNull(row)) {
                return false;
            }
        }
        return true;
    }
}
