package dev.firth.rows.sink;

import java.util.function.BiConsumer;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** One task's work for a {@link SharedLoad}. Nobody sees its files unless they are adopted. For one thread. */
public interface LoadShare extends AutoCloseable {
    /** Appended rows go to files. Of the others, it only notes how far their keys reach. */
    BatchWriter writer(Action action);

    /** For a load that does not only append. */
    default Matching matching() {
        throw new IllegalStateException("The sink has no keys");
    }

    /** Stores the last files, after every writer has finished. */
    SharedLoad.Result finish();

    /** Deletes its files, unless it has finished. It never fails. */
    @Override
    void close();

    /** The steps of a {@link KeyedMerge}. Its records are pairs of a key and a value. */
    interface Matching {
        /** Turns rows with any action but {@link Action#APPEND} into records. */
        BatchWriter records(Action action, BiConsumer<byte[], byte[]> out);

        /** Turns the rows of one of the candidates, by its position among them, into records. */
        void scan(int number, SharedLoad.TableFile file, BiConsumer<byte[], byte[]> out, BooleanSupplier goOn);

        /** Writes new and updated rows. Of each key, the input gives all records or none. */
        void merge(Consumer<BiConsumer<byte[], byte[]>> input);

        /** Writes what one of the losers leaves behind. */
        void rewrite(SharedLoad.TableFile file, BooleanSupplier goOn);
    }
}
