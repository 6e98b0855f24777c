package dev.firth.rows.sink;

import java.util.List;
import java.util.Map;
import org.roaringbitmap.RoaringBitmap;

/**
 * What a {@link KeyedMerge} has found for some of a load's keys, away from the table's files.
 *
 * @param losses by the positions of the files
 */
public record Merged(long inserted, Map<Integer, Loss> losses) {
    public static final Merged NOTHING = new Merged(0, Map.of());

    /** The positions of a file's rows that go. */
    public record Loss(RoaringBitmap deleted, RoaringBitmap updated) implements KeyedMerge.Loser {
        @Override
        public synchronized void delete(long position) {
            deleted.add(Math.toIntExact(position));
        }

        @Override
        public synchronized void update(long position) {
            updated.add(Math.toIntExact(position));
        }
    }

    void applyTo(List<? extends KeyedMerge.Loser> files) {
        losses.forEach((number, loss) -> {
            KeyedMerge.Loser file = files.get(number);
            loss.deleted.forEach((int position) -> file.delete(position));
            loss.updated.forEach((int position) -> file.update(position));
        });
    }
}
