package dev.firth.rows.text;

import com.fasterxml.jackson.core.io.NumberInput;
import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** How many digits a column's numbers need. */
final class Digits implements Serializable {
    /** Any decimal of so many digits is the shortest spelling of a double. */
    static final int SAFE_IN_DOUBLE = 15;

    private static final long serialVersionUID = 1L;
    private static final int MOST = 38;
    private static final int NARROW = 18;
    /** Digits to spare, so that a later file with larger values still fits the table. */
    private static final int ROOM = 2;

    private long whole;
    private long scale;
    private boolean exponent;
    private boolean beyondLong;
    private boolean beyondDouble;

    /** A number as Java spells it. */
    void add(String plain) {
        BigDecimal number = new BigDecimal(plain);
        add(number.signum() == 0 ? 0 : (long) number.precision() - number.scale(), number.scale());
        exponent |= plain.indexOf('e') >= 0 || plain.indexOf('E') >= 0;
        beyondLong |= number.scale() == 0 && number.unscaledValue().bitLength() >= Long.SIZE;
        if (!beyondDouble && (number.precision() > SAFE_IN_DOUBLE || Math.abs(number.scale()) > 200)) {
            double nearest = NumberInput.parseDouble(plain, true);
            beyondDouble = !Double.isFinite(nearest) || Values.shortest(nearest).compareTo(number) != 0;
        }
    }

    /** Numbers that a double holds, with up to so many digits before and after the point. */
    void add(long before, long after) {
        whole = Math.max(whole, before);
        scale = Math.max(scale, after);
    }

    void addAll(Digits other) {
        add(other.whole, other.scale);
        exponent |= other.exponent;
        beyondLong |= other.beyondLong;
        beyondDouble |= other.beyondDouble;
    }

    /** Whether it is already known that a double would round some value. */
    boolean isBeyondDouble() {
        return beyondDouble;
    }

    long scale() {
        return scale;
    }

    /**
     * Null if no type holds every value.
     *
     * @param special whether NaN or an infinity is among them
     */
    @Nullable
    ColumnType type(boolean special) {
        boolean needsDouble = special || whole + scale > MOST;
        if ((needsDouble || exponent) && !beyondDouble) {
            return ColumnType.DOUBLE;
        } else if (needsDouble) {
            return null;
        } else if (scale == 0 && !beyondLong && (!exponent || whole <= NARROW)) {
            return ColumnType.LONG;
        }
        return ColumnType.decimal(whole + scale + ROOM <= NARROW ? NARROW : MOST, (int) scale);
    }

    @Override
    public String toString() {
        return List.of(whole, scale, exponent, beyondLong, beyondDouble).toString();
    }
}
