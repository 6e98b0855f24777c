package dev.firth.parity;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.ColumnType;
import dev.firth.rows.Values;
import dev.firth.rows.Variant;
import dev.firth.rows.Vector;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes values in the canonical encoding, version 1, as docs/proof.md sets it out. For one thread. */
final class Encoder {
    static final int VERSION = 1;
    static final byte NULL = '~';
    /** Leads a value that its form cannot hold, which then equals no value that it can. */
    static final byte MISFIT = '!';

    private static final HexFormat HEX = HexFormat.of();

    private byte[] bytes = new byte[256];
    private int size;

    /** One row of plain values. */
    static byte[] row(List<Cell> cells, @Nullable Object... values) {
        Encoder encoder = new Encoder();
        for (int i = 0; i < values.length; i++) {
            encoder.write(cells.get(i), values[i]);
        }
        return encoder.toBytes();
    }

    byte[] array() {
        return bytes;
    }

    int size() {
        return size;
    }

    byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    void clear() {
        size = 0;
    }

    /** As {@link #write(Cell, Object)}, and for the common shapes without making the value. */
    void write(Cell cell, Vector vector, int row) {
        Form.Shape shape = cell.form().shape();
        if (vector instanceof Vector.Coded coded) {
            write(cell, coded.dictionary(), coded.codes()[row]);
        } else if (vector instanceof Vector.Slices slices && shape == Form.Shape.TEXT && !slices.isNull(row)) {
            text(slices.bytes(), slices.starts()[row], slices.lengths()[row]);
        } else if (vector instanceof Vector.Longs longs
                && (shape == Form.Shape.NUMBER || shape == Form.Shape.DATE)
                && !longs.isNull(row)) {
            decimal(longs.values()[row], longs.type().scale());
            put(';');
        } else {
            write(cell, vector.get(row));
        }
    }

    void write(Cell cell, @Nullable Object value) {
        if (value == null) {
            put(NULL);
            return;
        }
        Form form = cell.form();
        switch (form.shape()) {
            case BOOLEAN -> word((Boolean) value ? "1" : "0");
            case NUMBER -> word(Numerals.text(value));
            case FLOAT -> floating(value);
            case TEXT -> text(Values.bytes(value));
            case BYTES -> word(HEX.formatHex((byte[]) value));
            case BYTES_HASH -> word(HEX.formatHex(Digests.sha256().digest((byte[]) value)));
            case BYTES_LENGTH -> word(Integer.toString(((byte[]) value).length));
            case DATE -> word(Numerals.days((LocalDate) value));
            case TIME, TIMESTAMP -> word(Numerals.micros(value, form));
            case JSON -> json(cell.type(), value);
            case LIST -> list(cell.children().get(0), (List<?>) value);
            case MAP -> map(cell, (List<?>) value);
            case STRUCT -> struct(cell, (Object[]) value);
        }
    }

    private void floating(Object value) {
        Double number = Numerals.asDouble(value);
        if (number == null) {
            misfit(Numerals.text(value).getBytes(US_ASCII));
        } else {
            word(HEX.toHexDigits(Numerals.bits(number)));
        }
    }

    private void json(ColumnType type, Object value) {
        Variant variant = CanonicalJson.of(type, value);
        if (variant == null) {
            misfit(Values.bytes(value));
        } else {
            text(CanonicalJson.write(variant).getBytes(UTF_8));
        }
    }

    private void list(Cell element, List<?> items) {
        put('[');
        for (Object item : items) {
            write(element, item);
        }
        put(']');
    }

    private void map(Cell cell, List<?> entries) {
        put('{');
        int start = size;
        byte[][] encoded = new byte[entries.size()][];
        for (int i = 0; i < encoded.length; i++) {
            Object[] entry = (Object[]) entries.get(i);
            write(cell.children().get(0), entry[0]);
            write(cell.children().get(1), entry[1]);
            encoded[i] = Arrays.copyOfRange(bytes, start, size);
            size = start;
        }
        Arrays.sort(encoded, Arrays::compareUnsigned);
        for (byte[] entry : encoded) {
            put(entry);
        }
        put('}');
    }

    private void struct(Cell cell, Object[] fields) {
        put('(');
        for (Cell field : cell.children()) {
            write(field, field.type().kind() == ColumnType.Kind.NULL ? null : fields[field.position()]);
        }
        put(')');
    }

    private void misfit(byte[] content) {
        put(MISFIT);
        text(content);
    }

    private void text(byte[] content) {
        text(content, 0, content.length);
    }

    private void text(byte[] content, int start, int length) {
        decimal(length, 0);
        put(':');
        reserve(length);
        System.arraycopy(content, start, bytes, size, length);
        size += length;
    }

    /** Spells a decimal as {@link Numerals#text} does. Digits come from the negative, which every long has. */
    private void decimal(long unscaled, int scale) {
        long rest = unscaled > 0 ? -unscaled : unscaled;
        int places = scale;
        for (; places > 0 && rest % 10 == 0; places--) {
            rest /= 10;
        }
        int digits = 1;
        for (long higher = rest / 10; higher != 0; higher /= 10) {
            digits++;
        }
        int length = places > 0 ? Math.max(digits, places + 1) + 1 : digits;
        if (unscaled < 0) {
            put('-');
        }
        reserve(length);
        for (int i = 0; i < length; i++) {
            boolean point = places > 0 && i == places;
            bytes[size + length - 1 - i] = (byte) (point ? '.' : '0' - rest % 10);
            rest = point ? rest : rest / 10;
        }
        size += length;
    }

    private void word(String content) {
        ascii(content);
        put(';');
    }

    private void ascii(String content) {
        reserve(content.length());
        for (int i = 0; i < content.length(); i++) {
            bytes[size++] = (byte) content.charAt(i);
        }
    }

    private void put(int single) {
        reserve(1);
        bytes[size++] = (byte) single;
    }

    private void put(byte[] content) {
        reserve(content.length);
        System.arraycopy(content, 0, bytes, size, content.length);
        size += content.length;
    }

    private void reserve(int more) {
        if (more > bytes.length - size) {
            bytes = Arrays.copyOf(bytes, Math.max(Math.addExact(size, more), bytes.length + bytes.length / 2));
        }
    }
}
