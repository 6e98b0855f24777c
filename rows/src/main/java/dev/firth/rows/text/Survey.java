package dev.firth.rows.text;

import dev.firth.rows.text.ColumnReader.Habits;
import dev.firth.rows.text.Profile.Trait;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The first pass over a file, which checks every row and profiles every column. */
final class Survey {
    private static final Pattern TOTAL =
            Pattern.compile("(?i)\\s*((grand |sub)?totals?|sum|summe|gesamt|totale|totaal|\u5408\u8a08):?\\s*");
    private static final Pattern UNIT = Pattern.compile("(?!(?i:n/?a|nan|null|none|-?inf)$)[\\D23&&[^#]]{1,12}");

    private final TextInput input;
    private final Records.Layout layout;
    private final TextOptions options;
    private final Notes notes = new Notes();
    private final List<Profile> profiles = new ArrayList<>();
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private Habits habits = Habits.JSON;
    private List<Conventions> conventions = List.of();
    private long rows;

    private Survey(TextInput input, Records.Layout layout, TextOptions options) {
        this.input = input;
        this.layout = layout;
        this.options = options;
    }

    static Survey of(ObjectStore store, Location file, String format, TextOptions options) throws IOException {
        TextInput input = TextInput.detect(store, file, options);
        try {
            return decoded(input, format, options);
        } catch (CharacterCodingException e) {
            TextInput western = input.asWestern();
            if (western == null && options.rejects()) {
                return decoded(input.marking(), format, options);
            } else if (western == null) {
                throw input.undecodable(options);
            }
            Survey survey = decoded(western, format, options);
            survey.notes.add(
                    "encoding",
                    file + " is not UTF-8, and is read as windows-1252. For another encoding, give "
                            + options.hint(Option.ENCODING, "NAME"));
            return survey;
        }
    }

    /** What later passes need to know. */
    TextFile.Plan plan(Map<String, @Nullable String> partition) {
        return new TextFile.Plan(input, layout, positions, conventions, habits, partition);
    }

    /** In the file's order. */
    Map<String, Profile> profiles() {
        Map<String, Profile> byName = new LinkedHashMap<>();
        positions.forEach((name, position) -> byName.put(name, profiles.get(position)));
        return byName;
    }

    Notes notes() {
        return notes;
    }

    private static Survey decoded(TextInput input, String format, TextOptions options) throws IOException {
        Location file = input.file();
        String head = input.head(CsvSample.CHARS);
        if (head.startsWith("```")) {
            throw TextErrors.malformed(
                    file, 1, "the text is inside a Markdown code fence", "Remove the first line and the last");
        }
        Notes notes = new Notes();
        boolean json = format.equals(TextFiles.JSON);
        if (!json && TextFiles.looksLikeJson(head) && !options.has(Option.DELIMITER)) {
            json = true;
            notes.add("format", file + " holds JSON, and is read as that");
        }
        Survey survey = json
                ? json(input, JsonLayout.detect(input, options, notes), head, options)
                : csv(input, new CsvDetector(head, file, options, notes).detect(), options);
        survey.notes.addAll(notes);
        return survey;
    }

    private static Survey json(TextInput input, JsonLayout layout, String head, TextOptions options)
            throws IOException {
        try {
            return new Survey(input, layout, options).run();
        } catch (FirthException e) {
            boolean byLine = options.rejects() && layout.path().isEmpty() && JsonLines.fits(head);
            if (e.code() != ErrorCode.MALFORMED_TEXT || !byLine) {
                throw e;
            }
            return new Survey(input, new JsonLayout(List.of(), true), options).run();
        }
    }

    /** Spark and MySQL write a quote inside quotes with a backslash, which shows only where the usual way fails. */
    private static Survey csv(TextInput input, CsvLayout layout, TextOptions options) throws IOException {
        CsvScanner.Fault fault;
        try {
            return new Survey(input, layout, options).run();
        } catch (CsvScanner.Fault e) {
            fault = e;
        }
        CsvLayout furthest = layout;
        if (!options.has(Option.ESCAPE)) {
            try {
                return new Survey(input, layout.withBackslashesInQuotes(), options).run();
            } catch (CsvScanner.Fault e) {
                if (e.line() > fault.line()) {
                    fault = e;
                    furthest = layout.withBackslashesInQuotes();
                }
            }
        }
        if (options.rejects()) {
            try {
                return new Survey(input, furthest.forgivingQuotes(), options).run();
            } catch (CsvScanner.Fault e) {
                fault = e;
            }
        }
        throw TextErrors.malformed(
                input.file(),
                fault.line(),
                String.valueOf(fault.getMessage()),
                "Mend the line, and double any quote inside quotes. For another layout, give "
                        + options.hint(Option.QUOTE, TextOptions.NONE) + " or "
                        + options.hint(Option.DELIMITER, "CHAR"));
    }

    private Survey run() throws IOException {
        boolean json = layout instanceof JsonLayout;
        List<Spelling> spellings = new ArrayList<>();
        try (Records records = layout.open(input, options, notes)) {
            @Nullable Object[] first = {};
            @Nullable Object[] last = {};
            long firstLine = 0;
            Example.Spot spot = Example.at(input.file(), records::line);
            addColumns(records, spellings);
            for (@Nullable Object[] row = records.next(); row != null; row = records.next()) {
                addColumns(records, spellings);
                for (int i = 0; i < row.length; i++) {
                    Object cell = row[i];
                    if (cell != null) {
                        profiles.get(i).add(cell, json, spellings.get(i), spot);
                    }
                }
                if (rows++ == 0) {
                    first = row;
                    firstLine = records.line();
                }
                last = row;
            }
            name(records.names(), json);
            if (records instanceof CsvRecords csv) {
                refuseUnitsRow(first, firstLine);
                refuseTotalsRow(last, records.line());
                finish(csv.rules().state());
            }
        }
        conventions = Conventions.decide(
                profiles, layout instanceof CsvLayout csv ? csv.dialect().delimiter() : "");
        for (int i = 0; i < profiles.size(); i++) {
            profiles.get(i)
                    .settle(spellings
                            .get(i)
                            .hasDecimalComma(conventions.get(i).decimalComma().isYes()));
        }
        return this;
    }

    private void addColumns(Records records, List<Spelling> spellings) {
        while (profiles.size() < records.names().size()) {
            spellings.add(new Spelling(options, records.names().get(profiles.size())));
            profiles.add(new Profile());
        }
    }

    private void name(List<String> names, boolean json) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isEmpty() && !json) {
                if (!profiles.get(i).has(Trait.VALUE)) {
                    notes.add("unnamed", input.file() + ": columns with no name and no values are skipped");
                    continue;
                }
                name = "column" + (i + 1);
                while (names.contains(name)) {
                    name += "_";
                }
                notes.add(
                        "unnamed " + name,
                        input.file() + ": a column has values and no name, and is called " + name
                                + ". If a title was taken for the header, give "
                                + options.hint(Option.SKIP_LINES, "N"));
            }
            positions.put(name, i);
        }
    }

    private void finish(CsvRules.State csv) {
        if (layout instanceof CsvLayout found && !found.dialect().escapesEverywhere()) {
            notes.add("escape", input.file() + ": a backslash inside quotes is read as an escape");
        }
        habits = csv.allQuoted() ? Habits.QUOTED : Habits.CSV;
        boolean required = false;
        for (int position : positions.values()) {
            Profile column = profiles.get(position);
            required |= rows > 0 && column.count(Trait.VALUE) == rows;
            boolean typed = column.isAll(Trait.NUMBER) || column.isAll(Trait.DATE) || column.isAll(Trait.BOOLEAN);
            if (habits == Habits.QUOTED && typed && column.has(Trait.EMPTY)) {
                habits = Habits.QUOTED_NULLS;
            }
        }
        if (csv.firstBareRow() > 0) {
            // Spreadsheets leave such rows below a table. A column that is never NULL shows that they are not part of
            // it.
            if (!required) {
                throw CsvRules.bareRow(input.file(), csv.firstBareRow(), options);
            }
            notes.add(
                    "bare rows",
                    TextErrors.at(input.file(), csv.firstBareRow())
                            + "the rows of only delimiters at the end are skipped. If they are rows of NULLs, give "
                            + options.hint(Option.EMPTY_ROWS, "keep"));
        }
    }

    /** A first row with words over numbers, and nothing else. */
    private void refuseUnitsRow(@Nullable Object[] row, long line) {
        boolean found = false;
        for (int i = 0; i < row.length; i++) {
            if (row[i] instanceof String cell && !cell.isEmpty()) {
                Profile column = profiles.get(i);
                long numbers = column.count(Trait.NUMBER);
                if (!UNIT.matcher(cell).matches() || numbers < 2 || numbers != column.count(Trait.VALUE) - 1) {
                    return;
                }
                found = true;
            }
        }
        if (found && positions.size() > 1) {
            refuseRow(Option.UNITS_ROW, line, "units");
        }
    }

    /** A last row with a word such as Total, then only numbers. */
    private void refuseTotalsRow(@Nullable Object[] row, long line) {
        int cells = 0;
        for (Object cell : row) {
            if (cell instanceof String text && !text.isEmpty()) {
                boolean fits = cells++ == 0
                        ? TOTAL.matcher(text).matches()
                        : NumberText.shape(Spelling.strip(text)) != NumberText.Shape.NONE;
                if (!fits) {
                    return;
                }
            }
        }
        if (cells > 1 && rows > 2) {
            refuseRow(Option.TOTALS_ROW, line, "totals");
        }
    }

    private void refuseRow(Option option, long line, String what) {
        if (!options.has(option)) {
            throw TextErrors.ambiguous(
                    input.file(),
                    line,
                    "this looks like a row of " + what + ", and may not be data",
                    "Give " + options.either(option, "skip", "keep"));
        }
    }
}
