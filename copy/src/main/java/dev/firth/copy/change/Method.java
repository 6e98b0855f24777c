package dev.firth.copy.change;

/** A way to find what is new. Making one refuses a request that it cannot serve, and reads no row. */
interface Method {
    String describe();

    /** Gives the run its rows and its next cursor. */
    void find(Findings findings);
}
