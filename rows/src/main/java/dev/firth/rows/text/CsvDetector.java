package dev.firth.rows.text;

import dev.firth.storage.FirthException;
import dev.firth.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds a CSV file's layout from its first rows. Every later row is then held to that layout. */
final class CsvDetector {
    private static final List<String> DELIMITERS = List.of(",", ";", "\t", "|", "\u0001");
    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\r\n\"])\"?\\1*(?:[\r\n]|$)");
    private static final List<String> RARE_DELIMITERS = List.of(" ", "^", "~", ":");

    private final String head;
    private final Location file;
    private final TextOptions options;
    private final Notes notes;
    private final boolean header;

    CsvDetector(String head, Location file, TextOptions options, Notes notes) {
        this.head = head;
        this.file = file;
        this.options = options;
        this.notes = notes;
        this.header = options.has(Option.HEADER) ? options.is(Option.HEADER, "true") : !options.has(Option.COLUMNS);
    }

    CsvLayout detect() throws IOException {
        CsvDialect dialect = CsvDialect.of(options);
        String skipLines = options.get(Option.SKIP_LINES);
        long skipped = skipLines == null ? 0 : Long.parseLong(skipLines);
        boolean chosen = options.has(Option.DELIMITER);
        Matcher hint = EXCEL_HINT.matcher(head);
        if (hint.lookingAt()) {
            dialect = chosen ? dialect : dialect.delimitedBy(hint.group(1));
            chosen = true;
            skipped = Math.max(skipped, 1);
        }
        CsvSample sample = chosen ? CsvSample.of(head, dialect, skipped, file) : bestSample(dialect, skipped);
        if (sample.rows().isEmpty()) {
            return new CsvLayout(sample.dialect(), skipped, header, sample.width(), false);
        }
        int first = header && skipLines == null ? CsvTitles.headerIndex(sample) : 0;
        CsvRow doubtful = header && skipLines == null && first == 0 ? CsvTitles.doubtfulHeader(sample) : null;
        if (doubtful != null) {
            throw TextErrors.ambiguous(
                    file,
                    doubtful.line(),
                    doubtful.show(sample.dialect()) + " may be the header, but the lines above it may be data",
                    "Give " + options.either(Option.SKIP_LINES, Long.toString(doubtful.line() - 1), "0"));
        }
        CsvRow top = sample.rows().get(first);
        dialect = sample.dialect();
        if (first > 0) {
            notes.add(
                    "titles",
                    TextErrors.at(file, top.line()) + "this is taken to be the header, and the lines above it, from "
                            + sample.rows().get(0).show(dialect) + ", are skipped. To choose, give "
                            + options.hint(Option.SKIP_LINES, "N"));
        }
        if (top.width() == 1 && !chosen) {
            dialect = oneColumn(sample);
            noteRareDelimiter(dialect, skipped);
        } else if (header && !options.has(Option.DELIMITER) && sample.isPaddedFrom(first)) {
            dialect = dialect.withPadding();
            note(
                    "padding",
                    "the space after each delimiter is not read as part of a value. To keep it, give "
                            + options.hint(Option.DELIMITER, dialect.delimiter()));
        }
        if (!options.has(Option.QUOTE) && header && isInSingleQuotes(top)) {
            dialect = dialect.quotedBy('\'');
            note(
                    "quote",
                    "fields are taken to be in single quotes. If not, give " + options.hint(Option.QUOTE, "double"));
        }
        if (header && !options.has(Option.HEADER) && !CsvSample.looksLikeNames(top)) {
            throw TextErrors.ambiguous(
                    file,
                    top.line(),
                    top.show(dialect) + " looks like data, but stands where the header should",
                    "Name the columns with " + options.hint(Option.COLUMNS, "A,B") + ", pass over titles with "
                            + options.hint(Option.SKIP_LINES, "N") + ", or give "
                            + options.either(Option.HEADER, "true", "false"));
        }
        return new CsvLayout(dialect, header ? top.line() - 1 : skipped, header, sample.width(), false);
    }

    private CsvSample bestSample(CsvDialect dialect, long skipped) throws IOException {
        List<CsvSample> samples = new ArrayList<>();
        for (String delimiter : DELIMITERS) {
            if (samples.isEmpty() || head.contains(delimiter)) {
                samples.add(CsvSample.of(head, dialect.delimitedBy(delimiter), skipped, file));
            }
        }
        int named = options.names(Option.COLUMNS).size();
        samples.sort(Comparator.comparing((CsvSample sample) -> sample.width() == named)
                .thenComparing(this::findsHeader)
                .thenComparingDouble(CsvSample::share)
                .thenComparingInt(CsvSample::width)
                .reversed());
        CsvSample best = samples.get(0);
        if (named == 1 && !header) {
            return CsvSample.of(head, dialect, skipped, file);
        } else if (named == 0 && samples.size() > 1 && findsHeader(samples.get(1))) {
            weigh(best, samples.get(1));
        }
        return best;
    }

    private boolean findsHeader(CsvSample sample) {
        return !sample.rows().isEmpty()
                && sample.rows().get(header ? CsvTitles.headerIndex(sample) : 0).width() > 1
                && sample.share() >= 0.5;
    }

    private void weigh(CsvSample best, CsvSample second) {
        if (second.share() < best.share()) {
            return;
        }
        String chosen = best.dialect().delimiter();
        String other = second.dialect().delimiter();
        if (second.width() == best.width()) {
            throw TextErrors.ambiguous(
                    file,
                    best.rows().get(0).line(),
                    "the delimiter may be " + TextErrors.show(chosen) + " or " + TextErrors.show(other),
                    "Give " + options.either(Option.DELIMITER, chosen, other));
        }
        note(
                "delimiter",
                "the delimiter is taken to be " + TextErrors.show(chosen) + ". If it is not, give "
                        + options.hint(Option.DELIMITER, other));
    }

    /** With no delimiter in the header, a line is one value, such as 1,5. */
    private CsvDialect oneColumn(CsvSample sample) {
        String delimiter = sample.dialect().delimiter();
        List<CsvRow> split = sample.rows().stream()
                .filter(row -> row.width() > 1 && !CsvSample.isValue(String.join(delimiter, row.fields())))
                .toList();
        if (split.size() * 2 >= sample.rows().size() && !options.has(Option.SKIP_LINES)) {
            throw titleOrHeader(sample, split.get(0));
        } else if (sample.fits() > 0) {
            note("one column", "it is read as one column, although some lines hold " + TextErrors.show(delimiter));
        }
        return sample.dialect().delimitedBy("");
    }

    /** These are too common inside values to be taken for the delimiter unasked. */
    private void noteRareDelimiter(CsvDialect dialect, long skipped) throws IOException {
        for (String delimiter : RARE_DELIMITERS) {
            CsvSample sample = CsvSample.of(head, dialect.delimitedBy(delimiter), skipped, file);
            if (header && sample.share() == 1 && sample.hasValuesBelow(0)) {
                note(
                        "one column",
                        "it is read as one column. To split it, give " + options.hint(Option.DELIMITER, delimiter));
            }
        }
    }

    private FirthException titleOrHeader(CsvSample sample, CsvRow wider) {
        CsvRow top = sample.rows().get(0);
        return TextErrors.ambiguous(
                file,
                top.line(),
                top.show(sample.dialect()) + " may be a title or the header of one column, since line " + wider.line()
                        + " has " + wider.width() + " fields",
                "Give " + options.hint(Option.SKIP_LINES, "N") + " for the lines above the header, or "
                        + options.hint(Option.DELIMITER, TextOptions.NONE) + " for one column");
    }

    private static boolean isInSingleQuotes(CsvRow row) {
        return !row.quoted()[0]
                && Arrays.stream(row.fields()).allMatch(field -> field.strip().matches("'.+'"));
    }

    private void note(String topic, String warning) {
        notes.add(topic, file + ": " + warning);
    }
}
