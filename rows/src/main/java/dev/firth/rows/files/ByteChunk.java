package dev.firth.rows.files;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Vector;
import java.util.Arrays;
import org.apache.parquet.format.Statistics;
import org.apache.parquet.format.Type;
import org.jspecify.annotations.Nullable;

/** Values that are strings of bytes: text, binary, UUIDs and long decimals. */
final class ByteChunk extends Chunk {
    /** A bound that is longer is kept with one byte more, which marks it as cut. */
    static final int WHOLE_BOUND = 4096;

    static final int FOOTER_BOUND = 64;

    private final boolean fixed;
    private final boolean signed;
    private final Bytes plain = new Bytes();
    private final ByteDictionary dictionary = new ByteDictionary();
    private boolean coding;
    private int[] codes = new int[0];
    private int count;
    /** What the open page's codes stand for. */
    private long codedBytes;
    /** The entries that finished pages may use. */
    private int known;

    private byte @Nullable [] min;
    private byte @Nullable [] max;

    ByteChunk(Leaf leaf) {
        super(leaf);
        fixed = leaf.physical() == Type.FIXED_LEN_BYTE_ARRAY;
        signed = leaf.field().type().kind() == ColumnType.Kind.DECIMAL;
        coding = !fixed;
    }

    @Override
    void addValue(Object value) {
        byte[] bytes = leaf.bytes(value);
        put(bytes, 0, bytes.length);
    }

    @Override
    boolean addPacked(Vector vector, int[] rows, int from, int to) {
        if (vector instanceof Vector.Longs longs && signed && leaf.numbers().takesPacked(longs.type())) {
            addDecimals(longs, rows, from, to);
            return true;
        }
        if (!(vector instanceof Vector.Slices slices) || fixed) {
            return false;
        }
        byte[] bytes = slices.bytes();
        int[] starts = slices.starts();
        int[] lengths = slices.lengths();
        int marked = from;
        for (int i = from; i < to; i++) {
            int row = rows[i];
            if (lengths[row] < 0) {
                present(i - marked);
                marked = i + 1;
                absent();
            } else {
                put(bytes, starts[row], lengths[row]);
            }
        }
        present(to - marked);
        return true;
    }

    @Override
    long openBytes() {
        return plain.size() + codedBytes + 3L * count;
    }

    @Override
    long dictionaryBytes() {
        return hasCodedPage() ? dictionary.bytes() : 0;
    }

    @Override
    long bufferBytes() {
        return plain.array().length + dictionary.held() + 4L * codes.length + 2L * (min == null ? 0 : min.length);
    }

    @Override
    boolean drainValues(Bytes out) {
        if (count > 0 && !hasCodedPage() && !pays(dictionary.bytes(), dictionary.count(), count, codedBytes)) {
            giveUp();
        }
        boolean coded = count > 0;
        if (coded) {
            writeCodes(codes, count, dictionary.count(), out);
        } else {
            out.write(plain.array(), 0, plain.size());
        }
        plain.resize(0);
        count = 0;
        codedBytes = 0;
        known = dictionary.count();
        return coded;
    }

    @Override
    int writeDictionary(Bytes out) {
        dictionary.write(0, dictionary.count(), out);
        return dictionary.count();
    }

    @Override
    void addBounds(Statistics statistics) {
        if (min == null || max == null || !leaf.ordered() || (fixed && leaf.width() > FOOTER_BOUND)) {
            return;
        }
        boolean text = leaf.field().type().kind() == ColumnType.Kind.STRING;
        byte[] most = max.length <= FOOTER_BOUND ? max : above(max, text);
        if (most != null) {
            statistics
                    .setMin_value(min.length <= FOOTER_BOUND ? min : Arrays.copyOf(min, cut(min, FOOTER_BOUND, text)))
                    .setMax_value(most)
                    .setIs_min_value_exact(min.length <= FOOTER_BOUND)
                    .setIs_max_value_exact(max.length <= FOOTER_BOUND);
        }
    }

    @Override
    Totals.Bounds bounds() {
        return new Totals.Bounds(min, max, 0);
    }

    /** Parquet's order: by unsigned bytes, but for the first of a decimal. */
    static int compare(byte[] bytes, int start, int length, byte[] other, boolean signed) {
        if (length > 0 && other.length > 0 && bytes[start] != other[0]) {
            return signed ? bytes[start] - other[0] : (bytes[start] & 0xFF) - (other[0] & 0xFF);
        }
        return Arrays.compareUnsigned(bytes, start, start + length, other, 0, other.length);
    }

    private void addDecimals(Vector.Longs longs, int[] rows, int from, int to) {
        byte[] digits = new byte[leaf.width()];
        for (int i = from; i < to; i++) {
            if (longs.isNull(rows[i])) {
                absent();
                continue;
            }
            long rest = longs.values()[rows[i]];
            for (int at = digits.length - 1; at >= 0; at--, rest >>= 8) {
                digits[at] = (byte) rest;
            }
            put(digits, 0, digits.length);
            present(1);
        }
    }

    private void put(byte[] bytes, int start, int length) {
        if (coding) {
            int entries = dictionary.count();
            boolean hopeless = count == TRIAL && entries - known > TRIAL - TRIAL / 8;
            int code = hopeless ? -1 : dictionary.code(bytes, start, length);
            if (code >= 0) {
                if (count == codes.length) {
                    codes = Arrays.copyOf(codes, Math.max(8, count * 2));
                }
                codes[count++] = code;
                codedBytes += length + 4;
                if (code == entries) {
                    measure(bytes, start, length);
                }
                return;
            }
            giveUp();
        }
        if (!fixed) {
            plain.writeInt(length);
        }
        plain.write(bytes, start, length);
        measure(bytes, start, length);
    }

    private void giveUp() {
        for (int i = 0; i < count; i++) {
            dictionary.write(codes[i], codes[i] + 1, plain);
        }
        dictionary.cut(known);
        coding = false;
        count = 0;
        codedBytes = 0;
    }

    private void measure(byte[] bytes, int start, int length) {
        int kept = Math.min(length, WHOLE_BOUND + 1);
        if (min == null || compare(bytes, start, kept, min, signed) < 0) {
            min = Arrays.copyOfRange(bytes, start, start + kept);
        }
        if (max == null || compare(bytes, start, kept, max, signed) > 0) {
            max = Arrays.copyOfRange(bytes, start, start + kept);
        }
    }

    /** The greatest length up to this one that splits no character. */
    private static int cut(byte[] value, int length, boolean text) {
        int end = length;
        while (text && end > 0 && (value[end] & 0xC0) == 0x80) {
            end--;
        }
        return end;
    }

    /** A short value that sorts after this one, and is still UTF-8 if this is. Null if there is none. */
    private static byte @Nullable [] above(byte[] value, boolean text) {
        for (int end = cut(value, FOOTER_BOUND, text); end > 0; end = cut(value, end - 1, text)) {
            int last = value[end - 1] & 0xFF;
            if (text ? last != 0x7F && last < 0xBF : last < 0xFF) {
                byte[] raised = Arrays.copyOf(value, end);
                raised[end - 1]++;
                return raised;
            }
        }
        return null;
    }
}
