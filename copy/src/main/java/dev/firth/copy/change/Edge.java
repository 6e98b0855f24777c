package dev.firth.copy.change;

import dev.firth.rows.Batch;
import dev.firth.rows.Part;
import dev.firth.rows.filter.ValueOrder;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The highest watermark among some rows, with digests of the rows that have it and of those that have none.
 * Those are the rows which the next run reads again, and has to know.
 */
final class Edge {
    private final int most;
    private final Digests unplaced;
    private @Nullable Object high;
    private Digests ties;

    Edge(@Nullable Object high, int most) {
        this.high = high;
        this.most = most;
        this.ties = new Digests(most);
        this.unplaced = new Digests(most);
    }

    @Nullable
    Object high() {
        return high;
    }

    Digests ties() {
        return ties;
    }

    Digests unplaced() {
        return unplaced;
    }

    /** Takes in the rows of parts as they are read, and those of each only once. The watermark is at a position. */
    Watched watch(Part part, int watermark, RowDigest digest) {
        return new Watched(part, watermark, digest);
    }

    private synchronized Edge branch() {
        return new Edge(high, most);
    }

    private synchronized void merge(Edge other) {
        unplaced.addAll(other.unplaced);
        if (other.high != null && raise(other.high)) {
            ties.addAll(other.ties);
        }
    }

    /** False if the value is below the highest. */
    private boolean raise(Object value) {
        int order = high == null ? 1 : ValueOrder.compare(value, high);
        if (order > 0) {
            high = value;
            ties = new Digests(most);
        }
        return order >= 0;
    }

    /** The batch's highest value is found first, so that rising values are not each digested. */
    private void add(Batch batch, int watermark, RowDigest digest) {
        List<Integer> rows = new ArrayList<>();
        Object top = high;
        for (int row = 0; row < batch.size(); row++) {
            if (!batch.shows(row)) {
                continue;
            }
            Object value = batch.get(row, watermark);
            if (value == null || !Watermark.places(value)) {
                unplaced.add(digest.of(batch, row));
                continue;
            }
            int order = top == null ? 1 : ValueOrder.compare(value, top);
            if (order > 0) {
                top = value;
                rows.clear();
            }
            if (order >= 0) {
                rows.add(row);
            }
        }
        if (top != null && raise(top)) {
            rows.forEach(row -> ties.add(digest.of(batch, row)));
        }
    }

    /** A part whose first whole read counts. It is always read by its pieces, so that no row can count twice. */
    final class Watched implements Part {
        private final Part part;
        private final int watermark;
        private final RowDigest digest;
        private final BitSet done = new BitSet();
        private int pieces = -1;

        private Watched(Part part, int watermark, RowDigest digest) {
            this.part = part;
            this.watermark = watermark;
            this.digest = digest;
        }

        @Override
        public void read(Predicate<Batch> consumer) {
            List<Part> all = pieces();
            for (int i = 0; i < all.size(); i++) {
                if (!readPiece(all.get(i), i, consumer)) {
                    return;
                }
            }
        }

        @Override
        public List<Part> split() {
            List<Part> all = pieces();
            return IntStream.range(0, all.size())
                    .<Part>mapToObj(i -> consumer -> readPiece(all.get(i), i, consumer))
                    .toList();
        }

        synchronized boolean wasRead() {
            return done.cardinality() == pieces;
        }

        private List<Part> pieces() {
            List<Part> all = part.split();
            synchronized (this) {
                pieces = all.size();
            }
            return all;
        }

        private boolean readPiece(Part piece, int number, Predicate<Batch> consumer) {
            Edge own = branch();
            boolean[] more = {true};
            piece.read(batch -> {
                own.add(batch, watermark, digest);
                more[0] = consumer.test(batch);
                return more[0];
            });
            synchronized (this) {
                if (more[0] && !done.get(number)) {
                    done.set(number);
                    merge(own);
                }
            }
            return more[0];
        }
    }
}
