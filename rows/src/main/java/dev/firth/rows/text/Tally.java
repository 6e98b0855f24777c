package dev.firth.rows.text;

import dev.firth.storage.Location;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the survey has counted in some consecutive rows of a file. */
final class Tally {
    private final TextOptions options;
    private final Map<String, Integer> byName = new HashMap<>();
    private final List<String> names = new ArrayList<>();
    private final List<Profile> profiles = new ArrayList<>();
    private final List<Spelling> spellings = new ArrayList<>();
    private final List<Cut> cuts = new ArrayList<>();
    private Edge first = new Edge(List.of(), 0);
    private Edge last = first;
    private long rows;

    /** The first row or the last, which may not be data. */
    record Edge(List<@Nullable Object> cells, long line) {
        Edge below(long lines) {
            return new Edge(cells, line + lines);
        }
    }

    /** What {@link #append} takes of a piece. */
    record Counts(List<String> names, List<Profile> profiles, Edge first, Edge last, long rows) {}

    Tally(List<String> names, TextOptions options) {
        this.options = options;
        widen(names);
    }

    /** Reads the records to their end. */
    static Tally of(Records records, Location file, TextOptions options) throws IOException {
        Tally tally = new Tally(records.names(), options);
        boolean json = !(records instanceof CsvRecords);
        Example.Spot spot = Example.at(file, records::line);
        for (@Nullable Object[] row = records.next(); row != null; row = records.next()) {
            tally.widen(records.names());
            for (int i = 0; i < row.length; i++) {
                Object cell = row[i];
                if (cell != null) {
                    tally.profiles.get(i).add(cell, json, tally.spellings.get(i), spot);
                }
            }
            Edge edge = new Edge(Arrays.asList(row), records.line());
            tally.addRows(1, edge, edge);
        }
        return tally;
    }

    Counts counts() {
        return new Counts(names, profiles, first, last, rows);
    }

    List<String> names() {
        return names;
    }

    List<Profile> profiles() {
        return profiles;
    }

    Spelling spelling(int column) {
        return spellings.get(column);
    }

    /** Where the pieces start. None for a file that is read as characters from its top. */
    List<Cut> cuts() {
        return cuts;
    }

    long rows() {
        return rows;
    }

    Edge first() {
        return first;
    }

    Edge last() {
        return last;
    }

    void addRows(long count, Edge top, Edge bottom) {
        first = rows == 0 ? top : first;
        last = count == 0 ? last : bottom;
        rows += count;
    }

    /**
     * Adds the piece that starts at the cut. CSV's columns match by place, and JSON's by name.
     *
     * @param lines how many lines down the piece counted from
     */
    void append(Cut cut, Counts piece, long lines, boolean json) {
        cuts.add(cut);
        for (int i = 0; i < piece.names.size(); i++) {
            int position = json ? byName.getOrDefault(piece.names.get(i), names.size()) : i;
            if (position == names.size()) {
                addColumn(piece.names.get(i));
            }
            profiles.get(position).addAll(piece.profiles.get(i), lines);
        }
        addRows(piece.rows, piece.first.below(lines), piece.last.below(lines));
    }

    private void widen(List<String> all) {
        while (names.size() < all.size()) {
            addColumn(all.get(names.size()));
        }
    }

    private void addColumn(String name) {
        byName.put(name, names.size());
        names.add(name);
        profiles.add(new Profile());
        spellings.add(new Spelling(options, name));
    }
}
