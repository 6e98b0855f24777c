package dev.firth.rows.text;

import dev.firth.storage.Location;
import java.util.function.LongSupplier;

/** A value for a message. */
record Example(Location file, long line, String shown) {
    /** Where the value that is being looked at stands. */
    interface Spot {
        Example example(String text);
    }

    static Spot at(Location file, LongSupplier line) {
        return text -> new Example(file, line.getAsLong(), TextErrors.show(text));
    }

    Example below(long lines) {
        return new Example(file, line + lines, shown);
    }
}
