package dev.firth.rows.text;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Tells the lines above a CSV file's header from its data, of which no row may be lost. */
final class CsvTitles {
    private static final int MOST_TITLES = 50;

    private CsvTitles() {}

    /** Rows are titles only if they cannot be the header, and a later row clearly is. */
    static int headerIndex(CsvSample sample) {
        int index = candidate(sample);
        return index > 0 && isHeaderBelowTitles(sample, index) ? index : 0;
    }

    /** Where no title is certain: a row of words after a gap and above values, or null if there is none. */
    static @Nullable CsvRow doubtfulHeader(CsvSample sample) {
        boolean oneColumn = sample.rows().size() > 2 && sample.rows().get(1).width() == 1 && isWordAboveValues(sample);
        int index = oneColumn ? 1 : candidate(sample);
        CsvRow row = sample.rows().get(index);
        boolean standsOut = oneColumn || (CsvSample.looksLikeNames(row) && sample.hasValuesBelow(index));
        return index > 0 && standsOut && followsGap(sample, index) ? row : null;
    }

    /** The first row that could name every column. */
    private static int candidate(CsvSample sample) {
        List<CsvRow> rows = sample.rows();
        for (int index = 0; index < Math.min(rows.size(), MOST_TITLES); index++) {
            boolean comment = isComment(rows.get(index))
                    && index + 1 < rows.size()
                    && (isComment(rows.get(index + 1)) || CsvSample.looksLikeNames(rows.get(index + 1)))
                    && sample.hasValuesBelow(index + 1);
            if (sample.covers(index) && !comment) {
                return index;
            }
        }
        return 0;
    }

    private static boolean followsGap(CsvSample sample, int index) {
        return sample.rows().get(index).line() > sample.rows().get(index - 1).line() + 1;
    }

    /** Whether, with each line as one value, the second is a word and all later ones are numbers or dates. */
    private static boolean isWordAboveValues(CsvSample sample) {
        List<String> lines = sample.rows().stream()
                .map(row -> String.join(sample.dialect().delimiter(), row.fields()))
                .toList();
        return !CsvSample.isValue(lines.get(1))
                && NumberText.special(lines.get(1)) == null
                && lines.stream().skip(2).allMatch(CsvSample::isValue);
    }

    private static boolean isHeaderBelowTitles(CsvSample sample, int index) {
        CsvRow candidate = sample.rows().get(index);
        List<CsvRow> titles = sample.rows().subList(0, index);
        List<CsvRow> below = sample.below(index);
        long fitting =
                below.stream().filter(row -> row.width() == sample.width()).count();
        long wide = titles.stream()
                .filter(row -> row.filled() > 1 && !isComment(row) && !isLabelled(row))
                .count();
        // Two rows of several fields may be a header and its data, and so may a word with numbers under it.
        boolean values = titles.stream()
                .skip(1)
                .anyMatch(row -> NumberText.shape(row.fields()[0].strip()) != NumberText.Shape.NONE);
        if (!CsvSample.looksLikeNames(candidate) || fitting * 2 < below.size() || wide > 1 || values) {
            return false;
        } else if (sample.hasValuesBelow(index) || titles.stream().allMatch(CsvTitles::isComment)) {
            return true;
        }
        // All is text, so this may as well be one column of phrases with commas in them.
        boolean prose = Arrays.stream(candidate.fields()).anyMatch(field -> field.startsWith(" "));
        boolean apart = followsGap(sample, index);
        boolean padded = titles.stream().allMatch(row -> row.width() == sample.width());
        // A row that starts with an empty field may be a header over an index.
        return !prose
                && !titles.get(0).fields()[0].isBlank()
                && wide == 0
                && ((padded && (apart || sample.width() > 2))
                        || (fitting > 0 && (apart || (index == 1 && sample.width() > 2))));
    }

    private static boolean isComment(CsvRow row) {
        return !row.quoted()[0] && (row.fields()[0].startsWith("# ") || row.fields()[0].startsWith("//"));
    }

    /** Such as "Region:" beside "North". */
    private static boolean isLabelled(CsvRow row) {
        return row.fields()[0].strip().endsWith(":");
    }
}
