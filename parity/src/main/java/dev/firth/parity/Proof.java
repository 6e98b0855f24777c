package dev.firth.parity;

/** A count of rows and the sum of their hashes, modulo 2^64. */
record Proof(long rows, long hash) {
    static final Proof EMPTY = new Proof(0, 0);

    Proof plus(Proof other) {
        return new Proof(rows + other.rows, hash + other.hash);
    }
}
