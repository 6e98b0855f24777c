package dev.firth.rows.text;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.io.Reader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The data rows of a CSV file, each held to the header's width. */
final class CsvRecords implements Records {
    private final Reader reader;
    private final CsvScanner scanner;
    private final CsvDialect dialect;
    private final Location file;
    private final TextOptions options;
    private final Notes notes;
    private final List<String> names = new ArrayList<>();
    private final List<String> nullMarkers;
    private final boolean bareEmptyIsNull;
    private final boolean quotedEmptyIsNull;
    private final boolean watchesForHeader;
    private @Nullable CsvRow unread;
    private @Nullable CsvRow ahead;
    private int named;
    private int rowWidth;
    private boolean allQuoted;
    private long firstBareRow;
    private long line;
    private int weight;

    CsvRecords(Reader reader, CsvLayout layout, Location file, TextOptions options, Notes notes) throws IOException {
        this.reader = reader;
        this.dialect = layout.dialect();
        this.file = file;
        this.options = options;
        this.notes = notes;
        this.nullMarkers = options.nullMarkers();
        this.bareEmptyIsNull = !options.is(Option.EMPTY, "text");
        this.quotedEmptyIsNull = options.is(Option.EMPTY, "null");
        this.scanner = new CsvScanner(reader, dialect, file, false);
        scanner.skipLines(layout.skipped());
        readHeader(layout.header());
        this.watchesForHeader = layout.header() && !options.has(Option.HEADER);
        if (options.is(Option.UNITS_ROW, "skip")) {
            dataRow();
        }
        ahead = dataRow();
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
        CsvRow row = ahead;
        ahead = row == null ? null : dataRow();
        if (row == null || (ahead == null && options.is(Option.TOTALS_ROW, "skip"))) {
            return null;
        }
        line = row.line();
        weight = row.weight();
        @Nullable Object[] cells = new Object[Math.min(row.width(), names.size())];
        for (int i = 0; i < cells.length; i++) {
            String field = row.fields()[i];
            boolean quoted = row.quoted()[i];
            boolean isNull = field.isEmpty()
                    ? (quoted ? quotedEmptyIsNull : bareEmptyIsNull)
                    : !quoted && !nullMarkers.isEmpty() && nullMarkers.contains(field);
            cells[i] = isNull ? null : field;
        }
        return cells;
    }

    @Override
    public List<String> names() {
        return names;
    }

    @Override
    public long line() {
        return line;
    }

    @Override
    public int weight() {
        return weight;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    /** Whether every field so far was in quotes, the header's too, so that quotes say nothing about NULL. */
    boolean isAllQuoted() {
        return allQuoted;
    }

    /** After the last row: the line from which rows of bare delimiters were skipped unasked, or 0. */
    long firstBareRow() {
        return firstBareRow;
    }

    FirthException bareRow() {
        return TextErrors.ambiguous(
                file,
                firstBareRow,
                "a row of only delimiters may be an empty row, or a row in which every value is NULL",
                "Give " + options.either(Option.EMPTY_ROWS, "skip", "keep"));
    }

    private void readHeader(boolean header) throws IOException {
        CsvRow top = scanner.next();
        List<String> given = options.names(Option.COLUMNS);
        boolean oneColumn = !header && (dialect.delimiter().isEmpty() || given.size() == 1);
        while (top != null && top.filled() == 0 && (header || top.width() == 1) && !oneColumn) {
            note("blank lines", top, "empty lines are skipped");
            top = scanner.next();
        }
        names.addAll(given);
        for (int i = 0; top != null && given.isEmpty() && i < top.width(); i++) {
            names.add(header ? tidy(top.fields()[i]) : "column" + (i + 1));
        }
        Set<String> seen = new HashSet<>();
        for (int i = 0; i < names.size(); i++) {
            if (!names.get(i).isEmpty()) {
                named = i + 1;
                if (!seen.add(names.get(i))) {
                    throw TextErrors.malformed(
                            file,
                            top == null ? 1 : top.line(),
                            "two columns are named " + TextErrors.show(names.get(i)),
                            "Rename one, or name them all with " + options.hint(Option.COLUMNS, "A,B") + " "
                                    + options.hint(Option.HEADER, "true"));
                }
            }
        }
        allQuoted = top != null && top.isAllQuoted();
        unread = header ? null : top;
    }

    private static String tidy(String name) {
        return name.replaceAll("^[\\s\\h\\uFEFF\\u200B]++|(?<![\\s\\h\\u200B])[\\s\\h\\u200B]++$", "");
    }

    private @Nullable CsvRow dataRow() throws IOException {
        while (true) {
            CsvRow row = unread != null ? unread : scanner.next();
            unread = null;
            if (row == null) {
                return null;
            } else if (!isEmpty(row)) {
                if (firstBareRow > 0) {
                    throw bareRow();
                }
                check(row);
                return row;
            }
        }
    }

    private boolean isEmpty(CsvRow row) {
        if (!row.fields()[0].isBlank()) {
            return false;
        }
        boolean spaces = row.width() == 1 && !row.quoted()[0];
        boolean bare = spaces || row.isBare() || (allQuoted && row.weight() == 0 && names.size() > 1);
        if (spaces && names.size() > 1) {
            note("blank lines", row, "empty lines are skipped");
            return true;
        } else if (!bare || options.is(Option.EMPTY_ROWS, "keep")) {
            return false;
        } else if (options.is(Option.EMPTY_ROWS, "skip")) {
            return true;
        } else if (names.size() == 1) {
            note(
                    "blank lines",
                    row,
                    "the file has one column, so a blank line is a row. If it is not, give "
                            + options.hint(Option.EMPTY_ROWS, "skip"));
            return false;
        } else if (row.width() < named) {
            note("blank lines", row, "empty lines are skipped");
        } else if (firstBareRow == 0) {
            firstBareRow = row.line();
        }
        return true;
    }

    private void check(CsvRow row) {
        allQuoted = allQuoted && row.isAllQuoted();
        // A spare delimiter is harmless only if every row has it. In one row it may have shifted the values.
        if (rowWidth == 0 && row.width() >= named && isEmptyFrom(row, names.size())) {
            rowWidth = row.width();
            if (rowWidth > names.size()) {
                note("spare", row, "the empty fields past the header's last column are skipped");
            }
        }
        if (row.width() != rowWidth || !isEmptyFrom(row, names.size())) {
            int expected = rowWidth == 0 || row.width() == rowWidth ? names.size() : rowWidth;
            throw TextErrors.malformed(
                    file,
                    row.line(),
                    "the row " + row.show(dialect) + " has " + row.width() + (row.width() == 1 ? " field" : " fields")
                            + " where " + expected + " are expected",
                    "Mend or remove the line, and quote values that hold the delimiter or a line break. For another "
                            + "layout, give " + options.hint(Option.DELIMITER, "CHAR") + " or "
                            + options.hint(Option.SKIP_LINES, "N"));
        } else if (watchesForHeader && repeatsHeader(row)) {
            throw TextErrors.malformed(
                    file,
                    row.line(),
                    "the header appears again, as it does where files were joined",
                    "Remove the line, or compare the folder of files. If it is data, give "
                            + options.hint(Option.HEADER, "true"));
        }
    }

    /** One field that equals its column's name is likelier a value, unless a second file's mark leads it. */
    private boolean repeatsHeader(CsvRow row) {
        if (named < 2 && row.fields()[0].indexOf(Encodings.BOM) != 0) {
            return false;
        }
        for (int i = named - 1; i >= 0; i--) {
            String field = row.fields()[i];
            if (!field.contains(names.get(i)) || !tidy(field).equals(names.get(i))) {
                return false;
            }
        }
        return true;
    }

    private static boolean isEmptyFrom(CsvRow row, int start) {
        for (int i = start; i < row.width(); i++) {
            if (!row.fields()[i].isBlank()) {
                return false;
            }
        }
        return true;
    }

    private void note(String topic, CsvRow row, String warning) {
        notes.add(topic, TextErrors.at(file, row.line()) + warning);
    }
}
