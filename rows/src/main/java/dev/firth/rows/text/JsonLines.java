package dev.firth.rows.text;

import dev.firth.storage.FirthException;
import java.io.IOException;
import java.io.Reader;
import java.io.StringReader;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** JSON with a row on each line, parsed a line at a time so that a broken one spoils no other. */
final class JsonLines implements JsonRows {
    private final Reader reader;
    private final TextInput input;
    private final TextOptions options;
    private final TextOptions strict;
    private final JsonColumns columns;
    private final Deque<@Nullable Object[]> rows = new ArrayDeque<>();
    private final char[] buffer = new char[1 << 16];
    private int position;
    private int limit;
    private boolean afterReturn;
    private long line;
    private long turn;
    private String text = "";

    JsonLines(Reader reader, TextInput input, TextOptions options, JsonColumns columns, long firstLine) {
        this.reader = reader;
        this.input = input;
        this.options = options;
        this.strict = options.rejectingTo(null);
        this.columns = columns;
        this.line = firstLine - 1;
    }

    /** Whether at least half of a file's first lines are whole objects. */
    static boolean fits(String head) {
        List<String> lines =
                head.lines().filter(line -> !line.isBlank()).limit(200).toList();
        long whole = lines.stream()
                .filter(line -> line.startsWith("{") && line.stripTrailing().endsWith("}"))
                .count();
        return whole > 0 && whole * 2 >= lines.size() && !head.stripLeading().startsWith("[");
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
        turn++;
        while (rows.isEmpty() && readLine()) {
            turn = 0;
            int known = columns.size();
            try {
                parseLine();
            } catch (FirthException e) {
                rows.clear();
                columns.truncate(known);
                options.reject(TextErrors.badRow(e, input.file(), line, text));
            }
        }
        return rows.poll();
    }

    @Override
    public List<String> names() {
        return columns.names();
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public long turn() {
        return turn;
    }

    @Override
    public long currentLine() {
        return line;
    }

    @Override
    public int weight() {
        return text.length();
    }

    @Override
    public String text() {
        return text;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    private void parseLine() throws IOException {
        if (input.isSpoiled(text)) {
            throw input.undecodable(line, options);
        }
        try (Records records = new JsonRecords(new StringReader(text), List.of(), input, strict, columns, line)) {
            for (@Nullable Object[] row = records.next(); row != null; row = records.next()) {
                rows.add(row);
            }
        }
    }

    /** By hand, because the JDK's reader would hold a line of any length. */
    private boolean readLine() throws IOException {
        StringBuilder read = new StringBuilder();
        line++;
        while (fill()) {
            position += afterReturn && buffer[position] == '\n' ? 1 : 0;
            afterReturn = false;
            int start = position;
            while (position < limit && buffer[position] != '\n' && buffer[position] != '\r') {
                position++;
            }
            read.append(buffer, start, position - start);
            if (read.length() > Limits.ROW_CHARS) {
                throw TextErrors.pastLimit(input.file(), line, "the row", Limits.ROW_CHARS, "characters");
            } else if (position < limit) {
                afterReturn = buffer[position++] == '\r';
                text = read.toString();
                return true;
            }
        }
        text = read.toString();
        return !text.isEmpty();
    }

    private boolean fill() throws IOException {
        if (position == limit) {
            position = 0;
            limit = Math.max(0, reader.read(buffer));
        }
        return position < limit;
    }
}
