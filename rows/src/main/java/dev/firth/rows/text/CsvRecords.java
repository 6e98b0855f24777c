package dev.firth.rows.text;

import dev.firth.rows.BadRow;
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
    private final Location file;
    private final TextOptions options;
    private final List<String> names = new ArrayList<>();
    private final CsvRules rules;
    private final long firstLine;
    private final CsvRules.State firstState;
    private @Nullable CsvRow unread;
    private @Nullable Judged ahead;
    private long line;
    private int weight;
    private String text = "";

    /** A row, and why it cannot be read if it cannot. */
    private record Judged(CsvRow row, @Nullable BadRow bad) {}

    CsvRecords(Reader reader, CsvLayout layout, TextInput input, TextOptions options, Notes notes) throws IOException {
        this.reader = reader;
        this.file = input.file();
        this.options = options;
        this.scanner = new CsvScanner(reader, layout.dialect(), file, layout.mode(), 1, CsvScanner.USUAL_BUFFER);
        if (options.rejects()) {
            scanner.keepText();
        }
        scanner.skipLines(layout.skipped());
        CsvRow top = readHeader(layout, input, notes);
        this.unread = layout.header() ? null : top;
        this.firstLine = unread == null ? scanner.line() : unread.line();
        this.firstState = new CsvRules.State(0, top != null && top.isAllQuoted(), 0);
        this.rules = new CsvRules(layout, names, input, options, notes, firstState);
        if (options.is(Option.UNITS_ROW, "skip")) {
            dataRow();
        }
        ahead = dataRow();
    }

    @Override
    public @Nullable Object @Nullable [] next() throws IOException {
        while (true) {
            Judged judged = ahead;
            ahead = judged == null ? null : dataRow();
            if (judged == null || (ahead == null && options.is(Option.TOTALS_ROW, "skip"))) {
                return null;
            } else if (judged.bad() == null) {
                line = judged.row().line();
                weight = judged.row().weight();
                text = judged.row().text();
                return rules.cells(judged.row());
            }
            options.reject(judged.bad());
        }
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
    public String text() {
        return text;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }

    CsvRules rules() {
        return rules;
    }

    /** That in which the rows below the header start. */
    CsvRules.State firstState() {
        return firstState;
    }

    /** The line after the header. */
    long firstLine() {
        return firstLine;
    }

    private @Nullable CsvRow readHeader(CsvLayout layout, TextInput input, Notes notes) throws IOException {
        boolean header = layout.header();
        CsvRow top = scanner.next();
        List<String> given = options.names(Option.COLUMNS);
        boolean oneColumn = !header && (layout.dialect().delimiter().isEmpty() || given.size() == 1);
        while (top != null && top.filled() == 0 && (header || top.width() == 1) && !oneColumn) {
            notes.add("blank lines", TextErrors.at(file, top.line()) + "empty lines are skipped");
            top = scanner.next();
        }
        if (top != null && header && top.fault() != null) {
            throw new CsvScanner.Fault(top.line(), top.fault());
        } else if (top != null && header && given.isEmpty() && input.isSpoiled(top.text())) {
            throw input.undecodable(top.line(), options);
        }
        names.addAll(given);
        for (int i = 0; top != null && given.isEmpty() && i < top.width(); i++) {
            names.add(header ? CsvRules.tidy(top.fields()[i]) : "column" + (i + 1));
        }
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw TextErrors.malformed(
                        file,
                        top == null ? 1 : top.line(),
                        "two columns are named " + TextErrors.show(name),
                        "Rename one, or name them all with " + options.hint(Option.COLUMNS, "A,B") + " "
                                + options.hint(Option.HEADER, "true"));
            }
        }
        return top;
    }

    private @Nullable Judged dataRow() throws IOException {
        while (true) {
            CsvRow row = unread != null ? unread : scanner.next();
            unread = null;
            if (row == null) {
                return null;
            } else if (rules.isData(row)) {
                return new Judged(row, rules.judge(row));
            }
        }
    }
}
