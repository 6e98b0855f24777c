package dev.firth.rows.text;

import dev.firth.rows.Column;
import dev.firth.rows.ColumnType;
import dev.firth.rows.ColumnType.Kind;
import dev.firth.rows.Vector;
import dev.firth.rows.text.Contents.Sort;
import dev.firth.rows.text.Conventions.Choice;
import dev.firth.storage.FirthException;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads one column of blocks as the type that is wanted. Ordinary cells go from bytes into a packed vector, and any other
 * goes through {@link ColumnReader}. If a value is more than the type holds, its batch has a plain vector.
 */
final class ByteColumn {
    private static final int FLOAT_CHARS = 6;
    private static final int DOUBLE_CHARS = 15;

    private final CsvBlock block;
    private final int position;
    private final String name;
    private final ColumnType type;
    private final ColumnReader reader;
    private final NullMarkers markers;
    private final ByteScalar scalar = new ByteScalar();
    private final @Nullable Packing packing;
    private final boolean slices;
    private final boolean quotesTellNull;
    private final boolean usual;
    private final boolean pointIsMark;
    private final boolean commaIsMark;
    private final boolean openIsComma;
    private final long[] longs;
    private final int[] lengths;
    private final boolean[] nulls;
    private @Nullable Object @Nullable [] plain;
    private boolean anyNull;
    private boolean openIsSettled;
    private int current;

    ByteColumn(TextFile file, Column column, CsvBlock block) {
        Spelling spelling = new Spelling(file.options(), column.name());
        int capacity = block.lines.length;
        this.block = block;
        this.position = file.position(column);
        this.name = column.name();
        this.type = column.type();
        this.reader = file.reader(column, () -> block.lines[current]);
        this.markers = new NullMarkers(file.options());
        this.packing = Packing.suits(type) ? new Packing(type) : null;
        this.slices = type.kind() == Kind.STRING && !spelling.trims();
        this.quotesTellNull = file.plan().habits() == ColumnReader.Habits.CSV;
        this.usual =
                (type.kind() == Kind.INTEGER || type.kind() == Kind.DECIMAL) ? !spelling.hasUnit() : spelling.isUsual();
        this.pointIsMark = !spelling.hasDecimalComma(false);
        this.commaIsMark = spelling.hasDecimalComma(true);
        Choice surveyed = file.plan().conventions().get(position).decimalComma();
        this.openIsComma = spelling.hasDecimalComma(surveyed.isYes());
        this.longs = new long[slices ? 0 : capacity];
        this.nulls = new boolean[slices ? 0 : capacity];
        this.lengths = new int[slices ? capacity : 0];
    }

    /** The rows that the block now holds, up to the faults' limit. */
    Vector read(RowFaults faults) {
        if (slices) {
            return text(faults);
        }
        int size = faults.limit();
        byte[] bytes = block.bytes;
        int[] starts = block.starts[position];
        int[] given = block.lengths[position];
        plain = null;
        if (anyNull) {
            Arrays.fill(nulls, false);
            anyNull = false;
        }
        for (int row = 0; row < size; row++) {
            int length = given[row];
            boolean ordinary = length > 0 && usual && !markers.contain(bytes, starts[row], length);
            long packed = ordinary && packing != null ? parse(packing, bytes, starts[row], length) : Packing.NONE;
            if (packed != Packing.NONE) {
                longs[row] = packed;
            } else {
                put(row, length < 0 ? null : other(row, ordinary, faults));
            }
        }
        Vector packed = new Vector.Longs(type, longs, anyNull ? nulls : null);
        if (plain == null) {
            return packing == null ? new Vector.Constant(null) : packed;
        }
        for (int row = 0; row < size; row++) {
            plain[row] = plain[row] == null ? packed.get(row) : plain[row];
        }
        return new Vector.Plain(plain);
    }

    private Vector text(RowFaults faults) {
        byte[] bytes = block.bytes;
        int[] starts = block.starts[position];
        int size = faults.limit();
        System.arraycopy(block.lengths[position], 0, lengths, 0, size);
        for (int row = 0; row < size; row++) {
            int length = lengths[row];
            boolean mayBeNull = ByteScalar.isNullWord(bytes, starts[row], length)
                    || (!quotesTellNull && (length == 0 || markers.contain(bytes, starts[row], length)));
            if (mayBeNull && asText(row, faults) == null) {
                lengths[row] = -1;
            }
        }
        return new Vector.Slices(type, bytes, starts, lengths);
    }

    private long parse(Packing rules, byte[] bytes, int start, int length) {
        Kind kind = type.kind();
        if (kind == Kind.INTEGER || kind == Kind.DECIMAL) {
            if (!isNumber(bytes, start, length)) {
                return Packing.NONE;
            }
            long digits = scalar.negative ? -scalar.value : scalar.value;
            return kind == Kind.DECIMAL
                    ? rules.decimal(digits, scalar.scale)
                    : scalar.scale == 0 ? rules.integer(digits) : Packing.NONE;
        } else if (kind == Kind.DOUBLE || kind == Kind.FLOAT) {
            return length <= (kind == Kind.FLOAT ? FLOAT_CHARS : DOUBLE_CHARS) && isNumber(bytes, start, length)
                    ? Double.doubleToRawLongBits(quotient(kind == Kind.FLOAT))
                    : Packing.NONE;
        } else if (kind == Kind.BOOLEAN) {
            return scalar.truth(bytes, start, length) ? scalar.value : Packing.NONE;
        }
        Sort sort = scalar.moment(bytes, start, length);
        if (kind == Kind.DATE) {
            return sort == Sort.DATE ? scalar.value : Packing.NONE;
        }
        boolean fits = kind == Kind.TIMESTAMP ? sort == Sort.LOCAL : kind == Kind.INSTANT && sort == Sort.ZONED;
        return fits ? rules.micros(scalar.value) : Packing.NONE;
    }

    /** The first number such as 1.234 is left to the reader, which may refuse it or warn. */
    private boolean isNumber(byte[] bytes, int start, int length) {
        if (!scalar.number(bytes, start, length)) {
            return false;
        }
        return scalar.scale == 0
                || (scalar.isOpen()
                        ? openIsSettled && scalar.comma == openIsComma
                        : scalar.comma ? commaIsMark : pointIsMark);
    }

    /** Both numbers are exact in the type, so their quotient is the nearest to the decimal. */
    private double quotient(boolean single) {
        long divisor = ByteScalar.powerOfTen(scalar.scale);
        double size = single ? (float) scalar.value / (float) divisor : (double) scalar.value / (double) divisor;
        return scalar.negative ? -size : size;
    }

    private @Nullable Object other(int row, boolean ordinary, RowFaults faults) {
        int start = block.starts[position][row];
        int length = block.lengths[position][row];
        if (ordinary && type.kind() == Kind.DECIMAL && isNumber(block.bytes, start, length)) {
            return BigDecimal.valueOf(scalar.negative ? -scalar.value : scalar.value, scalar.scale);
        }
        Object value = asText(row, faults);
        openIsSettled |= value != null && ordinary && scalar.number(block.bytes, start, length) && scalar.isOpen();
        return value;
    }

    private @Nullable Object asText(int row, RowFaults faults) {
        if (faults.has(row)) {
            return null;
        }
        current = row;
        String cell = block.cell(position, row);
        try {
            return reader.read(cell);
        } catch (FirthException e) {
            faults.add(row, name, cell, e);
            return null;
        }
    }

    private void put(int row, @Nullable Object value) {
        if (value == null) {
            longs[row] = 0;
            nulls[row] = true;
            anyNull = true;
            return;
        }
        longs[row] = packing == null ? Packing.NONE : packing.of(value);
        if (packing == null || packing.isNone(longs[row], value)) {
            plain = plain == null ? new Object[block.size] : plain;
            plain[row] = value;
        }
    }
}
