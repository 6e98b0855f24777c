package dev.firth.rows.text;

import dev.firth.rows.spool.Workers;

/**
 * How a read is carried out, which changes no result.
 *
 * @param bytes whether CSV is scanned as bytes where it can be
 * @param threads for the survey
 */
record Tuning(boolean bytes, int bufferBytes, long pieceBytes, int threads) {
    static Tuning usual() {
        return new Tuning(true, 1 << 19, 32L << 20, Workers.count());
    }

    /** For one of several files that are surveyed at once: threads by its share of their size. */
    Tuning share(long size, long total) {
        return new Tuning(bytes, bufferBytes, pieceBytes, (int)
                Math.max(1, Math.ceil((double) size / Math.max(1, total) * threads)));
    }
}
