package dev.firth.rows.text;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One pass over the rows of a file, before any value has a type. */
interface Records extends Closeable {
    /**
     * The next row, or null at the end. Its cells are in the order of {@link #names()}, and those past its end are
     * NULL. A cell is a {@code String}, or in JSON a value of {@link JsonTrees}.
     */
    @Nullable
    Object @Nullable [] next() throws IOException;

    /** The columns met so far. A CSV column with no name has the empty one. */
    List<String> names();

    /** The line on which the last row started. */
    long line();

    /** How many rows started on that line before it. */
    default long turn() {
        return 0;
    }

    /** How many characters the last row held, roughly. */
    int weight();

    /** The last row as it is written. It is kept only where bad rows are rejected. */
    String text();

    /** How a file is laid out, from which any number of passes start. */
    interface Layout {
        Records open(TextInput input, TextOptions options, Notes notes) throws IOException;
    }
}
