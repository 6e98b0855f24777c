package dev.firth.rows;

import dev.firth.storage.ObjectInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A part with some rows hidden by a test, which may look at more columns than the reader asked for.
 *
 * @param width how many of the inner part's leading columns are passed on
 * @param sieve asked once for each read, or once for all the pieces of a split
 */
public record SievedPart(Part inner, int width, Supplier<Sieve> sieve, Supplier<@Nullable String> naming)
        implements Part {
    /** Chooses rows. Several threads may use one. */
    public interface Sieve {
        boolean keeps(Batch batch, int row);
    }

    @Override
    public @Nullable String label() {
        return inner.label();
    }

    @Override
    public @Nullable String identity() {
        return naming.get();
    }

    @Override
    public @Nullable ObjectInfo plainFile() {
        return inner.plainFile();
    }

    @Override
    public Part narrowed(Condition filter) {
        return new SievedPart(inner.narrowed(filter), width, sieve, () -> null);
    }

    @Override
    public void read(Predicate<Batch> consumer) {
        Sieve test = sieve.get();
        inner.read(batch -> {
            boolean[] hidden = new boolean[batch.size()];
            boolean any = false;
            // A test on partition columns alone has one answer for the batch.
            boolean uniform = batch.vectors().stream().allMatch(Vector.Constant.class::isInstance);
            if (uniform && !test.keeps(batch, 0)) {
                return true;
            }
            for (int row = 0; row < hidden.length; row++) {
                hidden[row] = !batch.shows(row) || !(uniform || test.keeps(batch, row));
                any |= !hidden[row];
            }
            return !any
                    || consumer.test(
                            batch.with(batch.vectors().subList(0, width)).hiding(hidden));
        });
    }

    @Override
    public List<Part> split() {
        Sieve shared = sieve.get();
        List<Part> pieces = new ArrayList<>();
        for (Part piece : inner.split()) {
            pieces.add(new SievedPart(piece, width, () -> shared, () -> null));
        }
        return pieces;
    }
}
