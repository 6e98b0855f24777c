package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.BadRow;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The data rows of a range of a CSV file in UTF-8, a block at a time. A row that {@link ByteFields} declines goes through
 * {@link CsvScanner} and {@link CsvRules}, so the rows, warnings and errors are those of {@link CsvRecords}.
 */
final class CsvBytes implements Closeable {
    private static final int ROW_BUFFER = 256;
    private static final int LINES_TRIED = 100;

    private final Table table;
    private final CsvRules rules;
    private final CsvBlock block;
    private final ByteFields fields;
    private final ByteWindow window;
    private final NullMarkers markers;
    private int position;
    private int lastBlockBytes;
    private long line;

    /**
     * What every range of one file shares.
     *
     * @param names as the header gives them
     * @param width the fields of each good row
     */
    record Table(TextInput input, CsvLayout layout, List<String> names, int width, int bufferBytes) {}

    /** What a range is read for. */
    enum Purpose {
        SURVEY,
        /** The survey has checked the bytes. */
        READ
    }

    CsvBytes(Table table, Cut from, long end, TextOptions options, Notes notes, Purpose purpose) throws IOException {
        TextInput input = table.input();
        int width = table.width();
        int capacity = RecordBatches.capacity(width);
        this.table = table;
        this.line = from.line();
        this.rules = new CsvRules(table.layout(), table.names(), input, options, notes, from.state());
        // A survey's blocks go to nobody, and small ones stay in the processor's cache.
        this.block = new CsvBlock(width, purpose == Purpose.SURVEY ? Math.min(capacity, 512) : capacity);
        this.fields = new ByteFields(table.layout().dialect(), rules, block, columns());
        this.markers = new NullMarkers(options);
        this.window = new ByteWindow(
                input.bytes(from.offset(), end),
                from.offset(),
                table.bufferBytes(),
                fields.rowEnd(),
                purpose == Purpose.SURVEY || input.marks());
    }

    /** The same object for each call of {@link #next}. */
    CsvBlock block() {
        return block;
    }

    /** How many columns have cells. */
    int columns() {
        return Math.min(block.starts.length, table.names().size());
    }

    /** Where the next row starts. */
    Cut cut() {
        return new Cut(window.offsetOf(position), line, rules.state());
    }

    /** From the top of the file, whatever quotes its lines hold. */
    void skipToLine(long wanted) throws IOException {
        byte[] mark = String.valueOf(Encodings.BOM).getBytes(UTF_8);
        advance();
        if (window.limit() >= mark.length && Arrays.equals(mark, 0, mark.length, window.bytes(), 0, mark.length)) {
            position = mark.length;
        }
        for (; line < wanted; line++) {
            skipLine();
        }
    }

    /**
     * Moves to the next line that looks like the start of a row. It may still be inside quotes, which only the rows
     * before it can tell.
     */
    void guessRowStart() throws IOException {
        skipLine();
        int candidate = position;
        for (int tried = 0; tried < LINES_TRIED && candidate < window.limit(); tried++) {
            int second = afterRow(candidate);
            if (second != ByteFields.DECLINED && afterRow(second) != ByteFields.DECLINED) {
                position = candidate;
                break;
            }
            candidate = fields.afterLineEnd(window.bytes(), lineEnd(candidate));
        }
        window.checkFrom(position);
    }

    /** Fills the block with rows that start before an offset. False if none is left, good or bad. */
    boolean next(long stop) throws IOException {
        block.size = 0;
        block.rejected.clear();
        if (!window.isLast() && window.limit() - position < lastBlockBytes + lastBlockBytes / 8 && position > 0) {
            advance();
        }
        long began = window.offsetOf(position);
        fields.useRoom(window.room());
        while (block.size + block.rejected.size() < block.lines.length && window.offsetOf(position) < stop) {
            if (addOrdinaryRow() || addOtherRow()) {
                continue;
            } else if (block.size > 0 || window.isLast()) {
                break;
            }
            advance();
        }
        lastBlockBytes = (int) Math.min(window.limit(), window.offsetOf(position) - began);
        if (!markers.isEmpty()) {
            fields.dropMarkers(markers);
        }
        return block.size > 0 || !block.rejected.isEmpty();
    }

    @Override
    public void close() throws IOException {
        window.close();
    }

    private boolean addOrdinaryRow() {
        if (position == window.limit() || !rules.isSettled()) {
            return false;
        }
        int room = fields.room();
        int end = fields.scan(position, window.limit(), block.size);
        if (end == ByteFields.DECLINED || end > window.valid()) {
            fields.useRoom(room);
            return false;
        }
        rules.passed(fields.wasAllQuoted());
        addRow(end);
        line += fields.breaks() + 1;
        position = fields.afterLineEnd(block.bytes, end);
        return true;
    }

    /** False if the window does not hold all of a row. */
    private boolean addOtherRow() throws IOException {
        // With a character for each byte, the scanner tells where the row ends.
        int available = window.limit() - position;
        CsvScanner ruler = scanner(available, ISO_8859_1, CsvScanner.Mode.LENIENT);
        if (ruler.next() == null || (ruler.offset() == available && !window.isLast())) {
            return false;
        }
        CsvScanner scanner = scanner((int) ruler.offset(), UTF_8, table.layout().mode());
        scanner.keepText();
        CsvRow row = Objects.requireNonNull(scanner.next());
        if (rules.isData(row)) {
            BadRow bad = rules.judge(row);
            if (bad != null) {
                block.rejected.add(bad);
            } else {
                @Nullable Object[] cells = rules.cells(row);
                for (int column = 0; column < cells.length; column++) {
                    fields.put(column, block.size, cells[column]);
                }
                addRow(position + row.text().getBytes(UTF_8).length);
            }
        }
        line = scanner.line();
        position += (int) ruler.offset();
        window.checkFrom(position);
        return true;
    }

    private CsvScanner scanner(int length, Charset charset, CsvScanner.Mode mode) {
        InputStream bytes = new ByteArrayInputStream(window.bytes(), position, length);
        return new CsvScanner(
                new StrictReader(bytes, charset, table.input().marks(), false, ROW_BUFFER),
                table.layout().dialect(),
                table.input().file(),
                mode,
                line,
                ROW_BUFFER);
    }

    private void addRow(int end) {
        block.textStarts[block.size] = position;
        block.textEnds[block.size] = end;
        block.lines[block.size++] = line;
    }

    private int afterRow(int start) {
        fields.useRoom(window.room());
        int end = fields.scan(start, window.limit(), 0);
        return end == ByteFields.DECLINED ? end : fields.afterLineEnd(window.bytes(), end);
    }

    private void skipLine() throws IOException {
        position = lineEnd(position);
        while (position + 1 >= window.limit() && !window.isLast()) {
            advance();
            position = lineEnd(position);
        }
        position = Math.min(window.limit(), fields.afterLineEnd(window.bytes(), position));
    }

    private int lineEnd(int from) {
        int at = from;
        while (!fields.endsLine(window.bytes()[at])) {
            at++;
        }
        return at;
    }

    private void advance() throws IOException {
        window.advance(position);
        position = 0;
        block.bytes = window.bytes();
        fields.useRoom(window.room());
    }
}
