package dev.firth.rows.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import dev.firth.storage.ObjectStore;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Surveys JSON lines in pieces on several threads or machines. A piece starts at a line that starts with a brace. If each parses as
 * whole values, then no cut was inside one.
 */
final class JsonPieces {
    /** How far a cut is looked for. With longer lines there are fewer pieces. */
    private static final int SEARCHED = 1 << 16;

    private JsonPieces() {}

    private record Piece(Tally.Counts tally, long lines) {}

    private record Counting(TextInput.Detached input, JsonLayout layout, long from, long end) implements Errand<Piece> {
        @Override
        public Piece run(ObjectStore store, TextOptions options) throws IOException {
            try (JsonRows rows = layout.open(input.in(store), new Cut(from, 1), end, List.of(), options)) {
                return new Piece(Tally.of(rows, input.file(), options).counts(), rows.currentLine() - 1);
            }
        }
    }

    static boolean suit(TextInput input, JsonLayout layout, String head) {
        return input.charset().equals(UTF_8) && !input.packed() && layout.path().isEmpty() && JsonLines.fits(head);
    }

    /** Null if the file must be surveyed as a whole, which also finds the first of any errors. */
    static @Nullable Tally survey(TextInput input, JsonLayout layout, long size, TextOptions options, Tuning tuning)
            throws IOException {
        List<Long> starts = starts(input, size, tuning.pieceBytes());
        int count = starts.size();
        if (count < 2) {
            return null;
        }
        starts.add(Cut.END);
        Tally total = new Tally(List.of(), options);
        try (Errand.Results<Piece> ahead = tuning.run(
                input.store(),
                options,
                count,
                index -> new Counting(input.detached(), layout, starts.get(index), starts.get(index + 1)))) {
            long lines = 0;
            for (int index = 0; index < count && total.names().size() <= Limits.COLUMNS; index++) {
                Piece piece = ahead.next();
                total.append(new Cut(starts.get(index), lines + 1), piece.tally(), lines, true);
                lines += piece.lines();
            }
        } catch (FirthException e) {
            if (e.code() != ErrorCode.MALFORMED_TEXT && e.code() != ErrorCode.LIMIT_EXCEEDED) {
                throw e;
            }
            return null;
        }
        return total.names().size() > Limits.COLUMNS ? null : total;
    }

    private static List<Long> starts(TextInput input, long size, long length) {
        List<Long> starts = new ArrayList<>(List.of(0L));
        for (long from = length; from < size; from += length) {
            byte[] bytes = input.store().read(input.file(), from, Math.min(SEARCHED, length));
            int found = new String(bytes, ISO_8859_1).indexOf("\n{");
            if (found >= 0) {
                starts.add(from + found + 1);
            }
        }
        return starts;
    }
}
