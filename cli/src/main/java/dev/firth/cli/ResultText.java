package dev.firth.cli;

import dev.firth.query.Rows;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** A statement's result for people. */
final class ResultText {
    /** A longer value is printed whole, and only pushes its own row out of line. */
    private static final int WIDEST_COLUMN = 80;

    private ResultText() {}

    static List<String> lines(Rows rows) {
        List<String> names = rows.columns().stream().map(Rows.Heading::name).toList();
        List<List<String>> cells = rows.values().stream()
                .map(row -> row.stream()
                        .map(value -> Console.safe(value == null ? "NULL" : value.toString()))
                        .toList())
                .toList();
        if (rows.isStatus()) {
            return cells.stream().map(row -> row.get(0)).toList();
        }
        int[] widths = names.stream().mapToInt(ResultText::width).toArray();
        for (List<String> row : cells) {
            Arrays.setAll(widths, i -> Math.max(widths[i], Math.min(WIDEST_COLUMN, width(row.get(i)))));
        }
        List<String> lines = new ArrayList<>();
        lines.add(line(names, widths, rows));
        lines.add(Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("-+-")));
        cells.forEach(row -> lines.add(line(row, widths, rows)));
        lines.add("(" + Console.count(cells.size(), "row") + ")");
        return lines;
    }

    private static String line(List<String> cells, int[] widths, Rows rows) {
        StringJoiner line = new StringJoiner(" | ");
        for (int i = 0; i < widths.length; i++) {
            String room = " ".repeat(Math.max(0, widths[i] - width(cells.get(i))));
            boolean isNumber = rows.columns().get(i).type().matches("\\w*int|integer|decimal.*|float|double");
            line.add(isNumber ? room + cells.get(i) : cells.get(i) + (i + 1 < widths.length ? room : ""));
        }
        return line.toString();
    }

    private static int width(String text) {
        return text.codePointCount(0, text.length());
    }
}
