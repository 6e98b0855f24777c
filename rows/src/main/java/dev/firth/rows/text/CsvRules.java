package dev.firth.rows.text;

import dev.firth.rows.BadRow;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides which rows below a CSV file's header are data, and holds those to the header's width. For one thread. */
final class CsvRules {
    private final CsvLayout layout;
    private final CsvDialect dialect;
    private final List<String> names;
    private final TextInput input;
    private final Location file;
    private final TextOptions options;
    private final Notes notes;
    private final List<String> nullMarkers;
    private final boolean bareEmptyIsNull;
    private final boolean quotedEmptyIsNull;
    private final boolean watchesForHeader;
    private final int named;
    private int rowWidth;
    private boolean allQuoted;
    private long firstBareRow;

    /**
     * All that the rows so far mean for those to come.
     *
     * @param rowWidth the fields of every row, or 0 before the first
     * @param allQuoted whether every field was in quotes, the header's too, so that quotes say nothing about NULL
     * @param firstBareRow the line from which rows of bare delimiters were skipped unasked, or 0
     */
    record State(int rowWidth, boolean allQuoted, long firstBareRow) {}

    CsvRules(CsvLayout layout, List<String> names, TextInput input, TextOptions options, Notes notes, State state) {
        this.layout = layout;
        this.dialect = layout.dialect();
        this.names = names;
        this.input = input;
        this.file = input.file();
        this.options = options;
        this.notes = notes;
        this.nullMarkers = options.nullMarkers();
        this.bareEmptyIsNull = !options.is(Option.EMPTY, "text");
        this.quotedEmptyIsNull = options.is(Option.EMPTY, "null");
        this.watchesForHeader = layout.header() && !options.has(Option.HEADER);
        int last = names.size();
        while (last > 0 && names.get(last - 1).isEmpty()) {
            last--;
        }
        this.named = last;
        this.rowWidth = state.rowWidth();
        this.allQuoted = state.allQuoted();
        this.firstBareRow = state.firstBareRow();
    }

    State state() {
        return new State(rowWidth, allQuoted, firstBareRow);
    }

    /** False for a row that is skipped as empty. */
    boolean isData(CsvRow row) {
        if (row.fault() == null && isEmpty(row)) {
            return false;
        } else if (firstBareRow > 0) {
            throw bareRow(file, firstBareRow, options);
        }
        return true;
    }

    /** Null for a good row of data. A bad one is an error, unless such rows are rejected. */
    @Nullable
    BadRow judge(CsvRow row) {
        try {
            check(row);
        } catch (FirthException e) {
            if (!options.rejects()) {
                throw e;
            }
            return TextErrors.badRow(e, file, row.line(), row.text());
        }
        passed(row.isAllQuoted());
        return null;
    }

    /** After each good row. */
    void passed(boolean quoted) {
        allQuoted &= quoted;
    }

    /** Whether the width of a row is known, and more rows of data may follow. */
    boolean isSettled() {
        return rowWidth > 0 && firstBareRow == 0;
    }

    /** The names that no row may repeat. */
    List<String> watchedNames() {
        return watchesForHeader ? names.subList(0, Math.min(names.size(), Math.max(1, named))) : List.of();
    }

    @Nullable
    Object[] cells(CsvRow row) {
        @Nullable Object[] cells = new Object[Math.min(row.width(), names.size())];
        for (int i = 0; i < cells.length; i++) {
            String field = row.fields()[i];
            boolean quoted = row.quoted()[i];
            boolean isNull = field.isEmpty()
                    ? isEmptyNull(quoted)
                    : !quoted && !nullMarkers.isEmpty() && nullMarkers.contains(field);
            cells[i] = isNull ? null : field;
        }
        return cells;
    }

    boolean isEmptyNull(boolean quoted) {
        return quoted ? quotedEmptyIsNull : bareEmptyIsNull;
    }

    static FirthException bareRow(Location file, long line, TextOptions options) {
        return TextErrors.ambiguous(
                file,
                line,
                "a row of only delimiters may be an empty row, or a row in which every value is NULL",
                "Give " + options.either(Option.EMPTY_ROWS, "skip", "keep"));
    }

    static String tidy(String name) {
        return name.replaceAll("^[\\s\\h\\uFEFF\\u200B]++|(?<![\\s\\h\\u200B])[\\s\\h\\u200B]++$", "");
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
        if (input.isSpoiled(row.text())) {
            throw input.undecodable(row.line(), options);
        } else if (row.fault() != null) {
            throw TextErrors.malformed(file, row.line(), row.fault(), "Double any quote inside quotes");
        }
        // Where bad rows are rejected, one at the top must not have all the good ones rejected in its place.
        boolean usual = !options.rejects() || row.width() == names.size() || row.width() == layout.usualWidth();
        // A spare delimiter is harmless only if every row has it. In one row it may have shifted the values.
        if (rowWidth == 0 && usual && row.width() >= named && isEmptyFrom(row, names.size())) {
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
