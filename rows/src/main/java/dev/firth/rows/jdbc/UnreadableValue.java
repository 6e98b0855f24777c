package dev.firth.rows.jdbc;

/** A value that its column's kind cannot hold. The message completes "The column holds ...", and quotes no data. */
final class UnreadableValue extends RuntimeException {
    private static final long serialVersionUID = 1L;

    UnreadableValue(String what) {
        super(what);
    }
}
