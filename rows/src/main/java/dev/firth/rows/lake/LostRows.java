package dev.firth.rows.lake;

import dev.firth.rows.Batch;
import dev.firth.rows.Origin;
import dev.firth.rows.Part;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;

/**
 * The rows of one file that are live under some deletes, and not under others.
 *
 * @param rows the file under the first deletes
 * @param live the same with no columns
 * @param other the file under the other deletes, with no columns
 */
record LostRows(Part rows, Part live, Part other) implements Part {
    @Override
    public void read(Predicate<Batch> consumer) {
        boolean[] more = {true};
        for (Iterator<Part> pieces = split().iterator(); more[0] && pieces.hasNext(); ) {
            pieces.next().read(batch -> {
                more[0] = consumer.test(batch);
                return more[0];
            });
        }
    }

    /** A row group that lost no row is not read. */
    @Override
    public List<Part> split() {
        List<Part> before = live.split();
        List<Part> after = other.split();
        List<Part> whole = List.of();
        List<Part> pieces = new ArrayList<>();
        for (int i = 0; i < before.size(); i++) {
            BitSet lost = positions(before.get(i));
            lost.andNot(positions(after.get(i)));
            if (!lost.isEmpty()) {
                whole = whole.isEmpty() ? rows.split() : whole;
                pieces.add(only(whole.get(i), lost));
            }
        }
        return pieces;
    }

    private static Part only(Part piece, BitSet lost) {
        int first = lost.nextSetBit(0);
        BitSet shifted = lost.get(first, lost.length());
        return consumer -> piece.read(batch -> {
            Origin origin = Objects.requireNonNull(batch.origin());
            boolean[] hidden = new boolean[batch.size()];
            for (int row = 0; row < hidden.length; row++) {
                long offset = origin.line(row) - 1 - first;
                hidden[row] = offset < 0 || !shifted.get((int) offset);
            }
            Batch left = batch.hiding(hidden);
            return left.shown() == 0 || consumer.test(left);
        });
    }

    private static BitSet positions(Part piece) {
        BitSet positions = new BitSet();
        piece.read(batch -> {
            Origin origin = Objects.requireNonNull(batch.origin());
            for (int row = 0; row < batch.size(); row++) {
                if (batch.shows(row)) {
                    DataFile.mark(positions, origin.line(row) - 1, origin.file());
                }
            }
            return true;
        });
        return positions;
    }
}
