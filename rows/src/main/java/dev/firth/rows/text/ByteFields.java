package dev.firth.rows.text;

import static dev.firth.rows.text.ByteWindow.HIGH_BITS;
import static dev.firth.rows.text.ByteWindow.ONES;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.formats.parquet.LittleEndian;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the fields of an ordinary CSV row in bytes, eight at a time. It declines any row about which {@link CsvScanner}
 * or {@link CsvRules} might have more to say than what its fields are.
 */
final class ByteFields {
    static final int DECLINED = -1;

    /** Equal to no byte. */
    private static final int NEVER = 0x100;
    /** Row ends are among the bytes below this. */
    private static final long CONTROLS = ONES * ('\r' + 1);

    private final CsvBlock block;
    private final int width;
    private final int kept;
    private final int delimiter;
    private final int quote;
    private final int escape;
    private final int bareEscape;
    private final int rowEnd;
    private final int otherRowEnd;
    private final long delimiters;
    private final long bareEscapes;
    private final long quotes;
    private final long escapes;
    private final int bareEmpty;
    private final int quotedEmpty;
    private final byte[][] header;
    private int room;
    private int breaks;
    private int quotedFields;

    ByteFields(CsvDialect dialect, CsvRules rules, CsvBlock block, int kept) {
        this.block = block;
        this.width = block.starts.length;
        this.kept = kept;
        this.delimiter = dialect.delimiter().charAt(0);
        this.quote = dialect.quote() < 0 ? NEVER : dialect.quote();
        this.escape = dialect.escape() < 0 ? NEVER : dialect.escape();
        this.bareEscape = dialect.escapesEverywhere() ? escape : NEVER;
        this.rowEnd = dialect.rowEnd() < 0 ? '\n' : dialect.rowEnd();
        this.otherRowEnd = dialect.rowEnd() < 0 ? '\r' : rowEnd;
        this.delimiters = spread(delimiter);
        this.bareEscapes = spread(bareEscape);
        this.quotes = spread(quote);
        this.escapes = spread(escape);
        this.bareEmpty = rules.isEmptyNull(false) ? -1 : 0;
        this.quotedEmpty = rules.isEmptyNull(true) ? -1 : 0;
        this.header =
                rules.watchedNames().stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
    }

    /** Whether each character that gives the dialect its structure is one byte, and another than the rest. */
    static boolean suits(CsvDialect dialect) {
        if (dialect.delimiter().length() != 1 || dialect.padded() || dialect.rowEnd() > '\r') {
            return false;
        }
        return dialect.delimiter().charAt(0) < 0x80
                && dialect.delimiter().charAt(0) != dialect.quote()
                && dialect.delimiter().charAt(0) != dialect.escape()
                && IntStream.of(dialect.quote(), dialect.escape())
                        .allMatch(mark -> mark == CsvDialect.ABSENT || (mark > ' ' && mark < 0x80));
    }

    byte rowEnd() {
        return (byte) rowEnd;
    }

    boolean endsLine(byte next) {
        return next == rowEnd || next == otherRowEnd;
    }

    /** The position after the line end that stands here. */
    int afterLineEnd(byte[] bytes, int at) {
        return bytes[at] != rowEnd && bytes[at + 1] == rowEnd ? at + 2 : at + 1;
    }

    /** The line breaks inside the last row's quotes. */
    int breaks() {
        return breaks;
    }

    boolean wasAllQuoted() {
        return quotedFields == width;
    }

    /** Where values that differ from their text go next. */
    int room() {
        return room;
    }

    void useRoom(int from) {
        room = from;
    }

    /**
     * Puts the fields of the row that starts here in the block.
     *
     * @param limit a byte that ends any search
     * @return the position of the row's line end, or {@link #DECLINED}
     */
    int scan(int from, int limit, int row) {
        byte[] bytes = block.bytes;
        int[][] starts = block.starts;
        int[][] lengths = block.lengths;
        int at = from;
        int filled = 0;
        breaks = 0;
        quotedFields = 0;
        for (int column = 0; ; at++) {
            int start = at;
            if (bytes[at] == quote) {
                at = quoted(at + 1, limit, column, row);
                if (at == DECLINED) {
                    return DECLINED;
                }
                filled |= at - start - 2;
            } else {
                at = find(bytes, at, delimiters, bareEscapes);
                while (bytes[at] != delimiter && !endsLine(bytes[at]) && bytes[at] != bareEscape) {
                    at = find(bytes, at + 1, delimiters, bareEscapes);
                }
                starts[column][row] = start;
                lengths[column][row] = at == start ? bareEmpty : at - start;
                filled |= at - start;
            }
            if (++column == width) {
                break;
            } else if (bytes[at] != delimiter) {
                return DECLINED;
            }
        }
        // The byte after a CR must be in sight too, since it may be an LF.
        boolean whole = at + 1 < limit && endsLine(bytes[at]);
        return whole && filled != 0 && !fillsSpareField(row) && !mayBeHeader(row) ? at : DECLINED;
    }

    /** Adds a cell of a row that was declined. It counts as quoted, since the rules have already made it no NULL. */
    void put(int column, int row, @Nullable Object cell) {
        block.lengths[column][row] = -1;
        if (cell != null) {
            byte[] value = ((String) cell).getBytes(UTF_8);
            block.bytes[room++] = (byte) quote;
            System.arraycopy(value, 0, block.bytes, room, value.length);
            block.starts[column][row] = room;
            block.lengths[column][row] = value.length;
            room += value.length;
        }
    }

    /** Makes NULL of each cell that is a marker and is not in quotes. */
    void dropMarkers(NullMarkers markers) {
        for (int column = 0; column < kept; column++) {
            int[] starts = block.starts[column];
            int[] lengths = block.lengths[column];
            for (int row = 0; row < block.size; row++) {
                int start = starts[row];
                if (lengths[row] > 0
                        && markers.contain(block.bytes, start, lengths[row])
                        && (start == 0 || block.bytes[start - 1] != quote)) {
                    lengths[row] = -1;
                }
            }
        }
    }

    /** Returns the position after the closing quote. */
    private int quoted(int start, int limit, int column, int row) {
        byte[] bytes = block.bytes;
        int at = find(bytes, start, quotes, escapes);
        quotedFields++;
        if (bytes[at] != quote || bytes[at + 1] == quote) {
            return copied(start, limit, column, row);
        }
        block.starts[column][row] = start;
        block.lengths[column][row] = at == start ? quotedEmpty : at - start;
        return at + 1;
    }

    /** For a field with escapes or line breaks. Its text stays as it is, in case the row is rejected. */
    private int copied(int start, int limit, int column, int row) {
        byte[] bytes = block.bytes;
        bytes[room++] = (byte) quote;
        int first = room;
        for (int from = start; from < limit; ) {
            int at = find(bytes, from, quotes, escapes);
            if (at + 1 >= limit) {
                break;
            }
            System.arraycopy(bytes, from, bytes, room, at - from);
            room += at - from;
            byte next = bytes[at];
            byte after = bytes[at + 1];
            if ((next == quote && after == quote) || (next == escape && (after == quote || after == escape))) {
                at++;
            } else if (next == quote) {
                block.starts[column][row] = first;
                block.lengths[column][row] = room - first;
                return at + 1;
            } else if (next == rowEnd || (next == otherRowEnd && after != rowEnd)) {
                breaks++;
            }
            bytes[room++] = bytes[at];
            from = at + 1;
        }
        return DECLINED;
    }

    private boolean fillsSpareField(int row) {
        for (int column = kept; column < width; column++) {
            if (block.lengths[column][row] > 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether each field starts with its column's name, or with what might be space before that. */
    private boolean mayBeHeader(int row) {
        for (int column = 0; column < header.length; column++) {
            byte[] name = header[column];
            int start = block.starts[column][row];
            if (name.length > 0
                    && (block.lengths[column][row] < name.length
                            || (block.bytes[start] > ' '
                                    && !Arrays.equals(
                                            name, 0, name.length, block.bytes, start, start + name.length)))) {
                return false;
            }
        }
        return header.length > 0;
    }

    /** The first byte that is a control character or one of two others, each of which is given eight times. */
    private static int find(byte[] bytes, int from, long first, long second) {
        for (int at = from; ; at += Long.BYTES) {
            long word = LittleEndian.longAt(bytes, at);
            // All three are ASCII, so a byte's top bit is set by a borrow only where it matches, or after one that
            // does.
            long hits = (((word ^ first) - ONES) | ((word ^ second) - ONES) | (word - CONTROLS)) & ~word & HIGH_BITS;
            if (hits != 0) {
                return at + (Long.numberOfTrailingZeros(hits) >>> 3);
            }
        }
    }

    /** One that the dialect lacks becomes zero, at which a search stops anyway. */
    private static long spread(int mark) {
        return ONES * (mark & 0xff);
    }
}
