package dev.firth.rows.text;

import dev.firth.storage.Location;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The first rows of a file in one dialect, less the empty ones.
 *
 * @param width the commonest width of more than one field, or 1 if no row has more
 * @param fits how many rows have that width, if it is more than 1
 */
record CsvSample(CsvDialect dialect, List<CsvRow> rows, int width, int fits) {
    static final int CHARS = 1 << 20;

    private static final int ROWS = 200;

    static CsvSample of(String head, CsvDialect dialect, long skipped, Location file) throws IOException {
        CsvScanner scanner = new CsvScanner(
                new StringReader(head), dialect, file, CsvScanner.Mode.LENIENT, 1, CsvScanner.USUAL_BUFFER);
        scanner.skipLines(skipped);
        List<CsvRow> rows = new ArrayList<>();
        for (CsvRow row = scanner.next(); row != null && rows.size() < ROWS; row = scanner.next()) {
            if (row.filled() > 0) {
                rows.add(row);
            }
        }
        if (head.length() == CHARS && rows.size() > 1) {
            // It may be cut short.
            rows.remove(rows.size() - 1);
        }
        Map<Integer, Integer> counts = new TreeMap<>();
        rows.stream().filter(row -> row.width() > 1).forEach(row -> counts.merge(row.width(), 1, Integer::sum));
        int width = 1;
        int fits = 0;
        for (Map.Entry<Integer, Integer> count : counts.entrySet()) {
            if (count.getValue() >= fits) {
                width = count.getKey();
                fits = count.getValue();
            }
        }
        return new CsvSample(dialect, rows, width, fits);
    }

    /** The share of rows that fit, since a wrong delimiter also ends quoted rows in the wrong places. */
    double share() {
        return rows.isEmpty() ? 0 : (double) fits / rows.size();
    }

    List<CsvRow> below(int index) {
        return rows.subList(index + 1, rows.size());
    }

    /** Whether the row has a field wherever a row of the usual width below it has one. */
    boolean covers(int index) {
        CsvRow candidate = rows.get(index);
        if (candidate.width() != width && (candidate.width() != width - 1 || candidate.width() == 1)) {
            return false;
        }
        for (CsvRow row : below(index)) {
            for (int i = 0; row.width() == width && i < width; i++) {
                if (!row.fields()[i].isBlank() && (i == candidate.width() || candidate.fields()[i].isBlank())) {
                    return false;
                }
            }
        }
        return true;
    }

    /** Whether some column is mostly numbers or dates below the row, which a header then stands out from. */
    boolean hasValuesBelow(int index) {
        for (int column = 0; column < width; column++) {
            int balance = 0;
            for (CsvRow row : below(index)) {
                if (row.width() == width && !row.fields()[column].isBlank()) {
                    balance += isValue(row.fields()[column]) ? 1 : -1;
                }
            }
            if (balance > 0) {
                return true;
            }
        }
        return false;
    }

    /** Whether a space follows every delimiter from the row on, or a quote does. */
    boolean isPaddedFrom(int index) {
        boolean spaced = false;
        for (CsvRow row : rows.subList(index, rows.size())) {
            for (int i = 1; i < row.width(); i++) {
                String field = row.fields()[i];
                // A delimiter inside quotes that a space precedes has split its field here.
                if (field.startsWith(" \"")) {
                    spaced = true;
                    break;
                } else if (!row.quoted()[i] && !field.isEmpty() && !field.startsWith(" ")) {
                    return false;
                }
                spaced |= !row.quoted()[i] && field.startsWith(" ");
            }
            if (!spaced) {
                return false;
            }
        }
        return spaced;
    }

    /** Whether the row holds words. Several years pass too, as in a pivot table. */
    static boolean looksLikeNames(CsvRow row) {
        int values = 0;
        int years = 0;
        for (String field : row.fields()) {
            values += isValue(field) ? 1 : 0;
            years += field.strip().matches("(19|20)[0-9][0-9]") ? 1 : 0;
        }
        return values == 0 || (values == years && years > 1 && values < row.filled());
    }

    static boolean isValue(String field) {
        String text = field.strip();
        return NumberText.shape(text) != NumberText.Shape.NONE || TimeText.parse(text) != null;
    }
}
