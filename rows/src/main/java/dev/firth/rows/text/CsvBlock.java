package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.rows.BadRow;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Some data rows of a CSV file, each cell as a range of one array. A NULL cell has the length -1. */
final class CsvBlock {
    /** By column, then by row. */
    final int[][] starts;

    final int[][] lengths;
    final long[] lines;
    /** The range of each row's own text. */
    final int[] textStarts;

    final int[] textEnds;
    /** The bad rows that stood among these, in order. */
    final List<BadRow> rejected = new ArrayList<>();

    byte[] bytes = {};
    int size;

    CsvBlock(int width, int capacity) {
        starts = new int[width][capacity];
        lengths = new int[width][capacity];
        lines = new long[capacity];
        textStarts = new int[capacity];
        textEnds = new int[capacity];
    }

    /** One that is not NULL. */
    String cell(int column, int row) {
        return new String(bytes, starts[column][row], lengths[column][row], UTF_8);
    }

    String text(int row) {
        return new String(bytes, textStarts[row], textEnds[row] - textStarts[row], UTF_8);
    }

    Tally.Edge edge(int row, int columns) {
        List<@Nullable Object> cells = new ArrayList<>();
        for (int column = 0; column < columns; column++) {
            cells.add(lengths[column][row] < 0 ? null : cell(column, row));
        }
        return new Tally.Edge(cells, lines[row]);
    }
}
