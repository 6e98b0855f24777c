package dev.firth.rows;

import dev.firth.storage.ObjectInfo;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A share of a source's rows that one thread can read, such as a file. It can be read again, with the same result. */
public interface Part {
    /**
     * Passes each batch, on the caller's thread, until the consumer returns false. A batch is valid only during its
     * call.
     */
    void read(Predicate<Batch> consumer);

    /**
     * A text that is the same in any run, and at any pin of this table, only if the part's rows are. Null where the
     * source cannot promise that.
     */
    default @Nullable String identity() {
        return null;
    }

    /**
     * Tells it from the other parts of its source, and is the same in any process that has the same pin and would split
     * it in the same way. Null where the source cannot promise that.
     */
    default @Nullable String label() {
        return identity();
    }

    /** The plain file that holds all its rows, as it was listed. Null for the parts of a table. */
    default @Nullable ObjectInfo plainFile() {
        return null;
    }

    /** The same part, less any rows that statistics show to fail a filter on its columns. Others that fail remain. */
    default Part narrowed(Condition filter) {
        return this;
    }

    /** Reads up to the first row. */
    default boolean hasRows() {
        boolean[] found = {false};
        read(batch -> {
            for (int row = 0; !found[0] && row < batch.size(); row++) {
                found[0] = batch.shows(row);
            }
            return !found[0];
        });
        return found[0];
    }

    /** Smaller parts with the same rows between them. It may read from storage. */
    default List<Part> split() {
        return List.of(this);
    }
}
