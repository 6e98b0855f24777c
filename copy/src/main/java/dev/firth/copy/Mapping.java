package dev.firth.copy;

/**
 * One column that a copy writes.
 *
 * @param from the source's column: its name, a path into a struct or JSON value such as {@code a.b[0]}, or {@code #3}
 *     for the third; for a constant, its text
 * @param to its name in the sink; {@code #3} for the third of a sink that exists
 */
public record Mapping(Kind kind, String from, String to) {
    /** Where the values come from. */
    public enum Kind {
        COLUMN,
        CONSTANT,
        /** The path of the row's file, from the source's folder. */
        FILE
    }

    public static Mapping column(String from, String to) {
        return new Mapping(Kind.COLUMN, from, to);
    }
}
