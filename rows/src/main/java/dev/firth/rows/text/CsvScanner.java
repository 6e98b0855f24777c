package dev.firth.rows.text;

import dev.firth.storage.Location;
import java.io.IOException;
import java.io.Reader;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Splits text into rows and fields. It is written here because the libraries either forget whether a field was quoted,
 * which tells NULL from the empty string, or hold a field of any size.
 */
final class CsvScanner {
    static final int USUAL_BUFFER = 1 << 16;

    private static final int END = -1;

    private final Reader reader;
    private final CsvDialect dialect;
    private final Location file;
    private final Mode mode;
    private final boolean lenient;
    private final int delimiter;
    private final int bareEscape;
    private final int rowEnd;
    private final int otherRowEnd;
    private final char[] buffer;
    private final StringBuilder text = new StringBuilder();
    private String[] fields = new String[16];
    private boolean[] quoted = new boolean[16];
    private int position;
    private int limit;
    private long passed;
    private long line;
    private long rowLine;
    private @Nullable StringBuilder rowText;
    private int rowStart = -1;
    private @Nullable String rowFault;

    /** What becomes of a {@link Fault}. */
    enum Mode {
        STRICT,
        /** One within a line is told with its row. One across lines may be an open quote, and is thrown. */
        FORGIVING,
        /** It is read past, to try out a dialect. */
        LENIENT
    }

    /** A fault that another choice of quote, escape or delimiter may not have. */
    static final class Fault extends IOException {
        private static final long serialVersionUID = 1L;

        private final long line;

        Fault(long line, String problem) {
            super(problem);
            this.line = line;
        }

        long line() {
            return line;
        }
    }

    CsvScanner(Reader reader, CsvDialect dialect, Location file, Mode mode, long firstLine, int bufferSize) {
        this.reader = reader;
        this.dialect = dialect;
        this.file = file;
        this.mode = mode;
        this.lenient = mode == Mode.LENIENT;
        this.line = firstLine;
        this.buffer = new char[bufferSize];
        this.delimiter = dialect.delimiter().isEmpty()
                ? CsvDialect.ABSENT
                : dialect.delimiter().charAt(0);
        this.bareEscape = dialect.escapesEverywhere() ? dialect.escape() : CsvDialect.ABSENT;
        this.rowEnd = dialect.rowEnd() == CsvDialect.ABSENT ? '\n' : dialect.rowEnd();
        this.otherRowEnd = dialect.rowEnd() == CsvDialect.ABSENT ? '\r' : rowEnd;
    }

    /** From now on, rows come with their own text. */
    void keepText() {
        rowText = new StringBuilder();
    }

    /** The line on which the next row starts. */
    long line() {
        return line;
    }

    /** How many characters lie before the next row. */
    long offset() {
        return passed + position;
    }

    /** Passes over lines, whatever quotes they hold. */
    void skipLines(long count) throws IOException {
        while (line <= count && peek(0) != END) {
            if (!takeRowEnd()) {
                position++;
            }
        }
    }

    @Nullable
    CsvRow next() throws IOException {
        if (peek(0) == END) {
            return null;
        }
        rowLine = line;
        rowStart = position;
        rowFault = null;
        int width = 0;
        int weight = 0;
        do {
            if (width == fields.length) {
                fields = Arrays.copyOf(fields, width * 2);
                quoted = Arrays.copyOf(quoted, width * 2);
            }
            if (width > 0 && dialect.padded()) {
                takePadding();
            }
            quoted[width] = peek(0) == dialect.quote();
            fields[width] = quoted[width] ? quotedField() : bareField();
            weight += fields[width++].length();
            if (!lenient && width > Limits.COLUMNS) {
                throw TextErrors.pastLimit(file, rowLine, "the row", Limits.COLUMNS, "columns");
            } else if (weight > Limits.ROW_CHARS) {
                throw TextErrors.pastLimit(file, rowLine, "the row", Limits.ROW_CHARS, "characters");
            }
        } while (takeDelimiter());
        String written = takeText();
        takeRowEnd();
        return new CsvRow(
                rowLine, Arrays.copyOf(fields, width), Arrays.copyOf(quoted, width), weight, written, rowFault);
    }

    private String takeText() {
        String written = "";
        if (rowText != null) {
            written = rowText.append(buffer, rowStart, position - rowStart).toString();
            rowText.setLength(0);
        }
        rowStart = -1;
        return written;
    }

    private void takePadding() throws IOException {
        if (peek(0) == ' ') {
            position++;
        } else if (peek(0) != dialect.quote() && !atFieldEnd()) {
            fault(line, "a delimiter lacks the space that follows all those above it");
        }
    }

    private String bareField() throws IOException {
        text.setLength(0);
        while (true) {
            int start = position;
            int end = start;
            while (end < limit && !stopsBareField(buffer[end])) {
                end++;
            }
            position = end;
            if (end < limit && text.length() == 0 && endsAtOnce(buffer[end])) {
                return start == end ? "" : new String(buffer, start, end - start);
            }
            append(start);
            if (atFieldEnd()) {
                return text.toString();
            } else if (peek(0) == bareEscape && isEscapable(peek(1))) {
                position++;
            }
            take();
        }
    }

    private boolean stopsBareField(char next) {
        return next == delimiter || next == rowEnd || next == otherRowEnd || next == bareEscape;
    }

    private boolean endsAtOnce(char next) {
        return next == delimiter ? dialect.delimiter().length() == 1 : next != bareEscape;
    }

    private String quotedField() throws IOException {
        text.setLength(0);
        int quote = dialect.quote();
        int escape = dialect.escape();
        long opened = line;
        position++;
        while (true) {
            int start = position;
            int end = start;
            while (end < limit && buffer[end] != quote && buffer[end] != escape && buffer[end] > '\r') {
                end++;
            }
            position = end;
            append(start);
            int next = peek(0);
            if (next == END) {
                if (lenient) {
                    return text.toString();
                }
                throw new Fault(opened, "a quote opens and is never closed");
            } else if ((next == quote && peek(1) == quote)
                    || (next == escape && (peek(1) == quote || peek(1) == escape))) {
                position++;
            } else if (next == quote) {
                position++;
                return closed(text.toString(), opened);
            }
            take();
        }
    }

    private String closed(String field, long opened) throws IOException {
        while (!atFieldEnd() && peek(0) == ' ') {
            position++;
        }
        if (atFieldEnd()) {
            return field;
        }
        fault(opened, "text follows the quote that closes " + TextErrors.show(field));
        return field + bareField();
    }

    private boolean isEscapable(int next) {
        return next != END && (next == dialect.quote() || stopsBareField((char) next));
    }

    private void fault(long from, String problem) throws Fault {
        if (mode == Mode.STRICT || (mode == Mode.FORGIVING && from != line)) {
            throw new Fault(from, problem);
        }
        rowFault = rowFault == null ? problem : rowFault;
    }

    private void append(int start) {
        text.append(buffer, start, position - start);
        if (text.length() > Limits.FIELD_CHARS) {
            throw TextErrors.pastLimit(file, rowLine, "a field", Limits.FIELD_CHARS, "characters");
        }
    }

    /** Adds one character to the field. */
    private void take() throws IOException {
        char next = buffer[position++];
        text.append(next);
        if (next == rowEnd || (next == otherRowEnd && peek(0) != rowEnd)) {
            line++;
        }
    }

    private boolean atFieldEnd() throws IOException {
        int next = peek(0);
        return next == END || next == rowEnd || next == otherRowEnd || atDelimiter();
    }

    private boolean atDelimiter() throws IOException {
        if (peek(0) != delimiter) {
            return false;
        }
        for (int i = 1; i < dialect.delimiter().length(); i++) {
            if (peek(i) != dialect.delimiter().charAt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean takeDelimiter() throws IOException {
        boolean found = atDelimiter();
        position += found ? dialect.delimiter().length() : 0;
        return found;
    }

    private boolean takeRowEnd() throws IOException {
        int next = peek(0);
        if (next != rowEnd && next != otherRowEnd) {
            return false;
        }
        int length = next != rowEnd && peek(1) == rowEnd ? 2 : 1;
        position += length;
        line++;
        return true;
    }

    /** May move the buffer's content, so no offset into it outlives a call. */
    private int peek(int ahead) throws IOException {
        return position + ahead < limit || fill(ahead) ? buffer[position + ahead] : END;
    }

    private boolean fill(int ahead) throws IOException {
        if (rowText != null && rowStart >= 0) {
            rowText.append(buffer, rowStart, position - rowStart);
            rowStart = 0;
        }
        passed += position;
        System.arraycopy(buffer, position, buffer, 0, limit - position);
        limit -= position;
        position = 0;
        while (limit <= ahead) {
            int count = reader.read(buffer, limit, buffer.length - limit);
            if (count < 0) {
                return false;
            }
            limit += count;
        }
        return true;
    }
}
