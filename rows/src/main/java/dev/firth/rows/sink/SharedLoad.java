package dev.firth.rows.sink;

import java.util.List;

/**
 * A load that takes the work of {@link LoadShare}s in place of rows. What passes between them are values, which only the
 * sink understands.
 *
 * <p>The first shares take the rows. If some go by their key, a second round joins them with the {@link #candidates},
 * and a third goes through the {@link #losers}. Each round is adopted whole before the next is asked for.
 */
public interface SharedLoad extends Load {
    /** What every share must know, such as the definition that its files are for. */
    interface Terms {}

    /** What a share has done. */
    interface Result {}

    /** A data file that the table has. */
    interface TableFile {}

    /** From now on, closing the load also deletes the files of shares that it did not adopt. */
    Terms terms();

    /** Once for each share of the rows, however often that was tried. */
    void adopt(Result result);

    /** The files that may hold the load's keys. To be called once. */
    default List<TableFile> candidates() {
        return List.of();
    }

    /** The files that lose rows, and have to be read for that. */
    default List<TableFile> losers() {
        return List.of();
    }
}
