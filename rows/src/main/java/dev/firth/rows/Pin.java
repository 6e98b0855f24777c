package dev.firth.rows;

/**
 * The version of a table that a run reads.
 *
 * @param kind {@code version}, {@code snapshot}, {@code timestamp}, {@code transaction}, {@code files} or {@code none}
 */
public record Pin(String kind, String value) {
    /** For a source that may change between two reads. */
    public static final Pin NONE = new Pin("none", "");

    @Override
    public String toString() {
        return value.isEmpty() ? kind : kind + " " + value;
    }
}
