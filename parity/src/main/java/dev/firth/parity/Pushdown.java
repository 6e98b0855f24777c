package dev.firth.parity;

import dev.firth.rows.Source;

/** Whether a side can compute its proof where its rows are. */
sealed interface Pushdown {
    /** The database computes the MD5 proof. */
    record Taken(Prover prover) implements Pushdown {}

    /** It is a database, and Firth has to read its rows. The reason completes "because ...". */
    record Declined(String reason) implements Pushdown {}

    /** It is no database. */
    record Local() implements Pushdown {}

    static Pushdown of(Source source, Projection projection) {
        return new Local();
    }
}
