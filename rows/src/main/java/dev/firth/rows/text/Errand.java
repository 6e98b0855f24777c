package dev.firth.rows.text;

import dev.firth.storage.ObjectStore;
import java.io.IOException;

/** A step of a survey. It and its result are values, so that it can run on any machine. */
interface Errand<T> {
    T run(ObjectStore store, TextOptions options) throws IOException;

    /** False for one that must run where it was made. */
    default boolean travels() {
        return true;
    }

    /** The results of some errands, and their failures, in order. */
    interface Results<T> extends AutoCloseable {
        T next() throws IOException;

        @Override
        default void close() {}
    }
}
