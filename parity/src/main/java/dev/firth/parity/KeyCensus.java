package dev.firth.parity;

/**
 * How far a side's key is from identifying its rows.
 *
 * @param repeats rows beyond the first of each key, where NULL equals NULL
 * @param nulls rows with a NULL in some column of the key
 */
record KeyCensus(long repeats, long nulls) {
    /** With that of other keys. */
    KeyCensus plus(KeyCensus other) {
        return new KeyCensus(repeats + other.repeats, nulls + other.nulls);
    }
}
