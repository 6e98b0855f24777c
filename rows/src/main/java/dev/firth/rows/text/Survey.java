package dev.firth.rows.text;

import dev.firth.rows.text.ColumnReader.Habits;
import dev.firth.rows.text.Profile.Trait;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import dev.firth.storage.ObjectInfo;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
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
    private final Task task;
    private final TextOptions options;
    private final Notes notes = new Notes();
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private Habits habits = Habits.JSON;
    private List<Conventions> conventions = List.of();
    private CsvBytes.@Nullable Table table;
    private Tally tally;

    /** What every attempt at one file shares. */
    private record Task(long size, String format, TextOptions options, Tuning tuning) {}

    /**
     * What later passes need to know.
     *
     * @param profiles in the file's order
     */
    record Found(PortablePlan plan, Map<String, Profile> profiles, Map<String, String> notes) {}

    /** The survey of one file. One that has a crew for its pieces stays with the driver. */
    record OfFile(ObjectInfo listed, String format, Tuning tuning) implements Errand<Found> {
        @Override
        public Found run(ObjectStore store, TextOptions options) throws IOException {
            return of(store, listed, format, options, tuning).found();
        }

        @Override
        public boolean travels() {
            return tuning.crew() == null;
        }
    }

    private Survey(TextInput input, Records.Layout layout, Task task) {
        this.input = input;
        this.layout = layout;
        this.task = task;
        this.options = task.options();
        this.tally = new Tally(List.of(), options);
    }

    private static Survey of(ObjectStore store, ObjectInfo listed, String format, TextOptions options, Tuning tuning)
            throws IOException {
        Location file = listed.location();
        Task task = new Task(listed.size(), format, options, tuning);
        TextInput input = TextInput.detect(store, file, options);
        try {
            return decoded(input, task);
        } catch (CharacterCodingException e) {
            TextInput western = input.asWestern();
            if (western == null && options.rejects()) {
                return decoded(input.marking(), task);
            } else if (western == null) {
                throw input.undecodable(options);
            }
            Survey survey = decoded(western, task);
            survey.notes.add(
                    "encoding",
                    file + " is not UTF-8, and is read as windows-1252. For another encoding, give "
                            + options.hint(Option.ENCODING, "NAME"));
            return survey;
        }
    }

    private Found found() {
        Map<String, Profile> byName = new LinkedHashMap<>();
        positions.forEach((name, position) -> byName.put(name, tally.profiles().get(position)));
        TextFile.Plan plan = new TextFile.Plan(
                input, layout, positions, conventions, habits, Map.of(), tally.names(), tally.cuts(), table);
        return new Found(PortablePlan.of(plan, form -> form), byName, notes.snapshot());
    }

    private static Survey decoded(TextInput input, Task task) throws IOException {
        TextOptions options = task.options();
        Location file = input.file();
        String head = input.head(CsvSample.CHARS);
        if (head.startsWith("```")) {
            throw TextErrors.malformed(
                    file, 1, "the text is inside a Markdown code fence", "Remove the first line and the last");
        }
        Notes notes = new Notes();
        boolean json = task.format().equals(TextFiles.JSON);
        if (!json && TextFiles.looksLikeJson(head) && !options.has(Option.DELIMITER)) {
            json = true;
            notes.add("format", file + " holds JSON, and is read as that");
        }
        Survey survey = json
                ? json(input, JsonLayout.detect(input, options, notes), head, task)
                : csv(input, new CsvDetector(head, file, options, notes).detect(), task);
        survey.notes.addAll(notes.snapshot());
        return survey;
    }

    private static Survey json(TextInput input, JsonLayout layout, String head, Task task) throws IOException {
        try {
            return new Survey(input, layout, task).runJson(head);
        } catch (FirthException e) {
            boolean byLine = task.options().rejects() && layout.path().isEmpty() && JsonLines.fits(head);
            if (e.code() != ErrorCode.MALFORMED_TEXT || !byLine) {
                throw e;
            }
            return new Survey(input, new JsonLayout(List.of(), true), task).runJson(head);
        }
    }

    /** Spark and MySQL write a quote inside quotes with a backslash, which shows only where the usual way fails. */
    private static Survey csv(TextInput input, CsvLayout layout, Task task) throws IOException {
        TextOptions options = task.options();
        CsvScanner.Fault fault;
        try {
            return new Survey(input, layout, task).runCsv();
        } catch (CsvScanner.Fault e) {
            fault = e;
        }
        CsvLayout furthest = layout;
        if (!options.has(Option.ESCAPE)) {
            try {
                return new Survey(input, layout.withBackslashesInQuotes(), task).runCsv();
            } catch (CsvScanner.Fault e) {
                if (e.line() > fault.line()) {
                    fault = e;
                    furthest = layout.withBackslashesInQuotes();
                }
            }
        }
        if (options.rejects()) {
            try {
                return new Survey(input, furthest.forgivingQuotes(), task).runCsv();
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

    private Survey runJson(String head) throws IOException {
        JsonLayout json = (JsonLayout) layout;
        Tally pieces = JsonPieces.suit(input, json, head)
                ? JsonPieces.survey(input, json, task.size(), options, task.tuning())
                : null;
        if (pieces == null) {
            try (Records records = json.open(input, options, notes)) {
                pieces = Tally.of(records, input.file(), options);
            }
        }
        tally = pieces;
        name(tally.names(), true);
        return settle("");
    }

    private Survey runCsv() throws IOException {
        CsvLayout csv = (CsvLayout) layout;
        CsvRules.State end = task.tuning().bytes() && CsvPieces.suit(input, csv, options) ? countBytes(csv) : null;
        if (end == null) {
            try (CsvRecords records = csv.open(input, options, notes)) {
                tally = Tally.of(records, input.file(), options);
                end = records.rules().state();
            }
        }
        name(tally.names(), false);
        refuseUnitsRow(tally.first().cells(), tally.first().line());
        refuseTotalsRow(tally.last().cells(), tally.last().line());
        finish(end);
        return settle(csv.dialect().delimiter());
    }

    /** Returns the state at the end, or null if the file must be read as characters after all. */
    private CsvRules.@Nullable State countBytes(CsvLayout csv) throws IOException {
        try {
            CsvPieces pieces;
            try (CsvRecords head = csv.open(input, options, notes)) {
                int width = head.next() == null ? 0 : head.rules().state().rowWidth();
                // In one column, a blank line may be a row.
                if (width < 2) {
                    return null;
                }
                table = new CsvBytes.Table(input, csv, head.names(), width, bufferBytes());
                pieces = new CsvPieces(table, head, options, notes);
            }
            tally = pieces.survey(task.size(), task.tuning());
            return pieces.state();
        } catch (ByteWindow.LongRow e) {
            return null;
        }
    }

    private int bufferBytes() {
        int usual = task.tuning().bufferBytes();
        return input.packed() ? usual : (int) Math.min(usual, task.size() + 1);
    }

    private Survey settle(String delimiter) {
        conventions = Conventions.decide(tally.profiles(), delimiter);
        for (int i = 0; i < conventions.size(); i++) {
            boolean comma = conventions.get(i).decimalComma().isYes();
            tally.profiles().get(i).settle(tally.spelling(i).hasDecimalComma(comma));
        }
        return this;
    }

    private void name(List<String> names, boolean json) {
        for (int i = 0; i < names.size(); i++) {
            String name = names.get(i);
            if (name.isEmpty() && !json) {
                if (!tally.profiles().get(i).has(Trait.VALUE)) {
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
            Profile column = tally.profiles().get(position);
            required |= tally.rows() > 0 && column.count(Trait.VALUE) == tally.rows();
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
    private void refuseUnitsRow(List<@Nullable Object> row, long line) {
        boolean found = false;
        for (int i = 0; i < row.size(); i++) {
            if (row.get(i) instanceof String cell && !cell.isEmpty()) {
                Profile column = tally.profiles().get(i);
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
    private void refuseTotalsRow(List<@Nullable Object> row, long line) {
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
        if (cells > 1 && tally.rows() > 2) {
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
