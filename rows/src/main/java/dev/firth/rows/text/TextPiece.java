package dev.firth.rows.text;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.storage.ErrorCode;
import dev.firth.storage.FirthException;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

/**
 * The rows of a file between two cuts. It fails with the file's first bad row, whichever piece met one first.
 *
 * @param clean the pieces of its split that are known to have no bad row
 */
record TextPiece(TextFile file, int index, Set<Integer> clean) implements Part {
    @Override
    public void read(Predicate<Batch> consumer) {
        boolean[] consuming = {false};
        try {
            read(file, index, batch -> {
                consuming[0] = true;
                boolean more = consumer.test(batch);
                consuming[0] = false;
                return more;
            });
        } catch (FirthException e) {
            boolean own =
                    !consuming[0] && (e.code() == ErrorCode.MALFORMED_TEXT || e.code() == ErrorCode.AMBIGUOUS_TEXT);
            for (int earlier = 0; own && earlier < index; earlier++) {
                if (!clean.contains(earlier)) {
                    read(file.quiet(), earlier, batch -> true);
                }
            }
            throw e;
        }
    }

    private void read(TextFile whole, int piece, Predicate<Batch> consumer) {
        List<Cut> cuts = whole.plan().cuts();
        if (whole.read(
                cuts.get(piece), piece + 1 < cuts.size() ? cuts.get(piece + 1).offset() : Cut.END, consumer)) {
            clean.add(piece);
        }
    }
}
