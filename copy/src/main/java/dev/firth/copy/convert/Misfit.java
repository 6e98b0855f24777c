package dev.firth.copy.convert;

import dev.firth.rows.ColumnType;

/** A value that would change on its way into a type. Its message says how, as in "has more than 2 decimal places". */
final class Misfit extends RuntimeException {
    private static final long serialVersionUID = 1L;

    Misfit(String reason) {
        super(reason, null, false, false);
    }

    static Misfit notOf(ColumnType type) {
        return new Misfit("is not a value of the type " + type);
    }
}
